#include "opacity.hpp"

namespace mdlrt::detail::render {
namespace {

constexpr std::uint64_t full_alpha = 255;
constexpr int block_texels = 16;
constexpr std::size_t rgba_bytes = 4, bc1_bytes = 8, bc2_bytes = 16, bc3_bytes = 16;

std::uint64_t little_endian(const std::byte* bytes, int count) {
    std::uint64_t value = 0;
    for (int index = 0; index < count; ++index)
        value |= std::to_integer<std::uint64_t>(bytes[index]) << 8 * index;
    return value;
}

bool opaque_rgba(const std::byte* texel) {
    return std::to_integer<std::uint64_t>(texel[rgba_bytes - 1]) == full_alpha;
}

/// Two 16-bit colours, then a 2-bit code for each texel. Code 3 is clear, unless the first colour is the greater.
bool opaque_bc1(const std::byte* block) {
    constexpr std::uint64_t low_bits = 0x55555555;
    const std::uint64_t codes = little_endian(block + 4, 4);
    return little_endian(block, 2) > little_endian(block + 2, 2) || (codes & codes >> 1 & low_bits) == 0;
}

/// Four bits of alpha for each texel come first.
bool opaque_bc2(const std::byte* block) {
    return little_endian(block, block_texels / 2) == ~std::uint64_t{0};
}

/// Two alphas, then a 3-bit code for each texel. Codes 0 and 1 are those alphas and the rest lie between them, except
/// that 6 is clear and 7 is full unless the first alpha is the greater.
bool opaque_bc3(const std::byte* block) {
    constexpr int code_bits = 3, code_mask = 7;
    const std::uint64_t first = little_endian(block, 1), second = little_endian(block + 1, 1);
    const bool between = first == full_alpha && second == full_alpha;
    const bool full[]{first == full_alpha, second == full_alpha, between, between, between, between, false,
                      first <= second};
    const std::uint64_t codes = little_endian(block + 2, block_texels * code_bits / 8);
    for (int texel = 0; texel < block_texels; ++texel)
        if (!full[codes >> code_bits * texel & code_mask]) return false;
    return true;
}

template <std::size_t Size, bool (*Opaque)(const std::byte*)>
bool all_opaque(std::span<const std::byte> bytes) {
    for (std::size_t at = 0; at + Size <= bytes.size(); at += Size)
        if (!Opaque(&bytes[at])) return false;
    return true;
}

}  // namespace

bool is_opaque(const Texture& texture, int frame) {
    const std::span<const std::byte> bytes = texture.surface(frame, 0, 0).bytes;
    switch (texture.format) {
    case PixelFormat::rgba8: return all_opaque<rgba_bytes, opaque_rgba>(bytes);
    case PixelFormat::bc1: return all_opaque<bc1_bytes, opaque_bc1>(bytes);
    case PixelFormat::bc2: return all_opaque<bc2_bytes, opaque_bc2>(bytes);
    case PixelFormat::bc3: return all_opaque<bc3_bytes, opaque_bc3>(bytes);
    }
    return false;
}

}  // namespace mdlrt::detail::render
