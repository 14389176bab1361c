/// A perspective viewpoint, in world space. A plain value: nothing here allocates, fails or keeps state.
#pragma once

#include <mdlrt/engine/transform.hpp>

namespace mdlrt {

struct Camera {
    glm::vec3 position{0.0F};
    glm::quat orientation{1.0F, glm::vec3{0.0F}};  ///< The view is along -Z, with +Y up.
    float vertical_fov = 0.96F;                    ///< Radians; 55 degrees.
    float near_plane = 0.1F;
    float far_plane = 1000.0F;
    int width = 1280;  ///< Of the viewport, in pixels.
    int height = 720;

    /// Turns towards `target`, keeping the world's +Z up.
    void look_at(const glm::vec3& target) noexcept;
    /// Moves to where `bounds` fills the view, seen from `direction`, and sets the planes to suit.
    void frame(const Bounds& bounds, const glm::vec3& direction) noexcept;

    [[nodiscard]] glm::mat4 view() const noexcept;
    /// To OpenGL's clip space.
    [[nodiscard]] glm::mat4 projection() const noexcept;
    /// False only if all of `bounds` is out of view.
    [[nodiscard]] bool sees(const Bounds& bounds) const noexcept;
};

}  // namespace mdlrt
