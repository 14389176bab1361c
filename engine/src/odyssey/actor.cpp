#include "odyssey/actor.hpp"

#include "odyssey/collision/mesh_trace.hpp"
#include "odyssey/draw/lights.hpp"
#include "odyssey/draw/reach.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <glm/geometric.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

/// A light's id is its instance's number, and then its node's in this many bits.
constexpr int node_bits_of_light_id = 24;

}  // namespace

std::unique_ptr<detail::Actor> LinkedModel::make_actor(detail::InstanceState& instance) const {
    Nesting::Allowance allowance;
    return std::make_unique<Actor>(instance, Nesting{*this, nullptr, allowance});
}

Actor::Actor(detail::InstanceState& instance, const Nesting& nesting)
    : instance_(instance), model_(nesting.model), lod_distances_(default_lod_distances()), replay_(instance.layers),
      room_(model_.materials().lightmapped), first_light_id_(unique_id() << node_bits_of_light_id) {
    // References are made after this instance's number was drawn and in order, so all its lights have rising ids.
    detail::Random seeds{instance.options.seed};
    references_ = References{nesting, seeds};
    for (int number = 0; number < instance.model.lod_count(); ++number) {
        const LinkedModel* const variant = linked(instance.model.variant(number));
        if (variant == nullptr) continue;
        levels_.push_back({number, variant,
                           Poser{variant->node_table(), variant->skeleton(), model_.node_table(), levels_.size()},
                           MeshDrawer{variant->draw_data(), seeds.next()}});
    }
    const auto& flares = model_.materials().flares;
    for (std::size_t node = 0; node < base().pose().size(); ++node) {
        if (!particles_ && as_emitter(model_.node(node)) != nullptr)
            particles_ = std::make_unique<particles::ParticleSystem>(nesting, levels_.front().poser, seeds.next());
        const LightNode* const light = as_light(model_.node(node));
        if (light == nullptr) continue;
        lamps_.push_back({node});
        if (const auto textures = flares.find(node); textures != flares.end())
            lamps_.back().flare.emplace(*light, textures->second);
    }
    references_.follow(base().pose(), instance_);
    instance_.lights.clear();  // An instance gives none until it is evaluated or placed.
}

LodDistances Actor::default_lod_distances() const noexcept {
    // The game's own rule for its animation levels, in multiples of a size that is about 1 for a person.
    constexpr float least_radius = 0.5F, radius_of_a_person = 1.6F, middle = 12.0F, lowest = 30.0F;
    const float size = std::max(model_.mesh_set().rest_bounds.radius(), least_radius) / radius_of_a_person;
    return {middle * size, lowest * size};
}

// A cutscene's clip leaves the instance at the area's origin, and moves the body below it.
glm::vec3 Actor::standpoint() const noexcept {
    const std::optional<std::size_t> mover = add_in_ ? model_.find_node("cutscenedummy") : std::nullopt;
    return mover ? world() * pose()[*mover].position : world().position;
}

Actor::Level& Actor::choose_level(float distance) noexcept {
    const int by_distance = distance > lod_distances_.lowest ? 2 : distance > lod_distances_.middle ? 1 : 0;
    std::size_t index = levels_.size() - 1;
    while (levels_[index].number > instance_.forced_lod.value_or(by_distance))
        --index;
    Level& level = levels_[index];
    if (index != drawn_) {
        catch_up();
        if (index != 0) show(level);
        level.drawer.reset();
        drawn_ = index;
    }
    return level;
}

int Actor::collect(const Camera& camera, Range lights, DrawList& list) {
    const float distance = glm::distance(camera.position, standpoint());
    Level& level = choose_level(distance);
    detail::keep_alive(model_, list);
    if (drawn_ != 0) detail::keep_alive(*level.model, list);
    if (replaced_.textures) list.sources.push_back(replaced_.textures);
    if (replaced_.environment_map) list.sources.push_back(replaced_.environment_map);

    const Texture* const named_map = replaced_.environment_map ? replaced_.environment_map->texture.get() : nullptr;
    const detail::DrawContext context{.world = world(),
                                      .alpha = instance_.alpha,
                                      .texture = instance_.texture.get(),
                                      .environment_map =
                                          instance_.environment_map ? instance_.environment_map.get() : named_map,
                                      .hidden = &instance_.hidden,
                                      .lights = lights,
                                      .model = level.model,
                                      .materials = instance_.materials_if_replaced()};
    const auto base_meshes = context.materials != nullptr ? model_.mesh_set().meshes : std::span<const Mesh>{};
    const DrawContext drawing{context,
                              level.poser.base_nodes(),
                              replaced_.textures.get(),
                              instance_.layers.clock(),
                              model_.image().header().affected_by_fog != 0,
                              room_ ? Pass::rooms : Pass::models,
                              distance,
                              base_meshes};
    const std::size_t first_mesh = list.items.size();
    level.drawer.collect(level.posed(), drawing, list);
    if (list.shadow && drawing.may_cast()) level.model->hidden_casters().collect(level.poser.pose(), drawing, list);
    if (list.shadow && room_) {
        for (DrawItem& item : std::span{list.items}.subspan(first_mesh))
            item.casts_shadow = false;
    }

    references_.collect(camera, instance_, list);
    if (particles_) particles_->collect(instance_, camera, list);
    for (Lamp& lamp : lamps_) {
        if (!lamp.flare || instance_.hidden[lamp.node]) continue;
        const std::size_t first = list.items.size();
        lamp.flare->collect(camera, world() * pose()[lamp.node].position, light_colour(base().values_of(lamp.node)),
                            list);
        for (DrawItem& item : std::span{list.items}.subspan(first)) {
            item.model = &model_;
            item.node = static_cast<int>(lamp.node);
        }
    }
    return level.number;
}

detail::LightChoice::Subject Actor::light_subject() const noexcept {
    if (!room_) {
        const glm::vec3 point = standpoint();
        return {{point, point}};
    }
    return {.place = world() * model_.mesh_set().rest_bounds, .has_baked_light = true};
}

Bounds Actor::bounds() const noexcept {
    const Bounds posed = levels_.front().drawer.bounds(levels_.front().posed());
    Bounds bounds = world() * (posed.empty() ? model_.bounds() : posed);
    bounds.add(references_.bounds());
    if (particles_) bounds.add(particles_->bounds());
    return bounds;
}

detail::Reach Actor::reach() {
    // Particles go anywhere, and a flare shows on the screen wherever its light is.
    const auto has_flare = [](const Lamp& lamp) { return lamp.flare.has_value(); };
    if (particles_ || std::any_of(lamps_.begin(), lamps_.end(), has_flare)) return detail::Reach::unbounded();

    detail::Reach reach{.in_world = references_.radius()};
    for (std::size_t index = 0; index < levels_.size(); ++index) {
        ReachFinder finder{levels_[index].model->draw_data(), levels_[index].poser.lasting_nodes()};
        for (const std::unique_ptr<detail::ReadyClip>& clip : instance_.clips.all()) {
            if (instance_.layers.has_clip(clip->number) || holds_clip(clip->number))
                finder.add(as_animation(*clip).cursors[index].clip());
        }
        const detail::Reach level = finder.finish();
        for (const auto part :
             {&detail::Reach::nodes, &detail::Reach::surface, &detail::Reach::scale, &detail::Reach::in_world})
            detail::raise_to(reach.*part, level.*part);
    }
    return reach;
}

std::optional<Hit> Actor::intersect(const Segment& segment, std::uint32_t surfaces) const noexcept {
    return runtime::intersect(model_.image(), model_.mesh_set(), pose(), world(), segment, surfaces);
}

std::optional<detail::Hook> Actor::find_hook(std::string_view name) const noexcept {
    const std::optional<std::size_t> node = same_name(name, "root") ? 0 : model_.find_node(name);
    if (!node) return std::nullopt;
    return detail::Hook{.index = *node, .mirrors_clips = same_name(name, "headhook")};
}

Transform Actor::hook_transform(const detail::Hook& hook) const noexcept {
    return without_scale(world() * pose()[hook.index]);
}

void Actor::transfer(detail::StateStream& stream) {
    replay_.transfer(stream, [&](std::size_t& clip) { transfer_clip(stream, clip); });
    stream(step_, jumped_, last_world_, focus_, depth_, lod_distances_.middle, lod_distances_.lowest, room_,
           detonations_);
    stream.within(tick_fraction_, 0.0F, 1.0F);
    look_.transfer(stream, pose().size());

    bool speaking = speaks();
    stream(speaking);
    if (stream.restoring()) speech_ = speaking ? std::make_unique<Speech>() : nullptr;
    if (speaking) {
        transfer_clip(stream, speech_->clip());
        stream(*speech_);
    }
    transfer_replacements(stream);

    stream.index(drawn_, levels_.size());
    for (Level& level : levels_)
        stream(level.behind, level.poser, level.drawer);
    for (Lamp& lamp : lamps_) {
        if (lamp.flare) stream(*lamp.flare);
    }
    stream(references_);
    if (particles_) stream(*particles_);
}

/// What the host has chosen by name is stored by name, and found again if it is not already here.
void Actor::transfer_replacements(detail::StateStream& stream) {
    const std::string_view add_in = stream.text(add_in_ ? (*add_in_)->name() : std::string_view{});
    const std::string_view texture = stream.text(replaced_.texture_name);
    const std::string_view environment_map = stream.text(replaced_.environment_map_name);
    if (!stream.restoring()) return;

    if (add_in.empty()) add_in_.reset();
    if (!add_in.empty() && !(add_in_ && same_name((*add_in_)->name(), add_in))) add_in_ = find_add_in(add_in);
    if (texture != replaced_.texture_name) detail::take(replace_texture(texture));
    if (environment_map != replaced_.environment_map_name) detail::take(replace_environment_map(environment_map));
}

}  // namespace mdlrt::odyssey::runtime
