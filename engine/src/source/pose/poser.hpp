// One instance's bones in model space. Beyond the skeleton's own build, it merges bones from a carrier, holds
// overridden ones, and lets jiggle bones swing.
#pragma once

#include "instance/actor.hpp"
#include "source/linked_model.hpp"

namespace mdlrt::source::runtime {

class Poser {
public:
    /// In the rest pose. Borrows both.
    Poser(const LinkedModel& model, const detail::InstanceState& instance);

    [[nodiscard]] std::span<const Transform> bones() const noexcept { return bones_; }
    /// Takes the carrier's bones of the same names from now on; null stops that.
    void merge_onto(const detail::InstanceState* carrier);
    /// A pose that is not finite gives way to the rest pose, with one warning.
    void update(const LocalPose& pose, float seconds, bool jiggle);

private:
    void choose_specials();
    void build(const LocalPose& pose, bool deflected) noexcept;
    [[nodiscard]] bool is_overridden(std::size_t bone) const noexcept {
        return !instance_.overrides.empty() && instance_.overrides[bone];
    }
    [[nodiscard]] int carrier_bone(std::size_t bone) const noexcept { return carrier_ ? carrier_bones_[bone] : none; }

    const LinkedModel& model_;
    const detail::InstanceState& instance_;
    const detail::InstanceState* carrier_ = nullptr;
    std::vector<int> carrier_bones_;
    std::vector<std::uint16_t> specials_;  ///< Merged or procedural.
    std::vector<Transform> bones_;
    Jiggle jiggle_;
    bool warned_ = false;
};

}  // namespace mdlrt::source::runtime
