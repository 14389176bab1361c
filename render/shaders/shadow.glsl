// Looks the pixel up in the shadow map, which shadow_map.hpp describes.
#if DRAWN_SHADOWS || HIDDEN_SHADOWS

uniform sampler2DArrayShadow shadow_map;

// A shadow fades where the light grazes the surface, since there a coarse mesh shades itself in steps.
const float grazing_light = SCENERY == 1 ? 0.05 : 0.2;
// The map is read this far above the surface, which is clear of the surface's own depth.
const float lift_texels = 2.0;

// Each reading compares four texels, so four readings soften an edge over three.
float unblocked(vec3 place, int layer) {
    float sum = 0.0;
    for (int i = 0; i < 4; ++i) {
        vec2 nudge = (vec2(i % 2, i / 2) - 0.5) * scene.shadow_texel;
        sum += texture(shadow_map, vec4(place.xy + nudge, float(layer), place.z));
    }
    return 0.25 * sum;
}

// The share of its colour that the pixel loses.
float shadow() {
    float lift = lift_texels * scene.shadow_texel_width * (scene.world_to_shadow * vec4(surface.position, 1.0)).w;
    vec4 projected = scene.world_to_shadow * vec4(surface.position + lift * vertex_normal, 1.0);
    vec3 place = projected.xyz / max(projected.w, least_power_base);
    place.z = sat(place.z);

    float clear = 1.0;
#if DRAWN_SHADOWS
    clear = unblocked(place, DRAWN_LAYER);
#endif
#if HIDDEN_SHADOWS
    clear = min(clear, unblocked(place, HIDDEN_LAYER));
#endif
    vec3 to_light = unit(scene.shadow_light.xyz - scene.shadow_light.w * surface.position);
    float facing = projected.w > 0.0 ? smoothstep(0.0, grazing_light, dot(vertex_normal, to_light)) : 0.0;
    float nearness = sat(1.0 - scene.shadow_fade * distance(surface.position, scene.shadow_centre));
    return scene.shadow_darkness * (1.0 - clear) * facing * nearness;
}

#endif
