/// Finds the KotOR and Source games that are installed on this computer, to give to `Resources::mount`.
/// It reads Steam's records and, on Windows, the registry. It keeps no state, and is safe from any thread.
#pragma once

#include <mdlrt/loader/format.hpp>

#include <cstdint>
#include <string>

namespace mdlrt {

struct InstalledGame {
    std::string name;        ///< Its title, such as "Half-Life 2".
    std::string short_name;  ///< "kotor" or "kotor2"; empty for any other game.
    Format format = Format::odyssey;
    std::filesystem::path path;   ///< What to mount.
    std::uint32_t steam_app = 0;  ///< 0 for a mod, and for a copy that is not Steam's.
};

struct GameSearchOptions {
    /// The one Steam to ask, such as a portable copy. If empty, every usual place on this system is tried.
    std::filesystem::path steam_root;
    /// Hears of records that cannot be read. Not kept after the call.
    WarningHandler on_warning;
};

/// KotOR, then KotOR 2, then the Source games and the mods in `sourcemods` by name. Of two copies, Steam's is first.
/// Finding none is no failure.
[[nodiscard]] Result<std::vector<InstalledGame>> find_games(const GameSearchOptions& options = {});

/// The first of those games that `name` stands for: a short name, "steam:APPID", a title or the name of its folder.
/// Case never matters; spaces and punctuation matter only where they tell two games apart.
/// Fails with `ErrorCode::not_found`.
[[nodiscard]] Result<InstalledGame> find_game(std::string_view name, const GameSearchOptions& options = {});

}  // namespace mdlrt
