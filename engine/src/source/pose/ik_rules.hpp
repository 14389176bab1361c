// The IK rules of one instance: queued while its sequences are accumulated, then solved against the world.
#pragma once

#include "source/animation/binder.hpp"
#include "source/model/skeleton.hpp"

#include <mdlrt/engine/environment.hpp>

namespace mdlrt::source::runtime {

class IkRules {
public:
    /// Borrows both.
    IkRules(const VirtualModel& model, const Skeleton& skeleton);

    /// Makes room for a frame of that many rules.
    void reserve(std::size_t rules) { queue_.reserve(rules); }
    void set_target(std::string_view attachment, const std::optional<Transform>& world);

    /// Queues the sequence's own rules, not its layers'.
    void add(const BoundClip& sequence, const Cell& cell, float cycle, float weight) noexcept;
    /// Solves what was queued, and empties the queue.
    void solve(float seconds, const Transform& world, const Environment& environment, LocalPose& pose);

private:
    /// One rule, blended from the corners of its cell.
    struct Queued {
        const BoundRule* rule = nullptr;
        float strength = 0.0F;
        float hold = 0.0F;  ///< 1 from the rule's peak on, while its pad should stay put.
        float height = 0.0F, radius = 0.0F;
        Transform error;
    };
    /// What ground and attachment rules stand a foot on.
    struct Slot {
        Queued wanted;
        std::optional<Transform> latch;  ///< In world space.
        float release = 0.0F;            ///< How far a latch that is out of reach has let go.
    };
    struct Goal {
        Transform animated, target;
        bool known = false, active = false;
    };

    static std::optional<Queued> blend_corners(const BoundClip& sequence, const Cell& cell, std::size_t index,
                                               float cycle) noexcept;
    Goal& goal_of(std::size_t limb, const LocalPose& pose) noexcept;
    void apply(const Queued& queued, const LocalPose& pose) noexcept;
    void stand(Slot& slot, float seconds, const Transform& world, const Environment& environment,
               const LocalPose& pose);
    std::optional<Transform> find_pad(const Queued& wanted, const Transform& ideal, const Transform& world,
                                      const Environment& environment) const;
    bool reaches(const Limb& limb, const glm::vec3& target, const LocalPose& pose) const noexcept;

    const VirtualModel& model_;
    const Skeleton& skeleton_;
    std::vector<Queued> queue_;
    std::vector<Slot> slots_;
    std::vector<Goal> goals_;  ///< By limb.
    std::vector<std::pair<std::string, Transform>> targets_;
    bool latched_ = false;
};

}  // namespace mdlrt::source::runtime
