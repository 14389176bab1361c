// What controllers drive, and the way from there to model space.
#pragma once

#include <mdlrt/engine/transform.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace mdlrt::odyssey::runtime {

struct LocalPose {
    std::vector<Transform> nodes;  ///< Each relative to its parent.
    std::vector<float> values;     ///< Every other controller; see `Skeleton::values_of`.
};

/// A node other than the root.
struct Joint {
    std::uint32_t node = 0;
    std::uint32_t parent = 0;
};

/// Writes the model-space transforms of the root and of `joints`, whose other parents are already in `pose`.
/// The result is finite, whatever `locals` holds.
void compose(std::span<const Joint> joints, std::span<const Transform> locals, std::span<Transform> pose) noexcept;

/// The game's slerp: by the short way, and without renormalising. `fraction` may lie outside 0 to 1.
glm::quat mix(const glm::quat& from, const glm::quat& to, float fraction) noexcept;
Transform mix(const Transform& from, const Transform& to, float fraction) noexcept;

/// Whether it is finite, and small enough to stay so through further sums.
bool is_sound(const Transform& transform) noexcept;

inline Transform without_scale(const Transform& transform) noexcept {
    return {transform.position, 1.0F, transform.orientation};
}

}  // namespace mdlrt::odyssey::runtime
