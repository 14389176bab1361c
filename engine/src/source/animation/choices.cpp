#include "source/animation/choices.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::source::runtime {
namespace {

/// A node table's entries are bytes, so no way through it is longer.
constexpr std::size_t most_steps = 255;

std::ptrdiff_t matches(const Sequence& sequence, std::span<const std::string_view> modifiers) noexcept {
    const auto own = sequence.activity_modifiers();
    return std::count_if(modifiers.begin(), modifiers.end(), [&](std::string_view wanted) {
        return std::any_of(own.begin(), own.end(), [&](const Name& each) { return same_name(each.name(), wanted); });
    });
}

/// A weight's sign says only whether the sequence is kept once it plays.
std::uint64_t weight_of(const Sequence& sequence) noexcept {
    return std::abs(std::int64_t{sequence.activity_weight});
}

/// Visits those of an activity's sequences that match the most modifiers.
template <class Visit>
void for_each_candidate(const VirtualModel& model, std::string_view activity,
                        std::span<const std::string_view> modifiers, Visit visit) {
    const auto found = std::find_if(model.activities.begin(), model.activities.end(),
                                    [&](const ActivityInfo& each) { return same_name(each.name, activity); });
    if (found == model.activities.end()) return;
    std::ptrdiff_t best = 0;
    for (const std::size_t clip : found->clips)
        best = std::max(best, matches(*model.sequences[clip].record, modifiers));
    for (const std::size_t clip : found->clips) {
        if (matches(*model.sequences[clip].record, modifiers) == best) visit(clip, *model.sequences[clip].record);
    }
}

int merged_node(const Merged<Sequence>& sequence, int node) noexcept {
    return node > 0 ? Group::lookup(sequence.group->nodes, node - 1) : none;
}

int entry_of(const Merged<Sequence>& sequence) noexcept {
    return merged_node(sequence, sequence->entry_node);
}

int exit_of(const Merged<Sequence>& sequence) noexcept {
    return merged_node(sequence, sequence->exit_node);
}

int next_node(const VirtualModel& model, int from, int goal) noexcept {
    const Header& header = model.file().header();
    if (header.includes.size() > 0) return goal;
    const std::size_t entry = static_cast<std::size_t>(from) * header.node_count + goal;
    return entry < header.transitions().size() ? header.transitions()[entry] - 1 : none;
}

std::optional<TransitionStep> step_between(const VirtualModel& model, int from, int to) noexcept {
    for (std::size_t clip = 0; clip < model.sequences.size(); ++clip) {
        const Merged<Sequence>& sequence = model.sequences[clip];
        if (entry_of(sequence) == from && exit_of(sequence) == to) return TransitionStep{clip, false};
        if (sequence->node_flags != 0 && exit_of(sequence) == from && entry_of(sequence) == to)
            return TransitionStep{clip, true};
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::size_t> choose_by_activity(const VirtualModel& model, std::string_view activity,
                                              std::span<const std::string_view> modifiers,
                                              std::optional<std::size_t> current, detail::Random& random) noexcept {
    // Each candidate takes the place of the one before with its share of the weight so far.
    std::optional<std::size_t> chosen;
    std::uint64_t total = 0;
    bool kept = false;
    for_each_candidate(model, activity, modifiers, [&](std::size_t clip, const Sequence& sequence) {
        if (kept) return;
        kept = clip == current && sequence.activity_weight < 0;
        const std::uint64_t weight = std::max<std::uint64_t>(weight_of(sequence), 1);
        total += weight;
        if (kept || random.next() % total < weight) chosen = clip;
    });
    return chosen;
}

std::optional<std::size_t> heaviest_of_activity(const VirtualModel& model, std::string_view activity,
                                                std::span<const std::string_view> modifiers) noexcept {
    std::optional<std::size_t> chosen;
    for_each_candidate(model, activity, modifiers, [&](std::size_t clip, const Sequence& sequence) {
        if (!chosen || weight_of(sequence) > weight_of(*model.sequences[*chosen].record)) chosen = clip;
    });
    return chosen;
}

std::vector<TransitionStep> find_transition(const VirtualModel& model, TransitionStep from, std::size_t goal) {
    const Merged<Sequence>& start = model.sequences[from.clip];
    const int destination = entry_of(model.sequences[goal]);
    int node = from.backwards ? entry_of(start) : exit_of(start);
    if (entry_of(start) == none || node == none || destination == none) return {};

    std::vector<TransitionStep> steps;
    while (node != destination) {
        if (steps.size() == most_steps) return {};  // The table goes round in a circle.
        const int next = next_node(model, node, destination);
        const std::optional<TransitionStep> step = next == none ? std::nullopt : step_between(model, node, next);
        if (!step) break;
        steps.push_back(*step);
        node = next;
    }
    return steps;
}

}  // namespace mdlrt::source::runtime
