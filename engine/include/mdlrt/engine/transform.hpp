/// Rigid transforms and boxes. Both games are right-handed with +Z up; each model keeps its game's units.
/// Plain values: nothing here allocates, fails or keeps state.
#pragma once

#include <mdlrt/loader/glm.hpp>

#include <glm/mat4x4.hpp>

#include <limits>

namespace mdlrt {

/// Scales, then rotates, then moves.
struct Transform {
    glm::vec3 position{0.0F};
    float scale = 1.0F;
    glm::quat orientation{1.0F, glm::vec3{0.0F}};
};

[[nodiscard]] inline glm::vec3 operator*(const Transform& transform, const glm::vec3& point) noexcept {
    return transform.position + transform.orientation * (transform.scale * point);
}

/// `child` applies first.
[[nodiscard]] inline Transform operator*(const Transform& parent, const Transform& child) noexcept {
    return {parent * child.position, parent.scale * child.scale, parent.orientation * child.orientation};
}

/// For a unit orientation and a scale that is not 0.
[[nodiscard]] Transform inverse(const Transform& transform) noexcept;

/// An affine matrix as three rows of (x, y, z, translation), which is how a bone palette goes to a shader.
struct Matrix34 {
    glm::vec4 rows[3] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
};

[[nodiscard]] Matrix34 to_matrix(const Transform& transform) noexcept;
[[nodiscard]] glm::mat4 to_mat4(const Matrix34& matrix) noexcept;
[[nodiscard]] Matrix34 operator*(const Matrix34& parent, const Matrix34& child) noexcept;
[[nodiscard]] glm::vec3 operator*(const Matrix34& matrix, const glm::vec3& point) noexcept;

/// An axis-aligned box, empty until it is given a point.
struct Bounds {
    glm::vec3 min{(std::numeric_limits<float>::max)()};  // The brackets keep off the macro of <windows.h>.
    glm::vec3 max{std::numeric_limits<float>::lowest()};

    /// Ignores a point that is not finite.
    void add(const glm::vec3& point) noexcept;
    void add(const Bounds& other) noexcept;
    [[nodiscard]] bool empty() const noexcept { return min.x > max.x; }
    /// The centre and half the diagonal; both are 0 for an empty box.
    [[nodiscard]] glm::vec3 centre() const noexcept;
    [[nodiscard]] float radius() const noexcept;
};

/// The box around the transformed box.
[[nodiscard]] Bounds operator*(const Transform& transform, const Bounds& bounds) noexcept;

}  // namespace mdlrt
