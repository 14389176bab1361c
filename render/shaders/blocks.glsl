// What both stages of the one shader share. programs.cpp puts before this a switch for each feature, so that a material
// pays only for those that it uses, and a name for each number that the C++ code also knows.
// The two blocks mirror blocks.hpp.

layout(std140) uniform Scene {
    mat4 view;
    mat4 world_to_clip;
    vec4 eye;
    vec4 ambient;
    vec4 sun_colour;
    vec4 to_sun;
    vec3 fog_colour; int fog_mode;
    float fog_start, fog_end, fog_density;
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
} batch;

// What differs between them. page.hpp describes the layout.
uniform samplerBuffer page;

vec4 page_texel(int address) { return texelFetch(page, address); }
