// Remembers what has been set during a frame, so that nothing is set twice.
#pragma once

#include "gl.hpp"

#include <array>

namespace mdlrt::detail::render {

/// The fixed-function state that a material chooses. Its fields are words, so that it has no padding.
struct Pipeline {
    GLuint blend = 0;  ///< A `Blend`.
    GLuint two_sided = 0, depth_test = 0, depth_write = 0, wireframe = 0, linear_blending = 0;

    static Pipeline of(const Material& material, bool linear_blending);
};

struct TextureBinding {
    GLenum target = GL_NONE;  ///< `GL_NONE` leaves the unit as it is.
    GLuint name = 0;

    bool operator==(const TextureBinding&) const = default;
};
using MaterialTextures = std::array<TextureBinding, material_unit_count>;

class StateCache {
public:
    explicit StateCache(const Gl& gl) : gl_(gl) {}

    /// Call it when `HostState` has taken over from the host.
    void forget() { known_ = {}; }

    void use_program(GLuint program);
    void bind_vertex_array(GLuint vertex_array);
    /// Also makes the unit active, so that the texture can be filled.
    void select_texture(GLuint unit, TextureBinding texture);
    void bind_textures(const MaterialTextures& textures);
    void set_pipeline(const Pipeline& pipeline);

private:
    static constexpr GLuint unknown = ~GLuint{0};

    struct Known {
        GLuint program = unknown, vertex_array = unknown, active_unit = unknown;
        std::array<TextureBinding, unit_count> textures{};
        GLuint blending = unknown, blend_factors = unknown;
        GLuint two_sided = unknown, depth_test = unknown, depth_write = unknown, wireframe = unknown;
        GLuint linear_blending = 0;  ///< As `HostState` sets it.
    };

    const Gl& gl_;
    Known known_;
};

}  // namespace mdlrt::detail::render
