// GL's copies of geometry and textures. They are known by id, never by address, since the arena reuses addresses.
#pragma once

#include "gl.hpp"

#include <mdlrt/render/renderer.hpp>

#include <unordered_map>

namespace mdlrt::detail {

class Uploads {
public:
    explicit Uploads(const Gl& gl);
    Uploads(const Uploads&) = delete;
    Uploads& operator=(const Uploads&) = delete;
    ~Uploads();

    /// Binds the array and element buffers, uploading them the first time.
    void bind(const Geometry& geometry);
    /// Binds one frame to a unit, likewise. A texture that is null, or of no use for `target`, is white.
    void bind(Unit unit, GLenum target, const Texture* texture, int frame = 0);
    /// Deletes the copies of what has been released, and reports on the rest.
    void end_frame(DrawStats& stats);

private:
    struct Copy {
        std::weak_ptr<const void> source;
        std::vector<GLuint> names;  ///< The two buffers, or a texture for each frame; 0 until it is uploaded.
        bool drawn = false;         ///< In this frame. Keeps the copy of a source that no shared_ptr owns.
    };
    using Copies = std::unordered_map<std::uint64_t, Copy>;

    template <class Source>
    static Copy& copy_of(Copies& copies, const Source& source, std::size_t name_count);
    static void sweep(Copies& copies, PFNGLDELETEBUFFERSPROC delete_names, bool all);
    [[nodiscard]] bool usable(const Texture& texture, GLenum target) const;
    [[nodiscard]] int first_level(const Texture& texture) const;
    void upload(const Texture& texture, GLenum target, int frame) const;

    const Gl& gl_;
    GLint largest_side_ = 0;
    Texture white_;
    Copies geometries_;
    Copies textures_;
    std::size_t upload_count_ = 0;
};

}  // namespace mdlrt::detail
