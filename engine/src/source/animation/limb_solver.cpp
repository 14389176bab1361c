#include "source/animation/limb_solver.hpp"

#include "source/model/maths.hpp"

namespace mdlrt::source::runtime {
namespace {

/// A limb is never pulled quite straight, where the knee's direction would be lost.
constexpr float straightest = 0.9998F;

/// Turns a bone's X axis to `direction`, keeping its Z axis as near as it can.
glm::quat pointed(const glm::quat& rotation, const glm::vec3& direction) noexcept {
    const glm::vec3 x = unit(direction, rotation * x_axis);
    const glm::vec3 y = unit(glm::cross(rotation * z_axis, x), rotation * y_axis);
    return from_axes(x, y, glm::cross(x, y));
}

std::optional<glm::vec3> stored_bend(const Limb& limb, const Transform& hip) noexcept {
    if (limb.knee_direction == glm::vec3{0.0F}) return std::nullopt;
    return hip.orientation * limb.knee_direction;
}

}  // namespace

bool solve_limb(const Skeleton& skeleton, const Limb& limb, const Transform& goal, std::optional<glm::vec3> bend,
                LocalPose& pose) noexcept {
    const Transform hip = skeleton.in_model(pose, static_cast<int>(limb.hip));
    const Transform knee = skeleton.in_model(pose, static_cast<int>(limb.knee));
    const glm::vec3 thigh = knee.position - hip.position;
    const glm::vec3 leg = skeleton.in_model(pose, static_cast<int>(limb.foot)).position - hip.position;
    const float a = glm::length(thigh), b = glm::length(leg - thigh), longest = straightest * (a + b);

    if (!bend) bend = stored_bend(limb, hip);
    if (!bend && glm::length(leg) > longest) return false;
    if (!bend) bend = unit(thigh - a * unit(leg));

    glm::vec3 reach = goal.position - hip.position;
    const float distance = glm::length(reach);
    const float shortest = std::max(1.15F * std::abs(a - b), 0.15F * std::min(a, b));
    if (distance > longest) reach *= longest / distance;
    if (distance < shortest) reach = shortest * unit(leg);

    const float r = glm::length(reach);
    const float along = r > 0.0F ? (r * r + a * a - b * b) / (2 * r) : a;
    if (!(along > r - b && along < a && along > -a)) return false;
    const glm::vec3 axis = reach / r;
    const glm::vec3 hint = thigh + 100 * std::max(a + b, distance - std::min(a, b)) * *bend;
    const glm::vec3 bent = along * axis + std::sqrt(a * a - along * along) * unit(hint - axis * glm::dot(hint, axis));

    skeleton.place(pose, limb.hip, rigid(hip.position, pointed(hip.orientation, bent)));
    skeleton.place(pose, limb.knee, rigid(hip.position + bent, pointed(knee.orientation, reach - bent)));
    skeleton.place(pose, limb.foot, rigid(hip.position + reach, goal.orientation));
    return true;
}

FootLocks::FootLocks(const Skeleton& skeleton, std::span<const Limb> limbs, std::span<const FootLock> locks)
    : skeleton_(&skeleton) {
    for (const FootLock& lock : locks)
        held_.push_back({&limbs[lock.limb], &lock});
}

void FootLocks::record(const LocalPose& pose) noexcept {
    for (Held& held : held_) {
        held.foot = skeleton_->in_model(pose, static_cast<int>(held.limb->foot));
        held.bend = stored_bend(*held.limb, skeleton_->in_model(pose, static_cast<int>(held.limb->hip)));
    }
}

void FootLocks::restore(LocalPose& pose) const noexcept {
    for (const Held& held : held_) {
        const std::size_t foot = held.limb->foot;
        const glm::quat animated = pose.rotation(foot);
        const glm::vec3 now = skeleton_->in_model(pose, static_cast<int>(foot)).position;
        const glm::vec3 target = now + (held.foot.position - now) * held.lock->position_weight;
        if (!solve_limb(*skeleton_, *held.limb, rigid(target, held.foot.orientation), held.bend, pose))
            skeleton_->place(pose, foot, rigid(now, held.foot.orientation));
        pose.set_rotation(foot, slerp(pose.rotation(foot), animated, held.lock->local_rotation_weight));
    }
}

}  // namespace mdlrt::source::runtime
