#include "library/registry.hpp"

namespace mdlrt {
namespace {

Error error_of(detail::Refusal refusal) {
    return std::move(refusal.error);
}

}  // namespace

Library::Library(const ResourceProvider& files, LibraryOptions options)
    : registry_(std::make_shared<detail::Registry>(files, std::move(options))) {}

Library::~Library() {
    registry_->files().give_back_provider();
    registry_->files().release_kept();
}

Result<ModelRef> Library::find(std::string_view name, const FindOptions& options) const {
    return registry_->find(name, options).map_error(error_of);
}

Result<ModelRef> Library::open(const std::filesystem::path& path, const FindOptions& options) const {
    return ModelFiles::at(path, registry_->files().provider()).and_then([&](const ModelFiles& files) {
        return registry_->open(files, options).map_error(error_of);
    });
}

void Library::forget(std::string_view name) {
    registry_->forget(name);
}

void Library::forget_misses() {
    registry_->files().forget_misses();
}

void Library::forget_all() {
    registry_->forget_all();
}

std::size_t Library::model_count() const {
    return registry_->model_count();
}

LibraryMemory Library::memory_use() const {
    return {arena() != nullptr ? arena()->bytes_in_use() : 0, registry_->heap_bytes(),
            registry_->files().pixel_bytes()};
}

const Arena* Library::arena() const noexcept {
    const Result<Arena>& arena = registry_->files().reserved_arena();
    return arena ? &*arena : nullptr;
}

}  // namespace mdlrt
