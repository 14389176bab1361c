#include "convert/source_builder.hpp"

#include <glm/gtc/quaternion.hpp>

namespace mdlrt::convert {
namespace {

using namespace source;

glm::mat4x3 matrix_of(const Pose& placement) {
    const glm::mat3 axes = glm::mat3_cast(placement.rotation);
    return {axes[0], axes[1], axes[2], placement.position};
}

/// Writes whichever procedural record a bone has.
struct ProcedureWriter {
    FileBuilder& file;
    Bone& bone;

    template <class Record>
    Record& start(Procedure kind, std::size_t extra = 0) const {
        bone.procedure = kind;
        bone.flags = bone.flags | bone_flag::always_procedural;
        return *reinterpret_cast<Record*>(file.fill(bone.procedure_record, sizeof(Record) + extra).data());
    }

    void operator()(std::monostate) const {}

    void operator()(const AxisInterpDesc& description) const {
        auto& record = start<AxisInterpBone>(Procedure::axis_interp);
        record.control = description.control;
        record.axis = description.axis;
        for (std::size_t side = 0; side < description.results.size(); ++side) {
            record.positions[side] = description.results[side].position;
            record.rotations[side].set(description.results[side].rotation);
        }
    }

    void operator()(const QuatInterpDesc& description) const {
        auto& record = start<QuatInterpBone>(Procedure::quat_interp);
        record.control = description.control;
        file.each(record.triggers, description.triggers, [](QuatInterpTrigger& trigger, const auto& from) {
            trigger.inverse_tolerance = 1 / from.tolerance;
            trigger.trigger.set(from.when);
            trigger.position = from.result.position;
            trigger.rotation.set(from.result.rotation);
        });
    }

    void operator()(const AimAtDesc& description) const {
        auto& record =
            start<AimAtBone>(description.at_attachment ? Procedure::aim_at_attachment : Procedure::aim_at_bone);
        record.parent = description.parent;
        record.target = description.target;
        record.aim = description.aim;
        record.up = description.up;
        record.base_position = description.base_position;
    }

    void operator()(const JiggleDesc& description) const {
        const bool boing = (description.bone.flags & jiggle_flag::boing) != 0;
        auto& record = start<JiggleBone>(Procedure::jiggle, boing ? sizeof(Boing) : 0);
        record = description.bone;
        if (boing) *reinterpret_cast<Boing*>(&record + 1) = description.boing;
    }

    void operator()(const TwistDesc& description) const {
        auto& record = start<TwistBone>(Procedure::twist_master);
        record.inverse = description.inverse ? 1 : 0;
        record.up = description.up;
        record.parent = description.parent;
        record.inverse_base.set(description.inverse_base);
        record.child = description.child;
        file.each(record.targets, description.targets, [](TwistTarget& target, const auto& from) {
            target.bone = from.bone;
            target.weight = from.weight;
            target.base_position = from.base.position;
            target.base_rotation.set(from.base.rotation);
        });
    }
};

void write_bones(FileBuilder& file, Header& header, const SourceModel& model) {
    const std::vector<Pose> pose = rest_pose(model.bones);
    const Pose* rest = pose.data();
    file.each(header.bones, model.bones, [&](Bone& bone, const BoneDesc& from) {
        file.text(bone.name, from.name);
        file.text(bone.surface_property, model.surface_property);
        bone.parent = from.parent;
        std::fill_n(bone.unused_controllers, 6, -1);
        bone.position = from.position;
        bone.rotation.set(glm::quat{from.angles});
        bone.euler = from.angles;
        bone.position_scale = glm::vec3{from.position_scale};
        bone.rotation_scale = glm::vec3{from.rotation_scale};
        const glm::quat back = glm::conjugate(rest->rotation);
        bone.pose_to_bone.set(matrix_of({back * -rest++->position, back}));
        bone.alignment.set(from.alignment);
        bone.flags = from.flags;
        bone.contents = model.contents;
        std::visit(ProcedureWriter{file, bone}, from.procedure);
    });
}

}  // namespace

std::vector<Pose> rest_pose(const std::vector<BoneDesc>& bones) {
    std::vector<Pose> pose;
    for (const BoneDesc& bone : bones) {
        const Pose parent = static_cast<std::size_t>(bone.parent) < pose.size() ? pose[bone.parent] : Pose{};
        pose.push_back({parent.position + parent.rotation * bone.position, parent.rotation * glm::quat{bone.angles}});
    }
    return pose;
}

void write_lock(IkLock& lock, const IkLockDesc& description) {
    lock.chain = description.chain;
    lock.position_weight = description.position_weight;
    lock.local_rotation_weight = description.local_rotation_weight;
}

void write_skeleton(FileBuilder& file, Header& header, const SourceModel& model) {
    write_bones(file, header, model);
    file.each(header.bone_controllers, model.bone_controllers, [](BoneController& controller, const auto& from) {
        controller.bone = from.bone;
        controller.type = from.type;
        controller.start = from.start;
        controller.end = from.end;
        controller.rest = from.rest;
        controller.input = from.input;
    });
    file.each(header.attachments, model.attachments, [&](Attachment& attachment, const auto& from) {
        file.text(attachment.name, from.name);
        attachment.flags = from.flags;
        attachment.bone = from.bone;
        attachment.local.set(matrix_of(from.local));
    });
    file.each(header.hitbox_sets, model.hitbox_sets, [&](HitboxSet& set, const HitboxSetDesc& boxes) {
        file.text(set.name, boxes.name);
        file.each(set.hitboxes, boxes.hitboxes, [&](Hitbox& hitbox, const auto& from) {
            file.text(hitbox.name, from.name);
            hitbox.bone = from.bone;
            hitbox.group = from.group;
            hitbox.min = from.min;
            hitbox.max = from.max;
            const glm::vec4 shape{from.angles, from.radius};
            for (int word = 0; word < shape.length(); ++word)
                hitbox.unused[word] = std::bit_cast<std::int32_t>(shape[word]);
        });
    });
    file.each(header.ik_chains, model.ik_chains, [&](IkChain& chain, const IkChainDesc& from) {
        file.text(chain.name, from.name);
        file.each(chain.links, from.bones, [&](IkLink& link, int bone) {
            link.bone = bone;
            if (bone == from.bones.front()) link.knee_direction = from.knee_direction;
        });
    });
    file.each(header.autoplay_locks, model.autoplay_locks, write_lock);
}

}  // namespace mdlrt::convert
