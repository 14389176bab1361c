#include "source/archives/gameinfo.hpp"

#include "source/archives/archives.hpp"
#include "text/scan.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::source {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_game_subfolders = 64;

const KeyValues& child_or_empty(const KeyValues& block, std::string_view key) {
    static const KeyValues empty;
    const KeyValues* child = block.find(key);
    return child != nullptr ? *child : empty;
}

GameInfo read_game(const fs::path& file, const WarningHandler& on_warning) {
    GameInfo game{fs::canonical(file.parent_path() / "."), file};
    const KeyValues info = read_settings(game.folder, "gameinfo.txt", on_warning);
    const KeyValues& file_system = child_or_empty(info, "FileSystem");
    game.title = text::trimmed(info.text("game"));
    game.app_id = steam_app_id(file_system.text("SteamAppId"));
    for (const KeyValues& entry : child_or_empty(file_system, "SearchPaths").children) {
        const bool is_game = ('+' + fold_case(entry.key) + '+').find("+game+") != std::string::npos;
        const std::string_view location = text::trimmed(entry.value);
        if (is_game && !location.empty()) game.locations.emplace_back(location);
    }
    limit_search_paths(game.locations.size(), file);
    return game;
}

/// None if `folder` plainly holds content of its own.
std::vector<GameInfo> games_one_down(const Folder& folder, const WarningHandler& on_warning) {
    std::vector<fs::path> subfolders;
    for (const FolderEntry& entry : folder.entries()) {
        const bool is_content = entry.name == "models" || entry.name == "materials" || entry.name.ends_with(".mdl");
        if (is_content) return {};
        if (entry.is_folder) subfolders.push_back(entry.path);
    }
    if (subfolders.size() > most_game_subfolders) return {};

    std::vector<GameInfo> games;
    for (const fs::path& subfolder : subfolders)
        if (const auto file = find_path(subfolder, "gameinfo.txt")) games.push_back(read_game(*file, on_warning));
    // Source Filmmaker runs as "usermod", which lists the others.
    for (const GameInfo& game : games)
        if (same_name(path_to_utf8(game.folder.filename()), "usermod")) return {game};
    std::stable_partition(games.begin(), games.end(), [](const GameInfo& game) {
        return same_name(game.title, path_to_utf8(game.folder.parent_path().filename()));
    });
    return games;
}

/// As `games_in`, but a folder that cannot be read only costs its own games.
std::vector<GameInfo> games_to_list(const fs::path& folder, const WarningHandler& on_warning) {
    Result<std::vector<GameInfo>> games = detail::guarded(
        path_to_utf8(folder), [&] { return Result<std::vector<GameInfo>>{games_in(Folder{folder}, {})}; });
    if (games) return std::move(*games);
    detail::warn(on_warning, detail::Rule::missing_game_folder, games.error().file,
                 "left out: " + games.error().message);
    return {};
}

}  // namespace

void limit_search_paths(std::size_t count, const fs::path& file) {
    constexpr std::size_t most = 256;
    if (count > most)
        throw Error{ErrorCode::limit_exceeded, path_to_utf8(file),
                    fmt::format("past the limit of {} search paths", most)};
}

KeyValues read_settings(const fs::path& folder, std::string_view name, const WarningHandler& on_warning) {
    Resources files;
    detail::take(files.mount(folder, {.loose_only = true}));
    Result<KeyValues> roots = load_key_values(files, name, {.on_warning = on_warning});
    if (detail::is_miss(roots)) return {};
    for (KeyValues& root : detail::take(std::move(roots)).children)
        if (root.is_block) return std::move(root);
    return {};
}

std::vector<GameInfo> games_in(const Folder& folder, const WarningHandler& on_warning) {
    if (const std::optional<fs::path> file = folder.locate("gameinfo.txt")) return {read_game(*file, on_warning)};
    std::vector<GameInfo> games = games_one_down(folder, on_warning);
    if (!games.empty() || folder.has_folder("models") || !folder.has_folder("game")) return games;
    return games_one_down(Folder{find_path(folder.path(), "game").value_or(folder.path())}, on_warning);
}

std::vector<InstalledGame> find_installs(const Steam& steam, const GameSearchOptions& options) {
    std::vector<InstalledGame> found;
    for (const SteamApp& app : steam.apps()) {
        const std::vector<GameInfo> games = games_to_list(app.folder, options.on_warning);
        if (games.empty()) continue;
        // Half-Life 2 and its episodes are several apps in one folder.
        const auto own =
            std::find_if(games.begin(), games.end(), [&](const GameInfo& game) { return game.app_id == app.id; });
        const bool shares_folder = games.size() > 1 && own != games.end();
        found.push_back({app.name, {}, Format::source, shares_folder ? own->file.parent_path() : app.folder, app.id});
    }
    for (const fs::path& library : steam.libraries()) {
        const Listing mods{{find_path(library, "sourcemods").value_or(library / "sourcemods")}};
        for (const Listing::Entry& entry : mods.entries()) {
            const fs::path folder = mods.path(entry);
            if (!entry.is_folder || !find_path(folder, "gameinfo.txt")) continue;
            for (const GameInfo& mod : games_to_list(folder, options.on_warning))
                found.push_back({mod.title.empty() ? entry.name : mod.title, {}, Format::source, folder});
        }
    }
    std::stable_sort(found.begin(), found.end(), [](const InstalledGame& a, const InstalledGame& b) {
        return fold_case(a.name) < fold_case(b.name);
    });
    return found;
}

}  // namespace mdlrt::source
