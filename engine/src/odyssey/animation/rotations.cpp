// A group of four tracks is sampled in two steps. `refresh` runs only when some track has left its pair of keys: it
// finds the new pairs, and works out all that depends on them alone. `slerp_keys` runs at every sample, and is a
// slerp of a few multiplications with no branch.
#include "odyssey/animation/rotations.hpp"

#include <mdlrt/internal/simd.hpp>

#include <algorithm>
#include <cassert>

namespace mdlrt::odyssey::runtime {
namespace {

using simd::Float4, simd::Float4x4, simd::Int4;

constexpr float forever = RotationLanes::forever;

/// The least time between two keys, so that its reciprocal is finite.
constexpr float shortest_interval = 1e-30F;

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

template <int First, int Width>
inline Float4 unpack_field(Int4 bits) noexcept {
    constexpr int mask = (1 << Width) - 1;
    constexpr auto half = static_cast<float>(mask >> 1);
    const Int4 shifted = First == 0 ? bits : bits >> First;
    return (simd::to_float(shifted & Int4(mask)) - Float4(half)) * Float4(1.0F / half);
}

// A packed key holds x, y and z in 11, 11 and 10 bits, from the lowest up, each spread evenly over -1 to 1. Its w is
// what makes the length 1; where the three are too long already, they are shortened and w is 0.
MDLRT_ALWAYS_INLINE Float4x4 unpack(Int4 bits) noexcept {
    Float4x4 keys{unpack_field<0, 11>(bits), unpack_field<11, 11>(bits), unpack_field<22, 10>(bits), Float4(0.0F)};
    const Float4 squares = keys.x * keys.x + keys.y * keys.y + keys.z * keys.z;
    keys.w = simd::sqrt(simd::max(Float4(1.0F) - squares, Float4(0.0F)));
    if (simd::any(squares > Float4(1.0F))) {
        const Float4 length = simd::sqrt(simd::max(squares, Float4(1.0F)));
        keys = {keys.x / length, keys.y / length, keys.z / length, keys.w};
    }
    return keys;
}

/// The first (0) or second (1) key of each lane's interval.
template <bool Packed>
MDLRT_ALWAYS_INLINE Float4x4 read_keys(const TrackGroup& group, const RotationLanes& lanes, std::size_t end) noexcept {
    constexpr std::size_t words_per_key = Packed ? 1 : 4;
    const auto row = [&](int lane) { return group.values[lane] + (lanes.intervals[lane] + end) * words_per_key; };
    if constexpr (Packed) {
        const auto word = [&](int lane) { return reinterpret_cast<const I32*>(row(lane))->get(); };
        return unpack(Int4{word(0), word(1), word(2), word(3)});
    } else {
        const auto whole = [&](int lane) { return simd::load_bytes<float>(row(lane)); };
        return simd::transpose({whole(0), whole(1), whole(2), whole(3)});
    }
}

inline void store_keys(const Float4x4& keys, float (&into)[4][4]) noexcept {
    simd::store_aligned(keys.x, into[0]);
    simd::store_aligned(keys.y, into[1]);
    simd::store_aligned(keys.z, into[2]);
    simd::store_aligned(keys.w, into[3]);
}

struct Interval {
    Float4 start, end;  ///< The times of its two keys.
    Float4 low, high;   ///< The same, but a track's first and last intervals go on for ever.
};

inline Interval read_times(const TrackGroup& group, const RotationLanes& lanes) noexcept {
    const auto time = [&](int lane, std::size_t end) { return group.times[lane][lanes.intervals[lane] + end].get(); };
    const Float4 start{time(0, 0), time(1, 0), time(2, 0), time(3, 0)};
    const Float4 end{time(0, 1), time(1, 1), time(2, 1), time(3, 1)};
    return {start, end, simd::select(start > simd::load_aligned(group.first_time), start, Float4(-forever)),
            simd::select(end < simd::load_aligned(group.last_time), end, Float4(forever))};
}

/// Playing forward, each track stays in its interval or steps to the next, which takes no branch to find.
inline Interval move_on(const Track* tracks, const TrackGroup& group, RotationLanes& lanes, float time) noexcept {
    for (int lane = 0; lane < 4; ++lane)
        lanes.intervals[lane] += static_cast<std::uint32_t>(lanes.high[lane] < time);
    const Interval stepped = read_times(group, lanes);
    if (group.steps && simd::all((stepped.low < Float4(time)) & (Float4(time) <= stepped.high))) return stepped;

    for (int lane = 0; lane < 4; ++lane)
        lanes.intervals[lane] = find_interval(tracks[group.tracks[lane]], time);
    Interval found = read_times(group, lanes);
    if (!group.steps) found.low = found.high = Float4(forever);
    return found;
}

template <bool Packed>
inline void refresh(const Track* tracks, const TrackGroup& group, RotationLanes& lanes, float time) noexcept {
    const Interval interval = move_on(tracks, group, lanes, time);
    simd::store_aligned(interval.low, lanes.low);
    simd::store_aligned(interval.high, lanes.high);

    const Float4x4 from = read_keys<Packed>(group, lanes, 0), to = read_keys<Packed>(group, lanes, 1);
    const Float4 dot = simd::dot(from, to);
    const Float4 cosine = simd::min(simd::abs(dot), Float4(1.0F));
    const Float4 squared = angle_squared(cosine);
    simd::store_aligned(squared, lanes.angle_squared);
    const Float4 factor = Float4(1.0F) / sine_over_angle(squared);
    store_keys(from * (factor ^ simd::sign_bits(dot)), lanes.from);
    store_keys(to * factor, lanes.to);

    // With no angle between two keys, the game holds the first until the second's time has passed.
    const Float4 start = simd::select(cosine < Float4(1.0F), interval.start, interval.end);
    simd::store_aligned(start, lanes.start);
    simd::store_aligned(Float4(1.0F) / simd::max(interval.end - start, Float4(shortest_interval)), lanes.rate);
}

inline void slerp_keys(const TrackGroup& group, const RotationLanes& lanes, Float4 time, Transform* nodes) noexcept {
    const Float4 unclamped = (time - simd::load_aligned(lanes.start)) * simd::load_aligned(lanes.rate);
    const Float4 done = simd::clamp(unclamped, 0.0F, 1.0F);
    const Float4 left = Float4(1.0F) - done;
    const Float4 squared = simd::load_aligned(lanes.angle_squared);
    const Float4 of_from = left * sine_over_angle(left * left * squared);
    const Float4 of_to = done * sine_over_angle(done * done * squared);
    const auto component = [&](int index) {
        return of_from * simd::load_aligned(lanes.from[index]) + of_to * simd::load_aligned(lanes.to[index]);
    };
    const Float4x4 result = simd::transpose({component(0), component(1), component(2), component(3)});
    simd::store(result.x, nodes[group.nodes[0]].orientation);
    simd::store(result.y, nodes[group.nodes[1]].orientation);
    simd::store(result.z, nodes[group.nodes[2]].orientation);
    simd::store(result.w, nodes[group.nodes[3]].orientation);
}

template <bool Packed>
void sample(const Rotations& rotations, std::span<RotationLanes> all_lanes, float time, Transform* nodes) noexcept {
    const Float4 now(time);
    const TrackGroup* group = rotations.groups.data();
    for (RotationLanes& lanes : all_lanes) {
        if (!simd::all((simd::load_aligned(lanes.low) < now) & (now <= simd::load_aligned(lanes.high))))
            refresh<Packed>(rotations.tracks.data(), *group, lanes, time);
        ++group;
    }
    group = rotations.groups.data();
    for (const RotationLanes& lanes : all_lanes)
        slerp_keys(*group++, lanes, now, nodes);
}

}  // namespace

void sample_rotations(const Rotations& rotations, std::span<RotationLanes> lanes, float time,
                      Transform* nodes) noexcept {
    assert(lanes.size() <= rotations.groups.size());
    (rotations.packed ? sample<true> : sample<false>)(rotations, lanes, time, nodes);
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
