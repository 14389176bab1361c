// What the processors, the versions of the vector library and the plain loops could each answer differently.
#include "support/catch.hpp"

#include <mdlrt/internal/simd.hpp>

#include <limits>

namespace {

using Floats = std::array<float, 4>;

Floats xyzw(const glm::quat& q) {
    return {q.x, q.y, q.z, q.w};
}

}  // namespace

TEST_CASE("a clamp of vectors gives the low end for NaN") {
    const mdlrt::simd::Float4 values{std::numeric_limits<float>::quiet_NaN(), -5.0F, 1.5F, 5.0F};
    CHECK(mdlrt::simd::lanes_of(mdlrt::simd::clamp(values, 1.0F, 2.0F)) == Floats{1.0F, 1.0F, 1.5F, 2.0F});
}

TEST_CASE("a quaternion is x, y, z, w in a vector, however GLM stores it") {
    const glm::quat a{4.0F, glm::vec3{1.0F, 2.0F, 3.0F}}, b{-2.0F, glm::vec3{5.0F, -7.0F, 11.0F}};
    CHECK(mdlrt::simd::lanes_of(mdlrt::simd::load(a)) == xyzw(a));

    glm::quat product = a;
    mdlrt::simd::store(mdlrt::simd::multiply(mdlrt::simd::load(a), mdlrt::simd::load(b)), product);
    CHECK(xyzw(product) == xyzw(a * b));
}

TEST_CASE("rotating a vector keeps its fourth lane") {
    const mdlrt::simd::Float4 third_of_a_turn(0.5F);  // About (1, 1, 1), so each axis takes the next one's place.
    const mdlrt::simd::Float4 turned = mdlrt::simd::rotate(third_of_a_turn, {1.0F, 2.0F, 3.0F, 9.0F});
    CHECK(mdlrt::simd::lanes_of(turned) == Floats{3.0F, 1.0F, 2.0F, 9.0F});
}
