#include "odyssey/animation/rotations.hpp"

#include <mdlrt/internal/simd.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

using detail::Float4;
using detail::Int4;

constexpr float forever = std::numeric_limits<float>::infinity();

struct Quad {
    Float4 x, y, z, w;
};

inline Quad transposed(const Quad& in) noexcept {
    const Float4 low_xz = xsimd::zip_lo(in.x, in.z), high_xz = xsimd::zip_hi(in.x, in.z);
    const Float4 low_yw = xsimd::zip_lo(in.y, in.w), high_yw = xsimd::zip_hi(in.y, in.w);
    return {xsimd::zip_lo(low_xz, low_yw), xsimd::zip_hi(low_xz, low_yw), xsimd::zip_lo(high_xz, high_yw),
            xsimd::zip_hi(high_xz, high_yw)};
}

template <class... Higher>
inline Float4 polynomial(Float4 x, float lowest, Higher... higher) noexcept {
    if constexpr (sizeof...(higher) == 0)
        return Float4(lowest);
    else
        return Float4(lowest) + x * polynomial(x, higher...);
}

// Slerp needs no square root, arc cosine or sine: both of these are smooth in the square of the angle. Each is
// interpolated at Chebyshev nodes, and is within 1e-6 up to a right angle.
inline Float4 angle_squared(Float4 cosine) noexcept {
    const Float4 gap = Float4(1.0F) - cosine;
    return gap * polynomial(gap, 2.00000047F, 0.333287736F, 0.0896019434F, 0.0244833323F, 0.0209522031F,
                            -0.00991156646F, 0.00898615454F);
}

inline Float4 sine_over_angle(Float4 squared) noexcept {
    return polynomial(squared, 0.999999237F, -0.166656765F, 0.00831319141F, -0.000185225393F);
}

inline Quad unpack(Int4 bits) noexcept {
    const auto field = [](Int4 shifted, int mask) {
        const float half = static_cast<float>(mask >> 1);
        return (xsimd::to_float(shifted & Int4(mask)) - Float4(half)) * Float4(1.0F / half);
    };
    Quad quad{field(bits, 2047), field(bits >> 11, 2047), field(bits >> 22, 1023), Float4(0.0F)};
    const Float4 squares = quad.x * quad.x + quad.y * quad.y + quad.z * quad.z;
    quad.w = xsimd::sqrt(xsimd::max(Float4(1.0F) - squares, Float4(0.0F)));
    if (xsimd::any(squares > Float4(1.0F))) {
        const Float4 length = xsimd::sqrt(xsimd::max(squares, Float4(1.0F)));
        quad = {quad.x / length, quad.y / length, quad.z / length, quad.w};
    }
    return quad;
}

/// The first (0) or second (1) key of each lane's interval.
template <bool Packed>
inline Quad read_keys(const RotationLanes& group, std::size_t end) noexcept {
    const auto row = [&](int lane) {
        return group.tracks[lane]->values + (group.intervals[lane] + end) * (Packed ? 1 : 4);
    };
    if constexpr (Packed) {
        const auto word = [&](int lane) { return reinterpret_cast<const I32*>(row(lane))->get(); };
        return unpack(Int4{word(0), word(1), word(2), word(3)});
    } else {
        const auto whole = [&](int lane) {
            float components[4];
            std::memcpy(components, row(lane), sizeof components);
            return Float4::load_unaligned(components);
        };
        return transposed({whole(0), whole(1), whole(2), whole(3)});
    }
}

inline void store(const Quad& quad, Float4 factor, float (&into)[4][4]) noexcept {
    (quad.x * factor).store_aligned(into[0]);
    (quad.y * factor).store_aligned(into[1]);
    (quad.z * factor).store_aligned(into[2]);
    (quad.w * factor).store_aligned(into[3]);
}

struct Interval {
    Float4 start, end, low, high;
};

inline Interval read_times(const RotationLanes& group) noexcept {
    const auto time = [&](int lane, std::size_t end) {
        return group.tracks[lane]->times[group.intervals[lane] + end].get();
    };
    const Float4 start{time(0, 0), time(1, 0), time(2, 0), time(3, 0)};
    const Float4 end{time(0, 1), time(1, 1), time(2, 1), time(3, 1)};
    return {start, end, xsimd::select(start > Float4::load_aligned(group.first_time), start, Float4(-forever)),
            xsimd::select(end < Float4::load_aligned(group.last_time), end, Float4(forever))};
}

/// Playing forward, each track stays in its interval or steps to the next, which takes no branch to find.
inline Interval move_on(RotationLanes& group, float time) noexcept {
    for (int lane = 0; lane < 4; ++lane)
        group.intervals[lane] += static_cast<std::uint32_t>(group.high[lane] < time);
    const Interval stepped = read_times(group);
    if (group.steps && xsimd::all((stepped.low < Float4(time)) & (Float4(time) <= stepped.high))) return stepped;

    for (int lane = 0; lane < 4; ++lane)
        group.intervals[lane] = find_interval(*group.tracks[lane], time);
    Interval found = read_times(group);
    if (!group.steps) found.low = found.high = Float4(forever);
    return found;
}

template <bool Packed>
inline void refresh(RotationLanes& group, float time) noexcept {
    const Interval interval = move_on(group, time);
    interval.low.store_aligned(group.low);
    interval.high.store_aligned(group.high);

    const Quad from = read_keys<Packed>(group, 0), to = read_keys<Packed>(group, 1);
    const Float4 dot = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w;
    const Float4 cosine = xsimd::min(xsimd::abs(dot), Float4(1.0F));
    const Float4 squared = angle_squared(cosine);
    squared.store_aligned(group.angle_squared);
    const Float4 factor = Float4(1.0F) / sine_over_angle(squared);
    store(from, factor ^ (dot & Float4(-0.0F)), group.from);
    store(to, factor, group.to);

    // With no angle between two keys, the game holds the first until the second's time has passed.
    const Float4 start = xsimd::select(cosine < Float4(1.0F), interval.start, interval.end);
    start.store_aligned(group.start);
    (Float4(1.0F) / xsimd::max(interval.end - start, Float4(1e-30F))).store_aligned(group.rate);
}

inline void interpolate(const RotationLanes& group, Float4 time, Transform* nodes) noexcept {
    const Float4 unclamped = (time - Float4::load_aligned(group.start)) * Float4::load_aligned(group.rate);
    const Float4 done = xsimd::min(xsimd::max(unclamped, Float4(0.0F)), Float4(1.0F));
    const Float4 left = Float4(1.0F) - done;
    const Float4 squared = Float4::load_aligned(group.angle_squared);
    const Float4 of_from = left * sine_over_angle(left * left * squared);
    const Float4 of_to = done * sine_over_angle(done * done * squared);
    const auto component = [&](int index) {
        return of_from * Float4::load_aligned(group.from[index]) + of_to * Float4::load_aligned(group.to[index]);
    };
    const Quad result = transposed({component(0), component(1), component(2), component(3)});
    result.x.store_unaligned(&nodes[group.nodes[0]].orientation.x);
    result.y.store_unaligned(&nodes[group.nodes[1]].orientation.x);
    result.z.store_unaligned(&nodes[group.nodes[2]].orientation.x);
    result.w.store_unaligned(&nodes[group.nodes[3]].orientation.x);
}

template <bool Packed>
void sample(std::span<RotationLanes> groups, float time, Transform* nodes) noexcept {
    const Float4 now(time);
    for (RotationLanes& group : groups) {
        if (!xsimd::all((Float4::load_aligned(group.low) < now) & (now <= Float4::load_aligned(group.high))))
            refresh<Packed>(group, time);
    }
    for (const RotationLanes& group : groups)
        interpolate(group, now, nodes);
}

}  // namespace

std::vector<RotationLanes> make_lanes(std::span<const Track> tracks) {
    std::vector<RotationLanes> groups((tracks.size() + 3) / 4);
    for (std::size_t index = 0; index < 4 * groups.size(); ++index) {
        const Track& track = tracks[std::min(index, tracks.size() - 1)];
        RotationLanes& group = groups[index / 4];
        const std::size_t lane = index % 4;
        group.tracks[lane] = &track;
        group.nodes[lane] = track.target.index;
        group.low[lane] = group.high[lane] = forever;
        group.first_time[lane] = track.times[0];
        group.last_time[lane] = track.times[track.last + 1];
        group.steps = group.steps && track.ordered;
    }
    return groups;
}

void sample_rotations(std::span<RotationLanes> groups, bool packed, float time, Transform* nodes) noexcept {
    packed ? sample<true>(groups, time, nodes) : sample<false>(groups, time, nodes);
}

glm::vec4 unpack_rotation(std::uint32_t bits) noexcept {
    glm::vec4 rotation;
    transposed(unpack(Int4(static_cast<std::int32_t>(bits)))).x.store_unaligned(&rotation.x);
    return rotation;
}

std::uint32_t find_interval(const Track& track, float time) noexcept {
    const auto passed = [time](float key) { return key < time; };
    if (!passed(track.times[0])) return 0;
    const F32* const first = track.times + 1;
    const F32* const last = first + track.last;
    if (!track.ordered) return static_cast<std::uint32_t>(std::find_if_not(first, last, passed) - first);
    // A clip that has just looped is in its first interval.
    return passed(*first) ? static_cast<std::uint32_t>(std::partition_point(first, last, passed) - first) : 0;
}

}  // namespace mdlrt::odyssey::runtime
