// Decodes the block formats. A block is a tile of 4 x 4 pixels in one or two 64-bit words. A colour word holds two
// 5:6:5 end points and a 2-bit choice for each pixel among them and two blends. A ramp word holds one channel, as two
// 8-bit end points and a 3-bit choice among eight steps. In both, the order of the end points picks a second mode,
// which gives up blends to have fixed values: transparent black, or 0 and 255.
#include "textures/pixels.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace mdlrt::textures {
namespace {

using Tile = std::array<Rgba, block_side * block_side>;

std::uint64_t word_at(const std::byte* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

std::uint8_t weighted(unsigned a, unsigned b, unsigned b_parts, unsigned parts) {
    return static_cast<std::uint8_t>((a * (parts - b_parts) + b * b_parts) / parts);
}

Rgba end_point(unsigned packed) {
    const auto channel = [packed](unsigned shift, unsigned bits) {
        const unsigned value = (packed >> shift) & ((1U << bits) - 1);
        return static_cast<std::uint8_t>(value << (8 - bits) | value >> (2 * bits - 8));
    };
    return {channel(11, 5), channel(5, 6), channel(0, 5), 255};
}

Tile decode_colours(std::uint64_t block, bool may_be_transparent) {
    const auto first = static_cast<std::uint16_t>(block);
    const auto second = static_cast<std::uint16_t>(block >> 16);
    const bool three_colours = may_be_transparent && first <= second;
    std::array<Rgba, 4> palette{end_point(first), end_point(second)};
    for (std::size_t channel = 0; channel < 4; ++channel) {
        palette[2][channel] = weighted(palette[0][channel], palette[1][channel], 1, three_colours ? 2 : 3);
        if (!three_colours) palette[3][channel] = weighted(palette[0][channel], palette[1][channel], 2, 3);
    }
    Tile tile;
    for (std::size_t pixel = 0; pixel < tile.size(); ++pixel)
        tile[pixel] = palette[(block >> (32 + 2 * pixel)) & 3];
    return tile;
}

void decode_ramp(std::uint64_t block, Tile& tile, std::size_t channel) {
    const auto first = static_cast<std::uint8_t>(block);
    const auto second = static_cast<std::uint8_t>(block >> 8);
    std::array<std::uint8_t, 8> ramp{first, second, 0, 0, 0, 0, 0, 255};
    const unsigned parts = first > second ? 7 : 5;
    for (unsigned step = 1; step < parts; ++step)
        ramp[step + 1] = weighted(first, second, step, parts);
    for (std::size_t pixel = 0; pixel < tile.size(); ++pixel)
        tile[pixel][channel] = ramp[(block >> (16 + 3 * pixel)) & 7];
}

Tile decode_tile(Blocks kind, const std::byte* block) {
    const std::uint64_t first = word_at(block);
    if (kind == Blocks::bc1) return decode_colours(first, true);

    Tile tile;
    if (kind == Blocks::bc4 || kind == Blocks::bc5) {
        tile.fill({0, 0, 0, 255});
        decode_ramp(first, tile, 0);
        if (kind == Blocks::bc5) decode_ramp(word_at(block + sizeof first), tile, 1);
        return tile;
    }
    tile = decode_colours(word_at(block + sizeof first), false);
    if (kind == Blocks::bc3) {
        decode_ramp(first, tile, 3);
    } else {
        constexpr unsigned largest = 15;  // BC2 gives each pixel four bits of alpha.
        for (std::size_t pixel = 0; pixel < tile.size(); ++pixel)
            tile[pixel][3] = static_cast<std::uint8_t>(((first >> (4 * pixel)) & largest) * (255 / largest));
    }
    return tile;
}

}  // namespace

void decode_blocks(Blocks kind, const Surface& stored, std::span<std::byte> rgba) {
    const auto width = static_cast<std::size_t>(stored.width);
    const auto height = static_cast<std::size_t>(stored.height);
    assert(stored.bytes.size() >= block_count(stored.width, stored.height) * block_bytes(kind));
    assert(rgba.size() == width * height * sizeof(Rgba));
    const std::byte* block = stored.bytes.data();
    for (std::size_t top = 0; top < height; top += block_side) {
        for (std::size_t left = 0; left < width; left += block_side, block += block_bytes(kind)) {
            const Tile tile = decode_tile(kind, block);
            const std::size_t row_bytes = std::min<std::size_t>(block_side, width - left) * sizeof(Rgba);
            for (std::size_t row = 0; row < block_side && top + row < height; ++row)
                std::memcpy(&rgba[((top + row) * width + left) * sizeof(Rgba)], &tile[row * block_side], row_bytes);
        }
    }
}

}  // namespace mdlrt::textures
