#include "odyssey/collision/walkmesh_trace.hpp"

#include "base/numbers.hpp"
#include "base/probe.hpp"

namespace mdlrt::odyssey {
namespace {

/// Calls `visit` with each face whose boxes the probe meets. Loading has bounded the tree's depth.
template <class Visit>
void visit_leaves(std::span<const WalkmeshBox> tree, std::int32_t node, const detail::Probe& probe, Visit& visit) {
    if (node < 0 || !probe.meets(tree[node].min, tree[node].max)) return;
    if (tree[node].face >= 0) visit(tree[node].face);
    visit_leaves(tree, tree[node].left, probe, visit);
    visit_leaves(tree, tree[node].right, probe, visit);
}

template <class Counts>
std::optional<Hit> trace_faces(const Walkmesh& mesh, const Segment& segment, Counts counts) noexcept {
    if (!detail::is_finite(segment.end - segment.start)) return std::nullopt;
    detail::Probe probe{segment};
    const auto test = [&](std::size_t face) {
        if (counts(face)) probe.test(face, detail::triangle_of(mesh.vertices(), mesh.corners(), face));
    };
    if (mesh.tree().empty()) {
        for (std::size_t face = 0; face < mesh.surfaces().size(); ++face)
            test(face);
    } else {
        visit_leaves(mesh.tree(), 0, probe, test);
    }
    std::optional<Hit> hit = probe.hit();
    if (hit) hit->surface = static_cast<int>(mesh.surfaces()[hit->element]);
    return hit;
}

float lowest_height(const Walkmesh& mesh) noexcept {
    if (!mesh.tree().empty()) return mesh.tree().front().min.z;
    float lowest = std::numeric_limits<float>::max();
    for (const glm::vec3& vertex : mesh.vertices())
        lowest = std::min(lowest, vertex.z);
    return lowest;
}

}  // namespace

std::optional<Hit> intersect(const Walkmesh& walkmesh, const Segment& segment, std::uint32_t surfaces) noexcept {
    return trace_faces(walkmesh, segment,
                       [&](std::size_t face) { return runtime::is_among(walkmesh.surfaces()[face], surfaces); });
}

std::optional<Hit> runtime::ground_under(const Walkmesh& walkmesh, const glm::vec3& point) noexcept {
    constexpr float rounding = 0.01F;  // A point that stands on a face may be computed to lie just under it.
    const Segment down{{point.x, point.y, point.z + rounding},
                       {point.x, point.y, std::min(lowest_height(walkmesh), point.z) - rounding}};
    std::optional<Hit> hit =
        trace_faces(walkmesh, down, [&](std::size_t face) { return face < walkmesh.walkable_faces(); });
    if (hit) hit->fraction = 0.0F;  // The segment is not the caller's.
    return hit;
}

}  // namespace mdlrt::odyssey
