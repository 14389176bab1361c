#include "source/pose/bone_controllers.hpp"

#include "source/model/maths.hpp"

#include <glm/trigonometric.hpp>

namespace mdlrt::source::runtime {
namespace {

constexpr std::uint32_t turning_axes = motion_flag::x_rotation | motion_flag::y_rotation | motion_flag::z_rotation;

constexpr float full_turn = 360.0F;
/// A range that is wider than this goes all the way round.
constexpr float widest_arc = 359.0F;

/// The engine counts the angle of a range that descends the other way.
float sign_of(const BoneController& record) noexcept {
    return record.type & turning_axes && record.end < record.start ? -1.0F : 1.0F;
}

/// The same angle, as near to the controller's range as whole turns can bring it.
float wrapped(const BoneController& record, float degrees) noexcept {
    const float lowest = record.end - record.start > widest_arc ? 0.0F : (record.start + record.end - full_turn) / 2;
    if (degrees >= lowest && degrees <= lowest + full_turn) return degrees;
    return degrees - full_turn * std::floor((degrees - lowest) / full_turn);
}

float value_at(const BoneController& record, float input) noexcept {
    return finite_or(record.start + input * (record.end - record.start), 0.0F);
}

}  // namespace

BoneControllers::BoneControllers(std::span<const BoneController> records) noexcept : records_(records) {
    for (int input = 0; input < input_count; ++input)
        set(input, 0.0F);
}

const BoneController* BoneControllers::first_with(int input) const noexcept {
    const auto found =
        std::find_if(records_.begin(), records_.end(), [&](const BoneController& each) { return each.input == input; });
    return found != records_.end() && input >= 0 && input < input_count ? &*found : nullptr;
}

bool BoneControllers::set(int input, float value) noexcept {
    const BoneController* const record = first_with(input);
    if (record == nullptr) return false;
    if (record->type & turning_axes) value = wrapped(*record, value * sign_of(*record));
    if (!std::isnan(value)) inputs_[input] = remap(value, record->start, record->end);
    return true;
}

std::optional<float> BoneControllers::value(int input) const noexcept {
    const BoneController* const record = first_with(input);
    if (record == nullptr) return std::nullopt;
    return value_at(*record, inputs_[input]) * sign_of(*record);
}

void BoneControllers::transfer(detail::StateStream& stream) {
    for (float& input : inputs_)
        stream.within(input, 0.0F, 1.0F);
}

void BoneControllers::apply(LocalPose& pose) const noexcept {
    for (const BoneController& record : records_) {
        const std::uint32_t type = record.type & motion_flag::types;
        if (record.input < 0 || record.input >= input_count || !std::has_single_bit(type)) continue;
        if (type > motion_flag::z_rotation) continue;

        const float value = value_at(record, inputs_[record.input]);
        glm::vec3 axis{0.0F};
        axis[std::countr_zero(type) % 3] = 1.0F;
        if (type & turning_axes)
            pose.set_rotation(record.bone, turn_about(axis, glm::radians(value)) * pose.rotation(record.bone));
        else
            pose.set_position(record.bone, pose.position(record.bone) + axis * value);
    }
}

}  // namespace mdlrt::source::runtime
