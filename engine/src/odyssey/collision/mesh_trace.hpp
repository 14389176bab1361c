// Segments against a posed model's meshes and walkmeshes.
#pragma once

#include "odyssey/model/meshes.hpp"

namespace mdlrt::odyssey::runtime {

/// The nearest hit, in world space like `segment`. Needs the model's `mesh_set` to have been built.
std::optional<Hit> intersect(const LinkedModel& model, std::span<const Transform> pose, const Transform& world,
                             const Segment& segment, std::uint32_t surfaces) noexcept;

}  // namespace mdlrt::odyssey::runtime
