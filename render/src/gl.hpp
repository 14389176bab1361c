// The GL entry points, and the binding points that the shaders and the code agree on.
#pragma once

#include <mdlrt/render/renderer.hpp>

#include <glad/gl.h>

namespace mdlrt::detail::render {

class Gl : public GladGLContext {
public:
    /// Throws an `Error` unless a context that can serve is current.
    explicit Gl(Renderer::GetProcAddress get_proc_address);

    void set_enabled(GLenum capability, bool enabled) const { (enabled ? Enable : Disable)(capability); }
    [[nodiscard]] GLint integer(GLenum name) const;
    /// Whether the bound framebuffer's first draw buffer can encode what is written to it.
    [[nodiscard]] bool draws_to_srgb() const;

    // These set the first draw buffer alone, wherever draw buffers can differ.
    void set_blending(bool enabled) const { (enabled ? Enablei : Disablei)(GL_BLEND, 0); }
    void set_blend_factors(GLenum source, GLenum target, GLenum source_alpha, GLenum target_alpha) const;
    void set_blend_equations(GLenum colour, GLenum alpha) const;

private:
    [[nodiscard]] bool has_extension(std::string_view name) const;

    // Null unless the context has OpenGL 4.0 or ARB_draw_buffers_blend.
    void(GLAD_API_PTR* indexed_factors_)(GLuint, GLenum, GLenum, GLenum, GLenum) = nullptr;
    void(GLAD_API_PTR* indexed_equations_)(GLuint, GLenum, GLenum) = nullptr;
};

/// GL takes an offset into a buffer in the guise of a pointer.
inline const void* as_pointer(std::size_t offset) {
    return reinterpret_cast<const void*>(offset);
}

// Plain enumerations, since GL takes them as numbers.
enum Block : GLuint { scene_block, batch_block, block_count };
/// The 16 that OpenGL 3.3 guarantees. Those that a material fills come before `shadow_unit`.
enum Unit : GLuint {
    base_unit,
    lightmap_unit,
    normal_unit,
    environment_unit,
    mask_unit,
    iris_unit,
    detail_unit,
    light_warp_unit,
    highlight_unit,
    highlight_warp_unit,
    compressed_unit,
    stretched_unit,
    compressed_normal_unit,
    stretched_normal_unit,
    shadow_unit,
    page_unit,
    // These are never read together with wrinkles.
    cornea_unit = compressed_unit,
    occlusion_unit = stretched_unit,
    reflection_mask_unit = compressed_normal_unit,
};
enum ShadowLayer : GLint { drawn_layer, hidden_layer, layer_count };
enum Input : GLuint {
    position_input,
    normal_input,
    uv_input,
    colour_input,
    lightmap_uv_input,
    tangent_input,
    bitangent_input,
    weights_input,
    bones_input,
    input_count,
};

inline constexpr GLuint material_unit_count = shadow_unit, unit_count = page_unit + 1;
inline constexpr int cube_faces = 6;
/// Brings a wireframe's lines in front of its surface: by its slope across a pixel, and by the depth buffer's steps.
inline constexpr GLfloat line_offset_slopes = -1.0F, line_offset_steps = -2.0F;

}  // namespace mdlrt::detail::render
