// Boxes around many vertices, with a vertex in each vector. A model's first instance waits for these loops.
#pragma once

#include <mdlrt/engine/transform.hpp>
#include <mdlrt/internal/simd.hpp>

#include <bit>

namespace mdlrt::detail {

/// A point as x, y, z, 0.
inline simd::Float4 to_vector(const glm::vec3& point) noexcept {
    return {point.x, point.y, point.z, 0.0F};
}

/// The same from memory, where a fourth float must follow the three.
inline simd::Float4 load_point(const std::byte* point) noexcept {
    return simd::load_bytes<float>(point) & std::bit_cast<simd::Float4>(simd::Int4{-1, -1, -1, 0});
}

inline bool is_finite(simd::Float4 vector) noexcept {
    return simd::all(simd::abs(vector) <= simd::Float4(std::numeric_limits<float>::max()));
}

/// An infinity becomes NaN. A point that has one is then NaN along every axis once it is moved.
inline simd::Float4 finite_or_nan(simd::Float4 numbers) noexcept {
    return numbers + numbers * simd::Float4(0.0F);
}

/// An affine matrix, laid out to move one point at a time.
class Columns {
public:
    Columns() noexcept : Columns(Matrix34{}) {}
    explicit Columns(const Matrix34& matrix) noexcept
        : columns_(simd::transpose({simd::load(&matrix.rows[0].x), simd::load(&matrix.rows[1].x),
                                    simd::load(&matrix.rows[2].x), simd::Float4(0.0F)})) {}

    simd::Float4 operator*(simd::Float4 point) const noexcept {
        return (columns_.x * simd::shuffle<0, 0, 0, 0>(point) + columns_.y * simd::shuffle<1, 1, 1, 1>(point)) +
               (columns_.z * simd::shuffle<2, 2, 2, 2>(point) + columns_.w);
    }

private:
    simd::Float4x4 columns_;
};

/// A `Bounds` in the making. It passes over NaN, and an infinity counts as the largest float.
class Extent {
public:
    void add(simd::Float4 low, simd::Float4 high) noexcept {
        low_ = simd::min(low, low_);
        high_ = simd::max(high, high_);
    }
    void add(simd::Float4 point) noexcept { add(point, point); }
    void add(const Extent& other) noexcept { add(other.low_, other.high_); }
    /// An empty one stays empty.
    void move(simd::Float4 by) noexcept {
        if (!simd::all(low_ <= high_)) return;
        low_ += by;
        high_ += by;
    }

    Bounds bounds() const noexcept {
        if (!simd::all(low_ <= high_)) return {};
        const auto low = simd::lanes_of(simd::clamp(low_, -largest, largest));
        const auto high = simd::lanes_of(simd::clamp(high_, -largest, largest));
        return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    }

private:
    static constexpr float largest = std::numeric_limits<float>::max();

    simd::Float4 low_ = simd::Float4(largest);
    simd::Float4 high_ = simd::Float4(-largest);
};

/// Four of them, one in each lane.
class LaneExtents {
public:
    MDLRT_ALWAYS_INLINE void widen(int axis, simd::Float4 low, simd::Float4 high) noexcept {
        low_[axis] = simd::min(low, low_[axis]);
        high_[axis] = simd::max(high, high_[axis]);
    }
    MDLRT_ALWAYS_INLINE void add(simd::Float4 x, simd::Float4 y, simd::Float4 z) noexcept {
        widen(0, x, x);
        widen(1, y, y);
        widen(2, z, z);
    }

    MDLRT_ALWAYS_INLINE Extent joined() const noexcept {
        const simd::Float4x4 lows = simd::transpose({low_[0], low_[1], low_[2], simd::Float4(0.0F)});
        const simd::Float4x4 highs = simd::transpose({high_[0], high_[1], high_[2], simd::Float4(0.0F)});
        Extent extent;
        extent.add(lows.x, highs.x);
        extent.add(lows.y, highs.y);
        extent.add(lows.z, highs.z);
        extent.add(lows.w, highs.w);
        return extent;
    }

private:
    static constexpr float largest = std::numeric_limits<float>::max();

    simd::Float4 low_[3] = {simd::Float4(largest), simd::Float4(largest), simd::Float4(largest)};
    simd::Float4 high_[3] = {simd::Float4(-largest), simd::Float4(-largest), simd::Float4(-largest)};
};

}  // namespace mdlrt::detail
