// One layer, and its way through its clip: laps, markers, the end and the fades.
#pragma once

#include "base/state_stream.hpp"
#include "playback/clip_cache.hpp"

#include <mdlrt/engine/layer.hpp>

namespace mdlrt::detail {

/// Cycles this near each other count as one. It is a few times a float's rounding, so that a host which keeps cycles as
/// floats, or steps exactly onto a marker, hears each marker once.
inline constexpr double cycle_slack = 0x1p-22;

/// What a layer passed in one step.
struct Stride {
    double from = 0.0, to = 0.0;      ///< Cycles; `to` goes on counting through the laps.
    std::optional<double> left_over;  ///< Seconds of the step after the layer first reached an end.
};

/// A `Layer`, with the little that playing it has to remember.
struct LayerState {
    using Role = Layer::Role;
    using Ending = Layer::Ending;

    LayerId id = 0;
    std::size_t clip = 0;
    double cycle = 0.0;  ///< A float's rounding would add up over the steps.
    float weight = 1.0F;
    float speed = 1.0F;
    std::int32_t order = 0;
    Ending ending = Ending::loop;
    Role role = Role::overlay;
    float presence = 1.0F;
    float fade = 0.0F;

    bool queued = false;
    bool eases_in = false;  ///< When it leaves the queue.
    bool started_event_sent = false;
    bool markers_at_start_pending = true;
    bool finished = false;
    bool cut_at_end = false;  ///< It ended in the last step, and its clip has no time to fade out in.
    LayerId awaited = 0;      ///< Of a queued overlay: the layer that was before it when it was queued.

    // These two last no longer than a step.
    /// Where the host has said that it gets to, in place of where its speed would take it.
    struct Goal {
        double cycle = 0.0;  ///< Not yet wrapped or clamped.
        bool was_leaving = false;
    };
    std::optional<Goal> goal;
    std::optional<double> turn;  ///< Seconds of the step that the awaited layer has left over.

    /// It has faded out, and goes at the next step.
    [[nodiscard]] bool spent() const noexcept { return fade < 0.0F && presence <= 0.0F; }
    [[nodiscard]] bool plays() const noexcept { return !queued && !spent(); }
    [[nodiscard]] bool leaving() const noexcept { return role == Role::outgoing || fade < 0.0F; }
    [[nodiscard]] double direction() const noexcept { return speed < 0.0F ? -1.0 : 1.0; }
    /// The cycle at which a lap ends.
    [[nodiscard]] double last_cycle() const noexcept { return speed < 0.0F ? 0.0 : 1.0; }
    /// `unbounded` wrapped if the layer loops, and otherwise clamped.
    [[nodiscard]] double within_clip(double unbounded) const noexcept;

    /// Whether it neither starts, fades nor leaves within that time.
    [[nodiscard]] bool steady_for(const ReadyClip& ready, double seconds) const noexcept;

    void fade_in_over(float seconds) noexcept;
    void fade_out_over(float seconds) noexcept;
    /// Moves to a cycle and fires nothing.
    void jump_to(double unbounded) noexcept;

    /// Moves on by `seconds`, and appends what it passes to `events` unless that is null. With `last_lap`, even a loop
    /// stops at its end.
    Stride step(const ReadyClip& ready, double seconds, bool last_lap, std::vector<Event>* events);

    /// All but the clip.
    void transfer(StateStream& stream);
};

}  // namespace mdlrt::detail
