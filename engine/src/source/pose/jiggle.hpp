// Jiggle bones: springs that trail behind their bone in world space. A bone's goal is where it would be without its own
// springs. One particle follows the goal's tip, and the bone points at it; another may follow the goal's origin.
// They step at a fixed rate, with the bones' movement spread over the steps, so the frame rate does not change them.
#pragma once

#include "base/fixed_step.hpp"
#include "source/model/virtual_model.hpp"

namespace mdlrt::source::runtime {

struct JiggleSpec {
    std::size_t bone = 0;
    int anchor = none;           ///< The nearest jiggle bone above it, as an index among the specs.
    JiggleBone record;           ///< With every number finite.
    bool leads_to_foot = false;  ///< IK places it, as an IK chain's end or an ancestor of one.
    // What a tick needs of the record.
    glm::vec4 stiffness{0.0F}, damping{0.0F};  ///< Of the tip along X, Y and Z, times the length of a tick.
    float limit_cosine = 0.0F, limit_sine = 0.0F;
};

/// In bone order. Warns of numbers that are not finite, which count as 0.
std::vector<JiggleSpec> jiggle_specs(const StudioFile& file, const LoadOptions& options);

/// One bone's springs. All but the deflection is in world space.
struct JiggleState {
    /// Each vector's fourth number is 0, so that it loads at once.
    struct Particle {
        glm::vec4 position{0.0F}, velocity{0.0F};

        void transfer(detail::StateStream& stream) {
            stream(position.x, position.y, position.z, velocity.x, velocity.y, velocity.z);
        }
    };

    Transform last_goal;  ///< Of the last frame.
    Transform deflection;
    Particle tip, base;
    glm::vec3 friction{0.0F};
    // These do not outlast a frame.
    Transform placed;
    bool held = false;

    void transfer(detail::StateStream& stream) { stream(last_goal, deflection, tip, base, friction); }
};

class Jiggle {
public:
    /// Borrows `specs`.
    explicit Jiggle(std::span<const JiggleSpec> specs) : specs_(specs), states_(specs.size()) {}

    /// The next `advance` starts from stillness.
    void reset() noexcept { running_ = false; }
    /// Keeps a bone, by its index among the specs, at its goal: something else places it.
    void set_held(std::size_t index, bool held) noexcept { states_[index].held = held; }
    /// `bones` is the pose in model space, with no jiggle.
    void advance(float seconds, const Transform& world, std::span<const Transform> bones) noexcept;
    /// Carries the springs along, so that they do not feel the move.
    void teleport(const Transform& old_world_to_new) noexcept;
    /// Any restored numbers are safe: a spring that is not finite settles at its next step.
    void transfer(detail::StateStream& stream);
    /// What to put after each jiggle bone's own transform.
    [[nodiscard]] const Transform& deflection(std::size_t index) const noexcept { return states_[index].deflection; }

private:
    std::span<const JiggleSpec> specs_;
    std::vector<JiggleState> states_;
    detail::FixedStep steps_;
    bool running_ = false;
};

}  // namespace mdlrt::source::runtime
