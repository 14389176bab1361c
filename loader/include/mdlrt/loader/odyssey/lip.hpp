/// The mouth shapes of one spoken line (.lip). A track is a plain value; loading is safe from any thread.
#pragma once

#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>

namespace mdlrt::odyssey {

inline constexpr int lip_shape_count = 16;

struct LipKey {
    float time = 0;  ///< Seconds.
    int shape = 0;   ///< Below `lip_shape_count`.
};

struct LipTrack {
    float length = 0;  ///< Seconds.
    std::vector<LipKey> keys;
};

/// In a loaded track, times are finite, not negative and in order.
[[nodiscard]] Result<LipTrack> load_lip(const Resource& file, const LoadOptions& options = {});

}  // namespace mdlrt::odyssey
