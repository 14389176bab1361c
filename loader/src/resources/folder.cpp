#include "resources/folder.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <deque>
#include <set>

namespace mdlrt {

namespace fs = std::filesystem;

namespace {

/// Sorted by name; of two that differ only in case, the lower-case one is first. Follows links.
std::vector<FolderEntry> read_folder(const fs::path& folder) {
    std::vector<FolderEntry> entries;
    std::error_code failed;
    for (fs::directory_iterator at{folder.empty() ? "." : folder, failed}; !failed && at != fs::directory_iterator{};
         at.increment(failed)) {
        std::error_code broken_link;
        const bool is_folder = at->is_directory(broken_link);
        if (!is_folder && !at->is_regular_file(broken_link)) continue;
        const fs::path name = at->path().filename();
        entries.push_back({fold_case(path_to_utf8(name)), folder / name, is_folder});
    }
    std::sort(entries.begin(), entries.end(), [](const FolderEntry& a, const FolderEntry& b) {
        return a.name != b.name ? a.name < b.name : a.path.native() > b.path.native();
    });
    return entries;
}

}  // namespace

std::optional<fs::path> find_path(fs::path root, std::string_view relative) {
    while (!relative.empty()) {
        const std::string_view part = relative.substr(0, relative.find_first_of("/\\"));
        relative.remove_prefix(std::min(relative.size(), part.size() + 1));
        if (part.empty() || part == ".") continue;
        std::error_code unreadable;
        if (fs::path exact = root / path_from_utf8(part); fs::exists(exact, unreadable)) {
            root = std::move(exact);
            continue;
        }
        const std::vector<FolderEntry> entries = read_folder(root);
        const auto found = std::find_if(entries.begin(), entries.end(),
                                        [&](const FolderEntry& entry) { return same_name(entry.name, part); });
        if (found == entries.end()) return std::nullopt;
        root = found->path;
    }
    return root;
}

Folder::Folder(const fs::path& root) : Store(root.empty() ? "." : path_to_utf8(root)), root_{{root}} {}

Folder::Node& Folder::Node::list() {
    if (listed) return *this;
    folders.clear();
    for (const fs::path& path : paths) {
        for (FolderEntry& entry : read_folder(path)) {
            if (!entry.is_folder) {
                files.try_emplace(std::move(entry.name), std::move(entry.path));
                continue;
            }
            Node& child = *folders.try_emplace(std::move(entry.name), std::make_unique<Node>()).first->second;
            // Links "a" and "A" to one folder would otherwise double the paths at each level.
            std::error_code unreadable;
            const auto same = [&](const fs::path& other) { return fs::equivalent(other, entry.path, unreadable); };
            if (std::none_of(child.paths.begin(), child.paths.end(), same))
                child.paths.push_back(std::move(entry.path));
        }
    }
    listed = true;
    return *this;
}

Folder::Node* Folder::enter(std::string_view folder) const {
    Node* node = &root_.list();
    while (!folder.empty()) {
        const std::string_view part = folder.substr(0, folder.find('/'));
        folder.remove_prefix(std::min(folder.size(), part.size() + 1));
        const auto child = node->folders.find(part);
        if (child == node->folders.end()) return nullptr;
        node = &child->second->list();
    }
    return node;
}

std::optional<fs::path> Folder::locate(std::string_view name) const {
    const std::size_t leaf = name.rfind('/') + 1;
    const std::lock_guard lock{mutex_};
    const Node* node = enter(name.substr(0, leaf));
    if (node == nullptr) return std::nullopt;
    const auto file = node->files.find(name.substr(leaf));
    if (file == node->files.end()) return std::nullopt;
    return file->second;
}

std::vector<FolderEntry> Folder::entries(std::string_view folder) const {
    std::vector<FolderEntry> found;
    const std::lock_guard lock{mutex_};
    const Node* node = enter(folder);
    if (node == nullptr) return found;
    for (const auto& [name, path] : node->files)
        found.push_back({name, path, false});
    for (const auto& [name, child] : node->folders)
        found.push_back({name, child->paths.front(), true});
    std::inplace_merge(found.begin(), found.begin() + std::ssize(node->files), found.end(),
                       [](const FolderEntry& a, const FolderEntry& b) { return a.name < b.name; });
    return found;
}

bool Folder::has_folder(std::string_view folder) const {
    const std::lock_guard lock{mutex_};
    return enter(folder) != nullptr;
}

ResourcePtr Folder::find(std::string_view name) const {
    std::optional<fs::path> path = locate(name);
    // Modelling tools save the text form of "a.mdl" as "a.mdl.ascii".
    if (!path && name.ends_with(".mdl")) path = locate(std::string{name} + ".ascii");
    return path ? detail::take(open_file(*path)) : nullptr;
}

void Folder::visit_names(const NameVisitor& visit, std::size_t effort) const {
    const std::lock_guard lock{mutex_};
    std::deque<std::pair<std::string, Node*>> pending{{"", &root_}};
    std::set<fs::path> entered;  // Links can form loops.
    for (std::size_t spent = 0; !pending.empty() && spent < effort; pending.pop_front()) {
        const auto& [prefix, node] = pending.front();
        std::error_code unreadable;
        const fs::path& path = node->paths.front();
        const bool is_new = entered.insert(fs::canonical(path / ".", unreadable)).second;
        if (!is_new && fs::is_symlink(path, unreadable)) continue;
        node->list();
        for (const auto& file : node->files)
            visit(prefix + file.first);
        for (const auto& [name, child] : node->folders)
            pending.emplace_back(prefix + name + '/', child.get());
        spent += node->files.size() + node->folders.size();
    }
}

void Folder::refresh() noexcept {
    const std::lock_guard lock{mutex_};
    root_.listed = false;
    root_.files.clear();
    root_.folders.clear();
}

}  // namespace mdlrt
