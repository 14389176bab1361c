#include "odyssey/draw/reach.hpp"

#include "odyssey/draw/blade.hpp"

#include <glm/geometric.hpp>

#include <numbers>

namespace mdlrt::odyssey::runtime {
namespace {

using detail::farthest_in, detail::raise_to;

/// How much longer a vector can get when it is turned by an orientation of that squared length.
float stretch_of(float norm) noexcept {
    return 2.0F * norm - 1.0F;
}

/// Of a part that is no skin, from its node.
float radius_of(const Part& part) noexcept {
    float radius = farthest_in(part.mesh->bounds);
    if (part.kind == Part::Kind::blade) return 3.0F * radius;  // A trail's edge is moved out by the blade's width.
    if (!part.springs) return radius;
    float stray = 0.0F;
    for (const Springs::Group& group : part.springs->groups)
        raise_to(stray, *std::max_element(std::begin(group.reach), std::end(group.reach)));
    return radius + std::numbers::sqrt3_v<float> * stray;
}

}  // namespace

ReachFinder::ReachFinder(const DrawData& data, std::span<const Transform> nodes) : data_(data), extents_(nodes.size()) {
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        const glm::quat& turn = nodes[node].orientation;
        add({node, 0, Property::position}, {nodes[node].position, 0.0F});
        add({node, 0, Property::scale}, glm::vec4{nodes[node].scale});
        add({node, 0, Property::orientation}, {turn.x, turn.y, turn.z, turn.w});
    }
}

void ReachFinder::add(const Target& target, const glm::vec4& value) noexcept {
    if (target.property == Property::values) return;
    Extent& extent = extents_[target.index];
    if (target.property == Property::position) raise_to(extent.distance, glm::length(glm::vec3{value}));
    if (target.property == Property::orientation) raise_to(extent.norm, glm::dot(value, value));
    if (target.property != Property::scale) return;
    raise_to(extent.scale, std::abs(value.x));
    scales_ = scales_ || value.x != 1.0F;
}

/// A Bezier curve stays within its keys and the ends of their handles.
void ReachFinder::add(const Track& track, float position_scale) noexcept {
    if (track.target.property == Property::values) return;
    const std::size_t width = track.target.width, points = track.bezier && width != 4 ? 3 : 1;
    for (std::size_t row = 0; row < track.last + 2; ++row) {
        const F32* const key = track.values + row * points * width;
        for (std::size_t point = 0; point < points; ++point) {
            glm::vec4 value{0.0F};
            for (std::size_t axis = 0; axis < width; ++axis)
                value[static_cast<int>(axis)] = key[axis] + (point != 0 ? key[point * width + axis].get() : 0.0F);
            const bool moves = track.target.property == Property::position;
            add(track.target, moves ? glm::vec4{track.origin, 0.0F} + position_scale * value : value);
        }
    }
}

void ReachFinder::add(const BoundClip& clip) noexcept {
    for (const Constant& constant : clip.constants)
        add(constant.target, constant.value);
    // Packed orientations always have unit length.
    for (const std::vector<Track>* const tracks : {&clip.rotations.tracks, &clip.others}) {
        for (const Track& track : *tracks)
            add(track, clip.position_scale);
    }
}

detail::Reach ReachFinder::finish() noexcept {
    for (const Joint joint : data_.skeleton.joints) {
        const Extent& parent = extents_[joint.parent];
        Extent& own = extents_[joint.node];
        own = {parent.distance + parent.scale * stretch_of(parent.norm) * own.distance, parent.scale * own.scale,
               parent.norm * own.norm};
    }
    const auto growth_of = [&](std::size_t node) { return extents_[node].scale * stretch_of(extents_[node].norm); };
    detail::Reach reach;
    for (std::size_t node = 0; node < extents_.size(); ++node) {
        raise_to(reach.nodes, extents_[node].distance);
        raise_to(reach.scale, growth_of(node));
    }

    reach.surface = reach.nodes;
    for (const Part& part : data_.parts) {
        if (part.kind == Part::Kind::animated) return detail::Reach::unbounded();
        if (part.kind == Part::Kind::blade) reach.in_world = Blade::longest_swing;
        const float own_node = extents_[part.node].distance;
        if (part.kind != Part::Kind::skin) {
            raise_to(reach.surface, own_node + growth_of(part.node) * radius_of(part));
            continue;
        }
        part.mesh->bone_boxes.for_each([&](std::size_t bone, const Bounds& box) {
            const float from_origin = extents_[bone].distance + growth_of(bone) * farthest_in(box);
            // A skin follows its bones as if they had no scale, and the result is then scaled about its own node.
            raise_to(reach.surface, scales_ ? own_node + growth_of(part.node) * (own_node + from_origin) : from_origin);
        });
    }
    return reach;
}

}  // namespace mdlrt::odyssey::runtime
