// One pose: an instance's whole update, and the sampler within it against the scalar evaluator that the tests use.
#include "cli/bench/bench.hpp"
#include "reference/odyssey_reference.hpp"
#include "reference/source_reference.hpp"

#include <mdlrt/engine/instance.hpp>

namespace mdlrt::cli::bench {
namespace {

constexpr std::size_t most_clips = 6;
constexpr int frames = 30, passes = 5;

/// Plays forward at 60 Hz, as a game would, around the middle of the clip.
template <class Evaluator>
BoneCost time_clip(Evaluator& evaluator, const ClipInfo& clip, std::size_t nodes) {
    const float step = std::min(frame_seconds, clip.duration / frames);
    const float start = (clip.duration - step * frames) / 2.0F;
    std::vector<Transform> pose(nodes);
    BoneCost cost{never, frames * nodes};
    for (int pass = 0; pass < passes; ++pass) {
        keep_best(cost.ms, [&] {
            for (int frame = 0; frame < frames; ++frame)
                evaluator.sample(start + step * static_cast<float>(frame), pose);
        });
    }
    return cost;
}

/// With all that a game's frame has: autoplay, IK, springs, cloth and particles.
BoneCost time_updates(const ModelRef& model, const ClipInfo& clip) {
    Instance instance{model};
    need(instance.play(clip.name, {.loop = true, .transition = false}));
    BoneCost cost{never, frames * model->nodes().size()};
    for (int pass = 0; pass < passes; ++pass) {
        keep_best(cost.ms, [&] {
            for (int frame = 0; frame < frames; ++frame)
                instance.update(frame_seconds);
        });
    }
    return cost;
}

/// A few of `clips`, evenly spaced.
std::vector<ClipInfo> spread(const std::vector<ClipInfo>& clips) {
    std::vector<ClipInfo> picked;
    const std::size_t count = std::min(clips.size(), most_clips);
    for (std::size_t pick = 0; pick < count; ++pick)
        picked.push_back(clips[pick * clips.size() / count]);
    return picked;
}

template <class Reference>
void time_against(const ModelRef& handle, Costs& costs) {
    const Model& model = *handle;
    std::vector<ClipInfo> moving;
    std::vector<ClipInfo> covered;
    for (std::size_t index = 0; index < model.clips().size(); ++index) {
        const ClipInfo& clip = model.clips()[index];
        if (!(clip.duration > 0.0F) || model.find_clip(clip.name) != index || !model.bind(clip.name)) continue;
        moving.push_back(clip);
        if (Reference::create(model, clip.name)) covered.push_back(clip);
    }
    const std::size_t nodes = model.nodes().size();
    for (const ClipInfo& clip : spread(moving))
        costs.pose += time_updates(handle, clip);
    for (const ClipInfo& clip : spread(covered)) {
        const Reference reference = Reference::create(model, clip.name).value();
        costs.compared_pose += time_clip(*need(model.bind(clip.name)), clip, nodes);
        costs.reference_pose += time_clip(reference, clip, nodes);
    }
}

}  // namespace

void time_poses(const ModelRef& model, Costs& costs) {
    if (model->format() == Format::odyssey)
        time_against<reference::OdysseyEvaluator>(model, costs);
    else
        time_against<reference::SourceEvaluator>(model, costs);
}

}  // namespace mdlrt::cli::bench
