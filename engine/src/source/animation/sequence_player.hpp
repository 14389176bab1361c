// Accumulates one sequence, with its autolayers, onto a local pose. Holds only cursors; it never allocates once made.
#pragma once

#include "source/animation/key_cursor.hpp"
#include "source/animation/limb_solver.hpp"
#include "source/animation/rule_queue.hpp"

namespace mdlrt::source::runtime {

/// What all the sequences of one sampler or instance share.
struct MixContext {
    /// With the parameters at their initial values. Borrows both.
    MixContext(const VirtualModel& merged, const Skeleton& bones);

    /// Makes the room that a sequence needs.
    void prepare(const BoundClip& sequence);
    /// Throws an `Error` for an unknown name or a NaN.
    void set_parameter(std::string_view name, float value);

    const VirtualModel& model;
    const Skeleton& skeleton;
    std::vector<float> parameters;
    double clock = 0.0;              ///< Seconds, for sequences that run in real time.
    RuleQueue* ik = nullptr;         ///< Null turns off all IK, locks too.
    std::vector<LocalPose> scratch;  ///< One for a blend's second animation, then one for each depth of local layers.
};

class SequencePlayer {
public:
    /// Borrows `sequence`.
    SequencePlayer(const BoundClip& sequence, MixContext& context);

    [[nodiscard]] const BoundClip& sequence() const noexcept { return *sequence_; }
    /// `cycle` is from 0 to 1.
    void accumulate(MixContext& context, float cycle, float weight, LocalPose& pose) noexcept {
        accumulate(context, {cycle, weight}, 1, pose);
    }
    /// The same at full weight, onto the rest pose.
    void start(MixContext& context, float cycle, LocalPose& pose) noexcept;

private:
    struct Share {
        float cycle, weight;
    };

    static std::optional<Share> share_of(const BoundAutolayer& layer, const MixContext& context, Share parent) noexcept;
    void accumulate(MixContext& context, Share share, std::size_t depth, LocalPose& pose) noexcept;
    void accumulate_layers(MixContext& context, bool local, Share parent, std::size_t depth, LocalPose& pose) noexcept;
    void merge_in(const MixContext& context, const LocalPose& own, float weight, LocalPose& pose) const noexcept;
    float own_cycle(const MixContext& context, const Cell& cell, float given) const noexcept;
    bool blend_cell(MixContext& context, const Cell& cell, float cycle, LocalPose& out) noexcept;
    void sample(const MixContext& context, const Cell& cell, int corner, float cycle, LocalPose& out) noexcept;
    [[nodiscard]] bool is_empty(const Cell& cell, int corner) const noexcept;

    const BoundClip* sequence_;
    bool is_plain_;
    bool is_layer_ = false;
    std::vector<KeyCursor> cursors_;  ///< Neighbours in the grid have different ones.
    std::vector<SequencePlayer> layers_;
    FootLocks locks_;
};

}  // namespace mdlrt::source::runtime
