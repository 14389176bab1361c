#include "source/draw/eyes.hpp"

#include "base/numbers.hpp"
#include "source/model/maths.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace mdlrt::source::runtime {
namespace {

/// Nearer than this, a target would cross the eyes.
constexpr float nearest_target = 6.0F;
/// Stands in for no target: so far that both eyes look the same way.
constexpr float far_ahead = 10000.0F;

/// The nearest direction to a unit vector whose x is at least `min_cosine`.
glm::vec3 within_cone(const glm::vec3& direction, float min_cosine) noexcept {
    if (direction.x >= min_cosine) return direction;
    const glm::vec3 sideways = unit({0.0F, direction.y, direction.z}, glm::vec3{0.0F});
    return glm::vec3{min_cosine, 0.0F, 0.0F} + sideways * std::sqrt(1.0F - min_cosine * min_cosine);
}

bool has_lids(const Eyeball& eyeball) noexcept {
    const auto any_height = [](const F32(&targets)[3]) {
        return std::any_of(std::begin(targets), std::end(targets), [](float height) { return height != 0.0F; });
    };
    return eyeball.lids_by_rules == 0 &&
           std::any_of(std::begin(eyeball.lid_targets), std::end(eyeball.lid_targets), any_height);
}

}  // namespace

GazeControls::GazeControls(const Header& header) noexcept
    : pitch(find_named(header.flex_controllers(), "eyes_updown")),
      yaw(find_named(header.flex_controllers(), "eyes_rightleft")) {
    if (const auto found = find_named(header.attachments(), "eyes")) eyes = &header.attachments()[*found];
    if (header.second && header.second()->max_eye_deflection > 0.0F)
        min_cosine = std::min(header.second()->max_eye_deflection.get(), 1.0F);
}

/// Works in the space of the `eyes` attachment, where +X is straight ahead. The controllers add their turn to the way
/// to the target, less so the further that is to one side, and the result is pulled back into the eyes' cone.
std::optional<glm::vec3> GazeControls::target(std::span<const Transform> pose, std::span<const float> controllers,
                                              const std::optional<glm::vec3>& wanted) const noexcept {
    const auto angle = [&](std::optional<std::size_t> index) { return index ? glm::radians(controllers[*index]) : 0; };
    const float down = angle(pitch), left = angle(yaw);
    if (eyes == nullptr || (!wanted && down == 0.0F && left == 0.0F)) return wanted;

    const glm::mat4x3 frame = eyes->local.get();
    const glm::mat3 axes{frame};
    const Transform& bone = pose[eyes->bone];
    glm::vec3 local = wanted ? (inverse(bone) * *wanted - frame[3]) * axes : glm::vec3{far_ahead, 0.0F, 0.0F};
    local.x = std::max(local.x, nearest_target);

    glm::vec3 direction = unit(local, {1.0F, 0.0F, 0.0F});
    direction += glm::vec3{0.0F, std::cos(down) * std::sin(left), -std::sin(down)} * (direction.x * direction.x);
    direction = within_cone(glm::normalize(direction), min_cosine);
    return bone * (frame[3] + axes * direction * glm::length(local));
}

Gaze::Gaze(const Eyeball& eyeball, const Transform& bone, const std::optional<glm::vec3>& target) noexcept
    : centre(bone * eyeball.centre.get()) {
    const glm::vec3 head_up = bone.orientation * eyeball.up.get();
    forward = unit(bone.orientation * eyeball.forward.get(), {1.0F, 0.0F, 0.0F});
    if (target) forward = unit(*target - centre, forward);
    const auto to_the_right = [&] { return unit(glm::cross(forward, head_up), {0.0F, -1.0F, 0.0F}); };
    forward = unit(forward + eyeball.spread.get() * to_the_right(), forward);
    right = to_the_right();
    up = glm::cross(right, forward);
}

void set_lids(const Submodel& model, std::span<const Transform> pose, const std::optional<glm::vec3>& target,
              std::span<float> weights) noexcept {
    const auto known = [&](std::int32_t weight) { return static_cast<std::uint32_t>(weight) < weights.size(); };
    for (const Eyeball& eyeball : model.eyeballs()) {
        if (!has_lids(eyeball)) continue;
        const Transform bone = target ? pose[eyeball.bone] : Transform{};
        const Gaze gaze{eyeball, bone, target};
        const float following = eyeball.radius * glm::dot(gaze.forward, bone.orientation * eyeball.up.get());
        for (int lid = 0; lid < 2; ++lid) {
            float height = following;
            for (int position = 0; position < 3; ++position) {
                const std::int32_t input = eyeball.lid_inputs[lid][position];
                if (known(input)) height += weights[input] * eyeball.lid_targets[lid][position];
            }
            if (known(eyeball.lid_outputs[lid])) weights[eyeball.lid_outputs[lid]] = detail::finite_or(height, 0.0F);
        }
    }
}

std::array<glm::vec4, 2> iris_planes(const Gaze& gaze, float scale, const Transform& world) noexcept {
    const glm::vec3 centre = world * gaze.centre;
    const auto plane = [&](const glm::vec3& axis) {
        const glm::vec3 slope = world.orientation * axis * (-scale / world.scale);
        const float offset = 0.5F - glm::dot(slope, centre);
        return std::isfinite(offset) ? glm::vec4{slope, offset} : glm::vec4{0.0F};
    };
    return {plane(gaze.right), plane(gaze.up)};
}

}  // namespace mdlrt::source::runtime
