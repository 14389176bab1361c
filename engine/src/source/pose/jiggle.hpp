// Jiggle bones: springs that trail behind their bone in world space. They step at a fixed rate, with the bones'
// movement spread over the steps, so the frame rate does not change them.
#pragma once

#include "base/fixed_step.hpp"
#include "source/model/virtual_model.hpp"

namespace mdlrt::source::runtime {

struct JiggleSpec {
    std::size_t bone = 0;
    int anchor = none;  ///< The nearest jiggle bone above it, as an index among the specs.
    JiggleBone record;  ///< With every number finite.
};

/// In bone order. Warns of numbers that are not finite, which count as 0.
std::vector<JiggleSpec> jiggle_specs(const StudioFile& file, const LoadOptions& options);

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
    struct Particle {
        glm::vec3 position{0.0F}, velocity{0.0F};

        void step(const glm::vec3& acceleration) noexcept {
            velocity += acceleration * detail::FixedStep::tick;
            position += velocity * detail::FixedStep::tick;
        }
    };
    struct State {
        Transform last_goal;  ///< In world space, like all but the deflection.
        Transform placed;
        Transform deflection;
        Particle tip, base;
        glm::vec3 friction{0.0F};
        bool held = false;

        void transfer(detail::StateStream& stream) {
            stream(last_goal, deflection, tip.position, tip.velocity, base.position, base.velocity, friction);
        }
        void settle(const JiggleBone& record, const Transform& goal) noexcept;
        void step(const JiggleBone& record, const Transform& goal) noexcept;
        glm::quat step_tip(const JiggleBone& record, const Transform& goal) noexcept;
        glm::vec3 step_base(const JiggleBone& record, const Transform& goal) noexcept;
    };

    std::span<const JiggleSpec> specs_;
    std::vector<State> states_;
    detail::FixedStep steps_;
    bool running_ = false;
};

}  // namespace mdlrt::source::runtime
