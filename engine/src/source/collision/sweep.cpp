#include "source/collision/sweep.hpp"

#include "source/model/maths.hpp"

#include <glm/gtc/quaternion.hpp>

namespace mdlrt::source::runtime {
namespace {

/// Two boxes overlap while their shadows do on each of 15 axes: the edges of either, and the cross products of those.
/// So they touch at the last moment at which a pair of shadows meets, unless another pair has parted by then.
std::optional<Hit> sweep_into_box(const Bounds& box, const Transform& to_world, const Segment& path,
                                  const glm::vec3& half_size) noexcept {
    constexpr float shortest_axis = 1e-4F;  // The cross product of edges that are all but parallel has no direction.
    if (box.empty()) return std::nullopt;
    const glm::mat3 world_axes{1.0F}, box_axes = glm::mat3_cast(to_world.orientation);
    const glm::vec3 box_half_size = (box.max - box.min) * (std::abs(to_world.scale) / 2);
    const glm::vec3 start = path.start - to_world * box.centre(), step = path.end - path.start;

    Hit hit{.normal = unit(-step, z_axis)};
    float exit = 1.0F;
    const auto shadows_meet = [&](const glm::vec3& axis) {
        if (glm::length(axis) < shortest_axis) return true;
        const float reach = glm::dot(glm::abs(axis), half_size) + glm::dot(glm::abs(axis * box_axes), box_half_size);
        const float offset = glm::dot(axis, start), speed = glm::dot(axis, step);
        if (speed == 0.0F) return std::abs(offset) <= reach;
        const float side = speed > 0.0F ? -1.0F : 1.0F, entry = (side * reach - offset) / speed;
        exit = std::min(exit, (-side * reach - offset) / speed);
        if (entry > hit.fraction) hit = {.fraction = entry, .normal = side * glm::normalize(axis)};
        return hit.fraction <= exit && !std::isnan(entry);
    };
    for (int own = 0; own < 3; ++own) {
        if (!shadows_meet(world_axes[own]) || !shadows_meet(box_axes[own])) return std::nullopt;
        for (int other = 0; other < 3; ++other) {
            if (!shadows_meet(glm::cross(world_axes[own], box_axes[other]))) return std::nullopt;
        }
    }
    return hit;
}

/// The shortest way from a box around the origin to a segment. Along the segment, the slope of the squared distance
/// rises in straight pieces that join where it crosses the box's planes; the nearest point is where the slope is 0.
glm::vec3 gap_to_segment(const glm::vec3& half_size, const glm::vec3& from, const glm::vec3& along) noexcept {
    const auto gap_at = [&](float share) {
        const glm::vec3 point = from + along * share;
        return point - glm::clamp(point, -half_size, half_size);
    };
    const auto slope_at = [&](float share) { return glm::dot(gap_at(share), along); };
    float low = 0.0F, high = 1.0F;
    if (slope_at(low) >= 0.0F) return gap_at(low);
    if (slope_at(high) <= 0.0F) return gap_at(high);
    for (int axis = 0; axis < 3; ++axis) {
        if (along[axis] == 0.0F) continue;
        for (const float plane : {-half_size[axis], half_size[axis]}) {
            const float share = (plane - from[axis]) / along[axis];
            if (share > low && share < high) (slope_at(share) < 0.0F ? low : high) = share;
        }
    }
    return gap_at(low + (high - low) * slope_at(low) / (slope_at(low) - slope_at(high)));
}

/// Newton's method on the distance between the box and the capsule. The distance between convex shapes is convex in
/// time, so no step passes the first touch, and once it stops falling it never falls again.
std::optional<Hit> sweep_into_capsule(const Segment& axis, float radius, const Segment& path,
                                      const glm::vec3& half_size) noexcept {
    constexpr int most_rounds = 32;    // The slowest case is a graze, in which each step halves what is left.
    constexpr float touching = 1e-4F;  // As a share of the radius.
    const glm::vec3 from = axis.start - path.start, step = path.end - path.start;
    Hit hit{.normal = unit(-step, z_axis)};
    for (int round = 0; round < most_rounds; ++round) {
        const glm::vec3 gap = gap_to_segment(half_size, from - step * hit.fraction, axis.end - axis.start);
        const float distance = glm::length(gap) - radius;
        if (round == 0 && distance <= 0.0F) break;
        hit.normal = unit(-gap, hit.normal);
        if (distance <= touching * radius) break;
        const float closing_speed = -glm::dot(hit.normal, step);
        if (!(closing_speed > 0.0F)) return std::nullopt;
        hit.fraction += distance / closing_speed;
        if (!(hit.fraction <= 1.0F)) return std::nullopt;
    }
    return hit;
}

}  // namespace

std::optional<Hit> sweep_into(const PosedHitbox& hitbox, const Transform& to_world, const Segment& path,
                              const glm::vec3& half_size) noexcept {
    if (!detail::is_finite(path.end - path.start) || !detail::is_finite(half_size)) return std::nullopt;
    if (hitbox.radius == 0.0F) return sweep_into_box(hitbox.box, to_world, path, glm::abs(half_size));
    return sweep_into_capsule({to_world * hitbox.axis.start, to_world * hitbox.axis.end},
                              hitbox.radius * std::abs(to_world.scale), path, glm::abs(half_size));
}

}  // namespace mdlrt::source::runtime
