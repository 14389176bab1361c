#include "source/draw/mesh_drawer.hpp"

#include "base/numbers.hpp"
#include "source/draw/flexes.hpp"

#include <glm/geometric.hpp>

#include <climits>

namespace mdlrt::source::runtime {
namespace {

std::int64_t place_value(const BodyPart& part) noexcept {
    return std::max(part.base.get(), 1);
}

}  // namespace

MeshDrawer::MeshDrawer(const DrawData& draw_data)
    : draw_data_(draw_data), meshes_(draw_data.mesh_set()), materials_(draw_data.materials()),
      controllers_(draw_data.header().flex_controllers.size()), weights_(draw_data.header().flex_weights.size()) {}

std::size_t MeshDrawer::chosen_model(const BodyPart& part) const noexcept {
    return static_cast<std::size_t>(std::max(body_, 0) / place_value(part) % std::max(part.model_count.get(), 1));
}

bool MeshDrawer::set_body_group(std::size_t part, std::size_t model) noexcept {
    const auto parts = draw_data_.header().body_parts();
    if (part >= parts.size() || model >= parts[part].models().size()) return false;
    const auto change = static_cast<std::int64_t>(model) - static_cast<std::int64_t>(chosen_model(parts[part]));
    const std::int64_t body = std::max(body_, 0) + change * place_value(parts[part]);
    if (body > INT_MAX) return false;
    body_ = static_cast<int>(body);
    return true;
}

Result<void> MeshDrawer::set_flex(std::string_view name, float value) {
    return draw_data_.find_flex({name, value}).map([&](std::size_t index) { set_flex(index, value); });
}

void MeshDrawer::set_flex(std::size_t index, float value) noexcept {
    if (index < controllers_.size() && !std::isnan(value))
        controllers_[index] = within_range(draw_data_.header().flex_controllers()[index], value);
}

int MeshDrawer::choose_lod(const detail::DrawContext& context, const Camera& camera) const noexcept {
    const int last = draw_data_.lod_count() - 1;
    int lod = std::min<int>(draw_data_.header().root_lod, last);
    if (context.forced_lod) return std::clamp(*context.forced_lod, lod, last);

    // 100 divided by the pixels that one of the model's units covers.
    const float distance = glm::distance(camera.position, context.world.position) / std::abs(context.world.scale);
    const float metric = 200.0F * distance * std::tan(camera.vertical_fov / 2) / static_cast<float>(camera.height);
    while (lod < last && draw_data_.switch_points_[lod + 1] <= metric)
        ++lod;
    return lod;
}

Bounds MeshDrawer::bounds(std::span<const Transform> pose, const Transform& world) const noexcept {
    const std::vector<Bounds>& boxes = meshes_.bone_boxes;
    Bounds around_vertices, around_bones;
    for (std::size_t bone = 0; bone < boxes.size(); ++bone) {
        const Transform placed = world * pose[bone];
        around_bones.add(placed.position);
        if (!boxes[bone].empty()) around_vertices.add(placed * boxes[bone]);
    }
    return around_vertices.empty() ? around_bones : around_vertices;
}

}  // namespace mdlrt::source::runtime
