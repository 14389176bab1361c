// A model's triangles, flattened for drawing. Never changes once built.
#pragma once

#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/loader/source/image.hpp>

namespace mdlrt::source::runtime {

/// One mesh at one level of detail.
struct Batch {
    const Mesh* mesh = nullptr;
    std::span<const Vertex> vertices;  ///< The mesh's, up to the last that this level uses.
    VertexLayout layout;
    Range indices;
};

struct Meshes {
    Meshes(const std::shared_ptr<const Image>& image, int lods);

    /// `model` counts through every body part.
    [[nodiscard]] std::span<const Batch> of(std::size_t model, int lod) const noexcept {
        const Range range = ranges[model * lod_count + lod];
        return std::span{all}.subspan(range.first, range.count);
    }

    std::shared_ptr<Geometry> geometry = std::make_shared<Geometry>();
    std::size_t lod_count;
    std::vector<Batch> all;
    std::vector<Range> ranges;
    std::vector<Bounds> bone_boxes;  ///< Around the vertices that each bone moves, in its own space.
};

/// How an image's vertices lie, counted from its first, for a mesh that starts at `first`.
[[nodiscard]] VertexLayout layout_from(const Image& image, const Vertex* first) noexcept;

/// Writes the matrix that takes each bone's vertices from the bind pose to `pose`.
void fill_palette(std::span<const Bone> bones, std::span<const Transform> pose, Matrix34* palette) noexcept;

}  // namespace mdlrt::source::runtime
