// The loops that touch every vertex and index of a load. Each finds a maximum, so that one comparison checks all.
#pragma once

#include <mdlrt/loader/source/mesh_layout.hpp>

namespace mdlrt::source {

/// 0 for an empty range.
[[nodiscard]] unsigned largest_index(std::span<const U16> indices) noexcept;
[[nodiscard]] unsigned largest_mesh_vertex(std::span<const vtx::Vertex> vertices) noexcept;

/// True if no vertex counts more than three bones, and every slot, used or not, is below `bones`.
[[nodiscard]] bool all_bones_below(std::span<const Vertex> vertices, std::size_t bones) noexcept;

}  // namespace mdlrt::source
