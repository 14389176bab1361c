#include "odyssey/actor.hpp"

#include "base/numbers.hpp"
#include "odyssey/collision/mesh_trace.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>
#include <glm/geometric.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

constexpr double tick = detail::FixedStep::tick;

LodDistances distances_for(const LinkedModel& model) {
    const float reach = std::max(model.mesh_set().rest_bounds.radius(), 0.5F) / 1.6F;
    return {12.0F * reach, 30.0F * reach};
}

}  // namespace

std::unique_ptr<detail::Actor> LinkedModel::make_actor(detail::InstanceState& instance) const {
    Nesting::Allowance allowance;
    return std::make_unique<Actor>(instance, Nesting{*this, nullptr, allowance});
}

Actor::Actor(detail::InstanceState& instance, const Nesting& nesting)
    : instance_(instance), model_(nesting.model), random_(instance.options.seed), lod_distances_(distances_for(model_)),
      room_(model_.materials().lightmapped), references_(nesting, random_) {
    for (int number = 0; number < instance.model.lod_count(); ++number) {
        if (const LinkedModel* const variant = linked(instance.model.variant(number)))
            levels_.push_back({number, variant,
                               Poser{variant->node_table(), variant->skeleton(), model_.node_table(), levels_.size()},
                               MeshDrawer{variant->draw_data(), random_.next()}});
    }
    const auto& flares = model_.materials().flares;
    for (std::size_t node = 0; node < model_.nodes().size(); ++node) {
        if (!particles_ && as_emitter(model_.node(node)) != nullptr)
            particles_ = std::make_unique<particles::ParticleSystem>(nesting, levels_.front().poser, random_.next());
        const LightNode* const light = as_light(model_.node(node));
        if (light == nullptr) continue;
        lamps_.push_back({node});
        if (const auto textures = flares.find(node); textures != flares.end())
            lamps_.back().flare.emplace(*light, textures->second);
    }
}

Result<void> Actor::play(std::string_view clip, const PlayOptions& options) {
    catch_up();
    if (unless_null(clip).empty()) {
        layers_.stop({}, false);
        return {};
    }
    std::optional<ClipSource> source = find_source(clip);
    if (!source) {
        if (add_in_) source = linked(&**add_in_)->default_source();
        if (!source) source = model_.default_source();
        if (!source) throw Error{ErrorCode::not_found, {}, fmt::format("no clip is called '{}'", clip)};
        model_.warn(detail::Rule::unknown_clip, fmt::format("no clip is called '{}', so 'default' plays", clip), clip);
    }
    if (!options.restart && layers_.resume(source->animation->geometry.name.get(), options)) return {};
    layers_.start(make_layer(*source), options);
    return {};
}

void Actor::stop(std::string_view clip, bool fade) noexcept {
    catch_up();
    layers_.stop(unless_null(clip), fade);
}

std::optional<ClipSource> Actor::find_source(std::string_view clip) const noexcept {
    const std::optional<ClipSource> added = add_in_ ? linked(&**add_in_)->find_source(clip) : std::nullopt;
    return added ? added : model_.find_source(clip);
}

Layer Actor::make_layer(const ClipSource& source) const {
    Layer layer{source.finder->shared_from_this(), source.animation, source.animation->geometry.name.get()};
    for (const Level& level : levels_) {
        // A variant plays the clip of that name from its own chain, and failing that the base model's.
        const LinkedModel& variant = *level.model;
        const bool own_chain = &variant != &model_ && source.finder == &model_;
        layer.cursors.emplace_back(
            variant.bound(own_chain ? variant.find_source(layer.name).value_or(source) : source));
    }
    return layer;
}

void Actor::update(float seconds, const Environment& environment) {
    layers_.prefetch();
    base().prefetch();
    const int ticks = step_.advance(seconds);
    age_ += seconds;
    // Made here and not in `play`, which a host may call while it reads the last update's events.
    instance_.events.reserve(layers_.event_count());
    layers_.forget_events();
    animate(seconds, ticks, environment);
    if (particles_) particles_->end_frame(world(), seconds, step_.remainder(), environment);
    update_lights(seconds, ticks, environment);
    last_world_ = world();
}

/// Whatever builds on the tick before it, a transition or a simulation, is run tick by tick. Otherwise the pose
/// depends on the time alone, and is sampled once.
void Actor::animate(float seconds, int ticks, const Environment& environment) {
    Level& drawn = levels_[drawn_];
    const bool steady = layers_.steady_for(seconds + tick);
    if (!steady) catch_up();
    depth_ = animation_depth();
    tick_fraction_ = 0.0F;

    double passed = 0.0;
    for (int index = 0; index < ticks && (!steady || drawn.drawer.simulates() || particles_); ++index) {
        const float fraction = step_.fraction_at(index);
        advance(static_cast<double>(seconds) * fraction - passed);
        passed = static_cast<double>(seconds) * fraction;
        commit(!steady);
        const Transform to_world = mix(last_world_.value_or(world()), world(), fraction);
        if (particles_) {
            show(levels_.front());
            particles_->tick(to_world, environment);
        }
        if (!drawn.drawer.simulates()) continue;
        show(drawn);
        drawn.drawer.tick(drawn.poser.pose(), to_world, environment.wind);
    }

    advance(seconds - passed);
    const bool ends_on_tick = passed > 0.0 && seconds - passed < 1e-6;
    if (steady || layers_.jumped() || layers_.steady_for(tick)) {
        if (!ends_on_tick) commit(!steady);
    } else if (const float fraction = step_.remainder() / detail::FixedStep::tick; fraction > 0.005F) {
        tick_fraction_ = fraction;
    }
    show(levels_.front());
    if (drawn_ != 0) show(drawn);
}

void Actor::advance(double seconds) {
    const std::size_t heard = instance_.events.size();
    layers_.advance(seconds, instance_.events);
    if (particles_) particles_->hear(std::span{instance_.events}.subspan(heard));
    if (!looking_ && look_weight_ <= 0.0F) return;
    const bool held = looking_ && glm::distance(look_.target, world() * pose()[look_node_].position) <= look_.range;
    const float change = look_.seconds > 0.0F ? static_cast<float>(seconds) / look_.seconds : 1.0F;
    look_weight_ = detail::bounded(look_weight_ + (held ? change : -change), 0.0F, 1.0F);
}

void Actor::commit(bool every_level) noexcept {
    for (std::size_t index = 0; index < levels_.size(); ++index) {
        Level& level = levels_[index];
        level.behind = !every_level && index != 0 && index != drawn_;
        if (!level.behind) level.poser.commit(layers_, depth_);
    }
    layers_.committed();
}

void Actor::catch_up() noexcept {
    for (Level& level : levels_) {
        if (level.behind) level.poser.commit(layers_, depth_);
        level.behind = false;
    }
}

void Actor::show(Level& level) noexcept {
    Adjustments adjustments{tick_fraction_, instance_.overrides};
    if (look_weight_ > 0.0F)
        adjustments.gaze = {look_node_, inverse(world()) * look_.target, look_.max_yaw, look_.max_pitch, look_weight_};
    level.poser.show(layers_, depth_, adjustments);
}

std::uint32_t Actor::animation_depth() const noexcept {
    if (!focus_ || !last_world_) return any_depth;
    const glm::vec3 gap = world().position - *focus_;
    const float distance = std::max(std::abs(gap.x), std::abs(gap.y));
    const LodDistances limits = distances_for(model_);
    return distance > limits.lowest ? 8 : distance > limits.middle ? 12 : any_depth;
}

void Actor::update_lights(float seconds, int ticks, const Environment& environment) {
    const Transform to_world = world();
    for (Lamp& lamp : lamps_) {
        const glm::vec3 position = to_world * pose()[lamp.node].position;
        if (lamp.flare) lamp.flare->update(seconds, position, environment);
        if (instance_.hidden[lamp.node]) continue;
        instance_.lights.push_back(light_from(*as_light(model_.node(lamp.node)), base().values_of(lamp.node), position,
                                              first_light_id_ + lamp.node));
    }
    references_.update(seconds, environment, base(), to_world, instance_.lights);

    const Bounds place =
        room_ ? to_world * model_.mesh_set().rest_bounds : Bounds{to_world.position, to_world.position};
    light_choice_.update(instance_.lights, environment.lights, {place, room_}, ticks);
}

Actor::Level& Actor::choose_level(float distance) noexcept {
    const int by_distance = distance > lod_distances_.lowest ? 2 : distance > lod_distances_.middle ? 1 : 0;
    std::size_t index = levels_.size() - 1;
    while (levels_[index].number > instance_.forced_lod.value_or(by_distance))
        --index;
    Level& level = levels_[index];
    if (index != drawn_) {
        catch_up();
        if (index != 0) show(level);
        level.drawer.reset();
        drawn_ = index;
    }
    instance_.lod = level.number;
    return level;
}

void Actor::collect(const Camera& camera, DrawList& list) {
    const Transform to_world = world();
    const float distance = glm::distance(camera.position, to_world.position);
    const Level& level = choose_level(distance);
    detail::keep_alive(model_, list);
    if (drawn_ != 0) detail::keep_alive(*level.model, list);
    if (textures_) list.sources.push_back(textures_);
    if (environment_map_) list.sources.push_back(environment_map_);

    const Texture* const named_map = environment_map_ ? environment_map_->texture.get() : nullptr;
    const detail::DrawContext context{.world = to_world,
                                      .alpha = instance_.alpha,
                                      .texture = instance_.texture.get(),
                                      .environment_map =
                                          instance_.environment_map ? instance_.environment_map.get() : named_map,
                                      .hidden = &instance_.hidden,
                                      .lights = light_choice_.append(list)};
    level.drawer.collect(level.posed(),
                         {context, level.poser.base_nodes(), textures_.get(), age_,
                          model_.image().header().affected_by_fog != 0, room_ ? Pass::rooms : Pass::models, distance},
                         list);

    references_.place(base(), to_world);
    references_.collect(camera, instance_, list);
    if (particles_) particles_->collect(instance_, camera, list);
    for (Lamp& lamp : lamps_) {
        if (lamp.flare && !instance_.hidden[lamp.node])
            lamp.flare->collect(camera, to_world * pose()[lamp.node].position,
                                light_colour(base().values_of(lamp.node)), list);
    }
}

Bounds Actor::bounds() const noexcept {
    const Bounds posed = levels_.front().drawer.bounds(levels_.front().posed());
    Bounds bounds = world() * (posed.empty() ? model_.bounds() : posed);
    references_.place(base(), world());
    bounds.add(references_.bounds());
    if (particles_) bounds.add(particles_->bounds());
    return bounds;
}

std::optional<Hit> Actor::intersect(const Segment& segment, std::uint32_t surfaces) const noexcept {
    return runtime::intersect(model_.image(), model_.mesh_set(), pose(), world(), segment, surfaces);
}

std::optional<detail::Hook> Actor::find_hook(std::string_view name) const noexcept {
    const std::optional<std::size_t> node = same_name(name, "root") ? 0 : model_.find_node(name);
    if (!node) return std::nullopt;
    return detail::Hook{.index = *node, .mirrors_clips = same_name(name, "headhook")};
}

Transform Actor::hook_transform(const detail::Hook& hook) const noexcept {
    return without_scale(world() * pose()[hook.index]);
}

}  // namespace mdlrt::odyssey::runtime
