#include "resources/folder.hpp"

#include "resources/file.hpp"
#include "resources/matching.hpp"

#include <mdlrt/loader/names.hpp>

#include <array>
#include <deque>
#include <set>

namespace mdlrt {

namespace fs = std::filesystem;

namespace {

Error unreadable_folder(const fs::path& folder, std::error_code cause) {
    return {ErrorCode::io, folder.empty() ? "." : path_to_utf8(folder),
            "the folder cannot be read: " + cause.message()};
}

}  // namespace

Listing::Listing(std::vector<fs::path> folders) : folders_(std::move(folders)) {
    for (std::size_t folder = 0; folder < folders_.size(); ++folder) {
        std::error_code failed;
        for (fs::directory_iterator at{folders_[folder].empty() ? "." : folders_[folder], failed};
             !failed && at != fs::directory_iterator{}; at.increment(failed)) {
            std::error_code broken_link;
            const bool is_folder = at->is_directory(broken_link);
            if (!is_folder && !at->is_regular_file(broken_link)) continue;
            const fs::path name = at->path().filename();
            std::string folded = fold_case(path_to_utf8(name));
            if (!is_apple_double(folded)) entries_.push_back({std::move(folded), name.native(), folder, is_folder});
        }
        if (failed && failed != std::errc::no_such_file_or_directory && failed != std::errc::not_a_directory)
            fault_ = unreadable_folder(folders_[folder], failed);
    }
    std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
        if (const int order = a.name.compare(b.name); order != 0) return order < 0;
        return a.folder != b.folder ? a.folder < b.folder : a.spelling > b.spelling;
    });
}

std::shared_ptr<const Listing> Listing::recent(const fs::path& folder) {
    struct Kept {
        fs::path::string_type absolute;
        fs::file_time_type written;
        std::shared_ptr<const Listing> listing;
    };
    constexpr std::size_t most_kept = 8;
    thread_local std::array<Kept, most_kept> kept;  // The latest first.

    std::error_code unknown;
    const fs::path absolute = fs::absolute(folder.empty() ? "." : folder, unknown);
    const std::optional<fs::file_time_type> written = settled_write_time(absolute);
    const auto is_this = [&](const Kept& each) {
        return each.listing && each.absolute == absolute.native() && each.listing->folders_.front() == folder;
    };
    const auto slot = std::find_if(kept.begin(), kept.end() - 1, is_this);
    if (!is_this(*slot) || slot->written != written) {
        auto listing = std::make_shared<const Listing>(std::vector{folder});
        if (!written || listing->fault()) return listing;
        *slot = {absolute.native(), *written, std::move(listing)};
    }
    std::rotate(kept.begin(), slot, slot + 1);
    return kept.front().listing;
}

const Listing& Listing::or_throw() const {
    if (fault_) throw Error{*fault_};
    return *this;
}

std::span<const Listing::Entry> Listing::entries(std::string_view name) const noexcept {
    const auto first =
        std::partition_point(entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.name < name; });
    return {first, std::find_if(first, entries_.end(), [&](const Entry& entry) { return entry.name != name; })};
}

bool Listing::is_preferred(const Entry& entry) const noexcept {
    const std::span<const Entry> alike = entries(entry.name);
    const auto same_kind = [&](const Entry& other) { return other.is_folder == entry.is_folder; };
    return &*std::find_if(alike.begin(), alike.end(), same_kind) == &entry;
}

fs::path Listing::path(const Entry& entry) const {
    return folders_[entry.folder] / entry.spelling;
}

std::optional<fs::path> Listing::file(std::string_view name) const {
    for (const Entry& entry : entries(name))
        if (!entry.is_folder) return path(entry);
    return std::nullopt;
}

std::vector<fs::path> Listing::folders(std::string_view name) const {
    std::vector<fs::path> found;
    for (const Entry& entry : entries(name)) {
        if (!entry.is_folder) continue;
        // Links "a" and "A" to one folder would otherwise double the paths at each level.
        if (found.empty())
            found.push_back(path(entry));
        else
            add_once(found, path(entry));
    }
    return found;
}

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
        const std::shared_ptr<const Listing> listing = Listing::recent(root);
        const std::span<const Listing::Entry> found = listing->entries(fold_case(part));
        if (found.empty()) return std::nullopt;
        root = listing->path(found.front());
    }
    return root;
}

std::optional<fs::path> find_path(const fs::path& absolute) {
    return find_path(absolute.root_path(), path_to_utf8(absolute.relative_path()));
}

fs::path typed_path(std::string_view written) {
    std::string forward{written};
    std::replace(forward.begin(), forward.end(), '\\', '/');
    return path_from_utf8(forward).make_preferred();
}

bool same_file(const fs::path& a, const fs::path& b) noexcept {
    std::error_code absent;
    return fs::equivalent(a, b, absent);
}

bool add_once(std::vector<fs::path>& paths, const fs::path& path) {
    std::error_code unreadable;
    const auto same = [&](const fs::path& other) { return same_file(other, path); };
    if (!fs::exists(path, unreadable) || std::any_of(paths.begin(), paths.end(), same)) return false;
    paths.push_back(path);
    return true;
}

void require_readable(const fs::path& folder) {
    std::error_code failed;
    if (const fs::directory_iterator probe{folder / ".", failed}; failed) throw unreadable_folder(folder, failed);
}

Folder::Folder(const fs::path& root) : Store(root.empty() ? "." : path_to_utf8(root)), root_{{root}} {}

const Listing& Folder::Node::list() {
    if (listing) return *listing;
    Listing read{paths};
    for (const Listing::Entry& entry : read.or_throw().entries()) {
        if (entry.is_folder && !folders.contains(entry.name))
            folders.emplace(entry.name, std::make_unique<Node>(Node{read.folders(entry.name)}));
    }
    return listing.emplace(std::move(read));
}

Folder::Node* Folder::enter(std::string_view folder) const {
    Node* node = &root_;
    while (!folder.empty()) {
        const std::string_view part = folder.substr(0, folder.find('/'));
        folder.remove_prefix(std::min(folder.size(), part.size() + 1));
        node->list();
        const auto child = node->folders.find(part);
        if (child == node->folders.end()) return nullptr;
        node = child->second.get();
    }
    return node;
}

std::optional<fs::path> Folder::locate(std::string_view name) const {
    const std::size_t leaf = name.rfind('/') + 1;
    const std::lock_guard lock{mutex_};
    Node* const node = enter(name.substr(0, leaf));
    return node != nullptr ? node->list().file(name.substr(leaf)) : std::nullopt;
}

std::vector<FolderEntry> Folder::entries(std::string_view folder) const {
    std::vector<FolderEntry> found;
    const std::lock_guard lock{mutex_};
    Node* const node = enter(folder);
    if (node == nullptr) return found;
    const Listing& listing = node->list();
    for (const Listing::Entry& entry : listing.entries()) {
        if (listing.is_preferred(entry)) found.push_back({entry.name, listing.path(entry), entry.is_folder});
    }
    return found;
}

bool Folder::has_folder(std::string_view folder) const {
    const std::lock_guard lock{mutex_};
    return enter(folder) != nullptr;
}

Result<ResourcePtr> Folder::find(std::string_view name, OpenArchives&) const {
    std::optional<fs::path> path = locate(name);
    // Modelling tools save the text form of "a.mdl" as "a.mdl.ascii".
    if (!path && name.ends_with(".mdl")) path = locate(std::string{name} + ".ascii");
    if (!path) return nullptr;
    return open_file(*path);
}

void Folder::walk(const Walk& walk) const {
    const std::lock_guard lock{mutex_};
    std::deque<std::pair<std::string, Node*>> pending{{"", &root_}};
    std::set<fs::path> entered;  // Links can form loops.
    for (std::size_t spent = 0; !pending.empty() && spent < walk.effort; pending.pop_front()) {
        const auto& [prefix, node] = pending.front();
        std::error_code unreadable;
        const fs::path& path = node->paths.front();
        const bool is_new = entered.insert(fs::canonical(path / ".", unreadable)).second;
        if (!is_new && fs::is_symlink(path, unreadable)) continue;
        try {
            node->list();
        } catch (const Error& error) {
            if (walk.on_unreadable) walk.on_unreadable(error);
            continue;
        }
        const Listing& listing = node->list();
        for (const Listing::Entry& entry : listing.entries())
            if (!entry.is_folder && listing.is_preferred(entry)) walk.visit(prefix + entry.name);
        for (const auto& [name, child] : node->folders)
            pending.emplace_back(prefix + name + '/', child.get());
        spent += listing.entries().size();
    }
}

void Folder::refresh() noexcept {
    const std::lock_guard lock{mutex_};
    root_.listing.reset();
    root_.folders.clear();
}

}  // namespace mdlrt
