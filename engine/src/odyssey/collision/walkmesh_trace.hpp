// Segments traced against a walkmesh file.
#pragma once

#include <mdlrt/engine/odyssey/walkmesh.hpp>

namespace mdlrt::odyssey::runtime {

constexpr bool is_among(std::uint32_t surface, std::uint32_t surfaces) noexcept {
    return (surfaces >> surface % std::numeric_limits<std::uint32_t>::digits & 1) != 0;
}

/// The highest walkable face that lies straight below `point`, or within a centimetre above it.
std::optional<Hit> ground_under(const Walkmesh& walkmesh, const glm::vec3& point) noexcept;

}  // namespace mdlrt::odyssey::runtime
