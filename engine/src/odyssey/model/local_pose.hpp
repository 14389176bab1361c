// What controllers drive, and the way from there to model space.
#pragma once

#include "base/blending.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace mdlrt::odyssey::runtime {

using detail::is_sound, detail::mix, detail::without_scale;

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

}  // namespace mdlrt::odyssey::runtime
