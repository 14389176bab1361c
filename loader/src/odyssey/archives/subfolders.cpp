#include "odyssey/archives/subfolders.hpp"

#include "odyssey/archives/archives.hpp"
#include "odyssey/archives/resref.hpp"

#include <mdlrt/loader/format.hpp>

namespace mdlrt::odyssey {
namespace {

bool has_kotor_type(std::string_view bare_name) {
    const std::size_t dot = bare_name.rfind('.');
    return dot != std::string_view::npos && is_resource_type(bare_name.substr(dot + 1));
}

}  // namespace

Result<ResourcePtr> Subfolders::find(std::string_view name, OpenArchives& open) const {
    if (name.find('/') != std::string_view::npos || !has_kotor_type(name)) return nullptr;
    const std::shared_ptr<const Index> known = index();
    if (const auto found = known->paths.find(std::string{name}); found != known->paths.end()) {
        for (const std::string& path : found->second) {
            Result<ResourcePtr> file = folder_.find(path, open);
            if (!file || !*file || !name.ends_with(".mdl")) return file;
            // A model of another engine is known only by its whole path.
            const Result<Signature> signature = identify(**file);
            if (!signature || signature->format == Format::odyssey) return file;
        }
    }
    if (!known->unreadable) return nullptr;
    return fail(ErrorCode::not_found, known->unreadable->file, known->unreadable->message);
}

void Subfolders::refresh() noexcept {
    const std::lock_guard lock{mutex_};
    index_.reset();
}

std::shared_ptr<const Subfolders::Index> Subfolders::index() const {
    const std::lock_guard lock{mutex_};
    if (index_) return index_;
    const auto made = std::make_shared<Index>();
    const auto add = [&](std::string_view path) {
        path = answered_name(path);
        const std::size_t leaf = path.rfind('/') + 1;
        const bool is_hidden = path.starts_with('.') || path.find("/.") != std::string_view::npos;
        if (leaf != 0 && !is_hidden && has_kotor_type(path.substr(leaf)))
            made->paths[std::string{path.substr(leaf)}].emplace_back(path);
    };
    folder_.walk({add, [&](const Error& error) { made->unreadable = error; }, max_archive_entries});
    return index_ = made;
}

void add_subfolders_of(const Folder& folder, Mount& mount) {
    mount.stores.push_back(std::make_unique<Subfolders>(folder));
}

}  // namespace mdlrt::odyssey
