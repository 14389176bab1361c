// Checks a .vtx that is already in its block. Throws an `Error` on a fault.
#pragma once

#include <mdlrt/loader/source/layout.hpp>

namespace mdlrt::source {

inline constexpr int vtx_version = 7;

/// `mdl` has been checked. Returns the bytes that this file appends to each strip group and strip.
[[nodiscard]] std::size_t check_vtx(std::string_view origin, std::span<const std::byte> vtx, const Header& mdl);

}  // namespace mdlrt::source
