#include "source/animation/key_cursor.hpp"

#include <utility>

namespace mdlrt::source::runtime {
namespace {

/// Keeps angles within what can be reduced to a turn.
glm::vec3 tame(const glm::vec3& vector, float limit) noexcept {
    const auto one = [&](float value) { return std::abs(value) <= limit ? value : 0.0F; };
    return {one(vector.x), one(vector.y), one(vector.z)};
}

}  // namespace

KeyCursor::KeyCursor(const BoundClip& sequence, std::size_t bones)
    : sequence_(&sequence), keys_(bones), frames_{keys_, {}} {
    const Group* counted = nullptr;
    for (const BoundAnimation* animation : sequence.animations) {
        if (animation->flags & clip_flag::frame_animation)
            fields_.reserve(animation->most_channels);
        else
            channels_.reserve(animation->most_channels);
        if (animation->frames > 1 && frames_[1].groups() == 0) frames_[1] = keys_;

        if (std::exchange(counted, animation->group) == animation->group) continue;
        const auto stored = counted->file->header().bones();
        alignments_.reserve(std::count_if(stored.begin(), stored.end(),
                                          [](const Bone& bone) { return bone.flags & bone_flag::fixed_alignment; }));
    }
}

void KeyCursor::sample(const BoundAnimation& animation, float cycle, LocalPose& out) noexcept {
    const float position = cycle * static_cast<float>(animation.frames - 1);
    const auto whole = static_cast<int>(detail::index_from(position, animation.frames));
    const float fraction = position - static_cast<float>(whole);
    const auto [piece, frame] = animation.locate(whole);
    if (piece != piece_) enter(animation, *piece);

    if (channels_.empty() && fields_.empty()) {
        out = decoded(0);
    } else if (fraction <= negligible || frame + 1 >= piece->frames) {
        out = decoded(frame);
    } else {
        const LocalPose& before = decoded(frame);
        mix(before, decoded(frame + 1), std::min(fraction, 1.0F), {}, out);
    }
    for (const Alignment& alignment : alignments_) {
        const glm::quat rotation = out.rotation(alignment.bone);
        if (glm::dot(rotation, alignment.reference) < 0.0F) out.set_rotation(alignment.bone, -rotation);
    }
}

void KeyCursor::enter(const BoundAnimation& animation, const Piece& piece) noexcept {
    piece_ = &piece;
    channels_.clear();
    fields_.clear();
    alignments_.clear();
    keys_frame_ = 0;
    frame_numbers_[0] = frame_numbers_[1] = none;

    if (animation.flags & clip_flag::delta)
        keys_.reset();
    else
        keys_ = sequence_->record.group->rest;
    if (piece.data == nullptr) return;
    if (animation.flags & clip_flag::frame_animation)
        enter_frames(*animation.group);
    else
        enter_chain(*animation.group);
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
        const glm::vec3 base = delta ? glm::vec3{0.0F} : tame(stored.euler, 1e3F);
        keys_.set_rotation(bone, {LocalPose::euler_mark, base});
        add_channels(rotation, LocalPose::slot(bone, LocalPose::rotation_x), base, tame(stored.rotation_scale, 10.0F));
        if (stored.flags & bone_flag::fixed_alignment && !delta) alignments_.push_back({bone, stored.alignment.get()});
    } else if (parts.rotation == Packing::absent) {
        keys_.set_rotation(bone, delta ? no_rotation : unit(stored.rotation.get()));
    } else {
        keys_.set_rotation(bone, read_rotation(parts.rotation, rotation));
    }

    const std::byte* const position = rotation + size_of(parts.rotation);
    const glm::vec3 base = delta ? glm::vec3{0.0F} : tame(stored.position, 1e12F);
    keys_.set_position(bone, parts.position == Packing::vector48 ? read_position(parts.position, position) : base);
    if (parts.position == Packing::tracks)
        add_channels(position, LocalPose::slot(bone, LocalPose::position_x), base, tame(stored.position_scale, 1e6F));
}

void KeyCursor::add_channels(const std::byte* offsets, std::size_t slot, const glm::vec3& base,
                             const glm::vec3& scale) noexcept {
    for (int axis = 0; axis < 3; ++axis) {
        const int offset = at_offset<I16>(offsets, 0)[axis];
        if (offset <= 0) continue;
        const Run* const run = at_offset<Run>(offsets, offset);
        channels_.push_back({run, {run}, base[axis], scale[axis], static_cast<std::uint32_t>(slot + 4 * axis)});
    }
}

void KeyCursor::enter_frames(const Group& group) noexcept {
    const FrameAnimation& header = *at_offset<FrameAnimation>(piece_->data, 0);
    const U8* flags = at_offset<U8>(&header, sizeof header);
    std::ptrdiff_t constant = header.constants_offset;
    std::size_t in_frame = 0;
    for (const int bone : group.bones) {
        const BoneParts fixed = BoneParts::of_constants(*flags), moving = BoneParts::of_frames(*flags);
        if (animates(bone) && fixed.size() != 0) read_parts(fixed, piece_->data + constant, bone);
        if (animates(bone) && moving.size() != 0)
            fields_.push_back({static_cast<std::uint32_t>(in_frame), static_cast<std::uint16_t>(bone), moving});
        constant += static_cast<std::ptrdiff_t>(fixed.size());
        in_frame += moving.size();
        ++flags;
    }
}

void KeyCursor::read_parts(const BoneParts& parts, const std::byte* at, std::size_t bone) noexcept {
    if (parts.rotation != Packing::absent) keys_.set_rotation(bone, read_rotation(parts.rotation, at));
    if (parts.position != Packing::absent)
        keys_.set_position(bone, read_position(parts.position, at + size_of(parts.rotation)));
}

const LocalPose& KeyCursor::decoded(int frame) noexcept {
    LocalPose& pose = frames_[frame & 1];
    if (std::exchange(frame_numbers_[frame & 1], frame) == frame) return pose;

    if (std::exchange(keys_frame_, frame) > frame) {
        for (Channel& channel : channels_)
            channel.cursor = {channel.first_run};
    }
    float* const keys = keys_.data();
    for (Channel& channel : channels_)
        keys[channel.slot] = channel.base + channel.scale * channel.cursor.read(frame);

    if (!fields_.empty()) {
        const FrameAnimation& header = *at_offset<FrameAnimation>(piece_->data, 0);
        const std::byte* const row = piece_->data + header.frames_offset + std::ptrdiff_t{header.frame_size} * frame;
        for (const Field& field : fields_)
            read_parts(field.parts, row + field.offset, field.bone);
    }
    resolve_eulers(keys_, pose);
    return pose;
}

}  // namespace mdlrt::source::runtime
