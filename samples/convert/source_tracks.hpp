// Packs key frames in Source's two encodings.
#pragma once

#include "convert/source_model.hpp"

namespace mdlrt::convert {

/// A stretch of an animation's frames.
struct Frames {
    int first = 0, count = 1;
};

/// The value of a `TrackDesc`'s list at a frame; 0 if it has none.
[[nodiscard]] glm::vec3 value_at(const std::vector<glm::vec3>& values, int frame);

/// What one location of an animation holds.
[[nodiscard]] Bytes pack_animation(const AnimationDesc& animation, const std::vector<BoneDesc>& bones, Frames frames);

/// A `PackedTransforms` with its tracks.
[[nodiscard]] Bytes pack_transforms(const TrackDesc& track, int frames);

}  // namespace mdlrt::convert
