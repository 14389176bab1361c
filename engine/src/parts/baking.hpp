// Samples a clip of either format into tracks of local keys.
#pragma once

#include "parts/part_readers.hpp"

namespace mdlrt::detail {

/// With an orientation of unit length. One that is not sound gives the identity.
[[nodiscard]] Transform as_key(const Transform& transform) noexcept;

/// `rate` is positive and finite. Throws an `Error` if the result, or the work of making it, would be past its limit.
[[nodiscard]] BakedClip bake(ClipReader& reader, float rate);

}  // namespace mdlrt::detail
