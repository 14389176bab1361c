// Shadows, on a white ground that fills the picture.
#include "render/counting_gl.hpp"
#include "support/odyssey_fixtures.hpp"
#include "support/pixels/picture.hpp"
#include "support/results.hpp"

#include <mdlrt/engine/library.hpp>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

const Rgb shaded = grey(128);

/// A red caster hangs over the left of the picture, and its shadow falls on the right, round (0.75, 0.5).
struct Shadows : Picture {
    Shadows() {
        list.items.reserve(4);
        add_square();
        add_square().transform = to_matrix({.position = {0.1F, 0.35F, 0.5F}, .scale = 0.3F});
        caster().material.colour = {1, 0, 0, 1};
        caster().casts_shadow = true;
        list.shadow = ShadowLight{.to_light = glm::normalize(glm::vec3{-1, 0, 1})};
        list.shadow_bounds = {{0.1F, 0.35F, 0.5F}, {0.4F, 0.65F, 0.5F}};
        options.shadow_resolution = 64;
    }

    DrawItem& ground() { return list.items[0]; }
    DrawItem& caster() { return list.items[1]; }
    Rgb shoot_shadow() {
        shoot();
        return at(0.75F, 0.5F);
    }
};

}  // namespace

TEST_CASE_METHOD(Shadows, "A shadow falls away from the light, if the host asks") {
    CHECK(shoot_shadow() == shaded);
    CHECK(at(0.25F, 0.5F) == red);
    for (const glm::vec2 beside : {glm::vec2{0.5F, 0.5F}, {0.97F, 0.5F}, {0.75F, 0.25F}, {0.75F, 0.75F}})
        CHECK(at(beside.x, beside.y) == white);

    SECTION("by its darkness and reach") {
        list.shadow->darkness = 1.0F;
        CHECK(shoot_shadow() == black);
        list.shadow->reach = 1.44F;  // Twice the distance to that pixel.
        CHECK(shoot_shadow() == shaded);
    }
    SECTION("wider from a light that is near") {
        list.shadow->position = {-0.25F, 0.5F, 1.0F};
        CHECK(shoot_shadow() == shaded);
        CHECK(at(0.75F, 0.25F) == shaded);
        CHECK(at(0.75F, 0.1F) == white);
    }
    SECTION("on a lightmap, but not on a glow") {
        const auto lightmap = texture_of(1, 1, {{200, 200, 200, 255}});
        ground().material = {.lightmap = lightmap.get()};
        CHECK(shoot_shadow() == grey(100));
        ground().material.glow = Mask::full;
        CHECK(shoot_shadow() == white);
    }
    SECTION("and otherwise not") {
        switch (GENERATE(0, 1, 2, 3)) {
        case 0: list.shadow.reset(); break;
        case 1: caster().casts_shadow = false; break;
        case 2: list.shadow_bounds = {}; break;
        default: list.shadow->to_light = glm::vec3{0.0F};
        }
        CHECK(shoot_shadow() == white);
    }
}

TEST_CASE_METHOD(Shadows, "Light passes through the holes in a caster") {
    const auto lattice = texture_of(1, 2, {{255, 255, 255, 255}, {255, 255, 255, 50}});
    Material& material = caster().material;
    material.base = lattice.get();
    material.base_is_opacity = true;
    if (GENERATE(true, false))
        material.alpha_cutoff = 0.3F;
    else
        material.blend = Blend::alpha;
    shoot();
    CHECK(at(0.75F, 0.42F) == shaded);
    CHECK(at(0.75F, 0.58F) == white);
}

TEST_CASE_METHOD(Shadows, "A hidden caster is never drawn, and shades scenery but not models") {
    MemoryFiles files;
    add_model(files, quad_model("body"));
    const auto model = must(Library{files}.find("body"));
    caster().shadow_only = true;
    CHECK(shoot_shadow() == shaded);
    CHECK(at(0.25F, 0.5F) == white);

    ground().model = &*model;
    ground().material = {};
    CHECK(shoot_shadow() == white);
    ground().pass = Pass::rooms;
    CHECK(shoot_shadow() == shaded);
    ground().pass = Pass::models;
    caster().shadow_only = false;
    CHECK(shoot_shadow() == shaded);
    list.ambient = glm::vec3{0.8F};  // A model keeps this, as its far side does.
    CHECK(shoot_shadow() == grey(204));

    caster().shadow_only = true;
    list.shadow.reset();
    shoot();
    CHECK(at(0.25F, 0.5F) == white);
}

TEST_CASE_METHOD(Shadows, "A caster does not shade itself, however low the light") {
    list.items.pop_back();
    const Pixels unshaded = paint([&] { must(renderer().draw(camera, list)); });
    ground().casts_shadow = true;
    list.shadow_bounds = {{0, 0, 0}, {1, 1, 0}};
    const glm::vec3 way{0.8F, 0.6F, GENERATE(0.06F, 0.3F, 1.0F, 50.0F)};
    list.shadow->to_light = glm::normalize(way);
    if (GENERATE(true, false)) list.shadow->position = way;
    options.shadow_resolution = GENERATE(16, 256);
    CHECK(paint([&] { must(renderer().draw(camera, list)); }) == unshaded);
}

TEST_CASE_METHOD(Shadows, "Skinned copies from several lists cast with one call") {
    DrawList others;
    for (const float y : {-1.0F, 1.0F}) {
        others.items.push_back(caster());
        others.items.back().palette = {static_cast<std::uint32_t>(others.palettes.size()), 1};
        others.palettes.push_back(to_matrix({.position = {0.0F, 1.2F * y, 0.0F}}));
    }
    others.shadow_bounds = {{0.1F, 0.0F, 0.5F}, {0.4F, 1.0F, 0.5F}};
    list.items.pop_back();
    list.shadow_bounds = {};

    Renderer counted = make_counted_renderer();
    counted.set_options(options);
    const DrawList* const frame[]{&list, &others};
    paint([&] { CHECK(must(counted.draw_lists(camera, frame)).draw_calls == 3); });
    CHECK(at(0.75F, 0.15F) == shaded);
    CHECK(at(0.75F, 0.5F) == white);
    CHECK(at(0.75F, 0.85F) == shaded);
}
