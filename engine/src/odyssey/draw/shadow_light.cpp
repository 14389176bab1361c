// The game ranks the lights that may cast as it ranks those that shine on an instance. It then darkens the shadows with
// a level disc through the focus, which is darkest below the light and ends where the light's reach does.
#include <mdlrt/engine/odyssey/shadow.hpp>

#include <glm/geometric.hpp>

#include <tuple>

namespace mdlrt::odyssey {
namespace {

/// In metres above the focus. A lower light would throw a person's shadow to the horizon.
constexpr float lowest_caster = 1.75F;
/// With a longer reach than this, the disc is centred on the focus.
constexpr float widest_disc = 50.0F;
constexpr float darkest_shadow = 0.5F;

}  // namespace

std::optional<ShadowLight> choose_shadow(std::span<const Light> lights, const glm::vec3& focus) noexcept {
    const auto across = [&](const Light& light) { return glm::length(glm::vec2{light.position - focus}); };
    const auto rank = [&](const Light& light) {
        return std::tuple{light.priority, !light.dynamic, across(light) / light.radius};
    };
    const Light* best = nullptr;
    for (const Light& light : lights) {
        const bool shines = (light.dynamic || light.affects_dynamic) && light.colour != glm::vec3{0.0F} &&
                            light.radius > 0.0F && across(light) <= light.radius;
        const bool casts = light.shadow && light.position.z - focus.z > lowest_caster;
        if (shines && casts && (best == nullptr || rank(light) < rank(*best))) best = &light;
    }
    if (best == nullptr) return std::nullopt;

    const float reach = best->shadow_radius > 0.0F ? best->shadow_radius : best->radius;
    if (!(glm::distance(best->position, focus) < reach)) return std::nullopt;
    const float height = best->position.z - focus.z;
    const float way_to_rim = reach > widest_disc ? 0.0F : across(*best) / std::sqrt(reach * reach - height * height);
    return ShadowLight{.position = best->position + glm::vec3{0.0F, 0.0F, best->vertical_displacement},
                       .darkness = darkest_shadow * (1.0F - way_to_rim)};
}

}  // namespace mdlrt::odyssey
