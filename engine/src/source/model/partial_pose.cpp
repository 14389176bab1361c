#include "source/model/partial_pose.hpp"

#include "source/model/maths.hpp"

#include <cassert>

namespace mdlrt::source::runtime {

Transform PartialPose::get(int bone) noexcept {
    if (bone == none) return {};
    if (!composed_[bone]) bones_[bone] = get(parents_[bone]) * pose_.get(bone);
    composed_.set(bone);
    return bones_[bone];
}

void PartialPose::move(int bone, const Transform& to) noexcept {
    assert(composed_[bone]);
    bones_[bone] = to;
    moved_.set(bone);
}

void PartialPose::commit() noexcept {
    for (std::size_t bone = 0; bone < parents_.size(); ++bone) {
        const int parent = parents_[bone];
        if (!composed_[bone] || !(moved_[bone] || (parent != none && moved_[parent]))) continue;
        const Transform local = inverse(get(parent)) * bones_[bone];
        pose_.set(bone, rigid(local.position, unit(local.orientation)));
    }
    moved_.reset();
}

}  // namespace mdlrt::source::runtime
