// Samples orientation tracks four at a time, one in each lane of a vector.
#pragma once

#include "odyssey/animation/bound_clip.hpp"

namespace mdlrt::odyssey::runtime {

/// What four tracks need from their present pairs of keys. It is worked out again only when one of them moves on.
struct alignas(16) RotationLanes {
    float low[4], high[4];              ///< It holds while low < time <= high.
    float first_time[4], last_time[4];  ///< Of the whole track.
    float start[4], rate[4];            ///< The fraction of the way is (time - start) x rate.
    float angle_squared[4];
    float from[4][4], to[4][4];  ///< By component. On one side of the sphere, and divided by sin(angle) / angle.
    std::uint32_t intervals[4] = {};
    std::uint32_t nodes[4] = {};
    const Track* tracks[4] = {};  ///< The last is repeated to fill the lanes.
    bool steps = true;            ///< All four are `ordered`, so there is no need to search at every sample.
};

std::vector<RotationLanes> make_lanes(std::span<const Track> tracks);

/// Writes the orientation of each track's node.
void sample_rotations(std::span<RotationLanes> groups, bool packed, float time, Transform* nodes) noexcept;

/// The interval that ends at the first key not before `time`, or else the last.
std::uint32_t find_interval(const Track& track, float time) noexcept;

}  // namespace mdlrt::odyssey::runtime
