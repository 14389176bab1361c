#include "blocks.hpp"

#include "page.hpp"

#include <glm/gtc/color_space.hpp>

namespace mdlrt::detail::render {

glm::vec3 decoded(const glm::vec3& colour, Curve curve) {
    constexpr float display_gamma = 2.2F;
    if (curve == Curve::none) return colour;
    const glm::vec3 size = glm::abs(colour);
    return glm::sign(colour) *
           (curve == Curve::srgb ? glm::convertSRGBToLinear(size) : glm::pow(size, glm::vec3{display_gamma}));
}

SceneBlock SceneBlock::of(const Camera& camera, const DrawList& list) {
    const glm::mat4 view = camera.view();
    SceneBlock block{
        .view = view,
        .world_to_clip = camera.projection() * view,
        .eye = {camera.position, 1.0F},
        .to_sun = {list.to_sun, 0.0F},
        .fog_colour = list.fog.colour,
        .fog_mode = static_cast<GLint>(list.fog.mode),
        .fog_start = list.fog.start,
        .fog_end = list.fog.end,
        .fog_density = list.fog.density,
    };
    for (const Curve curve : {Curve::none, Curve::power, Curve::srgb}) {
        block.ambient[static_cast<std::size_t>(curve)] = {decoded(list.ambient, curve), 0.0F};
        block.sun_colour[static_cast<std::size_t>(curve)] = {decoded(list.sun_colour, curve), 0.0F};
    }
    return block;
}

BatchBlock BatchBlock::of(const DrawItem& item) {
    const Material& material = item.material;
    const ExtraTerms& terms = terms_of(material);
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
        .specular = terms.highlight_tint.value_or(material.specular),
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
        .detail_transform = {{terms.detail_transform[0], 0.0F}, {terms.detail_transform[1], 0.0F}},
        .detail_tint = terms.detail_tint,
        .detail_factor = terms.detail_factor,
        .fresnel = terms.fresnel,
        .highlight_boost = terms.highlight_boost,
        .occlusion_colour = terms.occlusion_colour,
        .tint_over_base = terms.tint_over_base,
        .glow_at_edge = terms.glow_at_edge,
        .glow_exponent = terms.glow_exponent,
        .exponent_scale = terms.exponent_scale,
        .rim_exponent = terms.rim_exponent,
        .rim_boost = terms.rim_boost,
        .reflection_fresnel = terms.reflection_fresnel,
        .reflection_contrast = terms.reflection_contrast,
        .reflection_saturation = terms.reflection_saturation,
        .parallax = terms.parallax,
        .dilation = terms.dilation,
        .cornea_bump = terms.cornea_bump,
        .detail_after_glow = terms.detail_after_glow,
        .base_tints_highlight = terms.base_tints_highlight,
        .rim_masked = terms.rim_masked,
        .invert_reflection_mask = terms.invert_reflection_mask,
        .reflection_is_opacity = terms.reflection_is_opacity,
    };
}

}  // namespace mdlrt::detail::render
