// A KotOR install, mounted in the order in which the engine searches it.
#include "odyssey/archives/archives.hpp"
#include "odyssey/archives/override.hpp"
#include "resources/matching.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::odyssey {
namespace {

namespace fs = std::filesystem;

/// Where an edition keeps chitin.key, and which game is laid out so (0 for either).
struct Layout {
    std::string_view root;
    int version;
};
constexpr Layout layouts[] = {{"", 0}, {"steamassets/", 2}, {"contents/assets/", 1}, {"contents/gamedata/", 2}};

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

Error unknown_module(const Folder& root, const std::string& name) {
    NearNames near_names{name + ".mod"};
    for (const FolderEntry& entry : root.entries("modules")) {
        const std::string stem = entry.name.substr(0, entry.name.rfind('.'));
        if (!stem.ends_with("_s") && !stem.ends_with("_dlg")) near_names.offer(stem + ".mod");
    }
    std::string similar;
    for (const std::string& each : near_names.best())
        similar += (similar.empty() ? "; similar: " : ", ") + each.substr(0, each.rfind('.'));
    return {ErrorCode::not_found, root.label(), "has no module " + name + similar};
}

/// An install that does not show which game it is (`version` 0) gets what either would mount.
Mount in_search_order(const Folder& root, int version, const MountOptions& options) {
    Mount mount{.kotor_version = version};
    const auto required = [&](const std::string& name) {
        if (const auto path = root.locate(name)) mount.stores.push_back(detail::take(open_archive(*path, options)));
    };
    const auto optional = [&](const std::string& name) {
        const std::optional<fs::path> path = root.locate(name);
        if (path) add_optional_archive(mount, *path, options);
        return path.has_value();
    };
    const std::string name = module_name(options);
    const std::string module_stem = "modules/" + name;
    const bool in_one_file = !name.empty() && root.locate(module_stem + ".mod");
    const bool in_rims = !name.empty() && !in_one_file;
    mount.module = name;
    mount.has_module = in_one_file || (in_rims && root.locate(module_stem + ".rim"));

    const fs::path override_path = find_path(root.path(), "Override").value_or(root.path() / "Override");
    auto loose = std::make_unique<Override>(root.path(), path_to_utf8(override_path), version != 1);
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

    required("chitin.key");
    return mount;
}

}  // namespace

std::optional<Mount> open_install(const Folder& folder, const MountOptions& options) {
    std::vector<std::string> bundles{""};
    for (const FolderEntry& entry : folder.entries())
        if (entry.is_folder && entry.name.ends_with(".app")) bundles.push_back(entry.name + '/');

    for (const std::string& bundle : bundles) {
        for (const Layout& layout : layouts) {
            const std::optional<fs::path> key = folder.locate(bundle + std::string{layout.root} + "chitin.key");
            if (!key) continue;
            const Folder root{key->parent_path()};
            Mount game = in_search_order(root, version_of(root, layout.version), options);
            if (!game.module.empty() && !game.has_module) game.module_error = unknown_module(root, game.module);
            return game;
        }
    }

    // A mod or a Workshop item: the folders of an install, with no game.
    if (!folder.has_folder("override") && (options.module.empty() || !folder.has_folder("modules")))
        return std::nullopt;
    Mount mod = in_search_order(folder, 0, options);
    mod.stores.insert(mod.stores.begin(), std::make_unique<Folder>(folder.path()));
    return mod;
}

}  // namespace mdlrt::odyssey
