// Loading a model: its image, its supermodel, and the tables of its nodes and clips.
#include "base/numbers.hpp"
#include "library/context.hpp"
#include "odyssey/linked_model.hpp"
#include "odyssey/support.hpp"

#include <mdlrt/internal/budget.hpp>
#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {
namespace {

Result<std::shared_ptr<mdlrt::Model>> load(const detail::LoadRequest& request) {
    return std::make_shared<LinkedModel>(
        request,
        detail::take(Image::load(request.context->arena(), request.files, request.options, &request.context->files())));
}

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

detail::FormatSupport format_support() noexcept {
    static constexpr std::string_view variant_suffixes[] = {"_x", "_z"};
    return {Format::odyssey, load, variant_suffixes};
}

LinkedModel::LinkedModel(const detail::LoadRequest& request, Image image)
    : context_(request.context), name_(request.files.name()), origin_(request.files.mdl().origin()),
      image_(std::make_shared<Image>(std::move(image))) {
    if (!image_->vertex_data().empty() && !detail::take(identify(request.files.mdl())).text) {
        if (const Result<ResourcePtr> mdx = request.files.companion(".mdx")) companion_origin_ = (*mdx)->origin();
    }
    list_nodes();
    link_supermodel(request);
    list_clips();
}

void LinkedModel::list_nodes() {
    detail::Budget budget{
        (std::uint64_t{1} << 22) + 4 * std::uint64_t{image_->resident_bytes()},
        "past the limit on shared data: the nodes use far more vertices, faces and keys than the file holds"};
    records_.reserve(image_->node_total());
    nodes_.reserve(image_->node_total());
    std::vector<std::pair<const Node*, int>> waiting{{&image_->root(), -1}};
    while (!waiting.empty()) {
        const auto [record, parent] = waiting.back();
        waiting.pop_back();
        for (std::size_t child = record->children.size(); child-- > 0;) {
            if (record->children[child])
                waiting.emplace_back(record->children[child].get(), static_cast<int>(nodes_.size()));
        }
        records_.push_back(record);
        nodes_.push_back({image_->name(*record), parent});
        budget.spend(nodes_.back().name.size());
        charge(*image_, *record, budget);
        if (const MeshNode* const mesh = as_mesh(*record))
            mesh_infos_.push_back({nodes_.back().name, mesh->vertex_count});
    }
    mesh_infos_.shrink_to_fit();
}

void LinkedModel::link_supermodel(const detail::LoadRequest& request) {
    supermodel_name_ = request.supermodel.empty() ? image_->supermodel_name() : unless_null(request.supermodel);
    if (supermodel_name_.empty()) return;
    const auto end_chain = [&](const char* rule, const std::string& reason) {
        request.options.warn(
            {rule, origin_, fmt::format("supermodel '{}' {}, so its clips will not play", supermodel_name_, reason)});
    };

    const Result<std::shared_ptr<const mdlrt::Model>> found = context_->acquire(supermodel_name_, &request.trail);
    if (!found) {
        if (detail::is_of_chain(found.error()) || found.error().code == ErrorCode::out_of_memory)
            throw Error{found.error()};
        if (detail::is_absent(found.error())) return end_chain("missing-supermodel", "is missing");
        return end_chain("bad-supermodel", fmt::format("cannot be loaded ({})", to_string(found.error())));
    }
    if (linked(found->get()) == nullptr) return end_chain("bad-supermodel", "is not an Odyssey model");

    supermodel_ = std::static_pointer_cast<const LinkedModel>(*found);
    // The trail counts only models that are being loaded, and not a chain that is already resident.
    chain_depth_ = supermodel_->chain_depth_ + 1;
    detail::check_chain_depth(chain_depth_, context_->options().limits.chain_depth);
    image_->link(supermodel_->image());
}

void LinkedModel::list_clips() {
    const auto& animations = image_->header().animations;
    const std::span<const ClipInfo> inherited = supermodel_ ? supermodel_->clips() : std::span<const ClipInfo>{};
    clips_.reserve(animations.size() + inherited.size());
    for (const Ptr32<Animation>& own : animations)
        clips_.push_back({own->geometry.name.get(), name_, detail::bounded(own->length, 0.0F, 1e9F)});
    clips_.insert(clips_.end(), inherited.begin(), inherited.end());
}

}  // namespace mdlrt::odyssey::runtime
