// How far from its origin a model can get, whatever its pose.
//
// Turning a node moves nothing farther from it. So a node is never farther from the origin than the longest that each
// link above it can be, added up, and no blend, look, spring or IK solve can change that. The bound is loose, about
// three times a person's own size, but it holds with no pose computed, and changes only with the set of clips.
#pragma once

#include <mdlrt/engine/transform.hpp>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cmath>
#include <limits>

namespace mdlrt::detail {

/// In the model's units. Infinite where nothing can be promised.
struct Reach {
    float nodes = 0.0F;     ///< Of any node or hook.
    float surface = 0.0F;   ///< Of all that the model's own meshes draw, and of its nodes.
    float scale = 1.0F;     ///< The most that a node can be enlarged by.
    float in_world = 0.0F;  ///< In the world's units: how far past that go things that ignore the instance's scale.

    static constexpr Reach unbounded() noexcept {
        constexpr float infinite = std::numeric_limits<float>::infinity();
        return {infinite, infinite};
    }
};

/// Unlike `std::max`, it keeps a NaN, which then counts as unbounded.
inline void raise_to(float& most, float value) noexcept {
    if (value > most || std::isnan(value)) most = value;
}

/// The distance from the origin to a box's farthest corner.
inline float farthest_in(const Bounds& box) noexcept {
    return box.empty() ? 0.0F : glm::length(glm::max(glm::abs(box.min), glm::abs(box.max)));
}

}  // namespace mdlrt::detail
