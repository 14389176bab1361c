// One pose, from keys to model space, against the plain scalar evaluator that the tests use as their reference.
#include "cli/bench/bench.hpp"

namespace mdlrt::cli::bench {
namespace {

constexpr std::size_t most_clips = 6;
constexpr int frames = 30;

/// Plays forward at 60 Hz, as a game would, around the middle of the clip.
template <class Evaluate>
void play(const ClipInfo& clip, Evaluate&& evaluate) {
    const float step = std::min(1.0F / 60.0F, clip.duration / frames);
    const float start = (clip.duration - step * frames) / 2.0F;
    for (int frame = 0; frame < frames; ++frame)
        evaluate(start + step * static_cast<float>(frame));
}

}  // namespace

Comparison time_poses(const Model& model, std::uint64_t& posed_bones) {
    std::vector<ClipInfo> moving;
    for (std::size_t index = 0; index < model.clips().size(); ++index) {
        const ClipInfo& clip = model.clips()[index];
        if (clip.duration > 0.0F && model.find_clip(clip.name) == index) moving.push_back(clip);
    }

    Comparison total;
    std::vector<Transform> pose(model.nodes().size());
    const std::size_t count = std::min(moving.size(), most_clips);
    for (std::size_t pick = 0; pick < count; ++pick) {
        const ClipInfo& clip = moving[pick * moving.size() / count];
        const Result<std::unique_ptr<Sampler>> sampler = model.bind(clip.name);
        if (!sampler) continue;
        Comparison best{never, 0.0};
        for (int pass = 0; pass < 5; ++pass) {
            keep_best(best.work, [&] { play(clip, [&](float time) { (*sampler)->sample(time, pose); }); });
        }
        total += best;
        posed_bones += frames * pose.size();
    }
    return total;
}

}  // namespace mdlrt::cli::bench
