#include "warden_paint.hpp"

#include "paint.hpp"

namespace mdlrt::samples::warden::paint {
namespace {

using glm::mix;
using glm::vec2;
using glm::vec3;

const vec3 teal = rgb(0x2F8A8C), rust = rgb(0xC2502F), gold = rgb(0xF0BE58), ivory = rgb(0xF6ECD6),
           hide = rgb(0x7A4C2E), dark_hide = rgb(0x4A2F20), slate = rgb(0x3E4660), ink = rgb(0x1B1622);

/// Dye that has taken unevenly, in streaks that run down the weave.
vec3 cloth(vec3 dye, const Spot& spot) {
    return dye * (0.86f + 0.16f * noise(spot.at * vec3{40, 40, 7}) + 0.08f * noise(spot.at * 220.0f));
}

vec3 leather(vec3 tan, const Spot& spot) {
    return tan * (0.8f + 0.28f * noise(spot.at * 35.0f) + 0.1f * noise(spot.at * 170.0f));
}

/// Shadows are painted in, and lean towards blue.
vec3 shaded(vec3 colour, float shadow) {
    return mix(colour, colour * vec3{0.38f, 0.4f, 0.52f}, shadow);
}

float stitches(float across, float along) {
    return stripe(across, 0.0016f) * stripe(repeat(along, 0.014f), 0.0042f);
}

/// A gold border with a row of diamonds. Both coordinates are in widths of the border, from its middle.
vec3 bordered(vec3 ground, vec3 inlay, float across, float along) {
    const float diamond = stripe(std::abs(across) + std::abs(repeat(along, 1)), 0.3f);
    return mix(mix(ground, gold, stripe(across, 0.5f)), inlay, diamond);
}

}  // namespace

vec3 tunic(const Spot& spot) {
    const vec3 at = spot.at;
    vec3 colour = cloth(teal, spot);
    const float quilting =
        std::min(std::abs(repeat(spot.uv.x * 0.9f + at.z, 0.075f)), std::abs(repeat(spot.uv.x * 0.9f - at.z, 0.075f)));
    colour = shaded(colour, 0.35f * ramp(0.008f, 0, quilting));
    if (at.y > 0) colour = bordered(colour, teal, at.x / 0.036f, at.z / 0.036f);
    return shaded(colour, 0.7f * ramp(1.2f, 1.36f, at.z) + 0.3f * ramp(1.12f, 1.07f, at.z));
}

vec3 skirt(const Spot& spot) {
    const vec3 at = spot.at;
    vec3 colour = shaded(cloth(teal, spot), 0.22f * (1 - std::cos(tau * 12 * spot.uv.x)) * ramp(1, 0.75f, at.z));
    if (at.y > 0) colour = bordered(colour, teal, at.x / 0.036f, at.z / 0.036f);
    colour = bordered(colour, teal, (at.z - 0.685f) / 0.04f, spot.uv.x * 32);
    return shaded(colour, 0.5f * ramp(0.95f, 1.01f, at.z) + ramp(0.19f, 0.14f, spot.uv.y));
}

vec3 belt(const Spot& spot) {
    return mix(leather(dark_hide, spot), gold,
               0.6f * stitches(std::abs(spot.at.z - 1.04f) - 0.022f, spot.uv.x * 0.84f));
}

vec3 brass(const Spot& spot) {
    return gold * (0.68f + 0.25f * spot.uv.y + 0.14f * noise(spot.at * 90.0f));
}

vec3 pouch(const Spot& spot) {
    const float flap = spot.at.z - 0.955f - 9 * std::pow(spot.at.x - 0.115f, 2.0f);
    const vec3 colour = shaded(leather(hide, spot), flap < 0 ? ramp(-0.02f, 0, flap) : 0);
    return mix(colour, gold, stripe(glm::distance(vec2{spot.at.x, spot.at.z}, {0.115f, 0.97f}), 0.007f));
}

vec3 mantle(const Spot& spot) {
    const float along = spot.uv.y;
    vec3 colour = shaded(cloth(rust, spot), 0.15f * (1 - std::cos(tau * 10 * spot.uv.x)) * ramp(0.7f, 0.3f, along));
    colour = mix(colour, gold, stripe(along - 0.225f, 0.04f) + stripe(along - 0.3f, 0.008f));
    const float sun = glm::distance(vec2{spot.at.x, spot.at.z}, {0, 1.375f});
    if (spot.at.y < 0) colour = mix(colour, gold, stripe(sun, 0.02f) + stripe(sun - 0.036f, 0.004f));
    return shaded(colour, 0.6f * ramp(0.7f, 0.9f, along) + ramp(0.17f, 0.12f, along));
}

vec3 cowl(const Spot& spot) {
    return shaded(cloth(rust, spot), 0.28f * (1 + std::sin(tau * 3.5f * spot.uv.y + 1.5f * std::sin(tau * spot.uv.x))));
}

vec3 hood(const Spot& spot) {
    const float along = spot.uv.y;
    vec3 colour =
        shaded(cloth(rust, spot), 0.6f * stripe(spot.uv.x - 0.5f, 0.004f) + 0.4f * ramp(1.62f, 1.53f, spot.at.z));
    colour = mix(colour, gold, stripe(along - 0.74f, 0.085f) + stripe(along - 0.625f, 0.008f));
    return mix(colour, ink, ramp(0.85f, 0.89f, along));
}

vec3 mask(const Spot& spot) {
    const vec2 face{spot.at.x, spot.at.z - 1.672f}, half{std::abs(face.x), face.y};
    const auto oval = [](vec2 from, vec2 radii) { return ramp(1.08f, 0.92f, glm::length(from / radii)); };
    const vec2 eye = half - vec2{0.037f, 0};
    vec3 colour = mix(ivory, rgb(0xEE9A78), 0.7f * ramp(0.022f, 0.004f, glm::distance(half, {0.054f, -0.032f})));
    colour = mix(colour, teal, stripe(half.x * 1.5f + std::abs(face.y - 0.058f), 0.017f));
    colour = mix(colour, ink, oval(eye, {0.0145f, 0.02f}));
    colour = mix(colour, rgb(0xFFB43C), oval(eye, {0.011f, 0.0165f}) * ramp(0, -0.02f, eye.y));
    colour = mix(colour, vec3{1}, oval({std::abs(face.x + 0.004f) - 0.037f, eye.y - 0.008f}, {0.005f, 0.0055f}));
    colour = mix(colour, ink, stripe(face.y + 0.044f - 24 * face.x * face.x, 0.0022f) * stripe(face.x, 0.017f));
    return shaded(colour, 0.8f * ramp(0.8f, 1.05f, glm::length(face / vec2{0.088f, 0.112f})));
}

vec3 sleeve(const Spot& spot) {
    const float creases =
        stripe(spot.at.z - 1.15f, 0.05f) * (1 + std::sin(spot.at.z * 190 + 3 * std::sin(tau * spot.uv.x)));
    return shaded(cloth(teal, spot), 0.14f * creases + 0.7f * ramp(1.25f, 1.35f, spot.at.z));
}

vec3 gauntlet(const Spot& spot) {
    return mix(leather(hide, spot), gold, stripe(spot.at.z - 1.05f, 0.007f));
}

vec3 glove(const Spot& spot) {
    const float between_fingers = stripe(repeat(spot.at.y - 0.02f, 0.022f), 0.002f) * ramp(0.85f, 0.835f, spot.at.z);
    return shaded(leather(hide, spot), 0.9f * between_fingers);
}

vec3 trousers(const Spot& spot) {
    return shaded(cloth(slate, spot), 0.7f * ramp(0.58f, 0.7f, spot.at.z));
}

vec3 boot(const Spot& spot) {
    const float straps = stripe(std::abs(spot.at.z - 0.19f) - 0.025f, 0.009f);
    const vec3 strap = mix(dark_hide, gold, stripe(spot.uv.x - 0.33f, 0.035f));
    return shaded(mix(leather(hide, spot), strap, straps), 0.7f * ramp(0.31f, 0.38f, spot.at.z));
}

vec3 boot_cuff(const Spot& spot) {
    return mix(leather(rgb(0xB98A58), spot), dark_hide, stitches(spot.at.z - 0.385f, spot.uv.x * 0.42f));
}

vec3 shoe(const Spot& spot) {
    const vec3 colour = shaded(leather(hide, spot), 0.7f * stripe(spot.at.y - 0.115f, 0.003f));
    return mix(colour, ink, ramp(0.022f, 0.017f, spot.at.z));
}

vec3 glass(const Spot& spot) {
    const vec3 flame = mix(rgb(0xFFF4C4), rgb(0xFF9A2E), ramp(0.05f, 0.5f, std::abs(spot.uv.y - 0.45f)));
    return mix(flame, dark_hide, stripe(repeat(spot.uv.x, 1.0f / 6), 0.012f));
}

}  // namespace mdlrt::samples::warden::paint
