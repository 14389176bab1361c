#include "uploads.hpp"

#include <algorithm>
#include <utility>

namespace mdlrt::detail {
namespace {

GLenum internal_format(PixelFormat format) {
    switch (format) {
    case PixelFormat::bc1: return GL_COMPRESSED_RGBA_S3TC_DXT1_EXT;
    case PixelFormat::bc2: return GL_COMPRESSED_RGBA_S3TC_DXT3_EXT;
    case PixelFormat::bc3: return GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
    case PixelFormat::rgba8: break;
    }
    return GL_RGBA8;
}

void upload_surface(const Gl& gl, GLenum target, int level, PixelFormat format, const Surface& surface) {
    if (format == PixelFormat::rgba8)
        gl.TexImage2D(target, level, GL_RGBA8, surface.width, surface.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                      surface.bytes.data());
    else
        gl.CompressedTexImage2D(target, level, internal_format(format), surface.width, surface.height, 0,
                                static_cast<GLsizei>(surface.bytes.size()), surface.bytes.data());
}

void set_sampling(const Gl& gl, GLenum target, const Texture& texture) {
    const GLint magnify = texture.smooth ? GL_LINEAR : GL_NEAREST;
    const GLint minify = texture.smooth ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST;
    gl.TexParameteri(target, GL_TEXTURE_MAG_FILTER, magnify);
    gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, texture.mipmap ? minify : magnify);
    gl.TexParameteri(target, GL_TEXTURE_WRAP_S, texture.clamp_u ? GL_CLAMP_TO_EDGE : GL_REPEAT);
    gl.TexParameteri(target, GL_TEXTURE_WRAP_T, texture.clamp_v ? GL_CLAMP_TO_EDGE : GL_REPEAT);
}

}  // namespace

Uploads::Uploads(const Gl& gl) : gl_(gl) {
    gl.GetIntegerv(GL_MAX_TEXTURE_SIZE, &largest_side_);
    white_.width = white_.height = 1;
    white_.pixels.assign(4, std::byte{0xFF});
}

Uploads::~Uploads() {
    sweep(geometries_, gl_.DeleteBuffers, true);
    sweep(textures_, gl_.DeleteTextures, true);
}

template <class Source>
Uploads::Copy& Uploads::copy_of(Copies& copies, const Source& source, std::size_t name_count) {
    Copy& copy = copies[source.id];
    if (copy.names.size() < name_count) {
        copy.source = source.weak_from_this();
        copy.names.resize(name_count);
    }
    copy.drawn = true;
    return copy;
}

void Uploads::bind(const Geometry& geometry) {
    std::vector<GLuint>& buffers = copy_of(geometries_, geometry, 2).names;
    const bool fresh = buffers[0] == 0;
    if (fresh) gl_.GenBuffers(2, buffers.data());
    gl_.BindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    gl_.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    if (!fresh) return;

    const auto indices = std::as_bytes(std::span{geometry.indices});
    gl_.BufferData(GL_ARRAY_BUFFER, std::ssize(geometry.vertices), geometry.vertices.data(), GL_STATIC_DRAW);
    gl_.BufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(indices), indices.data(), GL_STATIC_DRAW);
    ++upload_count_;
}

void Uploads::bind(Unit unit, GLenum target, const Texture* texture, int frame) {
    gl_.ActiveTexture(GL_TEXTURE0 + unit);
    if (texture == nullptr || !usable(*texture, target)) {
        // An empty cube map reads as black, which is no reflection.
        if (target == GL_TEXTURE_CUBE_MAP) return gl_.BindTexture(target, 0);
        texture = &white_;
    }
    if (texture->host_handle != 0) return gl_.BindTexture(target, static_cast<GLuint>(texture->host_handle));

    frame = std::clamp(frame, 0, texture->frames - 1);
    GLuint& name = copy_of(textures_, *texture, texture->frames).names[frame];
    const bool fresh = name == 0;
    if (fresh) gl_.GenTextures(1, &name);
    gl_.BindTexture(target, name);
    if (!fresh) return;
    upload(*texture, target, frame);
    ++upload_count_;
}

bool Uploads::usable(const Texture& texture, GLenum target) const {
    const bool cube = target == GL_TEXTURE_CUBE_MAP;
    if (texture.faces != (cube ? 6 : 1)) return false;
    if (texture.host_handle != 0) return true;
    if (texture.frames < 1 || (cube && texture.width != texture.height)) return false;
    return first_level(texture) < texture.levels && !texture.surface(0, 0, 0).bytes.empty();
}

/// The largest level that this driver can hold.
int Uploads::first_level(const Texture& texture) const {
    int level = 0;
    while ((std::max(texture.width, texture.height) >> level) > largest_side_)
        ++level;
    return level;
}

void Uploads::upload(const Texture& texture, GLenum target, int frame) const {
    const int first = first_level(texture);
    int count = 0;
    for (bool smallest = false; !smallest && first + count < texture.levels; ++count) {
        for (int face = 0; face < texture.faces; ++face) {
            const Surface surface = texture.surface(frame, face, first + count);
            const GLenum side = target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
            if (!surface.bytes.empty()) upload_surface(gl_, side, count, texture.format, surface);
            smallest = surface.width == 1 && surface.height == 1;
        }
    }
    if (count == 1 && texture.mipmap && texture.format == PixelFormat::rgba8)
        gl_.GenerateMipmap(target);
    else
        gl_.TexParameteri(target, GL_TEXTURE_MAX_LEVEL, count - 1);
    set_sampling(gl_, target, texture);
}

void Uploads::sweep(Copies& copies, PFNGLDELETEBUFFERSPROC delete_names, bool all) {
    for (auto entry = copies.begin(); entry != copies.end();) {
        Copy& copy = entry->second;
        const bool wanted = std::exchange(copy.drawn, false) || !copy.source.expired();
        if (wanted && !all) {
            ++entry;
            continue;
        }
        delete_names(static_cast<GLsizei>(copy.names.size()), copy.names.data());
        entry = copies.erase(entry);
    }
}

void Uploads::end_frame(DrawStats& stats) {
    sweep(geometries_, gl_.DeleteBuffers, false);
    sweep(textures_, gl_.DeleteTextures, false);
    stats.uploads = std::exchange(upload_count_, 0);
    stats.geometries = geometries_.size();
    stats.textures = textures_.size() - textures_.count(white_.id);
}

}  // namespace mdlrt::detail
