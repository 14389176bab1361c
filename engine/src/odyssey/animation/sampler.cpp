#include "odyssey/animation/sampler.hpp"

#include "base/numbers.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

/// Makes any time finite.
constexpr float latest = 1e30F;

/// Only transforms are wanted, so tracks of anything else are left out.
BoundClip transforms_of(const BoundClip& whole) {
    BoundClip clip = whole;
    std::erase_if(clip.others, [](const Track& track) { return track.target.property == Property::values; });
    clip.morphs.clear();
    return clip;
}

/// Poses the whole clip once. Each sample then copies the nodes that never move, and composes only the others.
class ClipSampler final : public Sampler {
public:
    ClipSampler(std::shared_ptr<const mdlrt::Model> model, const Skeleton& skeleton, const BoundClip* clip)
        : model_(std::move(model)), clip_(clip != nullptr ? transforms_of(*clip) : BoundClip{}), cursor_(clip_),
          locals_(skeleton.rest), first_pose_(locals_.nodes.size()) {
        cursor_.apply(0.0F, {}, locals_);
        compose(skeleton.joints, locals_.nodes, first_pose_);

        std::vector<bool> moves(first_pose_.size());
        for (const Joint joint : clip_.moving)
            moves[joint.node] = true;
        for (std::size_t node = 1; node < moves.size(); ++node) {
            if (moves[node]) continue;
            if (still_.empty() || still_.back().end != node) still_.push_back({node, node});
            ++still_.back().end;
        }
    }

    bool sample(float seconds, std::span<Transform> pose) noexcept override {
        if (pose.size() < first_pose_.size()) return false;
        for (const Run run : still_)
            std::copy(first_pose_.data() + run.begin, first_pose_.data() + run.end, pose.data() + run.begin);
        cursor_.reapply(detail::bounded(seconds, -latest, latest), locals_);
        compose(clip_.moving, locals_.nodes, pose);
        return true;
    }

private:
    struct Run {
        std::size_t begin, end;
    };

    std::shared_ptr<const mdlrt::Model> model_;
    BoundClip clip_;
    KeyCursor cursor_;
    LocalPose locals_;
    std::vector<Transform> first_pose_;
    std::vector<Run> still_;  ///< Nodes that are always as in `first_pose_`.
};

}  // namespace

std::unique_ptr<Sampler> make_sampler(std::shared_ptr<const mdlrt::Model> model, const Skeleton& skeleton,
                                      const BoundClip* clip) {
    return std::make_unique<ClipSampler>(std::move(model), skeleton, clip);
}

}  // namespace mdlrt::odyssey::runtime
