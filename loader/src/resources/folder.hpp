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

/// What exists at `relative` below `root`, in any letter case and with either slash. `..` climbs, so this is for
/// search paths, and never for the name of a resource.
[[nodiscard]] std::optional<std::filesystem::path> find_path(std::filesystem::path root, std::string_view relative);

/// A tree of loose files. A name is only ever compared with what a folder lists, and never handed to the system, so
/// none can reach outside the tree.
class Folder final : public Store {
public:
    explicit Folder(const std::filesystem::path& root);

    ResourcePtr find(std::string_view name) const override;
    void visit_names(const NameVisitor& visit, std::size_t effort) const override;
    void refresh() noexcept override;

    [[nodiscard]] const std::filesystem::path& path() const noexcept { return root_.paths.front(); }
    /// Where the file with this normalised name is.
    [[nodiscard]] std::optional<std::filesystem::path> locate(std::string_view name) const;
    /// The files and folders in the folder with this normalised name ("" is the root), sorted by name.
    [[nodiscard]] std::vector<FolderEntry> entries(std::string_view folder = {}) const;
    [[nodiscard]] bool has_folder(std::string_view folder) const;

private:
    /// "Materials" and "materials" may both exist. They are one node, as they would be on Windows.
    struct Node {
        std::vector<std::filesystem::path> paths;
        bool listed = false;
        std::map<std::string, std::filesystem::path, std::less<>> files;
        std::map<std::string, std::unique_ptr<Node>, std::less<>> folders;

        Node& list();
    };

    /// Null if there is no such folder. The caller holds the lock.
    Node* enter(std::string_view folder) const;

    mutable std::mutex mutex_;
    mutable Node root_;
};

}  // namespace mdlrt
