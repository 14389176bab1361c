#include "source/model/skeleton.hpp"

#include "source/model/maths.hpp"

namespace mdlrt::source::runtime {
namespace {

constexpr std::size_t most_triggers = 32;  // As in the engine.
constexpr float heaviest_trigger = 1e6F;   // Only a negative tolerance gives a weight above 1.

/// Bones in the middle of a build: those before `done` are in model space, and the others in their parent's.
struct PartlyBuilt {
    std::span<const std::int16_t> parents;
    std::span<const Transform> bones;
    int done;

    Transform in_model(int bone) const noexcept {
        if (bone < done) return bone == none ? Transform{} : bones[bone];
        return in_model(parents[bone]) * bones[bone];
    }
    glm::quat local_rotation(int bone) const noexcept {
        if (bone >= done || parents[bone] == none) return bones[bone].orientation;
        return glm::conjugate(bones[parents[bone]].orientation) * bones[bone].orientation;
    }
};

/// Mixes the poses that are stored for the six directions, by where one axis of the control bone points.
Transform interpolate_axes(const AxisInterpBone& record, const glm::quat& control) noexcept {
    glm::vec3 axis{0.0F};
    axis[record.axis] = 1.0F;
    const glm::vec3 direction = control * axis;
    const glm::vec3 size = glm::abs(direction);
    const glm::vec3 weights = size / (size.x + size.y + size.z);

    glm::vec3 position{0.0F};
    glm::quat per_axis[3];
    for (int index = 0; index < 3; ++index) {
        const int entry = 2 * index + (direction[index] < 0.0F);
        position += finite(record.positions[entry]) * weights[index];
        per_axis[index] = unit(record.rotations[entry].get());
    }
    const float level = weights.x + weights.y;
    if (level <= 0.0F) return rigid(position, per_axis[2]);
    return rigid(position, slerp(slerp(per_axis[1], per_axis[0], weights.x / level), per_axis[2], weights.z));
}

/// Averages the stored poses, each by how near the control bone is to its trigger rotation.
Transform interpolate_triggers(std::span<const QuatInterpTrigger> triggers, const glm::quat& control) noexcept {
    float total = 0.0F;
    glm::vec3 position{0.0F};
    glm::quat rotation{0.0F, glm::vec3{0.0F}};
    for (const QuatInterpTrigger& trigger : triggers.first(std::min(triggers.size(), most_triggers))) {
        const float angle = 2 * std::acos(bounded(std::abs(glm::dot(trigger.trigger.get(), control)), 0.0F, 1.0F));
        const float weight = bounded(1.0F - angle * trigger.inverse_tolerance, 0.0F, heaviest_trigger);
        if (weight == 0.0F) continue;
        const glm::quat result = trigger.rotation.get();
        rotation += result * (glm::dot(result, rotation) < 0.0F ? -weight : weight);
        position += trigger.position.get() * weight;
        total += weight;
    }
    if (total <= negligible) return rigid(finite(triggers[0].position), unit(triggers[0].rotation.get()));
    return rigid(finite(position / total), unit(rotation));
}

/// Swings the bone's aim onto a point, and then rolls it so that its up is as near as can be to where it is at rest.
Transform aim(const AimAtBone& record, const Transform& parent, const glm::quat& rest, const glm::vec3& at) noexcept {
    const glm::vec3 origin = parent * finite(record.base_position);
    const glm::vec3 own_aim = unit(record.aim, x_axis), own_up = unit(record.up, z_axis);
    const glm::vec3 direction = unit(at - origin, own_aim);
    const glm::quat swing = turn_between(own_aim, direction);

    const auto across = [&](const glm::vec3& up) { return up - direction * glm::dot(up, direction); };
    const glm::vec3 has = across(swing * own_up), wants = across(parent.orientation * (rest * own_up));
    const bool rolls = std::abs(glm::dot(own_aim, own_up)) < nearly_parallel;
    const float roll = rolls ? std::atan2(glm::dot(glm::cross(has, wants), direction), glm::dot(has, wants)) : 0.0F;
    return {origin, parent.scale, turn_about(direction, roll) * swing};
}

bool is_placed_by_procedure(const Bone& bone, std::span<const Bone> bones) noexcept {
    if ((bone.flags & bone_flag::always_procedural) == 0) return false;
    if (const auto* const record = bone.procedural<QuatInterpBone>())
        return record->triggers.size() > 0 && bones[record->control].parent != none;
    return bone.procedural<AxisInterpBone>() != nullptr || bone.procedural<AimAtBone>() != nullptr;
}

}  // namespace

Skeleton::Skeleton(const VirtualModel& model) : model_(model) {
    const auto bones = model.file().header().bones();
    parents_.reserve(bones.size());
    for (std::size_t index = 0; index < bones.size(); ++index) {
        parents_.push_back(static_cast<std::int16_t>(bones[index].parent));
        if (is_placed_by_procedure(bones[index], bones)) procedural_.push_back(static_cast<std::uint16_t>(index));
        if (bones[index].flags & bone_flag::fixed_alignment) {
            keep_signs_.resize(padded(bones.size()));
            keep_signs_[index] = 1.0F;
        }
    }
}

Transform Skeleton::in_model(const LocalPose& pose, int bone) const noexcept {
    if (bone == none) return {};
    Transform result = pose.get(bone);
    for (int above = parents_[bone]; above != none; above = parents_[above])
        result = pose.get(above) * result;
    return result;
}

void Skeleton::place(LocalPose& pose, std::size_t bone, const Transform& target) const noexcept {
    const Transform local = inverse(in_model(pose, parents_[bone])) * target;
    pose.set(bone, rigid(local.position, unit(local.orientation)));
}

void Skeleton::build(const LocalPose& pose, std::span<Transform> bones) const noexcept {
    unpack(pose, bones);
    build(bones, procedural_, [&](std::size_t bone) { return procedural(bone, bones); });
    if (!all_finite(bones)) build_rest(bones);
}

void Skeleton::build_rest(std::span<Transform> bones) const noexcept {
    unpack(rest(), bones);
    concatenate(parents_, 0, size(), bones);
    if (!all_finite(bones)) std::fill(bones.begin(), bones.end(), Transform{});
}

std::optional<Transform> Skeleton::procedural(std::size_t index, std::span<const Transform> bones) const noexcept {
    const auto records = model_.file().header().bones();
    const Bone& bone = records[index];
    if (!is_placed_by_procedure(bone, records)) return std::nullopt;
    const PartlyBuilt built{parents_, bones, static_cast<int>(index)};

    if (const auto* const record = bone.procedural<QuatInterpBone>())
        return built.in_model(bone.parent) *
               interpolate_triggers(record->triggers(), built.local_rotation(record->control));
    if (const auto* const record = bone.procedural<AxisInterpBone>())
        return built.in_model(bone.parent) * interpolate_axes(*record, built.local_rotation(record->control));

    const AimAtBone& record = *bone.procedural<AimAtBone>();
    const AttachmentInfo target = bone.procedure == Procedure::aim_at_bone
                                      ? AttachmentInfo{.bone = static_cast<std::size_t>(record.target)}
                                      : model_.attachments[record.target];
    return aim(record, built.in_model(record.parent), rest().rotation(index),
               built.in_model(static_cast<int>(target.bone)) * target.local.position);
}

}  // namespace mdlrt::source::runtime
