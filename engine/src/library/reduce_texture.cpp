// The smallest stored level that is still large enough is decoded, and each square of its pixels is averaged into one.
#include "library/reduce_texture.hpp"

#include <algorithm>
#include <array>

namespace mdlrt::detail {
namespace {

constexpr int reduced_side = 128;
constexpr std::size_t rgba_bytes = 4;

/// Appends `from`, which is `width` by `height`, to the pixels of `to`, at that texture's size.
void append_averaged(std::span<const std::byte> from, std::size_t width, std::size_t height, Texture& to) {
    const auto columns = static_cast<std::size_t>(to.width), rows = static_cast<std::size_t>(to.height);
    for (std::size_t pixel = 0; pixel < columns * rows; ++pixel) {
        const std::size_t left = pixel % columns * width / columns, right = (pixel % columns + 1) * width / columns;
        const std::size_t top = pixel / columns * height / rows, bottom = (pixel / columns + 1) * height / rows;
        std::array<std::size_t, rgba_bytes> sums{};
        for (std::size_t y = top; y < bottom; ++y) {
            for (std::size_t at = (y * width + left) * rgba_bytes; at < (y * width + right) * rgba_bytes; ++at)
                sums[at % rgba_bytes] += std::to_integer<std::size_t>(from[at]);
        }
        for (const std::size_t sum : sums)
            to.pixels.push_back(static_cast<std::byte>(sum / ((right - left) * (bottom - top))));
    }
}

}  // namespace

std::shared_ptr<Texture> without_pixels(const Texture& texture) {
    auto copy = std::make_shared<Texture>(texture);
    copy->id = unique_id();
    copy->pixels = std::vector<std::byte>{};
    return copy;
}

TextureRef reduced(TextureRef texture) {
    int halvings = 0;
    while (std::max(texture->width, texture->height) >> halvings > reduced_side)
        ++halvings;
    const std::shared_ptr<Texture> lesser = without_pixels(*texture);
    lesser->format = PixelFormat::rgba8;
    lesser->levels = 1;
    lesser->width = std::max(texture->width >> halvings, 1);
    lesser->height = std::max(texture->height >> halvings, 1);
    const std::size_t bytes = rgba_bytes * lesser->width * lesser->height * texture->frames * texture->faces;
    if (halvings == 0 || bytes >= texture->pixels.size()) return texture;

    lesser->pixels.reserve(bytes);
    for (int frame = 0; frame < texture->frames; ++frame) {
        for (int face = 0; face < texture->faces; ++face) {
            const Surface stored = texture->surface(frame, face, halvings);
            const std::vector<std::byte> decoded = texture->rgba(frame, face, halvings);
            if (decoded.empty()) return texture;
            append_averaged(decoded, static_cast<std::size_t>(stored.width), static_cast<std::size_t>(stored.height),
                            *lesser);
        }
    }
    return lesser;
}

}  // namespace mdlrt::detail
