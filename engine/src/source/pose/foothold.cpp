#include "source/pose/foothold.hpp"

#include "source/model/maths.hpp"

#include <cassert>

namespace mdlrt::source::runtime {
namespace {

/// A latch that holds less than this is letting go anyway.
constexpr float least_straining_hold = 0.2F;
/// A leg is strained when even this share of the way to its latch is beyond its reach,
constexpr float tolerated_reach = 0.95F;
/// or when its foot is twisted by about 63 degrees, of whose half this is the cosine.
constexpr float tolerated_twist = (1.0F + 0.707F) / 2;
/// A foot takes this long to let go, goes on doing so this long after a strain, and takes as long to come back.
constexpr float release_seconds = 0.25F;
/// Frames that add up to that time, or take back what as many others gave, must do so whatever their rounding.
constexpr float rounding_slack = 1e-5F;

bool is_recent(const Strain& strain) noexcept {
    return strain.age < release_seconds - rounding_slack;
}

}  // namespace

const Transform& Latch::follow(const Transform& ideal, float new_hold) noexcept {
    assert(new_hold > 0.0F);
    if (new_hold == 1.0F) {
        drift = pad.position - ideal.position;
        twist = unit(glm::conjugate(ideal.orientation) * pad.orientation);
    } else {
        if (new_hold < hold) {
            drift *= new_hold / hold;
            twist = slerp(no_rotation, twist, new_hold / hold);
        }
        pad.position = ideal.position + drift;
        pad.orientation = unit(ideal.orientation * twist);
    }
    pad.scale = ideal.scale;
    hold = new_hold;
    return pad;
}

bool Latch::strains(const glm::vec3& leg, float thigh, float shin) const noexcept {
    if (hold <= least_straining_hold) return false;
    const float reach = glm::length(leg + drift);
    return reach < std::abs(thigh - shin) || tolerated_reach * reach > thigh + shin ||
           std::abs(twist.w) < tolerated_twist;
}

void Latch::teleport(const Transform& old_world_to_new) noexcept {
    pad = old_world_to_new * pad;
    drift = carried(old_world_to_new, drift);
}

bool Strain::advance(float seconds) noexcept {
    age += seconds;
    const bool rising = is_recent(*this);
    ramp = bounded(ramp + (rising ? seconds : -seconds) / release_seconds, 0.0F, 1.0F);
    return rising || ramp > rounding_slack;
}

float Strain::level() const noexcept {
    return smooth(ramp);
}

float Strain::hold() const noexcept {
    return is_recent(*this) ? 0.0F : level();
}

}  // namespace mdlrt::source::runtime
