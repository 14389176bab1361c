// One tick in the life of a particle.
#pragma once

#include <mdlrt/engine/environment.hpp>

#include "odyssey/particles/parameters.hpp"
#include "odyssey/particles/particle.hpp"

namespace mdlrt::odyssey::particles {

/// The wind of an explosion. It blows outwards, fastest at the centre and not at all at its radius.
struct Gust {
    glm::vec3 centre{0.0F};
    float radius = 0.0F;
    float speed = 0.0F;
    float seconds_left = 0.0F;
};

struct Surroundings {
    const Environment& environment;
    const Gust& gust;
};

/// How particles that follow their node or instance are carried from one moment to another.
class Carry {
public:
    Carry(const Style& style, const Moment& from, const Moment& to) noexcept;
    void apply(Particle& particle) const noexcept;

private:
    glm::vec3 from_{0.0F};
    glm::vec3 to_{0.0F};
    std::optional<glm::quat> turn_;
};

/// Works out once what a tick does to all of an emitter's particles. Borrows its arguments.
class Motion {
public:
    Motion(const Style& style, const Moment& before, const Moment& now, const Surroundings& surroundings) noexcept;

    /// Returns false if the particle dies.
    bool step(Particle& particle) const;

private:
    bool grow_older(Particle& particle) const noexcept;
    glm::vec3 wind_at(const glm::vec3& position) const noexcept;
    glm::vec3 target_of(const Particle& particle) const noexcept;
    void follow_curve(Particle& particle) const noexcept;
    bool attract(Particle& particle, const glm::vec3& start) const noexcept;
    void collide(Particle& particle, const glm::vec3& start) const;

    const Style& style_;
    const Moment& now_;
    const Surroundings& surroundings_;
    Carry carry_;
    float drag_;
    float tail_closes_;
};

}  // namespace mdlrt::odyssey::particles
