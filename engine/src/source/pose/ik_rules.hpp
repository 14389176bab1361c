// Solves one instance's IK rules against its world. Each limb's goal starts at its animated foot. Self rules move it
// to another bone, and releases move it back. Ground and attachment rules are gathered in slots; each slot finds a pad
// in the world, and moves the goal onto that. Every goal is found before any limb is bent.
#pragma once

#include "source/animation/rule_queue.hpp"
#include "source/model/partial_pose.hpp"
#include "source/pose/foothold.hpp"

#include <mdlrt/engine/environment.hpp>

namespace mdlrt::source::runtime {

class IkRules : public RuleQueue {
public:
    /// Borrows both.
    IkRules(const VirtualModel& model, const Skeleton& skeleton);

    /// Where the attachment rules of that name reach, in world space. Empty takes the target away.
    void set_target(std::string_view attachment, const std::optional<Transform>& world);
    /// Solves what was queued, and empties the queue. `seconds` have passed since the last call.
    void solve(float seconds, const Transform& world, const Environment& environment, LocalPose& pose);

    /// Carries the latches along. The targets belong to the world, and stay.
    void teleport(const Transform& old_world_to_new) noexcept;
    /// The latches and the targets.
    void transfer(detail::StateStream& stream);

private:
    struct Target {
        std::string attachment;
        Transform world;

        void transfer(detail::StateStream& stream) { stream(attachment, world); }
    };
    /// What a frame's rules ask of a slot.
    struct Demand {
        const BoundRule* rule = nullptr;  ///< The last ground or attachment rule.
        RuleTarget target;
        float strength = 0.0F;
        float hold = 1.0F;

        void add(const QueuedRule& queued) noexcept;
        void unlatch(float level, float its_hold) noexcept;
    };
    /// What one call of `solve` works on.
    struct Frame {
        const Transform& world;
        const Environment& environment;
        bool has_world;  ///< Without ground or a target, only self and release rules act.
        PartialPose pose;
    };

    void apply(const QueuedRule& queued, Frame& frame) noexcept;
    void release(std::size_t limb, std::size_t slot, float strength, Frame& frame) noexcept;
    void pull(std::size_t limb, const Transform& target, float strength, Frame& frame) noexcept;
    void stand_all(float seconds, Frame& frame);
    void bend_limbs(PartialPose& pose) noexcept;
    void stand(const Demand& demand, Foothold& foothold, Frame& frame);
    [[nodiscard]] std::optional<Transform> find_target(const Demand& demand, const Transform& pad) const noexcept;

    std::span<const Limb> limbs_;
    const Skeleton& skeleton_;
    std::vector<Foothold> footholds_;  ///< By slot.
    bool may_stand_ = false;           ///< If not, every foothold is empty.
    std::vector<Target> targets_;
    // These are empty between frames.
    std::vector<Demand> demands_;                  ///< By slot.
    std::vector<std::optional<Transform>> goals_;  ///< By limb, in model space.
};

}  // namespace mdlrt::source::runtime
