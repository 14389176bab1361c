// A KotOR install, mounted in the order in which the engine searches it.
#include "odyssey/archives/archives.hpp"
#include "odyssey/archives/override.hpp"
#include "resources/matching.hpp"

#include <mdlrt/loader/names.hpp>

#include <array>

namespace mdlrt::odyssey {
namespace {

namespace fs = std::filesystem;

/// Where an edition keeps chitin.key, and which game is laid out so (0 for either).
struct Layout {
    std::string_view root;
    int version;
};
constexpr Layout layouts[] = {{"", 0}, {"steamassets/", 2}, {"contents/assets/", 1}, {"contents/gamedata/", 2}};

struct Edition {
    const char* name;
    const char* short_name;
    std::uint32_t steam_app;
    std::array<const char*, 2> registry_keys;  ///< GOG's, then the retail installer's.
};
constexpr Edition kotor_1{
    "Star Wars: Knights of the Old Republic", "kotor", 32370, {R"(GOG.com\Games\1207666283)", R"(BioWare\SW\KOTOR)"}};
constexpr Edition kotor_2{"Star Wars: Knights of the Old Republic II",
                          "kotor2",
                          208580,
                          {R"(GOG.com\Games\1421404581)", R"(LucasArts\KotOR2)"}};

/// The Workshop items, each laid out like the game, and last the game itself.
using Roots = std::deque<Folder>;

std::optional<fs::path> locate_in(const Roots& roots, const std::string& name) {
    for (const Folder& root : roots)
        if (std::optional<fs::path> path = root.locate(name)) return path;
    return std::nullopt;
}

int version_of(const Folder& root, int by_layout) {
    const bool first = root.has_folder("streamwaves") || root.locate("swkotor.exe");
    const bool second = root.has_folder("streamvoice") || root.locate("swkotor2.exe");
    return first == second ? by_layout : first ? 1 : 2;
}

std::string module_name(const MountOptions& options) {
    std::string name = fold_case(options.module);
    if (name.ends_with(".mod") || name.ends_with(".rim")) name.resize(name.size() - 4);
    return name;
}

Error unknown_module(const Roots& roots, const std::string& name) {
    NearNames near_names{name + ".mod"};
    for (const Folder& root : roots) {
        for (const FolderEntry& entry : root.entries("modules")) {
            const std::string stem = entry.name.substr(0, entry.name.rfind('.'));
            if (!stem.ends_with("_s") && !stem.ends_with("_dlg")) near_names.offer(stem + ".mod");
        }
    }
    std::string similar;
    for (const std::string& each : near_names.best())
        similar += (similar.empty() ? "; similar: " : ", ") + each.substr(0, each.rfind('.'));
    return {ErrorCode::not_found, roots.back().label(), "has no module " + name + similar};
}

std::unique_ptr<Override> override_of(const Folder& root, bool with_subfolders) {
    const fs::path path = find_path(root.path(), "Override").value_or(root.path() / "Override");
    return std::make_unique<Override>(root.path(), path_to_utf8(path), with_subfolders);
}

/// An install that does not show which game it is (version 0) gets what either would mount.
void add_in_search_order(const Roots& roots, Mount& mount, const MountOptions& options) {
    const int version = mount.kotor_version;
    const auto required = [&](const std::string& name) {
        if (const auto path = locate_in(roots, name))
            mount.stores.push_back(detail::take(open_archive(*path, options)));
    };
    const auto optional = [&](const std::string& name) {
        const std::optional<fs::path> path = locate_in(roots, name);
        if (path) add_optional_archive(mount, *path, options);
        return path.has_value();
    };
    const std::string name = module_name(options);
    const std::string module_stem = "modules/" + name;
    const bool in_one_file = !name.empty() && locate_in(roots, module_stem + ".mod");
    const bool in_rims = !name.empty() && !in_one_file;
    mount.module = name;
    mount.has_module = in_one_file || (in_rims && locate_in(roots, module_stem + ".rim"));

    for (auto item = roots.begin(); item + 1 != roots.end(); ++item)
        mount.stores.push_back(override_of(*item, false));
    std::unique_ptr<Override> loose = override_of(roots.back(), version != 1);
    const std::optional<fs::path> textures = version != 2 ? loose->peek("textures.erf") : std::nullopt;
    mount.stores.push_back(std::move(loose));

    optional("patch.erf");
    if (textures) add_optional_archive(mount, *textures, options);

    if (in_rims) required(module_stem + ".rim");
    if (in_rims) required(module_stem + "_s.rim");
    if (version != 2) optional("rims/global.rim");

    if (in_one_file) required(module_stem + ".mod");
    if (in_rims && version != 1) required(module_stem + "_dlg.erf");
    optional("lips/localization.mod");
    if (!name.empty()) optional("lips/" + name + "_loc.mod");
    optional("texturepacks/swpc_tex_gui.erf");
    for (const std::string quality : {"tpa", "tpb", "tpc"})
        if (optional("texturepacks/swpc_tex_" + quality + ".erf")) break;

    if (const auto key = roots.back().locate("chitin.key"))
        mount.stores.push_back(detail::take(open_archive(*key, options)));
}

Mount open_game(const fs::path& root, int version_by_layout, const MountOptions& options) {
    Roots roots;
    Mount game{.kotor_version = version_of(roots.emplace_back(root), version_by_layout)};
    if (game.kotor_version != 1) {
        const fs::path here = root / ".";
        std::vector<fs::path> items;
        for (const fs::path& workshop : Steam::around(here, options.on_warning).workshops(kotor_2.steam_app, here)) {
            game.watch(workshop);
            for (const FolderEntry& item : Folder{workshop}.entries())
                if (item.is_folder) items.push_back(item.path);
        }
        std::for_each(items.rbegin(), items.rend(), [&](const fs::path& item) { roots.emplace_front(item); });
    }
    add_in_search_order(roots, game, options);
    if (!game.module.empty() && !game.has_module) game.module_error = unknown_module(roots, game.module);
    return game;
}

}  // namespace

std::optional<Mount> open_install(const Folder& folder, const MountOptions& options) {
    std::vector<std::string> bundles{""};
    for (const FolderEntry& entry : folder.entries())
        if (entry.is_folder && entry.name.ends_with(".app")) bundles.push_back(entry.name + '/');

    for (const std::string& bundle : bundles) {
        for (const Layout& layout : layouts) {
            const std::optional<fs::path> key = folder.locate(bundle + std::string{layout.root} + "chitin.key");
            if (key) return open_game(key->parent_path(), layout.version, options);
        }
    }

    // A mod or a Workshop item: the folders of an install, with no game.
    if (!folder.has_folder("override") && (options.module.empty() || !folder.has_folder("modules")))
        return std::nullopt;
    Mount mod;
    auto loose = std::make_unique<Folder>(folder.path());
    const Folder& tree = *loose;
    mod.stores.push_back(std::move(loose));
    Roots roots;
    roots.emplace_back(folder.path());
    add_in_search_order(roots, mod, options);
    add_subfolders_of(tree, mod);
    return mod;
}

std::vector<InstalledGame> find_installs(const Steam& steam, const GameSearchOptions& options) {
    std::vector<InstalledGame> found;
    std::vector<fs::path> folders;
    for (const Edition& edition : {kotor_1, kotor_2}) {
        if (const std::optional<SteamApp> app = steam.app(edition.steam_app); app && add_once(folders, app->folder))
            found.push_back({app->name, edition.short_name, Format::odyssey, app->folder, app->id});
        for (const char* const key : edition.registry_keys) {
            for (const fs::path& folder : registered_paths(key, "Path")) {
                // An uninstaller may leave its key behind.
                if (options.steam_root.empty() && find_path(folder, "chitin.key") && add_once(folders, folder))
                    found.push_back({edition.name, edition.short_name, Format::odyssey, folder});
            }
        }
    }
    return found;
}

}  // namespace mdlrt::odyssey
