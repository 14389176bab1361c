// The views for inspecting a model, one of which takes the place of fragment.glsl.

const float squares = 16.0, dark_square = 0.5;  // Of the chequer.
const float outline_brightness = 0.5;           // Shows the shape, in the absence of lights.

void main() {
    to_eye = unit(scene.eye.xyz - surface.position);
    float shape = mix(outline_brightness, 1.0, abs(dot(unit(surface.normal), to_eye)));
#if VIEW == VIEW_UV
    vec2 square = floor(surface.uv * squares);
    vec3 rgb = shape * vec3(fract(surface.uv), 1.0) * mix(1.0, dark_square, mod(square.x + square.y, 2.0));
#elif VIEW == VIEW_BONE_WEIGHTS
    vec3 rgb = shape * surface.colour.rgb;
#elif NORMAL_MAP
    vec3 rgb = texture(normal_map, surface.uv).rgb;
#else
    vec3 rgb = vec3(0.5, 0.5, 1.0);
#endif
    fragment = vec4(rgb, 1.0);
}
