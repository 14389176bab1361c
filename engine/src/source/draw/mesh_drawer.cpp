#include "source/draw/draw_data.hpp"

#include "base/numbers.hpp"
#include "instance/actor.hpp"
#include "source/draw/flexes.hpp"
#include "source/model/meshes.hpp"

#include <glm/geometric.hpp>

#include <climits>

namespace mdlrt::source::runtime {
namespace {

std::int64_t place_value(const BodyPart& part) noexcept {
    return std::max(part.base.get(), 1);
}

float brightness_at(const Light& light, const glm::vec3& point) noexcept {
    const glm::vec3 reach = (light.position - point) / light.radius;
    const float sum = light.colour.r + light.colour.g + light.colour.b;
    return detail::finite_or(std::abs(sum) / (1.0F + 4.5F * glm::dot(reach, reach)), 0.0F);
}

}  // namespace

MeshDrawer::MeshDrawer(const DrawData& draw_data, detail::InstanceState& instance)
    : draw_data_(draw_data), instance_(instance), controllers_(draw_data.header().flex_controllers.size()),
      weights_(draw_data.header().flex_weights.size()) {
    draw_data.prepare_to_draw();
}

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

void MeshDrawer::update(const Environment& environment) noexcept {
    const glm::vec3 centre = instance_.world * draw_data_.header().illumination_position.get();
    const auto brighter = [&](const Light& a, const Light& b) {
        return brightness_at(a, centre) > brightness_at(b, centre);
    };
    const auto end = std::partial_sort_copy(environment.lights.begin(), environment.lights.end(), lights_.begin(),
                                            lights_.end(), brighter);
    light_count_ = static_cast<std::size_t>(end - lights_.begin());
}

int MeshDrawer::choose_lod(const Camera& camera) const noexcept {
    const int last = draw_data_.lod_count() - 1;
    int lod = std::min<int>(draw_data_.header().root_lod, last);
    if (instance_.forced_lod) return std::clamp(*instance_.forced_lod, lod, last);

    // 100 divided by the pixels that one of the model's units covers.
    const float distance = glm::distance(camera.position, instance_.world.position) / std::abs(instance_.world.scale);
    const float metric = 200.0F * distance * std::tan(camera.vertical_fov / 2) / static_cast<float>(camera.height);
    while (lod < last && draw_data_.switch_points_[lod + 1] <= metric)
        ++lod;
    return lod;
}

Bounds MeshDrawer::bounds(std::span<const Transform> pose) const noexcept {
    const std::vector<Bounds>& boxes = draw_data_.meshes_->bone_boxes;
    Bounds around_vertices, around_bones;
    for (std::size_t bone = 0; bone < boxes.size(); ++bone) {
        const Transform placed = instance_.world * pose[bone];
        around_bones.add(placed.position);
        if (!boxes[bone].empty()) around_vertices.add(placed * boxes[bone]);
    }
    return around_vertices.empty() ? around_bones : around_vertices;
}

}  // namespace mdlrt::source::runtime
