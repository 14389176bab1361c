#include "player/scene.hpp"

#include <mdlrt/engine/source/controls.hpp>

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <cmath>

namespace mdlrt::player {

Bounds Scene::bounds() const {
    Bounds all = area ? area->bounds() : Bounds{};
    for (const Instance& each : actors)
        all.add(each.bounds());
    if (walkmesh) {
        for (const glm::vec3& vertex : walkmesh->vertices())
            all.add(vertex);
    }
    return all;
}

void Scene::update(float seconds) {
    if (area) area->update(seconds);
    for (Instance& each : actors)
        each.update(seconds);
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

bool is_layout(std::string_view name) {
    return fold_case(name).ends_with(".lyt");
}

Scene load_scenery(samples::Session& session, const Setup& setup) {
    if (!setup.clip.empty() || !setup.overlays.empty() || !setup.attachments.empty() || setup.crowd != 1)
        throw Error{ErrorCode::invalid_argument, setup.model, "--anim, --overlay, --attach and --crowd need a model"};
    if (samples::is_walkmesh(setup.model)) return {.walkmesh = or_throw(session.open_walkmesh(setup.model))};

    const LoadOptions& options = session.load_options();
    const std::filesystem::path path = path_from_utf8(setup.model);
    const ResourcePtr layout =
        or_throw(samples::is_file(setup.model) ? open_file(path) : session.provider().open(setup.model));

    odyssey::AreaVisibility visibility;
    if (const Result<ResourcePtr> file = session.provider().open(path_to_utf8(path.stem()) + ".vis"))
        visibility = or_throw(odyssey::load_vis(**file, options));
    return {.area = or_throw(odyssey::Area::load(session.library(), or_throw(odyssey::load_lyt(*layout, options)),
                                                 visibility, {.on_warning = options.on_warning}))};
}

void apply_source_settings(Instance& actor, const Setup& setup) {
    const std::string name{actor.model()->name()};
    auto* const controls = actor.as<source::Controls>();
    if (controls == nullptr) {
        if (setup.parameters.empty() && setup.flexes.empty() && !setup.body && !setup.skin) return;
        throw Error{ErrorCode::invalid_argument, name, "--param, --flex, --body and --skin are for Source models"};
    }
    for (const Setting& parameter : setup.parameters)
        or_throw(controls->set_parameter(parameter.name, parameter.value));
    for (const Setting& flex : setup.flexes)
        or_throw(controls->set_flex(flex.name, flex.value));

    const int families = std::max(1, actor.model()->as<source::Model>()->image().header().skin_count.get());
    if (setup.skin >= families)
        throw Error{ErrorCode::not_found, name,
                    fmt::format("has no skin {}; its last is {}", *setup.skin, families - 1)};
    controls->set_body(setup.body.value_or(0));
    controls->set_skin(setup.skin.value_or(0));
}

std::string_view idle_clip(const Model& model) {
    for (const std::string_view name : {"idle", "pause1", "cpause1", "default", "impact"}) {
        if (const auto clip = model.find_clip(name)) return model.clips()[*clip].name;
    }
    return {};
}

}  // namespace mdlrt::player
