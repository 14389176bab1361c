// An animation bound to one model: its controllers matched to nodes, checked, and sorted by how they are sampled.
// The keys stay where they lie, in the image of the animation's owner.
#pragma once

#include "odyssey/model/skeleton.hpp"

#include <glm/vec4.hpp>

namespace mdlrt::odyssey::runtime {

enum class Property : std::uint8_t { position, orientation, scale, values };

struct Target {
    std::uint32_t index = 0;  ///< Into `LocalPose::values` for `Property::values`, and otherwise its `nodes`.
    std::uint32_t depth = 0;  ///< Of the node.
    Property property = Property::position;
    std::uint8_t width = 0;  ///< Floats.
};

/// A controller whose value changes. Its times and values are finite.
struct Track {
    const F32* times = nullptr;
    const F32* values = nullptr;  ///< Or packed quaternions.
    std::uint32_t last = 0;       ///< Of the intervals between keys; there is at least one.
    Target target;
    bool bezier = false;
    bool ordered = true;     ///< Each time is later than the one before it.
    glm::vec3 origin{0.0F};  ///< Of a position.
};

/// Four orientation tracks that are sampled together, one in each lane of a vector. The last is repeated to fill them.
struct alignas(16) TrackGroup {
    static constexpr std::size_t lanes = 4;

    float first_time[lanes], last_time[lanes];
    std::uint32_t nodes[lanes];
    const F32 *times[lanes], *values[lanes];
    std::uint32_t tracks[lanes];  ///< Indices into `Rotations::tracks`.
    bool steps = true;            ///< All four are `ordered`, so there is no need to search at every sample.
};

/// The orientation tracks of one encoding.
struct Rotations {
    bool packed = false;
    std::vector<Track> tracks;
    std::vector<TrackGroup> groups;
};

struct Constant {
    Target target;
    glm::vec4 value{0.0F};
};

/// One attribute of an animated mesh: `frames` values for each vertex in turn.
struct Morph {
    Target target;  ///< Of the first vertex.
    const F32* values = nullptr;
    std::uint32_t frames = 0;
    std::uint32_t vertices = 0;
    float period = 0.0F;
};

/// Each list is in order of depth.
struct BoundClip {
    Rotations packed_rotations{.packed = true}, rotations;
    std::vector<Track> others;
    std::vector<Constant> constants;
    std::vector<Morph> morphs;
    float position_scale = 1.0F;

    std::vector<Joint> moving;  ///< The nodes whose model-space transforms depend on the time.

    std::size_t bytes() const noexcept;
};

/// An animation, as a model reaches it.
struct UnboundClip {
    const Image& owner;  ///< In which it lies.
    const Animation& animation;
    float position_scale = 1.0F;
};

/// Throws an `Error` if the work would be out of all proportion to the files.
BoundClip bind_animation(const NodeTable& nodes, const Skeleton& skeleton, const UnboundClip& clip,
                         const detail::Warner& warn);

}  // namespace mdlrt::odyssey::runtime
