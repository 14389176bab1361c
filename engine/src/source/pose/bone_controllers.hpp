// The few inputs by which a game moves or turns single bones on top of the animation.
#pragma once

#include "base/state_stream.hpp"
#include "source/model/local_pose.hpp"

#include <mdlrt/loader/source/skeleton_layout.hpp>

namespace mdlrt::source::runtime {

class BoneControllers {
public:
    /// Every input starts at the value 0. Borrows `records`.
    explicit BoneControllers(std::span<const BoneController> records) noexcept;

    /// In the units or degrees of the first controller that has that input. False if none has.
    bool set(int input, float value) noexcept;
    /// What `set` made of its value, which it wraps and clamps. Empty if no controller has that input.
    [[nodiscard]] std::optional<float> value(int input) const noexcept;
    void apply(LocalPose& pose) const noexcept;
    void transfer(detail::StateStream& stream);

private:
    static constexpr int input_count = 5;  ///< Four for the game, and one for the mouth.

    /// Null if there is none.
    [[nodiscard]] const BoneController* first_with(int input) const noexcept;

    std::span<const BoneController> records_;
    float inputs_[input_count] = {};  ///< From 0 to 1.
};

}  // namespace mdlrt::source::runtime
