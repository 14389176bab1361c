// One particle, and the few rotations and curves that particles are placed with.
#pragma once

#include "base/blending.hpp"
#include "base/fixed_step.hpp"
#include "base/state_stream.hpp"

#include <glm/common.hpp>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/geometric.hpp>

#include <cmath>
#include <cstdint>

namespace mdlrt::odyssey::particles {

/// Seconds. Keeps a sum of ticks that should reach a time exactly from falling just short of it.
inline constexpr float tick_slack = detail::FixedStep::tick / 100;

/// In world space. A link of a lightning bolt is one too, whose `age` is how far along the bolt it lies.
struct Particle {
    glm::vec3 position{0.0F};
    glm::vec3 velocity{0.0F};
    glm::vec3 inherited{0.0F};  ///< The emitter's velocity at birth, which dies away.
    glm::vec3 tail{0.0F};
    glm::quat launch{1.0F, glm::vec3{0.0F}};  ///< +Z is the way it left or, once landed, the surface's normal.
    float age = 0.0F;
    float angle = 0.0F;
    float frames_shown = 0.0F;
    float scale = 1.0F;
    std::uint64_t seed = 0;  ///< Tells it from the others, and gives the random draws that last its life.
    bool landed = false;
    bool starts_ribbon = false;

    void transfer(detail::StateStream& stream) {
        stream(position, velocity, inherited, tail, launch, age, angle, frames_shown, scale, seed, landed,
               starts_ribbon);
    }
};

constexpr float full_turn = 6.2831853F;
constexpr glm::vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

/// Particles ignore scale, and need a place and an orientation whatever the host or the file gave.
inline Transform rigid(const Transform& transform) noexcept {
    constexpr float farthest = 1e9F;
    if (!detail::is_sound(transform)) return {};
    return {glm::clamp(transform.position, -farthest, farthest), 1, glm::normalize(transform.orientation)};
}

inline glm::vec3 unit_or(const glm::vec3& vector, const glm::vec3& fallback) noexcept {
    const float squared = glm::dot(vector, vector);
    return squared > 1e-20F && squared < 1e37F ? vector / std::sqrt(squared) : fallback;
}

inline glm::quat about(const glm::vec3& axis, float radians) noexcept {
    return {std::cos(radians / 2), axis * std::sin(radians / 2)};
}

/// The shortest turn from +Z to a unit `direction`.
inline glm::quat z_towards(const glm::vec3& direction) noexcept {
    const glm::vec3 halfway = unit_or(direction + z_axis, x_axis);
    return {halfway.z, glm::cross(z_axis, halfway)};
}

inline glm::vec3 bezier(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c, const glm::vec3& d,
                        float u) noexcept {
    const float v = 1 - u;
    return v * v * v * a + 3 * v * v * u * b + 3 * v * u * u * c + u * u * u * d;
}

}  // namespace mdlrt::odyssey::particles
