// Keys are chosen as in Douglas and Peucker's method: a span is split at the value that strays most from it, until none
// strays too far. That finds a curve's corners, so the keys mostly fall where the model's own are.
#include "convert/gltf/curve.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace mdlrt::gltf {
namespace {

/// Radians. Over this arc, a blend of components strays from the true one by a tenth of a degree.
constexpr float widest_arc = 0.8F;
/// Above this cosine, the two blends differ by less than a float can show.
constexpr float straight_cosine = 0.9999F;
/// A longer span is not split near its ends, which keeps the time for a zigzag from growing with its square.
constexpr std::size_t longest_free_span = 256;
constexpr std::size_t end_share = 16;

}  // namespace

glm::vec4 Curve::between(const glm::vec4& from, const glm::vec4& to, float share) const {
    if (!rotation) return from + (to - from) * share;
    const float cosine = glm::dot(from, to), side = cosine < 0.0F ? -1.0F : 1.0F;
    if (side * cosine > straight_cosine) return glm::normalize(from * (1.0F - share) + to * (side * share));
    const float arc = std::acos(side * cosine);
    return glm::normalize(from * std::sin((1.0F - share) * arc) + to * (side * std::sin(share * arc)));
}

float Curve::distance(const glm::vec4& from, const glm::vec4& to) const {
    if (!rotation) return glm::length(to - from);
    return 2.0F * glm::length(glm::dot(from, to) < 0.0F ? to + from : to - from);
}

bool Curve::too_wide(const glm::vec4& from, const glm::vec4& to) const {
    return rotation && distance(from, to) > widest_arc;
}

bool Curve::stays_at(const glm::vec4& value) const {
    return std::all_of(values.begin(), values.end(),
                       [&](const glm::vec4& each) { return distance(each, value) <= tolerance; });
}

std::vector<std::size_t> Curve::needed_keys(std::span<const float> times) const {
    assert(!values.empty() && times.size() == values.size());
    std::vector<std::size_t> keys{0};
    if (stays_at(values.front())) return keys;
    for (std::vector<std::size_t> ends{values.size() - 1}; !ends.empty();) {
        const std::size_t first = keys.back(), last = ends.back(), length = last - first;
        std::size_t split = too_wide(values[first], values[last]) ? first + length / 2 : first;
        float worst = tolerance;
        for (std::size_t index = first + 1; index < last; ++index) {
            const float share = (times[index] - times[first]) / (times[last] - times[first]);
            const float stray = distance(between(values[first], values[last], share), values[index]);
            if (stray > worst) worst = stray, split = index;
        }
        if (split == first) {
            keys.push_back(last);
            ends.pop_back();
        } else {
            const std::size_t margin = length > longest_free_span ? length / end_share : 0;
            ends.push_back(std::clamp(split, first + margin, last - margin));
        }
    }
    return keys;
}

}  // namespace mdlrt::gltf
