// Source's half of `mdlrt pose`, which has pose parameters, flexes and `--live`. All of these throw an `Error` to
// refuse.
#pragma once

#include "cli/commands.hpp"
#include "cli/json.hpp"

namespace mdlrt::cli {

// `model` is a Source model.
std::unique_ptr<Sampler> bind_source(const Model& model, const PoseArguments& arguments);
void skin_source(const Model& model, const PoseArguments& arguments, std::size_t mesh, std::span<const Transform> pose,
                 std::span<glm::vec3> positions);

/// The last frame of a live run.
struct LiveFrame {
    std::vector<Transform> pose;
    Json keys;  ///< What is printed beside the bones and meshes.
};

LiveFrame run_live(const ModelRef& model, const PoseArguments& arguments);

}  // namespace mdlrt::cli
