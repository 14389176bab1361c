#include "source/collision/solids.hpp"

#include "base/probe.hpp"
#include "source/model/maths.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/numbers.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <map>

namespace mdlrt::source {
namespace runtime {
namespace {

using SolidPair = std::array<std::size_t, 2>;

SolidPair in_order(std::size_t solid, std::size_t other) noexcept {
    return {std::min(solid, other), std::max(solid, other)};
}

/// The file's hulls share one array of points. This one gets its own, in the same order.
Hull plain_hull(const phy::Hull& stored) {
    Hull hull;
    hull.corners.reserve(3 * stored.triangles().size());
    for (const phy::Triangle& triangle : stored.triangles()) {
        for (const phy::Triangle::Corner& corner : triangle.corners)
            hull.corners.push_back(corner.point);
    }
    std::vector<std::uint32_t> used = hull.corners;
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& corner : hull.corners)
        corner = static_cast<std::uint32_t>(std::lower_bound(used.begin(), used.end(), corner) - used.begin());
    hull.points.reserve(used.size());
    for (const std::uint32_t point : used)
        hull.bounds.add(hull.points.emplace_back(stored.points()[point].position.get()));
    return hull;
}

float number_in(const KeyValues& block, std::string_view key, float fallback = 0.0F) noexcept {
    std::string_view value = block.text(key);
    return text::take_number(value).value_or(fallback);
}

glm::vec3 axes_in(const KeyValues& block, const std::string& suffix) {
    return {number_in(block, "x" + suffix), number_in(block, "y" + suffix), number_in(block, "z" + suffix)};
}

/// Reads the text's blocks. They know a solid by its place in the binary part, which need not be its place in the text.
class CollisionReader {
public:
    CollisionReader(const PhysicsImage& image, std::span<const Bone> bones, const detail::Warner& warn)
        : stored_(image.solids()), bones_(bones), warn_(warn), place_(stored_.size()) {
        for (int bone = 0; bone < std::ssize(bones); ++bone)
            bone_by_name_.emplace(fold_case(bones[bone].name()), bone);
    }

    Collision read(KeyValues text) {
        for (const KeyValues& block : text.children) {
            if (same_name(block.key, "solid")) add_solid(block);
        }
        if (collision_.solids.size() < stored_.size())
            complain(fmt::format("it describes only {} of the {} solids", collision_.solids.size(), stored_.size()));
        bool self_collisions = true;
        for (const KeyValues& block : text.children) {
            if (same_name(block.key, "ragdollconstraint")) add_joint(block);
            if (!same_name(block.key, "collisionrules")) continue;
            add_pairs(block);
            self_collisions = self_collisions && number_in(block, "selfcollisions", 1.0F) != 0.0F;
        }
        if (auto& pairs = collision_.colliding_pairs) {
            std::sort(pairs->begin(), pairs->end());
            pairs->erase(self_collisions ? std::unique(pairs->begin(), pairs->end()) : pairs->begin(), pairs->end());
        }
        collision_.text = std::move(text);
        return std::move(collision_);
    }

private:
    void complain(std::string message, std::string_view node = {}) {
        constexpr int most_warnings = 8;
        if (++complaints_ <= most_warnings) warn_(detail::Rule::phy_text, std::move(message), node);
    }

    std::optional<std::size_t> stored_index(std::string_view number) const noexcept {
        const float index = text::take_number(number).value_or(-1.0F);
        if (index < 0.0F || static_cast<double>(index) >= static_cast<double>(stored_.size())) return std::nullopt;
        return static_cast<std::size_t>(index);
    }

    std::optional<std::size_t> find_solid(std::string_view number) {
        const std::optional<std::size_t> index = stored_index(number);
        if (index && place_[*index]) return place_[*index];
        complain(fmt::format("a joint or a rule names solid '{}', which does not exist, and is left out", number));
        return std::nullopt;
    }

    int find_bone(std::string_view name) {
        if (stored_.size() == 1) return -1;
        if (const auto bone = bone_by_name_.find(fold_case(name)); bone != bone_by_name_.end()) return bone->second;
        complain("a solid names a bone that does not exist, and stays in the model's space", name);
        return -1;
    }

    void add_solid(const KeyValues& block) {
        const std::optional<std::size_t> index = stored_index(block.text("index", "0"));
        if (!index || place_[*index]) {
            complain(fmt::format("solid '{}' does not exist or is described twice", block.text("index")));
            return;
        }
        place_[*index] = collision_.solids.size();
        Solid& solid = collision_.solids.emplace_back();
        solid.name = block.text("name");
        solid.bone = find_bone(solid.name);
        solid.surface = block.text("surfaceprop");
        solid.mass = number_in(block, "mass", solid.mass);
        solid.centre_of_mass = stored_[*index].surface->centre_of_mass.get();
        solid.damping = number_in(block, "damping");
        solid.rotation_damping = number_in(block, "rotdamping");
        solid.inertia_scale = number_in(block, "inertia", solid.inertia_scale);
        for (const phy::Hull* const hull : stored_[*index].hulls) {
            if (!hull->triangles().empty()) solid.hulls.push_back(plain_hull(*hull));
        }
    }

    /// From the model's space, in the bind pose, to a solid's.
    Transform into_solid(std::size_t solid) const noexcept {
        const int bone = collision_.solids[solid].bone;
        if (bone < 0) return {};
        const glm::mat4x3 matrix = bones_[bone].pose_to_bone.get();
        return rigid(finite(matrix[3]), from_axes(matrix[0], matrix[1], matrix[2]));
    }

    void add_joint(const KeyValues& block) {
        const auto parent = find_solid(block.text("parent")), child = find_solid(block.text("child"));
        if (!parent || !child || parent == child) return;
        Transform frame = into_solid(*parent) * inverse(into_solid(*child));
        frame.position = finite(frame.position);
        collision_.joints.push_back(
            {*parent, *child, frame, axes_in(block, "min"), axes_in(block, "max"), axes_in(block, "friction")});
    }

    void add_pairs(const KeyValues& block) {
        if (!collision_.colliding_pairs) collision_.colliding_pairs.emplace();
        for (const KeyValues& rule : block.children) {
            if (!same_name(rule.key, "collisionpair")) continue;
            const std::string_view pair = rule.value;
            const std::size_t comma = pair.find(',');
            const auto first = find_solid(pair.substr(0, comma));
            const auto second = find_solid(comma == std::string_view::npos ? "" : pair.substr(comma + 1));
            if (first && second && first != second) collision_.colliding_pairs->push_back(in_order(*first, *second));
        }
    }

    std::span<const phy::Solid> stored_;
    std::span<const Bone> bones_;
    const detail::Warner& warn_;
    std::map<std::string, int> bone_by_name_;
    std::vector<std::optional<std::size_t>> place_;  ///< Among the collision's solids, for each stored one.
    Collision collision_;
    int complaints_ = 0;
};

/// A point is inside if it is behind every face, which no point is of a flat hull.
bool encloses(const Hull& hull, const glm::vec3& point) noexcept {
    bool behind_any = false;
    for (std::size_t face = 0; face < hull.corners.size() / 3; ++face) {
        const detail::Probe::Corners corners = detail::triangle_of(hull.points, hull.corners, face);
        const float height = glm::dot(detail::Probe::across(corners), point - corners[0]);
        if (height > 0.0F) return false;
        behind_any = behind_any || height < 0.0F;
    }
    return behind_any;
}

/// In the hull's space. Only the hit's fraction and normal mean anything.
std::optional<Hit> enter_hull(const Hull& hull, const Segment& segment, float reach) noexcept {
    detail::Probe probe{segment, reach};
    if (!probe.meets(hull.bounds.min, hull.bounds.max)) return std::nullopt;
    if (encloses(hull, segment.start)) return Hit{.normal = unit(segment.start - segment.end, z_axis)};
    for (std::size_t face = 0; face < hull.corners.size() / 3; ++face)
        probe.test(face, detail::triangle_of(hull.points, hull.corners, face));
    return probe.hit();
}

}  // namespace

Collision describe_collision(const PhysicsImage& image, std::span<const Bone> bones, const detail::Warner& warn) {
    return CollisionReader{image, bones, warn}.read(
        detail::take(parse_key_values(image.text(), warn.file, warn.listener)));
}

std::optional<Hit> intersect_solids(std::span<const Solid> solids, std::span<const Transform> bones,
                                    const Transform& world, const Segment& segment) noexcept {
    std::optional<Hit> nearest;
    for (std::size_t index = 0; index < solids.size(); ++index) {
        const Solid& solid = solids[index];
        const Transform to_world = solid.bone < 0 ? world : world * bones[solid.bone], to_solid = inverse(to_world);
        const Segment local{to_solid * segment.start, to_solid * segment.end};
        if (!detail::is_finite(local.end - local.start)) continue;
        for (const Hull& hull : solid.hulls) {
            const std::optional<Hit> hit = enter_hull(hull, local, nearest ? nearest->fraction : 1.0F);
            if (!hit || (nearest && hit->fraction >= nearest->fraction)) continue;
            nearest = Hit{hit->fraction, segment.start + (segment.end - segment.start) * hit->fraction,
                          to_world.orientation * hit->normal, solid.bone, static_cast<int>(index)};
        }
    }
    return nearest;
}

}  // namespace runtime

bool Collision::collides(std::size_t solid, std::size_t other) const noexcept {
    const runtime::SolidPair pair = runtime::in_order(solid, other);
    if (solid == other || pair[1] >= solids.size()) return false;
    if (colliding_pairs) return std::binary_search(colliding_pairs->begin(), colliding_pairs->end(), pair);
    return std::none_of(joints.begin(), joints.end(),
                        [&](const Joint& joint) { return runtime::in_order(joint.parent, joint.child) == pair; });
}

}  // namespace mdlrt::source
