// Computes, for each pixel, the sum at the top of material.hpp.

in Surface { vec3 position, normal, tangent, bitangent; vec4 colour; vec2 uv, lightmap_uv, iris_uv; } surface;
flat in vec4 instance_colour;
flat in ivec2 instance_lights;
layout(location = 0) out vec4 fragment;

uniform sampler2D base_map, lightmap, normal_map, mask_map, iris_map;
#if CUBE_MAP
uniform samplerCube environment_map;
#else
uniform sampler2D environment_map;
#endif

const float display_gamma = 2.2;
const float light_falloff = 4.5;          // As `Light` promises.
const float least_square_length = 1e-20;  // Keeps a vector of no length from becoming NaN.
const float least_power_base = 1e-6;      // pow(0, 0) is undefined.

vec3 decode(vec3 colour) { return LINEAR_LIGHT == 1 ? sign(colour) * pow(abs(colour), vec3(display_gamma)) : colour; }
vec3 encode(vec3 colour) { return LINEAR_LIGHT == 1 ? pow(max(colour, 0.0), vec3(1.0 / display_gamma)) : colour; }
vec3 unit(vec3 way) { return way * inversesqrt(max(dot(way, way), least_square_length)); }

// The texels and directions at this pixel, and the light that has been gathered for it.
vec4 base = vec4(1.0), bump = vec4(1.0), mask = vec4(1.0);
vec3 normal, mirrored;
vec3 ambient = vec3(0.0), diffuse = vec3(0.0), specular = vec3(0.0);

vec3 strength(int source) {
    if (source == MASK_TEXTURE) return mask.rgb;
    return vec3(source == MASK_NORMAL_ALPHA         ? bump.a
                : source == MASK_INVERSE_BASE_ALPHA ? 1.0 - base.a
                : source == MASK_BASE_ALPHA         ? base.a
                                                    : float(source == MASK_FULL));
}

// Half-Lambert shading wraps the light round to the far side. The highlight is Phong's.
void add_light(vec3 colour, vec3 to_light) {
    float facing = dot(normal, to_light);
    float wrapped = 0.5 * facing + 0.5;
    diffuse += colour * (batch.half_lambert ? wrapped * wrapped : max(facing, 0.0));
#if SPECULAR
    float highlight = pow(max(dot(mirrored, to_light), least_power_base), batch.specular_exponent);
    specular += colour * max(facing, 0.0) * highlight;
#endif
}

void add_point_light(int address) {
    vec4 place = page_texel(address);     // w is the radius.
    vec4 lamp = page_texel(address + 1);  // w is 1 for an ambient light.
    vec3 way = place.xyz - surface.position;
    vec3 colour = decode(lamp.rgb) / (1.0 + light_falloff * dot(way, way) / (place.w * place.w));
    ambient += colour * lamp.w;
    add_light(colour * (1.0 - lamp.w), unit(way));
}

vec3 gather_light() {
    vec3 baked = vec3(0.0);
#if LIGHTMAP
    baked = decode(texture(lightmap, surface.lightmap_uv).rgb);
#else
    ambient = decode(scene.ambient.rgb);
    add_light(decode(scene.sun_colour.rgb), scene.to_sun.xyz);
#endif
    for (int i = 0; i < instance_lights.y; ++i)
        add_point_light(instance_lights.x + LIGHT_TEXELS * i);
    vec3 light = baked + batch.emissive + batch.ambient * ambient + batch.diffuse * diffuse;
    return LINEAR_LIGHT == 1 ? light : clamp(light, 0.0, 1.0);
}

vec3 reflection() {
#if CUBE_MAP
    return decode(texture(environment_map, mirrored).rgb);
#else
    // A sphere map is a picture of a mirror ball, whose normal is half way between the reflection and the eye.
    vec3 seen = mat3(scene.view) * mirrored;
    return decode(texture(environment_map, 0.5 + 0.5 * unit(seen + vec3(0.0, 0.0, 1.0)).xy).rgb);
#endif
}

// How much of the surface shows through the fog.
float clearness() {
    float depth = abs((scene.view * vec4(surface.position, 1.0)).z);
    if (scene.fog_mode == FOG_LINEAR)
        return clamp((scene.fog_end - depth) / (scene.fog_end - scene.fog_start), 0.0, 1.0);
    float thickness = max(scene.fog_density * depth, 0.0);
    return exp(scene.fog_mode == FOG_EXPONENTIAL ? -thickness : -thickness * thickness);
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

    vec3 albedo = decode(base.rgb) * mix(vec3(1.0), instance_colour.rgb, strength(batch.tint)) * surface.colour.rgb;
#if IRIS
    vec4 iris = texture(iris_map, batch.opaque_iris ? surface.iris_uv : clamp(surface.iris_uv, 0.0, 1.0));
    albedo = mix(albedo, decode(iris.rgb), batch.opaque_iris ? 1.0 : iris.a);
#endif
    vec3 rgb = albedo;
#if LIT
    rgb = albedo * mix(gather_light(), batch.glow_tint, strength(batch.glow));
    rgb += specular * batch.specular * strength(batch.specular_mask);
#endif
#if CUBE_MAP || SPHERE_MAP
    rgb += reflection() * batch.environment_tint * strength(batch.reflection);
#endif
    rgb = encode(rgb);
#if FOG
    // What is added to the frame fades to nothing, since the fog behind it is already there.
    rgb = mix(batch.additive ? vec3(0.0) : scene.fog_colour, min(rgb, 1.0), clearness());
#endif

    // `DrawStates::is_solid` must know each factor of this.
    float alpha = instance_colour.a * surface.colour.a * (batch.base_is_opacity ? base.a : 1.0);
#if ALPHA_TEST
    if (alpha <= batch.alpha_cutoff) discard;
#endif
    fragment = vec4(rgb, batch.opaque ? 1.0 : alpha);
}
