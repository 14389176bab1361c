// GL's buffers for each `Geometry`, and a vertex array for each way of reading them. Both are made when first drawn.
#pragma once

#include "copies.hpp"
#include "programs.hpp"

#include <map>

namespace mdlrt::detail::render {

class VertexArrays {
public:
    struct Found {
        GLuint name = 0;
        GLint base_vertex = 0;  ///< To add to each index.
    };

    VertexArrays(const Gl& gl, StateCache& cache);
    VertexArrays(const VertexArrays&) = delete;
    VertexArrays& operator=(const VertexArrays&) = delete;
    ~VertexArrays();

    Found find(const DrawItem& item, const Features& features);
    /// Gives the vertex arrays of `Features::long_stream` their vertices, for the next draw call.
    void upload_long_stream(std::span<const StreamVertex> stream) const;
    /// Deletes the copies of what has been released, and adds to the counts.
    void end_frame(DrawStats& stats);

private:
    /// The arguments of glVertexAttribPointer. A stride of 0 leaves the input off.
    struct Pointer {
        std::uint32_t offset = 0, stride = 0;
        GLint size = 0;
        GLenum type = GL_FLOAT;
        bool in_long_stream = false;

        auto operator<=>(const Pointer&) const = default;
    };
    using Pointers = std::array<Pointer, input_count>;

    struct Copy {
        GLuint vertices = 0, indices = 0;
        std::map<Pointers, GLuint> arrays;
    };

    static Pointers pointers_of(const DrawItem& item, const Features& features);
    static GLint take_base_vertex(Pointers& pointers);
    GLuint make_array(const Pointers& pointers, const Geometry* geometry, Copy& copy);
    void destroy(const Copy& copy) const;

    const Gl& gl_;
    StateCache& cache_;
    GLuint long_stream_ = 0;
    Copies<Copy> copies_;
    Copy without_geometry_;
    std::size_t upload_count_ = 0;
};

}  // namespace mdlrt::detail::render
