// The few inputs by which a game moves or turns single bones on top of the animation.
#pragma once

#include "source/model/local_pose.hpp"

#include <mdlrt/loader/source/skeleton_layout.hpp>

namespace mdlrt::source::runtime {

class BoneControllers {
public:
    /// Every input starts at the value 0. Borrows `records`.
    explicit BoneControllers(std::span<const BoneController> records) noexcept;

    /// In the units or degrees of the first controller that has that input. False if none has.
    bool set(int input, float value) noexcept;
    void apply(LocalPose& pose) const noexcept;

private:
    static constexpr int input_count = 5;

    std::span<const BoneController> records_;
    float inputs_[input_count] = {};  ///< From 0 to 1.
};

}  // namespace mdlrt::source::runtime
