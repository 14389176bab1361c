// The rules about what a mesh's vertices hold: that the MDX is this model's, and has what the mesh's textures need.
#include "odyssey/check/report.hpp"
#include "odyssey/linked_model.hpp"
#include "odyssey/model/materials.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {
namespace {

/// Whether the MDX has the positions of which the model keeps a copy. Compilers write the same floats to both.
bool rows_match_copy(const Rows& rows, const Vec3* copy) {
    constexpr float slack = 1e-3F;
    for (std::size_t vertex = 0; copy != nullptr && vertex < rows.positions.size(); ++vertex) {
        const glm::vec3 drawn = rows.positions[vertex], kept = copy[vertex].get();
        if (glm::any(glm::greaterThan(glm::abs(drawn - kept), glm::vec3{slack}))) return false;
        if (glm::isnan(drawn) != glm::isnan(kept)) return false;
    }
    return true;
}

/// Compilers end a mesh's rows with one more, far away. If it is elsewhere, the MDX is laid out for other meshes.
bool ends_with_padding_row(const Image& image, const MeshNode& mesh) {
    constexpr float nearest_padding = 1e6F;
    const std::uint64_t end = image.tail(mesh).first_row + std::uint64_t{mesh.row_size} * mesh.vertex_count;
    if (end + sizeof(F32) > image.vertex_data().size()) return true;
    return reinterpret_cast<const F32*>(image.vertex_data().data() + end)->get() >= nearest_padding;
}

/// False if the MDX is another build's, so that nothing else in it is worth a finding.
bool check_mdx(Inspection& inspection) {
    const Image& image = inspection.model.image();
    std::size_t meshes = 0, differing = 0;
    bool shifted = false;
    std::string_view first;
    for (std::size_t index = 0; index < inspection.model.nodes().size(); ++index) {
        const MeshNode* const mesh = as_mesh(inspection.model.node(index));
        if (mesh == nullptr || mesh->vertex_count == 0 || mesh->node.type == NodeType::saber) continue;
        inspection.budget.spend(mesh->vertex_count);
        ++meshes;
        if (rows_match_copy(image.rows(*mesh), image.tail(*mesh).positions.get())) continue;
        if (differing++ == 0) first = short_name(image, mesh->node.name_index);
        shifted = shifted || !ends_with_padding_row(image, *mesh);
    }
    if (differing == 0) return true;

    // People move a few of a room's meshes by editing the MDX in place.
    constexpr std::size_t meshes_for_each_edited = 8;
    const std::string evidence =
        meshes == 1 ? "the two hold different positions for the only mesh"
                    : fmt::format("the two hold different positions for {} of the {} meshes", differing, meshes);
    const bool edited = !shifted && differing * meshes_for_each_edited <= meshes;
    if (edited)
        inspection.report.add_note(Rule::mdx_mismatch, first,
                                   "the MDX may have been edited without the MDL: " + evidence);
    else
        inspection.report.add(Rule::mdx_mismatch, first, "the MDX does not belong to this MDL: " + evidence);
    return edited;
}

void check_weights(Report& report, const Rows& rows, std::string_view name) {
    constexpr float slack = 0.03F;  // Real skins are off by up to 0.02.
    for (std::size_t vertex = 0; vertex < rows.weights.size(); ++vertex) {
        const glm::vec4 weights = rows.weights[vertex];
        const float sum = weights.x + weights.y + weights.z + weights.w;
        if (!(std::abs(sum - 1) <= slack)) {
            return report.add(Rule::weight_sum, name,
                              fmt::format("the weights of vertex {} sum to {:.3g}, not 1", vertex, sum));
        }
        if (glm::any(glm::lessThan(weights, glm::vec4{-slack})))
            return report.add(Rule::weight_sum, name, fmt::format("vertex {} has a negative weight", vertex));
    }
}

/// The bump map that each texture's TXI names, or nothing. Whatever is wrong with a texture is reported elsewhere.
class BumpMaps {
public:
    explicit BumpMaps(detail::FileCache& files) : files_(files) {}

    const std::string& of(std::string_view texture) {
        const auto [entry, is_new] = names_.try_emplace(std::string{texture});
        if (is_new && names_texture(texture)) {
            if (const Result<SharedTexture> found = shared_texture(files_, texture, {}))
                entry->second = (*found)->txi.bump_map;
        }
        return entry->second;
    }

private:
    detail::FileCache& files_;
    std::map<std::string, std::string> names_;
};

}  // namespace

void check_vertices(Inspection& inspection) {
    const Image& image = inspection.model.image();
    const bool rows_are_its_own = check_mdx(inspection);
    BumpMaps bump_maps{linked(&inspection.model)->files()};
    for (std::size_t index = 0; index < inspection.model.nodes().size(); ++index) {
        const MeshNode* const mesh = as_mesh(inspection.model.node(index));
        if (mesh == nullptr || !is_drawn(*mesh) || mesh->node.type == NodeType::saber) continue;
        const std::string_view name = short_name(image, mesh->node.name_index);
        const Rows rows = image.rows(*mesh);
        if (rows.along_u.size() == 0 && mesh->node.type != NodeType::anim_mesh) {
            if (const std::string& map = bump_maps.of(mesh->texture.get()); !map.empty()) {
                inspection.report.add(Rule::no_tangents, name,
                                      fmt::format("texture '{}' has the bump map '{}', but the mesh has no tangents",
                                                  mesh->texture.get(), map));
            }
        }
        if (image.from_text()) continue;  // The parser has said the rest, with the line.
        if (rows_are_its_own) check_weights(inspection.report, rows, name);
        if (mesh->lightmapped != 0 && names_texture(mesh->lightmap.get()) && rows.lightmap_uvs.size() == 0) {
            inspection.report.add(
                Rule::lightmap_uvs, name,
                fmt::format("it has the lightmap '{}', but no second set of UVs", mesh->lightmap.get()));
        }
    }
}

}  // namespace mdlrt::odyssey::runtime
