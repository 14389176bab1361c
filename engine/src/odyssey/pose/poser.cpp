#include "odyssey/pose/poser.hpp"

#include "base/fixed_step.hpp"
#include "base/numbers.hpp"

#include <mdlrt/loader/names.hpp>

#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>

#include <map>

namespace mdlrt::odyssey::runtime {
namespace {

std::vector<std::size_t> match_names(const NodeTable& variant, const NodeTable& base) {
    std::map<std::string, std::size_t> by_name;
    for (std::size_t node = 0; node < base.infos().size(); ++node)
        by_name.emplace(fold_case(base.infos()[node].name), node);
    std::vector<std::size_t> matches{0};
    for (const NodeInfo& node : variant.infos().subspan(1)) {
        const auto found = by_name.find(fold_case(node.name));
        matches.push_back(found != by_name.end() ? found->second : SIZE_MAX);
    }
    return matches;
}

}  // namespace

Poser::Poser(const NodeTable& nodes, const Skeleton& skeleton, const NodeTable& base, std::size_t index)
    : nodes_(&nodes), skeleton_(&skeleton), index_(index), current_(skeleton_->rest), shown_(skeleton_->rest),
      pose_(skeleton_->rest_pose), scratch_(pose_.size()) {
    if (index != 0) base_nodes_ = match_names(nodes, base);
}

void Poser::commit(LayerStack& layers, std::uint32_t depth) noexcept {
    Layer* const sole = depth == any_depth ? layers.sole() : nullptr;
    if (sole != nullptr && sole->serial == held_layer_) {
        sole->cursors[index_].reapply(static_cast<float>(sole->clock.time), current_);
        moved_clip_ = &sole->cursors[index_].clip();
    } else if (layers.apply(index_, 0.0, {1.0F, depth, scratch_}, current_)) {
        held_layer_ = sole != nullptr ? sole->serial : 0;
        moved_all_ = true;
    }
    // A poser that is not shown may outlast the clip.
    if (index_ != 0 && moved_clip_ != nullptr) moved_all_ = true;
}

void Poser::show(LayerStack& layers, std::uint32_t depth, const Adjustments& adjustments) noexcept {
    const auto& overrides = adjustments.overrides;
    const bool was_adjusted = adjusted_;
    adjusted_ = adjustments.tick_fraction > 0.0F || adjustments.gaze.weight > 0.0F ||
                std::any_of(overrides.begin(), overrides.end(), [](const auto& local) { return local.has_value(); });
    if (adjusted_) {
        std::copy(current_.nodes.begin(), current_.nodes.end(), shown_.nodes.begin());
        std::copy(current_.values.begin(), current_.values.end(), shown_.values.begin());
        if (adjustments.tick_fraction > 0.0F) look_ahead(layers, depth, adjustments.tick_fraction);
        for (std::size_t node = 0; node < pose_.size(); ++node) {
            if (base_node(node) < overrides.size() && overrides[base_node(node)])
                shown_.nodes[node] = *overrides[base_node(node)];
        }
        compose(skeleton_->joints, shown_.nodes, pose_);
        if (adjustments.gaze.weight > 0.0F) turn_head(adjustments.gaze);
    } else if (moved_all_ || was_adjusted) {
        compose(skeleton_->joints, current_.nodes, pose_);
    } else if (moved_clip_ != nullptr) {
        compose(moved_clip_->moving, current_.nodes, pose_);
    }
    moved_all_ = false;
    moved_clip_ = nullptr;
}

void Poser::look_ahead(LayerStack& layers, std::uint32_t depth, float fraction) noexcept {
    layers.apply(index_, (1.0F - fraction) * detail::FixedStep::tick, {1.0F, depth, scratch_}, shown_);
    for (std::size_t node = 0; node < pose_.size(); ++node)
        shown_.nodes[node] = mix(current_.nodes[node], shown_.nodes[node], fraction);
    for (std::size_t index = 0; index < shown_.values.size(); ++index)
        shown_.values[index] = current_.values[index] + (shown_.values[index] - current_.values[index]) * fraction;
}

void Poser::turn_head(const Gaze& gaze) noexcept {
    std::size_t node = 0;
    while (node < pose_.size() && base_node(node) != gaze.node)
        ++node;
    if (node == pose_.size()) return;

    const int parent = nodes_->infos()[node].parent;
    const glm::vec3 offset = gaze.target - pose_[node].position;
    const glm::vec3 way = parent >= 0 ? glm::conjugate(pose_[parent].orientation) * offset : offset;
    const float yaw = detail::bounded(std::atan2(-way.x, way.y), -gaze.max_yaw, gaze.max_yaw);
    const float pitch = detail::bounded(std::atan2(way.z, std::hypot(way.x, way.y)), -gaze.max_pitch, gaze.max_pitch);
    const glm::quat facing = glm::angleAxis(yaw, glm::vec3{0, 0, 1}) * glm::angleAxis(pitch, glm::vec3{1, 0, 0});
    shown_.nodes[node].orientation = mix(shown_.nodes[node].orientation, facing, gaze.weight);
    compose(skeleton_->joints, shown_.nodes, pose_);
}

}  // namespace mdlrt::odyssey::runtime
