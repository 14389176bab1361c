#include "odyssey/animation/clock.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace mdlrt::odyssey::runtime {

Clock::Passage Clock::advance(double seconds) noexcept {
    Passage passage;
    double rising = fading ? 0.0 : seconds;
    const double left = seconds_to_end();
    if (!ended && (loop ? seconds > left : seconds >= left)) {
        passage.past_end = seconds - left;
        if (loop && length > 0.0) {
            const double beyond = passage.past_end * std::abs(speed);
            passage.wraps = 1.0 + std::floor(beyond / length);
            time = speed > 0.0F ? std::fmod(beyond, length) : length - std::fmod(beyond, length);
        } else if (!loop) {
            time = speed > 0.0F ? length : 0.0;
            rising = std::min(rising, left);
            ended = fading = true;
        }
    } else if (!ended) {
        time += speed * seconds;
    }

    if (rising > 0.0) weight = fade_in > 0.0F ? std::min(weight + rising / fade_in, 1.0) : 1.0;
    if (fading) weight = fade_out > 0.0F ? std::max(weight - (seconds - rising) / fade_out, 0.0) : 0.0;
    return passage;
}

double Clock::seconds_to_end() const noexcept {
    if (speed == 0.0F) return std::numeric_limits<double>::infinity();
    return (speed > 0.0F ? length - time : -time) / speed;
}

double Clock::wrapped(double seconds) const noexcept {
    if (seconds >= 0.0 && seconds <= length) return seconds;
    if (length <= 0.0) return 0.0;
    const double rest = std::fmod(seconds, length);
    return rest < 0.0 ? rest + length : rest;
}

}  // namespace mdlrt::odyssey::runtime
