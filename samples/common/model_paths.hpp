// Turns what a user typed into the models that it stands for.
#pragma once

#include <mdlrt/loader/resources.hpp>

namespace mdlrt::samples {

/// Each folder becomes the .mdl files under it, in any letter case and sorted; anything else is kept as typed.
std::vector<std::string> expand_folders(std::span<const std::string> paths);

/// The name of every model that is mounted.
Result<std::vector<std::string>> mounted_models(const Resources& files);

}  // namespace mdlrt::samples
