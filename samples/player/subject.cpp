// Models hide a part by fading it, shrinking it to nothing, or moving it tens of metres away. So the triangles that can
// be seen are sorted into groups, with wide gaps between them. The group with the most to show near the model's origin
// is the subject, and takes in the others that are near for its size.
#include "player/subject.hpp"

#include <mdlrt/engine/parts.hpp>

#include <glm/geometric.hpp>

namespace mdlrt::player {
namespace {

/// In metres: more than lies between a pair of gloves.
constexpr float least_gap = 2.5F;
/// A group is parked if it is also farther from the subject than this many of the subject's radii.
constexpr float parked_radii = 4.0F;
/// If no group has this share of the whole, the model is a scatter of things, and all of it is the subject.
constexpr float least_share = 0.3F;
constexpr float faintest = 0.02F;

struct Clump {
    Bounds box;
    float area = 0.0F;

    void add(const Clump& other) {
        box.add(other.box);
        area += other.area;
    }
};

float area_of(std::span<const Clump> clumps) {
    float area = 0.0F;
    for (const Clump& each : clumps)
        area += each.area;
    return area;
}

float gap_between(const Bounds& a, const Bounds& b) {
    return glm::length(glm::max(glm::max(a.min - b.max, b.min - a.max), 0.0F));
}

/// Hands `visit` the corners of each triangle, in the world.
template <class Visit>
void for_each_triangle(const DrawList& list, const DrawItem& item, Visit&& visit) {
    std::vector<StreamVertex> vertices(list.skin(item, {}));
    list.skin(item, vertices);
    const std::size_t corners = item.geometry != nullptr ? item.indices.count : vertices.size();
    const auto corner = [&](std::size_t index) -> const StreamVertex& {
        return vertices.at(item.geometry != nullptr ? item.geometry->indices[item.indices.first + index] : index);
    };
    for (std::size_t first = 0; first + 2 < corners; first += 3)
        visit(corner(first), corner(first + 1), corner(first + 2));
}

/// Triangles that follow one another and lie close together make one clump, so that there are few.
void add_triangles(const DrawList& list, const DrawItem& item, float gap, std::vector<Clump>& clumps) {
    for_each_triangle(list, item, [&](const StreamVertex& a, const StreamVertex& b, const StreamVertex& c) {
        const Clump triangle{{glm::min(glm::min(a.position, b.position), c.position),
                              glm::max(glm::max(a.position, b.position), c.position)},
                             glm::length(glm::cross(b.position - a.position, c.position - a.position))};
        const float alpha = item.material.colour.a * std::max({a.colour.a, b.colour.a, c.colour.a});
        if (!(alpha > faintest && triangle.area > 0.0F && std::isfinite(triangle.area))) return;
        if (clumps.empty() || gap_between(clumps.back().box, triangle.box) > gap) clumps.emplace_back();
        clumps.back().add(triangle);
    });
}

/// Cuts at every gap along this axis, and each part along the later axes.
void add_groups(std::span<Clump> clumps, int axis, float gap, std::vector<Clump>& groups) {
    std::sort(clumps.begin(), clumps.end(),
              [&](const Clump& a, const Clump& b) { return a.box.min[axis] < b.box.min[axis]; });
    while (!clumps.empty()) {
        Clump group = clumps.front();
        std::size_t count = 1;
        for (; count < clumps.size() && clumps[count].box.min[axis] - group.box.max[axis] <= gap; ++count)
            group.add(clumps[count]);
        if (axis + 1 < glm::vec3::length())
            add_groups(clumps.first(count), axis + 1, gap, groups);
        else
            groups.push_back(group);
        clumps = clumps.subspan(count);
    }
}

Bounds main_part(std::vector<Clump> groups, const glm::vec3& origin) {
    const auto claim = [&](const Clump& group) {
        return group.area / (1.0F + gap_between(group.box, {origin, origin}) / group.box.radius());
    };
    const Clump strongest = *std::max_element(groups.begin(), groups.end(),
                                              [&](const Clump& a, const Clump& b) { return claim(a) < claim(b); });
    float claims = 0.0F;
    for (const Clump& group : groups)
        claims += claim(group);
    const bool scattered = claim(strongest) < least_share * claims;

    std::sort(groups.begin(), groups.end(), [&](const Clump& a, const Clump& b) {
        return gap_between(a.box, strongest.box) < gap_between(b.box, strongest.box);
    });
    Bounds subject = strongest.box;
    for (const Clump& group : groups)
        if (scattered || gap_between(group.box, subject) <= parked_radii * subject.radius()) subject.add(group.box);
    return subject;
}

Bounds drawn_part(Instance& instance) {
    // A stunt carries a body far from its model's origin.
    const Transform place = instance.hook(stunt_root).value_or(instance.transform());
    DrawList list;
    instance.collect({.position = place.position}, list);
    const float gap = least_gap / change_of_axes(*instance.model()).scale;

    std::vector<Clump> clumps, particles, groups;
    for (const DrawItem& item : list.items) {
        const bool is_particle = item.pass == Pass::particles || item.pass == Pass::additive_particles;
        if (item.pass != Pass::flares) add_triangles(list, item, gap, is_particle ? particles : clumps);
    }
    if (clumps.empty()) return instance.bounds();
    // Sparks fly far, and fall for ever. Particles count only where there is more of them to see than of the meshes.
    if (area_of(particles) > area_of(clumps)) clumps.insert(clumps.end(), particles.begin(), particles.end());
    add_groups(clumps, 0, gap, groups);
    return main_part(std::move(groups), place.position);
}

/// Leaves out the nodes that stay at the origin while the body is elsewhere.
Bounds body_joints(const Instance& stunt) {
    Bounds joints;
    for (const Transform& node : stunt.pose().subspan(stunt.model()->find_node(stunt_root).value_or(0)))
        joints.add(node.position);
    return joints;
}

}  // namespace

Bounds subject_of(Scene& scene) {
    Bounds subject;
    for (Performer& each : scene.cast)
        if (each.in_shot()) subject.add(drawn_part(each.body));
    if (Instance* const first = scene.actor(); first != nullptr && !scene.is_cutscene) {
        // A stunt model shows its skeleton.
        const Bounds one = is_stunt_model(*first->model()) ? body_joints(*first) : drawn_part(*first);
        for (const Instance& each : scene.actors)
            subject.add(Transform{each.transform().position} * one);
    }
    return subject.empty() ? scene.bounds() : subject;
}

bool shows_only_backs(Instance& instance, const glm::vec3& eye) {
    DrawList list;
    instance.collect({.position = eye}, list);
    for (const DrawItem& item : list.items) {
        bool faces_eye = item.material.two_sided;
        for_each_triangle(list, item, [&](const StreamVertex& a, const StreamVertex& b, const StreamVertex& c) {
            faces_eye |=
                glm::dot(glm::cross(b.position - a.position, c.position - a.position), eye - a.position) > 0.0F;
        });
        if (faces_eye) return false;
    }
    return !list.items.empty();
}

}  // namespace mdlrt::player
