// The uniform blocks of shaders/blocks.glsl, in std140 layout, where a bool takes four bytes.
#pragma once

#include "features.hpp"
#include "gl.hpp"

namespace mdlrt::detail::render {

/// As `decode` in pixel.glsl.
glm::vec3 decoded(const glm::vec3& colour, Curve curve);

struct SceneBlock {
    glm::mat4 view, world_to_clip, world_to_shadow;
    glm::vec4 eye, ambient[3], sun_colour[3], to_sun;  ///< The colours are decoded by each `Curve`.
    glm::vec3 fog_colour;
    GLint fog_mode;
    float fog_start, fog_end, fog_density, shadow_darkness;
    glm::vec4 shadow_light;  ///< A position with w = 1, or a direction with w = 0.
    glm::vec3 shadow_centre;
    float shadow_fade;         ///< For each unit of distance from that centre.
    float shadow_texel;        ///< As a share of the map's side.
    float shadow_texel_width;  ///< In the world, where the map's w is 1.
    float padding[2];

    static SceneBlock of(const Camera& camera, const DrawList& list);
};

struct BatchBlock {
    glm::vec3 diffuse;
    float alpha_cutoff;
    glm::vec3 ambient;
    GLint last_bone;
    glm::vec3 emissive;
    GLint last_row;  ///< Of the stream.
    glm::vec3 glow_tint;
    GLint half_lambert;
    glm::vec3 environment_tint;
    GLint additive;
    glm::vec3 specular;
    float specular_exponent;
    glm::vec4 uv_transform[2];
    GLint glow, reflection, specular_mask, tint;
    GLint has_normal, has_uv, has_bitangent, base_is_opacity;
    GLint opaque_iris, opaque;
    GLint first_record;  ///< An address in the page, which is known only when the batch is drawn.
    GLint padding;

    glm::vec4 detail_transform[2];
    glm::vec3 detail_tint;
    float detail_factor;
    glm::vec3 fresnel;
    float highlight_boost;
    glm::vec3 occlusion_colour;
    float tint_over_base;
    float glow_at_edge, glow_exponent, exponent_scale, rim_exponent;
    float rim_boost, reflection_fresnel, reflection_contrast, reflection_saturation;
    float parallax, dilation, cornea_bump;
    GLint detail_after_glow;
    GLint base_tints_highlight, rim_masked, invert_reflection_mask, reflection_is_opacity;

    static BatchBlock of(const DrawItem& item);
};

static_assert(sizeof(SceneBlock) == 25 * sizeof(glm::vec4) && sizeof(BatchBlock) == 20 * sizeof(glm::vec4));

}  // namespace mdlrt::detail::render
