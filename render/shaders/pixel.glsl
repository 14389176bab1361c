// The first part of the fragment stage: its helpers, and what is known of the pixel so far.

layout(location = 0) out vec4 fragment;

const float least_square_length = 1e-20;  // Keeps a vector of no length from becoming NaN.
const float least_power_base = 1e-6;      // pow(0, 0) is undefined.

float sat(float value) { return clamp(value, 0.0, 1.0); }
float power(float value, float exponent) { return pow(clamp(value, least_power_base, 1.0), exponent); }
vec3 unit(vec3 way) { return way * inversesqrt(max(dot(way, way), least_square_length)); }

// The sRGB curve is straight near black, and a power above that.
const float srgb_knee = 0.04045, srgb_slope = 12.92, srgb_lift = 0.055, srgb_power = 2.4;
const float display_gamma = 2.2;

vec3 from_srgb(vec3 colour) {
    vec3 bent = pow((colour + srgb_lift) / (1.0 + srgb_lift), vec3(srgb_power));
    return mix(bent, colour / srgb_slope, lessThan(colour, vec3(srgb_knee)));
}

vec3 to_srgb(vec3 light) {
    vec3 bent = (1.0 + srgb_lift) * pow(light, vec3(1.0 / srgb_power)) - srgb_lift;
    return mix(bent, light * srgb_slope, lessThan(light, vec3(srgb_knee / srgb_slope)));
}

// To and from the space in which light is summed. A light's colour may be negative.
#if CURVE == CURVE_SRGB
vec3 decode(vec3 colour) { return sign(colour) * from_srgb(abs(colour)); }
vec3 encode(vec3 light) { return to_srgb(max(light, 0.0)); }
#elif CURVE == CURVE_POWER
vec3 decode(vec3 colour) { return sign(colour) * pow(abs(colour), vec3(display_gamma)); }
vec3 encode(vec3 light) { return pow(max(light, 0.0), vec3(1.0 / display_gamma)); }
#else
vec3 decode(vec3 colour) { return colour; }
vec3 encode(vec3 light) { return light; }
#endif

// Texels. The base is decoded.
vec4 base = vec4(1.0), bump = vec4(1.0);
vec3 mask = vec3(1.0);
// Unit directions. `normal` is the one that light falls on, and `mirrored` is `to_eye` mirrored in it.
vec3 to_eye, vertex_normal, normal, mirrored;
// The part of its colour that no shadow takes away.
vec3 kept_in_shadow = vec3(0.0);

// `source` is a `Mask`.
vec3 strength(int source, vec3 mask_texel) {
    if (source == MASK_TEXTURE) return mask_texel;
    return vec3(source == MASK_NORMAL_ALPHA         ? bump.a
                : source == MASK_INVERSE_BASE_ALPHA ? 1.0 - base.a
                : source == MASK_BASE_ALPHA         ? base.a
                                                    : float(source == MASK_FULL));
}

// 0 where the surface faces the eye, and 1 at its outline.
float grazing() {
    float away = sat(1.0 - dot(normal, to_eye));
    return away * away;
}

float fresnel() {
    float place = 2.0 * grazing();
    return place < 1.0 ? mix(batch.fresnel.x, batch.fresnel.y, place)
                       : mix(batch.fresnel.y, batch.fresnel.z, place - 1.0);
}
