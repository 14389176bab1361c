// Borrows the host's GL state for the length of a scope.
#pragma once

#include "gl.hpp"

#include <array>

namespace mdlrt::detail::render {

/// Notes all the state that drawing changes or depends on, sets it to known values, and at its end puts it back.
class HostState {
public:
    explicit HostState(const Gl& gl);
    HostState(const HostState&) = delete;
    HostState& operator=(const HostState&) = delete;
    ~HostState();

private:
    /// OpenGL 3.3 guarantees 8.
    static constexpr GLint most_draw_buffers = 32;

    struct Setting {
        GLenum name;
        GLint value;
    };
    struct UnitBindings {
        GLint flat, cube, sampler;
    };
    struct BlockBinding {
        GLint64 buffer, start, size;
    };

    void take_bindings();
    void take_pipeline();
    void take_draw_buffers();
    void restore_bindings() const;
    void restore_pipeline() const;
    void restore_draw_buffers() const;

    const Gl& gl_;
    // These two start as the values that we need, and are swapped with the host's.
    std::array<Setting, 25> capabilities_{{
        {GL_CULL_FACE, 0},
        {GL_DEPTH_TEST, 0},
        {GL_DEPTH_CLAMP, 0},
        {GL_STENCIL_TEST, 0},
        {GL_COLOR_LOGIC_OP, 0},
        {GL_FRAMEBUFFER_SRGB, 0},
        {GL_POLYGON_OFFSET_FILL, 0},
        {GL_POLYGON_OFFSET_LINE, 1},
        {GL_POLYGON_SMOOTH, 0},
        {GL_LINE_SMOOTH, 0},
        {GL_PRIMITIVE_RESTART, 0},
        {GL_RASTERIZER_DISCARD, 0},
        {GL_SAMPLE_ALPHA_TO_COVERAGE, 0},
        {GL_SAMPLE_ALPHA_TO_ONE, 0},
        {GL_SAMPLE_COVERAGE, 0},
        {GL_SAMPLE_MASK, 0},
        {GL_TEXTURE_CUBE_MAP_SEAMLESS, 1},
        {GL_CLIP_DISTANCE0, 0},
        {GL_CLIP_DISTANCE1, 0},
        {GL_CLIP_DISTANCE2, 0},
        {GL_CLIP_DISTANCE3, 0},
        {GL_CLIP_DISTANCE4, 0},
        {GL_CLIP_DISTANCE5, 0},
        {GL_CLIP_DISTANCE6, 0},
        {GL_CLIP_DISTANCE7, 0},
    }};
    std::array<Setting, 4> pixel_store_{{
        {GL_UNPACK_ALIGNMENT, 1},
        {GL_UNPACK_ROW_LENGTH, 0},
        {GL_UNPACK_SKIP_ROWS, 0},
        {GL_UNPACK_SKIP_PIXELS, 0},
    }};

    std::array<UnitBindings, material_unit_count> units_{};
    std::array<BlockBinding, block_count> blocks_{};
    GLint program_{}, vertex_array_{}, array_buffer_{}, uniform_buffer_{}, unpack_buffer_{}, active_texture_{};
    GLint shadow_texture_{}, shadow_sampler_{}, page_texture_{}, texture_buffer_{};

    std::array<GLint, 2> polygon_mode_{};
    std::array<GLfloat, 2> polygon_offset_{};
    GLfloat line_width_{};
    GLint depth_function_{}, depth_mask_{}, cull_face_{}, front_face_{};

    GLint draw_buffer_count_{};
    std::array<std::array<GLboolean, 4>, most_draw_buffers> colour_masks_{};
    // Of the first draw buffer.
    bool blending_{};
    std::array<GLint, 4> blend_factors_{};
    std::array<GLint, 2> blend_equations_{};
};

}  // namespace mdlrt::detail::render
