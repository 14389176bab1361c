#include "source/actor.hpp"

#include "source/collision/hitboxes.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <utility>

namespace mdlrt::source::runtime {

std::unique_ptr<detail::Actor> LinkedModel::make_actor(detail::InstanceState& instance) const {
    return std::make_unique<Actor>(*this, instance);
}

Actor::Actor(const LinkedModel& model, detail::InstanceState& instance)
    : model_(model), instance_(instance), context_(model.merged(), model.skeleton()), mixer_(context_),
      controllers_(header().bone_controllers()), ik_(model.merged(), model.skeleton()), local_(model.skeleton().rest()),
      poser_(model.skeleton(), model.jiggle_bones()), drawer_(model.draw_data()), random_(instance.options.seed) {
    instance.layers = detail::LayerStack{instance.clips, playback_style};
    for (std::size_t index = 0; instance.options.parameters_at_zero && index < context_.parameters.size(); ++index)
        context_.parameters[index] = admit(model.parameters()[index], 0.0F);
    start_autoplay();
}

void Actor::start_autoplay() {
    std::size_t sequences = 0;
    for (const std::size_t clip : model_.autoplay_clips()) {
        const Result<void> started = detail::guarded(model_.name(), [&]() -> Result<void> {
            const BoundClip& sequence = model_.bound(clip);
            if ((sequences += sequence.tree_size) > most_layers)
                throw Error{ErrorCode::limit_exceeded, {}, fmt::format("past the limit of {} layers", most_layers)};
            mixer_.add_autoplay(sequence);
            return {};
        });
        if (started) continue;
        model_.warn(detail::Rule::bad_autoplay, "left out: " + to_string(started.error()), model_.clips()[clip].name);
        if (sequences > most_layers) break;
    }
}

Result<std::size_t> Actor::choose_clip(std::string_view name) {
    if (const std::optional<std::size_t> clip = model_.find_clip(name)) return *clip;
    if (const std::optional<std::size_t> clip = choose(name, {})) return *clip;
    return fail(ErrorCode::not_found, std::string{model_.name()},
                fmt::format("no sequence or activity is called '{}'", name));
}

std::unique_ptr<detail::ReadyClip> Actor::make_ready(std::size_t clip) {
    if (clip >= model_.clips().size()) return nullptr;
    return std::make_unique<ReadySequence>(model_.bound(clip), context_);
}

// The engine's stages, in the engine's order.
void Actor::evaluate(float seconds, const Environment& environment) {
    mix();
    controllers_.apply(local_);
    ik_.solve(seconds, instance_.world, environment, local_);
    build_model_space(seconds);
}

void Actor::mix() {
    const detail::LayerStack& layers = instance_.layers;
    if (std::exchange(ik_reserved_at_, layers.revision()) != layers.revision()) ik_.reserve(mixer_.most_rules(layers));
    context_.clock = layers.clock();
    context_.ik = stages_.ik ? &ik_ : nullptr;
    mixer_.mix_layers(layers, local_);
    if (stages_.autoplay) mixer_.mix_autoplay(local_);
}

void Actor::build_model_space(float seconds) {
    const PoseContext outside{instance_.world, instance_.overrides,
                              carrier_ != nullptr ? carrier_->actor->pose() : std::span<const Transform>{}};
    if (!poser_.update(local_, outside, seconds, stages_) && !std::exchange(warned_of_pose_, true))
        model_.warn(detail::Rule::bad_pose, "a pose was not finite, so the rest pose stands in");
}

void Actor::teleport(const Transform& old_world_to_new) noexcept {
    ik_.teleport(old_world_to_new);
    poser_.teleport(old_world_to_new);
}

detail::LightChoice::Subject Actor::light_subject() const noexcept {
    const glm::vec3 centre = instance_.world * header().illumination_position.get();
    return {{centre, centre}, detail::LightChoice::Subject::Ranking::brightest, false, detail::LightChoice::most};
}

int Actor::collect(const Camera& camera, Range lights, DrawList& list) {
    detail::keep_alive(model_, list);
    const detail::DrawContext context{.world = instance_.world,
                                      .alpha = instance_.alpha,
                                      .texture = instance_.texture.get(),
                                      .environment_map = instance_.environment_map.get(),
                                      .forced_lod = instance_.forced_lod,
                                      .lights = lights,
                                      .model = &model_,
                                      .materials = instance_.materials_if_replaced(),
                                      .clock = instance_.layers.clock(),
                                      .seed = instance_.options.seed};
    return drawer_.collect(pose(), context, camera, list);
}

detail::Reach Actor::reach() {
    const ReachTables& tables = model_.reach_tables();
    Links links = tables.at_rest();
    for (const SequencePlayer& player : mixer_.autoplay())
        links.add(tables.of(player.sequence()));
    for (const detail::LayerState& layer : instance_.layers.all())
        links.add(tables.of(static_cast<const ReadySequence&>(instance_.clips[layer.clip]).player.sequence()));
    return tables.reach(links);
}

std::span<const Hitbox> Actor::hitbox_records() const noexcept {
    const auto sets = header().hitbox_sets();
    return sets.empty() ? std::span<const Hitbox>{} : sets[hitbox_set_].hitboxes();
}

std::optional<Hit> Actor::intersect(const Segment& segment, std::uint32_t surfaces) const noexcept {
    return intersect_hitboxes(hitbox_records(), pose(), instance_.world, segment, surfaces);
}

/// Hooks are numbered as the bones, and then the attachments.
std::optional<detail::Hook> Actor::find_hook(std::string_view name) const noexcept {
    if (same_name(name, "merge")) return detail::Hook{.merges_bones = true};
    const auto attachments = model_.attachments();
    for (std::size_t index = 0; index < attachments.size(); ++index) {
        if (same_name(attachments[index].name, name)) return detail::Hook{pose().size() + index};
    }
    const std::optional<std::size_t> bone = model_.find_node(name);
    return bone ? std::optional{detail::Hook{*bone}} : std::nullopt;
}

Transform Actor::hook_transform(const detail::Hook& hook) const noexcept {
    if (hook.merges_bones) return instance_.world;
    const AttachmentInfo attachment = hook.index < pose().size() ? AttachmentInfo{.bone = hook.index}
                                                                 : model_.attachments()[hook.index - pose().size()];
    const Transform placed = instance_.world * pose()[attachment.bone] * attachment.local;
    return rigid(placed.position, attachment.world_aligned ? no_rotation : placed.orientation);
}

bool Actor::merge_onto(const detail::InstanceState* carrier) {
    std::vector<int> bones;
    for (std::size_t bone = 0; carrier != nullptr && bone < pose().size(); ++bone) {
        const std::optional<std::size_t> found = carrier->model->find_node(model_.nodes()[bone].name);
        bones.push_back(found ? static_cast<int>(*found) : none);
    }
    poser_.merge_onto(std::move(bones));
    carrier_ = carrier;
    return true;
}

void Actor::transfer_clip(detail::StateStream& stream, std::size_t& clip) {
    stream.index(clip, model_.clips().size());
    if (stream.restoring()) instance_.ready(clip);
}

void Actor::transfer(detail::StateStream& stream) {
    stream.count(context_.parameters.size());
    for (std::size_t index = 0; index < context_.parameters.size(); ++index) {
        const auto [low, high] = std::minmax(model_.parameters()[index].start, model_.parameters()[index].end);
        stream.within(context_.parameters[index], low, high);
    }
    stream.index(hitbox_set_, header().hitbox_sets.size());
    stream(stages_.autoplay, stages_.ik, stages_.jiggle, random_, controllers_, ik_, poser_, drawer_);
}

}  // namespace mdlrt::source::runtime
