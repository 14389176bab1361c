// One direction or rotation in each vector, for IK and jiggle bones, which work bone by bone. A direction's fourth lane
// is 0.
#pragma once

#include "base/vector_transform.hpp"

namespace mdlrt::source::runtime {

using detail::VectorTransform;
using simd::Float4;

/// Added to a squared length, so that its root is above 0 and can be divided by.
inline constexpr float least_squared_length = 1e-12F;

inline Float4 as_vector(const glm::vec3& direction) noexcept {
    return {direction.x, direction.y, direction.z, 0.0F};
}

inline glm::vec3 as_vec3(Float4 vector) noexcept {
    const auto lanes = simd::lanes_of(vector);
    return {lanes[0], lanes[1], lanes[2]};
}

inline glm::quat as_quat(Float4 rotation) noexcept {
    glm::quat stored;
    simd::store(rotation, stored);
    return stored;
}

inline Transform as_transform(const VectorTransform& transform) noexcept {
    Transform stored;
    detail::store_transform(transform, stored);
    return stored;
}

/// In every lane.
inline Float4 dot_product(Float4 a, Float4 b) noexcept {
    const Float4 products = a * b, pairs = products + simd::shuffle<1, 0, 3, 2>(products);
    return pairs + simd::shuffle<2, 3, 0, 1>(pairs);
}

/// Zero stays zero.
inline Float4 unit_length(Float4 vector) noexcept {
    return vector / simd::sqrt(dot_product(vector, vector) + least_squared_length * least_squared_length);
}

inline Float4 conjugate(Float4 rotation) noexcept {
    return rotation ^ Float4 { -0.0F, -0.0F, -0.0F, 0.0F };
}

/// Its position, as a direction.
inline Float4 origin_of(const VectorTransform& transform) noexcept {
    return transform.place & std::bit_cast<Float4>(simd::Int4{-1, -1, -1, 0});
}

/// `child` in the space of `parent`.
inline VectorTransform relative_to(const VectorTransform& parent, const VectorTransform& child) noexcept {
    const Float4 back = conjugate(parent.turn);
    return {simd::rotate(back, child.place - origin_of(parent)) / simd::shuffle<3, 3, 3, 3>(parent.place),
            simd::multiply(back, child.turn)};
}

/// The yaw about Z and the pitch that take +X to `direction`, which has any length. Y stays square to the old Z.
inline Float4 swing_to(Float4 direction) noexcept {
    const glm::vec3 to = as_vec3(direction);
    const float level_squared = to.x * to.x + to.y * to.y + least_squared_length;
    const float level = std::sqrt(level_squared), length = std::sqrt(level_squared + to.z * to.z);
    // The cosine and sine of half an angle are as 1 + cos is to sin, and as sin is to 1 - cos.
    const float yaw_cosine = to.x >= 0.0F ? level + to.x : to.y, yaw_sine = to.x >= 0.0F ? to.y : level - to.x;
    const float pitch_cosine = length + level, pitch_sine = -to.z;
    const Float4 product = Float4{-yaw_sine, yaw_cosine, yaw_sine, yaw_cosine} *
                           Float4{pitch_sine, pitch_sine, pitch_cosine, pitch_cosine};
    return product / std::sqrt(4 * level * (level + std::abs(to.x)) * length * pitch_cosine);  // Its length.
}

}  // namespace mdlrt::source::runtime
