// The steps of loading a .mdl that is already in its block. Each throws an `Error` on a fault.
// Every write comes before `check_mdl`, so however a file overlaps its records, none changes once it is checked.
#pragma once

#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/source/layout.hpp>

namespace mdlrt::source {

/// Clears what older versions used differently.
void convert_mdl(std::string_view origin, std::span<std::byte> mdl, const LoadOptions& options);

/// Rewrites the vertex ranges of models and meshes for a root LOD above 0, and returns how many vertices they need.
std::uint64_t apply_root_lod(std::string_view origin, std::span<std::byte> mdl, int lod);

/// Makes good what layout.hpp promises. `vertices` is the .vvd's count, or empty for a skeleton.
void check_mdl(std::string_view origin, std::span<const std::byte> mdl, std::optional<std::size_t> vertices);

}  // namespace mdlrt::source
