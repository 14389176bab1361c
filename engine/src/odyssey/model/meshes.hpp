// What drawing, skinning and queries need to know of a model's meshes, worked out once.
#pragma once

#include "draw/bones.hpp"
#include "odyssey/model/skeleton.hpp"

#include <mdlrt/engine/draw_list.hpp>

namespace mdlrt::odyssey::runtime {

struct Mesh {
    std::uint32_t node = 0;
    const MeshNode* record = nullptr;
    Rows rows;
    VertexLayout layout;
    Range indices;  ///< Empty if it is not drawn.
    Bounds bounds;  ///< In the node's space, and unlike the stored box, of all its vertices.

    // Both are empty if it is rigid.
    detail::Palette palette;
    detail::BoneBoxes bone_boxes;  ///< Around the vertices that each bone moves.
};

inline bool is_drawn(const MeshNode& mesh) noexcept {
    return mesh.render != 0 && mesh.node.type != NodeType::aabb && mesh.vertex_count != 0;
}

/// Whether it is drawn or not. Only characters and placeables cast, and never by their skins or blades.
inline bool casts_shadow(const Image& image, const MeshNode& mesh) noexcept {
    return mesh.shadow != 0 && (image.header().class_flags & (class_flag::character | class_flag::item)) != 0 &&
           mesh.node.type != NodeType::skin && mesh.node.type != NodeType::saber;
}

struct Meshes {
    Meshes(const NodeTable& nodes, const Skeleton& skeleton);

    /// All but the geometry's.
    std::size_t bytes() const noexcept;

    std::vector<Mesh> meshes;  ///< In the order of their nodes.
    std::shared_ptr<const Geometry> geometry;
    Bounds rest_bounds;  ///< Of the drawn meshes; failing those, of the others; failing those, of the nodes.
};

/// Whether any node's scale is not 1.
bool has_scale(std::span<const Transform> pose) noexcept;

/// Skins follow their bones as if every scale were 1. Writes such a pose over all of `unscaled`, and returns it.
std::span<const Transform> remove_scale(std::span<const Joint> joints, std::span<const Transform> pose,
                                        std::span<Transform> unscaled) noexcept;

/// Appends a matrix for each bone, from the skin node's space to itself.
inline void append_palette(const Mesh& skin, std::span<const Transform> unscaled_pose, std::vector<Matrix34>& palette) {
    skin.palette.append_from(unscaled_pose[skin.node], unscaled_pose, palette);
}

/// Writes a mesh's vertices in model space.
void pose_vertices(const Image& image, const Skeleton& skeleton, const Mesh& mesh, std::span<const Transform> pose,
                   std::span<glm::vec3> positions);

}  // namespace mdlrt::odyssey::runtime
