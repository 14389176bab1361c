// A model's triangles, flattened for drawing. Never changes once built.
#pragma once

#include "draw/bones.hpp"

#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/loader/source/image.hpp>

namespace mdlrt::source::runtime {

/// One mesh at one level of detail.
struct Batch {
    const Mesh* mesh = nullptr;
    std::span<const Vertex> vertices;  ///< The mesh's, up to the last that this level lists.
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
    /// All but the geometry's.
    [[nodiscard]] std::size_t bytes() const noexcept;

    std::shared_ptr<Geometry> geometry = std::make_shared<Geometry>();
    std::size_t lod_count;
    std::vector<Batch> all;
    std::vector<Range> ranges;     ///< Of `all`, for each level of each model.
    detail::Palette palette;       ///< A slot for each bone.
    detail::BoneBoxes bone_boxes;  ///< Around the vertices that each bone moves.
};

/// How an image's vertices lie, counted from its first, for a mesh that starts at `first`.
[[nodiscard]] VertexLayout layout_from(const Image& image, const Vertex* first) noexcept;

/// A slot for each bone, which takes its vertices from the bind pose to a pose.
[[nodiscard]] detail::Palette palette_of(std::span<const Bone> bones);

/// Around all the vertices, in the bind pose.
[[nodiscard]] Bounds bounds_of(std::span<const Vertex> vertices) noexcept;

}  // namespace mdlrt::source::runtime
