// Any float in a file can be NaN or huge. These make one safe to use.
#pragma once

#include <glm/vec3.hpp>

#include <cassert>
#include <cmath>
#include <cstddef>
#include <span>

namespace mdlrt::detail {

/// Like `std::clamp`, but NaN gives `low`.
constexpr float bounded(float value, float low, float high) noexcept {
    return value > low ? (value < high ? value : high) : low;
}

/// Between `-largest` and `largest`, and 0 for NaN.
inline float tamed(float value, float largest) noexcept {
    return std::isnan(value) ? 0.0F : bounded(value, -largest, largest);
}

inline float finite_or(float value, float fallback) noexcept {
    return std::isfinite(value) ? value : fallback;
}

inline bool is_finite(const glm::vec3& vector) noexcept {
    return std::isfinite(vector.x) && std::isfinite(vector.y) && std::isfinite(vector.z);
}

/// Whether every value is a number from `-limit` to `limit`.
inline bool all_within(std::span<const float> values, float limit) noexcept {
    bool within = true;
    for (const float value : values)
        within &= std::abs(value) <= limit;
    return within;
}

/// `value` rounded down, as an index into `count` entries; `count` is not 0.
inline std::size_t index_from(float value, std::size_t count) noexcept {
    constexpr float fits_any_size = 1e9F;
    assert(count != 0);
    const auto index = static_cast<std::size_t>(bounded(value, 0.0F, fits_any_size));
    return index < count ? index : count - 1;
}

}  // namespace mdlrt::detail
