// The header that all meshes share, and their MDX rows.
#include "odyssey/writer/geometry.hpp"
#include "odyssey/writer/records.hpp"

#include <glm/geometric.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::writer {
namespace {

void check_counts(const MeshDesc& mesh, NodeType type) {
    const std::size_t count = mesh.positions.size();
    if (count > 0xFFFF)
        refuse(fmt::format("it has {} vertices; a mesh holds at most 65535", count), ErrorCode::limit_exceeded);
    const auto check = [count](std::string_view what, std::size_t size, bool needed) {
        if (size != count && (size != 0 || needed))
            refuse(fmt::format("it has {} {} for {} vertices", size, what, count));
    };
    check("normals", mesh.normals.size(), false);
    check("UVs", mesh.uvs.size(), mesh.tangents);
    for (const auto* uvs : {&mesh.lightmap_uvs, &mesh.extra_uvs[0], &mesh.extra_uvs[1]})
        check("further UVs", uvs->size(), false);
    check("tangent bases", mesh.tangent_basis.size(), false);
    if (type == NodeType::skin) check("rows of weights", mesh.skin.weights.size(), true);
    if (type == NodeType::dangly) check("constraints", mesh.dangly.constraints.size(), true);
    if (type == NodeType::saber && count != blade_outline && count != blade_vertices)
        refuse(fmt::format("it has {} vertices; a saber needs {} or {}", count, blade_outline, blade_vertices));
    for (const TriangleDesc& triangle : mesh.triangles) {
        const std::uint32_t highest = *std::max_element(triangle.vertices.begin(), triangle.vertices.end());
        if (highest >= count) refuse(fmt::format("a triangle uses vertex {} of {}", highest, count));
    }
}

void set_material(const Context& context, MeshNode& record, const MeshDesc& mesh) {
    record.diffuse = mesh.diffuse;
    record.ambient = mesh.ambient;
    record.transparency_hint = mesh.transparency_hint;
    context.set_text(record.texture, "texture name", mesh.texture.empty() ? "NULL" : mesh.texture);
    context.set_text(record.lightmap, "lightmap name", mesh.lightmap);
    record.animate_uv = mesh.animate_uv;
    record.uv_direction = mesh.uv_direction;
    record.uv_jitter = mesh.uv_jitter;
    record.uv_jitter_speed = mesh.uv_jitter_speed;
    record.lightmapped = mesh.lightmapped.value_or(!mesh.lightmap.empty());
    record.rotate_texture = mesh.rotate_texture;
    record.background = mesh.background;
    record.shadow = mesh.shadow;
    record.beaming = mesh.beaming;
    record.render = mesh.render;
}

void set_bounds(MeshNode& record, const MeshDesc& mesh) {
    const BoundsDesc bounds = mesh.bounds ? *mesh.bounds : bounds_of(mesh.positions);
    record.box_min = bounds.min;
    record.box_max = bounds.max;
    record.sphere_centre = bounds.centre;
    record.sphere_radius = bounds.radius;
}

float surface_area(const MeshDesc& mesh) {
    float area = 0;
    for (const TriangleDesc& triangle : mesh.triangles)
        area += glm::length(area_normal(mesh.positions, triangle)) / 2;
    return area;
}

void write_index_lists(Output& content, MeshNode& record, const NodeDesc& node) {
    const ExactNode& exact = exact_of(node);
    std::vector<std::vector<std::uint16_t>> derived(node.mesh.triangles.empty() || node.type == NodeType::saber ? 0
                                                                                                                : 1);
    for (std::vector<std::uint16_t>& indices : derived) {
        for (const TriangleDesc& triangle : node.mesh.triangles) {
            for (const std::uint32_t vertex : triangle.vertices)
                indices.push_back(static_cast<std::uint16_t>(vertex));
        }
    }
    const std::vector<std::vector<std::uint16_t>>& lists = exact.index_lists ? *exact.index_lists : derived;
    std::vector<std::uint32_t> counts, offsets;
    for (const std::vector<std::uint16_t>& indices : lists) {
        if (!indices.empty() && *std::max_element(indices.begin(), indices.end()) >= record.vertex_count)
            refuse("an index list uses a vertex that it lacks");
        counts.push_back(static_cast<std::uint32_t>(indices.size()));
    }
    content.fill(record.index_counts, counts);
    for (const std::vector<std::uint16_t>& indices : lists)
        offsets.push_back(content.append(indices));
    content.fill(record.index_offsets, offsets);
    content.reserve(content.size() % 4);
    content.fill(record.index_handles, std::vector<std::uint32_t>(counts.size()));
    record.primitive = exact.primitive;
}

std::vector<Face> faces_to_write(const NodeDesc& node) {
    const std::vector<Face>& kept = exact_of(node).faces;
    const auto fits = [&](const Face& face) {
        return std::all_of(std::begin(face.vertices), std::end(face.vertices),
                           [&](std::uint16_t vertex) { return vertex < node.mesh.positions.size(); });
    };
    const bool usable = kept.size() == node.mesh.triangles.size() && std::all_of(kept.begin(), kept.end(), fits);
    return usable ? kept : faces_of(node.mesh);
}

/// `kept`, if it has an entry for each vertex.
const std::vector<glm::vec3>& or_positions(const std::vector<glm::vec3>& kept, const MeshDesc& mesh) {
    return kept.size() == mesh.positions.size() ? kept : mesh.positions;
}

/// Interleaves attributes, which it borrows, into MDX rows.
class RowLayout {
public:
    /// Returns the attribute's offset in a row, or -1 if it has no values.
    template <class T>
    std::int32_t add(const std::vector<T>& values, std::uint32_t flag = 0) {
        if (values.empty()) return -1;
        columns_.push_back({reinterpret_cast<const std::byte*>(values.data()), sizeof(T), size_});
        flags_ |= flag;
        size_ += std::uint32_t{sizeof(T)};
        return static_cast<std::int32_t>(columns_.back().offset);
    }

    /// Returns the offset of the first row. The game expects one more, far away, after the last.
    std::uint32_t write(Output& vertex_data, MeshNode& record, std::int32_t weights_offset) const {
        record.row_size = size_;
        record.row_flags = flags_;
        if (size_ == 0) return 0;
        const std::size_t count = record.vertex_count;
        std::vector<std::byte> rows((count + 1) * size_);
        for (const Column& column : columns_) {
            for (std::size_t row = 0; row < count; ++row)
                std::memcpy(&rows[row * size_ + column.offset], column.first + row * column.size, column.size);
        }
        vertex_data.reserve((16 - vertex_data.size() % 16) % 16);
        const std::uint32_t first = vertex_data.append(rows);
        vertex_data.put(first + count * size_, glm::vec3{1e7f});
        if (weights_offset >= 0) vertex_data.put(first + count * size_ + weights_offset, 1.0f);
        return first;
    }

private:
    struct Column {
        const std::byte* first;
        std::size_t size, offset;
    };
    std::vector<Column> columns_;
    std::uint32_t size_ = 0, flags_ = 0;
};

std::uint32_t write_rows(Context& context, MeshNode& record, int node, std::uint32_t fields_offset) {
    const MeshDesc& mesh = context.model.nodes[node].mesh;
    const std::vector<glm::vec3> normals = mesh.normals.empty() ? smooth_normals(mesh) : mesh.normals;
    const std::vector<TangentBasis> bases =
        mesh.tangents && mesh.tangent_basis.empty() ? smooth_tangents(mesh, normals) : mesh.tangent_basis;
    RowLayout rows;
    record.row_offsets.position = rows.add(mesh.positions, row_flag::position);
    if (exact_of(context.model.nodes[node]).has_normals)
        record.row_offsets.normal = rows.add(normals, row_flag::normal);
    const std::array uv_sets{&mesh.uvs, &mesh.lightmap_uvs, &mesh.extra_uvs[0], &mesh.extra_uvs[1]};
    for (int set = 0; set < 4; ++set) {
        record.row_offsets.uv[set] = rows.add(*uv_sets[set], row_flag::uv0 << set);
        if (!uv_sets[set]->empty()) record.uv_set_count = static_cast<std::uint16_t>(record.uv_set_count + 1);
    }
    record.row_offsets.tangent_basis = rows.add(bases, row_flag::tangent_basis);
    if (context.model.nodes[node].type != NodeType::skin) return rows.write(context.vertex_data, record, -1);

    SkinFields fields{};
    std::vector<std::array<float, 4>> weights, slots;
    for (const StoredWeights& vertex : write_skin(context, fields, node)) {
        weights.push_back(vertex.weights);
        slots.push_back(vertex.slots);
    }
    fields.weights_offset = rows.add(weights);
    fields.slots_offset = rows.add(slots);
    context.content.put(fields_offset, fields);
    return rows.write(context.vertex_data, record, fields.weights_offset);
}

template <class T>
std::vector<T> whole_blade(const std::vector<T>& outline) {
    if (outline.size() == blade_vertices) return outline;
    std::vector<T> blade(blade_vertices, T{0});
    for (std::size_t i = 0; i < blade_vertices && !outline.empty(); ++i)
        blade[i] = outline[outline_vertex(i)];
    return blade;
}

void write_blade(Output& content, std::uint32_t fields_offset, const MeshDesc& mesh) {
    SaberFields fields{};
    fields.positions.word = content.append(whole_blade(mesh.positions));
    fields.uvs.word = content.append(whole_blade(mesh.uvs));
    fields.normals.word = content.append(whole_blade(mesh.normals.empty() ? smooth_normals(mesh) : mesh.normals));
    content.put(fields_offset, fields);
}

void write_kind_fields(Context& context, std::uint32_t offset, const NodeDesc& node, const FramesDesc& frames) {
    const MeshDesc& mesh = node.mesh;
    if (node.type == NodeType::dangly) {
        DanglyFields fields{};
        context.content.fill(fields.constraints, mesh.dangly.constraints);
        fields.displacement = mesh.dangly.displacement;
        fields.tightness = mesh.dangly.tightness;
        fields.period = mesh.dangly.period;
        fields.rest_positions.word = context.content.append(or_positions(exact_of(node).rest_positions, mesh));
        context.content.put(offset, fields);
    } else if (node.type == NodeType::anim_mesh) {
        AnimMeshFields fields{};
        write_frames(context.content, fields, frames, mesh.positions.size());
        context.content.put(offset, fields);
    } else if (node.type == NodeType::aabb) {
        AabbFields fields{};
        write_boxes(context, fields, node);
        context.content.put(offset, fields);
    }
}

K2MeshFields k2_fields(const MeshDesc& mesh) {
    K2MeshFields fields{};
    fields.dirt_enabled = mesh.dirt;
    fields.dirt_texture = mesh.dirt_texture;
    fields.dirt_coordinate_space = mesh.dirt_coordinate_space;
    fields.hide_in_holograms = mesh.hide_in_holograms;
    return fields;
}

}  // namespace

void write_mesh(Context& context, std::uint32_t offset, int node, const FramesDesc& frames) {
    const NodeDesc& desc = context.model.nodes[node];
    const NodeType type = desc.type;
    const MeshDesc& mesh = desc.mesh;
    const ExactNode& exact = exact_of(desc);
    check_counts(mesh, type);
    Output& content = context.content;
    const auto fields_offset = static_cast<std::uint32_t>(offset + mesh_header_size(context.model.game));

    MeshNode record{};
    set_material(context, record, mesh);
    set_bounds(record, mesh);
    content.fill(record.faces, faces_to_write(desc));
    record.extra_index_offset = 0xFFFFFFFF;
    record.extra_index_handle = -1;
    std::memset(static_cast<void*>(&record.row_offsets), 0xFF, sizeof record.row_offsets);  // All absent.
    record.vertex_count = static_cast<std::uint16_t>(type == NodeType::saber ? blade_vertices : mesh.positions.size());

    MeshTail tail{};
    tail.surface_area =
        exact.area.value_or(type != NodeType::skin && type != NodeType::dangly ? surface_area(mesh) : 0);
    if (type == NodeType::saber) write_blade(content, fields_offset, mesh);
    const std::vector<glm::vec3>& copy = or_positions(exact.position_copy, mesh);
    tail.positions.word = content.append(type == NodeType::saber ? whole_blade(copy) : copy);
    write_index_lists(content, record, desc);
    if (type != NodeType::saber) {
        tail.first_row = write_rows(context, record, node, fields_offset);
        write_kind_fields(context, fields_offset, desc, frames);
    }
    if (exact.uv_set_count) record.uv_set_count = *exact.uv_set_count;
    content.put(offset, record);
    if (context.model.game == Game::k2) content.put(offset + sizeof record, k2_fields(mesh));
    content.put(fields_offset - sizeof tail, tail);
}

}  // namespace mdlrt::odyssey::writer
