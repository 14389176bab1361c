// A model's light nodes, as lights in the world.
#pragma once

#include "odyssey/model/skeleton.hpp"

#include <mdlrt/engine/environment.hpp>

namespace mdlrt::odyssey::runtime {

/// A light node's colour, without its multiplier. `values` are the node's.
glm::vec3 light_colour(std::span<const float> values) noexcept;
Light light_from(const LightNode& node, std::span<const float> values, const glm::vec3& position,
                 std::uint64_t id) noexcept;

}  // namespace mdlrt::odyssey::runtime
