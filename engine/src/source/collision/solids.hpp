// From a resident .phy to plain solids and joints, and segments traced against those.
#pragma once

#include "library/warner.hpp"

#include <mdlrt/engine/environment.hpp>
#include <mdlrt/engine/source/collision.hpp>
#include <mdlrt/loader/source/layout.hpp>
#include <mdlrt/loader/source/physics.hpp>

namespace mdlrt::source::runtime {

/// Leaves out, with a warning, what the text gets wrong. Throws an `Error`.
Collision describe_collision(const PhysicsImage& image, std::span<const Bone> bones, const detail::Warner& warn);

/// The nearest solid that a world-space segment enters. One that it starts inside is hit at once.
/// `bones` is in model space.
std::optional<Hit> intersect_solids(std::span<const Solid> solids, std::span<const Transform> bones,
                                    const Transform& world, const Segment& segment) noexcept;

}  // namespace mdlrt::source::runtime
