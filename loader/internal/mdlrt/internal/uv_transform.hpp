// Source's UV transform, which a material's text and its proxies both describe by its parts.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>

#include <cmath>

namespace mdlrt::detail {

/// A matrix for (u, v, 1) that scales and then turns about `centre`, and then moves. The identity if it overflows.
inline glm::mat3 compose_uv_transform(glm::vec2 centre, glm::vec2 scale, float degrees, glm::vec2 move) noexcept {
    const float angle = glm::radians(degrees);
    const glm::vec2 u = glm::vec2{std::cos(angle), std::sin(angle)} * scale.x;
    const glm::vec2 v = glm::vec2{-std::sin(angle), std::cos(angle)} * scale.y;
    const glm::vec2 shift = centre - u * centre.x - v * centre.y + move;
    if (!std::isfinite(shift.x) || !std::isfinite(shift.y)) return glm::mat3{1};
    return {glm::vec3{u, 0}, glm::vec3{v, 0}, glm::vec3{shift, 1}};
}

}  // namespace mdlrt::detail
