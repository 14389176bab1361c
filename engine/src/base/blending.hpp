// Transforms between two others, and transforms that are safe to go on computing with.
#pragma once

#include <mdlrt/engine/transform.hpp>

namespace mdlrt::detail {

/// No part of a sound transform's position or scale is this large, nor of its orientation the next.
inline constexpr float largest_place = 1e12F, largest_turn = 1e3F;

/// Whether it is finite, and small enough to stay so through further sums.
[[nodiscard]] bool is_sound(const Transform& transform) noexcept;

/// Spherical interpolation by the short way, without renormalising. `fraction` may lie outside 0 to 1.
[[nodiscard]] glm::quat mix(const glm::quat& from, const glm::quat& to, float fraction) noexcept;
[[nodiscard]] Transform mix(const Transform& from, const Transform& to, float fraction) noexcept;

[[nodiscard]] inline Transform without_scale(const Transform& transform) noexcept {
    return {transform.position, 1.0F, transform.orientation};
}

}  // namespace mdlrt::detail
