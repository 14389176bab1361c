// A model's live tree at rest: what every instance and sampler starts from.
#pragma once

#include "base/bytes.hpp"
#include "library/warner.hpp"
#include "odyssey/model/local_pose.hpp"
#include "odyssey/model/node_table.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

namespace mdlrt::odyssey::runtime {

/// Where a controller lies among the values of its node. An id is a byte offset in the game's own node, and the
/// values are that node's floats from its first controller on.
constexpr std::size_t value_slot(NodeType type, std::int32_t id) noexcept {
    const std::int32_t first_id = is_mesh(type)             ? controller::self_illumination
                                  : type == NodeType::light ? controller::light_colour
                                                            : 0;
    return static_cast<std::size_t>(id - first_id) / sizeof(float);
}

/// An animated mesh's values go on from here with a position for each vertex, and then a uv for each.
inline constexpr std::size_t mesh_value_count = value_slot(NodeType::trimesh, controller::alpha) + 1;

struct Skeleton {
    Skeleton(const NodeTable& nodes, const detail::Warner& warn);

    std::span<const float> values_of(std::size_t node, const LocalPose& pose) const noexcept {
        return std::span{pose.values}.subspan(first_value[node], first_value[node + 1] - first_value[node]);
    }
    std::size_t bytes() const noexcept {
        return detail::bytes_of(joints, depths, first_value, rest.nodes, rest.values, rest_pose);
    }

    std::vector<Joint> joints;               ///< Each after its parent.
    std::vector<std::uint32_t> depths;       ///< The root's is 1.
    std::vector<std::uint32_t> first_value;  ///< For each node, and then the total.
    LocalPose rest;
    std::vector<Transform> rest_pose;  ///< In model space.
};

}  // namespace mdlrt::odyssey::runtime
