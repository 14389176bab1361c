#include "source/animation/key_cursor.hpp"

#include <cassert>
#include <utility>

namespace mdlrt::source::runtime {
namespace {

// Beyond these a bone's numbers count as 0, so that angles can be reduced to a turn and positions stay finite.
constexpr float largest_angle = 1e3F, largest_angle_step = 10.0F;
constexpr float largest_position = 1e12F, largest_position_step = 1e6F;

glm::vec3 tame(const glm::vec3& vector, float limit) noexcept {
    const auto one = [&](float value) { return std::abs(value) <= limit ? value : 0.0F; };
    return {one(vector.x), one(vector.y), one(vector.z)};
}

void read_parts(const BoneParts& parts, const std::byte* at, std::size_t bone, LocalPose& pose) noexcept {
    if (parts.rotation != Packing::absent) pose.set_rotation(bone, read_rotation(parts.rotation, at));
    if (parts.position != Packing::absent)
        pose.set_position(bone, read_position(parts.position, at + size_of(parts.rotation)));
}

}  // namespace

void KeyCursor::Tracks::rewind() noexcept {
    for (int axis = 0; axis < 3; ++axis)
        cursors[axis] = TrackCursor::at(offsets[axis]);
}

KeyCursor::KeyCursor(std::span<const BoundAnimation* const> animations, const LocalPose& rest,
                     std::span<const float> weights)
    : rest_(&rest), weights_(weights), frames_{rest, rest} {
    std::size_t tracks = 0, fields = 0, alignments = 0;
    const Group* counted = nullptr;
    for (const BoundAnimation* animation : animations) {
        std::size_t& parts = animation->flags & clip_flag::frame_animation ? fields : tracks;
        parts = std::max(parts, animation->most_moving_parts);
        if (std::exchange(counted, animation->group) == animation->group) continue;
        const auto stored = counted->file->header().bones();
        const auto is_aligned = [](const Bone& bone) { return (bone.flags & bone_flag::fixed_alignment) != 0; };
        alignments = std::max<std::size_t>(alignments, std::count_if(stored.begin(), stored.end(), is_aligned));
    }
    tracks_.reserve(tracks);
    fields_.reserve(fields);
    alignments_.reserve(alignments);
}

const LocalPose& KeyCursor::sample(const BoundAnimation& animation, float cycle, LocalPose& room) noexcept {
    const float position = cycle * static_cast<float>(animation.frames - 1);
    const auto whole = static_cast<int>(detail::index_from(position, animation.frames));
    const float fraction = position - static_cast<float>(whole);
    const auto [piece, frame] = animation.locate(whole);
    if (piece != piece_) enter(animation, *piece);
    if (tracks_.empty() && fields_.empty()) return frames_[0];

    const LocalPose& before = decoded(frame);
    if (fraction > negligible && frame + 1 < piece->frames)
        mix(before, decoded(frame + 1), std::min(fraction, 1.0F), {}, room);
    else if (alignments_.empty())
        return before;
    else
        room = before;
    for (const Alignment& alignment : alignments_) {
        const glm::quat rotation = room.rotation(alignment.bone);
        if (glm::dot(rotation, alignment.reference) < 0.0F) room.set_rotation(alignment.bone, -rotation);
    }
    return room;
}

void KeyCursor::enter(const BoundAnimation& animation, const Piece& piece) noexcept {
    animation_ = &animation;
    piece_ = &piece;
    tracks_.clear();
    fields_.clear();
    alignments_.clear();
    tracks_frame_ = 0;
    frame_numbers_[0] = frame_numbers_[1] = none;

    if (animation.flags & clip_flag::delta)
        frames_[0].reset();
    else
        frames_[0] = *rest_;
    if (piece.data == nullptr) return;
    if (animation.flags & clip_flag::frame_animation)
        enter_frames(*animation.group);
    else
        enter_chain(*animation.group);
    frames_[1] = frames_[0];
}

void KeyCursor::enter_chain(const Group& group) noexcept {
    const auto stored = group.file->header().bones();
    const auto* link = at_offset<BoneTracks>(piece_->data, 0);
    while (link->bone != BoneTracks::no_bone && link->bone < stored.size()) {
        if (const int bone = group.bones[link->bone]; animates(bone)) enter_bone(*link, stored[link->bone], bone);
        if (link->next == 0) break;
        link = at_offset<BoneTracks>(link, link->next);
    }
}

void KeyCursor::enter_bone(const BoneTracks& link, const Bone& stored, std::size_t bone) noexcept {
    const bool delta = (link.flags & track_flag::delta) != 0;
    const BoneParts parts = BoneParts::of_tracks(link.flags);
    const auto* const rotation = at_offset<std::byte>(&link, sizeof link);

    if (parts.rotation == Packing::tracks) {
        add_tracks(rotation, bone, LocalPose::rotation_x, delta ? glm::vec3{0.0F} : tame(stored.euler, largest_angle),
                   tame(stored.rotation_scale, largest_angle_step));
        if (stored.flags & bone_flag::fixed_alignment && !delta) alignments_.push_back({bone, stored.alignment.get()});
    } else if (parts.rotation == Packing::absent) {
        frames_[0].set_rotation(bone, delta ? no_rotation : unit(stored.rotation.get()));
    } else {
        frames_[0].set_rotation(bone, read_rotation(parts.rotation, rotation));
    }

    const std::byte* const position = rotation + size_of(parts.rotation);
    const glm::vec3 base = delta ? glm::vec3{0.0F} : tame(stored.position, largest_position);
    if (parts.position == Packing::tracks)
        add_tracks(position, bone, LocalPose::position_x, base, tame(stored.position_scale, largest_position_step));
    else
        frames_[0].set_position(bone,
                                parts.position == Packing::absent ? base : read_position(parts.position, position));
}

void KeyCursor::add_tracks(const std::byte* offsets, std::size_t bone, LocalPose::Component first,
                           const glm::vec3& base, const glm::vec3& scale) noexcept {
    assert(tracks_.size() < tracks_.capacity());
    const auto slot = static_cast<std::uint32_t>(LocalPose::slot(bone, first));
    tracks_.push_back({at_offset<I16>(offsets, 0), {}, base, scale, slot, first == LocalPose::rotation_x});
    tracks_.back().rewind();
}

void KeyCursor::enter_frames(const Group& group) noexcept {
    const FrameAnimation& header = *at_offset<FrameAnimation>(piece_->data, 0);
    const U8* flags = at_offset<U8>(&header, sizeof header);
    std::ptrdiff_t constant = header.constants_offset;
    std::size_t in_frame = 0;
    for (const int bone : group.bones) {
        const BoneParts fixed = BoneParts::of_constants(*flags), moving = BoneParts::of_frames(*flags);
        if (animates(bone) && fixed.size() != 0) read_parts(fixed, piece_->data + constant, bone, frames_[0]);
        if (animates(bone) && moving.size() != 0)
            fields_.push_back({static_cast<std::uint32_t>(in_frame), static_cast<std::uint16_t>(bone), moving});
        constant += static_cast<std::ptrdiff_t>(fixed.size());
        in_frame += moving.size();
        ++flags;
    }
}

const LocalPose& KeyCursor::decoded(int frame) noexcept {
    LocalPose& pose = frames_[frame & 1];
    if (std::exchange(frame_numbers_[frame & 1], frame) == frame) return pose;

    if (!fields_.empty()) {
        const FrameAnimation& header = *at_offset<FrameAnimation>(piece_->data, 0);
        const std::byte* const row = piece_->data + header.frames_offset + std::ptrdiff_t{header.frame_size} * frame;
        for (const Field& field : fields_)
            read_parts(field.parts, row + field.offset, field.bone, pose);
        return pose;
    }

    if (std::exchange(tracks_frame_, frame) > frame) {
        for (Tracks& tracks : tracks_)
            tracks.rewind();
    }
    constexpr std::size_t stride = LocalPose::slot(0, 1);
    float* const values = pose.data();
    for (Tracks& tracks : tracks_) {
        const auto value = [&](int axis) {
            return tracks.base[axis] + tracks.scale[axis] * tracks.cursors[axis].read(tracks.offsets, frame);
        };
        float* const first = values + tracks.slot;
        first[0] = value(0);
        first[stride] = value(1);
        first[2 * stride] = value(2);
        if (tracks.is_rotation) first[3 * stride] = LocalPose::euler_mark;
    }
    resolve_eulers(pose, pose);
    return pose;
}

}  // namespace mdlrt::source::runtime
