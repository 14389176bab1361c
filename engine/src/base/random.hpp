// Random draws that are the same on every platform, which <random>'s distributions are not.
#pragma once

#include "base/state_stream.hpp"

#include <cstdint>

namespace mdlrt::detail {

/// SplitMix64.
class Random {
public:
    explicit Random(std::uint64_t seed) noexcept : state_(seed) {}

    std::uint64_t next() noexcept {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31);
    }

    float uniform(float low, float high) noexcept {
        return low + (high - low) * (static_cast<float>(next() >> 40) * 0x1p-24F);
    }

    void transfer(StateStream& stream) { stream(state_); }

private:
    std::uint64_t state_;
};

}  // namespace mdlrt::detail
