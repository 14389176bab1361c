// Source's installs and archives. Each function throws an Error if its file is damaged.
#pragma once

#include "resources/archive_file.hpp"
#include "resources/folder.hpp"
#include "resources/steam.hpp"

#include <mdlrt/loader/games.hpp>

namespace mdlrt::source {

[[nodiscard]] StorePtr open_vpk(const ArchiveFile& file, const MountOptions& options);
[[nodiscard]] StorePtr open_gma(const ArchiveFile& file, const MountOptions& options);
/// Empty unless `folder` holds a game, as `games_in` finds them.
[[nodiscard]] std::optional<Mount> open_install(const Folder& folder, const MountOptions& options);
/// Adds the VPKs and GMAs at the top of a plain folder.
void add_archives_in(const Folder& folder, Mount& mount, const MountOptions& options);
[[nodiscard]] std::vector<InstalledGame> find_installs(const Steam& steam, const GameSearchOptions& options);

/// The "x_dir.vpk" that a path ending in "x.vpk" stands for, if there is one.
[[nodiscard]] std::optional<std::filesystem::path> resolve_vpk(const std::filesystem::path& path);
/// "x_dir.vpk" for a lower-case name such as "x_003.vpk"; otherwise empty.
[[nodiscard]] std::optional<std::string> index_of_vpk_part(std::string_view file_name);

}  // namespace mdlrt::source
