#include "odyssey/model/local_pose.hpp"

#include "base/vector_transform.hpp"

#include <glm/ext/quaternion_geometric.hpp>

#include <cassert>
#include <cmath>

namespace mdlrt::odyssey::runtime {
namespace {

// A sound transform stays below these, so that products of a few such cannot overflow.
constexpr float largest_place = 1e12F;
constexpr float largest_turn = 1e3F;

/// Rotations whose dot product reaches this are mixed in a straight line, since their angle's sine is nearly 0.
constexpr float nearly_parallel = 0.99999F;

simd::Mask4 smaller_than(simd::Float4 values, float limit) noexcept {
    return simd::abs(values) < simd::Float4(limit);
}

}  // namespace

// One pass puts each joint under its parent, and sums all that it writes. Anything huge or not finite shows in the
// sum, so one test of that stands in for a test of each node.
void compose(std::span<const Joint> joints, std::span<const Transform> locals, std::span<Transform> pose) noexcept {
    assert(!locals.empty() && pose.size() >= locals.size());
    const detail::VectorTransform root = detail::load_transform(locals[0]);
    detail::store_transform(root, pose[0]);
    simd::Float4 total = root.place + root.turn;
    for (const Joint joint : joints) {
        assert(joint.node < locals.size() && joint.parent < locals.size());
        const detail::VectorTransform placed =
            concatenate(detail::load_transform(pose[joint.parent]), detail::load_transform(locals[joint.node]));
        detail::store_transform(placed, pose[joint.node]);
        total += placed.place + placed.turn;
    }

    if (simd::all(smaller_than(total, largest_place))) return;
    for (Transform& node : pose.first(locals.size())) {
        if (!is_sound(node)) node = {};
    }
}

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
    const auto [place, turn] = detail::load_transform(transform);
    return simd::all(smaller_than(place, largest_place) & smaller_than(turn, largest_turn));
}

}  // namespace mdlrt::odyssey::runtime
