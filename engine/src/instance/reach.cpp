// The sphere about an instance's origin that it cannot leave: its actor's reach, with what the host has added.
#include "base/random.hpp"
#include "instance/state.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace mdlrt {
namespace {

/// For rounding, and for orientations that are a little off unit length.
constexpr float margin = 1.02F;
/// Stands for "anywhere", and can still be multiplied by a camera's planes.
constexpr float farthest = 1e18F;

/// An override can take a node, with all below it, as far again as its own transform goes.
detail::Reach overridden(detail::Reach reach, const detail::NodeOverride& held, const Transform& world) noexcept {
    Transform change = held.transform;
    if (held.options.space == OverrideOptions::Space::world) {
        change =
            held.options.additive ? Transform{change.position / world.scale, change.scale} : inverse(world) * change;
    }
    const float growth = std::max(std::abs(change.scale), 1.0F);
    const float distance = glm::length(change.position) * reach.scale;
    return {(reach.nodes + distance) * growth, (reach.surface + distance) * growth, reach.scale * growth,
            reach.in_world};
}

}  // namespace

// Layers are rewritten far more often than their clips change, so the actor is asked again only for other clips.
float detail::InstanceState::radius(float scale) {
    std::uint64_t clips_played = 0;
    for (const LayerState& layer : layers.all())
        clips_played += Random{layer.clip}.next();
    if (std::exchange(reach_is_for, clips_played) != clips_played || !own_reach) own_reach = actor->reach();

    Reach reach = *own_reach;
    for (const NodeOverride& held : overrides.all())
        reach = overridden(reach, held, world);
    float radius = reach.surface * scale + reach.in_world;
    for (const Attachment& attachment : attachments) {
        const float hook_scale = attachment.hook.merges_bones ? scale * reach.scale : 1.0F;
        const float child_scale = hook_scale * std::abs(attachment.offset.scale);
        const float hook = reach.nodes * (attachment.hook.merges_bones ? std::max(scale, child_scale) : scale);
        raise_to(radius,
                 hook + hook_scale * glm::length(attachment.offset.position) + attachment.state().radius(child_scale));
    }
    return radius;
}

Bounds Instance::reach() {
    const float radius = margin * state_->radius(std::abs(transform().scale));
    const float finite = radius < farthest ? radius : farthest;
    return {transform().position - finite, transform().position + finite};
}

}  // namespace mdlrt
