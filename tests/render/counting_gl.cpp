#include "render/counting_gl.hpp"

#include "support/results.hpp"

#include <SDL_video.h>
#include <glad/gl.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <utility>

namespace mdlrt::test {
namespace {

GlCounts counts;

/// `Real` is the variable in which the player's own loader keeps the driver's function.
template <auto& Real, class Function = std::remove_reference_t<decltype(Real)>>
struct Counted;

template <auto& Real, class Returned, class... Arguments>
struct Counted<Real, Returned(GLAD_API_PTR*)(Arguments...)> {
    static Returned GLAD_API_PTR call(Arguments... arguments) {
        ++counts.calls;
        const void* const variable = &Real;
        if (variable == &glDrawElementsInstancedBaseVertex || variable == &glDrawArraysInstanced) ++counts.draw_calls;
        return Real(arguments...);
    }
};

void GLAD_API_PTR get_integer(GLenum name, GLint* value) {
    Counted<glGetIntegerv>::call(name, value);
    if (name == GL_MAX_TEXTURE_BUFFER_SIZE) *value = guaranteed_texture_buffer_bytes / sizeof(glm::vec4);
}

void GLAD_API_PTR buffer_data(GLenum target, GLsizeiptr size, const void* bytes, GLenum usage) {
    Counted<glBufferData>::call(target, size, bytes, usage);
    if (target == GL_TEXTURE_BUFFER)
        counts.largest_texture_buffer = std::max(counts.largest_texture_buffer, static_cast<std::size_t>(size));
}

void GLAD_API_PTR buffer_sub_data(GLenum target, GLintptr offset, GLsizeiptr size, const void* bytes) {
    Counted<glBufferSubData>::call(target, offset, size, bytes);
    if (target == GL_TEXTURE_BUFFER) counts.texture_buffer_bytes += size;
}

// These two are newer than the player's loader.
void(GLAD_API_PTR* indexed_factors)(GLuint, GLenum, GLenum, GLenum, GLenum);
void(GLAD_API_PTR* indexed_equations)(GLuint, GLenum, GLenum);

template <auto& Real>
void* load_counted(const char* name) {
    Real = reinterpret_cast<std::remove_reference_t<decltype(Real)>>(SDL_GL_GetProcAddress(name));
    return reinterpret_cast<void*>(Counted<Real>::call);
}

void GLAD_API_PTR uncounted() {
    std::fputs("the renderer called a GL function that counting_gl.cpp does not list\n", stderr);
    std::abort();
}

void* find_counted(const char* name) {
#define COUNTED(function)                                                                                              \
    { "gl" #function, reinterpret_cast<void*>(Counted<gl##function>::call) }
    static const std::map<std::string_view, void*> functions{
        {"glGetIntegerv", reinterpret_cast<void*>(get_integer)},
        {"glBufferData", reinterpret_cast<void*>(buffer_data)},
        {"glBufferSubData", reinterpret_cast<void*>(buffer_sub_data)},
        // clang-format off
        COUNTED(ActiveTexture), COUNTED(AttachShader), COUNTED(BindBuffer), COUNTED(BindBufferBase),
        COUNTED(BindBufferRange), COUNTED(BindSampler), COUNTED(BindTexture), COUNTED(BindVertexArray),
        COUNTED(BlendEquationSeparate), COUNTED(BlendFuncSeparate), COUNTED(ColorMaski), COUNTED(CompileShader),
        COUNTED(CompressedTexImage2D), COUNTED(CreateProgram), COUNTED(CreateShader), COUNTED(CullFace),
        COUNTED(DeleteBuffers), COUNTED(DeleteProgram), COUNTED(DeleteShader), COUNTED(DeleteTextures),
        COUNTED(DeleteVertexArrays), COUNTED(DepthFunc), COUNTED(DepthMask), COUNTED(Disable), COUNTED(Disablei),
        COUNTED(DrawArraysInstanced), COUNTED(DrawElementsInstancedBaseVertex), COUNTED(Enable),
        COUNTED(EnableVertexAttribArray), COUNTED(Enablei), COUNTED(FrontFace), COUNTED(GenBuffers),
        COUNTED(GenTextures), COUNTED(GenVertexArrays), COUNTED(GenerateMipmap), COUNTED(GetBooleani_v),
        COUNTED(GetFloatv), COUNTED(GetInteger64i_v), COUNTED(GetProgramInfoLog), COUNTED(GetProgramiv),
        COUNTED(GetShaderInfoLog), COUNTED(GetString), COUNTED(GetStringi), COUNTED(GetUniformBlockIndex),
        COUNTED(GetUniformLocation), COUNTED(IsEnabled), COUNTED(IsProgram), COUNTED(LineWidth), COUNTED(LinkProgram),
        COUNTED(PixelStorei), COUNTED(PolygonMode), COUNTED(PolygonOffset), COUNTED(ShaderSource), COUNTED(TexBuffer),
        COUNTED(TexImage2D), COUNTED(TexParameteri), COUNTED(Uniform1i), COUNTED(UniformBlockBinding),
        COUNTED(UseProgram), COUNTED(VertexAttribPointer),
        // For shadows.
        COUNTED(BindFramebuffer), COUNTED(ClearBufferfv), COUNTED(DeleteFramebuffers), COUNTED(DepthRange),
        COUNTED(DrawBuffer), COUNTED(FramebufferTextureLayer), COUNTED(GenFramebuffers), COUNTED(GetDoublev),
        COUNTED(ReadBuffer), COUNTED(TexImage3D), COUNTED(TexParameterfv), COUNTED(Viewport),
        // clang-format on
    };
#undef COUNTED
    const std::string_view wanted = name;
    if (wanted.starts_with("glBlendFuncSeparatei")) return load_counted<indexed_factors>(name);
    if (wanted.starts_with("glBlendEquationSeparatei")) return load_counted<indexed_equations>(name);
    const auto found = functions.find(wanted);
    return found != functions.end() ? found->second : reinterpret_cast<void*>(uncounted);
}

}  // namespace

Renderer make_counted_renderer() {
    return must(Renderer::create(find_counted));
}

GlCounts take_gl_counts() {
    return std::exchange(counts, {});
}

}  // namespace mdlrt::test
