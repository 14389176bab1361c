// Brushes for textures that are painted by formula.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cmath>
#include <cstdint>
#include <numbers>

namespace mdlrt::samples {

inline constexpr float tau = 2 * std::numbers::pi_v<float>;

constexpr glm::vec3 rgb(std::uint32_t hex) {
    return glm::vec3{hex >> 16 & 0xFF, hex >> 8 & 0xFF, hex & 0xFF} / 255.0f;
}

/// Goes smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
inline float ramp(float from, float to, float value) {
    return glm::smoothstep(0.0f, 1.0f, (value - from) / (to - from));
}

/// 1 within `half_width` of zero and 0 beyond, with a soft edge.
inline float stripe(float distance, float half_width) {
    return ramp(half_width * 1.15f, half_width * 0.85f, std::abs(distance));
}

/// The signed distance from `value` to the nearest multiple of `period`.
inline float repeat(float value, float period) {
    return value - period * std::round(value / period);
}

/// A fixed number from 0 to 1 for each cell of space.
inline float scatter(glm::ivec3 cell) {
    const glm::uvec3 bits{cell};
    std::uint32_t mixed = bits.x * 0x8DA6B343U ^ bits.y * 0xD8163841U ^ bits.z * 0xCB1AB31FU;
    mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6DU;
    return static_cast<float>((mixed ^ mixed >> 13) & 0xFFFF) / 65535;
}

/// Smooth noise from 0 to 1, with features about one unit across.
inline float noise(glm::vec3 point) {
    const glm::ivec3 cell{glm::floor(point)};
    const glm::vec3 blend = glm::smoothstep(0.0f, 1.0f, glm::fract(point));
    const auto row = [&](int y, int z) {
        return glm::mix(scatter(cell + glm::ivec3{0, y, z}), scatter(cell + glm::ivec3{1, y, z}), blend.x);
    };
    return glm::mix(glm::mix(row(0, 0), row(1, 0), blend.y), glm::mix(row(0, 1), row(1, 1), blend.y), blend.z);
}

}  // namespace mdlrt::samples
