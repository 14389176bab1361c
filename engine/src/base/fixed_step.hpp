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
        frame_ = std::min(static_cast<double>(seconds) * 60.0, double{most_ticks});
        before_ = owed_;
        // The slack keeps a tick that ends with the frame from slipping into the next by rounding.
        const int ticks = static_cast<int>(owed_ + frame_ + 1e-3);
        owed_ += frame_ - ticks;
        return ticks;
    }

    /// How far through the last frame, from 0 to 1, its tick `index` ends.
    float fraction_at(int index) const noexcept {
        return frame_ > 0.0 ? static_cast<float>(std::min((index + 1 - before_) / frame_, 1.0)) : 1.0F;
    }

    /// Seconds since the last tick.
    float remainder() const noexcept { return static_cast<float>(std::max(owed_, 0.0)) * tick; }

    void transfer(StateStream& stream) { stream.within(owed_, -1.0, 1.0); }

private:
    double owed_ = 0.0;
    double before_ = 0.0;
    double frame_ = 0.0;
};

}  // namespace mdlrt::detail
