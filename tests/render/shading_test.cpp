// Each term of a material, against the sum that material.hpp promises.
#include "support/pixels/picture.hpp"

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

constexpr Texel red_texel{255, 0, 0, 255}, green_texel{0, 255, 0, 255}, blue_texel{0, 0, 255, 255};

}  // namespace

TEST_CASE_METHOD(Picture, "A texture's first row is at v = 0, and UVs can be moved") {
    const auto texture = texture_of(2, 2, {red_texel, green_texel, blue_texel, {255, 255, 255, 255}});
    Material& material = add_square().material;
    material.base = texture.get();
    shoot();
    CHECK(at(0.25F, 0.25F) == red);
    CHECK(at(0.75F, 0.25F) == green);
    CHECK(at(0.25F, 0.75F) == blue);

    material.uv_transform[0].z = 0.5F;
    shoot();
    CHECK(at(0.25F, 0.25F) == green);
    CHECK(at(0.75F, 0.25F) == red);
}

TEST_CASE_METHOD(Picture, "Blocks go to GL undecoded, with a mip chain that stops early") {
    const Texel ends{0x00, 0xF8, 0x1F, 0x00};  // Red and blue, as 5:6:5.
    const auto texture = texture_of(4, 4, {ends, {0x00, 0x00, 0x55, 0x55}});
    texture->format = PixelFormat::bc1;
    texture->frames = 1;
    texture->mipmap = true;
    add_square().material.base = texture.get();
    shoot();
    CHECK(at(0.5F, 0.2F) == red);
    CHECK(at(0.5F, 0.8F) == blue);
}

TEST_CASE_METHOD(Picture, "A flipbook shows the frame asked for, or the nearest") {
    const auto texture = texture_of(1, 1, {red_texel, green_texel, blue_texel});
    const auto [frame, colour] = GENERATE(table<int, Rgb>({{-4, red}, {1, green}, {99, blue}}));
    add_square().material = {.base = texture.get(), .base_frame = frame, .shading = Shading::unlit};
    CHECK(shoot_centre() == colour);
}

TEST_CASE_METHOD(Picture, "A texture that cannot serve is white") {
    const auto cube = texture_of(1, 1, std::vector(6, red_texel), 6);
    const auto cut_short = texture_of(1, 1, {red_texel});
    cut_short->width = 64;
    add_square().material.base = GENERATE(true, false) ? cube.get() : cut_short.get();
    CHECK(shoot_centre() == white);
}

TEST_CASE_METHOD(Picture, "Blend modes and the alpha test") {
    background = {0.0F, 0.0F, 1.0F};
    const auto texture = texture_of(1, 1, {{255, 0, 0, 102}});
    Material& material = add_square().material;
    material.base = texture.get();
    material.base_is_opacity = true;
    CHECK(shoot_centre() == red);
    material.blend = Blend::alpha;
    CHECK(shoot_centre() == Rgb{102, 0, 153});
    material.blend = Blend::additive;
    CHECK(shoot_centre() == Rgb{102, 0, 255});
    material.base_is_opacity = false;
    CHECK(shoot_centre() == Rgb{255, 0, 255});

    material.base_is_opacity = true;
    material.blend = Blend::opaque;
    material.alpha_cutoff = 0.35F;
    CHECK(shoot_centre() == red);
    material.alpha_cutoff = 0.45F;
    CHECK(shoot_centre() == blue);
}

TEST_CASE_METHOD(Picture, "Ambient, diffuse and emissive light") {
    Material& material = add_square().material;
    material = {.diffuse = glm::vec3{0.8F}, .ambient = glm::vec3{0.5F}, .emissive = {0.2F, 0.0F, 0.0F}};
    list.ambient = glm::vec3{0.4F};
    list.to_sun = {0.866F, 0.0F, 0.5F};
    CHECK(shoot_centre() == Rgb{204, 153, 153});
    material.shading = Shading::half_lambert;
    CHECK(shoot_centre() == Rgb{217, 166, 166});

    // Light is clamped before the albedo is applied.
    list.sun_colour = glm::vec3{9.0F};
    material.colour = {0.5F, 0.5F, 0.5F, 1.0F};
    CHECK(shoot_centre() == grey(128));
}

TEST_CASE_METHOD(Picture, "Linear light sums decoded colours") {
    add_square().material = {.linear_light = true};
    list.to_sun = {0.866F, 0.0F, 0.5F};
    CHECK(shoot_centre() == grey(186));  // 0.5 ^ (1 / 2.2)
}

TEST_CASE_METHOD(Picture, "A point light falls off with distance, and an ambient one has no direction") {
    list.sun_colour = glm::vec3{0.0F};
    list.lights = {{.position = {0.5F, 0.5F, 2.0F}, .colour = {1, 0, 0}, .radius = 3.0F},
                   {.position = {0.5F, 0.5F, -2.0F}, .colour = {0, 1, 0}, .radius = 3.0F},
                   {.position = {0.5F, 0.5F, -2.0F}, .colour = {0, 0, 1}, .radius = 3.0F, .ambient_only = true}};
    DrawItem& square = add_square();
    square.material = {};
    square.lights = {0, 3};
    CHECK(shoot_centre() == Rgb{85, 0, 85});
}

TEST_CASE_METHOD(Picture, "A lightmap replaces the sun and the ambient light") {
    const auto base = texture_of(1, 1, {{255, 128, 0, 255}});
    const auto lightmap = texture_of(2, 1, {{128, 128, 128, 255}, {0, 0, 0, 255}});
    add_square().material = {.base = base.get(), .lightmap = lightmap.get()};
    list.ambient = glm::vec3{1.0F};
    shoot();
    CHECK(at(0.25F, 0.5F) == Rgb{128, 64, 0});
    CHECK(at(0.75F, 0.5F) == black);
}

TEST_CASE_METHOD(Picture, "A normal map leans along the tangent and the bitangent") {
    const auto bumps = texture_of(2, 1, {{255, 128, 128, 255}, {128, 255, 128, 255}});
    DrawItem& square = add_square();
    square.material = {.normal_map = bumps.get()};
    list.to_sun = {0.6F, 0.8F, 0.0F};
    shoot();
    CHECK(at(0.25F, 0.5F) == grey(153));
    CHECK(at(0.75F, 0.5F) == grey(204));

    square.layout.bitangent = {square.layout.tangent.offset + 16, square.layout.tangent.stride};  // Along -Y.
    shoot();
    CHECK(at(0.75F, 0.5F) == black);
}

TEST_CASE_METHOD(Picture, "An environment map is added by its mask") {
    const auto base = texture_of(1, 1, {{0, 0, 100, 51}});
    const auto cube = texture_of(1, 1, {red_texel, red_texel, red_texel, red_texel, green_texel, red_texel}, 6);
    Material& material = add_square().material;
    material.base = base.get();
    material.environment = cube.get();
    CHECK(shoot_centre() == Rgb{0, 0, 100});
    material.reflection = Mask::inverse_base_alpha;
    CHECK(shoot_centre() == Rgb{0, 204, 100});

    std::vector ball(9, green_texel);
    ball[4] = red_texel;
    const auto sphere = texture_of(3, 3, ball);
    const auto mask = texture_of(1, 1, {{128, 128, 128, 255}});
    material.environment = sphere.get();
    material.mask = mask.get();
    material.reflection = Mask::mask_texture;
    CHECK(shoot_centre() == Rgb{128, 0, 100});
}

TEST_CASE_METHOD(Picture, "Glow, tint and highlights follow their masks") {
    const auto base = texture_of(1, 1, {{200, 200, 200, 128}});
    Material& material = add_square().material;
    material = {.base = base.get(), .diffuse = glm::vec3{0.0F}, .glow_tint = {1, 0, 0}, .glow = Mask::base_alpha};
    CHECK(shoot_centre() == Rgb{100, 0, 0});
    material = {.base = base.get(), .colour = {0, 1, 1, 1}, .tint = Mask::base_alpha};
    CHECK(shoot_centre() == Rgb{100, 200, 200});
    material = {
        .base = base.get(), .diffuse = glm::vec3{0.0F}, .specular = {0, 1, 0}, .specular_mask = Mask::base_alpha};
    CHECK(shoot_centre() == Rgb{0, 128, 0});
    list.to_sun = {0.6F, 0.0F, 0.8F};
    CHECK(shoot_centre() == Rgb{0, 3, 0});
}

TEST_CASE_METHOD(Picture, "An iris is projected from world space") {
    const auto iris = texture_of(2, 1, {blue_texel, {255, 0, 0, 0}});
    Material& material = add_square().material;
    material.iris = iris.get();
    material.iris_projection[0] = {0, 1, 0, 0};
    shoot();
    CHECK(at(0.5F, 0.25F) == blue);
    CHECK(at(0.5F, 0.75F) == white);
    material.opaque_iris = true;
    shoot();
    CHECK(at(0.5F, 0.75F) == red);
}

TEST_CASE_METHOD(Picture, "Fog, ten units away") {
    Material& material = add_square().material;
    list.fog = {.mode = Fog::Mode::linear, .colour = {1, 0, 0}, .start = 5.0F, .end = 25.0F, .density = 0.05F};
    CHECK(shoot_centre() == Rgb{255, 191, 191});
    list.fog.mode = Fog::Mode::exponential;
    CHECK(shoot_centre() == Rgb{255, 155, 155});
    list.fog.mode = Fog::Mode::exponential_squared;
    CHECK(shoot_centre() == Rgb{255, 199, 199});
    material.blend = Blend::additive;
    CHECK(shoot_centre() == grey(199));
    material.fog = false;
    CHECK(shoot_centre() == white);
}
