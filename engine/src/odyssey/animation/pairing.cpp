#include "odyssey/animation/pairing.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

/// A node with this number is never paired.
constexpr std::int16_t unnumbered = -1;

/// Starting at the live child's own place settles which of two equal numbers it gets.
const Node* find_partner(const Node& parent, std::size_t place, std::int16_t number, detail::Budget& budget) {
    const std::size_t count = parent.children.size();
    for (std::size_t step = 0; step < count && number != unnumbered; ++step) {
        budget.spend(1);
        const Node* const child = parent.children[(place + step) % count].get();
        if (child != nullptr && child->number == number) return child;
    }
    return nullptr;
}

}  // namespace

detail::Budget binding_budget(const Image& model, const Image& owner) noexcept {
    // Beyond a step for each byte of the two files: enough for any small one.
    constexpr std::uint64_t spare_steps = 1 << 22;
    return {spare_steps + model.content().size() + owner.content().size(),
            "past the limit on shared data: an animation has far more keys and nodes to bind than its file holds"};
}

/// The roots are partners. A node's partner is the child of its parent's partner that has its number, so a node with
/// none cuts off all below it. Nodes are in depth-first order, so one pass does it.
std::vector<Partner> pair_trees(const NodeTable& nodes, const Animation& animation, detail::Budget& budget) {
    const Node* const animation_root = nodes.image().header().animation_root.get();
    std::vector<Partner> partners(nodes.size());
    std::vector<std::size_t> children_seen(nodes.size());

    partners[0] = {animation.geometry.root.get(), animation_root == nullptr || animation_root == &nodes.record(0)};
    for (std::size_t index = 1; index < nodes.size(); ++index) {
        const int parent = nodes.infos()[index].parent;
        const Partner& above = partners[parent];
        if (above.node == nullptr) continue;
        const Node& live = nodes.record(index);
        const Node* const found = find_partner(*above.node, children_seen[parent]++, live.number, budget);
        partners[index] = {found, found != nullptr && (above.applies || &live == animation_root)};
    }
    return partners;
}

}  // namespace mdlrt::odyssey::runtime
