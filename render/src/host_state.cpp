#include "host_state.hpp"

#include <algorithm>
#include <utility>

namespace mdlrt::detail::render {

HostState::HostState(const Gl& gl) : gl_(gl) {
    for (Setting& each : capabilities_)
        gl.set_enabled(each.name, std::exchange(each.value, gl.IsEnabled(each.name)));
    for (Setting& each : pixel_store_)
        gl.PixelStorei(each.name, std::exchange(each.value, gl_.integer(each.name)));
    take_bindings();
    take_pipeline();
    take_draw_buffers();
}

HostState::~HostState() {
    for (const Setting& each : capabilities_)
        gl_.set_enabled(each.name, each.value != 0);
    for (const Setting& each : pixel_store_)
        gl_.PixelStorei(each.name, each.value);
    restore_bindings();
    restore_pipeline();
    restore_draw_buffers();
}

void HostState::take_bindings() {
    program_ = gl_.integer(GL_CURRENT_PROGRAM);
    vertex_array_ = gl_.integer(GL_VERTEX_ARRAY_BINDING);
    array_buffer_ = gl_.integer(GL_ARRAY_BUFFER_BINDING);
    uniform_buffer_ = gl_.integer(GL_UNIFORM_BUFFER_BINDING);
    unpack_buffer_ = gl_.integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    texture_buffer_ = gl_.integer(GL_TEXTURE_BUFFER);
    active_texture_ = gl_.integer(GL_ACTIVE_TEXTURE);
    gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);

    for (GLuint unit = 0; unit < material_unit_count; ++unit) {
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        units_[unit] = {gl_.integer(GL_TEXTURE_BINDING_2D), gl_.integer(GL_TEXTURE_BINDING_CUBE_MAP),
                        gl_.integer(GL_SAMPLER_BINDING)};
        gl_.BindSampler(unit, 0);
    }
    gl_.ActiveTexture(GL_TEXTURE0 + shadow_unit);
    shadow_texture_ = gl_.integer(GL_TEXTURE_BINDING_2D_ARRAY);
    shadow_sampler_ = gl_.integer(GL_SAMPLER_BINDING);
    gl_.BindSampler(shadow_unit, 0);
    gl_.ActiveTexture(GL_TEXTURE0 + page_unit);
    page_texture_ = gl_.integer(GL_TEXTURE_BINDING_BUFFER);
    for (GLuint block = 0; block < block_count; ++block) {
        gl_.GetInteger64i_v(GL_UNIFORM_BUFFER_BINDING, block, &blocks_[block].buffer);
        gl_.GetInteger64i_v(GL_UNIFORM_BUFFER_START, block, &blocks_[block].start);
        gl_.GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, block, &blocks_[block].size);
    }
}

void HostState::restore_bindings() const {
    for (GLuint unit = 0; unit < material_unit_count; ++unit) {
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        gl_.BindTexture(GL_TEXTURE_2D, units_[unit].flat);
        gl_.BindTexture(GL_TEXTURE_CUBE_MAP, units_[unit].cube);
        gl_.BindSampler(unit, units_[unit].sampler);
    }
    gl_.ActiveTexture(GL_TEXTURE0 + shadow_unit);
    gl_.BindTexture(GL_TEXTURE_2D_ARRAY, shadow_texture_);
    gl_.BindSampler(shadow_unit, shadow_sampler_);
    gl_.ActiveTexture(GL_TEXTURE0 + page_unit);
    gl_.BindTexture(GL_TEXTURE_BUFFER, page_texture_);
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
    gl_.BindBuffer(GL_TEXTURE_BUFFER, texture_buffer_);
}

void HostState::take_pipeline() {
    depth_function_ = gl_.integer(GL_DEPTH_FUNC);
    depth_mask_ = gl_.integer(GL_DEPTH_WRITEMASK);
    cull_face_ = gl_.integer(GL_CULL_FACE_MODE);
    front_face_ = gl_.integer(GL_FRONT_FACE);
    gl_.GetIntegerv(GL_POLYGON_MODE, polygon_mode_.data());
    gl_.GetFloatv(GL_POLYGON_OFFSET_FACTOR, &polygon_offset_[0]);
    gl_.GetFloatv(GL_POLYGON_OFFSET_UNITS, &polygon_offset_[1]);
    gl_.GetFloatv(GL_LINE_WIDTH, &line_width_);

    gl_.DepthFunc(GL_LEQUAL);
    gl_.CullFace(GL_BACK);
    gl_.FrontFace(GL_CCW);
    gl_.PolygonOffset(line_offset_slopes, line_offset_steps);
    gl_.LineWidth(1.0F);
}

void HostState::restore_pipeline() const {
    gl_.DepthFunc(depth_function_);
    gl_.DepthMask(depth_mask_ != 0);
    gl_.CullFace(cull_face_);
    gl_.FrontFace(front_face_);
    gl_.PolygonMode(GL_FRONT_AND_BACK, polygon_mode_[0]);
    // Only a compatibility profile can have another mode for back faces.
    if (polygon_mode_[1] != 0 && polygon_mode_[1] != polygon_mode_[0]) gl_.PolygonMode(GL_BACK, polygon_mode_[1]);
    gl_.PolygonOffset(polygon_offset_[0], polygon_offset_[1]);
    gl_.LineWidth(line_width_);
}

/// The shader writes one colour, so any further draw buffer would get undefined pixels unless it is masked.
void HostState::take_draw_buffers() {
    draw_buffer_count_ = std::min(gl_.integer(GL_MAX_DRAW_BUFFERS), GLint{most_draw_buffers});
    for (GLint buffer = 0; buffer < draw_buffer_count_; ++buffer) {
        gl_.GetBooleani_v(GL_COLOR_WRITEMASK, buffer, colour_masks_[buffer].data());
        const GLboolean written = buffer == 0;
        gl_.ColorMaski(buffer, written, written, written, written);
    }
    // Asked with no index, GL answers for the first draw buffer.
    blending_ = gl_.IsEnabled(GL_BLEND) != 0;
    blend_factors_ = {gl_.integer(GL_BLEND_SRC_RGB), gl_.integer(GL_BLEND_DST_RGB), gl_.integer(GL_BLEND_SRC_ALPHA),
                      gl_.integer(GL_BLEND_DST_ALPHA)};
    blend_equations_ = {gl_.integer(GL_BLEND_EQUATION_RGB), gl_.integer(GL_BLEND_EQUATION_ALPHA)};
    gl_.set_blend_equations(GL_FUNC_ADD, GL_FUNC_ADD);
}

void HostState::restore_draw_buffers() const {
    for (GLint buffer = 0; buffer < draw_buffer_count_; ++buffer) {
        const std::array<GLboolean, 4>& mask = colour_masks_[buffer];
        gl_.ColorMaski(buffer, mask[0], mask[1], mask[2], mask[3]);
    }
    gl_.set_blending(blending_);
    gl_.set_blend_factors(blend_factors_[0], blend_factors_[1], blend_factors_[2], blend_factors_[3]);
    gl_.set_blend_equations(blend_equations_[0], blend_equations_[1]);
}

}  // namespace mdlrt::detail::render
