// Eight indices at a time, with instructions that every processor of the target family has.
#pragma once

#include <xsimd/xsimd.hpp>

#include <cstring>

namespace mdlrt {

#if XSIMD_WITH_NEON64
using Shorts = xsimd::batch<std::uint16_t, xsimd::neon64>;
#else
using Shorts = xsimd::batch<std::uint16_t, xsimd::sse2>;
#endif

/// From any address, odd ones too.
inline Shorts load_shorts(const void* bytes) noexcept {
    std::uint16_t lanes[Shorts::size];
    std::memcpy(lanes, bytes, sizeof lanes);
    return Shorts::load_unaligned(lanes);
}

}  // namespace mdlrt
