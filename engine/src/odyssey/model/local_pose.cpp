#include "odyssey/model/local_pose.hpp"

#include <mdlrt/internal/simd.hpp>

#include <glm/ext/quaternion_geometric.hpp>

#include <cmath>

namespace mdlrt::odyssey::runtime {
namespace {

using detail::Float4;

// A transform is read as two vectors: position and scale, then x, y, z and w.
static_assert(sizeof(Transform) == 32 && offsetof(Transform, scale) == 12 && offsetof(glm::quat, w) == 12);

constexpr float largest = 1e12F;

template <std::uint32_t... Lanes>
Float4 lanes(Float4 vector) noexcept {
    // As integers, since SSE2 can then shuffle without first copying.
    using Words = xsimd::batch<std::uint32_t, detail::Arch128>;
    return xsimd::bitwise_cast<Float4>(
        xsimd::swizzle(xsimd::bitwise_cast<Words>(vector), xsimd::batch_constant<Words, Lanes...>{}));
}

/// The fourth lane is 0.
Float4 cross(Float4 a, Float4 b) noexcept {
    return lanes<1, 2, 0, 3>(a * lanes<1, 2, 0, 3>(b) - lanes<1, 2, 0, 3>(a) * b);
}

Float4 rotate(Float4 by, Float4 vector) noexcept {
    const Float4 half = cross(by, vector);
    const Float4 twice = half + half;
    return vector + lanes<3, 3, 3, 3>(by) * twice + cross(by, twice);
}

Float4 multiply(Float4 a, Float4 b) noexcept {
    const Float4 mixed = lanes<0, 1, 2, 0>(a) * lanes<3, 3, 3, 0>(b) + lanes<1, 2, 0, 1>(a) * lanes<2, 0, 1, 1>(b);
    return (lanes<3, 3, 3, 3>(a) * b - lanes<2, 0, 1, 2>(a) * lanes<1, 2, 0, 2>(b)) +
           (mixed ^ Float4{0.0F, 0.0F, 0.0F, -0.0F});
}

}  // namespace

void compose(std::span<const Joint> joints, std::span<const Transform> locals, std::span<Transform> pose) noexcept {
    const Float4 position_only = xsimd::bitwise_cast<Float4>(detail::Int4{-1, -1, -1, 0});
    pose[0] = locals[0];
    Float4 total = Float4::load_unaligned(&pose[0].position.x) + Float4::load_unaligned(&pose[0].orientation.x);
    for (const Joint joint : joints) {
        const Float4 above = Float4::load_unaligned(&pose[joint.parent].position.x);
        const Float4 turn = Float4::load_unaligned(&pose[joint.parent].orientation.x);
        const Float4 scaled = Float4::load_unaligned(&locals[joint.node].position.x) * lanes<3, 3, 3, 3>(above);
        const Float4 place = (above & position_only) + rotate(turn, scaled);
        const Float4 orientation = multiply(turn, Float4::load_unaligned(&locals[joint.node].orientation.x));
        place.store_unaligned(&pose[joint.node].position.x);
        orientation.store_unaligned(&pose[joint.node].orientation.x);
        total += place + orientation;
    }

    // One test of the sum stands in for a test of each node.
    if (xsimd::all(xsimd::abs(total) < Float4(largest))) return;
    for (Transform& node : pose.first(locals.size())) {
        if (!is_sound(node)) node = {};
    }
}

glm::quat mix(const glm::quat& from, const glm::quat& to, float fraction) noexcept {
    const float dot = glm::dot(from, to);
    const float side = dot < 0.0F ? -1.0F : 1.0F;
    if (!(side * dot < 0.99999F)) return from * (side * (1.0F - fraction)) + to * fraction;
    const float angle = std::acos(side * dot);
    return (from * (side * std::sin((1.0F - fraction) * angle)) + to * std::sin(fraction * angle)) / std::sin(angle);
}

Transform mix(const Transform& from, const Transform& to, float fraction) noexcept {
    return {from.position + (to.position - from.position) * fraction, from.scale + (to.scale - from.scale) * fraction,
            mix(from.orientation, to.orientation, fraction)};
}

bool is_sound(const Transform& transform) noexcept {
    return xsimd::all((xsimd::abs(Float4::load_unaligned(&transform.position.x)) < Float4(largest)) &
                      (xsimd::abs(Float4::load_unaligned(&transform.orientation.x)) < Float4(1e3F)));
}

}  // namespace mdlrt::odyssey::runtime
