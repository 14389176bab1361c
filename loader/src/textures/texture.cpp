#include <mdlrt/loader/texture.hpp>

#include <algorithm>
#include <atomic>

namespace mdlrt {
namespace {

int level_side(int side, int level) {
    return std::max(1, side >> level);
}

std::uint64_t level_bytes(const Texture& texture, int level) {
    const auto width = static_cast<std::uint64_t>(level_side(texture.width, level));
    const auto height = static_cast<std::uint64_t>(level_side(texture.height, level));
    if (texture.format == PixelFormat::rgba8) return width * height * 4;
    return ((width + 3) / 4) * ((height + 3) / 4) * (texture.format == PixelFormat::bc1 ? 8 : 16);
}

}  // namespace

std::uint64_t unique_id() noexcept {
    // The libraries' only process-wide state: one renderer may draw the models of several libraries.
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

Surface Texture::surface(int frame, int face, int level) const noexcept {
    const auto within = [](int index, int count) { return std::max(0, std::min(index, count - 1)); };
    const int level_count = std::clamp(levels, 1, 31);
    level = within(level, level_count);
    std::uint64_t chain = 0;
    std::uint64_t start = 0;
    for (int each = 0; each < level_count; ++each) {
        if (each == level) start = chain;
        chain += level_bytes(*this, each);
    }
    start += chain * (static_cast<std::uint64_t>(within(frame, frames)) * std::max(faces, 1) + within(face, faces));

    Surface found{level_side(width, level), level_side(height, level)};
    const std::uint64_t size = level_bytes(*this, level);
    if (start <= pixels.size() && size <= pixels.size() - start)
        found.bytes = std::span{pixels}.subspan(static_cast<std::size_t>(start), static_cast<std::size_t>(size));
    return found;
}

}  // namespace mdlrt
