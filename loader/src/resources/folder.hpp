// Loose files, matched without case as they would be on Windows.
#pragma once

#include "resources/store.hpp"

#include <map>
#include <mutex>

namespace mdlrt {

struct FolderEntry {
    std::string name;  ///< In lower case.
    std::filesystem::path path;
    bool is_folder = false;
};

/// The files and folders in one folder, following links. "Materials" and "materials" may both exist; they are listed
/// as one, as they would be on Windows. A path is made only when asked for, since it costs far more than a name.
class Listing {
public:
    struct Entry {
        std::string name;  ///< In lower case.
        std::filesystem::path::string_type spelling;
        std::size_t folder = 0;  ///< Which of the folder's spellings holds it.
        bool is_folder = false;
    };

    /// `folders` are the spellings of one folder, the preferred first.
    explicit Listing(std::vector<std::filesystem::path> folders);

    /// As it is now. Each thread keeps its last few listings, and reads a folder again only if it has changed.
    [[nodiscard]] static std::shared_ptr<const Listing> recent(const std::filesystem::path& folder);

    /// Why it could not be read, or not all of it. A folder that is absent is merely empty.
    [[nodiscard]] const std::optional<Error>& fault() const noexcept { return fault_; }
    const Listing& or_throw() const;

    /// Sorted by name. Of names that differ only in case, the lower-case one is first.
    [[nodiscard]] std::span<const Entry> entries() const noexcept { return entries_; }
    /// Those with this lower-case name.
    [[nodiscard]] std::span<const Entry> entries(std::string_view name) const noexcept;
    /// Whether `entry`, one of these, is the first file or the first folder of its name.
    [[nodiscard]] bool is_preferred(const Entry& entry) const noexcept;
    [[nodiscard]] std::filesystem::path path(const Entry& entry) const;
    /// Where the file with this lower-case name is.
    [[nodiscard]] std::optional<std::filesystem::path> file(std::string_view name) const;
    /// The spellings of the folder with this lower-case name, each place once.
    [[nodiscard]] std::vector<std::filesystem::path> folders(std::string_view name) const;

private:
    std::vector<std::filesystem::path> folders_;
    std::vector<Entry> entries_;
    std::optional<Error> fault_;
};

/// What exists at `relative` below `root`, in any letter case and with either slash. `..` climbs, so this is for
/// search paths, and never for the name of a resource.
[[nodiscard]] std::optional<std::filesystem::path> find_path(std::filesystem::path root, std::string_view relative);
/// The same, for an absolute path.
[[nodiscard]] std::optional<std::filesystem::path> find_path(const std::filesystem::path& absolute);
/// A path from a text file, with either slash.
[[nodiscard]] std::filesystem::path typed_path(std::string_view written);

/// False if either does not exist.
[[nodiscard]] bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) noexcept;
/// Appends `path` if it exists, and none of `paths` is the same file. Returns whether it did.
bool add_once(std::vector<std::filesystem::path>& paths, const std::filesystem::path& path);
/// Throws unless the folder can be listed.
void require_readable(const std::filesystem::path& folder);

/// "a.mdl" for "a.mdl.ascii", which a `Folder` gives in its place. Any other name as it is.
[[nodiscard]] inline std::string_view answered_name(std::string_view name) noexcept {
    return name.ends_with(".mdl.ascii") ? name.substr(0, name.rfind('.')) : name;
}

/// A tree of loose files. A name is only ever compared with what a folder lists, and never handed to the system, so
/// none can reach outside the tree. A search that enters a folder that cannot be read throws.
class Folder final : public Store {
public:
    explicit Folder(const std::filesystem::path& root);

    Result<ResourcePtr> find(std::string_view name, OpenArchives&) const override;
    void walk(const Walk& walk) const override;
    const Folder* as_folder() const noexcept override { return this; }
    void refresh() noexcept override;

    [[nodiscard]] const std::filesystem::path& path() const noexcept { return root_.paths.front(); }
    /// Where the file with this normalised name is.
    [[nodiscard]] std::optional<std::filesystem::path> locate(std::string_view name) const;
    /// The files and folders in the folder with this normalised name ("" is the root), sorted by name.
    [[nodiscard]] std::vector<FolderEntry> entries(std::string_view folder = {}) const;
    [[nodiscard]] bool has_folder(std::string_view folder) const;

private:
    struct Node {
        std::vector<std::filesystem::path> paths;  ///< Its spellings.
        std::optional<Listing> listing;
        std::map<std::string, std::unique_ptr<Node>, std::less<>> folders;

        /// Reads the folder on first use, and fills in `folders`.
        const Listing& list();
    };

    /// Lists the folders on the way, but not the last. Null if there is no such folder. The caller holds the lock.
    Node* enter(std::string_view folder) const;

    mutable std::mutex mutex_;
    mutable Node root_;
};

}  // namespace mdlrt
