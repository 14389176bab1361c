// What follows from a mesh's triangles. Their indices must be in range; positions may hold any float.
#pragma once

#include <mdlrt/loader/odyssey/writer.hpp>

namespace mdlrt::odyssey::writer {

inline constexpr std::size_t blade_vertices = 176, blade_outline = 16;

/// Which of a saber's 16 vertices one of its 176 repeats. Each half of a blade is its 8 vertices and then its spine 20
/// times over, as room for the trail.
constexpr std::size_t outline_vertex(std::size_t vertex) {
    const std::size_t half = vertex / (blade_vertices / 2), place = vertex % (blade_vertices / 2);
    return half * 8 + (place < 8 ? place : place % 4);
}

/// `vector` at unit length, or zero if it has no direction.
glm::vec3 unit(const glm::vec3& vector);

/// A face's normal, as long as twice its area.
glm::vec3 area_normal(const std::vector<glm::vec3>& positions, const TriangleDesc& triangle);

/// For each position, the index of the first that equals it.
std::vector<std::uint32_t> first_equal(const std::vector<glm::vec3>& positions);

/// The box grows from `start`'s, which is by default the origin.
BoundsDesc bounds_of(const std::vector<glm::vec3>& positions, BoundsDesc start = {});

std::vector<Face> faces_of(const MeshDesc& mesh);
std::vector<glm::vec3> smooth_normals(const MeshDesc& mesh);

TangentBasis face_basis(const std::array<glm::vec3, 3>& corners, const std::array<glm::vec2, 3>& uvs,
                        const glm::vec3& first_normal);
std::vector<TangentBasis> smooth_tangents(const MeshDesc& mesh, const std::vector<glm::vec3>& normals);

/// A balanced tree with one leaf a face.
std::vector<BoxDesc> box_tree(const MeshDesc& mesh);

}  // namespace mdlrt::odyssey::writer
