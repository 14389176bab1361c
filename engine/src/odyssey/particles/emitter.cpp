// A tick first moves the particles that there are and drops the dead, keeping their order, and then gives birth in the
// emitter's own way: so many a second, so many a metre, all at once, or a single one. Lightning has no births: its
// links are laid out anew at the end of each frame.
#include "odyssey/particles/emitter.hpp"

#include "base/fixed_step.hpp"
#include "base/numbers.hpp"

#include <cassert>
#include <utility>

namespace mdlrt::odyssey::particles {
namespace {

constexpr float ticks_a_second = 60;

/// `count` rounded down, and no more than fit.
std::size_t births(float count, std::size_t alive, std::size_t room) {
    return alive < room ? detail::index_from(count, room - alive + 1) : 0;
}

}  // namespace

Emitter::Emitter(const Style& style, std::uint64_t seed, std::size_t comfortable)
    : style_(style), random_(seed), lightning_(random_), comfortable_(comfortable) {}

void Emitter::arrive_at(const Moment& now) {
    frame_end_ = now;
    if (!std::exchange(started_, true)) last_tick_ = now;
}

/// Takes memory for the steady state at once, rather than a little at a time while the effect builds up.
void Emitter::make_room_ahead(const Parameters& values) {
    float expected = values[Param::birthrate] + std::abs(values[Param::random_birthrate]);
    if (style_.update == Update::fountain) expected *= std::max(values[Param::life], 0.0F);
    if (style_.update == Update::lightning) expected *= static_cast<float>(1 + style_.branches);
    const std::size_t wanted = detail::index_from(expected + 2, comfortable_ + 1);
    if (wanted > particles_.capacity()) particles_.reserve(std::min(2 * wanted, comfortable_));
}

/// Or each of many emitters, taking the whole limit in turn, would keep the memory for it.
void Emitter::trim() {
    constexpr std::size_t always_kept = 64;
    if (spare_memory() > always_kept + comfortable_ + 3 * particles_.size()) particles_.shrink_to_fit();
}

void Emitter::tick(const Moment& now, const Surroundings& surroundings, std::size_t room) {
    arrive_at(now);
    make_room_ahead(now.values);
    if (style_.update == Update::lightning) {
        lightning_.step(now.values, random_);
    } else if (active()) {
        const Motion motion{style_, last_tick_, now, surroundings};
        auto kept = particles_.begin();
        for (Particle particle : particles_) {
            if (motion.step(particle)) *kept++ = particle;
        }
        particles_.erase(kept, particles_.end());
        give_birth(now, room);
        trim();
    }
    burst_last_tick_ = std::exchange(detonated_, false);
    last_tick_ = now;
}

void Emitter::end_frame(const Moment& now, std::size_t room) {
    arrive_at(now);
    if (style_.update != Update::lightning) return;
    particles_.clear();
    if (active()) lightning_.lay_out(style_, frame_end_, room, particles_);
    trim();
}

void Emitter::teleport(const Transform& old_world_to_new) noexcept {
    Moment moved = last_tick_;
    moved.node = rigid(old_world_to_new * moved.node);
    moved.instance_position = rigid(old_world_to_new * Transform{moved.instance_position}).position;
    const Carry carry{style_, last_tick_, moved};
    for (Particle& particle : particles_)
        carry.apply(particle);
    last_tick_ = moved;
}

void Emitter::transfer(detail::StateStream& stream, std::size_t room) {
    stream(random_, lightning_, frame_end_, last_tick_, started_, ticks_waited_, births_owed_, detonated_,
           burst_last_tick_);
    stream.list(particles_, room);
}

bool Emitter::detonate() noexcept {
    if (style_.update != Update::explosion || burst_last_tick_) return false;
    detonated_ = true;
    return true;
}

Carry Emitter::carry_since_tick() const noexcept {
    return {style_, style_.update == Update::lightning ? frame_end_ : last_tick_, frame_end_};
}

void Emitter::give_birth(const Moment& now, std::size_t room) {
    assert(style_.update != Update::lightning);
    const bool on = now.values[Param::birthrate] >= 1;
    if (style_.update == Update::explosion) {
        for (std::size_t left = detonated_ ? births(now.values[Param::birthrate], particles_.size(), room) : 0;
             left > 0; --left)
            launch(now, now.node.position);
    } else if (style_.update == Update::single) {
        if (!on) particles_.clear();
        if (on && particles_.empty() && room > 0) launch(now, now.node.position);
    } else if (on && style_.per_metre) {
        along_path(now, room);
    } else if (on) {
        fountain(now, room);
    }
}

// The timer restarts at 0 and loses its remainder, as the game's does; effects were tuned to that.
void Emitter::fountain(const Moment& now, std::size_t room) {
    const float birthrate = now.values[Param::birthrate];
    if (++ticks_waited_ * birthrate < ticks_a_second) return;
    const float variation = now.values[Param::random_birthrate];
    const float rate = birthrate + random_.uniform(-variation, variation);
    const float due = rate * std::exchange(ticks_waited_, 0.0F) / ticks_a_second;
    for (std::size_t left = births(due, particles_.size(), room); left > 0; --left)
        launch(now, now.node.position);
}

void Emitter::along_path(const Moment& now, std::size_t room) {
    // Births are spread evenly along the way from the last tick, so that a fast emitter leaves no gaps.
    const glm::vec3 path = now.node.position - last_tick_.node.position;
    const float earned = glm::length(path) * now.values[Param::birthrate];
    const std::size_t count = births(births_owed_ + earned, particles_.size(), room);
    for (std::size_t birth = 1; birth <= count; ++birth) {
        const float along = detail::bounded((static_cast<float>(birth) - births_owed_) / earned, 0, 1);
        launch(now, last_tick_.node.position + path * along);
    }
    births_owed_ += earned;
    births_owed_ -= std::floor(births_owed_);
}

void Emitter::launch(const Moment& now, const glm::vec3& from) {
    constexpr float half_in_metres = 0.005F;  // The area's sides are in centimetres.
    const Parameters& values = now.values;
    const glm::vec3 offset{random_.uniform(-1, 1) * values[Param::area_x],
                           random_.uniform(-1, 1) * values[Param::area_y], 0};
    const float tilt = random_.uniform(0, values[Param::spread] / 2);
    const float heading = random_.uniform(0, full_turn);
    const float speed = values[Param::speed] + random_.uniform(-1, 1) * values[Param::random_speed];

    Particle& particle = particles_.emplace_back();
    particle.position = particle.tail = from + now.node.orientation * (offset * half_in_metres);
    particle.launch = now.node.orientation * about(z_axis, heading) * about(x_axis, tilt);
    particle.velocity = particle.launch * z_axis * speed;
    if (style_.has(emitter_flag::inherit_velocity))
        particle.inherited = (now.node.position - last_tick_.node.position) * ticks_a_second;
    particle.seed = random_.next();
}

}  // namespace mdlrt::odyssey::particles
