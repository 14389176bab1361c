// What only a Source instance can be asked to do.
#include "source/actor.hpp"
#include "source/animation/choices.hpp"
#include "source/collision/hitboxes.hpp"
#include "source/collision/solids.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::source::runtime {

Result<void> Actor::set_parameter(std::string_view name, float value) {
    return detail::guarded(model_.name(), [&]() -> Result<void> {
        context_.set_parameter(name, value);
        return {};
    });
}

void Actor::set_parameter(std::size_t index, float value) noexcept {
    if (index < context_.parameters.size() && !std::isnan(value))
        context_.parameters[index] = admit(model_.parameters()[index], value);
}

std::optional<std::size_t> Actor::choose(std::string_view activity,
                                         std::span<const std::string_view> modifiers) noexcept {
    const detail::LayerState* const main = instance_.layers.main();
    return choose_by_activity(model_.merged(), activity, modifiers,
                              main != nullptr ? std::optional{main->clip} : std::nullopt, random_);
}

Result<void> Actor::play_activity(std::string_view activity, const PlayOptions& options,
                                  std::span<const std::string_view> modifiers) {
    return detail::guarded(model_.name(), [&]() -> Result<void> {
        const std::optional<std::size_t> clip = choose(activity, modifiers);
        if (!clip) {
            return fail(ErrorCode::not_found, std::string{model_.name()},
                        fmt::format("no sequence has the activity '{}'", activity));
        }
        instance_.start(*clip, options);
        return {};
    });
}

Result<void> Actor::transition_to(std::string_view clip, const PlayOptions& options) {
    return detail::guarded(model_.name(), [&] {
        return choose_clip(clip).map([&](std::size_t goal) { play_through_graph(goal, options); });
    });
}

void Actor::play_through_graph(std::size_t goal, PlayOptions options) {
    const detail::LayerStack& layers = instance_.layers;
    const detail::LayerState* const last = options.queue ? layers.last_in_line() : layers.main();
    std::vector<TransitionStep> steps;
    if (last != nullptr && last->clip != goal && !options.overlay)
        steps = find_transition(model_.merged(), {last->clip, last->speed < 0.0F}, goal);
    // The goal may itself be the last step.
    if (!steps.empty() && steps.back().clip == goal && !steps.back().backwards) steps.pop_back();

    // All that can fail comes before anything starts.
    detail::check(options);
    detail::LayerStack::check_size(layers.all().size() + steps.size() + 1);
    model_.bound(goal);
    for (const TransitionStep& step : steps)
        model_.bound(step.clip);

    // What was queued led somewhere else.
    const auto in_line = [](const detail::LayerState& layer) {
        return layer.queued && layer.role == Layer::Role::main_layer;
    };
    if (!options.queue && !options.overlay) instance_.changed_layers().stop(in_line, false);
    for (const TransitionStep& step : steps) {
        instance_.start(step.clip, {.loop = false,
                                    .speed = std::abs(options.speed) * (step.backwards ? -1.0F : 1.0F),
                                    .transition = options.transition,
                                    .queue = options.queue,
                                    .restart = true});
        options.queue = options.restart = true;
    }
    instance_.start(goal, options);
}

bool Actor::set_overlay_weight(std::string_view clip, float weight) noexcept {
    return instance_.changed_layers().set_weights(weight, [&](const detail::LayerState& layer) {
        return layer.role == Layer::Role::overlay && same_name(instance_.clips[layer.clip].name, clip);
    });
}

float Actor::ground_speed() const noexcept {
    const detail::LayerState* const main = instance_.layers.main();
    return main != nullptr ? model_.clip_motion(main->clip, context_.parameters, 0.0F, 1.0F).ground_speed : 0.0F;
}

bool Actor::set_hitbox_set(std::size_t set) noexcept {
    if (set >= header().hitbox_sets.size()) return false;
    hitbox_set_ = set;
    return true;
}

std::size_t Actor::hitboxes(std::span<PosedHitbox> boxes) const noexcept {
    const auto records = hitbox_records();
    for (std::size_t index = 0; index < std::min(records.size(), boxes.size()); ++index)
        boxes[index] = pose_hitbox(records[index], pose());
    return records.size();
}

std::optional<Hit> Actor::sweep_hitboxes(const Segment& path, const glm::vec3& half_size,
                                         std::uint32_t groups) const noexcept {
    return runtime::sweep_hitboxes(hitbox_records(), pose(), instance_.world, path, half_size, groups);
}

std::optional<Hit> Actor::intersect_solids(const Segment& segment) const {
    const Collision* const collision = model_.collision().value_or(nullptr);
    if (collision == nullptr) return std::nullopt;
    return runtime::intersect_solids(collision->solids, pose(), instance_.world, segment);
}

}  // namespace mdlrt::source::runtime
