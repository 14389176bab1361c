#include "gl.hpp"

namespace mdlrt::detail::render {

Gl::Gl(Renderer::GetProcAddress get_proc_address) : GladGLContext{} {
    if (!get_proc_address) throw Error{ErrorCode::invalid_argument, "OpenGL", "get_proc_address is empty"};
    const auto load = [](void* finder, const char* name) {
        return reinterpret_cast<GLADapiproc>((*static_cast<Renderer::GetProcAddress*>(finder))(name));
    };
    const int version = gladLoadGLContextUserPtr(this, load, &get_proc_address);
    if (version == 0) throw Error{ErrorCode::invalid_argument, "OpenGL", "no context is current on this thread"};
    if (VERSION_3_3 == 0 || EXT_texture_compression_s3tc == 0)
        throw Error{ErrorCode::unsupported, "OpenGL", "needs version 3.3 and GL_EXT_texture_compression_s3tc"};

    const bool core = version >= GLAD_MAKE_VERSION(4, 0);
    if (!core && !has_extension("GL_ARB_draw_buffers_blend")) return;
    indexed_factors_ = reinterpret_cast<decltype(indexed_factors_)>(
        get_proc_address(core ? "glBlendFuncSeparatei" : "glBlendFuncSeparateiARB"));
    indexed_equations_ = reinterpret_cast<decltype(indexed_equations_)>(
        get_proc_address(core ? "glBlendEquationSeparatei" : "glBlendEquationSeparateiARB"));
}

GLint Gl::integer(GLenum name) const {
    GLint value = 0;
    GetIntegerv(name, &value);
    return value;
}

bool Gl::draws_to_srgb() const {
    auto buffer = static_cast<GLenum>(integer(GL_DRAW_BUFFER0));
    if (buffer == GL_NONE) return false;
    // A window's draw buffer may have a name that stands for several.
    if (buffer == GL_BACK) buffer = GL_BACK_LEFT;
    if (buffer == GL_FRONT || buffer == GL_LEFT || buffer == GL_FRONT_AND_BACK) buffer = GL_FRONT_LEFT;
    if (buffer == GL_RIGHT) buffer = GL_FRONT_RIGHT;
    const auto attachment = [&](GLenum name) {
        GLint value = GL_NONE;
        GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, buffer, name, &value);
        return value;
    };
    return attachment(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE &&
           attachment(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
}

bool Gl::has_extension(std::string_view name) const {
    for (GLint index = integer(GL_NUM_EXTENSIONS) - 1; index >= 0; --index)
        if (reinterpret_cast<const char*>(GetStringi(GL_EXTENSIONS, index)) == name) return true;
    return false;
}

void Gl::set_blend_factors(GLenum source, GLenum target, GLenum source_alpha, GLenum target_alpha) const {
    if (indexed_factors_ != nullptr) return indexed_factors_(0, source, target, source_alpha, target_alpha);
    BlendFuncSeparate(source, target, source_alpha, target_alpha);
}

void Gl::set_blend_equations(GLenum colour, GLenum alpha) const {
    if (indexed_equations_ != nullptr) return indexed_equations_(0, colour, alpha);
    BlendEquationSeparate(colour, alpha);
}

}  // namespace mdlrt::detail::render
