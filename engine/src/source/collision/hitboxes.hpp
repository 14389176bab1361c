// Hitboxes, as posed.
#pragma once

#include <mdlrt/engine/source/controls.hpp>

namespace mdlrt::source::runtime {

/// `bones` is in model space, here and below.
PosedHitbox pose_hitbox(const Hitbox& hitbox, std::span<const Transform> bones) noexcept;

/// The nearest box that a world-space segment enters. One that it starts inside is hit at once.
std::optional<Hit> intersect_hitboxes(std::span<const Hitbox> hitboxes, std::span<const Transform> bones,
                                      const Transform& world, const Segment& segment, std::uint32_t groups) noexcept;

}  // namespace mdlrt::source::runtime
