// The rules of `Library::check` for Source's materials, beyond the warnings of loading them.
#pragma once

#include <mdlrt/engine/check.hpp>
#include <mdlrt/engine/material_info.hpp>

namespace mdlrt::source::runtime {

/// Notes each shader that is drawn by a stand-in.
void check_shaders(std::span<const MaterialInfo> materials, std::vector<Finding>& findings);

}  // namespace mdlrt::source::runtime
