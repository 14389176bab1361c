// Accumulates one sequence onto a local pose: it blends the corners of the grid's cell, merges the result in by the
// sequence's weights, and then does the same for each autolayer, all inside the sequence's IK locks.
// A player holds only cursors, which are caches. It never allocates once it is made.
#pragma once

#include "source/animation/binder.hpp"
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
    /// A cell is blended as two triangles.
    static constexpr std::size_t most_corners = 3;

    /// What a sequence gives a layer.
    struct Share {
        float cycle, weight;
    };

    static std::optional<Share> share_of(const BoundAutolayer& layer, const MixContext& context, Share parent) noexcept;
    void accumulate(MixContext& context, Share share, std::size_t depth, LocalPose& pose) noexcept;
    void accumulate_layers(MixContext& context, bool local, Share parent, std::size_t depth, LocalPose& pose) noexcept;
    void accumulate_own(MixContext& context, const Cell& cell, float cycle, Share share, std::size_t depth,
                        LocalPose& pose) noexcept;
    void merge_in(const MixContext& context, const LocalPose& own, float weight, LocalPose& pose) const noexcept;
    float own_cycle(const MixContext& context, const Cell& cell, float given) const noexcept;
    const LocalPose* blend_cell(MixContext& context, const Cell& cell, float cycle, LocalPose& room) noexcept;
    const LocalPose& sample(const MixContext& context, std::size_t place, float cycle, LocalPose& room) noexcept;
    KeyCursor& cursor_for(const BoundAnimation& animation) noexcept;
    [[nodiscard]] bool is_empty(const Cell& cell, int corner) const noexcept;

    const BoundClip* sequence_;
    bool is_plain_;  ///< It is one animation of the whole skeleton.
    bool adds_;      ///< It is a plain delta, so an identity changes nothing.
    bool is_layer_ = false;
    std::vector<KeyCursor> cursors_;                          ///< One for each moving animation of a blend.
    std::array<std::uint8_t, most_corners> recent_{0, 1, 2};  ///< The cursors, from the last used to the first.
    std::vector<SequencePlayer> layers_;
    FootLocks locks_;
};

}  // namespace mdlrt::source::runtime
