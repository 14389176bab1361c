#include "source/animation/limb_solver.hpp"

#include "source/model/maths.hpp"

namespace mdlrt::source::runtime {
namespace {

/// A limb is never pulled quite straight, where the knee's direction would be lost.
constexpr float straightest = 0.9998F;
/// Nor is it folded shorter than these shares of the difference of its bones, and of the shorter one.
constexpr float least_of_difference = 1.15F, least_of_shorter = 0.15F;
/// How far away, in limb lengths, the point lies at which a knee aims.
constexpr float aim_distance = 100.0F;

/// Turns a bone's X axis to `direction`, keeping its Z axis as near as it can.
glm::quat pointed(const glm::quat& rotation, const glm::vec3& direction) noexcept {
    const glm::vec3 x = unit(direction, rotation * x_axis);
    const glm::vec3 y = unit(glm::cross(rotation * z_axis, x), rotation * y_axis);
    return from_axes(x, y, glm::cross(x, y));
}

std::optional<Bend> stored_bend(const Limb& limb, PartialPose& pose) noexcept {
    if (limb.knee_direction == glm::vec3{0.0F}) return std::nullopt;
    return Bend{pose.get(int(limb.hip)).orientation * limb.knee_direction, pose.get(int(limb.knee)).position};
}

}  // namespace

bool solve_limb(const Limb& limb, const Transform& goal, std::optional<Bend> bend, PartialPose& pose) noexcept {
    const Transform hip = pose.get(int(limb.hip)), knee = pose.get(int(limb.knee));
    const glm::vec3 thigh = knee.position - hip.position, leg = pose.get(int(limb.foot)).position - hip.position;
    const float a = glm::length(thigh), b = glm::length(leg - thigh), longest = straightest * (a + b);

    if (!bend) bend = stored_bend(limb, pose);
    if (!bend && glm::length(leg) > longest) return false;
    if (!bend) bend = Bend{unit(thigh - a * unit(leg)), knee.position};

    glm::vec3 reach = goal.position - hip.position;
    const float distance = glm::length(reach);
    const float shortest = std::max(least_of_difference * std::abs(a - b), least_of_shorter * std::min(a, b));
    if (distance > longest) reach *= longest / distance;
    if (distance < shortest) reach = shortest * unit(leg);

    const float r = glm::length(reach);
    const float along = r > 0.0F ? (r * r + a * a - b * b) / (2 * r) : a;
    if (!(along > r - b && along < a && along > -a)) return false;
    const glm::vec3 axis = reach / r;
    const glm::vec3 hint =
        bend->knee - hip.position + aim_distance * std::max(a + b, distance - std::min(a, b)) * bend->direction;
    const glm::vec3 bent = along * axis + std::sqrt(a * a - along * along) * unit(hint - axis * glm::dot(hint, axis));

    pose.move(int(limb.hip), rigid(hip.position, pointed(hip.orientation, bent)));
    pose.move(int(limb.knee), rigid(hip.position + bent, pointed(knee.orientation, reach - bent)));
    pose.move(int(limb.foot), rigid(hip.position + reach, goal.orientation));
    return true;
}

FootLocks::FootLocks(const Skeleton& skeleton, std::span<const Limb> limbs, std::span<const FootLock> locks,
                     Owner owner)
    : skeleton_(&skeleton), owner_(owner) {
    for (const FootLock& lock : locks)
        held_.push_back({&limbs[lock.limb], &lock});
}

void FootLocks::record(LocalPose& pose) noexcept {
    PartialPose in_model{*skeleton_, pose};
    for (Held& held : held_) {
        held.foot = in_model.get(int(held.limb->foot));
        held.bend = stored_bend(*held.limb, in_model);
        if (held.bend && owner_ == Owner::sequence) held.bend->knee = {};
    }
}

void FootLocks::restore(LocalPose& pose) const noexcept {
    for (const Held& held : held_) {
        PartialPose in_model{*skeleton_, pose};
        const auto foot = int(held.limb->foot);
        const glm::quat animated = pose.rotation(foot);
        const glm::vec3 now = in_model.get(foot).position;
        const glm::vec3 target = now + (held.foot.position - now) * held.lock->position_weight;
        if (!solve_limb(*held.limb, rigid(target, held.foot.orientation), held.bend, in_model))
            in_model.move(foot, rigid(now, held.foot.orientation));
        in_model.commit();
        pose.set_rotation(foot, slerp(pose.rotation(foot), animated, held.lock->local_rotation_weight));
    }
}

}  // namespace mdlrt::source::runtime
