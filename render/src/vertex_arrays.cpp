#include "vertex_arrays.hpp"

#include <algorithm>

namespace mdlrt::detail::render {

VertexArrays::VertexArrays(const Gl& gl, StateCache& cache) : gl_(gl), cache_(cache) {
    gl.GenBuffers(1, &long_stream_);
}

VertexArrays::~VertexArrays() {
    copies_.clear([&](const Copy& copy) { destroy(copy); });
    destroy(without_geometry_);
    gl_.DeleteBuffers(1, &long_stream_);
}

VertexArrays::Pointers VertexArrays::pointers_of(const DrawItem& item, const Features& features) {
    Pointers pointers;
    const auto from_rows = [&](Input input, const Attribute& attribute, GLint size, GLenum type = GL_FLOAT) {
        if (attribute) pointers[input] = {attribute.offset, attribute.stride, size, type};
    };
    const auto from_stream = [&](Input input, std::uint32_t offset, GLint size) {
        pointers[input] = {offset, sizeof(StreamVertex), size, GL_FLOAT, true};
    };
    const VertexLayout& layout = item.layout;
    if (features.long_stream) {
        from_stream(position_input, offsetof(StreamVertex, position), 3);
        from_stream(normal_input, offsetof(StreamVertex, normal), 3);
        from_stream(uv_input, offsetof(StreamVertex, uv), 2);
        from_stream(colour_input, offsetof(StreamVertex, colour), 4);
    } else if (!features.paged_stream) {
        from_rows(position_input, layout.position, 3);
        from_rows(normal_input, layout.normal, 3);
        from_rows(uv_input, layout.uv, 2);
    }
    if (features.lightmap) from_rows(lightmap_uv_input, layout.lightmap_uv, 2);
    if (features.normal_map) {
        from_rows(tangent_input, layout.tangent, layout.bitangent ? 3 : 4);
        from_rows(bitangent_input, layout.bitangent, 3);
    }
    if (features.four_bones || features.three_bones) {
        from_rows(weights_input, layout.weights, features.three_bones ? 3 : 4);
        from_rows(bones_input, layout.bones, 4, features.three_bones ? GL_UNSIGNED_BYTE : GL_FLOAT);
    }
    return pointers;
}

/// Moves all the pointers back by as many whole rows as they can go, and returns that number. The meshes of a model
/// mostly differ in nothing else, so they come to share a vertex array.
GLint VertexArrays::take_base_vertex(Pointers& pointers) {
    std::uint32_t rows = std::numeric_limits<GLint>::max();
    for (const Pointer& pointer : pointers)
        if (pointer.stride != 0) rows = std::min(rows, pointer.offset / pointer.stride);
    for (Pointer& pointer : pointers)
        pointer.offset -= rows * pointer.stride;
    return static_cast<GLint>(rows);
}

VertexArrays::Found VertexArrays::find(const DrawItem& item, const Features& features) {
    Pointers pointers = pointers_of(item, features);
    // A stream is counted from its mesh's first row, so its indices must stay as they are.
    const GLint base_vertex = item.stream.count == 0 ? take_base_vertex(pointers) : 0;
    Copy& copy = item.geometry != nullptr ? copies_.of(*item.geometry) : without_geometry_;
    GLuint& name = copy.arrays[pointers];
    if (name == 0) name = make_array(pointers, item.geometry, copy);
    return {name, base_vertex};
}

GLuint VertexArrays::make_array(const Pointers& pointers, const Geometry* geometry, Copy& copy) {
    GLuint name = 0;
    gl_.GenVertexArrays(1, &name);
    cache_.bind_vertex_array(name);

    const auto upload = [&](GLenum target, GLuint& buffer, std::span<const std::byte> bytes) {
        gl_.GenBuffers(1, &buffer);
        gl_.BindBuffer(target, buffer);
        gl_.BufferData(target, std::ssize(bytes), bytes.data(), GL_STATIC_DRAW);
    };
    if (geometry != nullptr && copy.vertices == 0) {
        upload(GL_ARRAY_BUFFER, copy.vertices, geometry->vertices);
        upload(GL_ELEMENT_ARRAY_BUFFER, copy.indices, std::as_bytes(std::span{geometry->indices}));
        ++upload_count_;
    }
    gl_.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, copy.indices);
    for (GLuint input = 0; input < input_count; ++input) {
        const Pointer& pointer = pointers[input];
        if (pointer.stride == 0) continue;
        gl_.BindBuffer(GL_ARRAY_BUFFER, pointer.in_long_stream ? long_stream_ : copy.vertices);
        gl_.EnableVertexAttribArray(input);
        gl_.VertexAttribPointer(input, pointer.size, pointer.type, GL_FALSE, static_cast<GLsizei>(pointer.stride),
                                as_pointer(pointer.offset));
    }
    return name;
}

void VertexArrays::upload_long_stream(std::span<const StreamVertex> stream) const {
    gl_.BindBuffer(GL_ARRAY_BUFFER, long_stream_);
    gl_.BufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(stream.size_bytes()), stream.data(), GL_STREAM_DRAW);
}

void VertexArrays::destroy(const Copy& copy) const {
    for (const auto& entry : copy.arrays)
        gl_.DeleteVertexArrays(1, &entry.second);
    gl_.DeleteBuffers(1, &copy.vertices);
    gl_.DeleteBuffers(1, &copy.indices);
}

void VertexArrays::end_frame(DrawStats& stats) {
    copies_.sweep([&](const Copy& copy) { destroy(copy); });
    stats.uploads += std::exchange(upload_count_, 0);
    stats.geometries = copies_.size();
}

}  // namespace mdlrt::detail::render
