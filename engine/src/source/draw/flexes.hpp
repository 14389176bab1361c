// From flex controllers, through the rules, to moved vertices. Nothing here allocates, and every result is finite.
#pragma once

#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/loader/result.hpp>
#include <mdlrt/loader/source/layout.hpp>

namespace mdlrt::source::runtime {

struct RuleFault {
    enum class Kind { stack_overflow, division_by_zero };
    Kind kind = Kind::stack_overflow;
    std::size_t weight = 0;  ///< That the rule sets.
};

[[nodiscard]] Warning describe(const RuleFault& fault, const Header& header, const std::string& file);

/// `value`, or the nearest that the controller can take.
[[nodiscard]] float within_range(const FlexController& controller, float value) noexcept;

/// Sets the controllers that bones drive. `pose` is in model space. Returns whether any has changed.
bool drive_controllers(const Header& header, std::span<const Transform> pose, std::span<float> controllers) noexcept;

/// Writes every flex weight, and returns the first fault. An operation that cannot run is skipped.
std::optional<RuleFault> run_rules(const Header& header, std::span<const float> controllers,
                                   std::span<float> weights) noexcept;

/// How far a flex applies at that value of its weight, from 0 to 1.
[[nodiscard]] float strength_of(const Flex& flex, float weight) noexcept;
/// The value for a delta's place on the face, from one for each side.
[[nodiscard]] inline float between_sides(glm::vec2 sides, const VertexDelta& delta) noexcept {
    return sides.x + (sides.y - sides.x) * (static_cast<float>(delta.side) / UINT8_MAX);
}
/// A delta's position or normal.
[[nodiscard]] glm::vec3 unpack_delta(const Header& header, const U16 (&packed)[3]) noexcept;

/// Whether `apply_flexes` would move anything.
[[nodiscard]] bool is_flexed(const Mesh& mesh, std::span<const float> weights) noexcept;

/// Moves the mesh's vertices, in the bind pose. `vertices` may stop short of the mesh's last.
/// Normals are left for the caller to normalise.
void apply_flexes(const Header& header, const Mesh& mesh, std::span<const float> weights,
                  std::span<StreamVertex> vertices) noexcept;

/// The wrinkle weight of each of the mesh's vertices, from -1 to 1. `wrinkles` may stop short of the last.
void write_wrinkles(const Header& header, const Mesh& mesh, std::span<const float> weights,
                    std::span<float> wrinkles) noexcept;

/// The farthest that any vertex goes with every flex at its full strength. This one allocates.
[[nodiscard]] float farthest_flex(const Header& header);

}  // namespace mdlrt::source::runtime
