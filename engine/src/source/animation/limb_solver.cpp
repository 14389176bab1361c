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
inline Float4 pointed(Float4 rotation, Float4 direction) noexcept {
    return simd::multiply(rotation, swing_to(simd::rotate(conjugate(rotation), direction)));
}

std::array<float, 4> lengths_of(const simd::Float4x4& directions) noexcept {
    const simd::Float4x4 components = simd::transpose(directions);
    return simd::lanes_of(simd::sqrt(simd::dot(components, components)));
}

inline std::optional<Bend> stored_bend(const Limb& limb, PartialPose& pose) noexcept {
    if (limb.knee_direction == glm::vec3{0.0F}) return std::nullopt;
    return Bend{simd::rotate(pose[limb.hip].turn, as_vector(limb.knee_direction)), pose[limb.knee].place};
}

}  // namespace

// The knee must be a thigh's length from the hip and a shin's from the goal, which leaves it a circle around the line
// between those two. It takes the point of that circle that is nearest to its aim.
bool solve_limb(const Limb& limb, const VectorTransform& goal, std::optional<Bend> bend, PartialPose& pose) noexcept {
    assert(limb.usable);
    const Float4 foot = pose[limb.foot].place;
    const VectorTransform hip = pose[limb.hip], knee = pose[limb.knee];
    const Float4 to_knee = knee.place - hip.place, to_foot = foot - hip.place, to_goal = goal.place - hip.place;
    const auto [thigh, shin, leg, distance] = lengths_of({to_knee, foot - knee.place, to_foot, to_goal});
    const float longest = straightest * (thigh + shin), shorter = std::min(thigh, shin);
    const float shortest = std::max(least_of_difference * std::abs(thigh - shin), least_of_shorter * shorter);

    if (!bend) bend = stored_bend(limb, pose);
    if (!bend && leg > longest) return false;
    if (!bend) bend = Bend{unit_length(to_knee - unit_length(to_foot) * thigh), knee.place};

    const bool too_near = std::min(distance, longest) < shortest;
    const float reach = too_near ? shortest : std::min(distance, longest);
    const float along = (reach * reach + thigh * thigh - shin * shin) / (2 * reach);
    if (!(along > reach - shin && std::abs(along) < thigh) || (too_near && leg == 0.0F)) return false;

    const Float4 axis = too_near ? to_foot / leg : to_goal / distance;
    const float far = aim_distance * std::max(thigh + shin, distance - shorter);
    const Float4 aim = bend->knee - hip.place + bend->direction * far;
    const Float4 outward = unit_length(aim - axis * dot_product(aim, axis));
    const Float4 new_thigh = axis * along + outward * std::sqrt(thigh * thigh - along * along);

    pose.move(limb.hip, {hip.place, pointed(hip.turn, new_thigh)});
    pose.move(limb.knee, {hip.place + new_thigh, pointed(knee.turn, axis * reach - new_thigh)});
    pose.move(limb.foot, {hip.place + axis * reach, goal.turn});
    return true;
}

FootLocks::FootLocks(const Skeleton& skeleton, std::span<const Limb> limbs, std::span<const FootLock> locks,
                     Owner owner)
    : skeleton_(&skeleton), owner_(owner) {
    held_.reserve(locks.size());
    for (const FootLock& lock : locks)
        held_.push_back({&limbs[lock.limb], &lock});
}

void FootLocks::record(LocalPose& pose) noexcept {
    if (held_.empty()) return;
    const Float4 origin = detail::load_transform({}).place;
    PartialPose in_model{*skeleton_, pose};
    for (Held& held : held_) {
        held.foot = in_model[held.limb->foot];
        held.bend = stored_bend(*held.limb, in_model);
        if (held.bend && owner_ == Owner::sequence) held.bend->knee = origin;
    }
}

void FootLocks::restore(LocalPose& pose) const noexcept {
    if (held_.empty()) return;
    PartialPose in_model{*skeleton_, pose};
    for (const Held& held : held_) {
        const Limb& limb = *held.limb;
        in_model.forget_from(limb.hip);  // So that whatever else hangs from the limb follows it.
        const glm::quat animated = pose.rotation(limb.foot);
        const Float4 now = in_model[limb.foot].place;
        const Float4 target = now + (held.foot.place - now) * held.lock->position_weight;
        if (!solve_limb(limb, {target, held.foot.turn}, held.bend, in_model))
            in_model.move(limb.foot, {now, held.foot.turn});
        in_model.commit();
        pose.set_rotation(limb.foot, slerp(pose.rotation(limb.foot), animated, held.lock->local_rotation_weight));
        in_model.forget_from(limb.foot);
    }
}

}  // namespace mdlrt::source::runtime
