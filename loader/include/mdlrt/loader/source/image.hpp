/// A Source model, resident: its .mdl, .vvd and .vtx in one arena block, checked and used in place.
/// An image owns its block, and everything reached through it lives as long as it does (moving it moves no bytes).
/// It never changes once loaded, so every call is safe from any thread. A failed load leaves the arena as it was.
///
/// layout.hpp says what loading guarantees. It does not check packed animation data, what sections lead to, IK rules,
/// local hierarchy, or any number that refers to another file: whoever binds a clip checks those against `mdl()`
/// or a block.
#pragma once

#include <mdlrt/loader/arena.hpp>
#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>
#include <mdlrt/loader/source/layout.hpp>

namespace mdlrt::source {

enum class Parts {
    all,       ///< Without a .vvd or a .vtx, a model with meshes loads as a skeleton and warns "missing-geometry".
    mdl_only,  ///< For an included model: no companion is opened.
};

class Image {
public:
    /// Loads from memory; no span is kept, and an empty one is a missing file. `name` is for messages.
    /// Makes no heap allocation unless it warns or fails.
    [[nodiscard]] static Result<Image> load(const Arena& arena, std::string_view name, std::span<const std::byte> mdl,
                                            std::span<const std::byte> vvd, std::span<const std::byte> vtx,
                                            const LoadOptions& options = {});
    /// Reads straight into place. Uses the .vtx that `find_vtx` picks, and warns if a .phy's checksum differs.
    [[nodiscard]] static Result<Image> load(const Arena& arena, const ModelFiles& files,
                                            const LoadOptions& options = {}, Parts parts = Parts::all);

    [[nodiscard]] const Header& header() const noexcept { return *reinterpret_cast<const Header*>(block_.data()); }
    [[nodiscard]] std::span<const std::byte> mdl() const noexcept { return {block_.data(), mdl_size_}; }
    [[nodiscard]] std::size_t resident_bytes() const noexcept { return block_.size(); }
    /// Where a record of this image lies in its .mdl.
    [[nodiscard]] std::size_t file_offset(const void* record) const noexcept {
        return static_cast<std::size_t>(static_cast<const std::byte*>(record) - block_.data());
    }

    /// Reads one block of `ani`, the file that `header().animation_file` names. Checks the file's id, `index`
    /// (the first block is 1) and the block's range, but not its content.
    [[nodiscard]] Result<Block> load_block(const Arena& arena, const Resource& ani, int index,
                                           const Limits& limits = {}) const;

    /// False for a skeleton, which has no LODs, vertices or triangles.
    [[nodiscard]] bool has_geometry() const noexcept { return static_cast<bool>(header().index_file); }
    /// All that the file has, the shadow LOD included. Those below `header().root_lod` have no triangles.
    [[nodiscard]] int lod_count() const noexcept { return has_geometry() ? header().index_file->lod_count.get() : 0; }
    /// Of every model, in mesh order. There is a tangent for each vertex, or none at all.
    [[nodiscard]] std::span<const Vertex> vertices() const noexcept { return vertices_; }
    [[nodiscard]] std::span<const Tangent> tangents() const noexcept { return tangents_; }
    /// The part of `vertices()` that belongs to one of this image's models.
    [[nodiscard]] std::span<const Vertex> vertices(const Submodel& model) const noexcept;

    /// The .vtx meshes that go with the model's `meshes()`: as many, or none for a LOD that is not loaded.
    /// `part` and `model` are in range.
    [[nodiscard]] std::span<const vtx::Mesh> lod_meshes(std::size_t part, std::size_t model, int lod) const noexcept;
    [[nodiscard]] Records<vtx::StripGroup> strip_groups(const vtx::Mesh& mesh) const noexcept {
        return mesh.groups(sizeof(vtx::StripGroup) + vtx_padding_);
    }
    [[nodiscard]] Records<vtx::Strip> strips(const vtx::StripGroup& group) const noexcept {
        return group.strips(sizeof(vtx::Strip) + vtx_padding_);
    }
    /// Appends three corners for each triangle, clockwise, as numbers within the mesh's own vertices.
    /// Strips and quads become triangles. Allocates only by growing `corners`.
    void append_triangles(const vtx::Mesh& mesh, std::vector<std::uint32_t>& corners) const;

private:
    Image() = default;
    static Image read(const Arena& arena, const Resource& mdl, const Header& stored, const Resource* vvd,
                      const Resource* vtx, const LoadOptions& options);

    Block block_;
    std::size_t mdl_size_ = 0;
    std::span<const Vertex> vertices_;
    std::span<const Tangent> tangents_;
    std::size_t vtx_padding_ = 0;
};

/// The first of a model's .dx90.vtx, .vtx, .dx80.vtx and .sw.vtx that has the .mdl's checksum.
/// Fails with `ErrorCode::not_found` if there is none, and `ErrorCode::mismatch` if all are stale.
[[nodiscard]] Result<ResourcePtr> find_vtx(const ModelFiles& files);

}  // namespace mdlrt::source
