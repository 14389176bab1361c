// Each term of extra_terms.hpp, and the lights that came with them. Light is not linear here unless a test says so, so
// that a pixel is the sum times 255.
#include "support/pixels/picture.hpp"

#include <mdlrt/engine/extra_terms.hpp>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

/// A lit square that faces the eye and the sun.
struct Terms : Picture {
    DrawItem& square = add_square();
    Material& material = square.material;
    ExtraTerms terms;

    Terms() { material = {.extra = &terms}; }

    const Texture* keep(const std::shared_ptr<Texture>& texture) {
        list.sources.push_back(texture);
        return texture.get();
    }
    const Texture* flat(Texel texel) { return keep(texture_of(1, 1, {texel})); }
    /// Gives the square a stream, whose normals lean towards +X by the angle of that cosine.
    void lean(float cosine) {
        list.stream.clear();
        for (const glm::vec2 corner : {glm::vec2{0, 0}, {1, 0}, {1, 1}, {0, 1}})
            list.stream.push_back({{corner, 0.0F}, {std::sqrt(1.0F - cosine * cosine), 0.0F, cosine}, corner});
        square.stream = {0, 4};
    }
};

}  // namespace

TEST_CASE_METHOD(Terms, "Linear light is exact sRGB with extra terms, and a power of 2.2 without") {
    material.base = flat({20, 20, 20, 255});
    material.linear_light = true;
    material.colour = {0.25F, 1.0F, 40.0F, 1.0F};
    CHECK(shoot_centre() == Rgb{6, 20, 144});
    material.extra = nullptr;
    CHECK(shoot_centre() == Rgb{11, 20, 107});
}

TEST_CASE_METHOD(Terms, "An ambient cube replaces the scene's ambient light") {
    list.sun_colour = glm::vec3{0.0F};
    list.ambient = glm::vec3{0.2F};
    list.ambient_cubes.push_back({{{1, 0, 0}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {0, 1, 0}, {0, 0, 1}}});
    square.ambient_cube = 0;
    lean(0.8F);
    CHECK(shoot_centre() == Rgb{92, 163, 0});
    lean(-1.0F);
    CHECK(shoot_centre() == blue);
    square.ambient_cube = 1;
    CHECK(shoot_centre() == grey(51));
}

TEST_CASE_METHOD(Terms, "Four lights, of any shape") {
    list.sun_colour = glm::vec3{0.0F};
    const glm::vec3 above{0.5F, 0.5F, 20.0F}, slant{0.6F, 0.0F, -0.8F};
    list.lights = {{.colour = {0.5F, 0, 0}, .shape = Light::Shape::directional, .direction = slant},
                   {.position = above, .colour = {0, 1, 0}, .attenuation = {1.0F, 0.1F, 0.005F}},
                   {.position = above, .shape = Light::Shape::spot, .direction = slant, .outer_cosine = 0.9F},
                   {.position = above,
                    .colour = {0, 0, 1},
                    .shape = Light::Shape::spot,
                    .direction = slant,
                    .attenuation = {1, 0, 0},
                    .outer_cosine = 0.6F,
                    .cone_exponent = 2.0F}};
    square.lights = {0, 3};
    square.fourth_light = 3;
    CHECK(shoot_centre() == Rgb{102, 51, 64});
    square.fourth_light = 4;
    CHECK(shoot_centre() == Rgb{102, 51, 0});
}

TEST_CASE_METHOD(Terms, "A light warp is a table that does not repeat") {
    const auto ramp = texture_of(2, 1, {{100, 0, 0, 255}, {0, 100, 0, 255}});
    ramp->smooth = true;
    terms.light_warp = ramp.get();
    CHECK(shoot_centre() == Rgb{0, 200, 0});
    list.to_sun = {1, 0, 0};
    CHECK(shoot_centre() == Rgb{200, 0, 0});
    material.shading = Shading::half_lambert;
    CHECK(shoot_centre() == Rgb{100, 100, 0});
}

TEST_CASE_METHOD(Terms, "Each way of blending a detail") {
    const auto [blend, colour] = GENERATE(table<DetailBlend, Rgb>({
        {DetailBlend::modulate, {42, 41, 29}},
        {DetailBlend::add, {98, 82, 82}},
        {DetailBlend::over, {52, 46, 47}},
        {DetailBlend::fade, {46, 69, 92}},
        {DetailBlend::under, {78, 69, 71}},
        {DetailBlend::glow, {98, 82, 82}},
        {DetailBlend::threshold_glow, {82, 79, 91}},
        {DetailBlend::modulate_by_base, {63, 32, 16}},
        {DetailBlend::multiply, {20, 17, 11}},
        {DetailBlend::multiply_alpha, {55, 28, 14}},
    }));
    // Blended over black, so that the alpha shows too.
    material.base = flat({204, 102, 51, 102});
    material.blend = Blend::alpha;
    material.base_is_opacity = true;
    terms = {.detail = flat({51, 128, 192, 153}), .detail_factor = 0.8F, .detail_blend = blend};
    CHECK(shoot_centre() == colour);
}

TEST_CASE_METHOD(Terms, "A detail has its own frame, tint and UVs, and may glow before the glow or after") {
    terms.detail = keep(texture_of(2, 1, {{}, {}, {0, 0, 0, 255}, {255, 255, 0, 255}}));
    terms.detail_frame = 1;
    terms.detail_tint = {1.0F, 0.4F, 1.0F};
    terms.detail_transform[0] = {0, 1, 0};
    terms.detail_blend = DetailBlend::glow;
    material.colour = {0, 0, 0, 1};
    material.uv_transform[1].z = 0.5F;
    shoot();
    CHECK(at(0.25F, 0.75F) == Rgb{255, 102, 0});
    CHECK(at(0.75F, 0.25F) == black);
    material.glow = Mask::full;
    shoot();
    CHECK(at(0.25F, 0.75F) == black);
    terms.detail_after_glow = true;
    shoot();
    CHECK(at(0.25F, 0.75F) == Rgb{255, 102, 0});
}

TEST_CASE_METHOD(Terms, "A tint may cover the base, and a glow may fade at the outline") {
    material.base = flat({100, 100, 100, 255});
    material.colour = {1, 0.4F, 0, 1};
    terms.tint_over_base = 1.0F;
    CHECK(shoot_centre() == Rgb{255, 102, 0});

    material = {.diffuse = glm::vec3{0.0F}, .glow = Mask::full, .extra = &terms};
    terms = {.glow_at_edge = 0.2F, .glow_exponent = 2.0F};
    lean(0.5F);
    CHECK(shoot_centre() == grey(102));
}

TEST_CASE_METHOD(Terms, "A highlight's Fresnel term, exponent, tint and warp") {
    material.diffuse = glm::vec3{0.0F};
    material.base = flat({255, 0, 255, 255});
    terms = {.fresnel = {0.2F, 0.6F, 9.0F}, .highlight_tint = glm::vec3{1, 1, 0}, .highlight_boost = 2.0F};
    CHECK(shoot_centre() == Rgb{102, 102, 0});

    list.to_sun = {0.6F, 0.0F, 0.8F};
    terms.fresnel = glm::vec3{0.5F};
    terms.highlight_map = flat({51, 128, 0, 255});
    terms.exponent_scale = 5.0F;
    terms.base_tints_highlight = true;
    CHECK(shoot_centre() == Rgb{131, 65, 0});  // 0.8 x 0.8^2
    terms.half_vector_highlight = true;
    CHECK(shoot_centre() == Rgb{228, 114, 0});
    terms.highlight_warp = keep(texture_of(2, 1, {{}, {51, 0, 0, 255}}));
    CHECK(shoot_centre() == Rgb{91, 0, 0});
}

TEST_CASE_METHOD(Terms, "A rim shows the lights and the ambient light at the outline") {
    material = {.diffuse = glm::vec3{0.0F}, .ambient = glm::vec3{0.0F}, .specular = glm::vec3{1.0F}, .extra = &terms};
    terms = {.highlight_boost = 0.0F, .rim_exponent = 1.0F, .rim_boost = 4.0F};
    list.sun_colour = {1, 0, 0};
    list.ambient = {0, 1, 0};
    CHECK(shoot_centre() == black);
    lean(0.2F);
    list.to_sun = {0.6F, 0.0F, -0.8F};
    CHECK(shoot_centre() == Rgb{44, 84, 0});
    terms.highlight_map = flat({0, 0, 0, 128});
    terms.rim_masked = true;
    CHECK(shoot_centre() == Rgb{22, 42, 0});
}

TEST_CASE_METHOD(Terms, "A reflection is masked and graded") {
    material.colour = {0, 0, 0, 1};
    material.environment = keep(texture_of(1, 1, std::vector<Texel>(6, {255, 0, 255, 255}), 6));
    material.reflection = Mask::mask_texture;
    material.mask = flat({});
    terms.reflection_mask = flat({204, 204, 102, 255});
    CHECK(shoot_centre() == Rgb{204, 0, 102});
    terms.invert_reflection_mask = true;
    CHECK(shoot_centre() == Rgb{51, 0, 153});
    terms.reflection_contrast = 1.0F;
    CHECK(shoot_centre() == Rgb{10, 0, 92});
    terms.reflection_saturation = 0.0F;
    CHECK(shoot_centre() == grey(14));
    terms = {.reflection_mask = terms.reflection_mask, .fresnel = {0.5F, 1, 1}, .reflection_fresnel = 1.0F};
    CHECK(shoot_centre() == Rgb{102, 0, 51});
}

TEST_CASE_METHOD(Terms, "A bump may bend the reflection alone, whose alpha may be the opacity") {
    std::vector<Texel> faces(6, {0, 0, 0, 255});
    faces[0] = {255, 0, 0, 102};
    material.base = flat({0, 255, 0, 255});
    material.normal_map = flat({218, 128, 218, 255});  // Half way to +X.
    material.environment = keep(texture_of(1, 1, faces, 6));
    material.reflection = Mask::full;
    CHECK(shoot_centre() == Rgb{255, 180, 0});
    terms.bump_reflection_only = true;
    CHECK(shoot_centre() == Rgb{255, 255, 0});
    terms.reflection_is_opacity = true;
    material.blend = Blend::alpha;
    CHECK(shoot_centre() == Rgb{102, 102, 0});
}

TEST_CASE_METHOD(Terms, "Wrinkles mix in their maps by each vertex's weight") {
    material.base = flat({0, 0, 255, 255});
    terms.wrinkle_colours[0] = flat({255, 0, 0, 255});
    terms.wrinkle_colours[1] = flat({0, 255, 0, 255});
    lean(1.0F);
    CHECK(shoot_centre() == blue);
    list.stream.insert(list.stream.begin(), 3, StreamVertex{});
    square.stream.first = 3;
    list.wrinkles = {1, 1, 1, -1, 1, 1, -1};
    shoot();
    CHECK(at(0.25F, 0.5F) == Rgb{120, 0, 135});
    CHECK(at(0.75F, 0.5F) == Rgb{0, 135, 120});

    material.normal_map = terms.wrinkle_normals[0] = flat({128, 128, 255, 255});
    terms.wrinkle_normals[1] = flat({255, 128, 128, 255});
    list.wrinkles = {0, 0, 0, 1, 1, 1};  // The last corner has none.
    shoot();
    CHECK(at(0.9F, 0.1F) == black);
    CHECK(at(0.0F, 0.99F).blue > 240);
}

TEST_CASE_METHOD(Terms, "An eye is lit as a ball, and its iris may lie under a cornea") {
    material.iris = keep(texture_of(2, 1, {{100, 0, 0, 0}, {0, 100, 0, 0}}));
    material.iris_projection[0] = {-0.1F, 0, 0, 0.5F};
    material.iris_projection[1] = {0, -0.1F, 0, 0.5F};
    square.eye_centre = {0.5F, -79.5F, -60.0F};
    terms.eye = EyeShading::painted;
    CHECK(shoot_centre() == grey(212));  // The normal is unit(0, 0.4, 0.6).

    terms.eye = EyeShading::refracting;
    CHECK(shoot_centre() == Rgb{60, 0, 0});
    terms.occlusion = flat({0, 0, 0, 255});
    terms.occlusion_colour = glm::vec3{0.5F};
    CHECK(shoot_centre() == Rgb{30, 0, 0});

    // Seen from one side, the parallax shows the other half of the iris.
    square.eye_centre = {60.5F, 0.5F, -80.0F};
    terms = {.cornea = flat({128, 128, 255, 255}), .parallax = -1.0F, .eye = EyeShading::refracting};
    CHECK(shoot_centre() == Rgb{0, 94, 0});
    terms.parallax = 1.0F;
    CHECK(shoot_centre() == Rgb{94, 0, 0});

    square.eye_centre = {0.5F, 0.5F, -1000.0F};
    material.environment = keep(texture_of(1, 1, std::vector<Texel>(6, {0, 0, 100, 255}), 6));
    list.sun_colour = glm::vec3{0.5F};
    terms.parallax = 0.0F;
    CHECK(shoot_centre() == Rgb{177, 127, 177});  // With the sun's glint.
}
