// What the texture readers share: sizing, and conversion to RGBA. Faults are thrown.
#pragma once

#include <mdlrt/loader/texture.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace mdlrt::textures {

using Bytes = std::span<const std::byte>;
using Rgba = std::array<std::uint8_t, 4>;

constexpr int cube_faces = 6;
constexpr int block_side = 4;
/// A side is an `int`, so no chain is longer.
constexpr int most_levels = 31;

enum class Blocks { bc1, bc2, bc3, bc4, bc5 };

constexpr std::size_t block_bytes(Blocks kind) {
    return kind == Blocks::bc1 || kind == Blocks::bc4 ? 8 : 16;
}

constexpr int level_side(int side, int level) {
    return level < most_levels ? std::max(1, side >> level) : 1;
}

/// Levels in a chain that runs down to 1 x 1.
constexpr int full_chain(int width, int height) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max({width, height, 1}))));
}

constexpr std::uint64_t block_count(int width, int height) {
    const auto blocks = [](int side) { return (static_cast<std::uint64_t>(side) + block_side - 1) / block_side; };
    return blocks(width) * blocks(height);
}

constexpr std::uint64_t surface_bytes(PixelFormat format, int width, int height) {
    if (format == PixelFormat::rgba8)
        return static_cast<std::uint64_t>(width) * static_cast<std::uint64_t>(height) * sizeof(Rgba);
    return block_count(width, height) * block_bytes(format == PixelFormat::bc1 ? Blocks::bc1 : Blocks::bc3);
}

/// Refuses an empty picture, or a side past the limit. `offset` is that of the header's size fields.
void check_sides(std::uint32_t width, std::uint32_t height, std::uint64_t offset, const Limits& limits);
/// Refuses a texture whose pixels, as its other fields describe them, would pass the limit; else returns their size.
std::size_t check_size(const Texture& texture, const Limits& limits);
/// These two check the size, and make room for all the pixels: to be filled in any order, or to be added in order.
void allocate(Texture& texture, const Limits& limits);
void reserve(Texture& texture, const Limits& limits);
/// Adds `bytes` of the room that was reserved to the end of `pixels`, and returns them.
std::span<std::byte> extend(std::vector<std::byte>& pixels, std::uint64_t bytes);
std::span<std::byte> writable(Texture& texture, int frame, int face, int level);

/// A pixel of up to four bytes, read as a little-endian word.
struct PackedPixel {
    struct Channel {
        int shift = 0;
        int bits = 0;  ///< At most 8. With none, a colour is 0 and alpha is opaque.

        bool operator==(const Channel&) const = default;
    };
    int bytes = 0;
    std::array<Channel, 4> rgba;
    bool rounds_down = false;  ///< A channel of under 8 bits otherwise becomes the nearest byte.

    bool operator==(const PackedPixel&) const = default;
};

/// A pixel of whole bytes, spelt in memory order as "bgra". `i` is grey, and any other letter is unused.
constexpr PackedPixel byte_order(std::string_view letters) {
    PackedPixel pixel{static_cast<int>(letters.size())};
    for (std::size_t at = 0; at < letters.size(); ++at) {
        for (std::size_t channel = 0; channel < 4; ++channel) {
            if (letters[at] == "rgba"[channel] || (letters[at] == 'i' && channel < 3))
                pixel.rgba[channel] = {static_cast<int>(at) * 8, 8};
        }
    }
    return pixel;
}

/// Fills `rgba` from as many pixels of `stored`.
void widen(const PackedPixel& layout, Bytes stored, std::span<std::byte> rgba);

void decode_blocks(Blocks kind, const Surface& stored, std::span<std::byte> rgba);

/// Fills `rgba` from a surface of a `Texture`.
void decode(PixelFormat format, const Surface& stored, std::span<std::byte> rgba);

/// The largest level of each frame and face, as `rgba8`, for the few textures that must be edited once read.
Texture editable(Texture texture, const Limits& limits);
/// Reverses the rows of every picture in an editable texture.
void turn_over(Texture& texture);

}  // namespace mdlrt::textures
