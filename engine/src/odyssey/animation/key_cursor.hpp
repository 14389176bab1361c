// A place in a bound clip. It remembers each track's keys, so that playing forward needs no search; what it
// writes depends on the time alone.
#pragma once

#include "odyssey/animation/rotations.hpp"

#include <mdlrt/internal/prefetch.hpp>

namespace mdlrt::odyssey::runtime {

inline constexpr std::uint32_t any_depth = UINT32_MAX;

struct Mixing {
    float weight = 1.0F;              ///< Of the clip, against what the pose holds.
    std::uint32_t depth = any_depth;  ///< Deeper nodes are left alone.
    std::span<Transform> scratch;     ///< One for each node. Not needed for a `whole` application.

    bool whole() const noexcept { return weight >= 1.0F && depth == any_depth; }
};

class KeyCursor {
public:
    /// `clip` must outlive the cursor.
    explicit KeyCursor(const BoundClip& clip);

    const BoundClip& clip() const noexcept { return *clip_; }
    /// Mixes all that the clip drives into `pose`. `time` is finite.
    void apply(float time, const Mixing& mixing, LocalPose& pose) noexcept;
    /// The same at full weight, for a pose that already holds the clip's constants.
    void reapply(float time, LocalPose& pose) noexcept;
    void prefetch() const noexcept {
        detail::prefetch(packed_rotations_);
        detail::prefetch(rotations_);
    }

private:
    void apply_others(float time, const Mixing& mixing, LocalPose& pose) noexcept;

    const BoundClip* clip_;
    std::vector<RotationLanes> packed_rotations_, rotations_;
    std::vector<std::uint32_t> intervals_;  ///< Of the clip's other tracks.
};

}  // namespace mdlrt::odyssey::runtime
