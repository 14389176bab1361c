// Cuts frames of any length into ticks of 1/60 s, so that a simulation does not depend on the frame rate.
#pragma once

#include "base/state_stream.hpp"

#include <algorithm>

namespace mdlrt::detail {

class FixedStep {
public:
    static constexpr float tick = 1.0F / 60.0F;
    /// The rest of a longer frame is dropped, so that one update's work is bounded.
    static constexpr int most_ticks = 60;

    /// Returns how many ticks end within this frame.
    int advance(float seconds) noexcept {
        frame_ = std::min(static_cast<double>(seconds) * ticks_a_second, double{most_ticks});
        before_ = owed_;
        const int ticks = static_cast<int>(owed_ + frame_ + slack);
        owed_ += frame_ - ticks;
        return ticks;
    }

    /// Which tick of the coming frame is under way that long after its start. It may end in a later frame.
    int tick_at(float seconds) const noexcept {
        const double place = owed_ + static_cast<double>(seconds) * ticks_a_second - slack;
        return static_cast<int>(std::clamp(place, 0.0, double{most_ticks - 1}));
    }

    /// How far through the last frame, from 0 to 1, its tick `index` ends.
    float fraction_at(int index) const noexcept {
        return frame_ > 0.0 ? static_cast<float>(std::min((index + 1 - before_) / frame_, 1.0)) : 1.0F;
    }

    /// Seconds since the last tick.
    float remainder() const noexcept { return static_cast<float>(std::max(owed_, 0.0)) * tick; }

    void transfer(StateStream& stream) { stream.within(owed_, -1.0, 1.0); }

private:
    static constexpr double ticks_a_second = 60.0;
    /// In ticks. Keeps a tick that ends with the frame from slipping into the next by rounding.
    static constexpr double slack = 1e-3;

    double owed_ = 0.0;
    double before_ = 0.0;
    double frame_ = 0.0;
};

}  // namespace mdlrt::detail
