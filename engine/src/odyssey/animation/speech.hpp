// Lip sync. A line is a layer above all others, whose time runs through a lip track; the track picks mouth shapes, and
// each shape is one frame of the clip `talk`.
#pragma once

#include "odyssey/animation/ready_animation.hpp"
#include "playback/layer_state.hpp"

#include <mdlrt/loader/odyssey/lip.hpp>

namespace mdlrt::odyssey::runtime {

class Speech {
public:
    /// `track` has keys. The mouth stays as open as `earlier`, if there is one, had it.
    Speech(const ReadyAnimation& talk, const LipTrack& track, const Speech* earlier);
    /// To be restored.
    Speech() = default;

    /// The clip `talk`.
    std::size_t& clip() noexcept { return layer_.clip; }
    std::size_t clip() const noexcept { return layer_.clip; }
    bool over() const noexcept { return layer_.spent(); }
    bool steady_for(double seconds) const noexcept { return layer_.steady_for(line_, seconds); }

    void advance(double seconds) { layer_.step(line_, seconds, false, nullptr); }
    void stop(bool fade) noexcept;
    /// Mixes the mouth in as it will be `ahead` seconds from now. `mixing.weight` is not read.
    void apply(ReadyAnimation& talk, std::size_t level, double ahead, Mixing mixing, LocalPose& pose) const noexcept;

    /// All but the clip.
    void transfer(detail::StateStream& stream);

private:
    struct Line final : detail::ReadyClip {
        Line();
        double duration() const noexcept override { return length; }
        float length = 0.0F;
    };

    Line line_;
    std::vector<LipKey> keys_;
    detail::LayerState layer_;
};

}  // namespace mdlrt::odyssey::runtime
