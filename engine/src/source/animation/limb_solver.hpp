// Two-bone inverse kinematics, and the locks that use it to hold a foot still while the pose above it changes.
#pragma once

#include "source/model/skeleton.hpp"

namespace mdlrt::source::runtime {

/// Bends a limb so that its foot takes `goal`, in model space, or comes as near as it can. The knee points along
/// `bend` if that is given, and otherwise as the limb says. False, changing nothing, if there is no solution.
bool solve_limb(const Skeleton& skeleton, const Limb& limb, const Transform& goal, std::optional<glm::vec3> bend,
                LocalPose& pose) noexcept;

class FootLocks {
public:
    /// Borrows all three.
    FootLocks(const Skeleton& skeleton, std::span<const Limb> limbs, std::span<const FootLock> locks);

    void record(const LocalPose& pose) noexcept;
    /// Puts each foot back where it was recorded.
    void restore(LocalPose& pose) const noexcept;

private:
    struct Held {
        const Limb* limb;
        const FootLock* lock;
        Transform foot;
        std::optional<glm::vec3> bend;
    };

    const Skeleton* skeleton_;
    std::vector<Held> held_;
};

}  // namespace mdlrt::source::runtime
