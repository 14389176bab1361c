// One shader for every material. `Programs` defines the features that an item uses, so that it pays for no others.
// The blocks mirror uniforms.cpp, the inputs gl.hpp, and the sum that is computed is the one in material.hpp.
#pragma once

namespace mdlrt::detail {

constexpr const char* shader_blocks = R"glsl(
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

layout(std140) uniform Item {
    mat3x4 transform;
    vec4 colour;
    vec3 diffuse; float alpha_cutoff;
    vec3 ambient; int last_bone;
    vec3 emissive; int light_count;
    vec3 glow_tint; bool half_lambert;
    vec3 environment_tint; bool additive;
    vec3 specular; float specular_exponent;
    mat2x4 uv_transform;
    mat2x4 iris_projection;
    vec4 light_position[3];  // w is the radius.
    vec4 light_colour[3];    // w is 1 for an ambient light.
    int glow, reflection, specular_mask, tint;
    bool has_normal, has_uv, has_colour, has_bitangent;
    bool base_is_opacity, opaque_iris, opaque;
} item;
)glsl";

constexpr const char* vertex_shader = R"glsl(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;
layout(location = 4) in vec2 lightmap_uv;
layout(location = 5) in vec4 tangent;
layout(location = 6) in vec3 bitangent;
layout(location = 7) in vec4 weights;
layout(location = 8) in vec4 bones;

out Surface { vec3 position, normal, tangent, bitangent; vec4 colour; vec2 uv, lightmap_uv; } surface;

#if FOUR_BONES || THREE_BONES
layout(std140) uniform Palette { mat3x4 palette[256]; };

mat3x4 blend_bones() {
    mat3x4 sum = mat3x4(0.0);
    for (int i = 0; i < (THREE_BONES == 1 ? 3 : 4); ++i) {
        bool used = THREE_BONES == 1 ? float(i) < bones.w : bones[i] >= 0.0;
        // Clamped as an integer, since what a NaN converts to is the driver's choice.
        int slot = clamp(int(min(bones[i], 255.0)), 0, item.last_bone);
        sum += palette[slot] * (used ? weights[i] : 0.0);
    }
    return sum;
}
#endif

vec3 to_world(mat3x4 skin, vec3 value, float w) {
    return vec4(vec4(value, w) * skin, w) * item.transform;
}

void main() {
#if FOUR_BONES || THREE_BONES
    mat3x4 skin = blend_bones();
#else
    mat3x4 skin = mat3x4(1.0);
#endif
    surface.position = to_world(skin, position, 1.0);
    surface.normal = to_world(skin, item.has_normal ? normal : vec3(0, 0, 1), 0.0);
    surface.colour = item.has_colour ? colour : vec4(1.0);
    surface.uv = vec4(item.has_uv ? uv : vec2(0.0), 1.0, 0.0) * item.uv_transform;
#if LIGHTMAP
    surface.lightmap_uv = lightmap_uv;
#endif
#if NORMAL_MAP
    surface.tangent = to_world(skin, tangent.xyz, 0.0);
    surface.bitangent =
        item.has_bitangent ? to_world(skin, bitangent, 0.0) : cross(surface.normal, surface.tangent) * tangent.w;
#endif
    gl_Position = scene.world_to_clip * vec4(surface.position, 1.0);
}
)glsl";

constexpr const char* fragment_shader = R"glsl(
in Surface { vec3 position, normal, tangent, bitangent; vec4 colour; vec2 uv, lightmap_uv; } surface;
out vec4 fragment;

uniform sampler2D base_map, lightmap, normal_map, mask_map, iris_map;
#if CUBE_MAP
uniform samplerCube environment_map;
#else
uniform sampler2D environment_map;
#endif

vec3 decode(vec3 colour) { return LINEAR_LIGHT == 1 ? sign(colour) * pow(abs(colour), vec3(2.2)) : colour; }
vec3 encode(vec3 colour) { return LINEAR_LIGHT == 1 ? pow(max(colour, 0.0), vec3(1.0 / 2.2)) : colour; }
vec3 unit(vec3 way) { return way * inversesqrt(max(dot(way, way), 1e-20)); }

vec4 base = vec4(1.0), bump = vec4(1.0), mask = vec4(1.0);
vec3 normal, mirrored;
vec3 ambient = vec3(0.0), diffuse = vec3(0.0), specular = vec3(0.0);

vec3 strength(int source) {
    if (source == 5) return mask.rgb;
    return vec3(source == 4 ? bump.a : source == 3 ? 1.0 - base.a : source == 2 ? base.a : float(source));
}

void add_light(vec3 colour, vec3 to_light) {
    float facing = dot(normal, to_light);
    float wrapped = 0.5 * facing + 0.5;
    diffuse += colour * (item.half_lambert ? wrapped * wrapped : max(facing, 0.0));
#if SPECULAR
    specular += colour * max(facing, 0.0) * pow(max(dot(mirrored, to_light), 1e-6), item.specular_exponent);
#endif
}

vec3 gather_light() {
    vec3 baked = vec3(0.0);
#if LIGHTMAP
    baked = decode(texture(lightmap, surface.lightmap_uv).rgb);
#else
    ambient = decode(scene.ambient.rgb);
    add_light(decode(scene.sun_colour.rgb), scene.to_sun.xyz);
#endif
    for (int i = 0; i < item.light_count; ++i) {
        vec3 way = item.light_position[i].xyz - surface.position;
        float radius = item.light_position[i].w;
        vec3 colour = decode(item.light_colour[i].rgb) / (1.0 + 4.5 * dot(way, way) / (radius * radius));
        ambient += colour * item.light_colour[i].w;
        add_light(colour * (1.0 - item.light_colour[i].w), unit(way));
    }
    vec3 light = baked + item.emissive + item.ambient * ambient + item.diffuse * diffuse;
    return LINEAR_LIGHT == 1 ? light : clamp(light, 0.0, 1.0);
}

vec3 reflection() {
#if CUBE_MAP
    return decode(texture(environment_map, mirrored).rgb);
#else
    vec3 seen = mat3(scene.view) * mirrored;
    return decode(texture(environment_map, 0.5 + 0.5 * unit(seen + vec3(0, 0, 1)).xy).rgb);
#endif
}

float clearness() {
    float depth = abs((scene.view * vec4(surface.position, 1.0)).z);
    if (scene.fog_mode == 1) return clamp((scene.fog_end - depth) / (scene.fog_end - scene.fog_start), 0.0, 1.0);
    float thickness = max(scene.fog_density * depth, 0.0);
    return exp(scene.fog_mode == 2 ? -thickness : -thickness * thickness);
}

void main() {
    base = texture(base_map, surface.uv);
    normal = unit(surface.normal);
#if NORMAL_MAP
    bump = texture(normal_map, surface.uv);
    normal = unit(mat3(unit(surface.tangent), unit(surface.bitangent), normal) * (2.0 * bump.rgb - 1.0));
#endif
#if MASK
    mask = texture(mask_map, surface.uv);
#endif
    mirrored = reflect(unit(surface.position - scene.eye.xyz), normal);

    vec3 albedo = decode(base.rgb) * mix(vec3(1.0), item.colour.rgb, strength(item.tint)) * surface.colour.rgb;
#if IRIS
    vec2 iris_uv = vec4(surface.position, 1.0) * item.iris_projection;
    vec4 iris = texture(iris_map, item.opaque_iris ? iris_uv : clamp(iris_uv, 0.0, 1.0));
    albedo = mix(albedo, decode(iris.rgb), item.opaque_iris ? 1.0 : iris.a);
#endif
    vec3 rgb = albedo;
#if LIT
    rgb = albedo * mix(gather_light(), item.glow_tint, strength(item.glow));
    rgb += specular * item.specular * strength(item.specular_mask);
#endif
#if CUBE_MAP || SPHERE_MAP
    rgb += reflection() * item.environment_tint * strength(item.reflection);
#endif
    rgb = encode(rgb);
#if FOG
    // What is added to the frame fades to nothing, since the fog behind it is already there.
    rgb = mix(item.additive ? vec3(0.0) : scene.fog_colour, min(rgb, 1.0), clearness());
#endif

    float alpha = item.colour.a * surface.colour.a * (item.base_is_opacity ? base.a : 1.0);
#if ALPHA_TEST
    if (alpha <= item.alpha_cutoff) discard;
#endif
    fragment = vec4(rgb, item.opaque ? 1.0 : alpha);
}
)glsl";

}  // namespace mdlrt::detail
