#include "odyssey/pose/look.hpp"

#include "base/blending.hpp"
#include "base/numbers.hpp"

#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

/// Radians. Past a half turn, a limit limits nothing.
constexpr float widest_limit = 4.0F;

}  // namespace

void Look::aim(std::size_t node, const LookAt& look) noexcept {
    held_ = detail::is_sound({look.target});
    if (held_) target_ = look.target;
    node_ = node;
    max_yaw_ = detail::bounded(look.max_yaw, 0.0F, widest_limit);
    max_pitch_ = detail::bounded(look.max_pitch, 0.0F, widest_limit);
    seconds_ = look.seconds;
    range_ = look.range;
}

void Look::advance(double seconds, std::span<const Transform> pose, const Transform& world) noexcept {
    if (!held_ && !shows()) return;
    const bool towards = held_ && glm::distance(target_, world * pose[node_].position) <= range_;
    const float change = seconds_ > 0.0F ? static_cast<float>(seconds) / seconds_ : 1.0F;
    weight_ = detail::bounded(weight_ + (towards ? change : -change), 0.0F, 1.0F);
}

// The way to the target is found in the parent's frame, where +Y is ahead: a yaw about Z, and then a pitch about X.
glm::quat Look::turned(const Transform& local, const Transform& parent, const Transform& world) const noexcept {
    const glm::vec3 way = glm::conjugate(parent.orientation) * (inverse(world) * target_ - parent * local.position);
    const float yaw = detail::bounded(std::atan2(-way.x, way.y), -max_yaw_, max_yaw_);
    const float pitch = detail::bounded(std::atan2(way.z, std::hypot(way.x, way.y)), -max_pitch_, max_pitch_);
    const glm::quat facing = glm::angleAxis(yaw, glm::vec3{0, 0, 1}) * glm::angleAxis(pitch, glm::vec3{1, 0, 0});
    return detail::mix(local.orientation, facing, weight_);
}

void Look::transfer(detail::StateStream& stream, std::size_t node_count) {
    stream.index(node_, node_count);
    stream(target_, max_yaw_, max_pitch_, seconds_, range_, weight_, held_);
}

}  // namespace mdlrt::odyssey::runtime
