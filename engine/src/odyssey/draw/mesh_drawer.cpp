#include "odyssey/draw/mesh_drawer.hpp"

#include "base/numbers.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

constexpr float least_alpha = 0.001F;

bool is_animated(const Mesh& mesh) {
    return mesh.record->node.type == NodeType::anim_mesh;
}

glm::vec3 animated_position(std::span<const float> values, std::size_t row) {
    const float* const position = &values[mesh_value_count + 3 * row];
    return {position[0], position[1], position[2]};
}

Range append_palette(const Mesh& mesh, std::span<const Transform> unscaled_pose, DrawList& list) {
    const std::size_t first = list.palettes.size();
    list.palettes.resize(first + mesh.bones.size());
    write_palette(mesh, unscaled_pose, std::span{list.palettes}.subspan(first));
    return detail::range_from(first, list.palettes);
}

void make_blade(const Blade& blade, const Mesh& mesh, const Transform& node, DrawItem& item, DrawList& list) {
    // Room for a trail is made while the blade is still, so that its first swing allocates nothing.
    const std::size_t first = list.stream.size();
    if (list.stream.capacity() < 2 * (first + Blade::most_vertices))
        list.stream.reserve(4 * (first + Blade::most_vertices));
    blade.append(mesh, node.scale, list.stream);
    item.stream = detail::range_from(first, list.stream);
    item.transform = to_matrix(without_scale(node));
    item.pass = Pass::blades;
}

}  // namespace

MeshDrawer::MeshDrawer(const DrawData& data, std::uint64_t seed) : data_(&data), scratch_(data.nodes.size()) {
    detail::Random random{seed};
    const std::vector<Mesh>& meshes = data.meshes.meshes;
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        const Mesh& mesh = meshes[index];
        const MeshNode& record = *mesh.record;
        Part part{&mesh, &data.materials.meshes[index]};
        if (!is_drawn(record)) continue;
        if (record.node.type == NodeType::saber && Blade::fits(mesh)) {
            part.blade = std::make_unique<Blade>();
        } else {
            if (!mesh.layout.position || mesh.indices.count == 0) continue;
            if (UvDrift::moves(record)) part.drift = std::make_unique<UvDrift>(record, random.next());
            if (const auto* const dangly = data.nodes.image().fields<DanglyFields>(record))
                part.dangle = std::make_unique<Dangle>(mesh, *dangly);
        }
        simulates_ = simulates_ || part.blade || part.drift || part.dangle;
        skinned_ = skinned_ || !mesh.bones.empty();
        parts_.push_back(std::move(part));
    }
}

void MeshDrawer::tick(std::span<const Transform> pose, const Transform& world, const glm::vec3& wind) noexcept {
    for (Part& part : parts_) {
        if (part.dangle) part.dangle->tick(world * pose[part.mesh->node], wind);
        if (part.blade) part.blade->tick(world * pose[part.mesh->node]);
        if (part.drift) part.drift->tick();
    }
}

void MeshDrawer::reset() noexcept {
    for (Part& part : parts_) {
        if (part.dangle) part.dangle->reset();
        if (part.blade) part.blade->reset();
    }
}

void MeshDrawer::collect(const PosedNodes& posed, const DrawContext& context, DrawList& list) const {
    const ShadingOverrides overrides{context.textures, context.texture, context.environment_map,
                                     context.seconds,  context.alpha,   context.fog};
    const std::span<const Transform> unscaled_pose =
        skinned_ ? unscaled(data_->skeleton.joints, posed.pose, scratch_) : posed.pose;
    for (const Part& part : parts_) {
        const Mesh& mesh = *part.mesh;
        const std::size_t base_node = context.base_nodes.empty() ? mesh.node : context.base_nodes[mesh.node];
        if (context.hidden != nullptr && base_node < context.hidden->size() && (*context.hidden)[base_node]) continue;
        const std::span<const float> values = data_->skeleton.values_of(mesh.node, posed.local);
        const Transform node = context.world * posed.pose[mesh.node];
        DrawItem item{.lights = context.lights,
                      .transform = to_matrix(node),
                      .material = shade(mesh, *part.textures, values, overrides),
                      .pass = context.pass,
                      .distance = context.distance};
        if (item.material.colour.a <= least_alpha || node.scale == 0.0F) continue;

        if (part.blade) {
            make_blade(*part.blade, mesh, node, item, list);
        } else {
            item.geometry = data_->meshes.geometry.get();
            item.layout = mesh.layout;
            item.vertex_count = mesh.record->vertex_count;
            item.indices = mesh.indices;
            item.casts_shadow = mesh.record->shadow != 0 && mesh.bones.empty();
            if (!mesh.bones.empty()) item.palette = append_palette(mesh, unscaled_pose, list);
            if (part.dangle || part.drift || is_animated(mesh)) item.stream = append_stream(part, values, list);
        }
        list.items.push_back(item);
    }
}

Range MeshDrawer::append_stream(const Part& part, std::span<const float> values, DrawList& list) {
    const Rows& rows = part.mesh->rows;
    const std::size_t first = list.stream.size(), count = rows.positions.size();
    list.stream.resize(first + count);
    const std::span<StreamVertex> vertices = std::span{list.stream}.subspan(first);
    const bool animated = is_animated(*part.mesh);
    for (std::size_t row = 0; row < count; ++row) {
        const glm::vec3 position = animated ? animated_position(values, row) : rows.positions[row];
        if (detail::is_finite(position)) vertices[row].position = position;
        if (!rows.normals.empty()) vertices[row].normal = rows.normals[row];
        if (animated) {
            const float* const uv = &values[mesh_value_count + 3 * count + 2 * row];
            vertices[row].uv = {uv[0], uv[1]};
        } else if (!rows.uvs.empty()) {
            vertices[row].uv = rows.uvs[row];
        }
    }
    if (part.dangle) part.dangle->apply(vertices);
    if (part.drift) part.drift->apply(vertices);
    return detail::range_from(first, list.stream);
}

Bounds MeshDrawer::bounds(const PosedNodes& posed) const noexcept {
    const std::span<const Transform> unscaled_pose =
        skinned_ ? unscaled(data_->skeleton.joints, posed.pose, scratch_) : posed.pose;
    Bounds bounds;
    for (const Part& part : parts_) {
        const Mesh& mesh = *part.mesh;
        const Transform& node = posed.pose[mesh.node];
        if (is_animated(mesh)) {
            for (std::size_t row = 0; row < mesh.rows.positions.size(); ++row)
                bounds.add(node * animated_position(data_->skeleton.values_of(mesh.node, posed.local), row));
        } else {
            bounds.add(posed_bounds(mesh, posed.pose, unscaled_pose));
        }
    }
    return bounds;
}

}  // namespace mdlrt::odyssey::runtime
