#include "source/animation/rule_queue.hpp"

#include <cassert>

namespace mdlrt::source::runtime {
namespace {

/// Envelopes leave out their end, but a rule that lasts to the end of a sequence holds on its last frame.
constexpr float last_rule_cycle = 0.9999F;
/// A ground rule that covers more of a loop than this is kept, faintly, for the rest of it.
constexpr float lasting_footfall = 0.75F;
/// A corner whose own envelope is below this has no say in a target.
constexpr float faintest_corner = 0.0001F;
constexpr float half_lap = 0.5F;

/// Calls `visit(animation, weight)` for each corner that has weight.
template <class Visit>
void for_each_corner(const PlayedSequence& sequence, Visit visit) {
    for (int corner = 0; corner < Cell::corners; ++corner) {
        if (const float weight = sequence.cell.weight(corner); weight > 0.0F)
            visit(sequence.clip->animation_at(sequence.cell, corner), weight);
    }
}

/// 0 unless the corners agree.
std::size_t rule_count(const PlayedSequence& sequence) noexcept {
    const std::size_t count = sequence.clip->animation_at(sequence.cell, 0).rules.size();
    bool agreed = true;
    for_each_corner(sequence, [&](const BoundAnimation& corner, float) { agreed &= corner.rules.size() == count; });
    return agreed ? count : 0;
}

bool has_target(IkRuleType type) noexcept {
    return type != IkRuleType::release && type != IkRuleType::unlatch;
}

bool shapes_target(const BoundRule& corner, float cycle) noexcept {
    if (!corner.type || !has_target(*corner.type)) return false;
    return corner.type == IkRuleType::ground || smooth(corner.ramp.at(corner.ramp.unwrap(cycle))) >= faintest_corner;
}

/// The same footfall can be written as late in one lap or as early in the next, so corners are brought together first.
Ramp mean_ramp(const PlayedSequence& sequence, std::size_t number, const Ramp& first) noexcept {
    Ramp mean;
    for_each_corner(sequence, [&](const BoundAnimation& corner, float weight) {
        const Ramp& own = corner.rules[number].ramp;
        const float gap = own.start - first.start;
        const Ramp near = own.shifted(gap > half_lap ? -1.0F : gap < -half_lap ? 1.0F : 0.0F);
        mean = {mean.start + near.start * weight, mean.peak + near.peak * weight, mean.tail + near.tail * weight,
                mean.end + near.end * weight};
    });
    return mean.shifted(mean.start > 1.0F ? -1.0F : mean.start < 0.0F ? 1.0F : 0.0F);
}

/// Empty if the rule is not in force.
std::optional<QueuedRule> blend_rule(const PlayedSequence& sequence, std::uint32_t number) noexcept {
    QueuedRule queued{&sequence, nullptr, number, std::min(sequence.cycle, last_rule_cycle)};
    for_each_corner(sequence, [&](const BoundAnimation& corner, float) {
        if (queued.rule == nullptr) queued.rule = &corner.rules[number];
    });
    assert(queued.rule != nullptr && "a cell's weights add up to 1");
    if (!queued.rule->type) return std::nullopt;

    const Ramp ramp = mean_ramp(sequence, number, queued.rule->ramp);
    const float cycle = ramp.unwrap(queued.cycle);
    queued.level = smooth(ramp.at(cycle));
    queued.hold = cycle >= ramp.peak ? queued.level : 0.0F;
    if (queued.level <= negligible) {
        const bool loops = (sequence.clip->animation_at(sequence.cell, 0).flags & clip_flag::looping) != 0;
        if (queued.rule->type != IkRuleType::ground || !loops || ramp.end - ramp.start <= lasting_footfall)
            return std::nullopt;
        queued.level = negligible;
        queued.cycle = ramp.end - negligible;
    }

    bool usable = !has_target(*queued.rule->type);
    for_each_corner(sequence, [&](const BoundAnimation& corner, float) {
        usable = usable || shapes_target(corner.rules[number], queued.cycle);
    });
    return usable ? std::optional{queued} : std::nullopt;
}

}  // namespace

RuleTarget QueuedRule::target() const noexcept {
    RuleTarget mean;
    glm::quat rotations{0.0F, glm::vec3{0.0F}};
    float total = 0.0F;
    for_each_corner(*sequence, [&](const BoundAnimation& corner, float weight) {
        const BoundRule& own = corner.rules[number];
        mean.height += own.height * weight;
        mean.floor += own.floor * weight;
        mean.radius += own.radius * weight;
        if (!shapes_target(own, cycle)) return;
        const float cycles_in = std::min(own.ramp.unwrap(cycle), own.ramp.end) - own.ramp.start;
        const Transform error = own.errors.at(static_cast<float>(corner.frames - 1) * cycles_in);
        mean.error.position += error.position * weight;
        rotations += error.orientation * (glm::dot(rotations, error.orientation) < 0.0F ? -weight : weight);
        total += weight;
    });
    assert(total > 0.0F && "a rule that no corner shapes is not queued");
    mean.error = rigid(mean.error.position / total, unit(rotations));
    return mean;
}

void RuleQueue::reserve(std::size_t rules) {
    sequences_.reserve(rules);
    rules_.reserve(rules);
}

void RuleQueue::add(const PlayedSequence& sequence) {
    if (rule_count(sequence) > 0) sequences_.push_back(sequence);
}

std::span<const QueuedRule> RuleQueue::rules() {
    rules_.clear();
    for (const PlayedSequence& sequence : sequences_) {
        for (std::uint32_t number = 0, count = static_cast<std::uint32_t>(rule_count(sequence)); number < count;
             ++number) {
            if (const std::optional<QueuedRule> rule = blend_rule(sequence, number)) rules_.push_back(*rule);
        }
    }
    std::sort(rules_.begin(), rules_.end(), [](const QueuedRule& a, const QueuedRule& b) {
        return std::tie(a.rule->limb, a.sequence, a.number) < std::tie(b.rule->limb, b.sequence, b.number);
    });

    // A rule at full strength hides the earlier ones of its limb, and a release then has nothing left to undo.
    std::size_t kept = 0;
    for (const QueuedRule& queued : rules_) {
        const bool hides = queued.strength() > 1.0F - negligible && queued.rule->type != IkRuleType::unlatch;
        while (hides && kept > 0 && rules_[kept - 1].rule->limb == queued.rule->limb)
            --kept;
        if (!hides || queued.rule->type != IkRuleType::release) rules_[kept++] = queued;
    }
    return std::span{rules_}.first(kept);
}

}  // namespace mdlrt::source::runtime
