// One level of detail of an instance: the pose that lasts from tick to tick, and what is shown of it in model space.
#pragma once

#include "instance/node_overrides.hpp"
#include "odyssey/animation/mixer.hpp"
#include "odyssey/pose/look.hpp"

namespace mdlrt::odyssey::runtime {

/// What is laid over the lasting pose for showing, and leaves no trace in it. Nodes are the base model's.
struct Adjustments {
    float tick_fraction = 0.0F;  ///< Not 0: the pose is this far on towards that of the next tick.
    const Look& look;
    const detail::NodeOverrides& overrides;
    const Transform& world;
};

class Poser {
public:
    /// `level` is its place among the instance's posers, of which the first is of `base`. Borrows `skeleton`.
    Poser(const NodeTable& nodes, const Skeleton& skeleton, const NodeTable& base, std::size_t level);

    /// For each node, the base model's of the same name or an index out of range. Empty in the base poser.
    std::span<const std::size_t> base_nodes() const noexcept { return base_nodes_; }
    void prefetch() const noexcept {
        detail::prefetch(lasting_.nodes);
        detail::prefetch(pose_);
    }

    /// Must come before a clip is mixed in. Most characters' clips drive only transforms, and until one drives more,
    /// the other values are the skeleton's own.
    void prepare_for(const BoundClip& clip);
    /// Mixes the layers into the lasting pose. Nodes deeper than `depth` keep still.
    void commit(const Mixer& mixer, std::uint32_t depth) noexcept;
    /// Brings `pose` and `local` up to date.
    void show(const Mixer& mixer, std::uint32_t depth, const Adjustments& adjustments) noexcept;

    /// In model space.
    std::span<const Transform> pose() const noexcept { return pose_; }
    std::span<const Transform> lasting_nodes() const noexcept { return lasting_.nodes; }
    /// For its `values`.
    const LocalPose& local() const noexcept {
        return lasting_.values.empty() ? skeleton_->rest : adjusted_ ? shown_ : lasting_;
    }
    std::span<const float> values_of(std::size_t node) const noexcept { return skeleton_->values_of(node, local()); }
    /// A controller's value in the lasting pose, to set as a clip would. Only the first call allocates.
    float& lasting_value(std::size_t node, std::size_t slot);

    void transfer(detail::StateStream& stream);

private:
    std::size_t base_node(std::size_t node) const noexcept { return base_nodes_.empty() ? node : base_nodes_[node]; }
    void own_values();
    void transfer_values(detail::StateStream& stream, LocalPose& pose);
    void show_adjusted(const Mixer& mixer, std::uint32_t depth, const Adjustments& adjustments) noexcept;
    void compose_adjusted(const Adjustments& adjustments) noexcept;

    const Skeleton* skeleton_;
    std::size_t level_;
    std::vector<std::size_t> base_nodes_;

    LocalPose lasting_;
    LocalPose shown_;  ///< Has nodes only during `show`.
    std::vector<Transform> pose_;
    std::optional<std::size_t> held_clip_;   ///< The clip whose constants the lasting pose holds.
    const BoundClip* moved_clip_ = nullptr;  ///< Since the last showing, only this clip's moving nodes have changed...
    bool moved_all_ = false;                 ///< ...unless any may have.
    bool adjusted_ = false;
};

}  // namespace mdlrt::odyssey::runtime
