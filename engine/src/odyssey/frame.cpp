// The frame of an Odyssey instance.
//
// Whatever builds on the tick before it, a fade or a simulation, is run in ticks of 1/60 s: the layers are mixed into
// the lasting pose, that is taken to model space with the host's edits, and then cloth and particles take a step. When
// nothing fades and nothing is simulated the pose depends on the time alone, and is sampled once.
#include "odyssey/actor.hpp"
#include "odyssey/draw/lights.hpp"

#include <mdlrt/loader/names.hpp>

#include <utility>

namespace mdlrt::odyssey::runtime {
namespace {

constexpr double tick_length = detail::FixedStep::tick;
/// A frame that ends this soon after a tick, in seconds and as a share of a tick, ends on it.
constexpr double same_moment = 1e-6;
constexpr float least_tick_fraction = 0.005F;
// The game saves time on distant characters by leaving nodes deep in the tree unanimated.
constexpr std::uint32_t deepest_animated_at_middle = 12, deepest_animated_when_far = 8;

static_assert(detail::FixedStep::most_ticks < 64, "each tick has a bit in `detonations_`");

}  // namespace

void Actor::before_layers_change() noexcept {
    catch_up();
    replay_.before_change(instance_.unevaluated_seconds);
}

void Actor::before_advance(float seconds) {
    jumped_ = instance_.layers.take_jump() || jumped_;
    const bool needs_ticks = particles_ || levels_[drawn_].drawer.simulates() || speaks() ||
                             !instance_.layers.steady_for(seconds + tick_length);
    replay_.before_advance(instance_.unevaluated_seconds, needs_ticks);
}

void Actor::after_advance() noexcept {
    instance_.layers.take_jump();  // One that the queue made within the step falls on a tick of the replay.
    if (!particles_) return;
    for (const mdlrt::Event& event : instance_.events) {
        if (same_name(event.name, "detonate"))
            detonations_ |= std::uint64_t{1} << step_.tick_at(instance_.unevaluated_seconds - event.age);
    }
}

void Actor::evaluate(float seconds, const Environment& environment) {
    for (const detail::LayerState& layer : instance_.layers.all())
        as_animation(instance_.clips[layer.clip]).cursors.front().prefetch();
    base().prefetch();

    // What the host has changed since the last step comes after that step, as a frame of no length.
    const bool changed_since = replay_.active() && replay_.changed();
    if (changed_since) {
        animate(seconds, environment);
        replay_.finish();
    }
    jumped_ = instance_.layers.take_jump() || jumped_;
    animate(changed_since ? 0.0F : seconds, environment);
    replay_.finish();
    finish_effects(seconds, environment);
    last_world_ = world();
}

bool Actor::steady_for(double seconds) const noexcept {
    return replay_.layers().steady_for(seconds) && (!speaks() || speech_->steady_for(seconds));
}

void Actor::animate(float seconds, const Environment& environment) {
    const int ticks = step_.advance(seconds);
    const bool steady = steady_for(seconds + tick_length);
    const bool fade_is_paused = replay_.layers().paused() && !steady && !jumped_;
    const bool simulates = particles_ || levels_[drawn_].drawer.simulates();
    if (!steady) catch_up();
    depth_ = animation_depth();
    if (!fade_is_paused) tick_fraction_ = 0.0F;

    double passed = 0.0;
    for (int tick = 0; tick < ticks && (!steady || simulates); ++tick) {
        const double until = static_cast<double>(seconds) * step_.fraction_at(tick);
        pass(until - passed);
        passed = until;
        if (!fade_is_paused) commit(!steady);
        if (simulates) simulate(tick, environment);
    }
    if (std::exchange(detonations_, 0) >> ticks != 0) detonate();

    // Between two ticks, a fade is only shown on its way. Anything else takes the pose of this very moment.
    pass(seconds - passed);
    const auto layers = replay_.layers().all();
    const bool cut = std::any_of(layers.begin(), layers.end(), [](const auto& layer) { return layer.cut_at_end; });
    const float fraction = step_.remainder() / detail::FixedStep::tick;
    if (steady || jumped_ || cut || steady_for(tick_length)) {
        if (passed == 0.0 || seconds - passed >= same_moment) commit(!steady);
    } else if (!fade_is_paused && fraction > least_tick_fraction) {
        tick_fraction_ = std::min(fraction, 1.0F);
    }
    show(levels_.front());
    if (drawn_ != 0) show(levels_[drawn_]);
}

void Actor::pass(double seconds) {
    seconds = std::max(seconds, 0.0);
    replay_.advance(seconds);
    if (speaks() && !replay_.layers().paused()) speech_->advance(seconds);
    look_.advance(seconds, pose(), world());
}

/// Within a frame, the instance is taken to move at a steady rate.
void Actor::simulate(int tick, const Environment& environment) {
    const Transform to_world = mix(last_world_.value_or(world()), world(), step_.fraction_at(tick));
    if (particles_) {
        show(levels_.front());
        if ((detonations_ >> tick & 1) != 0) detonate();
        particles_->tick(to_world, environment);
    }
    Level& drawn = levels_[drawn_];
    if (!drawn.drawer.simulates()) return;
    show(drawn);
    drawn.drawer.tick(drawn.poser.pose(), to_world, environment.wind);
}

/// What goes by the pose at the frame's end, and needs no ticks.
void Actor::finish_effects(float seconds, const Environment& environment) {
    if (particles_) particles_->end_frame(world(), seconds, step_.remainder(), environment);
    add_lights();
    for (Lamp& lamp : lamps_) {
        if (lamp.flare) lamp.flare->update(seconds, world() * pose()[lamp.node].position, environment);
    }
    references_.update(seconds, pose(), environment, instance_);
}

/// A level that is not drawn can skip steady frames, since the next one overwrites all that they would write.
void Actor::commit(bool every_level) noexcept {
    const Mixer layers = mixer();
    for (std::size_t index = 0; index < levels_.size(); ++index) {
        Level& level = levels_[index];
        level.behind = !every_level && index != 0 && index != drawn_;
        if (!level.behind) level.poser.commit(layers, depth_);
    }
    jumped_ = false;
}

void Actor::catch_up() noexcept {
    for (Level& level : levels_) {
        if (std::exchange(level.behind, false)) level.poser.commit(mixer(), depth_);
    }
}

void Actor::show(Level& level) noexcept {
    level.poser.show(mixer(), depth_, {tick_fraction_, look_, instance_.overrides, world()});
}

std::uint32_t Actor::animation_depth() const noexcept {
    if (!focus_ || !last_world_) return any_depth;
    const glm::vec3 gap = standpoint() - *focus_;
    const float distance = std::max(std::abs(gap.x), std::abs(gap.y));
    const LodDistances limits = default_lod_distances();
    if (distance > limits.lowest) return deepest_animated_when_far;
    if (distance > limits.middle) return deepest_animated_at_middle;
    return any_depth;
}

void Actor::add_lights() noexcept {
    for (const Lamp& lamp : lamps_) {
        if (instance_.hidden[lamp.node]) continue;
        instance_.lights.push_back(light_from(*as_light(model_.node(lamp.node)), base().values_of(lamp.node),
                                              world() * pose()[lamp.node].position, first_light_id_ + lamp.node));
    }
}

void Actor::follow() noexcept {
    add_lights();
    references_.follow(pose(), instance_);
    if (particles_) particles_->follow(world());
}

void Actor::teleport(const Transform& old_world_to_new) noexcept {
    if (last_world_) last_world_ = old_world_to_new * *last_world_;
    levels_[drawn_].drawer.teleport(old_world_to_new);
    references_.teleport(pose(), world());
    if (particles_) particles_->teleport(old_world_to_new);
}

}  // namespace mdlrt::odyssey::runtime
