// Source's installs and archives. Each function throws an Error if its file is damaged.
#pragma once

#include "resources/archive_file.hpp"
#include "resources/folder.hpp"

namespace mdlrt::source {

[[nodiscard]] StorePtr open_vpk(const ArchiveFile& file, const MountOptions& options);
[[nodiscard]] StorePtr open_gma(const ArchiveFile& file, const MountOptions& options);
/// Empty unless `folder`, or a folder directly in it, holds a gameinfo.txt.
[[nodiscard]] std::optional<Mount> open_install(const Folder& folder, const MountOptions& options);

/// The "x_dir.vpk" that a path ending in "x.vpk" stands for, if there is one.
[[nodiscard]] std::optional<std::filesystem::path> resolve_vpk(const std::filesystem::path& path);
/// "x_dir.vpk" for a lower-case name such as "x_003.vpk"; otherwise empty.
[[nodiscard]] std::optional<std::string> index_of_vpk_part(std::string_view file_name);
/// Where Steam installed the app, by the records of the Steam library that holds `inside`.
[[nodiscard]] std::optional<std::filesystem::path> find_steam_app(const std::filesystem::path& inside,
                                                                  std::string_view app_id);

}  // namespace mdlrt::source
