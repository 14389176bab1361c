#include "odyssey/model/node_table.hpp"

#include "base/bytes.hpp"

#include <mdlrt/internal/budget.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

/// What the nodes' tables may add up to: a few times the file, and enough besides for any small one.
constexpr std::uint64_t bytes_per_file_byte = 4, spare_bytes = std::uint64_t{4} << 20;

/// Spends the bytes that the node's tables take up, which in a sound file no other node shares.
void charge(const Image& image, const Node& node, detail::Budget& budget) {
    budget.spend(node.controller_keys.size() * std::uint64_t{sizeof(ControllerKey)});
    if (const LightNode* const light = as_light(node)) {
        for (const Ptr32<char>& texture : light->flare_textures)
            budget.spend(sizeof texture + (texture ? std::strlen(texture.get()) : 0));
    }
    const MeshNode* const mesh = as_mesh(node);
    if (mesh == nullptr) return;
    budget.spend(mesh->vertex_count * sizeof(Vec3) + mesh->faces.size() * std::uint64_t{sizeof(Face)});
    for (std::size_t list = 0; list < mesh->index_offsets.size(); ++list)
        budget.spend(sizeof(U32) + image.indices(*mesh, list).size_bytes());
    if (const auto* const skin = image.fields<SkinFields>(*mesh)) budget.spend(skin->bone_map.span().size_bytes());
}

}  // namespace

NodeTable::NodeTable(std::shared_ptr<const Image> image) : image_(std::move(image)) {
    detail::Budget budget{
        spare_bytes + bytes_per_file_byte * image_->resident_bytes(),
        "past the limit on shared data: the nodes use far more vertices, faces and keys than the file holds"};
    records_.reserve(image_->node_total());
    infos_.reserve(image_->node_total());
    std::size_t meshes = 0;
    // Loading has held the tree to `Limits::tree_depth`, and has itself gone down it by recursion.
    const auto list = [&](const auto& self, const Node& node, int parent) -> void {
        const auto index = static_cast<int>(size());
        records_.push_back(&node);
        infos_.push_back({image_->name(node), parent});
        budget.spend(infos_.back().name.size());
        charge(*image_, node, budget);
        if (is_mesh(node.type)) ++meshes;
        for (const Ptr32<Node>& child : node.children) {
            if (child) self(self, *child, index);
        }
    };
    list(list, image_->root(), -1);

    mesh_infos_.reserve(meshes);
    for (std::size_t node = 0; node < size(); ++node) {
        if (const MeshNode* const mesh = as_mesh(record(node)))
            mesh_infos_.push_back({infos_[node].name, mesh->vertex_count});
    }
}

std::size_t NodeTable::bytes() const noexcept {
    return records_.capacity() * sizeof(const void*) + detail::bytes_of(infos_, mesh_infos_);
}

}  // namespace mdlrt::odyssey::runtime
