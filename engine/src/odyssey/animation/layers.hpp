// What an instance is playing: a stack of layers, each mixed over the pose that the ones below it leave.
#pragma once

#include "odyssey/animation/clock.hpp"
#include "odyssey/animation/key_cursor.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/loader/odyssey/lip.hpp>

namespace mdlrt::odyssey::runtime {

struct Layer {
    /// From the bottom of the stack up.
    enum class Tier { ordinary, overlay, speech };
    /// A `closing` layer is applied once more, in full. One that is `done` stays until the stack next changes, so that
    /// an update frees nothing.
    enum class State { queued, playing, closing, done };

    std::shared_ptr<const mdlrt::Model> finder;  ///< Keeps the animation alive.
    const Animation* animation = nullptr;
    std::string_view name;
    std::vector<KeyCursor> cursors;  ///< One for each poser.
    std::vector<LipKey> lip_keys;

    std::uint64_t serial = 0;
    Clock clock;
    Tier tier = Tier::ordinary;
    State state = State::playing;
    bool announced = false;
    bool fresh = true;         ///< It has not moved, so events at its very start are still to fire.
    bool taking_over = false;  ///< The layers below play on until its weight reaches 1.
    bool main = false;
    bool quoted = false;  ///< The last update's events may point into its animation.
};

class LayerStack {
public:
    /// If that clip is playing in the tier asked for, gives it the new speed and looping and returns true.
    bool resume(std::string_view clip, const PlayOptions& options) noexcept;
    /// These two take a layer whose animation and cursors are set.
    void start(Layer layer, const PlayOptions& options);
    void speak(Layer talk, const LipTrack& track);

    void stop(std::string_view clip, bool fade) noexcept;
    void stop_speaking() noexcept;
    void seek(float seconds) noexcept;
    std::optional<Playback> playback() const noexcept;
    /// The most that one update fires, unless a clip loops within it more than once.
    std::size_t event_count() const noexcept;
    /// Says that no earlier event is still being read.
    void forget_events() noexcept;
    void prefetch() const noexcept {
        for (const Layer& layer : layers_)
            layer.cursors.front().prefetch();
    }

    /// Whether every layer keeps its full weight for that long. The pose then depends on the time alone.
    bool steady_for(double seconds) const noexcept;
    void advance(double seconds, std::vector<mdlrt::Event>& events);

    /// Mixes every layer into a poser's pose, as they will be `ahead` seconds from now. False if there are none.
    bool apply(std::size_t poser, double ahead, Mixing mixing, LocalPose& pose) noexcept;
    /// The layer that alone drives the pose, at full weight; otherwise null.
    Layer* sole() noexcept;
    /// To be called once the posers have taken the present pose.
    void committed() noexcept;
    /// Whether a seek or a start without transition has yet to be shown.
    bool jumped() const noexcept { return jumped_; }

private:
    void insert(Layer layer);
    void take_lead(std::size_t index, bool synchronise) noexcept;
    void drop_below(std::size_t index) noexcept;

    std::vector<Layer> layers_;
    std::uint64_t serial_ = 0;
    bool jumped_ = false;
};

}  // namespace mdlrt::odyssey::runtime
