#include "playback/layer_state.hpp"

#include "base/numbers.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace mdlrt::detail {
namespace {

/// A longer step skips the events of the laps in between.
constexpr int most_laps = 16;
constexpr double longest_stride = 1e6;
/// A shorter fade is a cut.
constexpr float shortest_fade = 0.001F;
/// Ticks that add up to a fade's length must finish it, whatever their rounding.
constexpr float presence_slack = 1e-5F;
/// A time that was worked out from a clip's duration as a float can lie just past the end, and must not wrap.
constexpr double overshoot = 1e-5;
/// The most, in cycles, that a host is taken to have corrected a loop back through its start.
constexpr double longest_slip = 0.1;

/// Tells of what one layer passes in one step. The layer moves at a steady rate, so how far along the stride an event
/// lies also says when it happened.
class Reporter {
public:
    Reporter(const LayerState& layer, const ReadyClip& clip, double duration, double seconds, double distance,
             std::vector<Event>* events)
        : layer_(layer), clip_(clip), duration_(duration), seconds_(seconds), distance_(distance), events_(events) {}

    /// Seconds of the step that remain once `covered` cycles lie behind.
    [[nodiscard]] double left_after(double covered) const noexcept {
        return distance_ > 0.0 ? seconds_ * std::clamp(1.0 - covered / distance_, 0.0, 1.0) : seconds_;
    }

    void report(Event::Kind kind, double covered, const Marker& place) const {
        if (events_ == nullptr) return;
        events_->push_back({kind, clip_.name, place.name, place.options, place.number, layer_.id,
                            static_cast<float>(place.cycle * duration_), static_cast<float>(left_after(covered)),
                            place.type});
    }

    /// The markers after `from`, up to and including `to`, within one lap.
    void pass_markers(double from, double to, bool including_from, double covered) const {
        const std::vector<Marker>& markers = clip_.markers;
        const double direction = layer_.direction();
        const double nearest = including_from ? -cycle_slack : cycle_slack;
        const double farthest = (to - from) * direction + cycle_slack;
        for (std::size_t index = 0; events_ != nullptr && index < markers.size(); ++index) {
            const Marker& marker = markers[direction < 0.0 ? markers.size() - 1 - index : index];
            const double ahead = (marker.cycle - from) * direction;
            if (ahead > farthest) break;
            if (ahead > nearest) report(Event::Kind::marker, covered + ahead, marker);
        }
    }

private:
    const LayerState& layer_;
    const ReadyClip& clip_;
    double duration_, seconds_, distance_;
    std::vector<Event>* events_;
};

void fade_for(LayerState& layer, double seconds) noexcept {
    if (layer.fade == 0.0F) return;
    layer.presence = bounded(static_cast<float>(layer.presence + layer.fade * seconds), 0.0F, 1.0F);
    if (layer.fade < 0.0F && layer.presence < presence_slack) layer.presence = 0.0F;
    if (layer.fade > 0.0F && layer.presence > 1.0F - presence_slack) layer.fade_in_over(0.0F);
}

// A host gives only where a layer now is, so a loop is taken to have gone round as often as comes nearest to the
// `expected` distance. In a short step that is Valve's rule: a fall by more than half a cycle has gone through the end.
// A negative result is a correction.
double distance_to(const LayerState& layer, double goal, double expected) noexcept {
    const double direct = (layer.within_clip(goal) - layer.cycle) * layer.direction();
    if (layer.ending != Layer::Ending::loop || goal == layer.cycle) return direct;
    const double lapped = direct + std::round(expected - direct);
    const bool slipped = layer.started_event_sent && lapped > -longest_slip;
    return lapped < -cycle_slack && direct > 0.0 && !slipped ? direct : lapped;
}

}  // namespace

double LayerState::within_clip(double unbounded) const noexcept {
    const bool wraps = ending == Ending::loop && (unbounded < 0.0 || unbounded > 1.0 + overshoot);
    return std::clamp(wraps ? unbounded - std::floor(unbounded) : unbounded, 0.0, 1.0);
}

bool LayerState::steady_for(const ReadyClip& ready, double seconds) const noexcept {
    if (spent()) return true;
    if (queued || leaving() || presence < 1.0F) return false;
    return ending != Ending::end || std::abs(last_cycle() - cycle) * ready.duration() > seconds * std::abs(speed);
}

void LayerState::fade_in_over(float seconds) noexcept {
    presence = seconds > shortest_fade ? 0.0F : 1.0F;
    fade = seconds > shortest_fade ? 1.0F / seconds : 0.0F;
}

void LayerState::fade_out_over(float seconds) noexcept {
    if (seconds <= shortest_fade) presence = 0.0F;
    fade = -1.0F / std::max(seconds, shortest_fade);
}

void LayerState::jump_to(double unbounded) noexcept {
    cycle = within_clip(unbounded);
    markers_at_start_pending = false;
    finished = ending != Ending::loop && cycle == last_cycle();
}

// The step is a distance in cycles, walked one lap at a time so that markers and `looped` come in their order.
Stride LayerState::step(const ReadyClip& ready, double seconds, bool last_lap, std::vector<Event>* events) {
    assert(!queued && seconds >= 0.0 && cycle >= 0.0 && cycle <= 1.0);
    const std::optional<Goal> driven = std::exchange(goal, std::nullopt);
    const double duration = ready.duration();
    double distance = duration > 0.0 ? std::min(seconds * std::abs(speed) / duration, longest_stride) : 0.0;
    if (driven) distance = distance_to(*this, driven->cycle, distance);
    if (distance < 0.0) jump_to(driven->cycle), distance = 0.0;

    // A table that was read after a layer had ended has it fading out already, but its way to the end is still news.
    const bool ends = driven && !driven->was_leaving && role != Role::outgoing && ending == Ending::end &&
                      within_clip(driven->cycle) == last_cycle();
    const Reporter reporter{*this, ready, duration, seconds, distance, leaving() && !ends ? nullptr : events};
    if (!driven) fade_for(*this, seconds);
    if (!std::exchange(started_event_sent, true)) reporter.report(Event::Kind::started, 0.0, {cycle});

    const bool stops = ending != Ending::loop || last_lap;
    const double end = last_cycle(), room = std::abs(end - cycle);
    Stride stride{cycle, cycle + direction() * (stops ? std::min(distance, room) : distance)};
    if (duration <= 0.0 || (distance >= room - cycle_slack && (stops || distance > 0.0)))
        stride.left_over = reporter.left_after(room);

    bool including_from = std::exchange(markers_at_start_pending, false);
    double left = distance;
    for (int lap = 0;; ++lap) {
        const double from = cycle, to_end = std::abs(end - from);
        const bool reaches_end = left >= to_end - cycle_slack && left > 0.0;
        cycle = reaches_end ? end : std::clamp(from + direction() * left, 0.0, 1.0);
        reporter.pass_markers(from, cycle, including_from, distance - left);
        if (!reaches_end || stops) break;

        left = std::max(left - to_end, 0.0);
        reporter.report(Event::Kind::looped, distance - left, {end});
        if (lap == most_laps) left -= std::floor(left);
        cycle = 1.0 - end;
        including_from = true;
    }

    const bool was_finished = std::exchange(finished, ending != Ending::loop && stride.left_over);
    if (finished && !was_finished) reporter.report(Event::Kind::finished, room, {end});
    if (finished && ending == Ending::end && fade >= 0.0F && !driven) {
        fade_out_over(ready.fade_out);
        cut_at_end = spent();
        fade_for(*this, *stride.left_over);
    }
    return stride;
}

void LayerState::transfer(StateStream& stream) {
    constexpr float largest = std::numeric_limits<float>::max();
    stream(id);
    stream.within(cycle, 0.0, 1.0);
    stream.within(weight, 0.0F, 1.0F);
    stream.within(speed, -largest, largest);
    stream(order);
    stream.choice(ending, Ending::end);
    stream.choice(role, Role::outgoing);
    stream.within(presence, 0.0F, 1.0F);
    stream.within(fade, -largest, largest);
    stream(queued, eases_in, started_event_sent, markers_at_start_pending, finished, cut_at_end, awaited);
    stream.require(id != 0 && !(queued && (leaving() || cut_at_end)), "a layer is impossible");
}

}  // namespace mdlrt::detail
