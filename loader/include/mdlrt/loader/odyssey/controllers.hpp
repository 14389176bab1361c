/// What a controller's id means. An id is the offset of a field in the engine's live node, so ids repeat between
/// kinds of node. The tables are constant; safe from any thread.
#pragma once

#include <mdlrt/loader/odyssey/layout.hpp>

#include <glm/vec4.hpp>

namespace mdlrt::odyssey {

namespace controller {
inline constexpr std::int32_t position = 8, orientation = 20, scale = 36;
inline constexpr std::int32_t self_illumination = 100, alpha = 132;  // Meshes.
inline constexpr std::int32_t light_colour = 76, light_radius = 88, shadow_radius = 96, vertical_displacement = 100,
                              light_multiplier = 140;
inline constexpr std::int32_t detonate = 502;  // Emitters; the rest of theirs are in `controllers_of`.
}  // namespace controller

struct ControllerInfo {
    std::int32_t id;
    std::string_view keyword;  ///< As in text models.
    int width;                 ///< Floats in one value: 1, 3, or 4 for the orientation.
};

/// The controllers that a kind of node has beyond position, orientation and scale.
[[nodiscard]] std::span<const ControllerInfo> controllers_of(NodeType type) noexcept;

/// Null if that kind of node has no such controller. Keywords ignore case.
[[nodiscard]] const ControllerInfo* find_controller(NodeType type, std::int32_t id) noexcept;
[[nodiscard]] const ControllerInfo* find_controller(NodeType type, std::string_view keyword) noexcept;

/// One word of a `ValueKind::packed_quaternion`, as x, y, z, w.
[[nodiscard]] glm::vec4 unpack_quaternion(std::uint32_t bits) noexcept;

}  // namespace mdlrt::odyssey
