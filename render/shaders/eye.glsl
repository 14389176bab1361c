// Eyes: a projected iris, on a ball whose normals come from its centre, and perhaps under a cornea.
#if IRIS

uniform sampler2D iris_map, cornea_map, occlusion_map;

vec3 lay_iris(vec3 albedo) {
    vec4 iris = texture(iris_map, batch.opaque_iris ? surface.iris_uv : clamp(surface.iris_uv, 0.0, 1.0));
    return mix(albedo, decode(iris.rgb), batch.opaque_iris ? 1.0 : iris.a);
}

vec3 eye_right() { return -unit(page_texel(surface.own + OWN_IRIS).xyz); }
vec3 eye_up() { return -unit(page_texel(surface.own + OWN_IRIS + 1).xyz); }
vec3 eye_outward() { return unit(surface.position - page_texel(surface.own + OWN_EYE_CENTRE).xyz); }

// The ball is lit as if it were flatter along one axis.
vec3 eye_normal() {
    vec3 outward = eye_outward(), axis = EYE == EYE_PAINTED ? eye_up() : eye_right();
    return unit(outward - 0.5 * dot(outward, axis) * axis);
}

#if EYE == EYE_REFRACTING
const float pupil_radius = 0.2;  // In the iris's texture.
const float noise_share = 0.1;   // The iris's alpha is a noise.

// Finds the point of the iris that is seen through the cornea, and then lights it.
vec3 refracting_eye() {
    vec2 place = surface.iris_uv - 0.5;
#if CORNEA
    vec3 cornea = texture(cornea_map, 2.0 * place + 0.5).rgb;
#else
    vec3 cornea = vec3(0.5, 0.5, 0.0);
#endif
    vec3 outward = eye_outward(), across = unit(cross(eye_up(), outward));
    mat3 frame = mat3(across, cross(outward, across), outward);
    vec3 ray = -to_eye * frame;
    place -= vec2(-ray.x, ray.y) * cornea.b * batch.parallax / max(1.0 - ray.z, least_power_base);
    vec4 iris = texture(iris_map, 0.5 + place * mix(1.0, sat(length(place) / pupil_radius), batch.dilation));
    float grain = noise_share * iris.a;
    mirrored = reflect(-to_eye, unit(frame * vec3((cornea.rg - 0.5) * batch.cornea_bump + grain, 1.0)));

    vec3 rgb = decode(iris.rgb) + grain;
#if CUBE_MAP || SPHERE_MAP
    rgb += environment(mirrored).rgb;
#endif
#if OCCLUSION
    rgb *= mix(batch.occlusion_colour, vec3(1.0), decode(texture(occlusion_map, surface.uv).rgb));
#endif
#if LIT
    vec3 light = gather_light();
    kept_in_shadow = rgb * light_in_shadow;
    rgb = rgb * light + specular;
#endif
    return rgb;
}
#endif

#endif
