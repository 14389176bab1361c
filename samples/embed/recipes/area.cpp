// Loads a KotOR area, and lights a character by its rooms' lights.
#include "recipes.hpp"

#include <mdlrt/engine/odyssey/area.hpp>

using namespace mdlrt;

void show_area(const Library& library, const ResourceProvider& files) {
    Instance hero{must(library.find("warden"))};
    const Camera camera;
    DrawList list;

    const odyssey::AreaLayout layout = must(odyssey::load_lyt(*must(files.open("yard.lyt"))));
    const odyssey::AreaVisibility visibility = must(odyssey::load_vis(*must(files.open("yard.vis"))));
    odyssey::Area area = must(odyssey::Area::load(library, layout, visibility));

    // Each frame:
    area.update(frame_seconds);
    hero.update(frame_seconds, {.lights = area.lights()});
    area.collect(camera, list);
    hero.collect(camera, list);

    constexpr Segment down{{0.1F, 0.2F, 5.0F}, {0.1F, 0.2F, 0.0F}};
    std::printf("the ground is at %.1f m\n", area.intersect(down).value().hit.point.z);
}
