// What both stages of the one shader share. programs.cpp puts before this a switch for each feature, so that a material
// pays only for those that it uses, and a name for each number that the C++ code also knows.
// The two blocks mirror blocks.hpp.

layout(std140) uniform Scene {
    mat4 view;
    mat4 world_to_clip;
    mat4 world_to_shadow;
    vec4 eye;
    vec4 ambient[3], sun_colour[3];  // For each CURVE.
    vec4 to_sun;
    vec3 fog_colour; int fog_mode;
    float fog_start, fog_end, fog_density, shadow_darkness;
    vec4 shadow_light;
    vec3 shadow_centre; float shadow_fade;
    float shadow_texel, shadow_texel_width;
} scene;

// What all the instances of one draw call have in common.
layout(std140) uniform Batch {
    vec3 diffuse; float alpha_cutoff;
    vec3 ambient; int last_bone;
    vec3 emissive; int last_row;
    vec3 glow_tint; bool half_lambert;
    vec3 environment_tint; bool additive;
    vec3 specular; float specular_exponent;
    mat2x4 uv_transform;
    int glow, reflection, specular_mask, tint;
    bool has_normal, has_uv, has_bitangent, base_is_opacity;
    bool opaque_iris, opaque;
    int first_record;

    // From `ExtraTerms`.
    mat2x4 detail_transform;
    vec3 detail_tint; float detail_factor;
    vec3 fresnel; float highlight_boost;
    vec3 occlusion_colour; float tint_over_base;
    float glow_at_edge, glow_exponent, exponent_scale, rim_exponent;
    float rim_boost, reflection_fresnel, reflection_contrast, reflection_saturation;
    float parallax, dilation, cornea_bump; bool detail_after_glow;
    bool base_tints_highlight, rim_masked, invert_reflection_mask, reflection_is_opacity;
} batch;

// What differs between them. page.hpp describes the layout.
uniform samplerBuffer page;

vec4 page_texel(int address) { return texelFetch(page, address); }

// What the vertex stage hands on: 13 vectors at most, of the 15 that OpenGL 3.3 guarantees.
VARYING Surface {
    vec3 position, normal;
    vec4 colour;
    vec2 uv;
    flat vec4 instance_colour;
    flat ivec2 lights;  // The address of the first, and their number.
#if LIGHTMAP
    vec2 lightmap_uv;
#endif
#if NORMAL_MAP
    vec3 tangent, bitangent;
#endif
#if DETAIL
    vec2 detail_uv;
#endif
#if IRIS
    vec2 iris_uv;
    flat int own;  // The address of the instance's `OwnRecord`.
#endif
#if WRINKLE_COLOURS || WRINKLE_NORMALS
    float wrinkle;
#endif
} surface;
