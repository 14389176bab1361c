// The Override folder, whose files the engine knows by resref and type and not by their whole names.
#pragma once

#include "resources/folder.hpp"
#include "resources/name_index.hpp"

#include <deque>

namespace mdlrt::odyssey {

/// A modded game has tens of thousands of files here, so they are listed once and found by hash.
class Override final : public Store {
public:
    /// `root` is the install's folder. Throws if Override is there but cannot be read.
    Override(std::filesystem::path root, std::string label, bool with_subfolders);

    Result<ResourcePtr> find(std::string_view name, OpenArchives&) const override;
    void walk(const Walk& walk) const override;
    void refresh() noexcept override;

    /// For the mount: where the file with this whole, lower-case name is. What the folder holds is still fixed by the
    /// first search, which reuses this call's listing only if the folder has not been written to since.
    [[nodiscard]] std::optional<std::filesystem::path> peek(std::string_view file_name);

private:
    /// When each spelling of the folder last gained or lost a file.
    using Stamps = std::vector<std::filesystem::file_time_type>;

    struct Peek {
        Stamps stamps;
        Listing listing;
    };
    struct File {
        const Listing* listing;
        const Listing::Entry* entry;
    };
    struct Index {
        std::deque<Listing> listings;  ///< The folder, then its subfolders.
        NameIndex names;
        std::vector<File> files;  ///< One for each name.

        void add(Listing listing);
    };

    std::vector<std::filesystem::path> spellings() const;
    /// The caller of these holds the lock.
    Listing list_top() const;
    const Index& index() const;

    std::filesystem::path root_;
    bool with_subfolders_;
    mutable std::mutex mutex_;
    mutable std::optional<Peek> peek_;
    mutable std::unique_ptr<Index> index_;
};

}  // namespace mdlrt::odyssey
