// Frame times, for the panels and for --frames.
#pragma once

#include <mdlrt/render/renderer.hpp>

#include <chrono>
#include <utility>

namespace mdlrt::player {

class Stopwatch {
public:
    /// Seconds since it was made, or since the last lap.
    float lap() {
        const Clock::time_point now = Clock::now();
        return std::chrono::duration<float>(now - std::exchange(start_, now)).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// In seconds.
struct FrameTimes {
    float update = 0.0F;
    float collect = 0.0F;
    float submit = 0.0F;
    float total = 0.0F;  ///< With the wait for the picture.
    DrawStats drawn;
};

/// Prints the median and the worst of each stage. The first frame, which uploads and compiles, is reported apart.
void print_times(const FrameTimes& first, std::vector<FrameTimes> frames, std::size_t instances, std::size_t threads);

}  // namespace mdlrt::player
