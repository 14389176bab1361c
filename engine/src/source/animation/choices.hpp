// Choosing sequences as the game does: by activity, and by the transition graph.
#pragma once

#include "base/random.hpp"
#include "source/model/virtual_model.hpp"

namespace mdlrt::source::runtime {

/// Draws one of an activity's sequences by weight, from those that match the most modifiers. One of negative weight
/// that is `current` is kept. Empty if there is no such activity.
std::optional<std::size_t> choose_by_activity(const VirtualModel& model, std::string_view activity,
                                              std::span<const std::string_view> modifiers,
                                              std::optional<std::size_t> current, detail::Random& random) noexcept;

/// The first of the greatest weight among those that it would draw from.
std::optional<std::size_t> heaviest_of_activity(const VirtualModel& model, std::string_view activity,
                                                std::span<const std::string_view> modifiers) noexcept;

struct TransitionStep {
    std::size_t clip = 0;
    bool backwards = false;
};

/// The sequences to play between two, neither of them included.
std::vector<TransitionStep> find_transition(const VirtualModel& model, TransitionStep from, std::size_t goal);

}  // namespace mdlrt::source::runtime
