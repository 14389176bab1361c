#include "odyssey/model/local_pose.hpp"

#include "base/vector_transform.hpp"

#include <cassert>

namespace mdlrt::odyssey::runtime {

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

    if (simd::all(simd::abs(total) < simd::Float4(detail::largest_place))) return;
    for (Transform& node : pose.first(locals.size())) {
        if (!is_sound(node)) node = {};
    }
}

}  // namespace mdlrt::odyssey::runtime
