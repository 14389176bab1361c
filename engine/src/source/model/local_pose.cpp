#include "source/model/local_pose.hpp"

#include "base/vector_transform.hpp"

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <numbers>

namespace mdlrt::source::runtime {
namespace {

using simd::Float4, simd::Int4, simd::Mask4;

/// The rotations of four bones.
using Quat4 = simd::Float4x4;

/// Added to a squared length, so that its reciprocal is finite.
constexpr float least_square = 1e-30F;
/// Slerp keeps the cosine within this, so that the angle between two rotations is never 0.
constexpr float largest_cosine = 0.999999F;

/// Where a group's rotations begin, after its positions.
constexpr std::size_t rotations = LocalPose::slot(0, LocalPose::rotation_x);

inline Quat4 load_rotations(const float* group) noexcept {
    const float* const x = group + rotations;
    return {simd::load(x), simd::load(x + 4), simd::load(x + 8), simd::load(x + 12)};
}

inline void store_rotations(const Quat4& q, float* group) noexcept {
    float* const x = group + rotations;
    simd::store(q.x, x);
    simd::store(q.y, x + 4);
    simd::store(q.z, x + 8);
    simd::store(q.w, x + 12);
}

inline Quat4 normalised(const Quat4& q) noexcept {
    return q * (Float4(1.0F) / simd::sqrt(simd::dot(q, q) + least_square));
}

/// The sign bits that bring two rotations with this dot product into one hemisphere.
inline Float4 flips_for(const Float4& cosine, std::span<const float> keep_signs, std::size_t group) noexcept {
    const Float4 flips = simd::sign_bits(cosine);
    if (keep_signs.empty()) return flips;
    assert(4 * (group + 1) <= keep_signs.size());
    return simd::select(simd::load(&keep_signs[4 * group]) == Float4(0.0F), flips, Float4(0.0F));
}

struct SineCosine {
    Float4 sine, cosine;
};

/// Taylor's series within a quarter turn of the nearest multiple of pi: good to 2e-7 for the angles of a skeleton,
/// and several times as fast as a routine that must be exact for any.
inline SineCosine sine_cosine(const Float4& angle) noexcept {
    constexpr float rounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the lowest bits.
    constexpr float pi_high = 3.140625F;  // Of so few bits that its multiples are exact.
    constexpr int sign_bit = 31;
    constexpr auto pi_low = static_cast<float>(std::numbers::pi - pi_high);
    const Float4 rounded = angle * std::numbers::inv_pi_v<float> + rounder;
    const Float4 half_turns = rounded - rounder;
    const Float4 flip = std::bit_cast<Float4>(std::bit_cast<Int4>(rounded) << sign_bit);  // An odd count negates both.

    const Float4 x = angle - half_turns * pi_high - half_turns * pi_low;
    const Float4 s = x * x;
    // The divisors are the factorials from 3 to 12.
    const Float4 odd = (((s * (-1.0F / 39916800) + 1.0F / 362880) * s - 1.0F / 5040) * s + 1.0F / 120) * s - 1.0F / 6;
    const Float4 even =
        (((s * (1.0F / 479001600) - 1.0F / 3628800) * s + 1.0F / 40320) * s - 1.0F / 720) * s + 1.0F / 24;
    return {(x + x * s * odd) ^ flip, ((even * s - 0.5F) * s + 1.0F) ^ flip};
}

/// About x, then y, then z, in radians.
inline Quat4 from_eulers(const Quat4& angles) noexcept {
    const auto [sx, cx] = sine_cosine(angles.x * 0.5F);
    const auto [sy, cy] = sine_cosine(angles.y * 0.5F);
    const auto [sz, cz] = sine_cosine(angles.z * 0.5F);
    const Float4 sc = sx * cy, cs = cx * sy, cc = cx * cy, ss = sx * sy;
    return {sc * cz - cs * sz, cs * cz + sc * sz, cc * sz - ss * cz, cc * cz + ss * sz};
}

Quat4 slerp(const Quat4& from, const Quat4& to, const Float4& t, std::span<const float> keep_signs,
            std::size_t group) noexcept {
    const Float4 cosine = simd::dot(from, to);
    const Float4 flips = flips_for(cosine, keep_signs, group);
    // Normalising takes the place of the division by the angle's sine, so a tiny angle needs no other formula.
    const Float4 angle = simd::acos(simd::clamp(cosine ^ flips, -largest_cosine, largest_cosine));
    return normalised(from * sine_cosine(angle - angle * t).sine + to * (sine_cosine(angle * t).sine ^ flips));
}

}  // namespace

LocalPose::LocalPose(std::size_t bones) : values_(padded(bones) * components) {
    reset();
}

void LocalPose::reset() noexcept {
    std::fill(values_.begin(), values_.end(), 0.0F);
    for (std::size_t group = 0; group < groups(); ++group)
        std::fill_n(&values_[slot(4 * group, rotation_w)], 4, 1.0F);
}

void resolve_eulers(const LocalPose& keys, LocalPose& out) noexcept {
    assert(keys.groups() == out.groups());
    const float* from = keys.data();
    float* to = out.data();
    for (std::size_t left = keys.groups(); left > 0;
         --left, from += LocalPose::group_size, to += LocalPose::group_size) {
        for (std::size_t axis = 0; axis < rotations; axis += 4)
            simd::store(simd::load(from + axis), to + axis);
        const Quat4 stored = load_rotations(from);
        const Mask4 is_euler = stored.w == Float4(LocalPose::euler_mark);
        store_rotations(simd::any(is_euler) ? simd::select(is_euler, from_eulers(stored), stored) : stored, to);
    }
}

void mix(const LocalPose& from, const LocalPose& to, float t, std::span<const float> keep_signs,
         LocalPose& out) noexcept {
    assert(from.groups() == out.groups() && to.groups() == out.groups());
    const Float4 of_a(1.0F - t), of_b(t);
    const float *a = from.data(), *b = to.data();
    float* result = out.data();
    for (std::size_t group = 0, groups = out.groups(); group < groups; ++group) {
        for (std::size_t axis = 0; axis < rotations; axis += 4)
            simd::store(simd::load(a + axis) * of_a + simd::load(b + axis) * of_b, result + axis);
        const Quat4 p = load_rotations(a), q = load_rotations(b);
        store_rotations(normalised(p * of_a + q * (of_b ^ flips_for(simd::dot(p, q), keep_signs, group))), result);
        a += LocalPose::group_size, b += LocalPose::group_size, result += LocalPose::group_size;
    }
}

// A layer that replaces is interpolated with the pose. A delta is interpolated with no rotation, and then multiplied
// in. Most groups have only weights of 0 or 1, and need no slerp.
void merge(Merge how, const LocalPose& layer, float weight, std::span<const float> weights,
           std::span<const float> keep_signs, LocalPose& pose) noexcept {
    assert(layer.groups() == pose.groups() && weights.size() >= 4 * pose.groups());
    const Float4 zero(0.0F), one(1.0F);
    for (std::size_t group = 0, groups = pose.groups(); group < groups; ++group) {
        const Float4 w = simd::load(&weights[4 * group]) * weight;
        const Mask4 touched = w > zero;
        if (!simd::any(touched)) continue;
        const float* const from = layer.data() + group * LocalPose::group_size;
        float* const into = pose.data() + group * LocalPose::group_size;

        const Float4 kept = how == Merge::replace ? one - w : one;
        for (std::size_t axis = 0; axis < rotations; axis += 4)
            simd::store(simd::load(into + axis) * kept + simd::load(from + axis) * w, into + axis);

        const Quat4 old = load_rotations(into);
        Quat4 turn = load_rotations(from);
        if (simd::any(touched & (w != one))) {
            turn = how == Merge::replace ? slerp(old, turn, w, keep_signs, group)
                                         : slerp({zero, zero, zero, one}, turn, w, {}, group);
        }
        if (how != Merge::replace)
            turn = how == Merge::delta_after ? simd::multiply(old, turn) : simd::multiply(turn, old);
        store_rotations(simd::select(touched, turn, old), into);
    }
}

void unpack(const LocalPose& pose, std::span<Transform> out) noexcept {
    assert(out.size() <= 4 * pose.groups());
    const float* group = pose.data();
    std::size_t bone = 0;
    for (; bone + 4 <= out.size(); bone += 4, group += LocalPose::group_size) {
        const auto places =
            simd::transpose({simd::load(group), simd::load(group + 4), simd::load(group + 8), Float4(1.0F)});
        const auto turns = simd::transpose(load_rotations(group));
        detail::store_transform({places.x, turns.x}, out[bone]);
        detail::store_transform({places.y, turns.y}, out[bone + 1]);
        detail::store_transform({places.z, turns.z}, out[bone + 2]);
        detail::store_transform({places.w, turns.w}, out[bone + 3]);
    }
    for (; bone < out.size(); ++bone)
        out[bone] = pose.get(bone);
}

void concatenate(std::span<const std::int16_t> parents, std::size_t first, std::size_t last,
                 std::span<Transform> bones) noexcept {
    assert(last <= parents.size() && last <= bones.size());
    for (std::size_t bone = first; bone < last; ++bone) {
        if (parents[bone] < 0) continue;
        assert(static_cast<std::size_t>(parents[bone]) < bone);
        const detail::VectorTransform parent = detail::load_transform(bones[parents[bone]]);
        detail::store_transform(detail::concatenate(parent, detail::load_transform(bones[bone])), bones[bone]);
    }
}

// An infinity or a NaN anywhere stays in the sum, and only a finite number times 0 is 0.
bool all_finite(std::span<const Transform> bones) noexcept {
    Float4 sum(0.0F);
    for (const Transform& bone : bones) {
        const auto [place, turn] = detail::load_transform(bone);
        sum += place + turn;
    }
    return simd::all(sum * Float4(0.0F) == Float4(0.0F));
}

}  // namespace mdlrt::source::runtime
