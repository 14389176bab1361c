#include "source/model/local_pose.hpp"

#include <mdlrt/internal/simd.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <numbers>

namespace mdlrt::source::runtime {
namespace {

using detail::Float4;
using detail::Int4;
using Mask4 = Float4::batch_bool_type;

// A transform is read and written as two vectors: x, y, z, scale, and then x, y, z, w.
static_assert(sizeof(Transform) == 32 && offsetof(Transform, orientation) == 16 && offsetof(glm::quat, w) == 12);

const float* floats_of(const Transform& transform) noexcept {
    return reinterpret_cast<const float*>(&transform);
}

float* floats_of(Transform& transform) noexcept {
    return reinterpret_cast<float*>(&transform);
}

inline Float4 load(const float* at) noexcept {
    return Float4::load_unaligned(at);
}

/// The rotations of four bones.
struct Quat4 {
    Float4 x, y, z, w;
};

constexpr std::size_t rotations = LocalPose::slot(0, LocalPose::rotation_x);

inline Quat4 load_rotations(const float* group) noexcept {
    const float* const x = group + rotations;
    return {load(x), load(x + 4), load(x + 8), load(x + 12)};
}

inline void store_rotations(const Quat4& q, float* group) noexcept {
    float* const x = group + rotations;
    q.x.store_unaligned(x);
    q.y.store_unaligned(x + 4);
    q.z.store_unaligned(x + 8);
    q.w.store_unaligned(x + 12);
}

inline Quat4 choose(const Mask4& mask, const Quat4& yes, const Quat4& no) noexcept {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z), select(mask, yes.w, no.w)};
}

inline Float4 dot(const Quat4& a, const Quat4& b) noexcept {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

inline Quat4 operator*(const Quat4& a, const Quat4& b) noexcept {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

inline Quat4 normalised_sum(const Quat4& a, const Float4& of_a, const Quat4& b, const Float4& of_b) noexcept {
    const Quat4 sum{a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b, a.w * of_a + b.w * of_b};
    const Float4 scale = Float4(1.0F) / sqrt(dot(sum, sum) + 1e-30F);
    return {sum.x * scale, sum.y * scale, sum.z * scale, sum.w * scale};
}

/// The sign bits that bring two rotations with this dot product into one hemisphere.
inline Float4 flips_for(const Float4& cosine, std::span<const float> keep_signs, std::size_t group) noexcept {
    const Float4 flips = cosine & Float4(-0.0F);
    return keep_signs.empty() ? flips : select(load(&keep_signs[4 * group]) == Float4(0.0F), flips, Float4(0.0F));
}

struct SineCosine {
    Float4 sine, cosine;
};

/// Taylor's series within a quarter turn of the nearest multiple of pi: good to 2e-7 for the angles of a skeleton,
/// and several times as fast as a routine that must be exact for any.
inline SineCosine sine_cosine(const Float4& angle) noexcept {
    constexpr float rounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the lowest bits.
    constexpr float pi_high = 3.140625F;
    constexpr auto pi_low = static_cast<float>(std::numbers::pi - pi_high);
    const Float4 rounded = angle * std::numbers::inv_pi_v<float> + rounder;
    const Float4 half_turns = rounded - rounder;
    const Float4 flip = xsimd::bitwise_cast<Float4>(xsimd::bitwise_cast<Int4>(rounded) << 31);

    const Float4 x = angle - half_turns * pi_high - half_turns * pi_low;
    const Float4 s = x * x;
    const Float4 odd = (((s * (-1.0F / 39916800) + 1.0F / 362880) * s - 1.0F / 5040) * s + 1.0F / 120) * s - 1.0F / 6;
    const Float4 even =
        (((s * (1.0F / 479001600) - 1.0F / 3628800) * s + 1.0F / 40320) * s - 1.0F / 720) * s + 1.0F / 24;
    return {(x + x * s * odd) ^ flip, ((even * s - 0.5F) * s + 1.0F) ^ flip};
}

inline Quat4 from_eulers(const Quat4& angles) noexcept {
    const auto [sx, cx] = sine_cosine(angles.x * 0.5F);
    const auto [sy, cy] = sine_cosine(angles.y * 0.5F);
    const auto [sz, cz] = sine_cosine(angles.z * 0.5F);
    const Float4 sc = sx * cy, cs = cx * sy, cc = cx * cy, ss = sx * sy;
    return {sc * cz - cs * sz, cs * cz + sc * sz, cc * sz - ss * cz, cc * cz + ss * sz};
}

Quat4 slerp(const Quat4& from, const Quat4& to, const Float4& t, std::span<const float> keep_signs,
            std::size_t group) noexcept {
    const Float4 cosine = dot(from, to);
    const Float4 flips = flips_for(cosine, keep_signs, group);
    // Normalising takes the place of the division by the angle's sine, so a tiny angle needs no other formula.
    const Float4 angle = acos(clip(cosine ^ flips, Float4(-0.999999F), Float4(0.999999F)));
    return normalised_sum(from, sine_cosine(angle - angle * t).sine, to, sine_cosine(angle * t).sine ^ flips);
}

inline std::array<Float4, 4> transpose(const Quat4& rows) noexcept {
    const Float4 a = zip_lo(rows.x, rows.z), b = zip_lo(rows.y, rows.w);
    const Float4 c = zip_hi(rows.x, rows.z), d = zip_hi(rows.y, rows.w);
    return {zip_lo(a, b), zip_hi(a, b), zip_lo(c, d), zip_hi(c, d)};
}

template <std::uint32_t... Lanes>
inline Float4 pick(const Float4& from) noexcept {
    return swizzle(from, xsimd::batch_constant<xsimd::batch<std::uint32_t, detail::Arch128>, Lanes...>{});
}

inline Float4 cross(const Float4& a, const Float4& b) noexcept {
    return pick<1, 2, 0, 3>(a * pick<1, 2, 0, 3>(b) - pick<1, 2, 0, 3>(a) * b);
}

/// `child = parent * child`, with one transform across the lanes.
inline void place_under(const Transform& parent, Transform& child) noexcept {
    const Float4 origin = load(floats_of(parent)), a = load(floats_of(parent) + 4);
    const Float4 offset = load(floats_of(child)), b = load(floats_of(child) + 4);
    const Float4 w = pick<3, 3, 3, 3>(a);

    // Scaling comes last, so that down a chain of bones little has to wait for the parent's position.
    const Float4 across = cross(a * Float4{2.0F, 2.0F, 2.0F, 0.0F}, offset);
    const Float4 turned = offset + w * across + cross(a, across);
    (turned * pick<3, 3, 3, 3>(origin) + origin * Float4{1.0F, 1.0F, 1.0F, 0.0F}).store_unaligned(floats_of(child));

    const Float4 sum = pick<0, 1, 2, 0>(a) * pick<3, 3, 3, 0>(b) + pick<1, 2, 0, 1>(a) * pick<2, 0, 1, 1>(b);
    const Float4 rest = w * b - pick<2, 0, 1, 2>(a) * pick<1, 2, 0, 2>(b);
    (rest + (sum ^ Float4{0.0F, 0.0F, 0.0F, -0.0F})).store_unaligned(floats_of(child) + 4);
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
    const float* from = keys.data();
    float* to = out.data();
    for (std::size_t left = keys.groups(); left > 0;
         --left, from += LocalPose::group_size, to += LocalPose::group_size) {
        for (std::size_t axis = 0; axis < rotations; axis += 4)
            load(from + axis).store_unaligned(to + axis);
        const Quat4 stored = load_rotations(from);
        const Mask4 is_euler = stored.w == Float4(LocalPose::euler_mark);
        store_rotations(any(is_euler) ? choose(is_euler, from_eulers(stored), stored) : stored, to);
    }
}

void mix(const LocalPose& from, const LocalPose& to, float t, std::span<const float> keep_signs,
         LocalPose& out) noexcept {
    const Float4 of_a(1.0F - t), of_b(t);
    const float *a = from.data(), *b = to.data();
    float* result = out.data();
    for (std::size_t group = 0, groups = out.groups(); group < groups; ++group) {
        for (std::size_t axis = 0; axis < rotations; axis += 4)
            (load(a + axis) * of_a + load(b + axis) * of_b).store_unaligned(result + axis);
        const Quat4 p = load_rotations(a), q = load_rotations(b);
        store_rotations(normalised_sum(p, of_a, q, of_b ^ flips_for(dot(p, q), keep_signs, group)), result);
        a += LocalPose::group_size, b += LocalPose::group_size, result += LocalPose::group_size;
    }
}

void merge(Merge how, const LocalPose& layer, float weight, std::span<const float> weights,
           std::span<const float> keep_signs, LocalPose& pose) noexcept {
    const Float4 zero(0.0F), one(1.0F);
    for (std::size_t group = 0, groups = pose.groups(); group < groups; ++group) {
        const Float4 w = load(&weights[4 * group]) * weight;
        const Mask4 touched = w > zero;
        if (!any(touched)) continue;
        const float* const from = layer.data() + group * LocalPose::group_size;
        float* const into = pose.data() + group * LocalPose::group_size;

        const Float4 kept = how == Merge::replace ? one - w : one;
        for (std::size_t axis = 0; axis < rotations; axis += 4)
            (load(into + axis) * kept + load(from + axis) * w).store_unaligned(into + axis);

        const Quat4 old = load_rotations(into);
        Quat4 turn = load_rotations(from);
        if (any(touched & (w != one))) {
            turn = how == Merge::replace ? slerp(old, turn, w, keep_signs, group)
                                         : slerp({zero, zero, zero, one}, turn, w, {}, group);
        }
        if (how != Merge::replace) turn = how == Merge::delta_after ? old * turn : turn * old;
        store_rotations(choose(touched, turn, old), into);
    }
}

void unpack(const LocalPose& pose, std::span<Transform> out) noexcept {
    const float* group = pose.data();
    std::size_t bone = 0;
    for (; bone + 4 <= out.size(); bone += 4, group += LocalPose::group_size) {
        const auto positions = transpose({load(group), load(group + 4), load(group + 8), Float4(1.0F)});
        const auto turns = transpose(load_rotations(group));
        for (std::size_t lane = 0; lane < 4; ++lane) {
            positions[lane].store_unaligned(floats_of(out[bone + lane]));
            turns[lane].store_unaligned(floats_of(out[bone + lane]) + 4);
        }
    }
    for (; bone < out.size(); ++bone)
        out[bone] = pose.get(bone);
}

void concatenate(std::span<const std::int16_t> parents, std::size_t first, std::size_t last,
                 std::span<Transform> bones) noexcept {
    for (std::size_t bone = first; bone < last; ++bone) {
        if (parents[bone] >= 0) place_under(bones[parents[bone]], bones[bone]);
    }
}

bool all_finite(std::span<const Transform> bones) noexcept {
    Float4 sum(0.0F);
    for (const Transform& bone : bones)
        sum += load(floats_of(bone)) + load(floats_of(bone) + 4);
    return all(sum * Float4(0.0F) == Float4(0.0F));
}

}  // namespace mdlrt::source::runtime
