// What a Source game says of itself, and which games a folder holds. Each function throws an Error if a file is
// damaged.
#pragma once

#include "resources/folder.hpp"

#include <mdlrt/loader/source/key_values.hpp>

namespace mdlrt::source {

struct GameInfo {
    std::filesystem::path folder;  ///< With its links resolved.
    std::filesystem::path file;    ///< As it was found.
    std::string title;
    std::uint32_t app_id = 0;
    std::vector<std::string> locations;  ///< Those that models and materials come from.
};

/// Refuses a file that asks for too many.
void limit_search_paths(std::size_t count, const std::filesystem::path& file);

/// The first block of the settings file `name` below `folder`, with what it includes. Empty if there is no such file.
[[nodiscard]] KeyValues read_settings(const std::filesystem::path& folder, std::string_view name,
                                      const WarningHandler& on_warning);

/// The game whose gameinfo.txt is in `folder`. Failing that, those one level down, as in "Half-Life 2", with the one
/// that the folder is named after first; or two levels down, as in Source Filmmaker.
[[nodiscard]] std::vector<GameInfo> games_in(const Folder& folder, const WarningHandler& on_warning);

}  // namespace mdlrt::source
