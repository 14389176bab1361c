// What one slot of the IK rules remembers from frame to frame. A foot stands on a pad. While a rule holds the foot, the
// pad is latched where it was planted, and the animation drifts away from it; as the hold fades, so does the drift.
// A latch that strains the leg makes the foot let go for a moment, which is how a turning character shuffles.
#pragma once

#include "base/state_stream.hpp"

namespace mdlrt::source::runtime {

/// In world space. Any values are safe.
struct Latch {
    Transform pad;
    glm::vec3 drift{0.0F};                   ///< From the animation's pad to this one.
    glm::quat twist{1.0F, glm::vec3{0.0F}};  ///< Likewise, in the space of the animation's pad.
    float hold = 0.0F;                       ///< Of the last frame.

    /// Gives the pad for a frame whose animation asks for `ideal`, and whose hold is above 0.
    const Transform& follow(const Transform& ideal, float new_hold) noexcept;
    /// `leg` is from the hip to the animated foot, and the others are the lengths of its bones.
    [[nodiscard]] bool strains(const glm::vec3& leg, float thigh, float shin) const noexcept;
    void teleport(const Transform& old_world_to_new) noexcept;
    void transfer(detail::StateStream& stream) { stream(pad, drift, twist, hold); }
};

/// How far a strained latch has let its foot go. Any values are safe.
struct Strain {
    float age = 0.0F;   ///< Seconds since the latch was last strained.
    float ramp = 0.0F;  ///< From 0 to 1.

    /// False once it is over.
    bool advance(float seconds) noexcept;
    /// Those of the release rule that it amounts to.
    [[nodiscard]] float level() const noexcept;
    [[nodiscard]] float hold() const noexcept;
    void transfer(detail::StateStream& stream) { stream(age, ramp); }
};

struct Foothold {
    std::optional<Latch> latch;
    std::optional<Strain> strain;
    std::size_t limb = 0;  ///< The last that stood here.
};

}  // namespace mdlrt::source::runtime
