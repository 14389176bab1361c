// Mixes an instance's layers into a local pose, as the engine does: from the rest pose, the main sequence, then the
// outgoing ones from the newest, the overlays in their order, and last the model's autoplay sequences. Nothing is kept
// from one frame to the next, so the pose depends on the layers, the parameters and the clock alone.
#pragma once

#include "playback/layer_stack.hpp"
#include "source/animation/sequence_player.hpp"

namespace mdlrt::source::runtime {

inline constexpr detail::PlaybackStyle playback_style{detail::PlaybackStyle::CrossFade::old_fades_out, true};

/// A sequence as one instance plays it. Every clip in a Source instance's cache is one of these.
struct ReadySequence final : detail::ReadyClip {
    /// Borrows both.
    ReadySequence(const BoundClip& sequence, MixContext& shared);

    double duration() const noexcept override;
    Transform travel(double from, double to) const noexcept override;

    SequencePlayer player;
    const MixContext& context;
};

class Mixer {
public:
    /// Borrows `context`.
    explicit Mixer(MixContext& context);

    void add_autoplay(const BoundClip& sequence);
    [[nodiscard]] std::span<const SequencePlayer> autoplay() const noexcept { return autoplay_; }
    /// The most IK rules that a frame of those layers can queue.
    [[nodiscard]] std::size_t most_rules(const detail::LayerStack& layers) const noexcept;

    /// Starts `pose` afresh.
    void mix_layers(const detail::LayerStack& layers, LocalPose& pose) noexcept;
    void mix_autoplay(LocalPose& pose) noexcept;

private:
    MixContext& context_;
    std::vector<SequencePlayer> autoplay_;
    FootLocks autoplay_locks_;
};

}  // namespace mdlrt::source::runtime
