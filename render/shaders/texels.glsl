// Reads the base, the normal map and the mask, and works the wrinkles and the detail into them.

uniform sampler2D base_map, normal_map, mask_map, detail_map;
uniform sampler2D compressed_map, stretched_map, compressed_normal_map, stretched_normal_map;

// What a glowing detail adds once the surface is lit.
vec3 detail_glow = vec3(0.0);

#if WRINKLE_COLOURS || WRINKLE_NORMALS
vec3 wrinkled(vec3 relaxed, vec3 compressed, vec3 stretched) {
    return mix(relaxed, surface.wrinkle < 0.0 ? compressed : stretched, sat(abs(surface.wrinkle)));
}
#endif

#if DETAIL
void blend_detail() {
    vec4 detail = texture(detail_map, surface.detail_uv);
    detail.rgb = (DETAIL_BLEND == DETAIL_MODULATE ? detail.rgb : decode(detail.rgb)) * batch.detail_tint;
    float factor = batch.detail_factor;
#if DETAIL_BLEND == DETAIL_MODULATE
    base.rgb *= mix(vec3(1.0), 2.0 * detail.rgb, factor);
#elif DETAIL_BLEND == DETAIL_ADD
    base.rgb += factor * detail.rgb;
#elif DETAIL_BLEND == DETAIL_OVER
    base.rgb = mix(base.rgb, detail.rgb, factor * detail.a);
#elif DETAIL_BLEND == DETAIL_FADE
    base = mix(base, detail, factor);
#elif DETAIL_BLEND == DETAIL_UNDER
    base = vec4(mix(base.rgb, detail.rgb, factor * (1.0 - base.a)), detail.a);
#elif DETAIL_BLEND == DETAIL_GLOW
    detail_glow = factor * detail.rgb;
#elif DETAIL_BLEND == DETAIL_THRESHOLD_GLOW
    detail_glow = clamp(factor < 0.5 ? 4.0 * factor * (detail.rgb - 0.5) : 1.0 + (detail.rgb - 1.0) / factor, 0.0, 1.0);
#elif DETAIL_BLEND == DETAIL_MODULATE_BY_BASE
    base.rgb *= mix(1.0, 2.0 * mix(detail.r, detail.a, base.a), factor);
#elif DETAIL_BLEND == DETAIL_MULTIPLY
    base *= mix(vec4(1.0), detail, factor);
#elif DETAIL_BLEND == DETAIL_MULTIPLY_ALPHA
    base.a *= mix(1.0, detail.a, factor);
#endif
}
#endif

void read_texels() {
    base = texture(base_map, surface.uv);
    base.rgb = decode(base.rgb);
#if WRINKLE_COLOURS
    base.rgb = wrinkled(base.rgb, decode(texture(compressed_map, surface.uv).rgb),
                        decode(texture(stretched_map, surface.uv).rgb));
#endif
#if DETAIL
    blend_detail();
#endif
#if NORMAL_MAP
    bump = texture(normal_map, surface.uv);
#endif
#if WRINKLE_NORMALS
    bump.rgb = wrinkled(bump.rgb, texture(compressed_normal_map, surface.uv).rgb,
                        texture(stretched_normal_map, surface.uv).rgb);
#endif
#if MASK
    mask = texture(mask_map, surface.uv).rgb;
#endif
}

vec3 bumped_normal() {
#if NORMAL_MAP
    return unit(mat3(unit(surface.tangent), unit(surface.bitangent), vertex_normal) * (2.0 * bump.rgb - 1.0));
#else
    return vertex_normal;
#endif
}
