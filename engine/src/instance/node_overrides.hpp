// The nodes that a host has taken in hand, and what that makes of their transforms.
#pragma once

#include "base/state_stream.hpp"

#include <mdlrt/engine/instance.hpp>

namespace mdlrt::detail {

struct NodeOverride {
    std::size_t node = 0;
    Transform transform;
    OverrideOptions options;

    /// Whether nothing is left of the node's own motion.
    [[nodiscard]] bool replaces() const noexcept {
        return !options.additive && options.weight >= 1.0F && options.moves && options.turns;
    }
    /// The node's transform relative to its parent. `animated` is that too, and `parent` is in model space.
    [[nodiscard]] Transform apply(const Transform& animated, const Transform& parent,
                                  const Transform& model_to_world) const noexcept;
};

class NodeOverrides {
public:
    void set(const NodeOverride& added);
    void remove(std::size_t node) noexcept;

    /// In order of node, so that a parent's comes before its children's.
    [[nodiscard]] std::span<const NodeOverride> all() const noexcept { return overrides_; }
    [[nodiscard]] bool empty() const noexcept { return overrides_.empty(); }
    /// Null if the node has none.
    [[nodiscard]] const NodeOverride* find(std::size_t node) const noexcept;

    void transfer(StateStream& stream, std::size_t node_count);

private:
    std::vector<NodeOverride> overrides_;
};

}  // namespace mdlrt::detail
