// Pairs a model's nodes with an animation's, as the game does: down both trees together, by node number.
#pragma once

#include "odyssey/model/node_table.hpp"

#include <mdlrt/internal/budget.hpp>

namespace mdlrt::odyssey::runtime {

struct Partner {
    const Node* node = nullptr;  ///< In the animation; null if the walk finds none.
    bool applies = false;        ///< It has a partner, and lies at or below the model's animation root.
};

/// For pairing and binding one animation, which lies in `owner`, with `model`.
detail::Budget binding_budget(const Image& model, const Image& owner) noexcept;

/// The partner of each of the model's nodes. Throws an `Error` when the budget runs out.
std::vector<Partner> pair_trees(const NodeTable& nodes, const Animation& animation, detail::Budget& budget);

}  // namespace mdlrt::odyssey::runtime
