#include "source/animation/layers.hpp"

#include <mdlrt/loader/names.hpp>

#include <utility>

namespace mdlrt::source::runtime {
namespace {

using Kind = mdlrt::Event::Kind;

constexpr std::size_t most_fading = 8;
/// A longer step skips the events of the laps in between.
constexpr int most_laps = 16;

float fade_time(float stored) noexcept {
    return bounded(stored, 0.0F, 1e3F);
}

}  // namespace

void LayerStack::Layer::fade_out(float seconds) noexcept {
    if (seconds <= negligible) presence = 0.0F;
    fading = -1.0F / std::max(seconds, negligible);
}

void LayerStack::play(const BoundClip& sequence, const PlayOptions& options) {
    const bool waits = options.queue && !options.overlay && main_;
    if (!waits && !options.restart && resume(sequence, options)) return;

    Layer layer{SequencePlayer{sequence, context_}, options};
    fading_.reserve(most_fading);
    if (waits) {
        queue_.push_back(std::move(layer));
    } else if (options.overlay) {
        begin(layer);
        if (const float ease = fade_time(sequence.record->fade_in); options.transition && ease > negligible)
            layer.presence = 0.0F, layer.fading = 1.0F / ease;
        for (Layer& other : overlays_) {
            if (&other.sequence() == &sequence)
                other.fade_out(options.transition ? fade_time(sequence.record->fade_in) : 0);
        }
        std::erase_if(overlays_, [](const Layer& other) { return other.gone(); });
        overlays_.push_back(std::move(layer));
    } else {
        queue_.clear();
        make_main(std::move(layer));
    }
    reserve();
}

/// Keeps a sequence going if it is already playing in that role.
bool LayerStack::resume(const BoundClip& sequence, const PlayOptions& options) noexcept {
    const auto layers = options.overlay ? std::span{overlays_} : std::span{main_ ? &*main_ : nullptr, main_ ? 1U : 0U};
    for (Layer& layer : layers) {
        if (&layer.sequence() != &sequence || layer.fading < 0.0F) continue;
        if (layer.finished && !options.overlay) continue;
        layer.options = options;
        if (!options.overlay) queue_.clear();
        return true;
    }
    return false;
}

void LayerStack::begin(Layer& layer) const noexcept {
    const PlayOptions& options = layer.options;
    if (options.synchronise && main_) return set_time(layer, playback()->time);
    set_time(layer, options.start);
    if (options.speed < 0.0F) layer.cycle = 1.0F - layer.cycle;
}

void LayerStack::make_main(Layer&& layer) noexcept {
    begin(layer);
    const bool snaps = !layer.options.transition || layer.sequence().flags & clip_flag::snap;
    if (snaps) fading_.clear();
    if (main_ && !snaps)
        retire_main(
            std::min(fade_time(main_->sequence().record->fade_out), fade_time(layer.sequence().record->fade_in)));
    main_ = std::move(layer);
}

void LayerStack::retire_main(float seconds) noexcept {
    main_->fade_out(seconds);
    if (!main_->gone()) {
        if (fading_.size() == most_fading) fading_.pop_back();
        fading_.insert(fading_.begin(), std::move(*main_));
    }
    main_.reset();
}

/// Makes room for the events of a frame in which everything passes an end.
void LayerStack::reserve() {
    std::size_t events = main_ ? main_->sequence().markers.size() + 2 : 0;
    for (const auto* layers : {&overlays_, &queue_}) {
        for (const Layer& layer : *layers)
            events += layer.sequence().markers.size() + 2;
    }
    events_.reserve(2 * events);
}

void LayerStack::stop(std::string_view clip, bool fade) noexcept {
    const auto chosen = [&](const Layer& layer) { return clip.empty() || same_name(layer.name(), clip); };
    const auto ease = [&](const Layer& layer) { return fade ? fade_time(layer.sequence().record->fade_out) : 0.0F; };
    std::erase_if(queue_, chosen);
    if (!fade) std::erase_if(fading_, chosen);
    for (Layer& layer : overlays_) {
        if (chosen(layer)) layer.fade_out(ease(layer));
    }
    if (!main_ || !chosen(*main_)) return;
    retire_main(ease(*main_));
    if (queue_.empty()) return;
    make_main(std::move(queue_.front()));
    queue_.erase(queue_.begin());
}

float LayerStack::rate_of(const Layer& layer) const noexcept {
    const BlendGrid& grid = layer.sequence().grid;
    return grid.rate(grid.locate(context_.parameters));
}

void LayerStack::set_time(Layer& layer, float seconds) const noexcept {
    const float cycle = seconds * rate_of(layer);
    const bool wraps = layer.loops() && (cycle < 0.0F || cycle > 1.0F + 1e-5F);
    layer.cycle = wraps ? fraction_of(cycle) : bounded(cycle, 0.0F, 1.0F);
}

void LayerStack::seek(float seconds) noexcept {
    if (!main_) return;
    set_time(*main_, seconds);
    if (main_->sequence().flags & clip_flag::realtime) context_.clock = seconds;
    main_->fresh = false;
    main_->finished = !main_->loops() && main_->cycle == (main_->options.speed < 0.0F ? 0.0F : 1.0F);
}

bool LayerStack::set_overlay_weight(std::string_view clip, float weight) noexcept {
    bool found = false;
    for (Layer& layer : overlays_) {
        if (!same_name(layer.name(), clip)) continue;
        layer.weight = bounded(weight, 0.0F, 1.0F);
        found = true;
    }
    return found;
}

void LayerStack::fire(const Layer& layer, float from, float to, bool including_from) {
    const std::vector<Marker>& markers = layer.sequence().markers;
    const bool backwards = to < from;
    for (std::size_t index = 0; index < markers.size(); ++index) {
        const Marker& marker = markers[backwards ? markers.size() - 1 - index : index];
        if (marker.cycle < std::min(from, to) || marker.cycle > std::max(from, to)) continue;
        if (marker.cycle == from && !including_from) continue;
        const Event& record = *marker.record;
        const bool named = (record.type & Event::named) != 0;
        events_.push_back({Kind::marker, layer.name(), named ? record.name() : std::string_view{}, record.options.get(),
                           named ? 0 : record.number.get()});
    }
}

/// If the layer stopped at an end, returns the seconds that it had left over.
std::optional<float> LayerStack::step(Layer& layer, float seconds, Role role) {
    const BlendGrid& grid = layer.sequence().grid;
    const Cell cell = grid.locate(context_.parameters);
    const float rate = grid.rate(cell), pace = rate * std::abs(layer.options.speed);
    const float direction = layer.options.speed < 0.0F ? -1.0F : 1.0F, end = direction < 0.0F ? 0.0F : 1.0F;
    const bool stops = !layer.loops() || (role == Role::main && !queue_.empty());
    const auto report = [&](Kind kind) {
        if (role != Role::fading) events_.push_back({kind, layer.name()});
    };
    layer.presence = bounded(layer.presence + layer.fading * seconds, 0.0F, 1.0F);

    bool including_from = std::exchange(layer.fresh, false);
    if (including_from) report(Kind::started);
    const float wanted = bounded(seconds * pace, 0.0F, 1e6F), room = std::abs(end - layer.cycle);
    float left = stops ? std::min(wanted, room) : wanted;
    if (role == Role::main)
        root_motion_ = root_motion_ * grid.motion(cell, layer.cycle, layer.cycle + direction * left);

    for (int lap = 0;; ++lap) {
        const float from = layer.cycle;
        const bool reaches_end = left >= std::abs(end - from);
        layer.cycle = reaches_end ? end : bounded(from + direction * left, 0.0F, 1.0F);
        if (role != Role::fading) fire(layer, from, layer.cycle, including_from);
        if (!reaches_end || stops || wanted == 0.0F) break;
        report(Kind::looped);
        left -= std::abs(end - from);
        if (lap == most_laps) left = fraction_of(left);
        layer.cycle = 1.0F - end;
        including_from = true;
    }

    const bool stopped = stops && (layer.cycle == end || rate == 0.0F);
    const bool finished = stopped && !layer.loops();
    if (!std::exchange(layer.finished, finished) && finished) report(Kind::finished);
    if (finished && role == Role::overlay && rate > 0.0F && layer.fading >= 0.0F)
        layer.fade_out(fade_time(layer.sequence().record->fade_out));
    if (!stopped) return std::nullopt;
    return pace > 0.0F ? bounded(seconds - room / pace, 0.0F, seconds) : seconds;
}

void LayerStack::advance(float seconds) {
    root_motion_ = {};
    for (Layer& layer : fading_)
        step(layer, seconds, Role::fading);
    for (std::optional<float> left = seconds; main_;) {
        left = step(*main_, *left, Role::main);
        if (!left || queue_.empty()) break;
        make_main(std::move(queue_.front()));
        queue_.erase(queue_.begin());
        if (!fading_.empty() && fading_.front().presence == 1.0F) step(fading_.front(), *left, Role::fading);
    }
    for (Layer& layer : overlays_)
        step(layer, seconds, Role::overlay);
    for (auto* layers : {&fading_, &overlays_})
        std::erase_if(*layers, [](const Layer& layer) { return layer.gone(); });
}

void LayerStack::evaluate(LocalPose& pose) noexcept {
    if (main_)
        main_->player.start(context_, main_->cycle, pose);
    else
        pose = context_.skeleton.rest();
    for (auto* layers : {&fading_, &overlays_}) {
        for (Layer& layer : *layers) {
            const float weight = smooth(layer.presence) * layer.weight;
            if (weight > 0.0F) layer.player.accumulate(context_, layer.cycle, weight, pose);
        }
    }
}

std::optional<Playback> LayerStack::playback() const noexcept {
    if (!main_) return std::nullopt;
    const float duration = duration_at(rate_of(*main_));
    return Playback{main_->name(),        main_->cycle * duration, duration,
                    main_->options.speed, main_->finished,         main_->loops()};
}

std::pair<const BoundClip*, bool> LayerStack::last(bool queued) const noexcept {
    if (!main_) return {nullptr, false};
    const Layer& layer = queued && !queue_.empty() ? queue_.back() : *main_;
    return {&layer.sequence(), layer.options.speed < 0.0F};
}

float LayerStack::ground_speed() const noexcept {
    if (!main_) return 0.0F;
    const BlendGrid& grid = main_->sequence().grid;
    return glm::length(grid.motion(grid.locate(context_.parameters), 0.0F, 1.0F).position) * rate_of(*main_);
}

std::size_t LayerStack::rule_count() const noexcept {
    std::size_t rules = main_ ? main_->sequence().tree_rules : 0;
    for (const auto* layers : {&fading_, &overlays_, &queue_}) {
        for (const Layer& layer : *layers)
            rules += layer.sequence().tree_rules;
    }
    return rules;
}

}  // namespace mdlrt::source::runtime
