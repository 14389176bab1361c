// Turns what a user typed into the models that it stands for.
#pragma once

#include <mdlrt/loader/resources.hpp>

namespace mdlrt::samples {

/// Goes by the extension.
bool names_model(std::string_view path);

/// How the names of a model's other files end. A longer ending comes before its own tail.
inline constexpr std::string_view companion_endings[]{".mdx",      ".vvd", ".dx90.vtx", ".dx80.vtx", ".sw.vtx",
                                                      ".xbox.vtx", ".vtx", ".phy",      ".ani"};

/// The path without its ending, if it is that of a companion.
std::optional<std::string> companion_stem(std::string_view path);

/// False if the file is there, even though it cannot be opened.
bool is_absent(const Result<ResourcePtr>& file);

/// Each folder becomes the .mdl files under it, in any letter case and sorted; anything else is kept as typed.
/// Throws if a folder cannot be read.
std::vector<std::string> expand_folders(std::span<const std::string> paths);

/// Every model that is mounted, sorted. A file with several names is given once, by the shortest, which is the game's.
/// Without a handler, a folder that cannot be read fails the call.
Result<std::vector<std::string>> mounted_models(const Resources& files, const ErrorHandler& on_unreadable = {});

}  // namespace mdlrt::samples
