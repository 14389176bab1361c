// One instance's bones in model space. Beyond the skeleton's own build, it merges bones from a carrier, holds
// overridden ones, and lets jiggle bones swing.
#pragma once

#include "instance/node_overrides.hpp"
#include "source/model/skeleton.hpp"
#include "source/pose/jiggle.hpp"

#include <mdlrt/engine/source/controls.hpp>

namespace mdlrt::source::runtime {

/// What comes from outside the model in one frame.
struct PoseContext {
    Transform world;
    const detail::NodeOverrides& overrides;
    std::span<const Transform> carrier;  ///< Its pose, if bones are merged.
};

class Poser {
public:
    /// In the rest pose. Borrows both.
    Poser(const Skeleton& skeleton, std::span<const JiggleSpec> jiggle_bones);

    [[nodiscard]] std::span<const Transform> bones() const noexcept { return bones_; }
    /// From now on each bone takes the carrier's bone that is given for it, unless that is `none`. Empty stops that.
    void merge_onto(std::vector<int> carrier_bones);
    /// Returns false if the pose was not finite, and has given way to the rest pose.
    bool update(const LocalPose& pose, const PoseContext& context, float seconds, const Stages& stages);
    void teleport(const Transform& old_world_to_new) noexcept { jiggle_.teleport(old_world_to_new); }
    /// The bones and the springs.
    void transfer(detail::StateStream& stream);

private:
    void choose_specials(const detail::NodeOverrides& overrides);
    [[nodiscard]] std::optional<Transform> place_special(std::size_t bone, const PoseContext& context) const noexcept;
    [[nodiscard]] bool is_placed_from_outside(std::size_t bone, const PoseContext& context) const noexcept;
    void build(const LocalPose& pose, const PoseContext& context, bool deflected) noexcept;
    [[nodiscard]] int carrier_bone(std::size_t bone) const noexcept {
        return carrier_bones_.empty() ? none : carrier_bones_[bone];
    }

    const Skeleton& skeleton_;
    std::span<const JiggleSpec> jiggle_bones_;
    std::vector<int> carrier_bones_;
    std::vector<std::uint16_t> specials_;  ///< Merged, procedural or overridden.
    bool specials_are_stale_ = true;
    std::vector<Transform> bones_;
    Jiggle jiggle_;
};

}  // namespace mdlrt::source::runtime
