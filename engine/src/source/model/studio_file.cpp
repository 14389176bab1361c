#include "source/model/studio_file.hpp"

#include "library/file_cache.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

namespace mdlrt::source::runtime {
namespace {

bool has_meshes(const Header& header) noexcept {
    for (const BodyPart& part : header.body_parts()) {
        for (const Submodel& model : part.models()) {
            if (model.meshes.size() > 0) return true;
        }
    }
    return false;
}

Dependency companion(std::string name, const Result<ResourcePtr>& file) {
    return {"companion", std::move(name), file ? std::string{(*file)->origin()} : ""};
}

}  // namespace

StudioFile::StudioFile(detail::FileCache& cache, const ModelFiles& files, const LoadOptions& options, Parts parts)
    : image_(detail::take(Image::load(cache.arena(), files, options, parts))), name_(files.name()),
      origin_(files.mdl().origin()) {
    if (parts == Parts::mdl_only || !has_meshes(header())) return;
    companions_ = {companion(name_ + ".vvd", files.companion(".vvd")), companion(name_ + ".dx90.vtx", find_vtx(files))};
}

std::string_view StudioFile::block_file() const noexcept {
    return header().animation_blocks.size() > 1 ? header().animation_file() : std::string_view{};
}

Storage StudioFile::storage(const detail::FileCache& cache, int block) const {
    if (block == 0) return {image_.mdl(), origin_};
    const std::lock_guard lock{mutex_};
    auto found = blocks_.find(block);
    if (found == blocks_.end()) {
        found = blocks_.emplace(block, load_block(cache, block)).first;
        block_bytes_ += found->second.block.size();
    }
    const AnimationBlock& range = header().animation_blocks()[block];
    const std::span<const std::byte> bytes{found->second.block.data(),
                                           static_cast<std::size_t>(range.end - range.start)};
    return {bytes, found->second.origin, static_cast<std::uint64_t>(range.start)};
}

StudioFile::LoadedBlock StudioFile::load_block(const detail::FileCache& cache, int block) const {
    if (block_file().empty())
        throw Error{ErrorCode::bad_index, origin_,
                    fmt::format("needs animation block {}, but has no .ani file", block)};
    Result<ResourcePtr> ani = cache.provider().open(block_file());
    if (!ani) {
        ani.error().message += fmt::format(" (it holds animations of {})", origin_);
        throw Error{std::move(ani.error())};
    }
    const std::string origin{(*ani)->origin()};
    // The blocks of a sound file never share bytes, and the arena rounds each up by far less than its size.
    if (block_bytes_ > 2 * (*ani)->size())
        throw Error{ErrorCode::overlap, origin, "its blocks overlap: together they are over twice the file"};
    return {detail::take(image_.load_block(cache.arena(), **ani, block, cache.options().limits)), origin};
}

std::size_t StudioFile::block_bytes() const noexcept {
    const std::lock_guard lock{mutex_};
    return block_bytes_;
}

}  // namespace mdlrt::source::runtime
