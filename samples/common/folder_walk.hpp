// Finds the files in a folder tree, and accounts for every entry that it leaves out.
#pragma once

#include <mdlrt/loader/result.hpp>

#include <string_view>
#include <vector>

namespace mdlrt::samples {

struct Skipped {
    std::string file;
    std::string reason;  ///< What it is, as "a record of version control".
};

struct FolderWalk {
    std::vector<std::string> files;  ///< Sorted. Each begins with the folder as it was given.
    std::vector<Skipped> skipped;
    std::vector<Error> unreadable;  ///< Folders that cannot be listed, and links that lead nowhere.
};

/// Follows links, and enters each folder once: by its own name if it has one in the tree.
[[nodiscard]] FolderWalk walk_folder(const std::string& folder, bool enter_subfolders = true);

/// Why a file or folder of this name is no part of a mod, as macOS's `._NAME` is not. Empty if it may be one.
[[nodiscard]] std::string_view clutter_reason(std::string_view name);

}  // namespace mdlrt::samples
