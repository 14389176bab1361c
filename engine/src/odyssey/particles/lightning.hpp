// A bolt of lightning, laid out as a ribbon of particles that do not move.
#pragma once

#include "base/random.hpp"
#include "odyssey/particles/parameters.hpp"
#include "odyssey/particles/particle.hpp"

#include <vector>

namespace mdlrt::odyssey::particles {

/// A bolt's shape is a function of its ends and a few seeds, so it follows both ends and nothing else is stored.
class Lightning {
public:
    explicit Lightning(detail::Random& random) noexcept
        : old_knots_(random.next()), knots_(random.next()), jitter_(random.next()) {}

    /// Draws new seeds when their delays have passed.
    void step(const Parameters& values, detail::Random& random) noexcept;
    /// Fills the empty `links` with the bolt and its branches, at most `room` of them. `moment` has a target.
    void lay_out(const Style& style, const Moment& moment, std::size_t room, std::vector<Particle>& links) const;

    void transfer(detail::StateStream& stream) {
        stream(old_knots_, knots_, jitter_, knot_ticks_, jitter_ticks_, frames_shown_);
    }

private:
    std::uint64_t old_knots_, knots_, jitter_;
    float knot_ticks_ = 0;
    float jitter_ticks_ = 0;
    float frames_shown_ = 0;
};

}  // namespace mdlrt::odyssey::particles
