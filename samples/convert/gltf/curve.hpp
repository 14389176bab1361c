// A value through time as glTF plays it: straight between its keys or, for a rotation, along the shorter arc.
#pragma once

#include <mdlrt/loader/glm.hpp>

#include <glm/vec4.hpp>

#include <span>
#include <vector>

namespace mdlrt::gltf {

struct Curve {
    bool rotation = false;          ///< Its values are unit quaternions.
    float tolerance = 0.0F;         ///< A distance, or radians.
    std::vector<glm::vec4> values;  ///< One for each of some times. Components that it does not need are 0.

    [[nodiscard]] glm::vec4 between(const glm::vec4& from, const glm::vec4& to, float share) const;
    /// In the tolerance's unit; for a rotation, accurate while it is small.
    [[nodiscard]] float distance(const glm::vec4& from, const glm::vec4& to) const;
    /// Whether two keys are too far apart for the readers that blend rotations component by component.
    [[nodiscard]] bool too_wide(const glm::vec4& from, const glm::vec4& to) const;

    /// Whether every value is within the tolerance of this one.
    [[nodiscard]] bool stays_at(const glm::vec4& value) const;
    /// The places, in order, of the values that must be keys for the rest to be within the tolerance. `times` rise.
    [[nodiscard]] std::vector<std::size_t> needed_keys(std::span<const float> times) const;
};

}  // namespace mdlrt::gltf
