// mdlrt games: the installed games, and what to call each after --game.
#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <mdlrt/loader/games.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::cli {
namespace {

Json game_json(const InstalledGame& game) {
    return {{"name", game.name},
            {"short_name", game.short_name.empty() ? Json{} : Json(game.short_name)},
            {"format", to_string(game.format)},
            {"steam_app", game.steam_app == 0 ? Json{} : Json(game.steam_app)},
            {"path", path_to_utf8(game.path)}};
}

void print_games(const std::vector<InstalledGame>& games) {
    std::size_t width = 0;
    for (const InstalledGame& game : games)
        width = std::max(width, printable(game.name).size());
    for (const InstalledGame& game : games) {
        const std::string by_number = game.steam_app != 0 ? fmt::format("steam:{}", game.steam_app) : "-";
        fmt::print("{:<13}  {:<{}}  {}\n", game.short_name.empty() ? by_number : game.short_name, printable(game.name),
                   width, printable(path_to_utf8(game.path)));
    }
    if (games.empty()) fmt::print(stderr, "No KotOR or Source game was found. --game also takes a game's folder.\n");
}

}  // namespace

int run_games(const GamesArguments& arguments) {
    const std::vector<InstalledGame> games = need(find_games({.on_warning = samples::print_warning}));
    if (arguments.json) {
        Json listed = Json::array();
        for (const InstalledGame& game : games)
            listed.push_back(game_json(game));
        print_json({{"games", std::move(listed)}});
    } else {
        print_games(games);
    }
    return 0;
}

}  // namespace mdlrt::cli
