#include "source/model/maths.hpp"

#include <glm/gtc/quaternion.hpp>

namespace mdlrt::source::runtime {
namespace {

/// Anything shorter has no direction.
constexpr float least_length = 1e-12F;
/// Between rotations with a dot product above this, a chord is as good as the arc, to a few millionths of a radian.
constexpr float nearly_straight = 0.999F;

}  // namespace

float fraction_of(double value) noexcept {
    const auto fraction = static_cast<float>(value - std::floor(value));
    return fraction < 1.0F ? fraction : 0.0F;
}

Ramp Ramp::of(const Envelope& envelope) noexcept {
    const Ramp ramp{envelope.start, envelope.peak, envelope.tail, envelope.end};
    return std::isfinite(ramp.start + ramp.peak + ramp.tail + ramp.end) ? ramp : Ramp{};
}

float Ramp::at(float x) const noexcept {
    if (!covers(x)) return 0.0F;
    if (x < peak) return remap(x, start, peak);
    return x > tail ? remap(x, end, tail) : 1.0F;
}

glm::quat from_euler(const glm::vec3& angles) noexcept {
    return glm::quat{angles};
}

glm::quat unit(const glm::quat& rotation) noexcept {
    const float length = glm::length(rotation);
    return length > least_length && std::isfinite(length) ? rotation / length : no_rotation;
}

glm::vec3 unit(const glm::vec3& vector, const glm::vec3& fallback) noexcept {
    const float length = glm::length(vector);
    return length > least_length && std::isfinite(length) ? vector / length : fallback;
}

glm::vec3 finite(const glm::vec3& vector) noexcept {
    return {finite_or(vector.x, 0.0F), finite_or(vector.y, 0.0F), finite_or(vector.z, 0.0F)};
}

glm::quat nlerp(const glm::quat& from, const glm::quat& to, float t) noexcept {
    return unit(from * (1.0F - t) + to * (glm::dot(from, to) < 0.0F ? -t : t));
}

glm::quat slerp(const glm::quat& from, const glm::quat& to, float t) noexcept {
    const float cosine = glm::dot(from, to);
    if (std::abs(cosine) > nearly_straight) return nlerp(from, to, t);
    const float angle = std::acos(bounded(std::abs(cosine), 0.0F, 1.0F));
    return unit(from * std::sin((1.0F - t) * angle) + to * std::sin((cosine < 0.0F ? -t : t) * angle));
}

Transform blend(const Transform& from, const Transform& to, float t) noexcept {
    return {glm::mix(from.position, to.position, t), glm::mix(from.scale, to.scale, t),
            slerp(from.orientation, to.orientation, t)};
}

glm::quat turn_between(const glm::vec3& from, const glm::vec3& to) noexcept {
    const float cosine = glm::dot(from, to);
    if (cosine > -nearly_parallel) return unit(glm::quat{1.0F + cosine, glm::cross(from, to)});
    // Opposite vectors are half a turn apart, about any axis that is square to them.
    return {0.0F, unit(glm::cross(from, std::abs(from.x) < 0.5F ? x_axis : y_axis), z_axis)};
}

glm::quat turn_about(const glm::vec3& axis, float radians) noexcept {
    return glm::angleAxis(radians, axis);
}

glm::quat from_axes(const glm::vec3& x, const glm::vec3& y, const glm::vec3& z) noexcept {
    return unit(glm::quat_cast(glm::mat3{x, y, z}));
}

}  // namespace mdlrt::source::runtime
