/// An Odyssey model, resident: its content and its MDX in one arena block, checked and relocated in place.
/// An image owns its block, and everything reached through it lives as long as it does (moving it moves no bytes).
/// Const calls are safe from any thread. A failed load leaves the arena as it was.
#pragma once

#include <mdlrt/loader/arena.hpp>
#include <mdlrt/loader/odyssey/layout.hpp>
#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>

#include <glm/vec4.hpp>

namespace mdlrt::odyssey {

/// A mesh's vertices, where they lie: in the MDX or, for a saber, in the content.
/// Each view has `vertex_count` entries or none.
struct Rows {
    Strided<glm::vec3> positions, normals;
    Strided<glm::vec2> uvs, lightmap_uvs;
    Strided<glm::vec3> along_v, along_u;  ///< The tangent basis.
    Strided<glm::vec4> weights, slots;    ///< Of a skin. Slots are floats, -1 if unused: clamp before indexing.
};

class Image;

/// Lends a loaded model, by name, until the call that asked for it returns. A registry that keeps models passes one to
/// the text compiler, which otherwise reads the whole chain of supermodels anew for each model of it.
using SupermodelFinder = std::function<Result<const Image*>(std::string_view name)>;

class Image {
public:
    /// Loads a binary model from memory; neither span is kept. `name` is for messages.
    /// Makes no heap allocation unless it warns or fails.
    [[nodiscard]] static Result<Image> load(const Arena& arena, std::string_view name, std::span<const std::byte> mdl,
                                            std::span<const std::byte> mdx, const LoadOptions& options = {});
    /// Reads a binary model straight into place, or compiles a text one, for K1 unless it says otherwise. Text is
    /// numbered to match its supermodel, which comes from `find_supermodel`, or from `others`, or else from where
    /// `files` were found.
    [[nodiscard]] static Result<Image> load(const Arena& arena, const ModelFiles& files,
                                            const LoadOptions& options = {}, const ResourceProvider* others = nullptr,
                                            const SupermodelFinder& find_supermodel = {});

    [[nodiscard]] const ModelHeader& header() const noexcept {
        return *reinterpret_cast<const ModelHeader*>(block_.data());
    }
    [[nodiscard]] const Node& root() const noexcept { return *header().geometry.root; }
    [[nodiscard]] Game game() const noexcept { return game_; }
    /// Whether it was compiled on loading; `game` then says nothing about the file, unless it was decompiled.
    [[nodiscard]] bool from_text() const noexcept { return from_text_; }
    /// How many nodes the geometry tree really has.
    [[nodiscard]] std::size_t node_total() const noexcept { return node_total_; }
    /// Empty if there is none, however the file spells that.
    [[nodiscard]] std::string_view supermodel_name() const noexcept;

    [[nodiscard]] std::span<const std::byte> content() const noexcept { return {block_.data(), content_size_}; }
    [[nodiscard]] std::span<const std::byte> vertex_data() const noexcept { return vertex_data_; }
    [[nodiscard]] std::size_t resident_bytes() const noexcept { return block_.size(); }
    /// Where a record of this image lies in its .mdl.
    [[nodiscard]] std::size_t file_offset(const void* record) const noexcept;

    // The nodes given to these must be this image's.
    [[nodiscard]] std::string_view name(const Node& node) const noexcept;
    [[nodiscard]] const MeshTail& tail(const MeshNode& mesh) const noexcept;
    /// Null in a K1 model.
    [[nodiscard]] const K2MeshFields* k2_fields(const MeshNode& mesh) const noexcept;
    /// The mesh's `SkinFields`, `DanglyFields`, `AnimMeshFields`, `AabbFields` or `SaberFields`; null in another kind.
    template <class Fields>
    [[nodiscard]] const Fields* fields(const MeshNode& mesh) const noexcept {
        return mesh.node.type == Fields::type ? reinterpret_cast<const Fields*>(&tail(mesh) + 1) : nullptr;
    }
    [[nodiscard]] Rows rows(const MeshNode& mesh) const noexcept;
    /// One of the mesh's `index_offsets.size()` index lists. Each index is below its `vertex_count`.
    [[nodiscard]] std::span<const U16> indices(const MeshNode& mesh, std::size_t list) const noexcept;
    /// The root box of a walkmesh, or null.
    [[nodiscard]] const AabbBox* aabb_tree(const MeshNode& mesh) const noexcept;

    // For a registry, which must keep these from racing with each other.
    /// `supermodel` is of the same arena, and outlives this image.
    void link(const Image& supermodel) noexcept;
    void set_reference_count(int count) noexcept;

private:
    Image() = default;
    static Image read(const Arena& arena, const Resource& mdl, const FileHeader& sizes, const Resource* mdx,
                      const LoadOptions& options);

    Block block_;
    std::span<const std::byte> vertex_data_;
    std::size_t content_size_ = 0;
    std::size_t node_total_ = 0;
    Game game_ = Game::k1;
    bool from_text_ = false;
};

/// `name` as a texture or model name: empty if it is `NULL` in any case, which means none.
[[nodiscard]] std::string_view unless_null(std::string_view name) noexcept;

}  // namespace mdlrt::odyssey
