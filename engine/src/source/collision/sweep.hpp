// A box that keeps to the world's axes, moved along a segment until it touches a hitbox.
#pragma once

#include <mdlrt/engine/source/controls.hpp>

namespace mdlrt::source::runtime {

/// `path` is that of the box's centre, and `to_world` places the hitbox. Fills in only the fraction and the normal.
std::optional<Hit> sweep_into(const PosedHitbox& hitbox, const Transform& to_world, const Segment& path,
                              const glm::vec3& half_size) noexcept;

}  // namespace mdlrt::source::runtime
