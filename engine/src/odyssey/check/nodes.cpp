// The rules about geometry nodes: tables that the game trusts to be whole, and box trees.
#include "odyssey/check/report.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {
namespace {

/// The game reads this many of every saber, whatever its count says.
constexpr std::size_t saber_vertices = 176;

/// Finds the faces that a ray could miss: those in no leaf, and those that reach outside a box above theirs.
class BoxTreeCheck {
public:
    BoxTreeCheck(const MeshNode& mesh, std::span<const Vec3> positions, detail::Budget& budget)
        : mesh_(mesh), positions_(positions), budget_(budget), found_(mesh.faces.size()) {}

    /// What is wrong with the tree; empty if nothing is.
    std::string fault(const AabbBox& root) {
        budget_.spend(found_.size());
        descend(root, root.min, root.max);
        const auto missing = std::count(found_.begin(), found_.end(), false);
        if (missing > 0) return fmt::format("its box tree leaves out faces ({} of {})", missing, found_.size());
        return outside_ == 0 ? "" : fmt::format("faces reach outside their boxes ({} of {})", outside_, found_.size());
    }

private:
    /// A query reaches a leaf only through all the boxes above it, so `min` and `max` are what those have in common.
    void descend(const AabbBox& box, glm::vec3 min, glm::vec3 max) {
        budget_.spend(1);
        min = glm::max(min, box.min.get());
        max = glm::min(max, box.max.get());
        if (box.left) descend(*box.left, min, max);
        if (box.right) descend(*box.right, min, max);
        const auto face = static_cast<std::size_t>(box.face.get());
        if (face >= found_.size() || found_[face]) return;
        found_[face] = true;
        const auto inside = [&](const U16& vertex) {
            constexpr float slack = 0.01F;  // Text holds few digits.
            if (vertex >= positions_.size()) return true;
            const glm::vec3 corner = positions_[vertex].get();
            return glm::all(glm::lessThanEqual(min, corner + slack)) &&
                   glm::all(glm::lessThanEqual(corner - slack, max));
        };
        if (!std::all_of(std::begin(mesh_.faces[face].vertices), std::end(mesh_.faces[face].vertices), inside))
            ++outside_;
    }

    const MeshNode& mesh_;
    std::span<const Vec3> positions_;
    detail::Budget& budget_;
    std::vector<bool> found_;
    std::size_t outside_ = 0;
};

void check_mesh(Inspection& inspection, const MeshNode& mesh, std::string_view name) {
    const Image& image = inspection.model.image();
    const std::size_t vertices = mesh.vertex_count;
    const auto crash = [&](Rule rule, std::string_view cause) {
        inspection.report.add(rule, name, fmt::format("the game would read out of bounds: {}", cause));
    };
    if (const auto* skin = image.fields<SkinFields>(mesh);
        skin && vertices > 0 && skin->bone_map.size() < image.node_total())
        crash(Rule::short_bone_map, fmt::format("the bone map's length is {}, and the node count {}",
                                                skin->bone_map.size(), image.node_total()));
    if (const auto* dangly = image.fields<DanglyFields>(mesh); dangly && dangly->constraints.size() < vertices)
        crash(Rule::short_constraints,
              fmt::format("the constraint count is {}, and the vertex count {}", dangly->constraints.size(), vertices));
    if (mesh.node.type == NodeType::saber && vertices < saber_vertices)
        crash(Rule::short_saber, fmt::format("a blade needs {} vertices, and has {}", saber_vertices, vertices));
    if (vertices > INT16_MAX) {
        inspection.report.add(
            Rule::too_many_vertices, name,
            fmt::format("the game reads its count of {} vertices as negative; split the mesh", vertices));
    }
    if (mesh.node.type != NodeType::aabb) return;
    const AabbBox* const root = image.aabb_tree(mesh);
    if (root == nullptr) return crash(Rule::no_aabb_tree, "the walkmesh has no box tree");
    // Rays meet the model's own copy of the positions, whatever the MDX holds.
    const Vec3* const copy = image.tail(mesh).positions.get();
    const std::string fault =
        BoxTreeCheck{mesh, {copy, copy != nullptr ? vertices : 0}, inspection.budget}.fault(*root);
    if (!fault.empty()) inspection.report.add(Rule::aabb_tree, name, fault + ", so rays can miss them");
}

void check_flare(Report& report, const LightNode& light, std::string_view name) {
    const std::size_t complete =
        std::min({light.flare_sizes.size(), light.flare_positions.size(), light.flare_colour_shifts.size()});
    if (complete >= light.flare_textures.size()) return;
    report.add(Rule::short_flare, name,
               fmt::format("flare textures lack a size, a position or a colour shift ({} of {})",
                           light.flare_textures.size() - complete, light.flare_textures.size()));
}

}  // namespace

void check_nodes(Inspection& inspection) {
    for (std::size_t index = 0; index < inspection.model.nodes().size(); ++index) {
        const Node& node = inspection.model.node(index);
        const std::string_view name = short_name(inspection.model.image(), node.name_index);
        check_keys(inspection, node, node, {});
        if (const MeshNode* mesh = as_mesh(node)) check_mesh(inspection, *mesh, name);
        if (const LightNode* light = as_light(node)) check_flare(inspection.report, *light, name);
    }
}

}  // namespace mdlrt::odyssey::runtime
