#include "convert/source_tracks.hpp"

#include "convert/source_builder.hpp"

#include <glm/gtc/packing.hpp>
#include <glm/gtc/quaternion.hpp>

namespace mdlrt::convert {
namespace {

using namespace source;

template <class T>
void put(Bytes& bytes, const T& value) {
    for (const std::byte byte : std::as_bytes(std::span{&value, 1}))
        bytes.push_back(byte);
}

template <class T>
T& at(Bytes& bytes, std::size_t offset) {
    return *reinterpret_cast<T*>(&bytes[offset]);
}

std::int16_t offset_to_end(const Bytes& bytes, std::size_t from) {
    return quantise(static_cast<float>(bytes.size() - from), 1);
}

/// `value` in steps of `1 / scale`, offset to fill an unsigned field.
std::uint64_t biased(float value, float scale, int bits) {
    const long middle = 1L << (bits - 1);
    return static_cast<std::uint64_t>(std::clamp(std::lround(value * scale) + middle, 0L, 2 * middle - 1));
}

std::uint64_t sign_bit(float value) {
    return value < 0 ? 1 : 0;
}

void put48(Bytes& bytes, std::uint64_t bits) {
    put(bytes, bits);
    bytes.resize(bytes.size() - 2);
}

void put_halves(Bytes& bytes, const glm::vec3& value) {
    put48(bytes, glm::packHalf4x16({value, 0}));
}

/// `wide` is the divisor of x and y, and `narrow` that of z.
void put_xyz48(Bytes& bytes, const glm::quat& q, float wide, float narrow) {
    put48(bytes,
          biased(q.x, wide, 16) | biased(q.y, wide, 16) << 16 | biased(q.z, narrow, 15) << 32 | sign_bit(q.w) << 47);
}

void put_rotation48(Bytes& bytes, const glm::quat& q) {
    put_xyz48(bytes, q, 32768, 16384);
}

void put_frame_rotation48(Bytes& bytes, const glm::quat& q) {
    put_xyz48(bytes, q, 32768.5F, 16384.5F);
}

void put_rotation64(Bytes& bytes, const glm::quat& q) {
    const auto field = [](float value) { return biased(value, 1048576.5F, 21); };
    put(bytes, field(q.x) | field(q.y) << 21 | field(q.z) << 42 | sign_bit(q.w) << 63);
}

/// Leaves out the largest component.
void put_rotation48s(Bytes& bytes, const glm::quat& q) {
    const std::array parts{q.x, q.y, q.z, q.w};
    const auto largest =
        std::max_element(parts.begin(), parts.end(), [](float a, float b) { return std::abs(a) < std::abs(b); });
    const std::uint64_t first = (largest - parts.begin() + 1) % 4;
    const auto field = [&](std::size_t step) { return biased(parts[(first + step) % 4], 23168, 15); };
    put48(bytes, field(0) | (first / 2) << 15 | field(1) << 16 | (first % 2) << 31 | field(2) << 32 |
                     sign_bit(*largest) << 47);
}

void put_runs(Bytes& bytes, const std::vector<std::int16_t>& values) {
    for (std::size_t first = 0; first < values.size();) {
        const std::size_t most = std::min<std::size_t>(values.size() - first, 255);
        const auto repeats = [&](std::size_t step) { return values[first + step] == values[first + step - 1]; };
        std::size_t valid = 1;
        while (valid < most && !repeats(valid))
            ++valid;
        std::size_t total = valid;
        while (total < most && repeats(total))
            ++total;
        put(bytes, Run{static_cast<U8>(valid), static_cast<U8>(total)});
        for (const std::int16_t value : std::span{values}.subspan(first, valid))
            put(bytes, value);
        first += total;
    }
}

/// Appends three tracks, and stores at `slots` their offsets from `origin`.
void put_tracks(Bytes& bytes, std::size_t slots, std::size_t origin, const std::vector<glm::vec3>& values,
                Frames frames, const glm::vec3& base, float step) {
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<std::int16_t> steps;
        for (int frame = frames.first; frame < frames.first + frames.count; ++frame)
            steps.push_back(quantise(value_at(values, frame)[axis] - base[axis], step));
        if (std::all_of(steps.begin(), steps.end(), [](std::int16_t value) { return value == 0; })) continue;
        at<I16>(bytes, slots + axis * sizeof(I16)) = offset_to_end(bytes, origin);
        put_runs(bytes, steps);
    }
}

/// Returns the record's flags.
int put_constants(Bytes& bytes, const TrackDesc& track, bool compact) {
    int flags = 0;
    if (!track.angles.empty()) {
        (compact ? put_rotation48 : put_rotation64)(bytes, glm::quat{track.angles.front()});
        flags |= compact ? track_flag::constant_rotation48 : track_flag::constant_rotation64;
    }
    if (!track.positions.empty()) {
        put_halves(bytes, track.positions.front());
        flags |= track_flag::constant_position;
    }
    return flags;
}

int put_moving(Bytes& bytes, const TrackDesc& track, const BoneDesc& base, Frames frames) {
    const bool turns = !track.angles.empty(), moves = !track.positions.empty();
    const std::size_t triple = 3 * sizeof(I16), rotation = bytes.size(), position = rotation + (turns ? triple : 0);
    bytes.resize(position + (moves ? triple : 0));
    if (turns) put_tracks(bytes, rotation, rotation, track.angles, frames, base.angles, base.rotation_scale);
    if (moves) put_tracks(bytes, position, position, track.positions, frames, base.position, base.position_scale);
    return (turns ? track_flag::rotation_tracks : 0) | (moves ? track_flag::position_tracks : 0);
}

Bytes pack_run_length(const AnimationDesc& animation, const std::vector<BoneDesc>& bones, Frames frames) {
    const bool delta = (animation.flags & clip_flag::delta) != 0;
    Bytes bytes;
    if (animation.tracks.empty()) put(bytes, BoneTracks{BoneTracks::no_bone});
    for (const TrackDesc& track : animation.tracks) {
        BoneDesc base = static_cast<std::size_t>(track.bone) < bones.size() ? bones[track.bone] : BoneDesc{};
        if (delta) base.position = base.angles = glm::vec3{0};
        const std::size_t start = bytes.size();
        put(bytes, BoneTracks{static_cast<U8>(track.bone)});
        const int parts = track.positions.size() > 1 || track.angles.size() > 1
                              ? put_moving(bytes, track, base, frames)
                              : put_constants(bytes, track, animation.compact);
        auto& record = at<BoneTracks>(bytes, start);
        record.flags = static_cast<U8>(parts | (delta ? track_flag::delta : 0));
        if (&track != &animation.tracks.back()) record.next = offset_to_end(bytes, start);
    }
    return bytes;
}

/// Appends the parts of a frame animation that are constant or, given a frame, those that are not.
void put_frame(Bytes& bytes, const AnimationDesc& animation, std::optional<int> frame) {
    using namespace frame_flag;
    const bool compact = animation.compact;
    const U8 rotation =
        frame ? (compact ? rotation48 : rotation48s) : (compact ? constant_rotation48 : constant_rotation48s);
    const U8 position =
        frame ? (compact ? position48 : position96) : (compact ? constant_position48 : constant_position96);
    const auto belongs = [&](const auto& values) { return frame ? values.size() > 1 : values.size() == 1; };
    for (const TrackDesc& track : animation.tracks) {
        if (belongs(track.angles)) {
            at<U8>(bytes, sizeof(FrameAnimation) + track.bone) |= rotation;
            (compact ? put_frame_rotation48 : put_rotation48s)(bytes,
                                                               glm::quat{value_at(track.angles, frame.value_or(0))});
        }
        if (belongs(track.positions)) {
            at<U8>(bytes, sizeof(FrameAnimation) + track.bone) |= position;
            (compact ? put_halves : put<glm::vec3>)(bytes, value_at(track.positions, frame.value_or(0)));
        }
    }
}

Bytes pack_frames(const AnimationDesc& animation, std::size_t bones, Frames frames) {
    Bytes bytes(sizeof(FrameAnimation) + bones + bones % 2);
    const auto size = [&] { return static_cast<std::int32_t>(bytes.size()); };
    FrameAnimation header{};
    header.constants_offset = size();
    put_frame(bytes, animation, std::nullopt);
    header.frames_offset = size();
    for (int frame = 0; frame < frames.count; ++frame)
        put_frame(bytes, animation, frames.first + frame);
    header.frame_size = (size() - header.frames_offset) / std::max(frames.count, 1);
    at<FrameAnimation>(bytes, 0) = header;
    return bytes;
}

}  // namespace

glm::vec3 value_at(const std::vector<glm::vec3>& values, int frame) {
    return values.empty() ? glm::vec3{0} : values[std::min<std::size_t>(frame, values.size() - 1)];
}

Bytes pack_animation(const AnimationDesc& animation, const std::vector<BoneDesc>& bones, Frames frames) {
    return (animation.flags & clip_flag::frame_animation) != 0 ? pack_frames(animation, bones.size(), frames)
                                                               : pack_run_length(animation, bones, frames);
}

Bytes pack_transforms(const TrackDesc& track, int frames) {
    const BoneDesc steps;
    Bytes bytes(sizeof(PackedTransforms));
    for (int channel = 0; channel < 6; ++channel)
        at<PackedTransforms>(bytes, 0).scales[channel] = channel < 3 ? steps.position_scale : steps.rotation_scale;
    const std::size_t slots = offsetof(PackedTransforms, offsets);
    put_tracks(bytes, slots, 0, track.positions, {0, frames}, glm::vec3{0}, steps.position_scale);
    put_tracks(bytes, slots + 3 * sizeof(I16), 0, track.angles, {0, frames}, glm::vec3{0}, steps.rotation_scale);
    return bytes;
}

}  // namespace mdlrt::convert
