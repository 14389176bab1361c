// The renderer as a guest in a host's context.
#include "support/allocations.hpp"
#include "support/pixels/picture.hpp"
#include "support/results.hpp"

#include <SDL_video.h>
#include <glad/gl.h>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

constexpr GLuint guaranteed_units = 16;
constexpr std::array<GLenum, 14> awkward_capabilities{
    GL_SAMPLE_MASK,      GL_LINE_SMOOTH,         GL_BLEND,          GL_CULL_FACE,      GL_STENCIL_TEST,
    GL_COLOR_LOGIC_OP,   GL_PRIMITIVE_RESTART,   GL_DEPTH_CLAMP,    GL_CLIP_DISTANCE0, GL_RASTERIZER_DISCARD,
    GL_FRAMEBUFFER_SRGB, GL_POLYGON_OFFSET_FILL, GL_POLYGON_SMOOTH, GL_SAMPLE_COVERAGE};

/// State that would spoil the picture if the renderer relied on it.
struct AwkwardHost {
    GLuint buffer = 0, vertex_array = 0, sampler = 0;
    std::array<GLuint, 4> textures{};

    void set_up() {
        glGenBuffers(1, &buffer);
        glGenVertexArrays(1, &vertex_array);
        glGenSamplers(1, &sampler);
        glGenTextures(4, textures.data());
        glBindVertexArray(vertex_array);
        for (const GLenum target :
             {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_TEXTURE_BUFFER})
            glBindBuffer(target, buffer);
        glBufferData(GL_ARRAY_BUFFER, 4096, nullptr, GL_STATIC_DRAW);
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
        glBindBufferRange(GL_UNIFORM_BUFFER, 1, buffer, 1024, 512);
        for (GLuint unit = 0; unit < guaranteed_units; ++unit) {
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, textures[0]);
            glBindTexture(GL_TEXTURE_CUBE_MAP, textures[1]);
            glBindTexture(GL_TEXTURE_BUFFER, textures[2]);
            glBindTexture(GL_TEXTURE_2D_ARRAY, textures[3]);
            glBindSampler(unit, sampler);
            glVertexAttrib4f(unit, 0.0F, 0.0F, 0.0F, 0.0F);
        }
        set_pipeline(true);
    }

    void tear_down() {
        set_pipeline(false);
        glDeleteBuffers(1, &buffer);
        glDeleteVertexArrays(1, &vertex_array);
        glDeleteSamplers(1, &sampler);
        glDeleteTextures(4, textures.data());
    }

    static void set_pipeline(bool awkward) {
        for (const GLenum capability : awkward_capabilities)
            (awkward ? glEnable : glDisable)(capability);
        for (const GLenum setting : {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS})
            glPixelStorei(setting, awkward ? 3 : 0);
        glPixelStorei(GL_UNPACK_ALIGNMENT, awkward ? 8 : 4);
        glColorMask(!awkward, !awkward, GL_TRUE, GL_TRUE);
        glDepthMask(!awkward);
        glDepthFunc(awkward ? GL_NEVER : GL_LESS);
        glCullFace(awkward ? GL_FRONT_AND_BACK : GL_BACK);
        glFrontFace(awkward ? GL_CW : GL_CCW);
        glPolygonMode(GL_FRONT_AND_BACK, awkward ? GL_POINT : GL_FILL);
        glPolygonOffset(3.0F, 4.0F);
        glLineWidth(awkward ? 0.25F : 1.0F);
        (awkward ? glEnable : glDisable)(GL_SCISSOR_TEST);
        glScissor(0, 0, Picture::side, Picture::side);
        glDepthRange(awkward ? 0.5 : 0.0, 1.0);
        glLogicOp(GL_CLEAR);
        glBlendEquationSeparate(GL_MIN, GL_MAX);
        glBlendFuncSeparate(GL_ZERO, GL_DST_COLOR, GL_DST_ALPHA, GL_SRC_COLOR);
    }
};

std::vector<GLint> snapshot() {
    std::vector<GLint> state;
    GLint active_unit = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active_unit);
    const auto note = [&](GLenum name) {
        std::array<GLint, 4> values{};
        glGetIntegerv(name, values.data());
        state.insert(state.end(), values.begin(), values.end());
    };
    for (const GLenum capability : awkward_capabilities)
        note(capability);
    for (const GLenum name : {GL_DEPTH_TEST,
                              GL_POLYGON_OFFSET_LINE,
                              GL_TEXTURE_CUBE_MAP_SEAMLESS,
                              GL_CURRENT_PROGRAM,
                              GL_VERTEX_ARRAY_BINDING,
                              GL_ARRAY_BUFFER_BINDING,
                              GL_ELEMENT_ARRAY_BUFFER_BINDING,
                              GL_PIXEL_UNPACK_BUFFER_BINDING,
                              GL_UNIFORM_BUFFER_BINDING,
                              GL_TEXTURE_BUFFER,
                              GL_LINE_WIDTH,
                              GL_ACTIVE_TEXTURE,
                              GL_UNPACK_ALIGNMENT,
                              GL_UNPACK_ROW_LENGTH,
                              GL_UNPACK_SKIP_ROWS,
                              GL_UNPACK_SKIP_PIXELS,
                              GL_COLOR_WRITEMASK,
                              GL_DEPTH_WRITEMASK,
                              GL_DEPTH_FUNC,
                              GL_CULL_FACE_MODE,
                              GL_FRONT_FACE,
                              GL_POLYGON_MODE,
                              GL_POLYGON_OFFSET_FACTOR,
                              GL_POLYGON_OFFSET_UNITS,
                              GL_BLEND_EQUATION_RGB,
                              GL_BLEND_EQUATION_ALPHA,
                              GL_BLEND_SRC_RGB,
                              GL_BLEND_DST_RGB,
                              GL_BLEND_SRC_ALPHA,
                              GL_BLEND_DST_ALPHA,
                              GL_VIEWPORT,
                              GL_SCISSOR_TEST,
                              GL_DEPTH_RANGE,
                              GL_READ_FRAMEBUFFER_BINDING,
                              GL_DRAW_FRAMEBUFFER_BINDING})
        note(name);
    for (GLuint index = 0; index < guaranteed_units; ++index) {
        glActiveTexture(GL_TEXTURE0 + index);
        for (const GLenum name : {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_CUBE_MAP, GL_TEXTURE_BINDING_BUFFER,
                                  GL_TEXTURE_BINDING_2D_ARRAY, GL_SAMPLER_BINDING})
            note(name);
        for (const GLenum name : {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE})
            glGetIntegeri_v(name, index, &state.emplace_back());
    }
    glActiveTexture(active_unit);
    return state;
}

/// OpenGL 4.0 gave each draw buffer its own blend factors and equations.
bool has_indexed_blending() {
    return SDL_GL_ExtensionSupported("GL_ARB_draw_buffers_blend") == SDL_TRUE;
}

std::vector<GLint> draw_buffer_state(GLuint buffer) {
    std::array<GLboolean, 4> mask{};
    glGetBooleani_v(GL_COLOR_WRITEMASK, buffer, mask.data());
    std::vector<GLint> state{glIsEnabledi(GL_BLEND, buffer), mask[0], mask[1], mask[2], mask[3]};
    for (const GLenum name : {GL_BLEND_SRC_RGB, GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB})
        if (has_indexed_blending()) glGetIntegeri_v(name, buffer, &state.emplace_back());
    return state;
}

}  // namespace

TEST_CASE_METHOD(Picture, "The host's state neither changes nor matters") {
    const auto texture = texture_of(1, 2, {{255, 0, 0, 255}, {0, 255, 0, 255}});
    const auto cube = texture_of(1, 1, std::vector<Texel>(6, {0, 0, 255, 255}), 6);
    list.palettes.resize(1);
    DrawItem& square = add_square();
    square.palette = {0, 1};
    square.layout.normal = {};
    square.material = {
        .base = texture.get(), .environment = cube.get(), .blend = Blend::alpha, .reflection = Mask::full};
    const bool shadows = GENERATE(false, true);
    if (shadows) {
        add_square().transform = to_matrix({.position = {0, 0, 0.5F}});
        list.items.back().casts_shadow = list.items.back().shadow_only = true;
        list.shadow = ShadowLight{.to_light = {0, 0, 1}};
        list.shadow_bounds = {{0, 0, 0}, {1, 1, 1}};
        options.shadow_resolution = 128;
    }

    AwkwardHost host;
    std::vector<GLint> before, after;
    shoot(
        [&] {
            host.set_up();
            before = snapshot();
        },
        [&] {
            after = snapshot();
            host.tear_down();
        });
    CHECK(after == before);
    const int level = shadows ? 128 : 255;
    CHECK(at(0.5F, 0.25F) == Rgb{level, 0, level});
    CHECK(at(0.5F, 0.75F) == Rgb{0, level, level});
}

TEST_CASE_METHOD(Picture, "Further draw buffers keep their pixels and their own state") {
    constexpr std::array<GLenum, 3> attachments{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2};
    constexpr Texel cleared{0, 0, 255, 255};
    std::array<GLuint, attachments.size()> renderbuffers{};
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(renderbuffers.size(), renderbuffers.data());
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (std::size_t index = 0; index < attachments.size(); ++index) {
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers[index]);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, side, side);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachments[index], GL_RENDERBUFFER, renderbuffers[index]);
    }
    glDrawBuffers(attachments.size(), attachments.data());
    glViewport(0, 0, side, side);
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);

    glEnablei(GL_BLEND, GENERATE(0, 1));
    glColorMaski(2, GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
    if (has_indexed_blending()) {
        using SetFactors = void(GLAD_API_PTR*)(GLuint, GLenum, GLenum);
        using SetEquation = void(GLAD_API_PTR*)(GLuint, GLenum);
        reinterpret_cast<SetFactors>(SDL_GL_GetProcAddress("glBlendFunciARB"))(1, GL_DST_ALPHA, GL_DST_COLOR);
        reinterpret_cast<SetEquation>(SDL_GL_GetProcAddress("glBlendEquationiARB"))(1, GL_FUNC_SUBTRACT);
    }
    const std::array before{draw_buffer_state(0), draw_buffer_state(1), draw_buffer_state(2)};
    add_square().material = {.colour = {1.0F, 0.0F, 0.0F, 0.2F}, .shading = Shading::unlit, .blend = Blend::alpha};
    must(renderer().draw(camera, list));

    for (GLuint buffer = 0; buffer < attachments.size(); ++buffer) {
        CHECK(draw_buffer_state(buffer) == before[buffer]);
        Texel pixel{};
        glReadBuffer(attachments[buffer]);
        glReadPixels(side / 2, side / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
        if (buffer == 0)
            CHECK(Rgb{pixel[0], pixel[1], pixel[2]} == Rgb{51, 0, 204});
        else
            CHECK(pixel == cleared);
    }
    AwkwardHost::set_pipeline(false);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(renderbuffers.size(), renderbuffers.data());
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE_METHOD(Picture, "A host's texture is used as it is, and never deleted") {
    const Texel texel{0, 255, 0, 255};
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel.data());
    auto texture = std::make_shared<Texture>();
    texture->host_handle = name;
    add_square().material.base = texture.get();
    CHECK(shoot_centre() == green);

    list.clear();
    texture.reset();
    shoot();
    CHECK(glIsTexture(name) == GL_TRUE);
    glDeleteTextures(1, &name);
}

TEST_CASE_METHOD(Picture, "Copies last while their sources do, drawn or not") {
    auto texture = texture_of(1, 1, {{255, 0, 0, 255}});
    add_square().material.base = texture.get();
    CHECK(shoot().uploads == 2);
    CHECK(shoot().uploads == 0);

    list.clear();
    const DrawStats without_geometry = shoot();
    CHECK(without_geometry.geometries == 0);
    CHECK(without_geometry.textures == 1);
    texture.reset();
    CHECK(shoot().textures == 0);
}

#ifndef MDLRT_SANITIZED  // A sanitizer counts the driver's calls of malloc too.
TEST_CASE_METHOD(Picture, "A warm frame allocates nothing") {
    list.palettes.resize(1);
    add_square().palette = {0, 1};
    list.items.back().casts_shadow = true;
    list.shadow.emplace();
    list.shadow_bounds = {{0, 0, 0}, {1, 1, 1}};
    options.shadow_resolution = 16;
    shoot();
    std::size_t allocations = 1;
    shoot([&] { allocations = allocations_in([&] { must(renderer().draw(camera, list)); }); });
    CHECK(allocations == 0);
}
#endif

TEST_CASE("A renderer needs a context") {
    CHECK(refusal(Renderer::create({})).code == ErrorCode::invalid_argument);
    CHECK(refusal(Renderer::create([](const char*) -> void* { return nullptr; })).code == ErrorCode::invalid_argument);
}
