// A Source game or mod: the search paths of its gameinfo.txt, in order.
#include "resources/matching.hpp"
#include "source/archives/archives.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/source/key_values.hpp>

#include <fmt/format.h>

namespace mdlrt::source {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_search_paths = 256;
constexpr std::size_t most_game_subfolders = 64;

struct Game {
    fs::path folder;  ///< Absolute.
    std::string file;
    std::string title;
    std::string app_id;
    std::vector<std::string> locations;  ///< Those that models and materials come from.
};

const KeyValues& child_or_empty(const KeyValues& block, std::string_view key) {
    static const KeyValues empty;
    const KeyValues* child = block.find(key);
    return child != nullptr ? *child : empty;
}

Game read_game(const fs::path& gameinfo, const MountOptions& options) {
    Game game{fs::canonical(gameinfo.parent_path() / "."), path_to_utf8(gameinfo)};
    Resources files;
    detail::take(files.mount(game.folder, {.loose_only = true}));
    const KeyValues roots = detail::take(load_key_values(files, "gameinfo.txt", {.on_warning = options.on_warning}));
    const KeyValues& info = child_or_empty(roots, "GameInfo");
    const KeyValues& file_system = child_or_empty(info, "FileSystem");
    game.title = info.text("game");
    game.app_id = file_system.text("SteamAppId");
    for (const KeyValues& entry : child_or_empty(file_system, "SearchPaths").children) {
        const bool is_game = ('+' + fold_case(entry.key) + '+').find("+game+") != std::string::npos;
        if (is_game && !entry.value.empty()) game.locations.push_back(entry.value);
    }
    if (game.locations.size() > most_search_paths) {
        throw Error{ErrorCode::limit_exceeded, game.file,
                    fmt::format("past the limit of {} search paths", most_search_paths)};
    }
    return game;
}

/// Turns search paths into stores, each place once.
class SearchOrder {
public:
    explicit SearchOrder(const MountOptions& options) : options_(options) {}

    void add_game(const Game& game) {
        // The later games mount these two kinds of folder without listing them.
        const auto names_addons = [](const std::string& each) { return matches_wildcard("*addons*", fold_case(each)); };
        if (std::none_of(game.locations.begin(), game.locations.end(), names_addons)) add(game.folder, "addons/*");
        add_downloadable_content(game.folder);

        bool any = false;
        for (const std::string& location : game.locations)
            any = add_location(game, location) || any;
        if (any) return;
        detail::warn(options_.on_warning, detail::Rule::no_search_paths, game.file,
                     "names no game folder that exists, so its own is searched");
        add_place(game.folder);
    }

    Mount finish() { return std::move(mount_); }

private:
    void add_downloadable_content(const fs::path& folder) {
        std::vector<fs::path> packs;
        const std::string name = path_to_utf8(folder.filename());
        while (const auto pack = find_path(folder.parent_path(), fmt::format("{}_dlc{}", name, packs.size() + 1)))
            packs.push_back(*pack);
        std::for_each(packs.rbegin(), packs.rend(), [&](const fs::path& pack) { add_place(pack); });
    }

    /// This and `add` return whether the location exists.
    bool add_location(const Game& game, std::string_view location) {
        std::string prefix;
        if (const std::size_t bar = location.find('|', 1); location.front() == '|' && bar != std::string_view::npos) {
            prefix = fold_case(location.substr(1, bar - 1));
            location.remove_prefix(bar + 1);
        } else if (const fs::path path = path_from_utf8(location); path.is_absolute()) {
            return add(path.root_path(), path_to_utf8(path.relative_path()));
        }
        if (prefix == "gameinfo_path") return add(game.folder, location);

        const fs::path beside = game.folder.parent_path();
        if (prefix.starts_with("appid_")) {
            const std::string id = prefix.substr(prefix.find('_') + 1);
            if (const std::optional<fs::path>& app = steam_app(game, id)) return add(*app, location);
            if (reported_apps_.insert(id).second) {
                detail::warn(options_.on_warning, detail::Rule::missing_steam_app, game.file,
                             "Steam app " + id + " was not found, so its folders are looked for beside the game's");
            }
            return add(beside, location);
        }
        // The executable is normally one folder up, but a mod under "sourcemods" runs from the app that it names.
        if (add(beside, location)) return true;
        const std::optional<fs::path>& app = steam_app(game, game.app_id);
        return app && add(*app, location);
    }

    const std::optional<fs::path>& steam_app(const Game& game, const std::string& id) {
        const auto [app, unknown] = steam_apps_.try_emplace(id);
        if (unknown) app->second = find_steam_app(game.folder, id);
        return app->second;
    }

    bool add(const fs::path& base, std::string_view relative) {
        relative = relative.substr(0, relative.find_last_not_of("/\\") + 1);
        const std::size_t leaf_at = relative.find_last_of("/\\") + 1;
        const std::string_view leaf = relative.substr(leaf_at);
        const std::optional<fs::path> parent = find_path(base, relative.substr(0, leaf_at));
        if (!parent) return false;
        if (leaf.find_first_of("*?") != std::string_view::npos) return add_matches(Folder{*parent}, fold_case(leaf));

        std::optional<fs::path> place = resolve_vpk(*parent / path_from_utf8(leaf));
        if (!place) place = find_path(*parent, leaf);
        if (place) add_place(*place);
        return place.has_value();
    }

    bool add_matches(const Folder& folder, std::string_view pattern) {
        bool any = false;
        for (const FolderEntry& entry : folder.entries()) {
            if (entry.name.starts_with('.') || !matches_wildcard(pattern, entry.name)) continue;
            const std::optional<std::string> index = index_of_vpk_part(entry.name);
            const bool is_archive = entry.name.ends_with(".vpk") || entry.name.ends_with(".gma");
            if (!entry.is_folder && (!is_archive || (index && folder.locate(*index)))) continue;
            add_place(entry.path);
            any = true;
        }
        return any;
    }

    /// Where the file system ignores case, even a canonical path has many spellings.
    bool is_new(const fs::path& place) {
        std::vector<fs::path>& alike = seen_[fold_case(path_to_utf8(place))];
        std::error_code unreadable;
        const auto same = [&](const fs::path& other) { return fs::equivalent(other, place, unreadable); };
        if (std::any_of(alike.begin(), alike.end(), same)) return false;
        alike.push_back(place);
        return true;
    }

    void add_place(const fs::path& path) {
        std::error_code unreadable;
        const fs::path place = fs::canonical(path, unreadable);
        if (unreadable || !is_new(place)) return;
        // An archive keeps its own path, since its parts lie beside a link to it and not beside the link's target.
        if (!fs::is_directory(place, unreadable)) return add_optional_archive(mount_, path, options_);
        if (const std::optional<fs::path> pack = find_path(place, "pak01_dir.vpk")) add_place(*pack);
        mount_.stores.push_back(std::make_unique<Folder>(place));
    }

    const MountOptions& options_;
    Mount mount_;
    std::map<std::string, std::vector<fs::path>> seen_;
    std::map<std::string, std::optional<fs::path>> steam_apps_;
    std::set<std::string> reported_apps_;
};

/// The games in a folder such as "Half-Life 2", the one that the folder is named after first.
std::vector<Game> games_inside(const Folder& folder, const MountOptions& options) {
    std::vector<std::string> subfolders;
    for (const FolderEntry& entry : folder.entries()) {
        const bool is_content = entry.name == "models" || entry.name == "materials" || entry.name.ends_with(".mdl");
        if (is_content) return {};
        if (entry.is_folder) subfolders.push_back(entry.name);
    }
    if (subfolders.size() > most_game_subfolders) return {};

    std::vector<Game> games;
    for (const std::string& name : subfolders)
        if (const auto gameinfo = folder.locate(name + "/gameinfo.txt")) games.push_back(read_game(*gameinfo, options));
    std::stable_partition(games.begin(), games.end(), [](const Game& game) {
        return same_name(game.title, path_to_utf8(game.folder.parent_path().filename()));
    });
    if (games.size() > 1) {
        detail::warn(options.on_warning, detail::Rule::several_games, folder.label(),
                     fmt::format("holds {} games, of which {} is searched first; mount one's folder to choose it",
                                 games.size(), path_to_utf8(games.front().folder.filename())));
    }
    return games;
}

}  // namespace

std::optional<Mount> open_install(const Folder& folder, const MountOptions& options) {
    const std::optional<fs::path> gameinfo = folder.locate("gameinfo.txt");
    const std::vector<Game> games =
        gameinfo ? std::vector{read_game(*gameinfo, options)} : games_inside(folder, options);
    if (games.empty()) return std::nullopt;
    SearchOrder order{options};
    for (const Game& game : games)
        order.add_game(game);
    return order.finish();
}

}  // namespace mdlrt::source
