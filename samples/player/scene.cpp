#include "player/scene.hpp"

#include <mdlrt/loader/names.hpp>

#include <cmath>
#include <set>

namespace mdlrt::player {

Bounds Scene::bounds() const {
    Bounds all = area ? area->bounds() : Bounds{};
    for (const Instance& each : actors)
        all.add(each.bounds());
    for (const Performer& each : cast)
        if (each.in_shot()) all.add(each.body.bounds());
    if (walkmesh) {
        for (const glm::vec3& vertex : walkmesh->vertices())
            all.add(walkmesh->is_room() ? vertex : vertex + walkmesh->position());
    }
    return all;
}

std::vector<Dependency> Scene::dependencies() const {
    std::vector<Dependency> all;
    std::set<const Model*> asked;
    std::set<std::pair<std::string, std::string>> listed;
    const auto add = [&](const Model& model) {
        if (!asked.insert(&model).second) return;
        for (Dependency& file : model.dependencies())
            if (listed.emplace(file.kind, fold_case(file.name)).second) all.push_back(std::move(file));
    };
    if (actor() != nullptr) add(*actor()->model());
    for (const Model* const model : models)
        add(*model);
    return all;
}

DrawList Scene::close_up() {
    DrawList list;
    const auto add = [&](Instance& each) { each.collect({.position = each.bounds().centre()}, list); };
    if (actor() != nullptr && !is_cutscene) add(*actor());
    for (Performer& each : cast)
        add(each.body);
    return list;
}

Environment Scene::environment() const {
    return {.lights = area ? area->lights() : std::span<const Light>{},
            .ambient_cube = ambient_cube ? &*ambient_cube : nullptr};
}

void Scene::update(float seconds) {
    update_all_but_crowd(seconds);
    for (std::size_t index = 1; index < actors.size(); ++index)
        actors[index].update(seconds, environment());
}

void Scene::update_all_but_crowd(float seconds) {
    if (area) area->update(seconds);
    if (actors.empty()) return;
    actor()->update(seconds, environment());
    for (Performer& each : cast)
        each.follow(actor()->playback(), seconds, environment());
}

void Scene::spread_out() {
    const auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(actors.size())));
    for (std::size_t index = 1; index < actors.size(); ++index) {
        Instance& each = actors[index];
        const float spacing = 1.3F * each.model()->bounds().radius();
        each.set_transform({.position = -spacing * glm::vec3{index % columns, index / columns, 0}});
        // Steps of the golden ratio spread evenly, whatever the count.
        const float phase = std::fmod(0.618F * static_cast<float>(index), 1.0F);
        if (const auto playback = each.playback()) each.seek(phase * playback->duration);
    }
}

}  // namespace mdlrt::player
