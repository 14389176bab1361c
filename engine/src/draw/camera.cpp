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

bool Camera::sees(const Bounds& bounds) const noexcept {
    if (bounds.empty()) return false;
    const glm::mat4 rows = glm::transpose(projection() * view());
    for (int side = 0; side < 6; ++side) {
        const glm::vec4 plane = rows[3] + (side % 2 == 0 ? rows[side / 2] : -rows[side / 2]);
        const glm::vec3 innermost = glm::mix(bounds.min, bounds.max, glm::greaterThan(glm::vec3{plane}, glm::vec3{0}));
        if (glm::dot(plane, glm::vec4{innermost, 1.0F}) < 0.0F) return false;
    }
    return true;
}

}  // namespace mdlrt
