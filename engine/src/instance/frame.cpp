// One frame of an instance and of all that it carries: advance, evaluate, collect.
#include "base/blending.hpp"
#include "instance/state.hpp"

#include <mdlrt/internal/prefetch.hpp>

#include <cmath>
#include <utility>

namespace mdlrt::detail {
namespace {

/// No simulation looks back this far, and a server that never evaluates must not count up to infinity.
constexpr float longest_unevaluated = 1e6F;

void prefetch_state(const InstanceState& state) noexcept {
    constexpr std::size_t start_of_actor = 512;  // Either format's is longer.
    prefetch_bytes(&state, sizeof state);
    prefetch_bytes(state.actor.get(), start_of_actor);
}

void apply_tint(const glm::vec3& tint, std::span<DrawItem> items) noexcept {
    for (DrawItem& item : items) {
        if (item.pass == Pass::flares) continue;
        item.material.colour *= glm::vec4{tint, 1.0F};
        item.batch_id = 0;
    }
}

/// Instances that come together often stand in the same light, and then share one cube.
int place_in(DrawList& list, const AmbientCube& cube) {
    std::vector<AmbientCube>& cubes = list.ambient_cubes;
    if (cubes.empty() || !std::equal(std::begin(cube.sides), std::end(cube.sides), cubes.back().sides))
        cubes.push_back(cube);
    return static_cast<int>(cubes.size() - 1);
}

void light_further(int fourth_light, int ambient_cube, std::span<DrawItem> items) noexcept {
    for (DrawItem& item : items) {
        item.fourth_light = fourth_light;
        item.ambient_cube = ambient_cube;
    }
}

}  // namespace

InstanceState::InstanceState(ModelRef of, const InstanceOptions& chosen)
    : model(std::move(of)), options(chosen), hidden(model->nodes().size()) {}

void InstanceState::advance(float seconds) {
    prefetch_state(*this);
    if (!std::isfinite(seconds) || seconds < 0.0F) seconds = 0.0F;
    events.clear();
    // Room is made here and not in `play`, which a host may call while it reads the last step's events.
    if (std::exchange(events_reserved_at, layers.revision()) != layers.revision()) events.reserve(layers.most_events());

    actor->before_advance(seconds);
    layers.advance(seconds, &events);
    unevaluated_seconds = std::min(unevaluated_seconds + seconds, longest_unevaluated);
    actor->after_advance();
    for (const Attachment& attachment : attachments)
        attachment.state().advance(seconds);
}

void InstanceState::evaluate(const Environment& environment) {
    const float seconds = std::exchange(unevaluated_seconds, 0.0F);
    lights.clear();
    actor->evaluate(seconds, environment);
    if (lights.empty() && environment.lights.empty() && light_choice.empty())
        light_choice.skip();
    else
        light_choice.update(lights, environment.lights, actor->light_subject(), seconds);
    ambient_cube.clear();
    if (environment.ambient_cube != nullptr) ambient_cube.push_back(*environment.ambient_cube);
    if (attachments.empty()) return;

    const Environment surroundings = surroundings_of_children(environment);
    for (const Attachment& attachment : attachments) {
        InstanceState& child = attachment.state();
        child.place(place_of(attachment));
        child.evaluate(surroundings);
        lights.insert(lights.end(), child.lights.begin(), child.lights.end());
    }
}

// What lights a body must light its head. The host may have handed this instance's own lights back, from last frame.
Environment InstanceState::surroundings_of_children(const Environment& environment) {
    lights_for_children = lights;
    for (const Light& light : environment.lights) {
        if (!is_among(lights, light)) lights_for_children.push_back(light);
    }
    Environment surroundings{lights_for_children, environment.wind, {}, environment.ambient_cube};
    if (environment.trace) surroundings.trace = std::cref(environment.trace);  // By reference, so nothing is allocated.
    return surroundings;
}

void InstanceState::collect(const Camera& camera, DrawList& list, float carrier_alpha) {
    prefetch_state(*this);
    alpha = own_alpha * carrier_alpha;
    if (texture) list.sources.push_back(texture);
    if (environment_map) list.sources.push_back(environment_map);
    if (!replaced_materials.empty()) replaced_materials.keep_alive(list);
    const std::size_t first_item = list.items.size();
    const LightChoice::Listed chosen = light_choice.append(list);
    lod = actor->collect(camera, chosen.first_three, list);
    const std::span<DrawItem> own = std::span{list.items}.subspan(first_item);
    if (chosen.fourth >= 0 || !ambient_cube.empty())
        light_further(chosen.fourth, ambient_cube.empty() ? -1 : place_in(list, ambient_cube.front()), own);
    if (list.shadow && std::any_of(own.begin(), own.end(), [](const DrawItem& item) { return item.casts_shadow; }))
        list.shadow_bounds.add(actor->bounds());
    for (const Attachment& attachment : attachments)
        attachment.state().collect(camera, list, alpha);
    if (tint != glm::vec3{1.0F}) apply_tint(tint, std::span{list.items}.subspan(first_item));
    prefetch_room(list.items, list.items.size() - first_item);  // The next instance is often much like this one.
}

Bounds InstanceState::bounds() const noexcept {
    Bounds all = actor->bounds();
    for (const Attachment& attachment : attachments)
        all.add(attachment.state().bounds());
    return all;
}

Transform InstanceState::place_of(const Attachment& attachment) const noexcept {
    return actor->hook_transform(attachment.hook) * attachment.offset;
}

void InstanceState::place(const Transform& model_to_world) noexcept {
    world = is_sound(model_to_world) ? model_to_world : Transform{};
}

void InstanceState::follow() noexcept {
    lights.clear();
    actor->follow();
    for (const Attachment& attachment : attachments) {
        InstanceState& child = attachment.state();
        child.place(place_of(attachment));
        child.follow();
        lights.insert(lights.end(), child.lights.begin(), child.lights.end());
    }
    if (!lights.empty()) follow_lights(lights);
}

void InstanceState::follow_lights(std::span<const Light> moved) noexcept {
    light_choice.follow(moved);
    for (const Attachment& attachment : attachments)
        attachment.state().follow_lights(moved);
}

void InstanceState::teleport(const Transform& model_to_world) noexcept {
    const Transform old_world = world;
    place(model_to_world);
    // From or to a scale of 0 there is no such change, and the springs are left to find their own way.
    if (const Transform change = world * inverse(old_world); is_sound(change)) actor->teleport(change);
    for (const Attachment& attachment : attachments)
        attachment.state().teleport(place_of(attachment));
}

}  // namespace mdlrt::detail
