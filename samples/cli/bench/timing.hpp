// Every figure is the best of several runs, and is compared only with another taken in the same run.
#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace mdlrt::cli::bench {

inline constexpr double never = std::numeric_limits<double>::infinity();
inline constexpr double ns_in_a_ms = 1e6;
inline constexpr float frame_seconds = 1.0F / 60.0F;

template <class Work>
double time_ms(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count();
}

/// Runs `work`, and lowers `best` to its time if it was quicker.
template <class Work>
void keep_best(double& best, Work&& work) {
    best = std::min(best, time_ms(work));
}

/// Runs `pass` at least `least` times, and then until `budget_ms` is spent or it has run `most` times.
template <class Pass>
void repeat(int least, int most, double budget_ms, Pass&& pass) {
    for (int count = 0; count < least || (count < most && budget_ms > 0.0); ++count)
        budget_ms -= time_ms(pass);
}

/// 0 where there is nothing to compare with.
inline double ratio(double work, double baseline) {
    return baseline > 0.0 ? work / baseline : 0.0;
}

}  // namespace mdlrt::cli::bench
