// Where the player looks from: an orbit, a free flight, or one of the model's own nodes.
#pragma once

#include "player/scene.hpp"

namespace mdlrt::player {

class View {
public:
    /// Fits the scene into a viewport of that size. Throws if `framing` names a node that the model lacks.
    void frame(Scene& scene, const Framing& framing, glm::ivec2 pixels);

    void turn(glm::vec2 radians);
    /// By a fraction of the viewport's height.
    void pan(glm::vec2 fraction);
    void zoom(float steps);
    /// Along the view's right, the world's up and the view's back, for that many seconds each.
    void move(const glm::vec3& seconds);

    [[nodiscard]] Camera camera(Scene& scene, glm::ivec2 pixels) const;
    /// Turns the model's head or eyes to `gaze`.
    void aim_gaze(Scene& scene, bool at_once) const;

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
    Bounds scene_bounds_;
    bool flying_ = false;  ///< Turning keeps the camera where it is, rather than the target.
};

}  // namespace mdlrt::player
