// A segment that is tested against boxes and the fronts of triangles. Every hit shortens it.
#pragma once

#include <mdlrt/engine/environment.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>

namespace mdlrt::detail {

class Probe {
public:
    /// Counter-clockwise from the front.
    using Corners = std::array<glm::vec3, 3>;

    /// Only hits within `reach`, a fraction of the segment, count.
    explicit Probe(const Segment& segment, float reach = 1.0F) noexcept
        : segment_(segment), way_(segment.end - segment.start), reach_(reach) {}

    [[nodiscard]] bool meets(const glm::vec3& min, const glm::vec3& max) const noexcept {
        float enter = 0.0F, leave = reach_;
        for (int axis = 0; axis < 3; ++axis) {
            const float low = min[axis] - box_slack - segment_.start[axis];
            const float high = max[axis] + box_slack - segment_.start[axis];
            if (way_[axis] == 0.0F) {
                if (low > 0.0F || high < 0.0F) return false;
                continue;
            }
            enter = std::max(enter, (way_[axis] > 0.0F ? low : high) / way_[axis]);
            leave = std::min(leave, (way_[axis] > 0.0F ? high : low) / way_[axis]);
        }
        return enter <= leave;
    }

    /// For a face with a stored plane. `corners()` is called only if the segment passes through that.
    template <class GetCorners>
    void test(std::size_t face, const glm::vec3& normal, float distance, GetCorners corners) noexcept {
        cross(face, normal, glm::dot(normal, segment_.start) + distance, glm::dot(normal, segment_.end) + distance,
              corners);
    }

    void test(std::size_t face, const Corners& corners) noexcept {
        const glm::vec3 normal = glm::normalize(across(corners));  // NaN for a face with no area, which nothing hits.
        cross(face, normal, glm::dot(normal, segment_.start - corners[0]), glm::dot(normal, segment_.end - corners[0]),
              [&] { return corners; });
    }

    /// Fills in the fraction, the point, the normal and, as its element, the face.
    [[nodiscard]] std::optional<Hit> hit() const noexcept {
        if (face_ == no_face) return std::nullopt;
        return Hit{reach_, segment_.start + way_ * reach_, normal_, -1, static_cast<int>(face_)};
    }

    /// Points to the front, and is twice as long as the triangle's area.
    static glm::vec3 across(const Corners& corners) noexcept {
        return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    }

private:
    /// Boxes are flat around flat faces, and their corners were rounded when they were written.
    static constexpr float box_slack = 1e-3F;
    /// As a share of a face's area: leaves no crack between two faces.
    static constexpr float edge_slack = 1e-5F;
    static constexpr std::size_t no_face = std::numeric_limits<std::size_t>::max();

    /// `before` and `after` are the heights of the segment's ends above the face's plane.
    template <class GetCorners>
    void cross(std::size_t face, const glm::vec3& normal, float before, float after, GetCorners corners) noexcept {
        if (!(before >= 0.0F && after <= 0.0F && before > after)) return;
        const float fraction = before / (before - after);
        // Of two faces at one distance the first wins, whatever order a tree gives them in.
        const bool nearer = fraction < reach_ || (fraction == reach_ && face < face_);
        if (!nearer || !contains(corners(), segment_.start + way_ * fraction)) return;
        reach_ = fraction;
        face_ = face;
        normal_ = normal;
    }

    static bool contains(const Corners& corners, const glm::vec3& point) noexcept {
        const glm::vec3 front = across(corners);
        const float whole = glm::dot(front, front);
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const float part = glm::dot(across({corners[edge], corners[(edge + 1) % 3], point}), front);
            if (!(part >= -edge_slack * whole)) return false;
        }
        return whole > 0.0F;
    }

    Segment segment_;
    glm::vec3 way_;
    float reach_;
    std::size_t face_ = no_face;
    glm::vec3 normal_{0.0F};
};

/// The corners of one of the triangles that `corners` lists by threes.
inline Probe::Corners triangle_of(std::span<const glm::vec3> points, std::span<const std::uint32_t> corners,
                                  std::size_t triangle) noexcept {
    return {points[corners[3 * triangle]], points[corners[3 * triangle + 1]], points[corners[3 * triangle + 2]]};
}

}  // namespace mdlrt::detail
