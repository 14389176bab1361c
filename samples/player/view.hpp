// Where the player looks from: an orbit, a free flight, one of the model's own nodes, or its origin.
#pragma once

#include "player/options.hpp"
#include "player/scene.hpp"

namespace mdlrt::player {

class View {
public:
    /// Fits the scene into a viewport of that size. Throws if `framing` names a node that the model lacks.
    void frame(Scene& scene, const Framing& framing, glm::ivec2 pixels);

    /// Fits the cast where it now stands, from the same side.
    void follow_cast(Scene& scene);

    void turn(glm::vec2 radians);
    /// By a fraction of the viewport's height.
    void pan(glm::vec2 fraction);
    void zoom(float steps);
    /// Along the view's right, the world's up and the view's back, for that many seconds each.
    void move(const glm::vec3& seconds);

    [[nodiscard]] Camera camera(Scene& scene, glm::ivec2 pixels) const;
    /// Turns the model's head or eyes to `gaze`.
    void aim_gaze(Scene& scene, bool at_once) const;

    /// What was framed, and the point of the ground beneath it.
    [[nodiscard]] const Bounds& subject() const { return subject_; }
    [[nodiscard]] glm::vec3 ground() const;
    /// Between a direction in the world, and its degrees round from the model's front and up from level.
    [[nodiscard]] glm::vec3 direction(glm::vec2 degrees) const;
    [[nodiscard]] glm::vec2 angles(const glm::vec3& way) const;

    std::optional<float> fov;  ///< As `Framing::fov`. When empty, each kind of view has its own.
    bool first_person = false;
    std::string node;  ///< To look through; empty for none.
    std::string gaze;  ///< As `Framing::gaze`.

private:
    /// Stands in the first room that has a floor.
    void enter(const odyssey::Area& area, const Framing& framing);
    [[nodiscard]] glm::vec3 backwards() const;
    [[nodiscard]] Camera orbit_camera() const;

    glm::vec3 target_{0.0F};
    float heading_ = 0.0F;
    float pitch_ = 0.0F;
    float distance_ = 1.0F;
    float front_ = 0.0F;  ///< The heading from which the model's front is seen.
    Bounds subject_;
    float farthest_ = 0.0F;  ///< How much an area round the subject adds to the depth of the view.
    bool flying_ = false;    ///< Turning keeps the camera where it is, rather than the target.
};

}  // namespace mdlrt::player
