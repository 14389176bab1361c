// Hides the creases where a body's meshes meet: each vertex's normal is averaged with those that other meshes have at
// the same place. All vertices go into a grid in model space, whose cells are so much larger than the tolerance that a
// search seldom opens more than one.
#include "odyssey/text/document.hpp"
#include "odyssey/writer/geometry.hpp"
#include "odyssey/writer/records.hpp"

#include <glm/common.hpp>
#include <glm/ext/quaternion_common.hpp>
#include <glm/vector_relational.hpp>

#include <cmath>
#include <unordered_map>

namespace mdlrt::odyssey::text {
namespace {

constexpr float tolerance = 0.001f;
constexpr float cell_side = 16 * tolerance;
/// Keeps the work linear where a file piles vertices on one spot.
constexpr std::size_t most_in_cell = 256;

/// A cell's key packs three numbers of this many bits, each within `farthest_cell` of the middle of its range.
constexpr int key_bits = 21;
constexpr float farthest_cell = 1e6f;

struct Placed {
    glm::vec3 position, normal;  ///< In model space.
    int node;
};

glm::ivec3 cell_of(const glm::vec3& position) {
    const auto along = [](float value) {
        return std::isnan(value)
                   ? 0
                   : static_cast<int>(std::clamp(std::floor(value / cell_side), -farthest_cell, farthest_cell));
    };
    return {along(position.x), along(position.y), along(position.z)};
}

class Grid {
public:
    void add(const Placed& vertex) {
        std::vector<Placed>& cell = cells_[key(cell_of(vertex.position))];
        if (cell.size() < most_in_cell) cell.push_back(vertex);
    }

    /// The sum of the normals that other meshes have at this vertex's position.
    [[nodiscard]] glm::vec3 normals_at(const Placed& vertex) const {
        const glm::ivec3 low = cell_of(vertex.position - tolerance), high = cell_of(vertex.position + tolerance);
        glm::vec3 sum{0};
        for (int x = low.x; x <= high.x; ++x) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int z = low.z; z <= high.z; ++z)
                    sum += normals_in({x, y, z}, vertex);
            }
        }
        return sum;
    }

private:
    static std::uint64_t key(const glm::ivec3& cell) {
        const glm::vec<3, std::uint64_t> positive{cell + (1 << (key_bits - 1))};
        return positive.x << 2 * key_bits | positive.y << key_bits | positive.z;
    }

    [[nodiscard]] glm::vec3 normals_in(const glm::ivec3& cell, const Placed& vertex) const {
        glm::vec3 sum{0};
        const auto found = cells_.find(key(cell));
        if (found == cells_.end()) return sum;
        for (const Placed& other : found->second) {
            const glm::vec3 apart = glm::abs(other.position - vertex.position);
            if (other.node != vertex.node && glm::all(glm::lessThanEqual(apart, glm::vec3{tolerance})))
                sum += other.normal;
        }
        return sum;
    }

    std::unordered_map<std::uint64_t, std::vector<Placed>> cells_;
};

}  // namespace

void smooth_seams(ModelDesc& model, int depth_limit) {
    const auto is_skin = [](const NodeDesc& node) { return node.type == NodeType::skin; };
    if (std::none_of(model.nodes.begin(), model.nodes.end(), is_skin)) return;
    const auto is_rebuilt = [](const NodeDesc& node) {
        return !node.mesh.triangles.empty() && writer::exact_of(node).faces.empty();
    };
    if (std::none_of(model.nodes.begin(), model.nodes.end(), is_rebuilt)) return;
    const auto poses = writer::bind_poses(model, writer::geometry_tree(model, {}, depth_limit));
    const auto for_each_vertex = [&](auto visit) {
        for (int node = 0; node < static_cast<int>(model.nodes.size()); ++node) {
            MeshDesc& mesh = model.nodes[node].mesh;
            const writer::BindPose& pose = poses[node];
            for (std::size_t i = 0; mesh.render && i < mesh.normals.size(); ++i)
                visit(Placed{pose.position + pose.orientation * mesh.positions[i], pose.orientation * mesh.normals[i],
                             node},
                      mesh.normals[i]);
        }
    };
    Grid grid;
    for_each_vertex([&](const Placed& vertex, const glm::vec3& /*normal*/) { grid.add(vertex); });
    for_each_vertex([&](const Placed& vertex, glm::vec3& normal) {
        if (!is_rebuilt(model.nodes[vertex.node])) return;
        const glm::vec3 others = grid.normals_at(vertex), average = writer::unit(vertex.normal + others);
        if (others != glm::vec3{0} && average != glm::vec3{0})
            normal = glm::conjugate(poses[vertex.node].orientation) * average;
    });
}

}  // namespace mdlrt::odyssey::text
