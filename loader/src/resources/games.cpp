// From what someone typed to one of the games that formats.cpp finds.
#include <mdlrt/loader/games.hpp>

#include "resources/steam.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt {
namespace {

/// "Garry's Mod" is "garrysmod". Bytes past ASCII go too, for titles are full of trade marks and curly apostrophes.
std::string letters_and_digits(std::string_view name) {
    std::string kept = fold_case(name);
    std::erase_if(kept, [](char each) { return (each < 'a' || each > 'z') && (each < '0' || each > '9'); });
    return kept;
}

/// Lower is better. Empty if `wanted` does not name the game at all.
std::optional<int> closeness(const InstalledGame& game, std::string_view wanted) {
    const std::string folder = path_to_utf8(game.path.filename());
    int rank = 0;
    for (const bool exactly : {true, false}) {
        const auto spelt = [&](std::string_view name) { return exactly ? fold_case(name) : letters_and_digits(name); };
        for (const std::string& name : {game.short_name, game.name, folder}) {
            if (!spelt(name).empty() && spelt(name) == spelt(wanted)) return rank;
            ++rank;
        }
    }
    return std::nullopt;
}

}  // namespace

Result<InstalledGame> find_game(std::string_view name, const GameSearchOptions& options) {
    return detail::guarded(name, [&]() -> Result<InstalledGame> {
        constexpr std::string_view prefix = "steam:";
        const std::uint32_t app =
            same_name(name.substr(0, prefix.size()), prefix) ? steam_app_id(name.substr(prefix.size())) : 0;
        const std::vector<InstalledGame> games = detail::take(find_games(options));
        const InstalledGame* best = nullptr;
        int best_rank = 0;
        for (const InstalledGame& game : games) {
            if (app != 0 && game.steam_app == app) return game;
            const std::optional<int> rank = closeness(game, name);
            if (!rank || (best != nullptr && best_rank <= *rank)) continue;
            best = &game;
            best_rank = *rank;
        }
        if (best != nullptr) return *best;
        return fail(ErrorCode::not_found, std::string{name},
                    app != 0 ? fmt::format("no Steam library has a KotOR or Source game as app {}", app)
                             : "no installed game has this name");
    });
}

}  // namespace mdlrt
