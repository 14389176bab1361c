// Packs a rotation into one word. The word holds x, y and z, and w is derived from them. Near a half turn that
// magnifies their rounding, so the codes round the rounded one are tried as well. A better code lies no farther off
// than the best one's error, which bounds the search.
#include "odyssey/writer/records.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cmath>

namespace mdlrt::odyssey::writer {
namespace {

/// The steps from -1 to 0 on each axis.
const glm::dvec3 half_range{1023, 1023, 511};
/// Bounds the work for one key.
constexpr double farthest_steps = 6;
/// What the digits of a text model, or of a float, can be off by.
constexpr double text_error = 1e-5, float_error = 2e-7;

glm::dvec3 vector_of(const glm::dvec3& code) {
    return code / half_range - 1.0;
}

/// The distance between the quaternions, which grows with the angle between their rotations.
double error_of(const glm::dvec3& code, const glm::dvec4& wanted) {
    const glm::dvec3 vector = vector_of(code);
    const double square = glm::dot(vector, vector);
    const glm::dvec4 read =
        square > 1 ? glm::dvec4{vector / std::sqrt(square), 0} : glm::dvec4{vector, std::sqrt(1 - square)};
    return glm::distance(read, wanted);
}

glm::dvec3 rounded(const glm::dvec3& vector, const glm::dvec3& highest) {
    return glm::clamp(glm::round((vector + 1.0) * half_range), glm::dvec3{0}, highest);
}

std::uint32_t word_of(const glm::uvec3& code) {
    return code.x | code.y << 11 | code.z << 22;
}

}  // namespace

std::uint32_t pack_quaternion(std::span<const float, 4> xyzw) {
    glm::dvec4 wanted{xyzw[0], xyzw[1], xyzw[2], xyzw[3]};
    if (!std::isfinite(glm::length(wanted)) || wanted == glm::dvec4{0}) return word_of(half_range);
    if (wanted.w < 0) wanted = -wanted;
    // What was unpacked goes back as it was, even from the last code of an axis, which lies past 1.
    glm::dvec3 best = rounded(wanted, 2.0 * half_range + 1.0);
    if (glm::distance(vector_of(best), glm::dvec3{wanted}) < float_error) return word_of(best);

    wanted = glm::normalize(wanted);
    const glm::dvec3 highest = 2.0 * half_range, centre = rounded(wanted, highest);
    best = centre;
    double least = error_of(best, wanted);
    const auto search = [&](const glm::ivec3& reach) {
        for (int x = -reach.x; x <= reach.x; ++x) {
            for (int y = -reach.y; y <= reach.y; ++y) {
                for (int z = -reach.z; z <= reach.z; ++z) {
                    const glm::dvec3 code = glm::clamp(centre + glm::dvec3{x, y, z}, glm::dvec3{0}, highest);
                    const double error = error_of(code, wanted);
                    if (error < least - text_error) least = error, best = code;
                }
            }
        }
    };
    const auto reach = [&](double most) { return glm::ivec3{glm::min(least * half_range + 0.5, most)}; };
    // Codes outside the unit ball are read as half turns, so near one even a small error can be bettered.
    constexpr double near_half_turn = 0.1;
    search(wanted.w < near_half_turn ? glm::ivec3{1} : reach(1));
    if (reach(2).x == 2) search(reach(farthest_steps));
    return word_of(best);
}

}  // namespace mdlrt::odyssey::writer
