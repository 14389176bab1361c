// One emitter's particles, born and moved in ticks of 1/60 s.
#pragma once

#include "odyssey/particles/lightning.hpp"
#include "odyssey/particles/motion.hpp"

namespace mdlrt::odyssey::particles {

class Emitter {
public:
    /// `comfortable` is how many particles it may make room for before they are born.
    Emitter(const Style& style, std::uint64_t seed, std::size_t comfortable);

    /// Makes an `Explosion` burst in the coming tick, unless it did in the last. Returns whether it will.
    bool detonate() noexcept;
    /// Runs the tick that ends at `now`, keeping at most `room` particles.
    void tick(const Moment& now, const Surroundings& surroundings, std::size_t room);
    /// Gives the moment to draw, which is at or after the last tick.
    void end_frame(const Moment& now, std::size_t room);
    /// Moves the last tick to where a teleport has put the emitter, with the particles that follow it.
    void teleport(const Transform& old_world_to_new) noexcept;
    /// It may have at most `room` particles.
    void transfer(detail::StateStream& stream, std::size_t room);

    bool started() const noexcept { return started_; }
    const Style& style() const noexcept { return style_; }
    const Moment& now() const noexcept { return frame_end_; }
    bool active() const noexcept { return frame_end_.target || !style_.needs_target(); }
    /// Oldest first, as of the last tick.
    std::span<const Particle> particles() const noexcept { return particles_; }
    /// Brings particles from the last tick to the end of the frame.
    Carry carry_since_tick() const noexcept;

    std::size_t spare_memory() const noexcept { return particles_.capacity() - particles_.size(); }

private:
    void arrive_at(const Moment& now);
    void trim();
    void make_room_ahead(const Parameters& values);
    void give_birth(const Moment& now, std::size_t room);
    void fountain(const Moment& now, std::size_t room);
    void along_path(const Moment& now, std::size_t room);
    void launch(const Moment& now, const glm::vec3& from);

    Style style_;
    detail::Random random_;
    Lightning lightning_;
    std::size_t comfortable_;
    std::vector<Particle> particles_;
    Moment frame_end_, last_tick_;
    bool started_ = false;
    float ticks_waited_ = 0;
    float births_owed_ = 0;  ///< Per metre: the fraction of a birth that is carried over.
    bool detonated_ = false;
    bool burst_last_tick_ = false;
};

}  // namespace mdlrt::odyssey::particles
