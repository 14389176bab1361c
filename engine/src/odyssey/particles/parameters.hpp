// An emitter's settings: the fixed ones in its node, and the animated ones in its controllers.
#pragma once

#include "base/state_stream.hpp"

#include <mdlrt/engine/material.hpp>
#include <mdlrt/engine/transform.hpp>
#include <mdlrt/loader/odyssey/layout.hpp>

#include <array>
#include <optional>

namespace mdlrt::odyssey::particles {

/// Each is its controller's id.
enum class Param {
    alpha_end = 80,
    alpha_start = 84,
    birthrate = 88,
    bounce = 92,
    combine_time = 96,
    drag = 100,
    fps = 104,
    frame_end = 108,
    frame_start = 112,
    attraction = 116,
    life = 120,
    mass = 124,
    source_handle = 128,
    target_handle = 132,
    spin = 136,
    random_speed = 140,
    size_start = 144,
    size_end = 148,
    height_start = 152,
    height_end = 156,
    spread = 160,
    threshold = 164,
    speed = 168,
    area_x = 172,
    area_y = 176,
    blur_length = 180,
    lightning_delay = 184,
    lightning_radius = 188,
    lightning_scale = 192,
    lightning_subdivision = 196,
    lightning_zigzag = 200,
    alpha_mid = 216,
    fraction_start = 220,
    fraction_mid = 224,
    fraction_end = 228,
    size_mid = 232,
    height_mid = 236,
    random_birthrate = 240,
    target_size = 252,
    knots_per_metre = 256,
    knot_radius = 260,
    knot_delay = 264,
    tangent_spread = 268,
    tangent_length = 272,
    colour_mid = 284,
    colour_end = 380,
    colour_start = 392,
};

/// Where a parameter lies among a node's live values.
constexpr std::size_t slot(Param param) noexcept {
    return static_cast<std::size_t>(param) / 4;
}

/// In `fraction_start`: there is no mid value. It is the default.
constexpr float no_mid = 255.0F;

/// A copy of the live values in which every one is finite, and small enough to multiply a few times.
class Parameters {
public:
    void assign(std::span<const float> live) noexcept;
    float operator[](Param param) const noexcept { return values_[slot(param)]; }
    glm::vec3 colour(Param param) const noexcept {
        return {values_[slot(param)], values_[slot(param) + 1], values_[slot(param) + 2]};
    }
    void transfer(detail::StateStream& stream);

private:
    std::array<float, slot(Param::colour_start) + 3> values_{};
};

/// All that drives an emitter at one moment, in world space. Orientations have unit length.
struct Moment {
    Parameters values;
    Transform node;
    glm::vec3 instance_position{0.0F};
    std::optional<Transform> target;

    void transfer(detail::StateStream& stream) { stream(values, node, instance_position, target); }
};

enum class Update { fountain, single, explosion, lightning };
enum class Render { facing, local_plane, world_plane, upright, along_launch, motion_blur, linked };

struct Style {
    Style(const EmitterNode& node, Game game);

    bool has(std::uint32_t flag) const noexcept { return (flags & flag) != 0; }
    bool needs_target() const noexcept { return update == Update::lightning || has(emitter_flag::point_to_point); }

    Update update;
    Render render;
    Blend blend;  ///< `opaque` is punch-through.
    std::uint32_t flags;
    int columns, rows;
    int branches;
    int order;
    float blast_radius, blast_seconds;
    bool per_metre, loop, frames_wrap, frame_blending, smooth_knots, two_sided;
};

}  // namespace mdlrt::odyssey::particles
