// Gathers the diffuse light, the highlight and the rim from the sun and the instance's lights.
#if LIT

uniform sampler2D lightmap, light_warp, highlight_map, highlight_warp;

const float cornea_exponent = 128.0;

// The sums over the lights. `ambient_lights` leaves out the scene's ambient light and the cube.
vec3 ambient_lights = vec3(0.0), diffuse = vec3(0.0), specular = vec3(0.0), rim = vec3(0.0);
vec3 light_in_shadow = vec3(0.0);
vec4 highlight_texel = vec4(1.0);

// A warp is a table, so it never repeats, whatever its texture says.
vec3 read_warp(sampler2D warp, vec2 place) {
    vec2 margin = 0.5 / vec2(textureSize(warp, 0));
    return textureLod(warp, clamp(place, margin, 1.0 - margin), 0.0).rgb;
}

// Half-Lambert shading wraps the light round to the far side.
vec3 diffuse_share(float facing) {
    float wrapped = 0.5 * facing + 0.5;
#if LIGHT_WARP
    return 2.0 * read_warp(light_warp, vec2(batch.half_lambert ? wrapped : facing, 0.5));
#else
    return vec3(batch.half_lambert ? wrapped * wrapped : max(facing, 0.0));
#endif
}

vec3 highlight_share(vec3 to_light, float facing) {
    float exponent =
        batch.exponent_scale != 0.0 ? 1.0 + batch.exponent_scale * highlight_texel.r : batch.specular_exponent;
#if HALF_VECTOR
    float spot = power(dot(normal, unit(to_light + to_eye)), exponent);
    float shown = float(facing > 0.0);
#else
    float spot = power(dot(mirrored, to_light), exponent);
    float shown = max(facing, 0.0);
#endif
#if HIGHLIGHT_WARP
    return shown * spot * read_warp(highlight_warp, vec2(spot, fresnel()));
#else
    return vec3(shown * spot * fresnel());
#endif
}

void add_light(vec3 colour, vec3 to_light) {
    float facing = dot(normal, to_light);
    diffuse += colour * diffuse_share(facing);
#if EYE == EYE_REFRACTING
    specular += colour * power(dot(mirrored, to_light), cornea_exponent);
#elif SPECULAR
    specular += colour * highlight_share(to_light, facing);
#endif
#if RIM
    rim += colour * max(facing, 0.0) * power(dot(mirrored, to_light), batch.rim_exponent);
#endif
}

// Reads a `LightRecord`, in which every shape of light takes one form.
void add_listed_light(int address) {
    vec4 place = page_texel(address), lamp = page_texel(address + 1);
    vec4 falloff = page_texel(address + 2), cone = page_texel(address + 3);
    vec3 way = place.xyz - place.w * surface.position;
    vec3 to_light = unit(way);
    float range = dot(way, to_light);
    float inside = dot(cone, vec4(to_light, 1.0));
    float share = inside > 0.0 ? power(inside, falloff.w) : 0.0;
    vec3 colour = decode(lamp.rgb) * share / max(dot(falloff.xyz, vec3(1.0, range, range * range)), least_power_base);
    ambient_lights += colour * lamp.w;
    add_light(colour * (1.0 - lamp.w), to_light);
}

vec3 ambient_from(vec3 way) {
#if LIGHTMAP
    return ambient_lights;
#elif AMBIENT_CUBE
    ivec3 sides = surface.lights.x - CUBE_TEXELS + ivec3(0, 2, 4) + ivec3(lessThan(way, vec3(0.0)));
    mat3 colours = mat3(page_texel(sides.x).rgb, page_texel(sides.y).rgb, page_texel(sides.z).rgb);
    return ambient_lights + colours * (way * way);
#else
    return ambient_lights + scene.ambient[CURVE].rgb;
#endif
}

// Also fills the sums that `shine` needs.
vec3 gather_light() {
#if HIGHLIGHT_MAP
    highlight_texel = texture(highlight_map, surface.uv);
#endif
    vec3 light = batch.emissive;
#if LIGHTMAP
    light += decode(texture(lightmap, surface.lightmap_uv).rgb);
#else
    add_light(scene.sun_colour[CURVE].rgb, scene.to_sun.xyz);
#endif
    for (int i = 0; i < surface.lights.y; ++i)
        add_listed_light(surface.lights.x + LIGHT_TEXELS * i);
    light += batch.ambient * ambient_from(normal);
    // A shadow on a model is no darker than the model's own far side.
    if (SCENERY == 0) light_in_shadow = light;
    light += batch.diffuse * diffuse;
    return CURVE != CURVE_NONE ? light : clamp(light, 0.0, 1.0);
}

#if SPECULAR
vec3 shine() {
    vec3 sum = specular * batch.highlight_boost * strength(batch.specular_mask, mask);
#if RIM
    float edge = grazing() * grazing() * (batch.rim_masked ? highlight_texel.a : 1.0);
    sum = max(sum, edge * rim) + ambient_from(to_eye) * batch.rim_boost * sat(edge * normal.z);
#endif
    return sum * batch.specular * mix(vec3(1.0), base.rgb, batch.base_tints_highlight ? highlight_texel.g : 0.0);
}
#endif

vec3 glow() {
    vec3 share = strength(batch.glow, mask);
#if GLOW_FRESNEL
    share *= sat(mix(batch.glow_at_edge, 1.0, power(dot(vertex_normal, to_eye), batch.glow_exponent)));
#endif
    return share;
}

#endif
