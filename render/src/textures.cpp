#include "textures.hpp"

#include "opacity.hpp"

#include <algorithm>
#include <cassert>

namespace mdlrt::detail::render {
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

Textures::Textures(const Gl& gl, StateCache& cache)
    : gl_(gl), cache_(cache), largest_side_(gl.integer(GL_MAX_TEXTURE_SIZE)) {
    white_.width = white_.height = 1;
    white_.pixels = {std::byte{0xFF}, std::byte{0xFF}, std::byte{0xFF}, std::byte{0xFF}};
}

Textures::~Textures() {
    copies_.clear([&](const Frames& frames) { destroy(frames); });
}

Textures::Frame& Textures::copy_of(const Texture& texture, int frame) {
    assert(texture.frames >= 1 && texture.host_handle == 0);
    Frames& frames = copies_.of(texture);
    if (std::ssize(frames) < texture.frames) frames.resize(texture.frames);
    return frames[std::clamp(frame, 0, texture.frames - 1)];
}

TextureBinding Textures::find(GLenum target, const Texture* texture, int frame) {
    if (!usable(texture, target)) {
        // An empty cube map reads as black, which is no reflection.
        if (target == GL_TEXTURE_CUBE_MAP) return {target, 0};
        texture = &white_;
    }
    if (texture->host_handle != 0) return {target, static_cast<GLuint>(texture->host_handle)};

    GLuint& name = copy_of(*texture, frame).name;
    if (name == 0) {
        gl_.GenTextures(1, &name);
        cache_.select_texture(base_unit, {target, name});
        upload(*texture, target, frame);
        ++upload_count_;
    }
    return {target, name};
}

bool Textures::opaque(const Texture* texture, int frame) {
    if (!usable(texture, GL_TEXTURE_2D)) return true;
    if (texture->host_handle != 0) return false;
    std::optional<bool>& known = copy_of(*texture, frame).opaque;
    if (!known) known = is_opaque(*texture, frame);
    return *known;
}

bool Textures::usable(const Texture* texture, GLenum target) const {
    const bool cube = target == GL_TEXTURE_CUBE_MAP;
    if (texture == nullptr || texture->faces != (cube ? cube_faces : 1)) return false;
    if (texture->host_handle != 0) return true;
    if (texture->frames < 1 || (cube && texture->width != texture->height)) return false;
    return first_level(*texture) < texture->levels && !texture->surface(0, 0, 0).bytes.empty();
}

/// The largest level that this driver can hold.
int Textures::first_level(const Texture& texture) const {
    int level = 0;
    while ((std::max(texture.width, texture.height) >> level) > largest_side_)
        ++level;
    return level;
}

/// Sends the levels that the file has. Only a lone level of plain pixels has the rest made for it.
void Textures::upload(const Texture& texture, GLenum target, int frame) const {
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

void Textures::destroy(const Frames& frames) const {
    for (const Frame& frame : frames)
        if (frame.name != 0) gl_.DeleteTextures(1, &frame.name);
}

void Textures::end_frame(DrawStats& stats) {
    copies_.sweep([&](const Frames& frames) { destroy(frames); });
    stats.uploads += std::exchange(upload_count_, 0);
    stats.textures = copies_.size() - (copies_.contains(white_.id) ? 1 : 0);
}

}  // namespace mdlrt::detail::render
