// Loading a model: its image, its supermodel, and the table of its clips.
#include "base/numbers.hpp"
#include "library/registry.hpp"
#include "odyssey/linked_model.hpp"
#include "odyssey/support.hpp"

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {
namespace {

using detail::Loaded;
using detail::Refusal;
using detail::Rule;

/// Keeps sums of clip lengths finite.
constexpr float longest_clip = 1e9F;

Loaded<std::shared_ptr<mdlrt::Model>> load(const detail::LoadRequest& request) {
    const detail::FileCache& files = request.registry->files();
    // Text is numbered to match its supermodel. That is loaded once, for the compiler and then for the link.
    std::optional<FoundModel> supermodel;
    const auto lend = [&](std::string_view name) -> Result<const Image*> {
        const FoundModel& found = supermodel.emplace(request.registry->acquire(name, &request.trail));
        if (!found) return tl::unexpected{found.error().error};
        if (const LinkedModel* const above = linked(found->get())) return &above->image();
        return fail(ErrorCode::unsupported, std::string{name}, "not an Odyssey model");
    };
    Result<Image> image = Image::load(files.arena(), request.files, request.options, &files.provider(),
                                      request.supermodel.empty() ? SupermodelFinder{lend} : nullptr);
    if (supermodel && !*supermodel && supermodel->error().cause == Refusal::Cause::chain)
        return tl::unexpected{supermodel->error()};
    if (!image) return detail::refuse(std::move(image.error()));
    auto model = std::make_shared<LinkedModel>(request, std::move(*image));
    return model->link(request, supermodel).map([&] { return std::shared_ptr<mdlrt::Model>{std::move(model)}; });
}

}  // namespace

detail::FormatSupport format_support() noexcept {
    static constexpr std::string_view variant_suffixes[] = {"_x", "_z"};
    return {Format::odyssey, load, variant_suffixes, &part_readers};
}

LinkedModel::LinkedModel(const detail::LoadRequest& request, Image image)
    : registry_(request.registry), name_(request.files.name()), origin_(request.files.mdl().origin()),
      image_(std::make_shared<Image>(std::move(image))), nodes_(image_),
      walkmeshes_(registry_->files(), {request.files.provider(), name_, origin_}) {
    if (!image_->vertex_data().empty() && !image_->from_text()) {
        if (const Result<ResourcePtr> mdx = request.files.companion(".mdx")) companion_origin_ = (*mdx)->origin();
    }
}

Loaded<void> LinkedModel::link(const detail::LoadRequest& request, const std::optional<FoundModel>& supermodel) {
    return link_supermodel(request, supermodel).map([&] { list_clips(); });
}

Loaded<void> LinkedModel::link_supermodel(const detail::LoadRequest& request, const std::optional<FoundModel>& known) {
    supermodel_name_ = request.supermodel.empty() ? image_->supermodel_name() : unless_null(request.supermodel);
    if (supermodel_name_.empty()) return {};
    const auto end_chain = [&](Rule rule, const std::string& reason) {
        detail::warn(request.options.on_warning, rule, origin_,
                     fmt::format("supermodel '{}' {}, so its clips will not play", supermodel_name_, reason));
        return Loaded<void>{};
    };

    const FoundModel found = known ? *known : registry_->acquire(supermodel_name_, &request.trail);
    if (!found) {
        const auto& [error, cause] = found.error();
        if (cause == Refusal::Cause::absent) return end_chain(Rule::missing_supermodel, "is missing");
        if (cause == Refusal::Cause::chain || error.code == ErrorCode::out_of_memory)
            return tl::unexpected{found.error()};
        return end_chain(Rule::bad_supermodel, fmt::format("cannot be loaded ({})", to_string(error)));
    }
    if (linked(found->get()) == nullptr) return end_chain(Rule::bad_supermodel, "is not an Odyssey model");

    supermodel_ = std::static_pointer_cast<const LinkedModel>(*found);
    image_->link(supermodel_->image());
    // The trail counts only models that are being loaded, and not a chain that is already resident.
    chain_depth_ = supermodel_->chain_depth_ + 1;
    return detail::check_chain_depth(chain_depth_, request.options.limits.chain_depth);
}

void LinkedModel::list_clips() {
    const auto& animations = image_->header().animations;
    const std::span<const ClipInfo> inherited = supermodel_ ? supermodel_->clips() : std::span<const ClipInfo>{};
    clips_.reserve(animations.size() + inherited.size());
    for (const Ptr32<Animation>& own : animations)
        clips_.push_back({own->geometry.name.get(), name_, detail::bounded(own->length, 0.0F, longest_clip)});
    clips_.insert(clips_.end(), inherited.begin(), inherited.end());
}

}  // namespace mdlrt::odyssey::runtime
