#include "odyssey/animation/speech.hpp"

#include "base/numbers.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

constexpr float seconds_to_close_mouth = 0.5F;

}  // namespace

Speech::Line::Line() {
    fade_out = seconds_to_close_mouth;
}

Speech::Speech(const ReadyAnimation& talk, const LipTrack& track, const Speech* earlier)
    : keys_(track.keys), layer_{.id = 1, .clip = talk.number, .ending = Layer::Ending::end} {
    assert(!keys_.empty());
    line_.length = seconds_from(track.length);
    layer_.fade_in_over(talk.fade_in);
    if (earlier != nullptr) layer_.presence = std::max(layer_.presence, earlier->layer_.presence);
}

void Speech::stop(bool fade) noexcept {
    layer_.fade_out_over(fade ? seconds_to_close_mouth : 0.0F);
}

// The poses of the two shapes on either side of the time are mixed, and not their times: between them in `talk` lie
// other shapes.
void Speech::apply(ReadyAnimation& talk, std::size_t level, double ahead, Mixing mixing,
                   LocalPose& pose) const noexcept {
    detail::LayerState then = layer_;
    if (ahead > 0.0) then.step(line_, ahead, false, nullptr);
    const auto time = static_cast<float>(then.cycle * line_.length);

    // A host's own track need not be in order, so this is no binary search.
    const auto after = std::find_if(keys_.begin(), keys_.end(), [&](const LipKey& key) { return key.time > time; });
    const LipKey& from = after == keys_.begin() ? *after : after[-1];
    const LipKey& to = after == keys_.end() ? from : *after;
    const float done = detail::bounded((time - from.time) / (to.time - from.time), 0.0F, 1.0F);
    const auto apply_shape = [&](const LipKey& key, float weight) {
        const auto shape = static_cast<float>(std::clamp(key.shape, 0, lip_shape_count - 1));
        mixing.weight = weight;
        talk.cursors[level].apply((shape + 1.0F) / lip_shape_count * talk.length, mixing, pose);
    };
    // One after the other, these weights leave each shape its share of the layer's.
    const float second = then.presence * done;
    if (second < 1.0F) apply_shape(from, (then.presence - second) / (1.0F - second));
    apply_shape(to, second);
}

void Speech::transfer(detail::StateStream& stream) {
    stream(layer_, line_.length);
    keys_.resize(stream.length(keys_.size(), SIZE_MAX));
    for (LipKey& key : keys_)
        stream(key.time, key.shape);
    stream.require(!keys_.empty() && !layer_.queued && line_.length == seconds_from(line_.length),
                   "its spoken line is impossible");
}

}  // namespace mdlrt::odyssey::runtime
