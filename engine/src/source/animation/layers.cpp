#include "source/animation/layers.hpp"

#include <mdlrt/loader/names.hpp>

#include <utility>

namespace mdlrt::source {
namespace {

using Kind = mdlrt::Event::Kind;

constexpr std::size_t most_fading = 8;
/// A longer step skips the events of the laps in between.
constexpr int most_laps = 16;

float fade_time(float stored) noexcept {
    return bounded(stored, 0.0F, 1e3F);
}

}  // namespace

void Timeline::Track::fade_out(float seconds) noexcept {
    if (seconds <= negligible) presence = 0.0F;
    fading = -1.0F / std::max(seconds, negligible);
}

void Timeline::play(const BoundSequence& sequence, const PlayOptions& options) {
    const bool waits = options.queue && !options.overlay && main_;
    if (!waits && !options.restart && resume(sequence, options)) return;

    Track track{SequencePlayer{sequence, stage_}, options};
    fading_.reserve(most_fading);
    if (waits) {
        queue_.push_back(std::move(track));
    } else if (options.overlay) {
        begin(track);
        if (const float ease = fade_time(sequence.record->fade_in); options.transition && ease > negligible)
            track.presence = 0.0F, track.fading = 1.0F / ease;
        for (Track& other : overlays_) {
            if (&other.sequence() == &sequence)
                other.fade_out(options.transition ? fade_time(sequence.record->fade_in) : 0);
        }
        std::erase_if(overlays_, [](const Track& other) { return other.gone(); });
        overlays_.push_back(std::move(track));
    } else {
        queue_.clear();
        make_main(std::move(track));
    }
    reserve();
}

/// Keeps a sequence going if it is already playing in that role.
bool Timeline::resume(const BoundSequence& sequence, const PlayOptions& options) noexcept {
    const auto tracks = options.overlay ? std::span{overlays_} : std::span{main_ ? &*main_ : nullptr, main_ ? 1U : 0U};
    for (Track& track : tracks) {
        if (&track.sequence() != &sequence || track.fading < 0.0F) continue;
        if (track.finished && !options.overlay) continue;
        track.options = options;
        if (!options.overlay) queue_.clear();
        return true;
    }
    return false;
}

void Timeline::begin(Track& track) const noexcept {
    const PlayOptions& options = track.options;
    if (options.synchronise && main_) return set_time(track, playback()->time);
    set_time(track, options.start);
    if (options.speed < 0.0F) track.cycle = 1.0F - track.cycle;
}

void Timeline::make_main(Track&& track) noexcept {
    begin(track);
    const bool snaps = !track.options.transition || track.sequence().flags & clip_flag::snap;
    if (snaps) fading_.clear();
    if (main_ && !snaps)
        retire_main(
            std::min(fade_time(main_->sequence().record->fade_out), fade_time(track.sequence().record->fade_in)));
    main_ = std::move(track);
}

void Timeline::retire_main(float seconds) noexcept {
    main_->fade_out(seconds);
    if (!main_->gone()) {
        if (fading_.size() == most_fading) fading_.pop_back();
        fading_.insert(fading_.begin(), std::move(*main_));
    }
    main_.reset();
}

/// Makes room for the events of a frame in which everything passes an end.
void Timeline::reserve() {
    std::size_t events = main_ ? main_->sequence().markers.size() + 2 : 0;
    for (const auto* tracks : {&overlays_, &queue_}) {
        for (const Track& track : *tracks)
            events += track.sequence().markers.size() + 2;
    }
    events_.reserve(2 * events);
}

void Timeline::stop(std::string_view clip, bool fade) noexcept {
    const auto chosen = [&](const Track& track) { return clip.empty() || same_name(track.name(), clip); };
    const auto ease = [&](const Track& track) { return fade ? fade_time(track.sequence().record->fade_out) : 0.0F; };
    std::erase_if(queue_, chosen);
    if (!fade) std::erase_if(fading_, chosen);
    for (Track& track : overlays_) {
        if (chosen(track)) track.fade_out(ease(track));
    }
    if (!main_ || !chosen(*main_)) return;
    retire_main(ease(*main_));
    if (queue_.empty()) return;
    make_main(std::move(queue_.front()));
    queue_.erase(queue_.begin());
}

float Timeline::rate_of(const Track& track) const noexcept {
    const BlendGrid& grid = track.sequence().grid;
    return grid.rate(grid.locate(stage_.parameters));
}

void Timeline::set_time(Track& track, float seconds) const noexcept {
    const float cycle = seconds * rate_of(track);
    const bool wraps = track.loops() && (cycle < 0.0F || cycle > 1.0F + 1e-5F);
    track.cycle = wraps ? fraction_of(cycle) : bounded(cycle, 0.0F, 1.0F);
}

void Timeline::seek(float seconds) noexcept {
    if (!main_) return;
    set_time(*main_, seconds);
    if (main_->sequence().flags & clip_flag::realtime) stage_.clock = seconds;
    main_->fresh = false;
    main_->finished = !main_->loops() && main_->cycle == (main_->options.speed < 0.0F ? 0.0F : 1.0F);
}

bool Timeline::set_overlay_weight(std::string_view clip, float weight) noexcept {
    bool found = false;
    for (Track& track : overlays_) {
        if (!same_name(track.name(), clip)) continue;
        track.weight = bounded(weight, 0.0F, 1.0F);
        found = true;
    }
    return found;
}

void Timeline::fire(const Track& track, float from, float to, bool including_from) {
    const std::vector<Marker>& markers = track.sequence().markers;
    const bool backwards = to < from;
    for (std::size_t index = 0; index < markers.size(); ++index) {
        const Marker& marker = markers[backwards ? markers.size() - 1 - index : index];
        if (marker.cycle < std::min(from, to) || marker.cycle > std::max(from, to)) continue;
        if (marker.cycle == from && !including_from) continue;
        const Event& record = *marker.record;
        const bool named = (record.type & Event::named) != 0;
        events_.push_back({Kind::marker, track.name(), named ? record.name() : std::string_view{}, record.options.get(),
                           named ? 0 : record.number.get()});
    }
}

/// If the track stopped at an end, returns the seconds that it had left over.
std::optional<float> Timeline::step(Track& track, float seconds, Role role) {
    const BlendGrid& grid = track.sequence().grid;
    const Cell cell = grid.locate(stage_.parameters);
    const float rate = grid.rate(cell), pace = rate * std::abs(track.options.speed);
    const float direction = track.options.speed < 0.0F ? -1.0F : 1.0F, end = direction < 0.0F ? 0.0F : 1.0F;
    const bool stops = !track.loops() || (role == Role::main && !queue_.empty());
    const auto report = [&](Kind kind) {
        if (role != Role::fading) events_.push_back({kind, track.name()});
    };
    track.presence = bounded(track.presence + track.fading * seconds, 0.0F, 1.0F);

    bool including_from = std::exchange(track.fresh, false);
    if (including_from) report(Kind::started);
    const float wanted = bounded(seconds * pace, 0.0F, 1e6F), room = std::abs(end - track.cycle);
    float left = stops ? std::min(wanted, room) : wanted;
    if (role == Role::main)
        root_motion_ = root_motion_ * grid.motion(cell, track.cycle, track.cycle + direction * left);

    for (int lap = 0;; ++lap) {
        const float from = track.cycle;
        const bool reaches_end = left >= std::abs(end - from);
        track.cycle = reaches_end ? end : bounded(from + direction * left, 0.0F, 1.0F);
        if (role != Role::fading) fire(track, from, track.cycle, including_from);
        if (!reaches_end || stops || wanted == 0.0F) break;
        report(Kind::looped);
        left -= std::abs(end - from);
        if (lap == most_laps) left = fraction_of(left);
        track.cycle = 1.0F - end;
        including_from = true;
    }

    const bool stopped = stops && (track.cycle == end || rate == 0.0F);
    const bool finished = stopped && !track.loops();
    if (!std::exchange(track.finished, finished) && finished) report(Kind::finished);
    if (finished && role == Role::overlay && rate > 0.0F && track.fading >= 0.0F)
        track.fade_out(fade_time(track.sequence().record->fade_out));
    if (!stopped) return std::nullopt;
    return pace > 0.0F ? bounded(seconds - room / pace, 0.0F, seconds) : seconds;
}

void Timeline::advance(float seconds) {
    root_motion_ = {};
    for (Track& track : fading_)
        step(track, seconds, Role::fading);
    for (std::optional<float> left = seconds; main_;) {
        left = step(*main_, *left, Role::main);
        if (!left || queue_.empty()) break;
        make_main(std::move(queue_.front()));
        queue_.erase(queue_.begin());
        if (!fading_.empty() && fading_.front().presence == 1.0F) step(fading_.front(), *left, Role::fading);
    }
    for (Track& track : overlays_)
        step(track, seconds, Role::overlay);
    for (auto* tracks : {&fading_, &overlays_})
        std::erase_if(*tracks, [](const Track& track) { return track.gone(); });
}

void Timeline::evaluate(LocalPose& pose) noexcept {
    if (main_)
        main_->player.start(stage_, main_->cycle, pose);
    else
        pose = stage_.skeleton.rest();
    for (auto* tracks : {&fading_, &overlays_}) {
        for (Track& track : *tracks) {
            const float weight = smooth(track.presence) * track.weight;
            if (weight > 0.0F) track.player.accumulate(stage_, track.cycle, weight, pose);
        }
    }
}

std::optional<Playback> Timeline::playback() const noexcept {
    if (!main_) return std::nullopt;
    const float duration = duration_at(rate_of(*main_));
    return Playback{main_->name(),        main_->cycle * duration, duration,
                    main_->options.speed, main_->finished,         main_->loops()};
}

std::pair<const BoundSequence*, bool> Timeline::last(bool queued) const noexcept {
    if (!main_) return {nullptr, false};
    const Track& track = queued && !queue_.empty() ? queue_.back() : *main_;
    return {&track.sequence(), track.options.speed < 0.0F};
}

float Timeline::ground_speed() const noexcept {
    if (!main_) return 0.0F;
    const BlendGrid& grid = main_->sequence().grid;
    return glm::length(grid.motion(grid.locate(stage_.parameters), 0.0F, 1.0F).position) * rate_of(*main_);
}

std::size_t Timeline::rule_count() const noexcept {
    std::size_t rules = main_ ? main_->sequence().tree_rules : 0;
    for (const auto* tracks : {&fading_, &overlays_, &queue_}) {
        for (const Track& track : *tracks)
            rules += track.sequence().tree_rules;
    }
    return rules;
}

}  // namespace mdlrt::source
