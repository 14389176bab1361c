#include "odyssey/model/controllers.hpp"

namespace mdlrt::odyssey::runtime {

/// From the lowest bits up: x and y in 11 bits each and z in 10, each from -1 to 1. W is what makes its length 1.
glm::vec4 unpack_quaternion(std::uint32_t bits) noexcept {
    const auto field = [&](int shift, int width) {
        const std::uint32_t mask = (1U << width) - 1;
        const auto half = static_cast<float>(mask >> 1);
        return (static_cast<float>(bits >> shift & mask) - half) * (1.0F / half);
    };
    const glm::vec3 vector{field(0, 11), field(11, 11), field(22, 10)};
    const float squares = vector.x * vector.x + vector.y * vector.y + vector.z * vector.z;
    return squares > 1.0F ? glm::vec4{vector / std::sqrt(squares), 0.0F} : glm::vec4{vector, std::sqrt(1.0F - squares)};
}

}  // namespace mdlrt::odyssey::runtime
