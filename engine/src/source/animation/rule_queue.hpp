// The IK rules that a frame's sequences ask for. Mixing only notes which sequences played; their rules are blended
// from the corners of each cell when the frame is solved, and the transforms that they carry only if they are used.
#pragma once

#include "source/animation/binder.hpp"

namespace mdlrt::source::runtime {

/// A sequence, as it was accumulated.
struct PlayedSequence {
    const BoundClip* clip = nullptr;
    Cell cell;
    float cycle = 0.0F;
    float weight = 0.0F;
};

/// Where a rule wants its foot, blended from the corners of a cell.
struct RuleTarget {
    Transform error;  ///< The foot, as seen from the rule's bone or pad.
    float height = 0.0F, floor = 0.0F, radius = 0.0F;
};

/// One rule of one sequence, at its cycle.
struct QueuedRule {
    const PlayedSequence* sequence = nullptr;
    const BoundRule* rule = nullptr;  ///< Of the first corner that has weight. It has a type.
    std::uint32_t number = 0;         ///< Among the sequence's rules.
    float cycle = 0.0F;               ///< Where its target is read.
    float level = 0.0F;               ///< Of its envelope.
    float hold = 0.0F;                ///< How firmly it latches: 0 until the envelope's peak, and then the level.

    [[nodiscard]] float strength() const noexcept { return level * sequence->weight; }
    /// For a self, ground or attachment rule.
    [[nodiscard]] RuleTarget target() const noexcept;
};

class RuleQueue {
public:
    /// Makes room for a frame of that many rules.
    void reserve(std::size_t rules);

    /// Notes the sequence's own rules, not its layers'.
    void add(const PlayedSequence& sequence);
    [[nodiscard]] std::span<const PlayedSequence> sequences() const noexcept { return sequences_; }
    /// The rules in force, limb by limb in the order of accumulation. Valid until the next call of any kind.
    [[nodiscard]] std::span<const QueuedRule> rules();
    void clear() noexcept { sequences_.clear(); }

private:
    std::vector<PlayedSequence> sequences_;
    std::vector<QueuedRule> rules_;
};

}  // namespace mdlrt::source::runtime
