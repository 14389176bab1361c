// Turns what a user typed into the models that it stands for.
#pragma once

#include <mdlrt/loader/resources.hpp>

namespace mdlrt::samples {

/// Goes by the extension.
bool names_model(std::string_view path);

/// Each folder becomes the .mdl files under it, in any letter case and sorted; anything else is kept as typed.
/// Throws if a folder cannot be read.
std::vector<std::string> expand_folders(std::span<const std::string> paths);

/// The name of every model that is mounted.
Result<std::vector<std::string>> mounted_models(const Resources& files);

}  // namespace mdlrt::samples
