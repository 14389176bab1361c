// How a particle looks at its age: colour, size and the frame of its texture.
#pragma once

#include "odyssey/particles/parameters.hpp"
#include "odyssey/particles/particle.hpp"

#include <glm/vec2.hpp>

namespace mdlrt::odyssey::particles {

struct Look {
    glm::vec4 colour;
    glm::vec2 half_size;
};

/// A rectangle of the texture.
struct Cell {
    glm::vec2 low, high;
};

/// Borrows `style`.
class Appearance {
public:
    Appearance(const Style& style, const Parameters& values) noexcept;

    Look look(const Particle& particle) const noexcept;
    /// The farthest that a corner lies from its particle, at any age.
    float reach() const noexcept;
    /// The frame that the particle shows, or the one `ahead` of it in its sequence.
    Cell cell(const Particle& particle, int ahead) const noexcept;

private:
    const Style& style_;
    std::array<Look, 3> stops_;  ///< Start, mid and end.
    glm::vec3 fractions_;
    float life_;
    int first_frame_, last_frame_;
};

/// How far the particle is from its frame to the next, from 0 to 1.
float frame_phase(const Particle& particle) noexcept;

}  // namespace mdlrt::odyssey::particles
