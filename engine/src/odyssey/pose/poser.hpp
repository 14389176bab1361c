// One level of detail of an instance: a live tree, and its pose.
#pragma once

#include "odyssey/animation/layers.hpp"

namespace mdlrt::odyssey::runtime {

/// A look at a point, as it stands in one frame.
struct Gaze {
    std::size_t node = 0;
    glm::vec3 target{0.0F};  ///< In model space.
    float max_yaw = 0.0F, max_pitch = 0.0F;
    float weight = 0.0F;
};

/// What is laid over the layers' pose for showing, and leaves no trace in it. Nodes are the base model's.
struct Adjustments {
    float tick_fraction = 0.0F;  ///< Not 0: the pose is this far on towards that of the next tick.
    std::span<const std::optional<Transform>> overrides;
    Gaze gaze;
};

class Poser {
public:
    /// `index` is its place among the instance's posers, of which the first is of `base`.
    Poser(const NodeTable& nodes, const Skeleton& skeleton, const NodeTable& base, std::size_t index);

    /// The base model's node of the same name, or an index out of range.
    std::size_t base_node(std::size_t node) const noexcept { return base_nodes_.empty() ? node : base_nodes_[node]; }
    /// The same for every node; empty in the base poser.
    std::span<const std::size_t> base_nodes() const noexcept { return base_nodes_; }
    void prefetch() const noexcept {
        detail::prefetch(current_.nodes);
        detail::prefetch(pose_);
    }

    /// Mixes the layers into the pose that persists from tick to tick.
    void commit(LayerStack& layers, std::uint32_t depth) noexcept;
    /// Brings `pose` and `values_of` up to date.
    void show(LayerStack& layers, std::uint32_t depth, const Adjustments& adjustments) noexcept;

    /// In model space.
    std::span<const Transform> pose() const noexcept { return pose_; }
    const LocalPose& local() const noexcept { return adjusted_ ? shown_ : current_; }
    std::span<const float> values_of(std::size_t node) const noexcept { return skeleton_->values_of(node, local()); }
    /// A controller's value in the pose that persists, to set as a clip would.
    float& lasting_value(std::size_t node, std::size_t slot) noexcept {
        return current_.values[skeleton_->first_value[node] + slot];
    }

private:
    void look_ahead(LayerStack& layers, std::uint32_t depth, float fraction) noexcept;
    void turn_head(const Gaze& gaze) noexcept;

    const NodeTable* nodes_;
    const Skeleton* skeleton_;
    std::size_t index_;
    std::vector<std::size_t> base_nodes_;  ///< Empty in the base poser.

    LocalPose current_, shown_;
    std::vector<Transform> pose_;
    std::vector<Transform> scratch_;
    std::uint64_t held_layer_ = 0;           ///< The serial of the layer whose constants `current_` holds.
    const BoundClip* moved_clip_ = nullptr;  ///< Since the last showing, only this clip's moving nodes have changed...
    bool moved_all_ = false;                 ///< ...unless any may have.
    bool adjusted_ = false;
};

}  // namespace mdlrt::odyssey::runtime
