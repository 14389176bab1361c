// The small curves and rotations that Source's animation is written in.
#pragma once

#include "base/numbers.hpp"

#include <mdlrt/engine/transform.hpp>
#include <mdlrt/loader/source/animation_layout.hpp>

#include <glm/ext/quaternion_common.hpp>

#include <bit>

namespace mdlrt::source::runtime {

using detail::bounded;
using detail::finite_or;

inline constexpr glm::quat no_rotation{1.0F, glm::vec3{0.0F}};
inline constexpr glm::vec3 x_axis{1.0F, 0.0F, 0.0F}, y_axis{0.0F, 1.0F, 0.0F}, z_axis{0.0F, 0.0F, 1.0F};

/// A fraction this close to 0 or 1 counts as that end.
inline constexpr float negligible = 0.001F;

/// Unit vectors whose dot product is above this count as parallel.
inline constexpr float nearly_parallel = 0.999999F;

/// Eases from 0 to 1, starting and ending at rest.
constexpr float smooth(float t) noexcept {
    return t * t * (3.0F - 2.0F * t);
}

/// Where `value` lies from `start` (0) to `end` (1), clamped.
constexpr float remap(float value, float start, float end) noexcept {
    return start == end ? 0.0F : bounded((value - start) / (end - start), 0.0F, 1.0F);
}

/// From 0 up to 1; 0 for a value that is not finite.
float fraction_of(double value) noexcept;

/// An `Envelope`, by value.
struct Ramp {
    float start = 0.0F, peak = 0.0F, tail = 0.0F, end = 0.0F;

    /// All zeros unless all four are finite.
    static Ramp of(const Envelope& envelope) noexcept;
    [[nodiscard]] bool covers(float x) const noexcept { return x >= start && x < end; }
    /// 0 outside, and linear up to 1 between `peak` and `tail`.
    [[nodiscard]] float at(float x) const noexcept;
    [[nodiscard]] Ramp shifted(float by) const noexcept { return {start + by, peak + by, tail + by, end + by}; }
    /// A ramp may run past the end of a loop, and so into the start of the next lap.
    [[nodiscard]] float unwrap(float cycle) const noexcept { return end > 1.0F && cycle < start ? cycle + 1 : cycle; }
};

/// Radians about X, then Y, then Z.
glm::quat from_euler(const glm::vec3& angles) noexcept;
/// Of unit length, or the fallback if that cannot be.
glm::quat unit(const glm::quat& rotation) noexcept;
glm::vec3 unit(const glm::vec3& vector, const glm::vec3& fallback = {}) noexcept;
/// With zero for each component that is not finite.
glm::vec3 finite(const glm::vec3& vector) noexcept;

/// The exponent and fraction are moved to a float's places, and the product makes up the difference between the two
/// exponent biases, 127 and 15. Infinities and NaNs come out as large numbers.
inline float from_half(std::uint16_t half) noexcept {
    const std::uint32_t bits = (half & 0x8000U) << 16 | (half & 0x7FFFU) << 13;
    return std::bit_cast<float>(bits) * 0x1p112F;
}

// These go the short way round.
glm::quat nlerp(const glm::quat& from, const glm::quat& to, float t) noexcept;
glm::quat slerp(const glm::quat& from, const glm::quat& to, float t) noexcept;
Transform blend(const Transform& from, const Transform& to, float t) noexcept;

/// The shortest rotation from one unit vector to another.
glm::quat turn_between(const glm::vec3& from, const glm::vec3& to) noexcept;
glm::quat turn_about(const glm::vec3& axis, float radians) noexcept;
/// The rotation whose axes are these three.
glm::quat from_axes(const glm::vec3& x, const glm::vec3& y, const glm::vec3& z) noexcept;

/// A velocity or an offset, which turns and scales with a transform but does not move.
inline glm::vec3 carried(const Transform& by, const glm::vec3& vector) noexcept {
    return by.orientation * (vector * by.scale);
}

inline Transform rigid(const glm::vec3& position, const glm::quat& rotation) noexcept {
    return {position, 1.0F, rotation};
}

}  // namespace mdlrt::source::runtime
