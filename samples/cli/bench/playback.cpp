// What follows a model's first frame: binding its other clips, the memory that it holds, and its later frames.
#include "cli/bench/shelf.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/source/model.hpp>

#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/trigonometric.hpp>

namespace mdlrt::cli::bench {
namespace {

void bind_all(const Model& model, Costs& costs) {
    for (const ClipInfo& clip : model.clips()) {
        bool bound = false;
        costs.bind_ms += time_ms([&] { bound = model.bind(clip.name).has_value(); });
        if (bound) ++costs.clips;
    }
}

std::size_t count_jiggle_bones(const Model& model) {
    const auto* const studio = model.as<source::Model>();
    if (studio == nullptr) return 0;
    const std::span<const source::Bone> bones = studio->image().header().bones();
    return std::count_if(bones.begin(), bones.end(),
                         [](const source::Bone& bone) { return bone.procedural<source::JiggleBone>() != nullptr; });
}

/// The model keeps moving and turning, so that its springs never come to rest.
BoneCost time_jiggle(const ModelRef& model, std::string_view clip) {
    constexpr int frames = 60;
    constexpr float units_a_second = 50.0F, degrees_a_second = 40.0F;
    const Transform stride{
        .position = {units_a_second * frame_seconds, 0.0F, 0.0F},
        .orientation = glm::angleAxis(glm::radians(degrees_a_second * frame_seconds), glm::vec3{0.0F, 0.0F, 1.0F})};

    Instance instance{model};
    if (!clip.empty()) need(instance.play(clip, {.loop = true, .transition = false}));
    BoneCost cost{never, frames * model->nodes().size()};
    repeat(5, 50, 50.0, [&] {
        keep_best(cost.ms, [&] {
            for (int frame = 0; frame < frames; ++frame) {
                instance.set_transform(instance.transform() * stride);
                instance.update(frame_seconds);
            }
        });
    });
    return cost;
}

}  // namespace

void measure_playback(Held& held, Report& report) {
    Subject& subject = held.subject;
    held.shelf->library().forget_all();
    const ModelRef model = held.find();
    subject.costs.memory = model->memory_use();
    bind_all(*model, subject.costs);

    Instance instance{model};
    DrawList list;
    instance.force_lod(0);
    instance.collect(held.camera, list);
    subject.costs.memory.clips = model->memory_use().clips;
    subject.costs.memory.indices = model->memory_use().indices;

    time_poses(model, subject.costs);
    constexpr std::size_t fewest_nodes_of_a_character = 20;
    if (subject.skinned && !subject.clip.empty() && model->nodes().size() >= fewest_nodes_of_a_character)
        subject.costs.cast = time_few(model, subject.clip);
    if (const std::size_t jiggle_bones = count_jiggle_bones(*model)) {
        const bool only_stills = subject.clip.empty() && !model->clips().empty();
        const std::string clip{only_stills ? model->clips().front().name : subject.clip};
        report.jiggles.push_back({held.name, clip, model->nodes().size(), jiggle_bones, time_jiggle(model, clip)});
    }
}

}  // namespace mdlrt::cli::bench
