// What each operating system knows of where programs are installed.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace mdlrt {

/// The folders in which Steam may be. They need not exist, and several may be one folder.
[[nodiscard]] std::vector<std::filesystem::path> usual_steam_roots();

/// The paths that the Windows registry holds as `value` of `key`, which lies below SOFTWARE: the machine's 32-bit view,
/// its 64-bit view, then the user's. Both names are ASCII. On any other system there are none.
[[nodiscard]] std::vector<std::filesystem::path> registered_paths(std::string_view key, std::string_view value);

}  // namespace mdlrt
