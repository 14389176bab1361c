#include "player/stage.hpp"

#include <mdlrt/engine/odyssey/shadow.hpp>

#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <numbers>

namespace mdlrt::player {
namespace {

constexpr int cube_faces = 6;

/// In sRGB: a blue-grey sky over a dark floor, with three soft lamps that give a polished surface its shape.
glm::vec3 sky_colour(const glm::vec3& way) {
    constexpr glm::vec3 zenith{0.42F, 0.48F, 0.58F}, horizon{0.62F, 0.62F, 0.62F}, floor{0.2F, 0.19F, 0.17F};
    constexpr glm::vec3 lamps[] = {{0.64F, -0.48F, 0.6F}, {-0.8F, -0.36F, 0.48F}, {0.0F, 0.8F, 0.6F}};
    constexpr float floor_edge = -0.25F, lamp_rim = 0.93F, lamp_core = 0.98F;
    glm::vec3 colour = way.z > 0.0F ? glm::mix(horizon, zenith, std::sqrt(way.z))
                                    : glm::mix(floor, horizon, glm::smoothstep(floor_edge, 0.0F, way.z));
    for (const glm::vec3& lamp : lamps)
        colour = glm::mix(colour, glm::vec3{1.0F}, glm::smoothstep(lamp_rim, lamp_core, glm::dot(way, lamp)));
    return colour;
}

TextureRef paint_sky() {
    constexpr int side = 32;
    auto sky = std::make_shared<Texture>();
    sky->origin = "the player's own sky";
    sky->width = sky->height = side;
    sky->faces = cube_faces;
    sky->clamp_u = sky->clamp_v = true;
    for (int face = 0; face < cube_faces; ++face) {
        for (int texel = 0; texel < side * side; ++texel) {
            const glm::vec2 at = (2.0F * glm::vec2{texel % side, texel / side} + 1.0F) / float{side} - 1.0F;
            // OpenGL's layout of the faces.
            const glm::vec3 ways[cube_faces] = {{1, -at.y, -at.x}, {-1, -at.y, at.x}, {at.x, 1, at.y},
                                                {at.x, -1, -at.y}, {at.x, -at.y, 1},  {-at.x, -at.y, -1}};
            const glm::vec4 colour{sky_colour(glm::normalize(ways[face])), 1.0F};
            for (int channel = 0; channel < glm::vec4::length(); ++channel)
                sky->pixels.push_back(static_cast<std::byte>(std::lround(colour[channel] * UINT8_MAX)));
        }
    }
    return sky;
}

glm::vec3 to_sun(const Look& look, const View& view, const Camera& camera) {
    constexpr glm::vec3 over_left_shoulder{-0.36F, 0.48F, 0.8F};
    return look.light ? view.direction(*look.light) : camera.orientation * over_left_shoulder;
}

/// In an area, the light that the game would choose for the first performer, unless the user has placed one.
std::optional<ShadowLight> shadow_light(const Scene& scene, const Look& look, const glm::vec3& sun) {
    if (!look.shadows.value_or(false) || scene.actor() == nullptr) return {};
    const auto focus = std::find_if(scene.cast.begin(), scene.cast.end(), std::mem_fn(&Performer::in_shot));
    if (!scene.area || look.light || focus == scene.cast.end()) return ShadowLight{sun};
    const Bounds body = focus->body.bounds();
    return odyssey::choose_shadow(scene.area->lights(), {glm::vec2{body.centre()}, body.min.z})
        .value_or(ShadowLight{sun});
}

}  // namespace

TextureRef supply_sky(std::string_view name) {
    if (name != "env_cubemap") return nullptr;
    static const TextureRef sky = paint_sky();
    return sky;
}

std::optional<AmbientCube> ambient_cube_for(const Scene& scene, const Look& look) {
    if (!scene.is_source()) return {};
    const glm::vec3 side = look.brightness * glm::vec3{0.52F}, above = look.brightness * glm::vec3{0.62F, 0.64F, 0.68F},
                    below = look.brightness * glm::vec3{0.38F, 0.37F, 0.35F};
    return AmbientCube{{side, side, side, side, above, below}};
}

glm::vec2 light_angles(const Look& look, const View& view, const Camera& camera) {
    return look.light.value_or(view.angles(to_sun(look, view, camera)));
}

void set_lighting(const Scene& scene, const Look& look, const View& view, const Camera& camera, DrawList& list) {
    // Source sums light linearly, and needs more of it for the same look.
    constexpr float ambient = 0.42F, sun = 0.8F, for_source = 1.2F;
    const float level = look.brightness * (scene.is_source() ? for_source : 1.0F);
    list.ambient = glm::vec3{ambient * level};
    list.sun_colour = glm::vec3{sun * level};
    list.to_sun = to_sun(look, view, camera);
    list.shadow = shadow_light(scene, look, list.to_sun);
}

void sharpen_shadows(const Scene& scene, const View& view, DrawList& list) {
    // A cutscene's bodies walk far from where they were framed.
    if (scene.is_cutscene || list.shadow_bounds.empty()) return;
    const float margin = 2.0F * view.subject().radius();
    const Bounds near_subject{glm::max(list.shadow_bounds.min, view.subject().min - margin),
                              glm::min(list.shadow_bounds.max, view.subject().max + margin)};
    if (glm::all(glm::lessThanEqual(near_subject.min, near_subject.max))) list.shadow_bounds = near_subject;
}

void add_ground(const Scene& scene, const Look& look, const View& view, DrawList& list) {
    if (!look.ground.value_or(false) || scene.actor() == nullptr || scene.area || view.first_person) return;
    // It writes no depth, so that it hides nothing that sinks into it. Its rim fades into the background.
    constexpr int sectors = 48;
    constexpr float solid_radii = 1.2F, outer_radii = 3.5F;
    constexpr glm::vec4 colour{0.42F, 0.44F, 0.47F, 1.0F};
    const auto first = static_cast<std::uint32_t>(list.stream.size());
    const auto add = [&](int sector, float radii) {
        const float angle = 2.0F * std::numbers::pi_v<float> * static_cast<float>(sector) / sectors;
        const glm::vec3 out = radii * view.subject().radius() * glm::vec3{std::cos(angle), std::sin(angle), 0.0F};
        list.stream.push_back({.position = view.ground() + out, .colour = {glm::vec3{1.0F}, radii < outer_radii}});
    };
    for (int sector = 0; sector < sectors; ++sector) {
        for (const auto& [inner, outer] : {std::pair{0.0F, solid_radii}, std::pair{solid_radii, outer_radii}}) {
            for (const auto& [next, radii] :
                 {std::pair{0, inner}, {0, outer}, {1, outer}, {0, inner}, {1, outer}, {1, inner}})
                add(sector + next, radii);
        }
    }
    list.items.insert(
        list.items.begin(),
        {.stream = {first, static_cast<std::uint32_t>(list.stream.size()) - first},
         .material = {.colour = colour, .shading = Shading::unlit, .blend = Blend::alpha, .depth_write = false},
         .pass = Pass::rooms});
}

}  // namespace mdlrt::player
