// One transform in two vectors, for the loops that take a skeleton to model space.
#pragma once

#include <mdlrt/engine/transform.hpp>
#include <mdlrt/internal/simd.hpp>

namespace mdlrt::detail {

struct VectorTransform {
    simd::Float4 place;  ///< The position, then the scale.
    simd::Float4 turn;   ///< The orientation, as x, y, z, w.
};

static_assert(offsetof(Transform, position) == 0 && offsetof(Transform, scale) == 3 * sizeof(float));

inline VectorTransform load_transform(const Transform& from) noexcept {
    return {simd::load(reinterpret_cast<const float*>(&from)), simd::load(from.orientation)};
}

inline void store_transform(const VectorTransform& transform, Transform& into) noexcept {
    simd::store(transform.place, reinterpret_cast<float*>(&into));
    simd::store(transform.turn, into.orientation);
}

/// `child` applies first.
inline VectorTransform concatenate(const VectorTransform& parent, const VectorTransform& child) noexcept {
    const simd::Float4 origin = parent.place & std::bit_cast<simd::Float4>(simd::Int4{-1, -1, -1, 0});
    // Scaling comes last, so that down a chain of nodes little has to wait for the parent's position.
    return {simd::rotate(parent.turn, child.place) * simd::shuffle<3, 3, 3, 3>(parent.place) + origin,
            simd::multiply(parent.turn, child.turn)};
}

}  // namespace mdlrt::detail
