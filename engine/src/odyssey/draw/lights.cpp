#include "odyssey/draw/lights.hpp"

#include "base/numbers.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

constexpr float largest_value = 1e9F;

float value_of(std::span<const float> values, std::int32_t id, std::size_t component = 0) {
    return detail::bounded(values[value_slot(NodeType::light, id) + component], -largest_value, largest_value);
}

}  // namespace

glm::vec3 light_colour(std::span<const float> values) noexcept {
    return {value_of(values, controller::light_colour, 0), value_of(values, controller::light_colour, 1),
            value_of(values, controller::light_colour, 2)};
}

Light light_from(const LightNode& node, std::span<const float> values, const glm::vec3& position,
                 std::uint64_t id) noexcept {
    return {.id = id,
            .position = position,
            .colour = light_colour(values) * value_of(values, controller::light_multiplier),
            .radius = value_of(values, controller::light_radius),
            .priority = node.priority,
            .ambient_only = node.ambient_only != 0,
            .dynamic = node.dynamic_type != 0,
            .affects_dynamic = node.affects_dynamic != 0,
            .fading = node.fading != 0,
            .shadow = node.shadow != 0,
            .shadow_radius = value_of(values, controller::shadow_radius),
            .vertical_displacement = value_of(values, controller::vertical_displacement)};
}

}  // namespace mdlrt::odyssey::runtime
