// What an instance is playing: its main sequence, those fading out over it, its overlays, and those that wait.
// Only `play` allocates.
#pragma once

#include "source/animation/sequence_player.hpp"

#include <mdlrt/engine/instance.hpp>

namespace mdlrt::source::runtime {

class LayerStack {
public:
    /// Borrows both.
    LayerStack(MixContext& context, std::vector<mdlrt::Event>& events) noexcept : context_(context), events_(events) {}

    void play(const BoundClip& sequence, const PlayOptions& options);
    void stop(std::string_view clip, bool fade) noexcept;
    void seek(float seconds) noexcept;
    bool set_overlay_weight(std::string_view clip, float weight) noexcept;

    /// Moves everything on, and appends the events passed.
    void advance(float seconds);
    /// Starts `pose` afresh and accumulates everything onto it.
    void evaluate(LocalPose& pose) noexcept;

    [[nodiscard]] std::optional<Playback> playback() const noexcept;
    /// The main sequence, or null.
    [[nodiscard]] const BoundClip* current() const noexcept { return main_ ? &main_->sequence() : nullptr; }
    /// The sequence that a new one would follow, with whether it runs backwards; null if there is none.
    [[nodiscard]] std::pair<const BoundClip*, bool> last(bool queued) const noexcept;
    [[nodiscard]] const Transform& root_motion() const noexcept { return root_motion_; }
    [[nodiscard]] float ground_speed() const noexcept;
    /// The most IK rules that one frame can queue.
    [[nodiscard]] std::size_t rule_count() const noexcept;

private:
    struct Layer {
        SequencePlayer player;
        PlayOptions options;
        float cycle = 0.0F;
        float presence = 1.0F;  ///< Eased, this is how much of it shows.
        float fading = 0.0F;    ///< The change in presence each second.
        float weight = 1.0F;
        bool fresh = true;
        bool finished = false;

        [[nodiscard]] const BoundClip& sequence() const noexcept { return player.sequence(); }
        [[nodiscard]] std::string_view name() const noexcept { return sequence().record->name(); }
        [[nodiscard]] bool loops() const noexcept {
            return options.loop.value_or(sequence().flags & clip_flag::looping);
        }
        [[nodiscard]] bool gone() const noexcept { return presence <= 0.0F && fading < 0.0F; }
        void fade_out(float seconds) noexcept;
    };
    enum class Role { main, overlay, fading };

    bool resume(const BoundClip& sequence, const PlayOptions& options) noexcept;
    void begin(Layer& layer) const noexcept;
    void make_main(Layer&& layer) noexcept;
    void retire_main(float seconds) noexcept;
    void reserve();
    [[nodiscard]] float rate_of(const Layer& layer) const noexcept;
    void set_time(Layer& layer, float seconds) const noexcept;
    std::optional<float> step(Layer& layer, float seconds, Role role);
    void fire(const Layer& layer, float from, float to, bool including_from);

    MixContext& context_;
    std::vector<mdlrt::Event>& events_;
    std::optional<Layer> main_;
    std::vector<Layer> fading_;  ///< Newest first.
    std::vector<Layer> overlays_;
    std::vector<Layer> queue_;
    Transform root_motion_;
};

}  // namespace mdlrt::source::runtime
