// The depths of the casters as the light sees them. The map is fitted to the ball round the lists' `shadow_bounds`, in
// parallel for a distant light and in perspective for one that has a position. It has a layer for the casters that are
// drawn and one for those that are hidden, since those do not fall on the same surfaces.
#pragma once

#include "batcher.hpp"

namespace mdlrt::detail::render {

class ShadowMap {
public:
    ShadowMap(const Gl& gl, StateCache& cache, Batcher& batcher);
    ShadowMap(const ShadowMap&) = delete;
    ShadowMap& operator=(const ShadowMap&) = delete;
    ~ShadowMap();

    /// Draws the casters by the first list's `shadow`, which must be set, and binds the map. Tells `frame` and `scene`
    /// how to read it. Does nothing if nothing casts.
    void draw(std::span<const DrawList* const> lists, int resolution, FrameSettings& frame, SceneBlock& scene);

private:
    void bind(int side);
    void draw_layer(ShadowLayer layer, const glm::mat4& world_to_clip);

    const Gl& gl_;
    StateCache& cache_;
    Batcher& batcher_;
    GLint largest_side_;
    GLuint framebuffer_ = 0, texture_ = 0;  ///< Made when first needed.
    int side_ = 0;
    std::array<std::vector<ListedItem>, layer_count> casters_;
};

}  // namespace mdlrt::detail::render
