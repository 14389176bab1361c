#pragma once

#include "draw/bones.hpp"

#include <mdlrt/loader/source/image.hpp>

namespace mdlrt::source::runtime {

/// Around the finite vertices that each bone moves, in that bone's space.
[[nodiscard]] detail::BoneBoxes measure_bones(std::span<const Bone> bones, std::span<const Vertex> vertices);

}  // namespace mdlrt::source::runtime
