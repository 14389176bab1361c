// What an instance is playing, for both formats: which layers exist, their times and weights, the queue, the clock and
// the events. It knows nothing of poses; each format mixes the layers its own way.
#pragma once

#include "base/numbers.hpp"
#include "playback/layer_state.hpp"

#include <span>
#include <utility>

namespace mdlrt::detail {

/// The two things that the games' playback does differently.
struct PlaybackStyle {
    enum class CrossFade {
        new_fades_in,   ///< Over the pose that the old clip left. The old one plays on only to be synchronised with.
        old_fades_out,  ///< Over the new clip, which has its full weight at once.
    };
    CrossFade cross_fade = CrossFade::new_fades_in;
    bool stills_hold = false;  ///< An overlay of no length that does not loop is a pose to keep, and not over at once.
};

/// How a layer gets to a cycle that the host gives.
enum class Move { jump, drive };

/// Plain values, and cheap to copy. Every clip that it is given must be in the cache for as long as a layer has it.
class LayerStack {
public:
    static constexpr std::size_t most_layers = 1024;
    /// Set in the id of a layer that copies one of its carrier's, and in no id that is chosen here.
    static constexpr LayerId mirrored = LayerId{1} << 31;

    explicit LayerStack(const ClipCache& clips, PlaybackStyle style = {}) noexcept : clips_(&clips), style_(style) {}

    // Changes. Those that add a layer throw an `Error`, changing nothing, past `most_layers`.
    /// As `Instance::play` says. Returns the layer's id, which is `id` unless that is 0.
    LayerId play(std::size_t clip, const PlayOptions& options, LayerId id = 0);
    /// Adds or rewrites one layer, whose numbers are finite, and returns its id.
    LayerId write(const Layer& layer);
    /// Likewise for a table, which takes the place of all the layers whose ids have the bits of `scope`.
    void write(std::span<const Layer> table, Move move, LayerId scope);
    /// Ends the layers for which `chosen(layer)` holds, queued ones too.
    template <class Chosen>
    void stop(Chosen chosen, bool fade) noexcept {
        for (LayerState& layer : layers_) {
            if (!layer.spent() && chosen(std::as_const(layer))) retire(layer, fade);
        }
        settle();
    }
    /// Returns whether any layer was chosen.
    template <class Chosen>
    bool set_weights(float weight, Chosen chosen) noexcept {
        bool any = false;
        for (LayerState& layer : layers_) {
            if (layer.spent() || !chosen(std::as_const(layer))) continue;
            layer.weight = bounded(weight, 0.0F, 1.0F);
            any = true;
        }
        ++revision_;
        return any;
    }
    void seek(LayerId id, double seconds) noexcept;
    void set_speed(LayerId id, float speed) noexcept;
    void set_clock(double seconds) noexcept { clock_ = seconds; }
    void set_paused(bool paused) noexcept { paused_ = paused, ++revision_; }
    /// Throws an `Error` if that is past `most_layers`.
    static void check_size(std::size_t layers);

    /// Moves everything on, and appends what happened to `events`, in order, unless that is null.
    void advance(double seconds, std::vector<Event>* events);

    /// From the bottom up: the outgoing layers from the oldest, the main one, those queued for its place, the
    /// overlays in their order, and the queued overlays. Spent layers are among them until the next step.
    [[nodiscard]] std::span<const LayerState> all() const noexcept { return layers_; }
    /// Null if there is no such layer, or it is queued or spent.
    [[nodiscard]] const LayerState* find(LayerId id) const noexcept;
    [[nodiscard]] const LayerState* main() const noexcept;
    /// The main layer or the last that is queued for its place; null if there is neither.
    [[nodiscard]] const LayerState* last_in_line() const noexcept;
    [[nodiscard]] ReadyClip& clip_of(const LayerState& layer) const noexcept { return (*clips_)[layer.clip]; }
    [[nodiscard]] Layer describe(const LayerState& layer) const noexcept;
    [[nodiscard]] bool has_clip(std::size_t clip) const noexcept;

    [[nodiscard]] double clock() const noexcept { return clock_; }
    [[nodiscard]] bool paused() const noexcept { return paused_; }
    /// How far the main layer carried the model in the last step.
    [[nodiscard]] const Transform& root_motion() const noexcept { return root_motion_; }
    /// The most events that one step gives, unless a clip loops in it more than once.
    [[nodiscard]] std::size_t most_events() const noexcept;

    /// Rises with every change to the layers, other than `advance`.
    [[nodiscard]] std::uint32_t revision() const noexcept { return revision_; }
    /// Whether no layer starts, fades or leaves within that time.
    [[nodiscard]] bool steady_for(double seconds) const noexcept;
    /// Whether the host has said where a layer gets to in the next step.
    [[nodiscard]] bool driven() const noexcept;
    /// Whether a layer was moved, or began without easing in, since the last call.
    bool take_jump() noexcept { return std::exchange(jumped_, false); }
    /// Makes room to be assigned `other` without allocating.
    void reserve_for(const LayerStack& other) { layers_.reserve(other.layers_.size()); }

    /// `transfer_clip(number)` saves a clip's number, or restores it and makes that clip ready.
    template <class TransferClip>
    void transfer(StateStream& stream, TransferClip transfer_clip) {
        layers_.resize(stream.length(layers_.size(), most_layers));
        for (LayerState& layer : layers_) {
            transfer_clip(layer.clip);
            stream(layer);
        }
        transfer_rest(stream);
    }

private:
    static constexpr LayerId first_chosen_id = LayerId{1} << 16;

    LayerState* by_id(LayerId id) noexcept;
    LayerId choose_id() noexcept;
    LayerState* resumable(std::size_t clip, const PlayOptions& options) noexcept;
    [[nodiscard]] const LayerState* ahead_of(LayerState::Role role) const noexcept;
    void begin(LayerState& layer, bool synchronised) noexcept;
    void replace_main(LayerState& successor, bool synchronised) noexcept;
    void retire(LayerState& layer, bool fade) noexcept;
    LayerState& rewrite(const Layer& layer, Move move);
    std::optional<double> turn_of(LayerState& queued, std::optional<double> handed_on) noexcept;
    void settle() noexcept;
    void sort() noexcept;
    void transfer_rest(StateStream& stream);

    const ClipCache* clips_;
    std::vector<LayerState> layers_;
    double clock_ = 0.0;
    Transform root_motion_;
    PlaybackStyle style_;
    LayerId next_id_ = first_chosen_id;
    std::uint32_t revision_ = 0;
    bool paused_ = false;
    bool jumped_ = false;
};

}  // namespace mdlrt::detail
