#include "textures/texture_file.hpp"

#include "resources/file_limit.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

namespace mdlrt::textures {
namespace {

/// Headers and small levels lie side by side, and one read serves them all.
constexpr std::size_t read_ahead = 2048;
/// A vector clears what it grows by. Growing by this much and filling it at once keeps both passes in the cache.
constexpr std::size_t stretch = std::size_t{128} << 10;

}  // namespace

void refuse(ErrorCode code, const char* field, std::uint64_t offset, std::string message) {
    throw Error{code, {}, std::move(message), field, offset};
}

TextureFile::TextureFile(const Resource& resource, const Limits& limits) : resource_(resource), size_(resource.size()) {
    require_file_bytes(size_, limits.file_bytes);
}

void TextureFile::require(std::uint64_t offset, std::uint64_t length, const char* field) const {
    if (offset <= size_ && length <= size_ - offset) return;
    refuse(ErrorCode::truncated, field, offset,
           fmt::format("truncated: needs {} bytes here, and the whole file has {}", length, size_));
}

Bytes TextureFile::view(std::uint64_t offset, std::uint64_t length) {
    assert(offset <= size_ && length <= size_ - offset);
    if (length == 0) return {};
    if (!in_window(offset, length)) {
        window_at_ = offset;
        window_.resize(static_cast<std::size_t>(std::min(std::max<std::uint64_t>(length, read_ahead), size_ - offset)));
        detail::take(resource_.read(offset, window_));
    }
    return Bytes{window_}.subspan(static_cast<std::size_t>(offset - window_at_), static_cast<std::size_t>(length));
}

void TextureFile::append(std::uint64_t offset, std::uint64_t length, std::vector<std::byte>& pixels) {
    assert(offset <= size_ && length <= size_ - offset);
    if (in_window(offset, length)) {
        const Bytes bytes = view(offset, length);
        pixels.insert(pixels.end(), bytes.begin(), bytes.end());
        return;
    }
    for (std::uint64_t done = 0; done < length; done += stretch)
        detail::take(resource_.read(offset + done, extend(pixels, std::min<std::uint64_t>(length - done, stretch))));
}

void TextureFile::append_widened(std::uint64_t offset, std::uint64_t count, const PackedPixel& layout,
                                 std::vector<std::byte>& pixels) {
    constexpr PackedPixel as_loaded = byte_order("rgba");
    if (layout == as_loaded) return append(offset, count * sizeof(Rgba), pixels);
    constexpr std::uint64_t at_once = stretch / sizeof(Rgba);
    for (std::uint64_t done = 0; done < count; done += at_once) {
        const std::uint64_t part = std::min(count - done, at_once);
        const Bytes stored = view(offset + done * layout.bytes, part * layout.bytes);
        widen(layout, stored, extend(pixels, part * sizeof(Rgba)));
    }
}

}  // namespace mdlrt::textures
