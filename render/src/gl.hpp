// The GL entry points, and the binding points that the shaders and the code agree on.
#pragma once

#include <glad/gl.h>

namespace mdlrt::detail {

using Gl = GladGLContext;

// Plain enumerations, since GL takes them as numbers.
enum Block : GLuint { scene_block, item_block, palette_block, block_count };
enum Unit : GLuint { base_unit, lightmap_unit, normal_unit, environment_unit, mask_unit, iris_unit, unit_count };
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
};

inline void set_enabled(const Gl& gl, GLenum capability, bool enabled) {
    (enabled ? gl.Enable : gl.Disable)(capability);
}

}  // namespace mdlrt::detail
