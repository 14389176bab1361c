// Where eyes look, and what follows from it. All in model space; nothing here allocates.
#pragma once

#include <mdlrt/engine/transform.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/source/layout.hpp>

#include <optional>

namespace mdlrt::source::runtime {

/// The first of that name, ignoring case.
template <class Record>
[[nodiscard]] std::optional<std::size_t> find_named(std::span<const Record> records, std::string_view name) noexcept {
    for (std::size_t index = 0; index < records.size(); ++index) {
        if (same_name(records[index].name(), name)) return index;
    }
    return std::nullopt;
}

/// What a model's eyes steer by, found once by name. Each may be absent.
struct GazeControls {
    explicit GazeControls(const Header& header) noexcept;

    /// The point that both eyes look at: `wanted`, turned by the controllers and kept within the eyes' reach.
    [[nodiscard]] std::optional<glm::vec3> target(std::span<const Transform> pose, std::span<const float> controllers,
                                                  const std::optional<glm::vec3>& wanted) const noexcept;

    const Attachment* eyes = nullptr;
    std::optional<std::size_t> pitch, yaw;
    float min_cosine = 0.866F;  ///< Of the widest turn from straight ahead: 30 degrees, unless the model says.
};

/// One eyeball's axes, which are orthonormal unless the file's are degenerate.
struct Gaze {
    Gaze(const Eyeball& eyeball, const Transform& bone, const std::optional<glm::vec3>& target) noexcept;

    glm::vec3 centre, forward, right, up;
};

/// Turns the weights of the lids' three positions into the heights that their flexes expect. Lids follow the
/// gaze up and down. With no `target` they do not depend on `pose`, which may then be empty.
void set_lids(const Submodel& model, std::span<const Transform> pose, const std::optional<glm::vec3>& target,
              std::span<float> weights) noexcept;

/// The planes that give the iris's u and v at a world position, at `scale` texture widths to a model unit.
[[nodiscard]] std::array<glm::vec4, 2> iris_planes(const Gaze& gaze, float scale, const Transform& world) noexcept;

}  // namespace mdlrt::source::runtime
