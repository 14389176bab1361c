// Steam's own records of where its apps are, for mods whose search paths lie in another game.
#include "source/archives/archives.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/source/key_values.hpp>

namespace mdlrt::source {
namespace {

namespace fs = std::filesystem;

/// The first root of a record in a "steamapps" folder; empty if it cannot be read.
KeyValues read_record(const fs::path& steamapps, const std::string& name) {
    Resources files;
    if (!files.mount(steamapps, {.loose_only = true})) return {};
    Result<KeyValues> roots = load_key_values(files, name);
    return roots && !roots->children.empty() ? std::move(roots->children.front()) : KeyValues{};
}

std::optional<fs::path> find_in_library(const fs::path& steamapps, std::string_view app_id) {
    const KeyValues manifest = read_record(steamapps, "appmanifest_" + std::string{app_id} + ".acf");
    const std::string folder{manifest.text("installdir")};
    return folder.empty() ? std::nullopt : find_path(steamapps, "common/" + folder);
}

}  // namespace

std::optional<fs::path> find_steam_app(const fs::path& inside, std::string_view app_id) {
    fs::path steamapps = inside;
    while (steamapps.has_relative_path() && !same_name(path_to_utf8(steamapps.filename()), "steamapps"))
        steamapps = steamapps.parent_path();
    if (!steamapps.has_relative_path()) return std::nullopt;
    if (auto app = find_in_library(steamapps, app_id)) return app;

    for (const KeyValues& library : read_record(steamapps, "libraryfolders.vdf").children) {
        const fs::path root = path_from_utf8(library.text("path", library.value));
        const std::optional<fs::path> other = root.is_absolute() ? find_path(root, "steamapps") : std::nullopt;
        if (auto app = other ? find_in_library(*other, app_id) : std::nullopt) return app;
    }
    return std::nullopt;
}

}  // namespace mdlrt::source
