#include <mdlrt/engine/camera.hpp>

#include "base/numbers.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace mdlrt {
namespace {

float aspect_of(const Camera& camera) {
    return static_cast<float>(std::max(camera.width, 1)) / static_cast<float>(std::max(camera.height, 1));
}

}  // namespace

void Camera::look_at(const glm::vec3& target) noexcept {
    const glm::vec3 ahead = glm::normalize(target - position);
    if (!detail::is_finite(ahead)) return;
    orientation = glm::quatLookAtRH(ahead, std::abs(ahead.z) > 0.9999F ? glm::vec3{0, 1, 0} : glm::vec3{0, 0, 1});
}

void Camera::frame(const Bounds& bounds, const glm::vec3& direction) noexcept {
    const float radius = bounds.radius() > 0.0F ? std::min(bounds.radius(), 1e9F) : 1.0F;
    const float narrowest = std::atan(std::tan(0.5F * vertical_fov) * std::min(aspect_of(*this), 1.0F));
    const float distance = radius / std::sin(narrowest);
    position = bounds.centre() + distance * glm::normalize(direction);
    near_plane = 0.02F * distance;
    far_plane = 100.0F * distance;
    look_at(bounds.centre());
}

glm::mat4 Camera::view() const noexcept {
    return to_mat4(to_matrix(inverse(Transform{position, 1.0F, orientation})));
}

glm::mat4 Camera::projection() const noexcept {
    return glm::perspectiveRH_NO(vertical_fov, aspect_of(*this), near_plane, far_plane);
}

// The box is out of view if even its innermost corner is outside one of the six planes. A crowd asks this of each
// instance in each frame, so the planes come straight from the camera's axes, with no matrix.
bool Camera::sees(const Bounds& bounds) const noexcept {
    if (bounds.empty()) return false;
    const glm::vec3 centre = 0.5F * bounds.min + 0.5F * bounds.max - position,
                    half = 0.5F * bounds.max - 0.5F * bounds.min;
    const auto outside = [&](const glm::vec3& inwards, float offset) {
        return glm::dot(inwards, centre) + glm::dot(glm::abs(inwards), half) < offset;
    };
    const glm::mat3 axes = glm::mat3_cast(orientation);
    const glm::vec3 ahead = -axes[2];
    if (outside(ahead, near_plane) || outside(-ahead, -far_plane)) return false;
    const glm::vec3 rise = ahead * std::tan(0.5F * vertical_fov), spread = rise * aspect_of(*this);
    return !(outside(spread + axes[0], 0.0F) || outside(spread - axes[0], 0.0F) || outside(rise + axes[1], 0.0F) ||
             outside(rise - axes[1], 0.0F));
}

}  // namespace mdlrt
