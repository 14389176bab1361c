#include "textures/pixels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace mdlrt::textures {
namespace {

/// Every format's header has 16 bits for a side, or could have. Keeps sizes within 64 bits whatever the host's limit.
constexpr int largest_side = 65535;

using ChannelTable = std::array<std::byte, 256>;

ChannelTable widening_table(int bits, std::byte if_absent) {
    ChannelTable table{bits == 0 ? if_absent : std::byte{0}};
    const int largest = (1 << bits) - 1;
    for (int value = 1; value <= largest; ++value)
        table[value] = static_cast<std::byte>((value * 255 + largest / 2) / largest);
    return table;
}

}  // namespace

int level_side(int side, int level) {
    return level < 31 ? std::max(1, side >> level) : 1;
}

int full_chain(int width, int height) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max({width, height, 1}))));
}

std::uint64_t block_count(int width, int height) {
    return ((static_cast<std::uint64_t>(width) + 3) / 4) * ((static_cast<std::uint64_t>(height) + 3) / 4);
}

std::uint64_t surface_bytes(PixelFormat format, int width, int height) {
    if (format == PixelFormat::rgba8) return static_cast<std::uint64_t>(width) * static_cast<std::uint64_t>(height) * 4;
    return block_count(width, height) * (format == PixelFormat::bc1 ? 8 : 16);
}

void refuse(ErrorCode code, const char* field, std::uint64_t offset, std::string message) {
    throw Error{code, {}, std::move(message), field, offset};
}

Bytes slice(Bytes file, std::uint64_t offset, std::uint64_t size, const char* field) {
    if (offset > file.size() || size > file.size() - offset) {
        refuse(ErrorCode::truncated, field, offset,
               fmt::format("truncated: needs {} bytes here, and the whole file has {}", size, file.size()));
    }
    return file.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
}

void check_sides(std::uint32_t width, std::uint32_t height, std::uint64_t offset, const Limits& limits) {
    if (width == 0 || height == 0)
        refuse(ErrorCode::malformed, "header.size", offset,
               fmt::format("a picture of {} x {} is empty", width, height));
    const auto limit = static_cast<std::uint32_t>(std::clamp(limits.texture_side, 0, largest_side));
    if (width > limit || height > limit) {
        refuse(ErrorCode::limit_exceeded, "header.size", offset,
               fmt::format("{} x {} is past the texture_side limit of {}", width, height, limit));
    }
}

std::size_t check_size(const Texture& texture, const Limits& limits) {
    std::uint64_t bytes = 0;
    for (int level = 0; level < texture.levels; ++level)
        bytes += surface_bytes(texture.format, level_side(texture.width, level), level_side(texture.height, level));
    bytes *= static_cast<std::uint64_t>(texture.frames) * texture.faces;
    if (bytes > limits.file_bytes) {
        throw Error{ErrorCode::limit_exceeded,
                    {},
                    fmt::format("{} bytes of pixels is past the file_bytes limit of {}", bytes, limits.file_bytes)};
    }
    return static_cast<std::size_t>(bytes);
}

void allocate(Texture& texture, const Limits& limits) {
    texture.pixels.resize(check_size(texture, limits));
}

std::span<std::byte> writable(Texture& texture, int frame, int face, int level) {
    const Bytes bytes = texture.surface(frame, face, level).bytes;
    return std::span{texture.pixels}.subspan(static_cast<std::size_t>(bytes.data() - texture.pixels.data()),
                                             bytes.size());
}

void widen(const PackedPixel& layout, Bytes stored, std::span<std::byte> rgba) {
    std::array<ChannelTable, 4> tables;
    for (std::size_t channel = 0; channel < 4; ++channel)
        tables[channel] = widening_table(layout.rgba[channel].bits, channel == 3 ? std::byte{255} : std::byte{0});

    const PackedPixel pixel = layout;  // A copy cannot alias the output, so it stays in registers.
    const std::byte* in = stored.data();
    for (std::size_t out = 0; out < rgba.size(); out += 4) {
        std::uint32_t word = 0;
        for (int at = 0; at < pixel.bytes; ++at)
            word |= std::to_integer<std::uint32_t>(*in++) << (8 * at);
        for (std::size_t channel = 0; channel < 4; ++channel) {
            const PackedPixel::Channel field = pixel.rgba[channel];
            rgba[out + channel] = tables[channel][(word >> field.shift) & ((1U << field.bits) - 1)];
        }
    }
}

Texture editable(Texture texture, const Limits& limits) {
    if (texture.format == PixelFormat::rgba8 && texture.levels == 1) return texture;
    std::vector<std::byte> pixels = std::move(texture.pixels);
    texture.pixels.clear();
    Texture plain = texture;
    texture.pixels = std::move(pixels);
    plain.format = PixelFormat::rgba8;
    plain.levels = 1;
    allocate(plain, limits);
    for (int frame = 0; frame < plain.frames; ++frame) {
        for (int face = 0; face < plain.faces; ++face) {
            const Surface stored = texture.surface(frame, face, 0);
            const std::span<std::byte> rgba = writable(plain, frame, face, 0);
            switch (texture.format) {
            case PixelFormat::rgba8: std::copy(stored.bytes.begin(), stored.bytes.end(), rgba.begin()); break;
            case PixelFormat::bc1: decode_blocks(Blocks::bc1, stored, rgba); break;
            case PixelFormat::bc2: decode_blocks(Blocks::bc2, stored, rgba); break;
            case PixelFormat::bc3: decode_blocks(Blocks::bc3, stored, rgba); break;
            }
        }
    }
    return plain;
}

void turn_over(Texture& texture) {
    const std::size_t row = static_cast<std::size_t>(texture.width) * 4;
    const std::size_t picture = row * texture.height;
    for (std::size_t start = 0; start < texture.pixels.size(); start += picture) {
        std::byte* first = texture.pixels.data() + start;
        for (std::byte* last = first + picture - row; first < last; first += row, last -= row)
            std::swap_ranges(first, first + row, last);
    }
    texture.bottom_up = !texture.bottom_up;
}

}  // namespace mdlrt::textures
