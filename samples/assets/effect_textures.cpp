#include "effect_textures.hpp"

#include "paint.hpp"

#include <algorithm>

namespace mdlrt::samples {
namespace {

using glm::mix;
using glm::vec2;
using glm::vec3;
using glm::vec4;

const vec3 gold = rgb(0xF0BE58);

float from_centre(vec2 uv) {
    return 2 * glm::distance(uv, vec2{0.5f});
}

/// A white core in a halo, rounded at both ends.
vec4 blade(vec2 uv) {
    const float beyond_end = std::max(std::abs(uv.y - 0.5f) - 0.4f, 0.0f) * 10;
    const float distance = glm::length(vec2{2 * uv.x - 1, beyond_end});
    const vec3 halo = rgb(0x30E0C8) * std::pow(std::max(1 - distance, 0.0f), 1.5f) * 1.4f;
    return {mix(halo, vec3{1}, ramp(0.3f, 0.14f, distance)), 1};
}

/// Dark metal, with a ribbed grip between brass bands.
vec4 metal(vec2 uv) {
    const float ribs = stripe(uv.y - 0.45f, 0.25f) * stripe(repeat(uv.y, 0.06f), 0.015f);
    const vec3 steel = rgb(0x6E7682) * (1 - 0.6f * ribs) * (0.9f + 0.2f * noise({uv * vec2{4, 90}, 0}));
    return {mix(steel, gold, stripe(std::abs(uv.y - 0.5f) - 0.42f, 0.09f)), 1};
}

/// The warden's sun on a bordered field.
vec4 banner(vec2 uv) {
    const vec2 at = (uv - vec2{0.5f, 0.6f}) * vec2{1, 2};
    const float radius = glm::length(at), angle = std::atan2(at.y, at.x) / tau;
    const float rays =
        stripe(radius - 0.27f, 0.07f) * ramp(0, 0.01f, 0.34f - radius - 5 * std::abs(repeat(angle, 1.0f / 12)));
    const float border = stripe(std::min({uv.x, 1 - uv.x, 2 * uv.y, 2 - 2 * uv.y}) - 0.06f, 0.018f);
    const float chevrons = stripe(std::abs(uv.y - 0.16f - 0.2f * std::abs(at.x)) - 0.03f, 0.012f) * stripe(at.x, 0.32f);
    const vec3 field = rgb(0xC2502F) * (0.85f + 0.2f * noise({uv * vec2{30, 8}, 0}));
    return {mix(field, gold, std::max({stripe(radius, 0.16f), rays, border, chevrons})), 1};
}

vec4 spark(vec2 uv) {
    return {vec3{1}, std::pow(ramp(1, 0, from_centre(uv)), 2.0f)};
}

/// A glow with four rays. Flares are added without regard to alpha, so it fades to black.
vec4 star(vec2 uv) {
    const vec2 at = glm::abs(2.0f * uv - 1.0f);
    const float fade = std::max(1 - from_centre(uv), 0.0f);
    return {vec3{std::pow(fade, 4.0f) + 0.7f * fade * fade * std::exp(-45 * std::min(at.x, at.y))}, 1};
}

vec4 halo(vec2 uv) {
    const float radius = from_centre(uv);
    return {vec3{(0.1f + 0.16f * ramp(0.5f, 0.9f, radius)) * ramp(1, 0.88f, radius)}, 1};
}

/// Four courses of flagstones that tile, as a place within one stone and that stone's own number.
std::pair<vec2, float> flagstone(vec2 uv) {
    const float course = std::floor(glm::fract(uv.y) * 4);
    const float along = glm::fract(uv.x + course / 8) * 4;
    return {glm::fract(vec2{along, uv.y * 4}), scatter({along, course, 7})};
}

float stone_height(vec2 uv) {
    const auto [within, number] = flagstone(uv);
    const vec2 inset = glm::min(within, 1.0f - within);
    return ramp(0.01f, 0.11f, inset.x) * ramp(0.01f, 0.11f, inset.y) *
           (0.7f + 0.4f * noise({within * 5.0f, number * 90}));
}

vec4 stone(vec2 uv) {
    return {mix(rgb(0x8C8F98), rgb(0xB3A48C), flagstone(uv).second) * (0.55f + 0.45f * stone_height(uv)), 1};
}

vec4 stone_normals(vec2 uv) {
    const auto slope = [uv](vec2 step) { return 1.6f * (stone_height(uv - step) - stone_height(uv + step)); };
    return {0.5f + 0.5f * glm::normalize(vec3{slope({0.004f, 0}), slope({0, 0.004f}), 1}), 1};
}

/// Bright ripples, made of whole waves so that they tile.
vec4 water(vec2 uv) {
    const vec2 at = tau * uv;
    const float net = std::sin(3 * at.x + 1.4f * std::sin(2 * at.y)) +
                      std::sin(4 * at.y + 1.2f * std::sin(3 * at.x + 1)) + 0.6f * std::sin(5 * at.x - 3 * at.y);
    return {mix(mix(rgb(0x0E4A66), rgb(0x1D8FA0), ramp(1.8f, 0, std::abs(net))), rgb(0xB8F6EE),
                ramp(0.3f, 0, std::abs(net))),
            1};
}

}  // namespace

void write_effect_textures(const Folder& folder) {
    folder.write_tga("blade_glow.tga", {64, 256}, blade);
    folder.write_tga("metal.tga", {32, 128}, metal);
    folder.write_tga("banner.tga", {256, 512}, banner);
    folder.write_tga("spark.tga", {32, 32}, spark);
    folder.write_tga("flare_star.tga", {128, 128}, star);
    folder.write_tga("flare_halo.tga", {64, 64}, halo);
    folder.write_tga("flagstones.tga", {256, 256}, stone);
    folder.write_tga("flagstones_bump.tga", {256, 256}, stone_normals);
    folder.write_tga("water.tga", {128, 128}, water);
}

}  // namespace mdlrt::samples
