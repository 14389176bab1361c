// The segment is taken into each mesh's own space. A walkmesh's box tree, or another mesh's bounds, rules out most
// faces. A face is hit if the segment crosses its stored plane from the front, at a point inside its three edges.
#include "odyssey/collision/mesh_trace.hpp"

#include "base/numbers.hpp"

#include <glm/geometric.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

/// Boxes are flat around flat faces, and their corners were rounded when they were written.
constexpr float box_slack = 1e-3F;
/// As a share of a face's area: leaves no crack between two faces.
constexpr float edge_slack = 1e-5F;

constexpr int surface_bits = 32;

/// A segment in one mesh's space. Every hit shortens it.
class Probe {
public:
    Probe(const Mesh& mesh, const Segment& segment, float reach, std::uint32_t surfaces)
        : mesh_(mesh), segment_(segment), way_(segment.end - segment.start), reach_(reach), surfaces_(surfaces) {}

    void test_tree(const AabbBox& box) {
        if (!meets(box.min, box.max)) return;
        if (const auto face = static_cast<std::size_t>(box.face.get()); face < mesh_.record->faces.size())
            test_face(face);
        if (box.left) test_tree(*box.left);
        if (box.right) test_tree(*box.right);
    }

    void test_every_face() {
        if (!meets(mesh_.bounds.min, mesh_.bounds.max)) return;
        for (std::size_t face = 0; face < mesh_.record->faces.size(); ++face)
            test_face(face);
    }

    float reach() const { return reach_; }
    std::optional<std::size_t> face() const { return face_; }

private:
    bool meets(const glm::vec3& min, const glm::vec3& max) const {
        float enter = 0.0F, leave = reach_;
        for (int axis = 0; axis < 3; ++axis) {
            const float low = min[axis] - box_slack - segment_.start[axis];
            const float high = max[axis] + box_slack - segment_.start[axis];
            if (way_[axis] == 0.0F) {
                if (low > 0.0F || high < 0.0F) return false;
                continue;
            }
            enter = std::max(enter, (way_[axis] > 0.0F ? low : high) / way_[axis]);
            leave = std::min(leave, (way_[axis] > 0.0F ? high : low) / way_[axis]);
        }
        return enter <= leave;
    }

    void test_face(std::size_t index) {
        const Face& face = mesh_.record->faces[index];
        const bool walkmesh = mesh_.record->node.type == NodeType::aabb;
        if (walkmesh && (surfaces_ >> (face.material & (surface_bits - 1)) & 1) == 0) return;
        const float before = glm::dot(face.normal.get(), segment_.start) + face.distance;
        const float after = glm::dot(face.normal.get(), segment_.end) + face.distance;
        if (!(before >= 0.0F && after <= 0.0F && before > after)) return;
        const float fraction = before / (before - after);
        // Of two faces at one distance the first wins, whatever order the tree gives them in.
        const bool nearer = fraction < reach_ || (fraction == reach_ && (!face_ || index < *face_));
        if (!nearer || !contains(face, segment_.start + way_ * fraction)) return;
        reach_ = fraction;
        face_ = index;
    }

    bool contains(const Face& face, const glm::vec3& point) const {
        const auto corner = [&](std::size_t index) { return mesh_.rows.positions[face.vertices[index % 3]]; };
        const glm::vec3 across = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        const float whole = glm::dot(across, across);
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const float part = glm::dot(glm::cross(corner(edge + 1) - corner(edge), point - corner(edge)), across);
            if (!(part >= -edge_slack * whole)) return false;
        }
        return whole > 0.0F;
    }

    const Mesh& mesh_;
    Segment segment_;
    glm::vec3 way_;
    float reach_;
    std::uint32_t surfaces_;
    std::optional<std::size_t> face_;
};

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

        Probe probe{mesh, local, nearest ? nearest->fraction : 1.0F, surfaces};
        const AabbBox* const tree = image.aabb_tree(*mesh.record);
        tree != nullptr ? probe.test_tree(*tree) : probe.test_every_face();
        if (!probe.face() || (nearest && probe.reach() == nearest->fraction)) continue;
        const Face& face = mesh.record->faces[*probe.face()];
        nearest = Hit{probe.reach(),
                      segment.start + (segment.end - segment.start) * probe.reach(),
                      node.orientation * face.normal.get(),
                      static_cast<int>(mesh.node),
                      static_cast<int>(*probe.face()),
                      face.material};
    }
    return nearest;
}

}  // namespace mdlrt::odyssey::runtime
