// Reads the environment map, and masks and grades what it reflects.
#if CUBE_MAP || SPHERE_MAP

#if CUBE_MAP
uniform samplerCube environment_map;
#else
uniform sampler2D environment_map;
#endif
uniform sampler2D reflection_mask;

const vec3 luma = vec3(0.299, 0.587, 0.114);

vec4 environment(vec3 way) {
#if CUBE_MAP
    vec4 texel = texture(environment_map, way);
#else
    // A sphere map is a picture of a mirror ball, whose normal is half way between the reflection and the eye.
    vec3 seen = mat3(scene.view) * way;
    vec4 texel = texture(environment_map, 0.5 + 0.5 * unit(seen + vec3(0.0, 0.0, 1.0)).xy);
#endif
    return vec4(decode(texel.rgb) * batch.environment_tint, texel.a);
}

vec4 reflection(vec3 way) {
#if REFLECTION_MASK
    vec3 share = strength(batch.reflection, texture(reflection_mask, surface.uv).rgb);
#else
    vec3 share = strength(batch.reflection, mask);
#endif
    if (batch.invert_reflection_mask) share = 1.0 - share;
    vec4 texel = environment(way);
    vec3 colour = texel.rgb * share * mix(1.0, fresnel(), batch.reflection_fresnel);
    colour = mix(colour, colour * colour, batch.reflection_contrast);
    return vec4(mix(vec3(dot(colour, luma)), colour, batch.reflection_saturation), texel.a);
}

#endif
