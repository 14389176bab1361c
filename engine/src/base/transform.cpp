#include <mdlrt/engine/transform.hpp>

#include "base/numbers.hpp"

#include <mdlrt/internal/simd.hpp>

#include <glm/common.hpp>
#include <glm/ext/quaternion_common.hpp>
#include <glm/geometric.hpp>

namespace mdlrt {

Transform inverse(const Transform& transform) noexcept {
    const glm::quat back = glm::conjugate(transform.orientation);
    const float scale = 1.0F / transform.scale;
    return {back * (transform.position * -scale), scale, back};
}

Matrix34 to_matrix(const Transform& transform) noexcept {
    const glm::quat& q = transform.orientation;
    const glm::vec3& p = transform.position;
    const float s = transform.scale;
    const float x = 2 * s * q.x, y = 2 * s * q.y, z = 2 * s * q.z;
    return {{{s - y * q.y - z * q.z, x * q.y - z * q.w, x * q.z + y * q.w, p.x},
             {x * q.y + z * q.w, s - x * q.x - z * q.z, y * q.z - x * q.w, p.y},
             {x * q.z - y * q.w, y * q.z + x * q.w, s - x * q.x - y * q.y, p.z}}};
}

glm::mat4 to_mat4(const Matrix34& matrix) noexcept {
    return glm::transpose(glm::mat4{matrix.rows[0], matrix.rows[1], matrix.rows[2], glm::vec4{0, 0, 0, 1}});
}

Matrix34 operator*(const Matrix34& parent, const Matrix34& child) noexcept {
    // Each row of the product is a weighted sum of the child's rows, of which the unwritten fourth is (0, 0, 0, 1).
    const auto row = [&](int index) { return simd::load(&child.rows[index].x); };
    Matrix34 product;
    for (int index = 0; index < 3; ++index) {
        const glm::vec4& by = parent.rows[index];
        const simd::Float4 moved{0.0F, 0.0F, 0.0F, by.w};
        simd::store(row(0) * by.x + row(1) * by.y + row(2) * by.z + moved, &product.rows[index].x);
    }
    return product;
}

glm::vec3 operator*(const Matrix34& matrix, const glm::vec3& point) noexcept {
    const glm::vec4 whole{point, 1.0F};
    return {glm::dot(matrix.rows[0], whole), glm::dot(matrix.rows[1], whole), glm::dot(matrix.rows[2], whole)};
}

void Bounds::add(const glm::vec3& point) noexcept {
    if (!detail::is_finite(point)) return;
    min = glm::min(min, point);
    max = glm::max(max, point);
}

void Bounds::add(const Bounds& other) noexcept {
    if (other.empty()) return;
    add(other.min);
    add(other.max);
}

// Here and below, each corner is halved first, so that two huge ones cannot overflow.
glm::vec3 Bounds::centre() const noexcept {
    return empty() ? glm::vec3{0.0F} : 0.5F * min + 0.5F * max;
}

float Bounds::radius() const noexcept {
    return empty() ? 0.0F : glm::length(0.5F * max - 0.5F * min);
}

// The centre is transformed as a point. From there, the new box reaches along each axis as far as the three half
// sides do together, which saves transforming eight corners.
Bounds operator*(const Transform& transform, const Bounds& bounds) noexcept {
    if (bounds.empty()) return bounds;
    const Matrix34 matrix = to_matrix(transform);
    const glm::vec3 half = 0.5F * bounds.max - 0.5F * bounds.min;
    glm::vec3 reach;
    for (int axis = 0; axis < 3; ++axis)
        reach[axis] = glm::dot(glm::abs(glm::vec3{matrix.rows[axis]}), half);
    const glm::vec3 centre = matrix * bounds.centre();
    Bounds moved;
    moved.add(centre - reach);
    moved.add(centre + reach);
    return moved;
}

}  // namespace mdlrt
