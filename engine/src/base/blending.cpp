#include "base/blending.hpp"

#include "base/vector_transform.hpp"

#include <glm/ext/quaternion_geometric.hpp>

#include <cmath>

namespace mdlrt::detail {
namespace {

/// Past this cosine the angle is too small to divide by, and a straight line is as good as the arc.
constexpr float nearly_parallel = 0.99999F;

}  // namespace

glm::quat mix(const glm::quat& from, const glm::quat& to, float fraction) noexcept {
    const float dot = glm::dot(from, to);
    const float side = dot < 0.0F ? -1.0F : 1.0F;
    if (!(side * dot < nearly_parallel)) return from * (side * (1.0F - fraction)) + to * fraction;
    const float angle = std::acos(side * dot);
    return (from * (side * std::sin((1.0F - fraction) * angle)) + to * std::sin(fraction * angle)) / std::sin(angle);
}

Transform mix(const Transform& from, const Transform& to, float fraction) noexcept {
    return {from.position + (to.position - from.position) * fraction, from.scale + (to.scale - from.scale) * fraction,
            mix(from.orientation, to.orientation, fraction)};
}

bool is_sound(const Transform& transform) noexcept {
    const auto [place, turn] = load_transform(transform);
    return simd::all((simd::abs(place) < simd::Float4(largest_place)) & (simd::abs(turn) < simd::Float4(largest_turn)));
}

}  // namespace mdlrt::detail
