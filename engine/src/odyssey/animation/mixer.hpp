// Mixes an instance's layers into a local pose, from the bottom up.
//
// The game has no rest pose to fall back on. Each frame it mixes the layers into the pose that the last frame left, so
// a property that no clip drives stays where it was, and a fade compounds from frame to frame. That is the lasting
// pose. A weight that the host sets would compound too, until it was no weight at all. So the first layer whose weight
// is below 1, and all above it, are passing: they are mixed into a copy for showing, and leave no trace.
#pragma once

#include "odyssey/animation/speech.hpp"
#include "playback/layer_stack.hpp"

namespace mdlrt::odyssey::runtime {

class Mixer {
public:
    /// Borrows all three. `speech` may be null.
    Mixer(const detail::LayerStack& layers, const detail::ClipCache& clips, const Speech* speech) noexcept;

    /// A clip at a time.
    struct Frame {
        ReadyAnimation* animation = nullptr;
        float time = 0.0F;
    };
    /// Of the layer that alone drives the lasting pose, at full weight; otherwise the animation is null.
    Frame sole() const noexcept;
    bool has_passing() const noexcept { return first_passing_ < layers_.size(); }

    // Each of these two uses the cursors of a level of detail, and does not read `mixing.weight`.
    /// Mixes the layers as they will be `ahead` seconds from now. False if there are none.
    bool mix_lasting(std::size_t level, double ahead, const Mixing& mixing, LocalPose& pose) const noexcept;
    void mix_passing(std::size_t level, const Mixing& mixing, LocalPose& pose) const noexcept;

private:
    bool mix(std::span<const detail::LayerState> layers, const Speech* speech, std::size_t level, double ahead,
             Mixing mixing, LocalPose& pose) const noexcept;

    std::span<const detail::LayerState> layers_;
    const detail::ClipCache& clips_;
    const Speech* speech_;
    std::size_t first_passing_ = 0;
};

}  // namespace mdlrt::odyssey::runtime
