#include "library/context.hpp"

#include <mdlrt/internal/guarded.hpp>

namespace mdlrt {

Library::Library(const ResourceProvider& files, LibraryOptions options)
    : context_(std::make_shared<detail::Context>(files, std::move(options))) {}

Library::~Library() {
    context_->files_.give_back();
}

Result<ModelRef> Library::find(std::string_view name, const FindOptions& options) const {
    return context_->find(name, options);
}

Result<ModelRef> Library::open(const std::filesystem::path& path, const FindOptions& options) const {
    return ModelFiles::at(path).and_then([&](const ModelFiles& files) {
        return detail::guarded(files.mdl().origin(), [&]() -> Result<ModelRef> {
            std::shared_ptr<Model> model = context_->load(files, context_->options(), nullptr, options.supermodel);
            return context_->with_variants(context_->lease({}, std::move(model), false), options);
        });
    });
}

void Library::forget(std::string_view name) {
    const std::string key = detail::registry_name(name);
    context_->forget([&](std::string_view other) { return other == key; }, false);
}

void Library::forget_misses() {
    context_->forget([](std::string_view) { return true; }, true);
}

void Library::forget_all() {
    context_->forget([](std::string_view) { return true; }, false);
}

std::size_t Library::model_count() const {
    const std::lock_guard lock{context_->mutex_};
    return context_->models_.size();
}

const Arena* Library::arena() const noexcept {
    return context_->arena_ ? &*context_->arena_ : nullptr;
}

}  // namespace mdlrt
