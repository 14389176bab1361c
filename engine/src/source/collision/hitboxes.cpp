#include "source/collision/hitboxes.hpp"

#include "source/collision/sweep.hpp"
#include "source/model/maths.hpp"

#include <glm/trigonometric.hpp>

namespace mdlrt::source::runtime {
namespace {

// These work in the hitbox's own space, and fill in only a hit's fraction and normal.

/// The segment is inside between its last entry into a slab of the box and its first exit from one.
std::optional<Hit> enter_box(const Bounds& box, const glm::vec3& start, const glm::vec3& step) noexcept {
    if (box.empty()) return std::nullopt;
    Hit hit{.normal = unit(-step, z_axis)};
    float exit = 1.0F;
    for (int axis = 0; axis < 3; ++axis) {
        if (step[axis] == 0.0F) {
            if (start[axis] < box.min[axis] || start[axis] > box.max[axis]) return std::nullopt;
            continue;
        }
        const float low = (box.min[axis] - start[axis]) / step[axis], high = (box.max[axis] - start[axis]) / step[axis];
        exit = std::min(exit, std::max(low, high));
        if (std::min(low, high) < hit.fraction) continue;
        hit.fraction = std::min(low, high);
        hit.normal = {};
        hit.normal[axis] = step[axis] > 0.0F ? -1.0F : 1.0F;
    }
    return hit.fraction <= exit ? std::optional{hit} : std::nullopt;
}

constexpr float never = std::numeric_limits<float>::infinity();

/// How many steps lead from `start` into a ball around the origin, or `never`. They are counted back from the nearest
/// approach, which keeps a long shot at a small ball precise.
float steps_into_ball(float radius, const glm::vec3& start, const glm::vec3& step) noexcept {
    const float step_squared = glm::dot(step, step);
    const float nearest = -glm::dot(start, step) / step_squared;
    const glm::vec3 miss = start + step * nearest;
    const float steps = nearest - std::sqrt((radius * radius - glm::dot(miss, miss)) / step_squared);
    return steps >= 0.0F ? steps : never;  // NaN if it misses, or does not move.
}

/// A capsule is a ball at each end of a cylinder. Seen along its axis, the cylinder is a ball too.
std::optional<Hit> enter_capsule(const Segment& axis, float radius, const glm::vec3& start,
                                 const glm::vec3& step) noexcept {
    const glm::vec3 along = unit(axis.end - axis.start);
    const float length = glm::distance(axis.start, axis.end);
    const auto height = [&](const glm::vec3& point) { return glm::dot(point - axis.start, along); };
    const auto from_axis = [&](const glm::vec3& point) {
        return point - (axis.start + along * bounded(height(point), 0.0F, length));
    };
    if (glm::length(from_axis(start)) <= radius) return Hit{.normal = unit(-step, z_axis)};

    const auto across = [&](const glm::vec3& vector) { return vector - along * glm::dot(vector, along); };
    float first = steps_into_ball(radius, across(start - axis.start), across(step));
    if (!(std::abs(height(start + step * first) - length / 2) <= length / 2)) first = never;
    for (const glm::vec3& centre : {axis.start, axis.end})
        first = std::min(first, steps_into_ball(radius, start - centre, step));
    if (first > 1.0F) return std::nullopt;
    return Hit{.fraction = first, .normal = unit(from_axis(start + step * first), z_axis)};
}

std::optional<Hit> enter(const PosedHitbox& hitbox, const glm::vec3& start, const glm::vec3& end) noexcept {
    if (!detail::is_finite(end - start)) return std::nullopt;
    return hitbox.radius > 0.0F ? enter_capsule(hitbox.axis, hitbox.radius, start, end - start)
                                : enter_box(hitbox.box, start, end - start);
}

/// A group that has no bit of its own counts only when all do.
bool is_among(int group, std::uint32_t groups) noexcept {
    return group >= 0 && group < std::numeric_limits<std::uint32_t>::digits ? (groups >> group & 1) != 0
                                                                            : groups == ~0U;
}

/// `trace` gives a posed hitbox's fraction, and its normal in the world.
template <class Trace>
std::optional<Hit> nearest_hitbox(std::span<const Hitbox> hitboxes, std::span<const Transform> bones,
                                  const Segment& segment, std::uint32_t groups, Trace trace) noexcept {
    std::optional<Hit> nearest;
    for (std::size_t index = 0; index < hitboxes.size(); ++index) {
        if (!is_among(hitboxes[index].group, groups)) continue;
        const PosedHitbox posed = pose_hitbox(hitboxes[index], bones);
        const std::optional<Hit> hit = trace(posed);
        if (!hit || (nearest && hit->fraction >= nearest->fraction)) continue;
        nearest = Hit{hit->fraction,
                      segment.start + (segment.end - segment.start) * hit->fraction,
                      hit->normal,
                      static_cast<int>(posed.bone),
                      static_cast<int>(index),
                      posed.group};
    }
    return nearest;
}

}  // namespace

PosedHitbox pose_hitbox(const Hitbox& hitbox, std::span<const Transform> bones) noexcept {
    PosedHitbox posed{static_cast<std::size_t>(hitbox.bone), hitbox.group, {}, bones[hitbox.bone]};
    posed.radius = std::max(finite_or(hitbox.radius(), 0.0F), 0.0F);
    for (const glm::vec3& point : {hitbox.min.get(), hitbox.max.get()}) {
        posed.box.add(point - posed.radius);
        posed.box.add(point + posed.radius);
    }
    if (posed.radius > 0.0F) {
        posed.axis = {finite(hitbox.min), finite(hitbox.max)};
    } else if (const glm::vec3 angles = finite(hitbox.angles()); angles != glm::vec3{0.0F}) {
        const glm::vec3 roll_pitch_yaw{angles.z, angles.x, angles.y};
        posed.transform.orientation *= from_euler(glm::radians(roll_pitch_yaw));
    }
    return posed;
}

std::optional<Hit> intersect_hitboxes(std::span<const Hitbox> hitboxes, std::span<const Transform> bones,
                                      const Transform& world, const Segment& segment, std::uint32_t groups) noexcept {
    return nearest_hitbox(hitboxes, bones, segment, groups, [&](const PosedHitbox& posed) {
        const Transform to_world = world * posed.transform, to_box = inverse(to_world);
        std::optional<Hit> hit = enter(posed, to_box * segment.start, to_box * segment.end);
        if (hit) hit->normal = to_world.orientation * hit->normal;
        return hit;
    });
}

std::optional<Hit> sweep_hitboxes(std::span<const Hitbox> hitboxes, std::span<const Transform> bones,
                                  const Transform& world, const Segment& path, const glm::vec3& half_size,
                                  std::uint32_t groups) noexcept {
    return nearest_hitbox(hitboxes, bones, path, groups, [&](const PosedHitbox& posed) {
        return sweep_into(posed, world * posed.transform, path, half_size);
    });
}

}  // namespace mdlrt::source::runtime
