// What every instance of a model needs to draw it, worked out once. Shared and read-only.
#pragma once

#include "odyssey/model/materials.hpp"

namespace mdlrt::odyssey::runtime {

struct DrawData {
    /// Borrows all four.
    DrawData(const NodeTable& node_table, const Skeleton& tree, const Meshes& mesh_set, const Materials& material_set)
        : nodes(node_table), skeleton(tree), meshes(mesh_set), materials(material_set) {}

    const NodeTable& nodes;
    const Skeleton& skeleton;
    const Meshes& meshes;
    const Materials& materials;
};

}  // namespace mdlrt::odyssey::runtime
