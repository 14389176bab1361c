// Hitboxes as posed, and segments traced against them. Each is a box, or in version 49 an angled box or a capsule.
#pragma once

#include <mdlrt/engine/source/controls.hpp>

namespace mdlrt::source::runtime {

/// `bones` is in model space, here and below.
PosedHitbox pose_hitbox(const Hitbox& hitbox, std::span<const Transform> bones) noexcept;

/// The nearest hitbox that a world-space segment enters. One that it starts inside is hit at once.
std::optional<Hit> intersect_hitboxes(std::span<const Hitbox> hitboxes, std::span<const Transform> bones,
                                      const Transform& world, const Segment& segment, std::uint32_t groups) noexcept;

/// The same for a box on the world's axes, whose centre moves along `path`.
std::optional<Hit> sweep_hitboxes(std::span<const Hitbox> hitboxes, std::span<const Transform> bones,
                                  const Transform& world, const Segment& path, const glm::vec3& half_size,
                                  std::uint32_t groups) noexcept;

}  // namespace mdlrt::source::runtime
