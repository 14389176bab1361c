// A host that does things at random, and a record of what comes of it.
#pragma once

#include "support/files.hpp"

#include <mdlrt/engine/instance.hpp>

#include <random>

namespace mdlrt::test {

/// A world that is the ground z = x / 10.
std::optional<Hit> hit_slope(const Segment& segment);

/// A copy goes on to do exactly what the original does.
class Director {
public:
    explicit Director(std::uint32_t seed) : dice_(seed) {}

    /// Up to and including `advance`: perhaps plays a clip, writes a layer or works a control, and then steps.
    void begin_frame(Instance& instance);
    /// Moves and evaluates. Returns the bits of the pose, the events and all that would be drawn.
    Bytes end_frame(Instance& instance);

private:
    std::uint32_t below(std::size_t count) {
        return static_cast<std::uint32_t>(dice_() % std::max<std::size_t>(count, 1));
    }
    float fraction() { return static_cast<float>(below(1024)) / 1024; }
    void change_layers(Instance& instance);
    void work_controls(Instance& instance);

    std::mt19937 dice_;  ///< Its own numbers are the same on every platform, unlike the distributions'.
};

/// Directs `original` for `frames_before`, saves it, and restores `fresh` from the bytes: between two frames or, for
/// an odd seed, in the middle of one. Returns whether the two then agree to the bit for `frames_after`.
bool restores_exactly(Instance& original, Instance& fresh, std::uint32_t seed, int frames_before, int frames_after);

/// Gives altered saved bytes the checksum that they now need.
void reseal(Bytes& saved);

}  // namespace mdlrt::test
