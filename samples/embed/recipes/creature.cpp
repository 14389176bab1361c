// Builds a KotOR creature from its row of appearance.2da.
#include "recipes.hpp"

#include <mdlrt/engine/odyssey/appearance.hpp>

using namespace mdlrt;

void build_creature(const Library& library, const ResourceProvider& files) {
    const odyssey::Tables tables = must(odyssey::load_tables(files));
    const std::size_t row = must(tables.appearance.find_row("Warden"));  // A label, or a number.
    Instance hero = must(odyssey::make_creature(library, tables, odyssey::game_of(tables), row));
    must(hero.play("walk"));

    hero.update(frame_seconds);
    DrawList list;
    hero.collect(Camera{}, list);
    const std::filesystem::path texture = list.items.at(0).material.base->origin;
    std::printf("the creature walks with the texture %s\n", texture.stem().string().c_str());
}
