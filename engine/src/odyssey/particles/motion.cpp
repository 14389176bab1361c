// A particle ages, is carried along if it follows its emitter, and takes one Euler step under its velocity, the wind
// and gravity. One that has a target is then drawn onto a curve or pulled towards it. Last, the step is traced against
// the host's world for a bounce. The tail, which streaks are drawn from, then closes in on the particle a little.
#include "odyssey/particles/motion.hpp"

#include "base/fixed_step.hpp"
#include "base/numbers.hpp"
#include "base/random.hpp"

#include <glm/ext/quaternion_common.hpp>

#include <cassert>

namespace mdlrt::odyssey::particles {
namespace {

constexpr float tick = detail::FixedStep::tick;
constexpr float gravity = 9.81F;
/// A particle that strays this far, or turns NaN, is dropped.
constexpr float farthest_squared = 1e24F;

float distance_to_segment(const glm::vec3& point, const glm::vec3& start, const glm::vec3& end) {
    const glm::vec3 way = end - start;
    const float along = detail::bounded(glm::dot(point - start, way) / glm::dot(way, way), 0, 1);
    return glm::distance(point, start + way * along);
}

/// Counted in whole ticks, so that rounding cannot add or lose one at the end of a life.
float one_tick_older(float age) {
    return (std::floor(age / tick + 0.5F) + 1) * tick;
}

}  // namespace

Carry::Carry(const Style& style, const Moment& from, const Moment& to) noexcept {
    if (style.has(emitter_flag::inherit | emitter_flag::inherit_part)) {
        from_ = from.node.position;
        to_ = to.node.position;
    } else if (style.has(emitter_flag::inherit_local)) {
        from_ = from.instance_position;
        to_ = to.instance_position;
    }
    if (style.has(emitter_flag::inherit) && from.node.orientation != to.node.orientation)
        turn_ = to.node.orientation * glm::conjugate(from.node.orientation);
}

// The tail stays behind in the world: that is what draws a blaster bolt out into a streak.
void Carry::apply(Particle& particle) const noexcept {
    if (!turn_) {
        particle.position += to_ - from_;
        return;
    }
    particle.position = to_ + *turn_ * (particle.position - from_);
    particle.velocity = *turn_ * particle.velocity;
    particle.launch = *turn_ * particle.launch;
}

Motion::Motion(const Style& style, const Moment& before, const Moment& now, const Surroundings& surroundings) noexcept
    : style_(style), now_(now), surroundings_(surroundings), carry_(style, before, now),
      drag_(std::pow(std::max(now.values[Param::drag], 0.0F), tick)),
      tail_closes_(tick / std::max(now.values[Param::blur_length], tick)) {}

bool Motion::step(Particle& particle) const {
    if (!grow_older(particle)) return false;
    if (!particle.landed) {
        carry_.apply(particle);
        const glm::vec3 start = particle.position;
        particle.position += (particle.velocity + particle.inherited) * tick;
        if (style_.has(emitter_flag::wind)) particle.position += wind_at(start) * tick;
        particle.velocity.z -= gravity * now_.values[Param::mass] * tick;
        particle.inherited *= 1 - tick;
        particle.angle += now_.values[Param::spin] * tick;

        if (style_.has(emitter_flag::point_to_point)) {
            if (style_.has(emitter_flag::bezier))
                follow_curve(particle);
            else if (!attract(particle, start))
                return false;
        }
        if (!(glm::dot(particle.position, particle.position) < farthest_squared)) return false;
        if (style_.has(emitter_flag::bounce | emitter_flag::splat)) collide(particle, start);
    }
    particle.tail += (particle.position - particle.tail) * tail_closes_;
    return true;
}

/// Returns false if its life is over. A negative life has no end, and nor has that of an emitter's single particle.
bool Motion::grow_older(Particle& particle) const noexcept {
    const float life = now_.values[Param::life];
    particle.age = one_tick_older(particle.age);
    particle.frames_shown += std::abs(now_.values[Param::fps]) * tick;
    if (life < 0 || particle.age < life - tick_slack) return true;
    if (style_.update != Update::single) return false;
    if (style_.loop) particle.age = particle.frames_shown = 0;
    return true;
}

glm::vec3 Motion::wind_at(const glm::vec3& position) const noexcept {
    const Gust& gust = surroundings_.gust;
    const glm::vec3& wind = surroundings_.environment.wind;
    if (gust.seconds_left <= 0) return wind;
    const glm::vec3 outwards = position - gust.centre;
    return wind + unit_or(outwards, z_axis) * gust.speed * std::max(1 - glm::length(outwards) / gust.radius, 0.0F);
}

/// Each particle aims at a point of its own, in a cube about the target.
glm::vec3 Motion::target_of(const Particle& particle) const noexcept {
    assert(now_.target);
    detail::Random random{particle.seed};
    const float half = now_.values[Param::target_size] / 2;
    return now_.target->position +
           glm::vec3{random.uniform(-half, half), random.uniform(-half, half), random.uniform(-half, half)};
}

void Motion::follow_curve(Particle& particle) const noexcept {
    const Parameters& values = now_.values;
    const glm::vec3 source = now_.node.position;
    const glm::vec3 target = target_of(particle);
    const float u = detail::bounded(particle.age / values[Param::life], 0, 1);
    const glm::vec3 on_curve =
        bezier(source, source + now_.node.orientation * z_axis * values[Param::source_handle],
               target + now_.target->orientation * z_axis * values[Param::target_handle], target, u);
    particle.position +=
        (on_curve - particle.position) * detail::bounded(std::pow(u, 3 * values[Param::combine_time]), 0, 1);
}

/// Returns false if the step from `start` has passed close enough to the target to end the particle.
bool Motion::attract(Particle& particle, const glm::vec3& start) const noexcept {
    const glm::vec3 target = target_of(particle);
    particle.velocity *= drag_;
    particle.velocity += unit_or(target - particle.position, {}) * (now_.values[Param::attraction] * tick);
    return !(distance_to_segment(target, start, particle.position) < now_.values[Param::threshold]);
}

void Motion::collide(Particle& particle, const glm::vec3& start) const {
    constexpr float keeps = 0.75F, landing_speed_squared = 0.5F, landed_height = 0.02F, clearance = 0.001F;
    const auto& trace = surroundings_.environment.trace;
    const std::optional<Hit> hit = trace ? trace({start, particle.position}) : std::nullopt;
    if (!hit || !detail::is_finite(hit->point)) return;

    const glm::vec3 normal = unit_or(hit->normal, z_axis);
    const float bounce = style_.has(emitter_flag::bounce) ? now_.values[Param::bounce] : 0;
    particle.velocity = glm::reflect(particle.velocity + particle.inherited, normal) * keeps;
    particle.velocity.z *= bounce;
    particle.inherited = {};
    particle.landed = bounce == 0 || glm::dot(particle.velocity, particle.velocity) < landing_speed_squared;
    particle.position = hit->point + normal * (particle.landed ? landed_height : clearance);
    if (!particle.landed) return;
    particle.velocity = {};
    particle.launch = z_towards(normal);
}

}  // namespace mdlrt::odyssey::particles
