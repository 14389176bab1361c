// Source's half of `mdlrt pose`, which has pose parameters and flexes. Both throw an `Error` to refuse.
#pragma once

#include "cli/commands.hpp"

namespace mdlrt::cli {

/// `model` is a Source model.
std::unique_ptr<Sampler> bind_source(const Model& model, const PoseArguments& arguments);
void skin_source(const Model& model, const PoseArguments& arguments, std::size_t mesh, std::span<const Transform> pose,
                 std::span<glm::vec3> positions);

}  // namespace mdlrt::cli
