// KotOR's installs and archives. Each function throws an Error if its file is damaged.
#pragma once

#include "resources/archive_file.hpp"
#include "resources/folder.hpp"
#include "resources/steam.hpp"

#include <mdlrt/loader/games.hpp>

namespace mdlrt::odyssey {

[[nodiscard]] StorePtr open_key(const ArchiveFile& file, const MountOptions& options);
[[nodiscard]] StorePtr open_erf(const ArchiveFile& file, const MountOptions& options);
[[nodiscard]] StorePtr open_rim(const ArchiveFile& file, const MountOptions& options);
/// Empty if `folder` is neither an install nor a mod laid out like one.
[[nodiscard]] std::optional<Mount> open_install(const Folder& folder, const MountOptions& options);
/// Lets the KotOR files at any depth of `folder`, which is one of the mount's stores, be found by their bare names.
void add_subfolders_of(const Folder& folder, Mount& mount);
[[nodiscard]] std::vector<InstalledGame> find_installs(const Steam& steam, const GameSearchOptions& options);

/// Refuses a file that does not begin with `expected`, a signature and version. A `?` is any letter.
void require_signature(const ArchiveFile& file, std::string_view expected);

}  // namespace mdlrt::odyssey
