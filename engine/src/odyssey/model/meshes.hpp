// What drawing, skinning and queries need to know of a model's meshes, worked out once.
#pragma once

#include "odyssey/model/skeleton.hpp"

#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/loader/odyssey/image.hpp>

namespace mdlrt::odyssey::runtime {

inline constexpr std::size_t most_bones = 256;

/// One slot of a skin.
struct Bone {
    std::uint32_t node = 0;
    Transform bind;  ///< From the skin's space to the bone's.
    Bounds bounds;   ///< Of the vertices that it moves, in the bone's space.
};

struct Mesh {
    std::uint32_t node = 0;
    const MeshNode* record = nullptr;
    Rows rows;
    VertexLayout layout;
    Range indices;            ///< Empty if it is not drawn.
    std::vector<Bone> bones;  ///< Empty if it is rigid.
    Bounds bounds;            ///< In the node's space, and unlike the stored box, of all its vertices.
};

inline bool is_drawn(const MeshNode& mesh) noexcept {
    return mesh.render != 0 && mesh.node.type != NodeType::aabb && mesh.vertex_count != 0;
}

struct Meshes {
    Meshes(const NodeTable& nodes, const Skeleton& skeleton);

    std::vector<Mesh> meshes;
    std::shared_ptr<const Geometry> geometry;
    Bounds rest_bounds;
};

/// Skins follow their bones as if every scale were 1. Returns `pose` itself if every scale is, and otherwise
/// `scratch`, which is as long, filled with such a pose.
std::span<const Transform> unscaled(std::span<const Joint> joints, std::span<const Transform> pose,
                                    std::span<Transform> scratch) noexcept;

/// Writes a matrix for each bone, from the skin node's space to itself.
void write_palette(const Mesh& skin, std::span<const Transform> unscaled_pose, std::span<Matrix34> palette) noexcept;

/// In model space.
Bounds posed_bounds(const Mesh& mesh, std::span<const Transform> pose,
                    std::span<const Transform> unscaled_pose) noexcept;
void pose_vertices(const Image& image, const Skeleton& skeleton, const Mesh& mesh, std::span<const Transform> pose,
                   std::span<glm::vec3> positions);

}  // namespace mdlrt::odyssey::runtime
