// Some bones of a local pose in model space, for work that needs a few limbs and not the whole skeleton. Each bone is
// composed once, when it or a bone below it is first asked for. Procedural bones count as ordinary ones.
#pragma once

#include "source/model/skeleton.hpp"

#include <bitset>

namespace mdlrt::source::runtime {

using BoneSet = std::bitset<max_bones>;

class PartialPose {
public:
    /// Borrows both. `pose` must not change but through `commit`.
    PartialPose(const Skeleton& skeleton, LocalPose& pose) noexcept : parents_(skeleton.parents()), pose_(pose) {}

    /// The identity for `none`.
    [[nodiscard]] Transform get(int bone) noexcept;
    /// Moves a bone that has been composed. The other composed bones stay where they are, even those below it.
    void move(int bone, const Transform& to) noexcept;
    /// Writes the moves into the local pose.
    void commit() noexcept;
    [[nodiscard]] const BoneSet& composed() const noexcept { return composed_; }

private:
    std::span<const std::int16_t> parents_;
    LocalPose& pose_;
    BoneSet composed_, moved_;
    Transform bones_[max_bones];
};

}  // namespace mdlrt::source::runtime
