// One pose, from keys to model space, against the plain scalar evaluator that the tests use as their reference.
#include "cli/bench/bench.hpp"
#include "reference/odyssey_reference.hpp"
#include "reference/source_reference.hpp"

namespace mdlrt::cli::bench {
namespace {

constexpr std::size_t most_clips = 6;
constexpr int frames = 30;

/// Plays forward at 60 Hz, as a game would, around the middle of the clip.
template <class Evaluator>
PoseCost time_clip(Evaluator& evaluator, const ClipInfo& clip, std::size_t nodes) {
    const float step = std::min(1.0F / 60.0F, clip.duration / frames);
    const float start = (clip.duration - step * frames) / 2.0F;
    std::vector<Transform> pose(nodes);
    PoseCost cost{never, frames * nodes};
    for (int pass = 0; pass < 5; ++pass) {
        keep_best(cost.ms, [&] {
            for (int frame = 0; frame < frames; ++frame)
                evaluator.sample(start + step * static_cast<float>(frame), pose);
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
void time_against(const Model& model, Costs& costs) {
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
        costs.pose += time_clip(*need(model.bind(clip.name)), clip, nodes);
    for (const ClipInfo& clip : spread(covered)) {
        const Reference reference = Reference::create(model, clip.name).value();
        costs.compared_pose += time_clip(*need(model.bind(clip.name)), clip, nodes);
        costs.reference_pose += time_clip(reference, clip, nodes);
    }
}

}  // namespace

void time_poses(const Model& model, Costs& costs) {
    if (model.format() == Format::odyssey)
        time_against<reference::OdysseyEvaluator>(model, costs);
    else
        time_against<reference::SourceEvaluator>(model, costs);
}

}  // namespace mdlrt::cli::bench
