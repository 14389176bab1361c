#include "blocks.hpp"

#include "page.hpp"

namespace mdlrt::detail::render {

SceneBlock SceneBlock::of(const Camera& camera, const DrawList& list) {
    const glm::mat4 view = camera.view();
    return {
        .view = view,
        .world_to_clip = camera.projection() * view,
        .eye = {camera.position, 1.0F},
        .ambient = {list.ambient, 0.0F},
        .sun_colour = {list.sun_colour, 0.0F},
        .to_sun = {list.to_sun, 0.0F},
        .fog_colour = list.fog.colour,
        .fog_mode = static_cast<GLint>(list.fog.mode),
        .fog_start = list.fog.start,
        .fog_end = list.fog.end,
        .fog_density = list.fog.density,
    };
}

BatchBlock BatchBlock::of(const DrawItem& item) {
    const Material& material = item.material;
    return {
        .diffuse = material.diffuse,
        .alpha_cutoff = material.alpha_cutoff,
        .ambient = material.ambient,
        .last_bone = static_cast<GLint>(std::min(item.palette.count, most_bones)) - 1,
        .emissive = material.emissive,
        .last_row = static_cast<GLint>(item.stream.count) - 1,
        .glow_tint = material.glow_tint,
        .half_lambert = material.shading == Shading::half_lambert,
        .environment_tint = material.environment_tint,
        .additive = material.blend == Blend::additive,
        .specular = material.specular,
        .specular_exponent = material.specular_exponent,
        .uv_transform = {{material.uv_transform[0], 0.0F}, {material.uv_transform[1], 0.0F}},
        .glow = static_cast<GLint>(material.glow),
        .reflection = static_cast<GLint>(material.reflection),
        .specular_mask = static_cast<GLint>(material.specular_mask),
        .tint = static_cast<GLint>(material.tint),
        .has_normal = static_cast<bool>(item.layout.normal),
        .has_uv = static_cast<bool>(item.layout.uv),
        .has_bitangent = static_cast<bool>(item.layout.bitangent),
        .base_is_opacity = material.base_is_opacity,
        .opaque_iris = material.opaque_iris,
        .opaque = material.blend == Blend::opaque,
    };
}

}  // namespace mdlrt::detail::render
