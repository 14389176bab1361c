#include "source/archives/search_order.hpp"

#include "resources/matching.hpp"
#include "source/archives/archives.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::source {
namespace {

namespace fs = std::filesystem;

/// The Workshop keeps old add-ons as NUMBER_legacy.bin.
bool has_archive_name(std::string_view name) {
    return name.ends_with(".vpk") || name.ends_with(".gma") || name.ends_with("_legacy.bin");
}

/// A numbered part goes with its index.
bool is_archive_to_mount(const Listing& listing, const Listing::Entry& entry) {
    if (!has_archive_name(entry.name)) return false;
    const std::optional<std::string> index = index_of_vpk_part(entry.name);
    return !index || !listing.file(*index);
}

Places matches_in(const Listing& listing, std::string_view pattern, bool with_folders) {
    Places places;
    for (const Listing::Entry& entry : listing.entries()) {
        const bool is_place = entry.is_folder ? with_folders : is_archive_to_mount(listing, entry);
        if (is_place && !entry.name.starts_with('.') && matches_wildcard(pattern, entry.name) &&
            listing.is_preferred(entry))
            places.push_back(listing.path(entry));
    }
    return places;
}

}  // namespace

Places SearchOrder::find(const fs::path& base, std::string_view relative) {
    relative = relative.substr(0, relative.find_last_not_of("/\\") + 1);
    const std::size_t leaf_at = relative.find_last_of("/\\") + 1;
    const std::string_view above = relative.substr(0, leaf_at), leaf = relative.substr(leaf_at);
    const std::optional<fs::path> parent = find_path(base, above);
    if (leaf.find_first_of("*?") != std::string_view::npos) {
        mount_.watch(parent.value_or(base / typed_path(above)));
        return parent ? matches_in(Listing{{*parent}}.or_throw(), fold_case(leaf), true) : Places{};
    }
    if (!parent) return {};
    std::optional<fs::path> place = resolve_vpk(*parent / path_from_utf8(leaf));
    if (!place) place = find_path(*parent, leaf);
    return place ? Places{*place} : Places{};
}

void SearchOrder::add(const Places& places) {
    for (const fs::path& path : places) {
        std::error_code unreadable;
        const fs::path place = fs::canonical(path, unreadable);
        if (unreadable || !is_new(place)) continue;
        if (!fs::is_directory(place, unreadable)) {
            // An archive keeps its own path, since its parts lie beside a link to it and not beside the link's target.
            add_optional_archive(mount_, path, options_);
            continue;
        }
        require_readable(place);
        add(place, "pak01_dir.vpk");
        mount_.stores.push_back(std::make_unique<Folder>(place));
    }
}

void SearchOrder::add_archives(const fs::path& folder) {
    mount_.watch(folder);
    add(matches_in(Listing::recent(folder)->or_throw(), "*", false));
}

/// Where the file system ignores case, even a canonical path has many spellings.
bool SearchOrder::is_new(const fs::path& place) {
    return add_once(seen_[fold_case(path_to_utf8(place))], place);
}

void add_archives_in(const Folder& folder, Mount& mount, const MountOptions& options) {
    const fs::path path = folder.path().empty() ? "." : folder.path();
    // Most folders have none, which their own listing shows at no cost.
    bool any = false;
    folder.walk({.visit = [&](std::string_view name) { any = any || has_archive_name(name); }, .effort = 1});
    if (any)
        SearchOrder{mount, options}.add_archives(path);
    else
        mount.watch(path);
}

}  // namespace mdlrt::source
