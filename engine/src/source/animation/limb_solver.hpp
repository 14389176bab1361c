// Two-bone inverse kinematics, and the locks that use it to hold a foot still while the pose above it changes.
#pragma once

#include "source/model/partial_pose.hpp"

namespace mdlrt::source::runtime {

/// Which way a knee should point, in model space.
struct Bend {
    Float4 direction;
    Float4 knee;  ///< The knee aims at a point far along `direction` from here.
};

/// Bends a limb so that its foot takes `goal`, in model space, or comes as near as it can. The knee points as `bend`
/// says if that is given, and otherwise as the limb does. False, changing nothing, if there is no solution.
bool solve_limb(const Limb& limb, const VectorTransform& goal, std::optional<Bend> bend, PartialPose& pose) noexcept;

class FootLocks {
public:
    /// The engine steers the knee of an autoplay lock from where it was recorded, but that of a sequence's lock from
    /// the model's origin.
    enum class Owner { autoplay, sequence };

    /// Borrows the tables.
    FootLocks(const Skeleton& skeleton, std::span<const Limb> limbs, std::span<const FootLock> locks,
              Owner owner = Owner::autoplay);

    /// Leaves `pose` as it is.
    void record(LocalPose& pose) noexcept;
    /// Puts each foot back where it was recorded, each on the result of the last.
    void restore(LocalPose& pose) const noexcept;

private:
    struct Held {
        const Limb* limb;
        const FootLock* lock;
        VectorTransform foot;
        std::optional<Bend> bend;
    };

    const Skeleton* skeleton_;
    Owner owner_;
    std::vector<Held> held_;
};

}  // namespace mdlrt::source::runtime
