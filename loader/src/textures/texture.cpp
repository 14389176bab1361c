#include <mdlrt/loader/texture.hpp>

#include "textures/pixels.hpp"

#include <algorithm>
#include <atomic>

namespace mdlrt {

std::uint64_t unique_id() noexcept {
    // The libraries' only process-wide state: one renderer may draw the models of several libraries.
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

Surface Texture::surface(int frame, int face, int level) const noexcept {
    using textures::level_side;
    const auto within = [](int index, int count) { return std::max(0, std::min(index, count - 1)); };
    const auto level_bytes = [this](int each) {
        return textures::surface_bytes(format, level_side(width, each), level_side(height, each));
    };
    const int level_count = std::clamp(levels, 1, textures::most_levels);
    level = within(level, level_count);
    std::uint64_t chain = 0;
    std::uint64_t start = 0;
    for (int each = 0; each < level_count; ++each) {
        if (each == level) start = chain;
        chain += level_bytes(each);
    }
    start += chain * (static_cast<std::uint64_t>(within(frame, frames)) * std::max(faces, 1) + within(face, faces));

    Surface found{level_side(width, level), level_side(height, level)};
    const std::uint64_t size = level_bytes(level);
    if (start <= pixels.size() && size <= pixels.size() - start)
        found.bytes = std::span{pixels}.subspan(static_cast<std::size_t>(start), static_cast<std::size_t>(size));
    return found;
}

std::vector<std::byte> Texture::rgba(int frame, int face, int level) const {
    const Surface stored = surface(frame, face, level);
    if (stored.bytes.empty()) return {};
    std::vector<std::byte> decoded(
        static_cast<std::size_t>(textures::surface_bytes(PixelFormat::rgba8, stored.width, stored.height)));
    textures::decode(format, stored, decoded);
    return decoded;
}

}  // namespace mdlrt
