#include "source/collision/hitboxes.hpp"

#include "source/model/maths.hpp"

namespace mdlrt::source::runtime {
namespace {

/// In the box's own space, with only the fraction and the normal filled in.
std::optional<Hit> enter(const Bounds& box, const glm::vec3& start, const glm::vec3& end) noexcept {
    const glm::vec3 step = end - start;
    if (box.empty() || !detail::is_finite(step)) return std::nullopt;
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

/// A group that has no bit of its own counts only when all do.
bool is_among(int group, std::uint32_t groups) noexcept {
    return group >= 0 && group < 32 ? (groups >> group & 1) != 0 : groups == ~0U;
}

}  // namespace

PosedHitbox pose_hitbox(const Hitbox& hitbox, std::span<const Transform> bones) noexcept {
    PosedHitbox posed{static_cast<std::size_t>(hitbox.bone), hitbox.group, {}, bones[hitbox.bone]};
    posed.box.add(hitbox.min.get());
    posed.box.add(hitbox.max.get());
    return posed;
}

std::optional<Hit> intersect_hitboxes(std::span<const Hitbox> hitboxes, std::span<const Transform> bones,
                                      const Transform& world, const Segment& segment, std::uint32_t groups) noexcept {
    std::optional<Hit> nearest;
    for (std::size_t index = 0; index < hitboxes.size(); ++index) {
        if (!is_among(hitboxes[index].group, groups)) continue;
        const PosedHitbox posed = pose_hitbox(hitboxes[index], bones);
        const Transform to_world = world * posed.transform, to_box = inverse(to_world);
        const std::optional<Hit> hit = enter(posed.box, to_box * segment.start, to_box * segment.end);
        if (!hit || (nearest && hit->fraction >= nearest->fraction)) continue;
        nearest = Hit{hit->fraction,
                      segment.start + (segment.end - segment.start) * hit->fraction,
                      to_world.orientation * hit->normal,
                      static_cast<int>(posed.bone),
                      static_cast<int>(index),
                      posed.group};
    }
    return nearest;
}

}  // namespace mdlrt::source::runtime
