// The warden's shapes, in metres, and the bones that move them. Paired parts are given for the right side.
#include "paint.hpp"
#include "warden.hpp"
#include "warden_paint.hpp"

namespace mdlrt::samples::warden {
namespace {

using glm::vec3;
using odyssey::VertexWeights;

/// Passes from `top` to `middle` by `first`, and on to `bottom` by `second`.
VertexWeights blend(Bone top, float first, Bone middle, float second, Bone bottom) {
    return {{top, middle, bottom}, {1 - first, first * (1 - second), first * second}};
}

template <Bone Only>
VertexWeights follow(const vec3& /*at*/) {
    return {{Only}, {1}};
}

VertexWeights weigh_trunk(const vec3& at) {
    return blend(chest, ramp(1.32f, 1.18f, at.z), torso, ramp(1.16f, 1.07f, at.z), pelvis);
}

VertexWeights weigh_skirt(const vec3& at) {
    return blend(pelvis, 0.9f * ramp(1.02f, 0.72f, at.z), thigh, ramp(0.11f, -0.11f, at.x), sided(thigh, -1));
}

VertexWeights weigh_mantle(const vec3& at) {
    return blend(chest, 0.7f * ramp(0.12f, 0.28f, std::abs(at.x)), arm, at.x < 0 ? 1 : 0, sided(arm, -1));
}

VertexWeights weigh_hood(const vec3& at) {
    const float low = 0.6f * ramp(1.6f, 1.5f, at.z);
    return {{head, chest}, {1 - low, low}};
}

VertexWeights weigh_arm(const vec3& at) {
    return blend(arm, ramp(1.2f, 1.1f, at.z), forearm, ramp(0.94f, 0.89f, at.z), hand);
}

VertexWeights weigh_leg(const vec3& at) {
    return blend(thigh, ramp(0.57f, 0.46f, at.z), shin, ramp(0.15f, 0.07f, at.z), foot);
}

vec3 pleated(const Spot& spot) {
    const float swell = 1 + 0.025f * std::cos(tau * 12 * spot.uv.x) * ramp(1, 0.7f, spot.at.z);
    return spot.at * vec3{swell, swell, 1};
}

/// The hem hangs to a point in front and behind.
vec3 draped(const Spot& spot) {
    const float point = std::pow(1 - std::abs(std::sin(tau * spot.uv.x)), 1.3f);
    return spot.at - vec3{0, 0, 0.1f * point * ramp(1.46f, 1.3f, spot.at.z)};
}

/// The cloth rises behind to meet the hood.
vec3 cowled(const Spot& spot) {
    return spot.at + ramp(0.2f, 0.9f, spot.uv.y) * vec3{0, -0.022f, -0.22f * spot.at.y};
}

vec3 peaked(const Spot& spot) {
    const float crown = std::pow(ramp(0.25f, 0, std::abs(spot.uv.x - 0.5f)), 3.0f) * ramp(0.3f, 0.7f, spot.uv.y);
    return spot.at + crown * vec3{0, 0.035f, 0.014f};
}

vec3 soled(const Spot& spot) {
    return {spot.at.x, spot.at.y, std::max(spot.at.z, 0.05f * spot.at.z)};
}

/// A loft up the body's middle. Each ring is its height and its two radii.
Loft column(std::initializer_list<vec3> rings, vec3 (*shape)(const Spot&) = nullptr) {
    Loft loft{.shape = shape};
    for (const vec3& ring : rings)
        loft.rings.push_back({{0, 0, ring.x}, {ring.y, ring.z}});
    return loft;
}

/// A round loft along the limb that starts at `top`. Each ring is its height and its radius.
Loft limb(Bone top, std::initializer_list<glm::vec2> rings) {
    Loft loft;
    for (const glm::vec2& ring : rings) {
        const int upper = ring.x > skeleton()[top + 1].at.z ? top : top + 1;
        const vec3 from = skeleton()[upper].at, to = skeleton()[upper + 1].at;
        loft.rings.push_back({glm::mix(from, to, (ring.x - from.z) / (to.z - from.z)), glm::vec2{ring.y}});
    }
    return loft;
}

std::vector<Part> trunk() {
    // clang-format off
    return {
        {column({{1, .145f, .105f}, {1.08f, .14f, .102f}, {1.19f, .155f, .114f}, {1.31f, .175f, .124f},
                 {1.42f, .17f, .1f}, {1.5f, .06f, .05f}}),
         24, paint::tunic, weigh_trunk},
        {column({{.8f, .1f, .07f}, {.66f, .215f, .16f}, {.665f, .236f, .18f}, {.76f, .22f, .166f}, {.86f, .2f, .148f},
                 {.95f, .178f, .13f}, {1.03f, .145f, .106f}}, pleated),
         48, paint::skirt, weigh_skirt},
        {column({{1, .15f, .11f}, {1.01f, .162f, .122f}, {1.07f, .153f, .115f}, {1.08f, .138f, .1f}}),
         48, paint::belt, follow<pelvis>},
        {ellipsoid({0, .12f, 1.04f}, {.04f, .014f, .04f}), 12, paint::brass, follow<pelvis>, false, 1},
        {ellipsoid({.115f, .112f, .965f}, {.048f, .036f, .062f}), 12, paint::pouch, follow<pelvis>, false, 1},
        {column({{1.4f, .15f, .1f}, {1.315f, .275f, .148f}, {1.35f, .285f, .156f}, {1.42f, .264f, .144f},
                 {1.475f, .21f, .122f}, {1.51f, .125f, .095f}, {1.55f, .06f, .06f}}, draped),
         40, paint::mantle, weigh_mantle},
        {ellipsoid({0, .136f, 1.44f}, {.026f, .014f, .026f}), 12, paint::brass, follow<chest>, false, 1},
    };
}

std::vector<Part> head_parts() {
    return {
        {column({{1.46f, .09f, .08f}, {1.485f, .145f, .126f}, {1.52f, .135f, .125f}, {1.55f, .112f, .09f},
                 {1.6f, .09f, .04f}}, cowled),
         24, paint::cowl, weigh_hood},
        {{Loft::forwards,
          {{{0, -.235f, 1.63f}, {0, 0}}, {{0, -.175f, 1.665f}, {.042f, .055f}}, {{0, -.115f, 1.668f}, {.098f, .122f}},
           {{0, -.03f, 1.672f}, {.124f, .15f}}, {{0, .05f, 1.672f}, {.122f, .148f}}, {{0, .098f, 1.674f}, {.113f, .138f}},
           {{0, .104f, 1.674f}, {.097f, .121f}}, {{0, .02f, 1.672f}, {.08f, .1f}}}, peaked},
         32, paint::hood, weigh_hood},
        {{Loft::forwards,
          {{{0, .02f, 1.672f}, {.09f, .114f}}, {{0, .07f, 1.67f}, {.081f, .104f}}, {{0, .102f, 1.668f}, {.059f, .077f}},
           {{0, .117f, 1.666f}, {.03f, .04f}}, {{0, .122f, 1.665f}, {0, 0}}}},
         32, paint::mask, follow<head>},
    };
}

std::vector<Part> limbs() {
    return {
        {limb(arm, {{1.02f, .04f}, {1.1f, .05f}, {1.16f, .049f}, {1.25f, .055f}, {1.36f, .054f}, {1.44f, .03f}}),
         16, paint::sleeve, weigh_arm, true},
        {limb(arm, {{.89f, .028f}, {.93f, .034f}, {1, .046f}, {1.065f, .06f}, {1.06f, .04f}}),
         16, paint::gauntlet, weigh_arm, true},
        {{Loft::upwards,
          {{{.278f, .02f, .782f}, {0, 0}}, {{.286f, .02f, .792f}, {.028f, .038f}}, {{.295f, .02f, .825f}, {.034f, .048f}},
           {{.295f, .016f, .872f}, {.028f, .043f}}, {{.29f, .01f, .92f}, {.025f, .028f}}}},
         16, paint::glove, weigh_arm, true},
        {{Loft::upwards,
          {{{.268f, .066f, .812f}, {0, 0}}, {{.27f, .066f, .822f}, {.013f, .013f}}, {{.275f, .058f, .856f}, {.016f, .017f}},
           {{.284f, .028f, .895f}, {.014f, .016f}}}},
         8, paint::gauntlet, follow<hand>, true, 0},
        {limb(thigh, {{.41f, .052f}, {.47f, .066f}, {.53f, .067f}, {.62f, .076f}, {.74f, .08f}, {.88f, .065f}}),
         16, paint::trousers, weigh_leg, true},
        {limb(thigh, {{.05f, .046f}, {.11f, .048f}, {.17f, .047f}, {.26f, .056f}, {.34f, .062f}, {.4f, .06f}}),
         16, paint::boot, weigh_leg, true},
        {limb(thigh, {{.365f, .058f}, {.37f, .07f}, {.435f, .076f}, {.44f, .055f}}),
         16, paint::boot_cuff, follow<shin>, true, 1},
        {{Loft::forwards,
          {{{.105f, -.078f, .03f}, {0, 0}}, {{.105f, -.064f, .03f}, {.038f, .05f}}, {{.105f, -.01f, .035f}, {.051f, .08f}},
           {{.107f, .055f, .028f}, {.053f, .066f}}, {{.11f, .125f, .022f}, {.055f, .046f}},
           {{.11f, .175f, .024f}, {.038f, .036f}}, {{.11f, .196f, .028f}, {0, 0}}}, soled},
         16, paint::shoe, follow<foot>, true},
    };
}

/// These hang from the origin of the lantern's own node.
std::vector<Part> lantern_parts() {
    return {
        {column({{-.135f, 0, 0}, {-.135f, .062f, .062f}, {-.12f, .06f, .06f}, {-.09f, .026f, .026f}, {-.065f, .008f, .008f},
                 {0, .007f, .007f}}),
         12, paint::brass},
        {column({{-.285f, 0, 0}, {-.283f, .05f, .05f}, {-.265f, .05f, .05f}, {-.255f, .03f, .03f}}), 12, paint::brass},
        {.loft = column({{-.262f, .04f, .04f}, {-.22f, .057f, .057f}, {-.17f, .058f, .058f}, {-.13f, .044f, .044f}}),
         .around = 12, .paint = paint::glass, .glows = true},
    };
    // clang-format on
}

}  // namespace

std::vector<Part> parts() {
    std::vector<Part> all;
    for (const std::vector<Part>& group : {trunk(), head_parts(), limbs(), lantern_parts()})
        all.insert(all.end(), group.begin(), group.end());
    return all;
}

}  // namespace mdlrt::samples::warden
