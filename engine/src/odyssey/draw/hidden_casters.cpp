#include "odyssey/draw/hidden_casters.hpp"

#include "base/bytes.hpp"

namespace mdlrt::odyssey::runtime {

HiddenCasters::HiddenCasters(const NodeTable& nodes, const Meshes& meshes) {
    for (std::size_t index = 0; index < meshes.meshes.size(); ++index) {
        const Mesh& mesh = meshes.meshes[index];
        const MeshNode& record = *mesh.record;
        if (is_drawn(record) || !casts_shadow(nodes.image(), record) || !mesh.layout.position || record.faces.empty())
            continue;
        if (!geometry_) {
            geometry_ = std::make_shared<Geometry>();
            geometry_->vertices = meshes.geometry->vertices;
            geometry_->owner = meshes.geometry->owner;
        }
        // A mesh that is never drawn may have no index list, but it has its faces.
        const std::size_t first = geometry_->indices.size();
        for (const Face& face : record.faces)
            geometry_->indices.insert(geometry_->indices.end(), std::begin(face.vertices), std::end(face.vertices));
        items_.push_back({.geometry = geometry_.get(),
                          .layout = mesh.layout,
                          .vertex_count = record.vertex_count,
                          .indices = detail::range_from(first, geometry_->indices),
                          .casts_shadow = true,
                          .batch_id = unique_id(),
                          .node = static_cast<int>(mesh.node),
                          .mesh = static_cast<int>(index),
                          .submesh = 0,
                          .material_index = static_cast<int>(index),
                          .shadow_only = true});
    }
}

std::size_t HiddenCasters::bytes() const noexcept {
    return geometry_ ? detail::bytes_of(items_, geometry_->indices) : 0;
}

void HiddenCasters::collect(std::span<const Transform> pose, const DrawContext& context, DrawList& list) const {
    for (const DrawItem& caster : items_) {
        const Transform place = context.world * pose[caster.node];
        if (place.scale == 0.0F || context.hides(caster.node)) continue;
        DrawItem& item = list.items.emplace_back(caster);
        item.transform = to_matrix(place);
        item.model = context.model;
    }
}

}  // namespace mdlrt::odyssey::runtime
