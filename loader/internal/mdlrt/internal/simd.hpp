// Four floats at a time, with instructions that every processor of the target family has.
#pragma once

#include <xsimd/xsimd.hpp>

namespace mdlrt::detail {

#if XSIMD_WITH_NEON64
using Arch128 = xsimd::neon64;
#else
using Arch128 = xsimd::sse2;
#endif

// `Float4(x)` fills every lane. Braces take a list of all four lanes, so never write `Float4{x}`.
using Float4 = xsimd::batch<float, Arch128>;
using Int4 = xsimd::batch<std::int32_t, Arch128>;

}  // namespace mdlrt::detail
