// A Source game or mod: its add-ons, the search paths of its gameinfo.txt, and what the game mounts without listing it.
#include "resources/matching.hpp"
#include "source/archives/archives.hpp"
#include "source/archives/gameinfo.hpp"
#include "source/archives/search_order.hpp"
#include "text/scan.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <set>

namespace mdlrt::source {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t garrys_mod_app = 4000;

std::size_t count_leaves(const KeyValues& entry) {
    std::size_t count = entry.children.empty() ? 1 : 0;
    for (const KeyValues& child : entry.children)
        count += count_leaves(child);
    return count;
}

/// Mounts one game. Borrows its arguments.
class GameMounter {
public:
    GameMounter(const GameInfo& game, SearchOrder& order, const WarningHandler& on_warning)
        : game_(game), beside_(game.folder.parent_path()), order_(order), on_warning_(on_warning) {}

    void mount() {
        if (game_.app_id == garrys_mod_app && same_name(path_to_utf8(game_.folder.filename()), "garrysmod"))
            add_garrys_mod();
        else
            add_addons();
        order_.add(with_updates(listed_places()));
        add_strata_mounts();
    }

private:
    void add_addons() {
        const auto names_addons = [](const std::string& each) { return matches_wildcard("*addons*", fold_case(each)); };
        if (std::none_of(game_.locations.begin(), game_.locations.end(), names_addons))
            order_.add(game_.folder, "addons/*");
        order_.add(game_.folder, "addons/workshop/*.vpk");
    }

    /// Its code decides the order, and not its gameinfo.txt.
    void add_garrys_mod() {
        order_.add(game_.folder, "addons/*");
        for (const fs::path& workshop : steam().workshops(garrys_mod_app, game_.folder)) {
            for (const fs::path& item : order_.find(workshop, "*"))
                order_.add_archives(item);
        }
        for (const char* const location : {"cache/workshop/*.gma", "garrysmod.vpk", "."})
            order_.add(game_.folder, location);
        for (const std::string name : {"hl2_*_dir.vpk", "content_hl2.vpk", "content_cstrike.vpk"})
            order_.add(beside_, "sourceengine/" + name);
        add_mount_cfg();
        order_.add(game_.folder, "fallbacks.vpk");
    }

    KeyValues read_mounts(std::string_view file) const {
        KeyValues mounts = read_settings(game_.folder, file, on_warning_);
        limit_search_paths(count_leaves(mounts), game_.folder / file);
        return mounts;
    }

    /// `mountcfg { NAME FOLDER }`
    void add_mount_cfg() {
        constexpr std::string_view file = "cfg/mount.cfg";
        for (const KeyValues& entry : read_mounts(file).children) {
            const std::string_view written = text::trimmed(entry.value);
            if (written.empty()) continue;
            for (const fs::path& folder : require(file, beside_, written)) {
                order_.add(folder, "*_dir.vpk");
                order_.add({folder});
            }
        }
    }

    /// `Mounts { APPID { FOLDER { vpk NAME dir NAME } } }`
    void add_strata_mounts() {
        constexpr std::string_view file = "cfg/mounts.kv";
        for (const KeyValues& app : read_mounts(file).children) {
            const std::uint32_t id = steam_app_id(app.key);
            const std::optional<fs::path>& root = app_folder(id);
            if (!root && app.is_block) warn_of_app(game_.folder / file, app.key, "are left out");
            for (const KeyValues& game : app.children) {
                if (!root || !game.is_block) continue;
                for (const fs::path& folder : require(file, *root, game.key))
                    add_strata_folder(folder, game);
            }
        }
    }

    void add_strata_folder(const fs::path& folder, const KeyValues& parts) {
        for (const KeyValues& part : parts.children) {
            const std::string name = fold_case(text::trimmed(part.value));
            if (same_name(part.key, "vpk")) order_.add(folder, name.ends_with(".vpk") ? name : name + ".vpk");
            if (same_name(part.key, "dir")) order_.add(folder, name);
        }
        order_.add({folder});
    }

    /// A folder that the user's own `file` asks for.
    Places require(std::string_view file, const fs::path& base, std::string_view written) {
        Places places = find_written(base, written);
        if (places.empty()) {
            detail::warn(on_warning_, detail::Rule::missing_game_folder, path_to_utf8(game_.folder / file),
                         fmt::format("{} was not found, and is left out", written));
        }
        return places;
    }

    Places find_written(const fs::path& base, std::string_view written) {
        const fs::path path = typed_path(written);
        return path.is_absolute() ? order_.find(path.root_path(), path_to_utf8(path.relative_path()))
                                  : order_.find(base, written);
    }

    Places listed_places() {
        Places places;
        for (const std::string& location : game_.locations) {
            const Places found = find_location(location);
            places.insert(places.end(), found.begin(), found.end());
        }
        // Games list folders that only some editions have, so a miss means little if the engine's folder is at hand.
        const bool has_engine = found_beside_ && !same_name(path_to_utf8(beside_.filename()), "sourcemods");
        if (lacks_base_ && !has_engine && game_.app_id != 0)
            warn_of_app(game_.file, std::to_string(game_.app_id), "are left out");
        if (!places.empty()) return places;
        detail::warn(on_warning_, detail::Rule::no_search_paths, path_to_utf8(game_.file),
                     "names no game folder that exists, so its own is searched");
        return {game_.folder};
    }

    Places find_location(std::string_view location) {
        std::string prefix;
        if (const std::size_t bar = location.find('|', 1); location.front() == '|' && bar != std::string_view::npos) {
            prefix = fold_case(location.substr(1, bar - 1));
            location.remove_prefix(bar + 1);
        } else if (typed_path(location).is_absolute()) {
            return find_written({}, location);
        }
        if (prefix == "gameinfo_path") return order_.find(game_.folder, location);
        if (!prefix.starts_with("appid_")) return find_below_engine(location);

        const std::string id = prefix.substr(prefix.find('_') + 1);
        const std::optional<fs::path>& app = app_folder(steam_app_id(id));
        if (!app) warn_of_app(game_.file, id, "are looked for beside the game's");
        return order_.find(app.value_or(beside_), location);
    }

    /// The executable is normally one folder up, but a mod that lies elsewhere runs from the app that it names.
    Places find_below_engine(std::string_view location) {
        const std::string name = normalise_name(location).value_or("") + '/';
        const bool is_own = name.starts_with(fold_case(path_to_utf8(game_.folder.filename())) + '/');
        if (Places found = order_.find(beside_, location); !found.empty()) {
            found_beside_ = found_beside_ || !is_own;
            return found;
        }
        if (const std::optional<fs::path>& app = app_folder(game_.app_id)) return order_.find(*app, location);
        lacks_base_ = lacks_base_ || !is_own;
        return {};
    }

    /// Later games search "update", then GAME_dlcN from the highest down, then GAME. One that is listed keeps its
    /// place, and one that is not goes just before the next of them.
    Places with_updates(Places places) {
        Places rising{game_.folder};
        const std::string name = path_to_utf8(game_.folder.filename());
        while (const auto pack = find_path(beside_, fmt::format("{}_dlc{}", name, rising.size())))
            rising.push_back(*pack);
        const std::optional<fs::path> update = find_path(beside_, "update");
        if (update && (rising.size() > 1 || find_path(*update, "pak01_dir.vpk"))) rising.push_back(*update);

        std::ptrdiff_t next = 0;
        for (std::size_t index = 0; index < rising.size() && rising.size() > 1; ++index) {
            const auto is_this = [&](const fs::path& place) { return same_file(place, rising[index]); };
            if (const auto listed = std::find_if(places.begin(), places.end(), is_this); listed != places.end())
                next = listed - places.begin();
            else if (index > 0)
                places.insert(places.begin() + next, rising[index]);
        }
        return places;
    }

    const Steam& steam() {
        return steam_ ? *steam_ : steam_.emplace(Steam::around(game_.file.parent_path() / ".", on_warning_));
    }

    const std::optional<fs::path>& app_folder(std::uint32_t id) {
        const auto [known, fresh] = app_folders_.try_emplace(id);
        if (const std::optional<SteamApp> app = fresh && id != 0 ? steam().app(id) : std::nullopt)
            known->second = app->folder;
        return known->second;
    }

    void warn_of_app(const fs::path& file, const std::string& id, std::string_view outcome) {
        if (!reported_apps_.insert(id).second) return;
        detail::warn(on_warning_, detail::Rule::missing_steam_app, path_to_utf8(file),
                     fmt::format("Steam app {} was not found, so its folders {}", id, outcome));
    }

    const GameInfo& game_;
    fs::path beside_;
    SearchOrder& order_;
    const WarningHandler& on_warning_;
    std::optional<Steam> steam_;
    std::map<std::uint32_t, std::optional<fs::path>> app_folders_;
    std::set<std::string> reported_apps_;
    bool found_beside_ = false;  ///< A listed folder other than the game's own lies beside it.
    bool lacks_base_ = false;    ///< One does not, and there is no app to look in.
};

}  // namespace

std::optional<Mount> open_install(const Folder& folder, const MountOptions& options) {
    const std::vector<GameInfo> games = games_in(folder, options.on_warning);
    if (games.empty()) return std::nullopt;
    if (games.size() > 1) {
        detail::warn(options.on_warning, detail::Rule::several_games, folder.label(),
                     fmt::format("holds {} games, of which {} is searched first; mount one's folder to choose it",
                                 games.size(), path_to_utf8(games.front().folder.filename())));
    }
    Mount mount;
    SearchOrder order{mount, options};
    for (const GameInfo& game : games)
        GameMounter{game, order, options.on_warning}.mount();
    return mount;
}

}  // namespace mdlrt::source
