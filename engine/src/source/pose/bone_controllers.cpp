#include "source/pose/bone_controllers.hpp"

#include "source/model/maths.hpp"

#include <glm/trigonometric.hpp>

namespace mdlrt::source::runtime {
namespace {

constexpr std::uint32_t turning_axes = motion_flag::x_rotation | motion_flag::y_rotation | motion_flag::z_rotation;

/// The same angle, as near to the controller's range as whole turns can bring it.
float angle_for(const BoneController& record, float degrees) noexcept {
    if (record.end < record.start) degrees = -degrees;
    const float lowest = record.end - record.start > 359.0F ? 0.0F : (record.start + record.end) / 2 - 180.0F;
    return degrees >= lowest && degrees <= lowest + 360 ? degrees
                                                        : degrees - 360 * std::floor((degrees - lowest) / 360);
}

}  // namespace

BoneControllers::BoneControllers(std::span<const BoneController> records) noexcept : records_(records) {
    for (int input = 0; input < input_count; ++input)
        set(input, 0.0F);
}

bool BoneControllers::set(int input, float value) noexcept {
    const auto record =
        std::find_if(records_.begin(), records_.end(), [&](const BoneController& each) { return each.input == input; });
    if (record == records_.end() || input < 0 || input >= input_count) return false;
    if (!std::isnan(value))
        inputs_[input] =
            remap(record->type & turning_axes ? angle_for(*record, value) : value, record->start, record->end);
    return true;
}

void BoneControllers::apply(LocalPose& pose) const noexcept {
    for (const BoneController& record : records_) {
        const std::uint32_t type = record.type & motion_flag::types;
        if (record.input < 0 || record.input >= input_count || !std::has_single_bit(type)) continue;
        if (type > motion_flag::z_rotation) continue;

        const float value = finite_or(record.start + inputs_[record.input] * (record.end - record.start), 0.0F);
        glm::vec3 axis{0.0F};
        axis[std::countr_zero(type) % 3] = 1.0F;
        if (type & turning_axes)
            pose.set_rotation(record.bone, turn_about(axis, glm::radians(value)) * pose.rotation(record.bone));
        else
            pose.set_position(record.bone, pose.position(record.bone) + axis * value);
    }
}

}  // namespace mdlrt::source::runtime
