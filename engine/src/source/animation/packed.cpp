#include "source/animation/packed.hpp"

#include <cassert>

namespace mdlrt::source::runtime {
namespace {

unsigned word(const std::byte* at, int index) noexcept {
    return reinterpret_cast<const U16*>(at)[index];
}

int top_bit(unsigned bits) noexcept {
    return static_cast<int>(bits >> 15);
}

/// As the engine reads one: an infinity is the largest value, and NaN is 0.
float from_animation_half(unsigned bits) noexcept {
    constexpr unsigned infinity = 0x7C00;
    const unsigned magnitude = bits & 0x7FFF;
    if (magnitude > infinity) return 0.0F;
    return from_half(static_cast<std::uint16_t>(magnitude == infinity ? bits - 1 : bits));
}

/// The lowest `width` bits, counted from the middle of their range.
float centred(std::uint64_t bits, int width, float divisor) noexcept {
    const int half = 1 << (width - 1);
    return static_cast<float>(static_cast<int>(bits & (2U * half - 1)) - half) / divisor;
}

/// Adds the fourth component of a unit quaternion.
glm::vec4 completed(const glm::vec3& three, bool negative) noexcept {
    const float left = 1.0F - glm::dot(three, three);
    if (left < 0.0F) return {unit(three), 0.0F};
    return {three, negative ? -std::sqrt(left) : std::sqrt(left)};
}

/// `wide` is the divisor of x and y, and `narrow` that of z.
glm::vec4 read_quaternion48(const std::byte* at, float wide, float narrow) noexcept {
    const unsigned x = word(at, 0), y = word(at, 1), z = word(at, 2);
    return completed({centred(x, 16, wide), centred(y, 16, wide), centred(z, 15, narrow)}, top_bit(z) != 0);
}

glm::vec4 read_quaternion48s(const std::byte* at) noexcept {
    constexpr float divisor = 23168.0F;  // No component but the largest is above the root of a half.
    const unsigned a = word(at, 0), b = word(at, 1), c = word(at, 2);
    const glm::vec4 stored =
        completed({centred(a, 15, divisor), centred(b, 15, divisor), centred(c, 15, divisor)}, top_bit(c) != 0);
    const int first = 2 * top_bit(a) + top_bit(b);
    glm::vec4 q;
    for (int index = 0; index < 4; ++index)
        q[(first + index) % 4] = stored[index];
    return q;
}

glm::vec4 read_quaternion64(const std::byte* at) noexcept {
    constexpr int width = 21;
    constexpr float divisor = 1048576.5F;
    const std::uint64_t bits = *reinterpret_cast<const Unaligned<std::uint64_t>*>(at);
    const auto field = [&](int index) { return centred(bits >> index * width, width, divisor); };
    return completed({field(0), field(1), field(2)}, bits >> 3 * width != 0);
}

Transform sample_of(const TransformTrack& track, int frame) noexcept {
    if (track.samples != nullptr)
        return rigid(finite(track.samples[frame].position), unit(track.samples[frame].rotation.get()));
    if (track.packed == nullptr) return {};
    const auto value = [&](int index) {
        return TrackCursor::at(track.packed->offsets[index]).read(track.packed, frame) * track.packed->scales[index];
    };
    return rigid(finite({value(0), value(1), value(2)}), from_euler(finite({value(3), value(4), value(5)})));
}

}  // namespace

glm::vec3 read_position(Packing packing, const std::byte* at) noexcept {
    if (packing == Packing::vector96) return finite(*reinterpret_cast<const Vec3*>(at));
    return {from_animation_half(word(at, 0)), from_animation_half(word(at, 1)), from_animation_half(word(at, 2))};
}

glm::quat read_rotation(Packing packing, const std::byte* at) noexcept {
    assert(packing >= Packing::quaternion48);
    const glm::vec4 q = packing == Packing::quaternion64    ? read_quaternion64(at)
                        : packing == Packing::quaternion48s ? read_quaternion48s(at)
                        : packing == Packing::quaternion48  ? read_quaternion48(at, 32768.0F, 16384.0F)
                                                            : read_quaternion48(at, 32768.5F, 16384.5F);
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
    if (flags & frame_flag::constant_rotation48) parts.rotation = Packing::quaternion48_late;
    if (flags & frame_flag::constant_position96) parts.position = Packing::vector96;
    if (flags & frame_flag::constant_position48) parts.position = Packing::vector48;
    return parts;
}

BoneParts BoneParts::of_frames(std::uint8_t flags) noexcept {
    BoneParts parts;
    if (flags & frame_flag::rotation48s) parts.rotation = Packing::quaternion48s;
    if (flags & frame_flag::rotation48) parts.rotation = Packing::quaternion48_late;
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
