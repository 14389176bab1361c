// What every instance of a model needs to draw it, worked out once. Shared and read-only.
#pragma once

#include "odyssey/draw/dangle.hpp"
#include "odyssey/model/shading.hpp"

#include <array>

namespace mdlrt::odyssey::runtime {

/// One mesh that is drawn.
struct Part {
    enum class Kind : std::uint8_t { rigid, skin, animated, blade };

    /// All that does not depend on the instance, shaded for the rest pose with nothing overridden.
    DrawItem item;
    /// The node's values that `item` was shaded for, and where they lie among a pose's.
    std::array<float, mesh_value_count> shaded_values{};
    std::uint32_t first_value = 0;
    std::uint32_t node = 0;
    Kind kind = Kind::rigid;
    bool has_flipbook = false;  ///< Its shading depends on the time.
    bool drifts = false;        ///< Its UVs move.

    const Mesh* mesh = nullptr;
    const MeshMaterial* textures = nullptr;
    std::vector<StreamVertex> vertices;      ///< At rest; empty unless they change from frame to frame.
    std::unique_ptr<const Springs> springs;  ///< Of a dangly mesh.
};

struct DrawData {
    /// Borrows all but `nodes`.
    DrawData(const NodeTable& nodes, const Skeleton& tree, const Meshes& meshes, const Materials& materials);

    std::size_t bytes() const noexcept;

    const Skeleton& skeleton;
    std::vector<Part> parts;
    std::vector<std::uint32_t> part_nodes;  ///< The node of each part, padded for `place_nodes`.
    detail::BoneBoxes rigid_boxes;          ///< Of the parts that are neither skins nor animated.
    bool skinned = false;
    bool fog = true;  ///< As the parts were shaded.
};

}  // namespace mdlrt::odyssey::runtime
