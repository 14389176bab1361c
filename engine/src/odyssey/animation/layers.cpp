#include "odyssey/animation/layers.hpp"

#include "base/numbers.hpp"

#include <mdlrt/loader/names.hpp>

#include <utility>

namespace mdlrt::odyssey::runtime {
namespace {

using State = Layer::State;
using Tier = Layer::Tier;
using Kind = mdlrt::Event::Kind;

constexpr float speech_fade = 0.5F;
/// A step that loops a clip more often than this reports only so many of the loops.
constexpr double most_wraps = 8.0;

float seconds_from(float stored) {
    return detail::bounded(stored, 0.0F, 1e9F);
}

Tier tier_of(const PlayOptions& options) {
    return options.overlay ? Tier::overlay : Tier::ordinary;
}

/// Fires the events that are met on the way from one time to another.
void fire(const Layer& layer, double from, double to, bool inclusive, std::vector<mdlrt::Event>& events) {
    const auto& stored = layer.animation->events;
    const bool forward = layer.clock.speed >= 0.0F;
    for (std::size_t step = 0; step < stored.size(); ++step) {
        const Event& event = stored[forward ? step : stored.size() - 1 - step];
        const double time = event.time;
        if ((forward ? from < time && time <= to : to <= time && time < from) || (inclusive && time == from))
            events.push_back({Kind::marker, layer.name, event.name.get()});
    }
}

void report(Layer& layer, double from, const Clock::Passage& passage, std::vector<mdlrt::Event>& events) {
    const Clock& clock = layer.clock;
    if (!std::exchange(layer.announced, true)) events.push_back({Kind::started, layer.name});
    bool inclusive = std::exchange(layer.fresh, false);
    const double first = clock.speed < 0.0F ? clock.length : 0.0;
    for (int wrap = 0; wrap < std::min(passage.wraps, most_wraps); ++wrap) {
        fire(layer, from, clock.length - first, inclusive, events);
        events.push_back({Kind::looped, layer.name});
        from = first;
        inclusive = true;
    }
    fire(layer, from, clock.time, inclusive, events);
    if (clock.ended && passage.past_end >= 0.0) events.push_back({Kind::finished, layer.name});
}

/// Mixes the poses of the two shapes on either side of `time`, and not their times.
void apply_speech(const Layer& layer, KeyCursor& cursor, double time, Mixing mixing, LocalPose& pose) {
    const std::vector<LipKey>& keys = layer.lip_keys;
    const auto after =
        std::partition_point(keys.begin(), keys.end(), [&](const LipKey& key) { return key.time <= time; });
    const LipKey& from = after == keys.begin() ? *after : after[-1];
    const LipKey& to = after == keys.end() ? from : *after;
    const float done = detail::bounded((static_cast<float>(time) - from.time) / (to.time - from.time), 0.0F, 1.0F);
    const auto apply = [&](const LipKey& key, float weight) {
        const auto shape = static_cast<float>(std::clamp(key.shape, 0, lip_shape_count - 1));
        cursor.apply((shape + 1.0F) / lip_shape_count * seconds_from(layer.animation->length),
                     {weight, mixing.depth, mixing.scratch}, pose);
    };
    // One after the other, these weights leave each shape its share of the layer's.
    const float second = mixing.weight * done;
    if (second < 1.0F) apply(from, (mixing.weight - second) / (1.0F - second));
    apply(to, second);
}

void end(Layer& layer, bool fade) {
    layer.main = false;
    layer.clock.fading = true;
    if (layer.tier != Tier::speech) layer.clock.fade_out = seconds_from(layer.animation->transition);
    if (!fade || layer.state != State::playing || layer.clock.fade_out <= 0.0F) layer.state = State::done;
}

}  // namespace

bool LayerStack::resume(std::string_view clip, const PlayOptions& options) noexcept {
    for (Layer& layer : layers_) {
        const bool under_way = layer.state == State::playing || (layer.state == State::queued && options.queue);
        const bool current = layer.main || layer.tier == Tier::overlay || layer.state == State::queued;
        if (!under_way || !current || layer.clock.ended || layer.tier != tier_of(options) ||
            !same_name(layer.name, clip))
            continue;
        layer.clock.speed = options.speed;
        layer.clock.loop = options.loop.value_or(true);
        layer.clock.fading = false;
        return true;
    }
    return false;
}

void LayerStack::start(Layer layer, const PlayOptions& options) {
    Clock& clock = layer.clock;
    clock.length = seconds_from(layer.animation->length);
    clock.speed = options.speed;
    clock.loop = options.loop.value_or(true);
    clock.time = options.speed < 0.0F && options.start == 0.0F ? clock.length : clock.wrapped(options.start);
    clock.fade_in = clock.fade_out = options.transition ? seconds_from(layer.animation->transition) : 0.0F;
    clock.weight = clock.fade_in > 0.0F ? 0.0 : 1.0;
    layer.tier = tier_of(options);
    layer.state = State::queued;
    const std::uint64_t serial = layer.serial = ++serial_;
    insert(std::move(layer));

    const auto place =
        std::find_if(layers_.begin(), layers_.end(), [&](const Layer& each) { return each.serial == serial; });
    const auto under_way = [](const Layer& each) { return each.state != State::done && !each.clock.fading; };
    if (options.queue && std::any_of(layers_.begin(), place, under_way)) return;
    take_lead(place - layers_.begin(), options.synchronise);
    jumped_ = jumped_ || place->clock.weight >= 1.0;
}

void LayerStack::speak(Layer talk, const LipTrack& track) {
    talk.lip_keys = track.keys;
    talk.tier = Tier::speech;
    talk.clock = {.length = seconds_from(track.length),
                  .fade_in = seconds_from(talk.animation->transition),
                  .fade_out = speech_fade,
                  .loop = false};
    talk.clock.weight = talk.clock.fade_in > 0.0F ? 0.0 : 1.0;
    for (Layer& earlier : layers_) {
        if (earlier.tier != Tier::speech || earlier.state == State::done) continue;
        talk.clock.weight = std::max(talk.clock.weight, earlier.clock.weight);
        earlier.state = State::done;
    }
    if (!talk.lip_keys.empty()) insert(std::move(talk));
}

void LayerStack::insert(Layer layer) {
    std::erase_if(layers_, [](const Layer& each) { return each.state == State::done && !each.main && !each.quoted; });
    const auto above =
        std::find_if(layers_.begin(), layers_.end(), [&](const Layer& each) { return each.tier > layer.tier; });
    layers_.insert(above, std::move(layer));
}

void LayerStack::take_lead(std::size_t index, bool synchronise) noexcept {
    Layer& layer = layers_[index];
    layer.state = State::playing;
    for (std::size_t below = 0; below < index; ++below) {
        if (synchronise && layers_[below].state == State::playing)
            layer.clock.time = layer.clock.wrapped(layers_[below].clock.time);
        if (layer.tier == Tier::ordinary) layers_[below].main = false;
    }
    if (layer.tier != Tier::ordinary) return;
    layer.main = true;
    layer.taking_over = synchronise && layer.clock.weight < 1.0;
    if (!layer.taking_over) drop_below(index);
}

void LayerStack::drop_below(std::size_t index) noexcept {
    for (Layer& below : std::span{layers_}.first(index)) {
        if (below.state != State::closing) below.state = State::done;
    }
}

void LayerStack::stop(std::string_view clip, bool fade) noexcept {
    for (Layer& layer : layers_) {
        if (clip.empty() || same_name(layer.name, clip)) end(layer, fade);
    }
}

void LayerStack::stop_speaking() noexcept {
    for (Layer& layer : layers_) {
        if (layer.tier == Tier::speech) end(layer, true);
    }
}

void LayerStack::seek(float seconds) noexcept {
    for (Layer& layer : layers_) {
        if (!layer.main) continue;
        Clock& clock = layer.clock;
        clock.time = clock.loop ? clock.wrapped(seconds) : std::clamp<double>(seconds, 0.0, clock.length);
        if (clock.ended) clock.weight = 1.0;
        clock.ended = clock.fading = layer.fresh = false;
        layer.state = State::playing;
        jumped_ = true;
    }
}

std::optional<Playback> LayerStack::playback() const noexcept {
    for (const Layer& layer : layers_) {
        const Clock& clock = layer.clock;
        if (layer.main)
            return Playback{
                layer.name, static_cast<float>(clock.time), static_cast<float>(clock.length), clock.speed, clock.ended,
                clock.loop};
    }
    return std::nullopt;
}

std::size_t LayerStack::event_count() const noexcept {
    std::size_t count = 0;
    for (const Layer& layer : layers_)
        count += 2 * layer.animation->events.size() + 3;
    return count;
}

bool LayerStack::steady_for(double seconds) const noexcept {
    return std::all_of(layers_.begin(), layers_.end(), [&](const Layer& layer) {
        const Clock& clock = layer.clock;
        return layer.state == State::done || (layer.state == State::playing && clock.weight >= 1.0 && !clock.fading &&
                                              (clock.loop || clock.seconds_to_end() > seconds));
    });
}

void LayerStack::forget_events() noexcept {
    for (Layer& layer : layers_)
        layer.quoted = false;
}

void LayerStack::advance(double seconds, std::vector<mdlrt::Event>& events) {
    // How much of the step a queued layer gets; negative while the layer below it is under way.
    double released = seconds;
    for (std::size_t index = 0; index < layers_.size(); ++index) {
        Layer& layer = layers_[index];
        if (layer.state == State::done || layer.state == State::closing) continue;
        layer.quoted = true;
        const double step = layer.state == State::queued ? released : seconds;
        released = -1.0;
        if (step < 0.0) continue;
        if (layer.state == State::queued) take_lead(index, false);

        const double from = layer.clock.time;
        const Clock::Passage passage = layer.clock.advance(step);
        if (layer.tier != Tier::speech) report(layer, from, passage, events);
        released = passage.past_end < 0.0 && layer.clock.fading ? step : passage.past_end;
        if (layer.clock.spent()) layer.state = layer.clock.fade_out > 0.0F ? State::done : State::closing;
        if (layer.taking_over && (layer.clock.weight >= 1.0 || layer.clock.fading)) {
            layer.taking_over = false;
            drop_below(index);
        }
    }
}

bool LayerStack::apply(std::size_t poser, double ahead, Mixing mixing, LocalPose& pose) noexcept {
    bool any = false;
    for (Layer& layer : layers_) {
        if (layer.state != State::playing && layer.state != State::closing) continue;
        Clock clock = layer.clock;
        if (ahead > 0.0) clock.advance(ahead);
        mixing.weight = clock.ended && clock.fade_out <= 0.0F ? 1.0F : static_cast<float>(clock.weight);
        if (layer.tier == Tier::speech)
            apply_speech(layer, layer.cursors[poser], clock.time, mixing, pose);
        else
            layer.cursors[poser].apply(static_cast<float>(clock.time), mixing, pose);
        any = true;
    }
    return any;
}

Layer* LayerStack::sole() noexcept {
    Layer* found = nullptr;
    for (Layer& layer : layers_) {
        if (layer.state == State::done || layer.state == State::queued) continue;
        if (found != nullptr || layer.clock.weight < 1.0 || layer.tier == Tier::speech) return nullptr;
        found = &layer;
    }
    return found;
}

void LayerStack::committed() noexcept {
    jumped_ = false;
    for (Layer& layer : layers_) {
        if (layer.state == State::closing) layer.state = State::done;
    }
}

}  // namespace mdlrt::odyssey::runtime
