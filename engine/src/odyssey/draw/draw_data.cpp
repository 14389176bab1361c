#include "odyssey/draw/draw_data.hpp"

#include "base/bytes.hpp"
#include "base/numbers.hpp"
#include "odyssey/draw/blade.hpp"
#include "odyssey/draw/uv_drift.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

/// Empty if there is nothing to draw.
std::optional<Part::Kind> kind_of(const Mesh& mesh) {
    const NodeType type = mesh.record->node.type;
    if (!is_drawn(*mesh.record)) return std::nullopt;
    if (type == NodeType::saber && Blade::fits(mesh)) return Part::Kind::blade;
    if (!mesh.layout.position || mesh.indices.count == 0) return std::nullopt;
    if (type == NodeType::anim_mesh) return Part::Kind::animated;
    return mesh.palette.empty() ? Part::Kind::rigid : Part::Kind::skin;
}

std::vector<StreamVertex> stream_of(const Rows& rows) {
    std::vector<StreamVertex> vertices(rows.positions.size());
    for (std::size_t row = 0; row < vertices.size(); ++row) {
        if (detail::is_finite(rows.positions[row])) vertices[row].position = rows.positions[row];
        if (!rows.normals.empty()) vertices[row].normal = rows.normals[row];
        if (!rows.uvs.empty()) vertices[row].uv = rows.uvs[row];
    }
    return vertices;
}

void add_geometry(const Image& image, const Geometry& geometry, Part& part) {
    const Mesh& mesh = *part.mesh;
    part.item.geometry = &geometry;
    part.item.layout = mesh.layout;
    part.item.vertex_count = mesh.record->vertex_count;
    part.item.indices = mesh.indices;
    part.item.casts_shadow = casts_shadow(image, *mesh.record);

    part.drifts = UvDrift::moves(*mesh.record);
    if (const auto* const dangly = image.fields<DanglyFields>(*mesh.record))
        part.springs = std::make_unique<const Springs>(mesh, *dangly);
    if (part.drifts || part.springs || part.kind == Part::Kind::animated) part.vertices = stream_of(mesh.rows);
}

bool is_flipbook(const SharedTexture& found) {
    return found && found->texture->frames > 1;
}

}  // namespace

DrawData::DrawData(const NodeTable& nodes, const Skeleton& tree, const Meshes& meshes, const Materials& materials)
    : skeleton(tree), fog(nodes.image().header().affected_by_fog != 0) {
    parts.reserve(std::count_if(meshes.meshes.begin(), meshes.meshes.end(),
                                [](const Mesh& mesh) { return kind_of(mesh).has_value(); }));
    for (std::size_t index = 0; index < meshes.meshes.size(); ++index) {
        const Mesh& mesh = meshes.meshes[index];
        const std::optional<Part::Kind> kind = kind_of(mesh);
        if (!kind) continue;
        Part& part = parts.emplace_back();
        part.node = mesh.node;
        part.kind = *kind;
        part.mesh = &mesh;
        part.textures = &materials.meshes[index];

        part.first_value = skeleton.first_value[mesh.node];
        std::copy_n(&skeleton.rest.values[part.first_value], mesh_value_count, part.shaded_values.begin());
        part.item.material = shade(mesh, *part.textures, part.shaded_values, {.fog = fog});
        part.item.batch_id = unique_id();
        part.item.node = static_cast<int>(mesh.node);
        part.item.mesh = part.item.material_index = static_cast<int>(index);
        part.item.submesh = 0;
        part.has_flipbook = is_flipbook(part.textures->set.base) || is_flipbook(part.textures->set.bump);

        if (*kind != Part::Kind::blade) add_geometry(nodes.image(), *meshes.geometry, part);
        if (*kind == Part::Kind::rigid || *kind == Part::Kind::blade) rigid_boxes.add(mesh.node, mesh.bounds);
        skinned = skinned || *kind == Part::Kind::skin;
    }
    part_nodes.resize((parts.size() + detail::bones_in_group - 1) / detail::bones_in_group * detail::bones_in_group);
    std::transform(parts.begin(), parts.end(), part_nodes.begin(), [](const Part& part) { return part.node; });
}

std::size_t DrawData::bytes() const noexcept {
    std::size_t bytes = detail::bytes_of(parts, part_nodes) + rigid_boxes.bytes();
    for (const Part& part : parts)
        bytes += detail::bytes_of(part.vertices) + (part.springs ? part.springs->bytes() : 0);
    return bytes;
}

}  // namespace mdlrt::odyssey::runtime
