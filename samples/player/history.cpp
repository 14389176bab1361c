// While the scene plays, its state is saved at intervals, as a mark, and the length of every step is noted. To reach
// a time, the last mark before it is restored and the same steps are taken again, which gives the same state. Past the
// end of the record the steps are 1/60 s. Where there is no record to start from, the layers jump, and a new one
// begins.
#include "player/history.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

namespace mdlrt::player {
namespace {

constexpr int steps_a_second = 60;
constexpr float plain_step = 1.0F / steps_a_second;
constexpr double shortest_interval = 0.25;
/// The record covers a lap, up to this long, and some time besides for a clip that has finished.
constexpr double longest_lap = 600.0, time_besides = 60.0;
/// No more than this is played in one go, so that scrubbing a very long clip does not stall.
constexpr double longest_replay = 30.0;
/// Times this close are the same, since a clip's time is only a float.
constexpr double same_time = 1e-4;
/// Scrubbing keeps this far inside a lap, lest rounding carry it into the next or the last.
constexpr double lap_margin = 1e-3;

std::optional<Playback> playback_of(const Scene& scene) {
    return scene.actor() != nullptr ? scene.actor()->playback() : std::nullopt;
}

/// The instances whose states are saved.
std::vector<Instance*> recorded(Scene& scene) {
    std::vector<Instance*> all;
    for (Instance& each : std::span{scene.actors}.first(std::min(scene.actors.size(), History::most_actors)))
        all.push_back(&each);
    for (Performer& each : scene.cast)
        all.push_back(&each.body);
    for (Instance& each : scene.area ? scene.area->rooms() : std::span<Instance>{})
        all.push_back(&each);
    return all;
}

void update_recorded(Scene& scene, float seconds) {
    scene.update_all_but_crowd(seconds);
    for (std::size_t index = 1; index < std::min(scene.actors.size(), History::most_actors); ++index)
        scene.actors[index].update(seconds, scene.environment());
}

/// Moves the layers and the clock, and leaves cloth and particles as they are.
void shift_layers(Instance& instance, double seconds) {
    for (const Layer& layer : instance.layers())
        instance.seek_layer(layer.id, static_cast<float>(layer.cycle * layer.duration + layer.speed * seconds));
    instance.set_clock(instance.clock() + seconds);
}

}  // namespace

void History::record(Scene& scene, float seconds) {
    if (seconds <= 0.0F) return;
    follow_lap(scene);
    if (std::exchange(rewound_, false) || marks_.empty() || now_ >= next_mark_) mark(scene);
    marks_.back().steps.push_back(seconds);
    now_ += seconds;
}

void History::forget() {
    *this = History{budget_};
}

/// Replaces the future, if the scene was rewound, and lets go of what is too old or does not fit.
void History::mark(Scene& scene) {
    for (; !marks_.empty() && marks_.back().time >= now_ - same_time; marks_.pop_back())
        bytes_ -= marks_.back().bytes;
    Mark& added = marks_.emplace_back(Mark{.time = now_});
    for (const Instance* const each : recorded(scene)) {
        std::vector<std::byte>& state = added.states.emplace_back();
        each->save(state);
        state.shrink_to_fit();
        added.bytes += state.size();
    }
    bytes_ += added.bytes;

    const std::optional<Playback> playback = playback_of(scene);
    const double span = time_besides + (playback ? std::fmin(playback->duration, longest_lap) : 0.0);
    const double share = static_cast<double>(added.bytes) / static_cast<double>(budget_);
    next_mark_ = now_ + std::clamp(span * share, shortest_interval, longest_replay);
    for (; marks_.size() > 1 && (bytes_ > budget_ || marks_[1].time < now_ - span); marks_.pop_front())
        bytes_ -= marks_.front().bytes;
}

void History::follow_lap(const Scene& scene) {
    const std::optional<Playback> playback = playback_of(scene);
    if (playback && (!playback->finished || !lap_start_)) lap_start_ = now_ - playback->time;
}

void History::fast_forward(Scene& scene, float seconds) {
    const auto take = [&](float step) {
        record(scene, step);
        scene.update(step);
    };
    const double steps = steps_a_second * static_cast<double>(seconds);
    take(0.0F);
    for (int step = 1; step <= steps; ++step)
        take(plain_step);
    take(static_cast<float>((steps - std::floor(steps)) / steps_a_second));
}

void History::scrub(Scene& scene, float seconds) {
    const std::optional<Playback> playback = playback_of(scene);
    if (!playback || !(playback->duration > 2 * lap_margin)) return;
    follow_lap(scene);
    go_to(scene, lap_start_.value() + std::clamp<double>(seconds, lap_margin, playback->duration - lap_margin));
}

void History::step(Scene& scene, float seconds) {
    follow_lap(scene);
    const double record_start = marks_.empty() ? now_ : marks_.front().time;
    go_to(scene, std::max(now_ + seconds, std::min(record_start, lap_start_.value_or(now_) + lap_margin)));
}

void History::go_to(Scene& scene, double time) {
    const double distance = time - now_;
    if (!(std::abs(distance) > same_time)) return;
    if (marks_.empty()) mark(scene);
    if (time + same_time < marks_.front().time || distance > longest_replay) jump_before(scene, time);
    replay(scene, time);
    for (std::size_t index = most_actors; index < scene.actors.size(); ++index)
        shift_layers(scene.actors[index], distance);
}

/// Begins a new record, at the start of the lap if that is near enough.
void History::jump_before(Scene& scene, double time) {
    const std::optional<Playback> playback = playback_of(scene);
    const double lap_start = lap_start_.value_or(now_);
    const double start = std::clamp(lap_start + lap_margin, time - longest_replay, time);
    for (Instance* const each : recorded(scene))
        shift_layers(*each, start - lap_start - (playback ? playback->time : 0.0F));
    update_recorded(scene, 0.0F);
    marks_.clear();
    bytes_ = 0;
    now_ = start;
    mark(scene);
}

void History::replay(Scene& scene, double time) {
    const auto fits = [&](double moment) { return moment <= time + same_time; };
    const auto from = std::find_if(marks_.rbegin(), marks_.rend(), [&](const Mark& each) { return fits(each.time); });
    const std::vector<Instance*> instances = recorded(scene);
    assert(from != marks_.rend() && from->states.size() == instances.size());
    for (std::size_t index = 0; index < from->states.size(); ++index)
        need(instances[index]->restore(from->states[index]));
    now_ = from->time;

    auto step = from->steps.begin();
    for (; step != from->steps.end() && fits(now_ + *step); now_ += *step++)
        update_recorded(scene, *step);
    rewound_ = step != from->steps.end() || from != marks_.rbegin();
    while (!rewound_ && fits(now_ + plain_step)) {
        record(scene, plain_step);
        update_recorded(scene, plain_step);
    }
    // What is left is no step of the record, so that the state at a time does not depend on the way there.
    if (time - now_ > same_time) {
        update_recorded(scene, static_cast<float>(time - now_));
        now_ = time;
        rewound_ = true;
    }
}

}  // namespace mdlrt::player
