// Samples a clip wherever it must be sampled for glTF's curves to follow it between the samples too.
#pragma once

#include "convert/gltf/curve.hpp"
#include "convert/gltf/rig.hpp"

#include <mdlrt/engine/parts.hpp>

namespace mdlrt::gltf {

using Property = BakedTrack::Property;

/// The share of a model's size by which one curve may stray, in sampling and again in dropping keys.
inline constexpr float position_tolerance = 1e-4F;
/// Likewise in radians, and as a share of a scale.
inline constexpr float turn_tolerance = 3e-4F;

struct Motion {
    struct Channel {
        std::size_t node = 0;  ///< Of `Rig::nodes`.
        Property property = Property::position;
        Curve curve;
    };

    std::vector<float> times;  ///< Rising, from 0 to the clip's duration.
    std::vector<Channel> channels;
};

/// A position, an orientation or a scale, as a curve's value.
[[nodiscard]] glm::vec4 part_of(const Transform& transform, Property property);
[[nodiscard]] glm::vec4 key_of(const BakedTrack& track, std::size_t key);
/// Sets the nodes that a clip drives as it has them at one of its times.
void apply_key(const BakedClip& baked, std::size_t key, std::span<Transform> locals);
/// The diagonal of its bounds, but not 0.
[[nodiscard]] float size_of(const Model& model);

/// `baked` and `sampler` are of that clip. Throws an `Error` if it would take too much time or memory.
[[nodiscard]] Motion sample_motion(const Rig& rig, std::size_t clip, const BakedClip& baked, Sampler& sampler);

}  // namespace mdlrt::gltf
