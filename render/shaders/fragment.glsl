// Computes the sum at the top of extra_terms.hpp from the parts before this one, and then applies shadow and fog.

// How much of the surface shows through the fog.
float clearness() {
    float depth = abs((scene.view * vec4(surface.position, 1.0)).z);
    if (scene.fog_mode == FOG_LINEAR) return sat((scene.fog_end - depth) / (scene.fog_end - scene.fog_start));
    float thickness = max(scene.fog_density * depth, 0.0);
    return exp(scene.fog_mode == FOG_EXPONENTIAL ? -thickness : -thickness * thickness);
}

vec3 albedo() {
    vec3 tinted = mix(base.rgb, vec3(1.0), batch.tint_over_base) * surface.instance_colour.rgb;
    vec3 colour = mix(base.rgb, tinted, strength(batch.tint, mask)) * surface.colour.rgb;
#if IRIS
    colour = lay_iris(colour);
#endif
    return colour;
}

vec3 lit_surface() {
    vec3 colour = albedo();
#if LIT
    vec3 glowing = glow();
    vec3 rgb = colour * mix(gather_light(), batch.glow_tint, glowing);
    kept_in_shadow = colour * mix(light_in_shadow, batch.glow_tint, glowing);
    rgb += batch.detail_after_glow ? detail_glow : detail_glow * (1.0 - glowing);
#if SPECULAR
    rgb += shine();
#endif
    return rgb;
#else
    return colour + detail_glow;
#endif
}

void main() {
    read_texels();
    to_eye = unit(scene.eye.xyz - surface.position);
#if EYE == EYE_PLAIN
    vertex_normal = unit(surface.normal);
    vec3 bumped = bumped_normal();
#else
    vertex_normal = eye_normal();
    vec3 bumped = vertex_normal;
#endif
    normal = BUMP_REFLECTION_ONLY == 1 ? vertex_normal : bumped;
    mirrored = reflect(-to_eye, normal);

    // `DrawStates::is_solid` must know each factor of this.
    float alpha = surface.instance_colour.a * surface.colour.a * (batch.base_is_opacity ? base.a : 1.0);
#if EYE == EYE_REFRACTING
    vec3 rgb = refracting_eye();
#else
    vec3 rgb = lit_surface();
#if CUBE_MAP || SPHERE_MAP
    vec4 reflected = reflection(reflect(-to_eye, bumped));
    rgb += reflected.rgb;
    if (batch.reflection_is_opacity) alpha *= reflected.a;
#endif
#endif

    rgb = encode(rgb);
#if DRAWN_SHADOWS || HIDDEN_SHADOWS
    rgb = min(rgb, 1.0);
    rgb = max(rgb * (1.0 - shadow()), min(rgb, encode(kept_in_shadow)));
#endif
#if FOG
    // What is added to the frame fades to nothing, since the fog behind it is already there.
    rgb = mix(batch.additive ? vec3(0.0) : scene.fog_colour, min(rgb, 1.0), clearness());
#endif
#if LINEAR_BLENDING
    rgb = from_srgb(max(rgb, 0.0));  // The framebuffer encodes it again, after the blend.
#endif
#if ALPHA_TEST
    if (alpha <= batch.alpha_cutoff) discard;
#endif
    fragment = vec4(rgb, batch.opaque ? 1.0 : alpha);
}
