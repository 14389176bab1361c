// The uniform blocks of shaders/blocks.glsl, in std140 layout, where a bool takes four bytes.
#pragma once

#include "gl.hpp"

namespace mdlrt::detail::render {

struct SceneBlock {
    glm::mat4 view, world_to_clip;
    glm::vec4 eye, ambient, sun_colour, to_sun;
    glm::vec3 fog_colour;
    GLint fog_mode;
    float fog_start, fog_end, fog_density, padding;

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

    static BatchBlock of(const DrawItem& item);
};

static_assert(sizeof(SceneBlock) == 14 * sizeof(glm::vec4) && sizeof(BatchBlock) == 11 * sizeof(glm::vec4));

}  // namespace mdlrt::detail::render
