// GL's textures: one for each frame of a `Texture`, uploaded when it is first drawn.
#pragma once

#include "copies.hpp"
#include "state_cache.hpp"

namespace mdlrt::detail::render {

class Textures {
public:
    Textures(const Gl& gl, StateCache& cache);
    Textures(const Textures&) = delete;
    Textures& operator=(const Textures&) = delete;
    ~Textures();

    /// What to bind for the nearest frame. A texture that is null, or of no use for `target`, is white.
    TextureBinding find(GLenum target, const Texture* texture, int frame = 0);
    /// Whether what `find` gives for `GL_TEXTURE_2D` is known to have full alpha everywhere.
    bool opaque(const Texture* texture, int frame);
    /// Deletes the copies of what has been released, and adds to the counts.
    void end_frame(DrawStats& stats);

private:
    struct Frame {
        GLuint name = 0;             ///< 0 until it is uploaded.
        std::optional<bool> opaque;  ///< Empty until it is asked for.
    };
    using Frames = std::vector<Frame>;

    Frame& copy_of(const Texture& texture, int frame);
    void destroy(const Frames& frames) const;
    [[nodiscard]] bool usable(const Texture* texture, GLenum target) const;
    [[nodiscard]] int first_level(const Texture& texture) const;
    void upload(const Texture& texture, GLenum target, int frame) const;

    const Gl& gl_;
    StateCache& cache_;
    GLint largest_side_;
    Texture white_;
    Copies<Frames> copies_;
    std::size_t upload_count_ = 0;
};

}  // namespace mdlrt::detail::render
