#include "odyssey/animation/mixer.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

using detail::LayerState;

/// A layer that ends with no time to fade must still leave its last frame.
float presence_of(const LayerState& layer) noexcept {
    return layer.cut_at_end ? 1.0F : layer.presence;
}

bool shows(const LayerState& layer) noexcept {
    return layer.weight > 0.0F && (layer.plays() || layer.cut_at_end);
}

}  // namespace

Mixer::Mixer(const detail::LayerStack& layers, const detail::ClipCache& clips, const Speech* speech) noexcept
    : layers_(layers.all()), clips_(clips), speech_(speech) {
    while (first_passing_ < layers_.size() &&
           !(shows(layers_[first_passing_]) && layers_[first_passing_].weight < 1.0F))
        ++first_passing_;
}

Mixer::Frame Mixer::sole() const noexcept {
    if (speech_ != nullptr && !has_passing()) return {};
    Frame found;
    for (const LayerState& layer : layers_.first(first_passing_)) {
        if (!shows(layer)) continue;
        if (found.animation != nullptr || layer.presence < 1.0F) return {};
        ReadyAnimation& animation = as_animation(clips_[layer.clip]);
        found = {&animation, static_cast<float>(layer.cycle * animation.length)};
    }
    return found;
}

bool Mixer::mix_lasting(std::size_t level, double ahead, const Mixing& mixing, LocalPose& pose) const noexcept {
    return mix(layers_.first(first_passing_), has_passing() ? nullptr : speech_, level, ahead, mixing, pose);
}

void Mixer::mix_passing(std::size_t level, const Mixing& mixing, LocalPose& pose) const noexcept {
    if (has_passing()) mix(layers_.subspan(first_passing_), speech_, level, 0.0, mixing, pose);
}

bool Mixer::mix(std::span<const LayerState> layers, const Speech* speech, std::size_t level, double ahead,
                Mixing mixing, LocalPose& pose) const noexcept {
    bool any = speech != nullptr;
    for (LayerState layer : layers) {
        if (!shows(layer)) continue;
        ReadyAnimation& animation = as_animation(clips_[layer.clip]);
        if (ahead > 0.0) layer.step(animation, ahead, false, nullptr);
        mixing.weight = presence_of(layer) * layer.weight;
        animation.cursors[level].apply(static_cast<float>(layer.cycle * animation.length), mixing, pose);
        any = true;
    }
    if (speech != nullptr) speech->apply(as_animation(clips_[speech->clip()]), level, ahead, mixing, pose);
    return any;
}

}  // namespace mdlrt::odyssey::runtime
