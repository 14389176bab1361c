// Splits a frame in two, so that a character moves before it is posed, and is not posed while it is out of view.
#include "recipes.hpp"

#include <mdlrt/engine/source/controls.hpp>

using namespace mdlrt;

void skip_unseen(const Library& library) {
    Instance owl{must(library.find("models/owl"))};
    must(owl.play("hover"));
    const source::Controls& controls = *owl.as<source::Controls>();  // Null for an Odyssey model.
    Camera camera;
    camera.frame(owl.bounds(), owl.model()->forward());
    DrawList list;

    constexpr int frames = 2 * frame_rate;
    constexpr glm::vec3 far_above{0.0F, 0.0F, 10000.0F};
    int posed = 0;
    for (int frame = 0; frame < frames; ++frame) {
        if (frame == frames / 2) owl.teleport({.position = far_above});
        list.clear();

        owl.advance(frame_seconds);
        owl.set_transform(owl.transform() * controls.root_motion());
        if (camera.sees(owl.reach())) {
            owl.evaluate();
            owl.collect(camera, list);
        }

        if (!list.items.empty()) ++posed;
    }
    std::printf("posed in %d frames of %d\n", posed, frames);
}
