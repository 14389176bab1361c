// Reads packed animation values. Nothing here checks a range: binding has.
#pragma once

#include "source/model/maths.hpp"

namespace mdlrt::source::runtime {

enum class Packing : std::uint8_t {
    absent,
    tracks,             ///< Three run-length tracks.
    vector48,           ///< Three half floats.
    vector96,           ///< Three floats.
    quaternion48,       ///< x, y and z in 16, 16 and 15 bits, and the sign of w.
    quaternion48_late,  ///< The same, with the divisors of version 49, whose frame animations have it.
    quaternion48s,      ///< The three smallest components in 15 bits each, where they start, and the fourth's sign.
    quaternion64,       ///< x, y and z in 21 bits each, and the sign of w.
};

/// For `tracks`, the size of the three offsets that lead to them.
constexpr std::size_t size_of(Packing packing) noexcept {
    switch (packing) {
    case Packing::absent: return 0;
    case Packing::vector96: return 12;
    case Packing::quaternion64: return 8;
    default: return 6;
    }
}

glm::vec3 read_position(Packing packing, const std::byte* at) noexcept;
glm::quat read_rotation(Packing packing, const std::byte* at) noexcept;

/// How one bone is stored: its rotation, and then its position.
struct BoneParts {
    Packing rotation = Packing::absent;
    Packing position = Packing::absent;

    /// From the flags of a run-length record.
    static BoneParts of_tracks(std::uint8_t flags) noexcept;
    /// From a frame animation's flags: what lies among its constants, and what in every frame.
    static BoneParts of_constants(std::uint8_t flags) noexcept;
    static BoneParts of_frames(std::uint8_t flags) noexcept;

    [[nodiscard]] std::size_t size() const noexcept { return size_of(rotation) + size_of(position); }
};

/// A place in a run-length track, which only moves forward.
struct TrackCursor {
    std::uint32_t offset = 0;  ///< Of a run, from the record that leads to the track. 0 for a track of zeros.
    int run_start = 0;         ///< The first frame of that run.

    /// At the start of the track that a record's offset leads to.
    static TrackCursor at(std::int16_t offset) noexcept {
        return {offset > 0 ? static_cast<std::uint32_t>(offset) : 0};
    }

    /// `frame` is not before `run_start`. A run of no frames ends the track with zeros.
    float read(const void* record, int frame) noexcept {
        if (offset == 0) return 0.0F;
        const Run* run = at_offset<Run>(record, offset);
        while (frame - run_start >= run->total) {
            if (run->total == 0) return 0.0F;
            run_start += run->total;
            offset += static_cast<std::uint32_t>(sizeof(Run) + sizeof(I16) * run->valid);
            run = at_offset<Run>(record, offset);
        }
        return *reinterpret_cast<const I16*>(run + std::min<int>(frame - run_start + 1, run->valid));
    }
};

/// A transform for each frame: an IK rule's errors, or a bone under another parent. With no data, the identity.
struct TransformTrack {
    const PackedTransforms* packed = nullptr;
    const TransformSample* samples = nullptr;
    int frames = 1;

    /// Between frames, and clamped to those that it has.
    [[nodiscard]] Transform at(float frame) const noexcept;
};

}  // namespace mdlrt::source::runtime
