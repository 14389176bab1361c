// Binds a model's sequences, each once and only when it is first played. What is bound never changes or moves.
#pragma once

#include "source/animation/blend_grid.hpp"
#include "source/animation/bound_animation.hpp"

#include <set>

namespace mdlrt::source::runtime {

struct BoundClip;

struct BoundAutolayer {
    const BoundClip* sequence = nullptr;
    std::uint32_t flags = 0;
    Ramp ramp;
    int parameter = none;
};

struct Marker {
    float cycle = 0.0F;
    const Event* record = nullptr;
};

/// An animation that does not move, decoded once for all who play it.
struct Still {
    LocalPose pose;
    bool is_identity = false;  ///< As a delta it changes nothing, like the middle of most aiming blends.
};

/// A sequence, with all that playing it needs.
struct BoundClip {
    std::size_t clip = 0;
    Merged<Sequence> record;
    std::uint32_t flags = 0;
    BlendGrid grid;
    std::vector<const BoundAnimation*> animations;  ///< By place in the grid.
    std::vector<const Still*> stills;               ///< Likewise; null for an animation that moves.
    BoneValues weights;                             ///< On the model's bones.
    bool replaces_all = false;                      ///< At full weight, nothing shows of the pose beneath.
    bool is_timeless = false;                       ///< Nothing in it depends on the cycle.
    bool has_self_rules = false;                    ///< Its other IK rules need a world.
    int cycle_parameter = none;
    std::vector<BoundAutolayer> layers;
    std::vector<FootLock> locks;
    std::vector<Marker> markers;  ///< In order of cycle.

    // Of this sequence and all its layers together.
    std::size_t tree_size = 1;
    std::size_t tree_depth = 1;
    std::size_t tree_local_depth = 1;  ///< Counting only local layers, each level of which needs a pose of its own.
    std::size_t tree_rules = 0;
    std::uint64_t tree_work = 0;

    /// The grid is not empty.
    [[nodiscard]] const BoundAnimation& animation_at(const Cell& cell, int corner) const noexcept {
        return *animations[grid.place(cell, corner)];
    }
};

/// The most sequences that one may bring into play, itself included, and how deeply they may nest.
inline constexpr std::size_t most_layers = 256, most_layer_depth = 16;

/// The sequence's events, in order of cycle.
std::vector<Marker> markers_of(const Sequence& sequence);

class Binder {
public:
    /// Borrows both.
    Binder(const detail::FileCache& cache, const VirtualModel& model) noexcept : cache_(cache), model_(model) {}

    /// Throws an `Error`. An autolayer whose .ani is missing is left out, with a warning. Safe from any thread.
    const BoundClip& bind(std::size_t clip);
    [[nodiscard]] std::size_t bytes() const noexcept;

private:
    const BoundClip& bind(std::size_t clip, std::vector<std::size_t>& path);
    void bind_grid(BoundClip& sequence);
    const BoundClip* bind_layer(std::size_t clip, std::vector<std::size_t>& path);
    void bind_layers(BoundClip& sequence, std::vector<std::size_t>& path);
    const BoundAnimation& animation(std::size_t index);
    const Still& still(const BoundAnimation& animation, const Group& player);
    [[noreturn]] void refuse(ErrorCode code, std::size_t clip, std::string_view why) const;

    const detail::FileCache& cache_;
    const VirtualModel& model_;

    mutable std::mutex mutex_;
    std::map<std::size_t, BoundClip> sequences_;
    std::map<std::size_t, Result<BoundAnimation>> animations_;
    /// The file of the sequence that plays a still gives the bones that it leaves out.
    std::map<std::pair<const BoundAnimation*, const Group*>, Still> stills_;
    std::set<std::size_t> postponed_;  ///< Animations whose .ani was missing.
    std::map<const Group*, std::uint64_t> work_;
};

}  // namespace mdlrt::source::runtime
