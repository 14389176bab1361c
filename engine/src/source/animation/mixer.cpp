#include "source/animation/mixer.hpp"

namespace mdlrt::source::runtime {
namespace {

using detail::LayerState;

constexpr float longest_fade = 1e3F;
/// The engine keeps a layer other than the main one just short of its end, where its autolayers would switch off.
constexpr float last_layer_cycle = 0.999F;

SequencePlayer& player_of(const detail::LayerStack& layers, const LayerState& layer) noexcept {
    return static_cast<ReadySequence&>(layers.clip_of(layer)).player;
}

float cycle_of(const LayerState& layer) noexcept {
    const auto cycle = static_cast<float>(layer.cycle);
    if (layer.role == Layer::Role::main_layer) return cycle;
    return layer.ending == Layer::Ending::loop ? fraction_of(cycle) : std::min(cycle, last_layer_cycle);
}

float weight_of(const LayerState& layer) noexcept {
    return layer.plays() ? smooth(layer.presence) * layer.weight : 0.0F;
}

}  // namespace

ReadySequence::ReadySequence(const BoundClip& sequence, MixContext& shared)
    : player(sequence, shared), context(shared) {
    number = sequence.clip;
    name = sequence.record->name();
    fade_in = bounded(sequence.record->fade_in, 0.0F, longest_fade);
    fade_out = bounded(sequence.record->fade_out, 0.0F, longest_fade);
    loops = (sequence.flags & clip_flag::looping) != 0;
    snaps = (sequence.flags & clip_flag::snap) != 0;
    follows_clock = (sequence.flags & clip_flag::realtime) != 0;
    markers.reserve(sequence.markers.size());
    for (const Marker& marker : sequence.markers) {
        const Event& record = *marker.record;
        const bool named = (record.type & Event::named) != 0;
        markers.push_back({marker.cycle, named ? record.name() : std::string_view{}, record.options.get(),
                           named ? 0 : record.number.get(), record.type});
    }
}

double ReadySequence::duration() const noexcept {
    const BlendGrid& grid = player.sequence().grid;
    const float rate = grid.rate(grid.locate(context.parameters));
    return duration_at(rate) > 0.0F ? 1.0 / rate : 0.0;
}

Transform ReadySequence::travel(double from, double to) const noexcept {
    const BlendGrid& grid = player.sequence().grid;
    return grid.motion(grid.locate(context.parameters), static_cast<float>(from), static_cast<float>(to));
}

Mixer::Mixer(MixContext& context)
    : context_(context), autoplay_locks_(context.skeleton, context.model.limbs, context.model.autoplay_locks) {}

void Mixer::add_autoplay(const BoundClip& sequence) {
    autoplay_.emplace_back(sequence, context_);
}

std::size_t Mixer::most_rules(const detail::LayerStack& layers) const noexcept {
    std::size_t rules = 0;
    for (const SequencePlayer& player : autoplay_)
        rules += player.sequence().tree_rules;
    for (const LayerState& layer : layers.all())
        rules += player_of(layers, layer).sequence().tree_rules;
    return rules;
}

void Mixer::mix_layers(const detail::LayerStack& layers, LocalPose& pose) noexcept {
    const auto accumulate = [&](const LayerState& layer) {
        if (const float weight = weight_of(layer); weight > 0.0F)
            player_of(layers, layer).accumulate(context_, cycle_of(layer), weight, pose);
    };
    const LayerState* const main = layers.main();
    if (main != nullptr && weight_of(*main) == 1.0F) {
        player_of(layers, *main).start(context_, cycle_of(*main), pose);
    } else {
        pose = context_.skeleton.rest();
        if (main != nullptr) accumulate(*main);
    }

    const std::span<const LayerState> all = layers.all();
    for (auto layer = all.rbegin(); layer != all.rend(); ++layer) {
        if (layer->role == Layer::Role::outgoing) accumulate(*layer);
    }
    for (const LayerState& layer : all) {
        if (layer.role == Layer::Role::overlay) accumulate(layer);
    }
}

// The locks are solved even if no sequence autoplays, since that alone turns the knees to their stored direction.
void Mixer::mix_autoplay(LocalPose& pose) noexcept {
    if (context_.ik != nullptr) autoplay_locks_.record(pose);
    for (SequencePlayer& player : autoplay_) {
        const BlendGrid& grid = player.sequence().grid;
        const float rate = player.sequence().is_timeless ? 0.0F : grid.rate(grid.locate(context_.parameters));
        player.accumulate(context_, fraction_of(context_.clock * rate), 1.0F, pose);
    }
    if (context_.ik != nullptr) autoplay_locks_.restore(pose);
}

}  // namespace mdlrt::source::runtime
