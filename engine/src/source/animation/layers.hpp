// What an instance is playing: its main sequence, those fading out over it, its overlays, and those that wait.
// Only `play` allocates.
#pragma once

#include "source/animation/sequence_player.hpp"

#include <mdlrt/engine/instance.hpp>

namespace mdlrt::source {

class Timeline {
public:
    /// Borrows both.
    Timeline(Stage& stage, std::vector<mdlrt::Event>& events) noexcept : stage_(stage), events_(events) {}

    void play(const BoundSequence& sequence, const PlayOptions& options);
    void stop(std::string_view clip, bool fade) noexcept;
    void seek(float seconds) noexcept;
    bool set_overlay_weight(std::string_view clip, float weight) noexcept;

    /// Moves everything on, and appends the events passed.
    void advance(float seconds);
    /// Starts `pose` afresh and accumulates everything onto it.
    void evaluate(LocalPose& pose) noexcept;

    [[nodiscard]] std::optional<Playback> playback() const noexcept;
    /// The main sequence, or null.
    [[nodiscard]] const BoundSequence* current() const noexcept { return main_ ? &main_->sequence() : nullptr; }
    /// The sequence that a new one would follow, with whether it runs backwards; null if there is none.
    [[nodiscard]] std::pair<const BoundSequence*, bool> last(bool queued) const noexcept;
    [[nodiscard]] const Transform& root_motion() const noexcept { return root_motion_; }
    [[nodiscard]] float ground_speed() const noexcept;
    /// The most IK rules that one frame can queue.
    [[nodiscard]] std::size_t rule_count() const noexcept;

private:
    struct Track {
        SequencePlayer player;
        PlayOptions options;
        float cycle = 0.0F;
        float presence = 1.0F;  ///< Eased, this is how much of it shows.
        float fading = 0.0F;    ///< The change in presence each second.
        float weight = 1.0F;
        bool fresh = true;
        bool finished = false;

        [[nodiscard]] const BoundSequence& sequence() const noexcept { return player.sequence(); }
        [[nodiscard]] std::string_view name() const noexcept { return sequence().record->name(); }
        [[nodiscard]] bool loops() const noexcept {
            return options.loop.value_or(sequence().flags & clip_flag::looping);
        }
        [[nodiscard]] bool gone() const noexcept { return presence <= 0.0F && fading < 0.0F; }
        void fade_out(float seconds) noexcept;
    };
    enum class Role { main, overlay, fading };

    bool resume(const BoundSequence& sequence, const PlayOptions& options) noexcept;
    void begin(Track& track) const noexcept;
    void make_main(Track&& track) noexcept;
    void retire_main(float seconds) noexcept;
    void reserve();
    [[nodiscard]] float rate_of(const Track& track) const noexcept;
    void set_time(Track& track, float seconds) const noexcept;
    std::optional<float> step(Track& track, float seconds, Role role);
    void fire(const Track& track, float from, float to, bool including_from);

    Stage& stage_;
    std::vector<mdlrt::Event>& events_;
    std::optional<Track> main_;
    std::vector<Track> fading_;  ///< Newest first.
    std::vector<Track> overlays_;
    std::vector<Track> queue_;
    Transform root_motion_;
};

}  // namespace mdlrt::source
