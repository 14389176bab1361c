#include "source/draw/mesh_drawer.hpp"

#include "base/numbers.hpp"
#include "source/draw/flexes.hpp"

#include <glm/geometric.hpp>

#include <climits>
#include <utility>

namespace mdlrt::source::runtime {
namespace {

/// A body is a number with a digit for each part.
std::int64_t place_value(const BodyPart& part) noexcept {
    return std::max(part.base.get(), 1);
}

}  // namespace

MeshDrawer::MeshDrawer(const DrawData& draw_data)
    : draw_data_(draw_data), meshes_(draw_data.mesh_set()), materials_(draw_data.materials()) {
    const Header& header = draw_data.header();
    if (materials_.any_moves) proxies_ = std::make_unique<ProxyPlayer>(materials_);
    state_.controllers.resize(header.flex_controllers.size());
    expression_.controllers = state_.controllers;
    expression_.ruled.resize(header.flex_weights.size());
    expression_.weights = expression_.ruled;
    if (!expression_.weights.empty())
        for_each_model([&](const Submodel&, std::size_t number) { std::ignore = draw_data.resting_face(number); });
}

std::size_t MeshDrawer::chosen_model(const BodyPart& part) const noexcept {
    if (state_.body <= 0) return 0;
    return static_cast<std::size_t>(state_.body / place_value(part) % std::max(part.model_count.get(), 1));
}

void MeshDrawer::set_body(int body) noexcept {
    if (std::exchange(state_.body, body) != body) expression_.has_weights = false;
}

bool MeshDrawer::set_body_group(std::size_t part, std::size_t model) noexcept {
    const auto parts = draw_data_.header().body_parts();
    if (part >= parts.size() || model >= parts[part].models().size()) return false;
    const auto change = static_cast<std::int64_t>(model) - static_cast<std::int64_t>(chosen_model(parts[part]));
    const std::int64_t body = std::max(state_.body, 0) + change * place_value(parts[part]);
    if (body > INT_MAX) return false;
    set_body(static_cast<int>(body));
    return true;
}

Result<void> MeshDrawer::set_flex(std::string_view name, float value) {
    return draw_data_.find_flex({name, value}).map([&](std::size_t index) { set_flex(index, value); });
}

void MeshDrawer::set_flex(std::size_t index, float value) noexcept {
    if (index >= state_.controllers.size() || std::isnan(value)) return;
    value = within_range(draw_data_.header().flex_controllers()[index], value);
    if (std::exchange(state_.controllers[index], value) != value) expression_.has_ruled = false;
}

void MeshDrawer::set_game_value(std::string_view proxy, const std::optional<glm::vec3>& value) {
    if (!proxies_) proxies_ = std::make_unique<ProxyPlayer>(materials_);
    proxies_->set_game_value(proxy, value);
}

std::span<const float> MeshDrawer::flex_weights(std::span<const Transform> pose) {
    if (!expression_.has_ruled)
        std::copy(state_.controllers.begin(), state_.controllers.end(), expression_.controllers.begin());
    const bool driven_anew = drive_controllers(draw_data_.header(), pose, expression_.controllers);
    if (driven_anew || !expression_.has_ruled) {
        expression_.has_weights = false;
        draw_data_.weigh_flexes(expression_.controllers, expression_.ruled);
        expression_.has_ruled = true;
    }
    return expression_.ruled;
}

std::optional<glm::vec3> MeshDrawer::set_face(std::span<const Transform> pose, const Transform& world) {
    const std::span<const float> ruled = flex_weights(pose);
    std::optional<glm::vec3> target;
    if (state_.eye_target) target = inverse(world) * *state_.eye_target;
    target = draw_data_.gaze().target(pose, expression_.controllers, target);
    if (expression_.has_weights && !target) return target;

    std::copy(ruled.begin(), ruled.end(), expression_.weights.begin());
    for_each_model([&](const Submodel& model, std::size_t) { set_lids(model, pose, target, expression_.weights); });
    expression_.has_weights = !target;
    return target;
}

void MeshDrawer::transfer(detail::StateStream& stream) {
    // The host may set any body, skin and target, so those need no check.
    if (stream.restoring()) expression_.has_ruled = false;
    stream(state_.body, state_.skin, state_.eye_target);
    stream.array(state_.controllers);
    if (stream.restoring())
        stream.require(detail::all_within(state_.controllers, std::numeric_limits<float>::max()),
                       "a flex is not finite");
}

int MeshDrawer::choose_lod(const detail::DrawContext& context, const Camera& camera) const noexcept {
    const int last = draw_data_.lod_count() - 1;
    int lod = std::min<int>(draw_data_.header().root_lod, last);
    if (context.forced_lod || lod == last) return std::clamp(context.forced_lod.value_or(lod), lod, last);

    // The game's metric is this divided by the pixels that one of the model's units covers.
    constexpr float metric_at_one_pixel = 100.0F;
    const float distance = glm::distance(camera.position, context.world.position) / std::abs(context.world.scale);
    const float units_in_view = 2.0F * distance * std::tan(camera.vertical_fov / 2);
    const float metric = metric_at_one_pixel * units_in_view / static_cast<float>(camera.height);
    while (lod < last && draw_data_.switch_points()[lod + 1] <= metric)
        ++lod;
    return lod;
}

Bounds MeshDrawer::bounds(std::span<const Transform> pose, const Transform& world) const noexcept {
    assert(pose.size() == meshes_.palette.size());
    Bounds bounds = meshes_.bone_boxes.around(world, pose);
    if (!bounds.empty()) return bounds;
    for (const Transform& bone : pose)
        bounds.add(world * bone.position);
    return bounds;
}

}  // namespace mdlrt::source::runtime
