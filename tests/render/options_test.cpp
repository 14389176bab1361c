// Linear blending, and the views for inspecting a model.
#include "support/pixels/picture.hpp"
#include "support/results.hpp"

#include <glad/gl.h>

using namespace mdlrt;
using namespace mdlrt::test;

TEST_CASE_METHOD(Picture, "Linear blending takes the option, a linear material and an sRGB buffer") {
    const GLenum format = GENERATE(GL_SRGB8_ALPHA8, GL_RGBA8);
    options.linear_blending = GENERATE(true, false);
    GLuint framebuffer = 0, renderbuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &renderbuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glViewport(0, 0, side, side);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);

    // One frame adds red twice with linear light, and green twice without.
    const auto red_sheet = texture_of(1, 1, {{120, 0, 0, 255}}), green_sheet = texture_of(1, 1, {{0, 120, 0, 255}});
    for (const bool linear : {true, false, true, false})
        add_square().material = {.base = linear ? red_sheet.get() : green_sheet.get(),
                                 .shading = Shading::unlit,
                                 .blend = Blend::additive,
                                 .linear_light = linear};
    renderer().set_options(options);
    must(renderer().draw(camera, list));
    CHECK(glIsEnabled(GL_FRAMEBUFFER_SRGB) == GL_FALSE);

    Texel pixel{};
    glReadPixels(side / 2, side / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    const bool linear = options.linear_blending && format == GL_SRGB8_ALPHA8;
    CHECK(Rgb{pixel[0], pixel[1], pixel[2]} == Rgb{linear ? 165 : 240, 240, 0});
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &renderbuffer);
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE_METHOD(Picture, "The UV view is a chequer on every mesh, however faint, without particles") {
    add_square().material = {.colour = glm::vec4{0.0F}, .alpha_cutoff = 0.5F, .blend = Blend::additive};
    add_square().pass = Pass::particles;
    list.items.back().transform = to_matrix({.position = {-0.5F, 0, 1}, .scale = 2.0F});
    options.view = SurfaceView::uv;
    shoot();
    CHECK(at(0.25F, 0.75F) == Rgb{68, 195, 255});
    CHECK(at(0.32F, 0.75F) == Rgb{42, 98, 128});
}

TEST_CASE_METHOD(Picture, "The normal-map view shows the texels, and leaves a host's loose triangles alone") {
    const auto bumps = texture_of(1, 1, {{200, 100, 180, 255}});
    add_square();
    options.view = SurfaceView::normal_map;
    CHECK(shoot_centre() == Rgb{128, 128, 255});
    list.items[0].material = {.normal_map = bumps.get(), .linear_light = true};
    CHECK(shoot_centre() == Rgb{200, 100, 180});

    list.stream = {{.position = {0, 0, 1}}, {.position = {2, 0, 1}}, {.position = {0, 2, 1}}};
    list.items.push_back({.stream = {0, 3}});
    CHECK(shoot_centre() == white);
}

TEST_CASE_METHOD(Picture, "The bone-weight view mixes a colour for each slot") {
    DrawItem& square = add_square();
    options.view = SurfaceView::bone_weights;
    CHECK(shoot_centre() == grey(128));
    list.palettes.resize(2);
    square.palette = {0, 2};
    CHECK(shoot_centre() == Rgb{128, 37, 128});

    options.bone_colour = [](const DrawItem&, int slot) { return glm::vec3{slot == 1, slot == -1, 0}; };
    CHECK(shoot_centre() == Rgb{128, 0, 0});
    square.palette = {};
    CHECK(shoot_centre() == green);
}
