#include "host_state.hpp"

#include <utility>

namespace mdlrt::detail {

HostState::HostState(const Gl& gl) : gl_(gl) {
    for (Setting& each : capabilities_)
        set_enabled(gl, each.name, std::exchange(each.value, gl.IsEnabled(each.name)));
    for (Setting& each : pixel_store_)
        gl.PixelStorei(each.name, std::exchange(each.value, integer(each.name)));
    take_bindings();
    take_pipeline();
}

HostState::~HostState() {
    for (const Setting& each : capabilities_)
        set_enabled(gl_, each.name, each.value != 0);
    for (const Setting& each : pixel_store_)
        gl_.PixelStorei(each.name, each.value);
    restore_bindings();
    restore_pipeline();
}

GLint HostState::integer(GLenum name) const {
    GLint value = 0;
    gl_.GetIntegerv(name, &value);
    return value;
}

void HostState::take_bindings() {
    program_ = integer(GL_CURRENT_PROGRAM);
    vertex_array_ = integer(GL_VERTEX_ARRAY_BINDING);
    array_buffer_ = integer(GL_ARRAY_BUFFER_BINDING);
    uniform_buffer_ = integer(GL_UNIFORM_BUFFER_BINDING);
    unpack_buffer_ = integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    active_texture_ = integer(GL_ACTIVE_TEXTURE);
    gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);

    for (GLuint unit = 0; unit < unit_count; ++unit) {
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        units_[unit] = {integer(GL_TEXTURE_BINDING_2D), integer(GL_TEXTURE_BINDING_CUBE_MAP),
                        integer(GL_SAMPLER_BINDING)};
        gl_.BindSampler(unit, 0);
    }
    for (GLuint block = 0; block < block_count; ++block) {
        gl_.GetInteger64i_v(GL_UNIFORM_BUFFER_BINDING, block, &blocks_[block].buffer);
        gl_.GetInteger64i_v(GL_UNIFORM_BUFFER_START, block, &blocks_[block].start);
        gl_.GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, block, &blocks_[block].size);
    }
}

void HostState::restore_bindings() const {
    for (GLuint unit = 0; unit < unit_count; ++unit) {
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        gl_.BindTexture(GL_TEXTURE_2D, units_[unit].flat);
        gl_.BindTexture(GL_TEXTURE_CUBE_MAP, units_[unit].cube);
        gl_.BindSampler(unit, units_[unit].sampler);
    }
    for (GLuint block = 0; block < block_count; ++block) {
        const BlockBinding& binding = blocks_[block];
        const auto buffer = static_cast<GLuint>(binding.buffer);
        if (buffer == 0 || binding.size <= 0)
            gl_.BindBufferBase(GL_UNIFORM_BUFFER, block, buffer);
        else
            gl_.BindBufferRange(GL_UNIFORM_BUFFER, block, buffer, static_cast<GLintptr>(binding.start),
                                static_cast<GLsizeiptr>(binding.size));
    }
    gl_.ActiveTexture(active_texture_);
    // A program that the host deleted while it was in use went away when ours took its place.
    gl_.UseProgram(gl_.IsProgram(program_) ? program_ : 0);
    gl_.BindVertexArray(vertex_array_);
    gl_.BindBuffer(GL_ARRAY_BUFFER, array_buffer_);
    gl_.BindBuffer(GL_UNIFORM_BUFFER, uniform_buffer_);
    gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer_);
}

void HostState::take_pipeline() {
    blend_factors_ = {integer(GL_BLEND_SRC_RGB), integer(GL_BLEND_DST_RGB), integer(GL_BLEND_SRC_ALPHA),
                      integer(GL_BLEND_DST_ALPHA)};
    blend_equations_ = {integer(GL_BLEND_EQUATION_RGB), integer(GL_BLEND_EQUATION_ALPHA)};
    depth_function_ = integer(GL_DEPTH_FUNC);
    depth_mask_ = integer(GL_DEPTH_WRITEMASK);
    cull_face_ = integer(GL_CULL_FACE_MODE);
    front_face_ = integer(GL_FRONT_FACE);
    gl_.GetIntegerv(GL_POLYGON_MODE, polygon_mode_.data());
    gl_.GetFloatv(GL_POLYGON_OFFSET_FACTOR, &polygon_offset_[0]);
    gl_.GetFloatv(GL_POLYGON_OFFSET_UNITS, &polygon_offset_[1]);
    gl_.GetBooleanv(GL_COLOR_WRITEMASK, colour_mask_.data());

    gl_.BlendEquation(GL_FUNC_ADD);
    gl_.DepthFunc(GL_LEQUAL);
    gl_.CullFace(GL_BACK);
    gl_.FrontFace(GL_CCW);
    gl_.PolygonOffset(-1.0F, -2.0F);
    gl_.ColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void HostState::restore_pipeline() const {
    gl_.BlendFuncSeparate(blend_factors_[0], blend_factors_[1], blend_factors_[2], blend_factors_[3]);
    gl_.BlendEquationSeparate(blend_equations_[0], blend_equations_[1]);
    gl_.DepthFunc(depth_function_);
    gl_.DepthMask(depth_mask_ != 0);
    gl_.CullFace(cull_face_);
    gl_.FrontFace(front_face_);
    gl_.PolygonMode(GL_FRONT_AND_BACK, polygon_mode_[0]);
    gl_.PolygonOffset(polygon_offset_[0], polygon_offset_[1]);
    gl_.ColorMaski(0, colour_mask_[0], colour_mask_[1], colour_mask_[2], colour_mask_[3]);
}

}  // namespace mdlrt::detail
