#include "state_cache.hpp"

#include <cassert>
#include <utility>

namespace mdlrt::detail::render {
namespace {

/// Notes the new value, and says whether GL must be told.
template <class T>
bool changes(T& known, T value) {
    return std::exchange(known, value) != value;
}

}  // namespace

Pipeline Pipeline::of(const Material& material, bool linear_blending) {
    return {static_cast<GLuint>(material.blend),
            material.two_sided,
            material.depth_test,
            material.depth_write,
            material.wireframe,
            linear_blending};
}

void StateCache::use_program(GLuint program) {
    if (changes(known_.program, program)) gl_.UseProgram(program);
}

void StateCache::bind_vertex_array(GLuint vertex_array) {
    if (changes(known_.vertex_array, vertex_array)) gl_.BindVertexArray(vertex_array);
}

void StateCache::select_texture(GLuint unit, TextureBinding texture) {
    assert(unit < unit_count && texture.target != GL_NONE);
    if (changes(known_.active_unit, unit)) gl_.ActiveTexture(GL_TEXTURE0 + unit);
    if (changes(known_.textures[unit], texture)) gl_.BindTexture(texture.target, texture.name);
}

void StateCache::bind_textures(const MaterialTextures& textures) {
    // Starting at the active unit saves the call that would return to it.
    const GLuint first = known_.active_unit < material_unit_count ? known_.active_unit : 0;
    for (GLuint step = 0; step < material_unit_count; ++step) {
        const GLuint unit = (first + step) % material_unit_count;
        if (textures[unit].target != GL_NONE && textures[unit] != known_.textures[unit])
            select_texture(unit, textures[unit]);
    }
}

void StateCache::set_pipeline(const Pipeline& pipeline) {
    const auto blend = static_cast<Blend>(pipeline.blend);
    if (changes(known_.blending, GLuint{blend != Blend::opaque})) gl_.set_blending(blend != Blend::opaque);
    if (blend != Blend::opaque && changes(known_.blend_factors, pipeline.blend)) {
        // The frame's alpha ends as its coverage, to which added light makes no difference.
        if (blend == Blend::additive)
            gl_.set_blend_factors(GL_SRC_ALPHA, GL_ONE, GL_ZERO, GL_ONE);
        else
            gl_.set_blend_factors(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
    if (changes(known_.linear_blending, pipeline.linear_blending))
        gl_.set_enabled(GL_FRAMEBUFFER_SRGB, pipeline.linear_blending != 0);
    if (changes(known_.two_sided, pipeline.two_sided)) gl_.set_enabled(GL_CULL_FACE, pipeline.two_sided == 0);
    if (changes(known_.depth_test, pipeline.depth_test)) gl_.set_enabled(GL_DEPTH_TEST, pipeline.depth_test != 0);
    if (changes(known_.depth_write, pipeline.depth_write)) gl_.DepthMask(pipeline.depth_write != 0);
    if (changes(known_.wireframe, pipeline.wireframe))
        gl_.PolygonMode(GL_FRONT_AND_BACK, pipeline.wireframe != 0 ? GL_LINE : GL_FILL);
}

}  // namespace mdlrt::detail::render
