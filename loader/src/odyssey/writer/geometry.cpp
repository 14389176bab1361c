#include "odyssey/writer/geometry.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cassert>
#include <cmath>
#include <limits>
#include <numeric>

namespace mdlrt::odyssey::writer {
namespace {

/// Pairs each edge with the first other face that has both of its ends. Ends are compared by position, since a seam
/// repeats its vertices. Sorting by them brings the faces of one edge together.
void link_neighbours(std::vector<Face>& faces, const MeshDesc& mesh) {
    struct Edge {
        std::uint64_t ends;
        std::uint32_t face, corner;
    };
    const std::vector<std::uint32_t> point = first_equal(mesh.positions);
    std::vector<Edge> edges;
    for (std::uint32_t face = 0; face < faces.size(); ++face) {
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            const std::uint64_t from = point[mesh.triangles[face].vertices[corner]];
            const std::uint64_t to = point[mesh.triangles[face].vertices[(corner + 1) % 3]];
            edges.push_back({std::min(from, to) << 32 | std::max(from, to), face, corner});
        }
    }
    std::stable_sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) { return a.ends < b.ends; });
    std::size_t first = 0;
    for (const Edge& edge : edges) {
        while (edges[first].ends != edge.ends)
            ++first;
        std::size_t other = first;
        while (other < edges.size() && edges[other].ends == edge.ends && edges[other].face == edge.face)
            ++other;
        const bool found = other < edges.size() && edges[other].ends == edge.ends &&
                           edges[other].face <= std::numeric_limits<std::int16_t>::max();
        faces[edge.face].neighbours[edge.corner] =
            found ? static_cast<std::int16_t>(edges[other].face) : std::int16_t{-1};
    }
}

/// Writes the box round `leaves`, and then the trees of their two halves, cut at the median along its longest side.
void split(std::span<BoxDesc> leaves, std::vector<BoxDesc>& tree) {
    assert(!leaves.empty());
    if (leaves.size() == 1) return tree.push_back(leaves[0]);
    BoxDesc box{leaves[0].min, leaves[0].max};
    for (const BoxDesc& leaf : leaves) {
        box.min = glm::min(box.min, leaf.min);
        box.max = glm::max(box.max, leaf.max);
    }
    tree.push_back(box);
    const glm::vec3 size = box.max - box.min;
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const auto place = [axis](const BoxDesc& leaf) {
        const float centre = leaf.min[axis] + leaf.max[axis];
        return std::pair{std::isnan(centre) ? 0 : centre, leaf.face};
    };
    const std::size_t half = leaves.size() / 2;
    std::nth_element(leaves.begin(), leaves.begin() + static_cast<std::ptrdiff_t>(half), leaves.end(),
                     [&](const BoxDesc& a, const BoxDesc& b) { return place(a) < place(b); });
    split(leaves.first(half), tree);
    split(leaves.subspan(half), tree);
}

}  // namespace

glm::vec3 unit(const glm::vec3& vector) {
    const glm::dvec3 wide{vector};  // The square of a sliver's area underflows a float.
    const double length = glm::length(wide);
    return length > 0 && std::isfinite(length) ? glm::vec3{wide / length} : glm::vec3{0};
}

glm::vec3 area_normal(const std::vector<glm::vec3>& positions, const TriangleDesc& triangle) {
    const glm::vec3& first = positions[triangle.vertices[0]];
    return glm::cross(positions[triangle.vertices[1]] - first, positions[triangle.vertices[2]] - first);
}

std::vector<std::uint32_t> first_equal(const std::vector<glm::vec3>& positions) {
    // Bits order even NaNs; adding zero makes -0 and +0 one value.
    const auto bits = [&](std::uint32_t i) { return std::bit_cast<std::array<std::uint32_t, 3>>(positions[i] + 0.0f); };
    std::vector<std::uint32_t> order(positions.size()), first(positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return bits(a) < bits(b); });
    for (std::size_t i = 0; i < order.size(); ++i)
        first[order[i]] = i > 0 && bits(order[i]) == bits(order[i - 1]) ? first[order[i - 1]] : order[i];
    return first;
}

BoundsDesc bounds_of(const std::vector<glm::vec3>& positions, BoundsDesc start) {
    BoundsDesc bounds{start.min, start.max};
    glm::dvec3 sum{0};
    for (const glm::vec3& position : positions) {
        bounds.min = glm::min(bounds.min, position);
        bounds.max = glm::max(bounds.max, position);
        sum += position;
    }
    if (!positions.empty()) bounds.centre = sum / static_cast<double>(positions.size());
    for (const glm::vec3& position : positions)
        bounds.radius = std::max(bounds.radius, glm::distance(position, bounds.centre));
    return bounds;
}

std::vector<Face> faces_of(const MeshDesc& mesh) {
    std::vector<Face> faces(mesh.triangles.size());
    for (std::size_t i = 0; i < faces.size(); ++i) {
        const TriangleDesc& triangle = mesh.triangles[i];
        const glm::vec3 normal = unit(area_normal(mesh.positions, triangle));
        faces[i].normal = normal;
        faces[i].distance = -glm::dot(normal, mesh.positions[triangle.vertices[0]]);
        faces[i].material = triangle.material;
        for (int corner = 0; corner < 3; ++corner)
            faces[i].vertices[corner] = static_cast<std::uint16_t>(triangle.vertices[corner]);
    }
    link_neighbours(faces, mesh);
    return faces;
}

std::vector<glm::vec3> smooth_normals(const MeshDesc& mesh) {
    std::vector<glm::vec3> normals(mesh.positions.size(), glm::vec3{0});
    for (const TriangleDesc& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle.vertices)
            normals[vertex] += area_normal(mesh.positions, triangle);
    }
    std::transform(normals.begin(), normals.end(), normals.begin(), unit);
    return normals;
}

TangentBasis face_basis(const std::array<glm::vec3, 3>& corners, const std::array<glm::vec2, 3>& uvs,
                        const glm::vec3& first_normal) {
    const glm::vec3 edge1 = corners[1] - corners[0], edge2 = corners[2] - corners[0];
    const glm::vec2 step1 = uvs[1] - uvs[0], step2 = uvs[2] - uvs[0];
    const glm::vec3 along_v = unit(edge2 * step1.x - edge1 * step2.x);
    const glm::vec3 along_u = unit(edge2 * step1.y - edge1 * step2.y);
    const glm::vec3 normal = glm::cross(along_v, along_u);
    const float side = glm::dot(normal, first_normal) < 0 ? -1.0f : 1.0f;
    return {along_v, along_u * side, normal * side};
}

std::vector<TangentBasis> smooth_tangents(const MeshDesc& mesh, const std::vector<glm::vec3>& normals) {
    std::vector<TangentBasis> bases(mesh.positions.size());
    for (const TriangleDesc& triangle : mesh.triangles) {
        const auto [a, b, c] = triangle.vertices;
        const TangentBasis face = face_basis({mesh.positions[a], mesh.positions[b], mesh.positions[c]},
                                             {mesh.uvs[a], mesh.uvs[b], mesh.uvs[c]}, normals[a]);
        for (const std::uint32_t vertex : triangle.vertices) {
            bases[vertex].along_v += face.along_v;
            bases[vertex].along_u += face.along_u;
            bases[vertex].normal += face.normal;
        }
    }
    for (TangentBasis& basis : bases)
        basis = {unit(basis.along_v), unit(basis.along_u), unit(basis.normal)};
    return bases;
}

std::vector<BoxDesc> box_tree(const MeshDesc& mesh) {
    std::vector<BoxDesc> leaves, tree;
    for (const TriangleDesc& triangle : mesh.triangles) {
        const auto [a, b, c] = triangle.vertices;
        const std::vector<glm::vec3>& at = mesh.positions;
        leaves.push_back({glm::min(at[a], glm::min(at[b], at[c])), glm::max(at[a], glm::max(at[b], at[c])),
                          static_cast<std::int32_t>(leaves.size())});
    }
    if (!leaves.empty()) split(leaves, tree);
    return tree;
}

}  // namespace mdlrt::odyssey::writer
