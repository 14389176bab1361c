// The time and the weight of one layer.
#pragma once

namespace mdlrt::odyssey::runtime {

struct Clock {
    double time = 0.0;
    double length = 0.0;
    double weight = 0.0;
    float speed = 1.0F;
    float fade_in = 0.0F;  ///< Seconds, like the next.
    float fade_out = 0.0F;
    bool loop = true;
    bool ended = false;  ///< It does not loop, and has reached its end.
    bool fading = false;

    struct Passage {
        double wraps = 0.0;
        double past_end = -1.0;  ///< Seconds of the step that lay beyond the end; negative if it was not reached.
    };

    Passage advance(double seconds) noexcept;
    /// Infinite if it stands still.
    double seconds_to_end() const noexcept;
    /// `seconds` as a time within the length.
    double wrapped(double seconds) const noexcept;
    bool spent() const noexcept { return fading && weight <= 0.0; }
};

}  // namespace mdlrt::odyssey::runtime
