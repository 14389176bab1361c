// The segment is taken into each mesh's own space. A walkmesh's box tree, or another mesh's bounds, rules out most
// faces. A face is hit if the segment crosses its stored plane from the front, at a point inside its three edges.
#include "odyssey/collision/mesh_trace.hpp"

#include "base/numbers.hpp"
#include "base/probe.hpp"
#include "odyssey/collision/walkmesh_trace.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

void test_face(detail::Probe& probe, const Mesh& mesh, std::size_t index, std::uint32_t surfaces) noexcept {
    const Face& face = mesh.record->faces[index];
    if (mesh.record->node.type == NodeType::aabb && !is_among(face.material, surfaces)) return;
    probe.test(index, face.normal, face.distance, [&] {
        const auto& positions = mesh.rows.positions;
        return detail::Probe::Corners{positions[face.vertices[0]], positions[face.vertices[1]],
                                      positions[face.vertices[2]]};
    });
}

void test_tree(detail::Probe& probe, const Mesh& mesh, const AabbBox& box, std::uint32_t surfaces) noexcept {
    if (!probe.meets(box.min, box.max)) return;
    if (const auto face = static_cast<std::size_t>(box.face.get()); face < mesh.record->faces.size())
        test_face(probe, mesh, face, surfaces);
    if (box.left) test_tree(probe, mesh, *box.left, surfaces);
    if (box.right) test_tree(probe, mesh, *box.right, surfaces);
}

void test_every_face(detail::Probe& probe, const Mesh& mesh, std::uint32_t surfaces) noexcept {
    if (!probe.meets(mesh.bounds.min, mesh.bounds.max)) return;
    for (std::size_t face = 0; face < mesh.record->faces.size(); ++face)
        test_face(probe, mesh, face, surfaces);
}

}  // namespace

std::optional<Hit> intersect(const Image& image, const Meshes& meshes, std::span<const Transform> pose,
                             const Transform& world, const Segment& segment, std::uint32_t surfaces) noexcept {
    std::optional<Hit> nearest;
    for (const Mesh& mesh : meshes.meshes) {
        const NodeType type = mesh.record->node.type;
        if (type == NodeType::skin || type == NodeType::saber || mesh.rows.positions.empty()) continue;
        const Transform node = world * pose[mesh.node];
        const Transform into_node = inverse(node);
        const Segment local{into_node * segment.start, into_node * segment.end};
        if (!detail::is_finite(local.end - local.start)) continue;

        detail::Probe probe{local, nearest ? nearest->fraction : 1.0F};
        const AabbBox* const tree = image.aabb_tree(*mesh.record);
        tree != nullptr ? test_tree(probe, mesh, *tree, surfaces) : test_every_face(probe, mesh, surfaces);
        const std::optional<Hit> hit = probe.hit();
        if (!hit || (nearest && hit->fraction == nearest->fraction)) continue;
        nearest = Hit{hit->fraction,
                      segment.start + (segment.end - segment.start) * hit->fraction,
                      node.orientation * hit->normal,
                      static_cast<int>(mesh.node),
                      hit->element,
                      mesh.record->faces[hit->element].material};
    }
    return nearest;
}

}  // namespace mdlrt::odyssey::runtime
