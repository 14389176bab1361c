#include "source/draw/reach.hpp"

#include "source/animation/key_cursor.hpp"
#include "source/draw/flexes.hpp"

#include <glm/geometric.hpp>

namespace mdlrt::source::runtime {
namespace {

using detail::raise_to;

constexpr float unbounded = detail::Reach::unbounded().nodes;
/// A file can claim far more frames than it holds data for. A sequence with more than this is not measured.
constexpr std::int64_t most_measured_frames = 1 << 18;

/// The longest link that a bone's procedure can give it.
float procedural_length(const Bone& bone) noexcept {
    float length = 0.0F;
    if (const auto* const record = bone.procedural<QuatInterpBone>()) {
        for (const QuatInterpTrigger& trigger : record->triggers())
            raise_to(length, glm::length(trigger.position.get()));
    }
    if (const auto* const record = bone.procedural<AxisInterpBone>()) {
        for (const Vec3& position : record->positions)
            raise_to(length, glm::length(position.get()));
    }
    if (const auto* const record = bone.procedural<AimAtBone>())
        length = record->parent == bone.parent ? glm::length(record->base_position.get()) : unbounded;
    return length;
}

/// How far a base spring lets a bone slide.
float spring_travel(const Bone& bone) noexcept {
    const JiggleBone* const record = bone.procedural<JiggleBone>();
    glm::vec3 corner{0.0F};
    for (int axis = 0; record != nullptr && record->flags & jiggle_flag::base_spring && axis < 3; ++axis)
        corner[axis] = std::max(std::abs(record->base_ranges[axis].min), std::abs(record->base_ranges[axis].max));
    return glm::length(corner);
}

}  // namespace

void Links::add(const Links& later) noexcept {
    for (std::size_t bone = 0; bone < added.size(); ++bone) {
        raise_to(replaced[bone], later.replaced[bone]);
        added[bone] += later.added[bone];
    }
}

ReachTables::ReachTables(const VirtualModel& model, const Skeleton& skeleton, const Meshes& meshes)
    : model_(model), skeleton_(skeleton), at_rest_(skeleton.size()), radii_(skeleton.size()),
      sequences_(model.sequences.size()) {
    const Header& header = model.file().header();
    for (std::size_t bone = 0; bone < skeleton.size(); ++bone) {
        at_rest_.replaced[bone] = glm::length(skeleton.rest().position(bone));
        raise_to(at_rest_.replaced[bone], procedural_length(header.bones()[bone]));
        at_rest_.added[bone] = spring_travel(header.bones()[bone]);
    }
    for (const BoneController& record : header.bone_controllers()) {
        if (record.type & (motion_flag::x | motion_flag::y | motion_flag::z))
            at_rest_.added[record.bone] += std::max(std::abs(record.start), std::abs(record.end));
    }
    const float flexed = farthest_flex(header);
    meshes.bone_boxes.for_each(
        [&](std::size_t bone, const Bounds& box) { raise_to(radii_[bone], detail::farthest_in(box) + flexed); });
}

const Links& ReachTables::of(const BoundClip& sequence) const {
    return sequences_[sequence.clip].get([&] { return measure(sequence); });
}

// Between frames, and between the corners of a blend, a position lies between those of whole frames.
Links ReachTables::measure(const BoundClip& sequence) const {
    const std::size_t bones = skeleton_.size();
    const bool delta = (sequence.flags & (clip_flag::delta | clip_flag::world)) == clip_flag::delta;
    Links links{bones};
    std::vector<float>& lengths = delta ? links.added : links.replaced;
    LocalPose room = skeleton_.rest();
    KeyCursor cursor{sequence.animations, sequence.record.group->rest, sequence.weights};
    std::int64_t frames_left = most_measured_frames;
    for (const BoundAnimation* const animation : sequence.animations) {
        const int frames = animation->is_still() ? 1 : animation->frames;
        // A bone that hangs on another parent for a while has a link of any length to its own.
        if (!animation->reparentings.empty() || (frames_left -= frames) < 0) {
            std::fill(lengths.begin(), lengths.end(), unbounded);
            return links;
        }
        for (int frame = 0; frame < frames; ++frame) {
            const float cycle = static_cast<float>(frame) / static_cast<float>(std::max(frames - 1, 1));
            const LocalPose& pose = cursor.sample(*animation, cycle, room);
            for (std::size_t bone = 0; bone < bones; ++bone) {
                if (sequence.weights[bone] > 0.0F) raise_to(lengths[bone], glm::length(pose.position(bone)));
            }
        }
    }
    // A weight above 1 exaggerates: a delta by that much, and any other sequence by as much again of what lies below.
    for (std::size_t bone = 0; bone < bones; ++bone) {
        if (sequence.weights[bone] > 1.0F) lengths[bone] = delta ? lengths[bone] * sequence.weights[bone] : unbounded;
    }

    for (const BoundAutolayer& layer : sequence.layers) {
        Links inner = of(*layer.sequence);
        // What a local layer puts into a delta is added with it.
        for (std::size_t bone = 0; delta && layer.flags & layer_flag::local && bone < bones; ++bone)
            inner.added[bone] = (inner.added[bone] + std::exchange(inner.replaced[bone], 0.0F)) *
                                std::max(sequence.weights[bone], 1.0F);
        links.add(inner);
    }
    return links;
}

detail::Reach ReachTables::reach(const Links& links) const {
    detail::Reach reach;
    float distances[max_bones];
    for (std::size_t bone = 0; bone < skeleton_.size(); ++bone) {
        const int parent = skeleton_.parents()[bone];
        distances[bone] = (parent != none ? distances[parent] : 0.0F) + links.replaced[bone] + links.added[bone];
        raise_to(reach.nodes, distances[bone]);
        raise_to(reach.surface, distances[bone] + radii_[bone]);
    }
    for (const AttachmentInfo& attachment : model_.attachments)
        raise_to(reach.nodes, distances[attachment.bone] + glm::length(attachment.local.position));
    return reach;
}

}  // namespace mdlrt::source::runtime
