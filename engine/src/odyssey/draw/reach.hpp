// How far an Odyssey model can get from its origin; draw/reach.hpp has the idea.
#pragma once

#include "draw/reach.hpp"
#include "odyssey/animation/bound_clip.hpp"
#include "odyssey/draw/draw_data.hpp"

namespace mdlrt::odyssey::runtime {

/// Mixing keeps each property between the value that it has and those that the clips give it, so the longest link is
/// the longest of them all.
class ReachFinder {
public:
    /// Starts from a local pose, and borrows `data`.
    ReachFinder(const DrawData& data, std::span<const Transform> nodes);

    void add(const BoundClip& clip) noexcept;
    detail::Reach finish() noexcept;

private:
    /// The most that a node's own transform can be. `finish` turns it into the same for its transform in model space.
    struct Extent {
        float distance = 0.0F;
        float scale = 1.0F;  ///< At least 1.
        float norm = 1.0F;   ///< Of the orientation, squared; at least 1. Keys need not have unit length.
    };

    void add(const Target& target, const glm::vec4& value) noexcept;
    void add(const Track& track, float position_scale) noexcept;

    const DrawData& data_;
    std::vector<Extent> extents_;
    bool scales_ = false;  ///< Some scale may be other than 1.
};

}  // namespace mdlrt::odyssey::runtime
