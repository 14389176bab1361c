// Lets a scene go back in time, with its cloth and particles.
#pragma once

#include "player/scene.hpp"

#include <deque>

namespace mdlrt::player {

/// Follows one scene. A call that moves it throws if an instance cannot be restored.
class History {
public:
    /// Of a larger crowd, the rest move only their layers, so that scrubbing costs about what a frame does.
    static constexpr std::size_t most_actors = 32;
    static constexpr std::size_t default_budget = 64 << 20;

    /// The saved states take at most `budget` bytes, or one state of the scene if that is more.
    explicit History(std::size_t budget = default_budget) : budget_(budget) {}

    /// Call just before the scene is updated by `seconds`.
    void record(Scene& scene, float seconds);
    /// Call when anything but time has changed the scene, since going back would undo that change.
    void forget();

    /// Updates at 60 Hz until that much time has passed, so that effects develop as they would on screen.
    void fast_forward(Scene& scene, float seconds);
    /// Goes to that time in the present lap of the main clip, if there is one.
    void scrub(Scene& scene, float seconds);
    /// Goes forwards or backwards, but to no time before both the record and the present lap.
    void step(Scene& scene, float seconds);

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    struct Mark {
        double time = 0.0;
        std::vector<std::vector<std::byte>> states;
        std::size_t bytes = 0;
        std::vector<float> steps;  ///< That followed it.
    };

    void mark(Scene& scene);
    void follow_lap(const Scene& scene);
    void go_to(Scene& scene, double time);
    void jump_before(Scene& scene, double time);
    void replay(Scene& scene, double time);

    std::size_t budget_;
    std::size_t bytes_ = 0;
    std::deque<Mark> marks_;
    double now_ = 0.0;
    double next_mark_ = 0.0;
    std::optional<double> lap_start_;  ///< When the main clip was last at its beginning.
    bool rewound_ = false;             ///< The scene is not at the end of the record.
};

}  // namespace mdlrt::player
