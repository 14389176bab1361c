#include "instance/node_overrides.hpp"

#include "base/blending.hpp"

#include <glm/ext/quaternion_geometric.hpp>

#include <algorithm>

namespace mdlrt::detail {
namespace {

using Space = OverrideOptions::Space;

constexpr auto node_before = [](const NodeOverride& each, std::size_t node) { return each.node < node; };

}  // namespace

// The animated transform is taken into the override's space, changed there, and brought back under its parent.
Transform NodeOverride::apply(const Transform& animated, const Transform& parent,
                              const Transform& model_to_world) const noexcept {
    const auto wholly_changed = [&](const Transform& present) {
        if (!options.additive) return options.weight >= 1.0F ? transform : mix(present, transform, options.weight);
        const Transform change = mix(Transform{}, transform, options.weight);
        return Transform{present.position + change.position, present.scale * change.scale,
                         change.orientation * present.orientation};
    };
    const auto changed = [&](const Transform& present) {
        const Transform whole = wholly_changed(present);
        return Transform{(options.moves ? whole : present).position, (options.scales ? whole : present).scale,
                         (options.turns ? whole : present).orientation};
    };
    if (options.space == Space::local) return changed(animated);

    // Animation leaves an orientation a little off unit length, and `inverse` takes it to be exact.
    const Transform to_space = options.space == Space::world ? model_to_world * parent : parent;
    if (to_space.scale == 0.0F) return animated;
    return inverse({to_space.position, to_space.scale, glm::normalize(to_space.orientation)}) *
           changed(to_space * animated);
}

void NodeOverrides::set(const NodeOverride& added) {
    const auto place = std::lower_bound(overrides_.begin(), overrides_.end(), added.node, node_before);
    if (place != overrides_.end() && place->node == added.node)
        *place = added;
    else
        overrides_.insert(place, added);
}

void NodeOverrides::remove(std::size_t node) noexcept {
    std::erase_if(overrides_, [&](const NodeOverride& each) { return each.node == node; });
}

const NodeOverride* NodeOverrides::find(std::size_t node) const noexcept {
    const auto place = std::lower_bound(overrides_.begin(), overrides_.end(), node, node_before);
    return place != overrides_.end() && place->node == node ? &*place : nullptr;
}

void NodeOverrides::transfer(StateStream& stream, std::size_t node_count) {
    overrides_.resize(stream.length(overrides_.size(), node_count));
    std::size_t lowest = 0;
    for (NodeOverride& each : overrides_) {
        stream.index(each.node, node_count);
        stream.require(each.node >= lowest, "its overrides are out of order");
        lowest = each.node + 1;
        stream(each.transform);
        stream.choice(each.options.space, Space::world);
        stream.within(each.options.weight, 0.0F, 1.0F);
        stream(each.options.additive, each.options.moves, each.options.turns, each.options.scales);
    }
}

}  // namespace mdlrt::detail
