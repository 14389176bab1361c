// Samples orientation tracks four at a time, one in each lane of a vector.
#pragma once

#include "odyssey/animation/bound_clip.hpp"

#include <limits>

namespace mdlrt::odyssey::runtime {

/// What a `TrackGroup` needs from its present pairs of keys. It is worked out again only when a track moves on.
struct alignas(16) RotationLanes {
    static constexpr float forever = std::numeric_limits<float>::infinity();

    /// It holds while low < time <= high, and so at first for no time.
    float low[4] = {forever, forever, forever, forever}, high[4] = {forever, forever, forever, forever};
    float start[4], rate[4];  ///< The fraction of the way is (time - start) x rate.
    float angle_squared[4];
    float from[4][4], to[4][4];  ///< By component. On one side of the sphere, and divided by sin(angle) / angle.
    std::uint32_t intervals[4] = {};
};

/// Writes the orientation of each track's node, for as many of the groups as there are `lanes`.
void sample_rotations(const Rotations& rotations, std::span<RotationLanes> lanes, float time,
                      Transform* nodes) noexcept;

/// The interval that ends at the first key not before `time`, or else the last.
std::uint32_t find_interval(const Track& track, float time) noexcept;

}  // namespace mdlrt::odyssey::runtime
