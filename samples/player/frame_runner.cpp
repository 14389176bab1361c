#include "player/frame_runner.hpp"

#include "player/guides.hpp"
#include "player/stage.hpp"

namespace mdlrt::player {

FrameRunner::FrameRunner(std::size_t threads) : workers_(threads), shares_(threads) {
    for (const Share& each : shares_)
        lists_.push_back(&each.list);
}

void FrameRunner::run(Viewer& viewer, float seconds, glm::ivec2 pixels, Renderer& renderer) {
    Stopwatch stopwatch;
    Scene& scene = viewer.scene;
    scene.ambient_cube = ambient_cube_for(scene, viewer.options.look);
    // The camera may ride on the first actor, and the panels read it, so it is posed whether it is seen or not.
    scene.update_all_but_crowd(seconds);
    const Camera camera = viewer.camera(pixels);
    update_crowd(scene, seconds, camera);
    viewer.times.update = stopwatch.lap();

    collect(viewer, camera);
    viewer.times.collect = stopwatch.lap();

    viewer.times.drawn = submit(viewer, camera, renderer);
    viewer.times.submit = stopwatch.lap();
}

/// An actor that is out of view keeps its time, and is neither posed nor drawn. The shares follow one another, so the
/// picture does not depend on their number.
void FrameRunner::update_crowd(Scene& scene, float seconds, const Camera& camera) {
    const std::span<Instance> actors = std::span{scene.actors}.first(scene.is_cutscene ? 0 : scene.actors.size());
    const Environment environment = scene.environment();
    const auto update_share = [&](std::size_t worker) {
        const auto start = [&](std::size_t share) { return actors.size() * share / threads(); };
        std::vector<Instance*>& seen = shares_[worker].seen;
        seen.clear();
        for (std::size_t index = start(worker); index < start(worker + 1); ++index) {
            Instance& actor = actors[index];
            if (index != 0) {
                actor.advance(seconds);
                if (!camera.sees(actor.reach())) continue;
                actor.evaluate(environment);
            }
            seen.push_back(&actor);
        }
    };
    workers_.run(std::cref(update_share));
    for (Performer& each : scene.cast)
        if (each.in_shot()) shares_.front().seen.push_back(&each.body);
}

/// Models bring their own point lights. The ambient light, the sun and the shadows are the host's.
void FrameRunner::collect(Viewer& viewer, const Camera& camera) {
    Scene& scene = viewer.scene;
    const Look& look = viewer.options.look;
    const auto collect_share = [&](std::size_t worker) {
        Share& share = shares_[worker];
        share.list.clear();
        set_lighting(scene, look, viewer.view, camera, share.list);
        for (Instance* const actor : share.seen)
            actor->collect(camera, share.list);
        if (worker == 0 && scene.area) scene.area->collect(camera, share.list);
        sharpen_shadows(scene, viewer.view, share.list);
        if (look.marks_missing) mark_missing(share.list);
        add_mesh_guides(viewer.options.guides, camera, share.list);
    };
    workers_.run(std::cref(collect_share));
    const DrawList& first = shares_.front().list;
    viewer.nothing_casts = first.shadow && first.shadow_bounds.empty();
    add_ground(scene, look, viewer.view, shares_.front().list);
    add_scene_guides(viewer.options.guides, viewer.selected_node, scene, viewer.view, camera, shares_.back().list);
}

DrawStats FrameRunner::submit(Viewer& viewer, const Camera& camera, Renderer& renderer) {
    const auto bone_colour = [&viewer](const DrawItem& item, int slot) {
        const Instance* const actor = viewer.scene.actor();
        return viewer.bone_colours.of(item, slot, actor != nullptr ? &*actor->model() : nullptr, viewer.selected_node);
    };
    // Only Source's materials blend in linear light, so that suits both games.
    renderer.set_options({.linear_blending = true, .view = viewer.options.look.surface, .bone_colour = bone_colour});
    return need(renderer.draw_lists(camera, lists_));
}

}  // namespace mdlrt::player
