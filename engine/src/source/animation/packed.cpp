#include "source/animation/packed.hpp"

namespace mdlrt::source::runtime {
namespace {

unsigned word(const std::byte* at, int index) noexcept {
    return reinterpret_cast<const U16*>(at)[index];
}

/// As the engine reads one: an infinity is the largest value, and NaN is 0.
float from_half(unsigned bits) noexcept {
    constexpr unsigned infinity = 0x7C00;
    const unsigned magnitude = bits & 0x7FFF;
    if (magnitude > infinity) return 0.0F;
    const float value = std::bit_cast<float>(std::min(magnitude, infinity - 1) << 13) * 0x1p112F;
    return (bits & 0x8000) != 0 ? -value : value;
}

float centred(std::uint64_t bits, int width, float range) noexcept {
    const int half = 1 << (width - 1);
    return static_cast<float>(static_cast<int>(bits & (2U * half - 1)) - half) / range;
}

/// Adds the fourth component of a unit quaternion.
glm::vec4 completed(const glm::vec3& three, bool negative) noexcept {
    const float left = 1.0F - glm::dot(three, three);
    if (left < 0.0F) return {unit(three), 0.0F};
    return {three, negative ? -std::sqrt(left) : std::sqrt(left)};
}

Transform sample_of(const TransformTrack& track, int frame) noexcept {
    if (track.samples != nullptr)
        return rigid(finite(track.samples[frame].position), unit(track.samples[frame].rotation.get()));
    glm::vec3 parts[2] = {};
    for (int index = 0; track.packed != nullptr && index < 6; ++index) {
        const int offset = track.packed->offsets[index];
        if (offset <= 0) continue;
        parts[index / 3][index % 3] =
            TrackCursor{at_offset<Run>(track.packed, offset)}.read(frame) * track.packed->scales[index];
    }
    return rigid(finite(parts[0]), from_euler(finite(parts[1])));
}

}  // namespace

glm::vec3 read_position(Packing packing, const std::byte* at) noexcept {
    if (packing == Packing::vector96) return finite(*reinterpret_cast<const Vec3*>(at));
    return {from_half(word(at, 0)), from_half(word(at, 1)), from_half(word(at, 2))};
}

glm::quat read_rotation(Packing packing, const std::byte* at) noexcept {
    const unsigned a = word(at, 0), b = word(at, 1), c = word(at, 2);
    glm::vec4 q;
    if (packing == Packing::quaternion64) {
        constexpr float range = 1048576.5F;
        const std::uint64_t bits = *reinterpret_cast<const Unaligned<std::uint64_t>*>(at);
        q = completed({centred(bits, 21, range), centred(bits >> 21, 21, range), centred(bits >> 42, 21, range)},
                      bits >> 63 != 0);
    } else if (packing == Packing::quaternion48) {
        q = completed({centred(a, 16, 32768.0F), centred(b, 16, 32768.0F), centred(c, 15, 16384.0F)}, c >> 15 != 0);
    } else {
        constexpr float range = 23168.0F;
        const glm::vec4 stored =
            completed({centred(a, 15, range), centred(b, 15, range), centred(c, 15, range)}, c >> 15 != 0);
        const auto first = static_cast<int>(2 * (a >> 15) + (b >> 15));
        for (int index = 0; index < 4; ++index)
            q[(first + index) % 4] = stored[index];
    }
    return {q.w, glm::vec3{q}};
}

BoneParts BoneParts::of_tracks(std::uint8_t flags) noexcept {
    BoneParts parts;
    if (flags & track_flag::rotation_tracks) parts.rotation = Packing::tracks;
    if (flags & track_flag::constant_rotation64) parts.rotation = Packing::quaternion64;
    if (flags & track_flag::constant_rotation48) parts.rotation = Packing::quaternion48;
    if (flags & track_flag::position_tracks) parts.position = Packing::tracks;
    if (flags & track_flag::constant_position) parts.position = Packing::vector48;
    return parts;
}

BoneParts BoneParts::of_constants(std::uint8_t flags) noexcept {
    BoneParts parts;
    if (flags & frame_flag::constant_rotation48s) parts.rotation = Packing::quaternion48s;
    if (flags & frame_flag::constant_rotation48) parts.rotation = Packing::quaternion48;
    if (flags & frame_flag::constant_position96) parts.position = Packing::vector96;
    if (flags & frame_flag::constant_position48) parts.position = Packing::vector48;
    return parts;
}

BoneParts BoneParts::of_frames(std::uint8_t flags) noexcept {
    BoneParts parts;
    if (flags & frame_flag::rotation48s) parts.rotation = Packing::quaternion48s;
    if (flags & frame_flag::rotation48) parts.rotation = Packing::quaternion48;
    if (flags & frame_flag::position96) parts.position = Packing::vector96;
    if (flags & frame_flag::position48) parts.position = Packing::vector48;
    return parts;
}

Transform TransformTrack::at(float frame) const noexcept {
    const auto whole = static_cast<int>(detail::index_from(frame, frames));
    const float fraction = bounded(frame - static_cast<float>(whole), 0.0F, 1.0F);
    const Transform before = sample_of(*this, whole);
    if (fraction <= negligible || whole + 1 == frames) return before;
    const Transform after = sample_of(*this, whole + 1);
    return rigid(before.position + (after.position - before.position) * fraction,
                 nlerp(before.orientation, after.orientation, fraction));
}

}  // namespace mdlrt::source::runtime
