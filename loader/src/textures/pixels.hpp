// What the texture readers share: sizing, checked access to a file, and conversion to RGBA. Faults are thrown.
#pragma once

#include <mdlrt/loader/texture.hpp>

#include <array>

namespace mdlrt::textures {

using Bytes = std::span<const std::byte>;
using Rgba = std::array<std::uint8_t, 4>;

constexpr int cube_faces = 6;

int level_side(int side, int level);
/// Levels in a chain that runs down to 1 x 1.
int full_chain(int width, int height);
std::uint64_t block_count(int width, int height);
std::uint64_t surface_bytes(PixelFormat format, int width, int height);

[[noreturn]] void refuse(ErrorCode code, const char* field, std::uint64_t offset, std::string message);
/// Part of `file`, which is refused as truncated if it ends sooner.
Bytes slice(Bytes file, std::uint64_t offset, std::uint64_t size, const char* field);

/// `Header` is a layout struct.
template <class Header>
const Header& header_of(Bytes file) {
    static_assert(alignof(Header) == 1);
    return *reinterpret_cast<const Header*>(slice(file, 0, sizeof(Header), "header").data());
}

/// Refuses an empty picture, or a side past the limit. `offset` is that of the header's size fields.
void check_sides(std::uint32_t width, std::uint32_t height, std::uint64_t offset, const Limits& limits);
/// Refuses a texture whose pixels, as its other fields describe them, would pass the limit; else returns their size.
std::size_t check_size(const Texture& texture, const Limits& limits);
void allocate(Texture& texture, const Limits& limits);
std::span<std::byte> writable(Texture& texture, int frame, int face, int level);

/// A pixel of up to four bytes, read as a little-endian word.
struct PackedPixel {
    struct Channel {
        int shift = 0;
        int bits = 0;  ///< At most 8. With none, a colour is 0 and alpha is opaque.
    };
    int bytes = 0;
    std::array<Channel, 4> rgba;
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

enum class Blocks { bc1, bc2, bc3, bc4, bc5 };

constexpr std::size_t block_bytes(Blocks kind) {
    return kind == Blocks::bc1 || kind == Blocks::bc4 ? 8 : 16;
}

void decode_blocks(Blocks kind, const Surface& stored, std::span<std::byte> rgba);

/// The largest level of each frame and face, as `rgba8`, for the few textures that must be edited once read.
Texture editable(Texture texture, const Limits& limits);
/// Reverses the rows of every picture in an editable texture.
void turn_over(Texture& texture);

Texture read_tga(Bytes file, const Limits& limits);

}  // namespace mdlrt::textures
