// Segments against a posed model's meshes and walkmeshes.
#pragma once

#include "odyssey/model/meshes.hpp"

namespace mdlrt::odyssey::runtime {

/// The nearest hit, in world space like `segment`.
std::optional<Hit> intersect(const Image& image, const Meshes& meshes, std::span<const Transform> pose,
                             const Transform& world, const Segment& segment, std::uint32_t surfaces) noexcept;

}  // namespace mdlrt::odyssey::runtime
