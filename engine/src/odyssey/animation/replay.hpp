// Fades, cloth and particles need the pose at every tick, but by the time that an instance is evaluated its layers have
// been advanced past them all. So a copy of the layers is taken before they move, and evaluation walks that copy
// through the same time, tick by tick. The layers are plain values, and a steady instance needs no copy at all.
//
// One copy can follow any number of steps, but no change that the host makes. After a change it is taken afresh, and
// stands still for the part of the time that has already gone by.
#pragma once

#include "playback/layer_stack.hpp"

#include <limits>

namespace mdlrt::odyssey::runtime {

class Replay {
public:
    /// Borrows `live`.
    explicit Replay(const detail::LayerStack& live) : live_(live), copy_(live) {}

    /// `gone_by` is the time that has been advanced and not yet evaluated, here and below.
    void before_advance(float gone_by, bool needs_ticks) {
        copy_.reserve_for(live_);
        if (active_ && !changed()) return;
        active_ = false;
        if (needs_ticks && !live_.driven()) take_copy(gone_by);
    }
    /// The layers that are about to go must still leave their pose.
    void before_change(float gone_by) noexcept {
        if (!active_ && gone_by > 0.0F) take_copy(gone_by);
    }

    bool active() const noexcept { return active_; }
    /// Whether the host has changed the layers since the copy was taken.
    bool changed() const noexcept { return revision_ != live_.revision(); }
    /// The copy or, if there is none, the layers themselves.
    const detail::LayerStack& layers() const noexcept { return active_ ? copy_ : live_; }

    void advance(double seconds) {
        if (!active_) return;
        const double waited = std::min(wait_, seconds);
        wait_ -= waited;
        copy_.advance(seconds - waited, nullptr);
    }
    void finish() noexcept { active_ = false; }

    /// Comes after the layers' own. `transfer_clip` is as for them.
    template <class TransferClip>
    void transfer(detail::StateStream& stream, TransferClip transfer_clip) {
        stream(active_);
        copy_.reserve_for(live_);
        if (!active_) return;
        bool stale = changed();
        stream(stale);
        stream.within(wait_, 0.0, std::numeric_limits<double>::max());
        copy_.transfer(stream, transfer_clip);
        if (stream.restoring()) revision_ = live_.revision() - (stale ? 1 : 0);
    }

private:
    void take_copy(float gone_by) noexcept {
        copy_ = live_;
        revision_ = live_.revision();
        wait_ = gone_by;
        active_ = true;
    }

    const detail::LayerStack& live_;
    detail::LayerStack copy_;
    double wait_ = 0.0;
    std::uint32_t revision_ = 0;
    bool active_ = false;
};

}  // namespace mdlrt::odyssey::runtime
