// A driver that counts the calls it passes on, and claims only the buffer textures that OpenGL 3.3 guarantees.
#pragma once

#include <mdlrt/render/renderer.hpp>

namespace mdlrt::test {

struct GlCounts {
    std::size_t calls = 0;
    std::size_t draw_calls = 0;
    std::size_t texture_buffer_bytes = 0;  ///< Sent in all.
    std::size_t largest_texture_buffer = 0;
};

inline constexpr std::size_t guaranteed_texture_buffer_bytes = std::size_t{65536} * sizeof(glm::vec4);

/// Needs a current context. A GL function that is not counted ends the tests if the renderer calls it.
Renderer make_counted_renderer();
/// The counts since the last call.
GlCounts take_gl_counts();

}  // namespace mdlrt::test
