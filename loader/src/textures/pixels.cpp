#include "textures/pixels.hpp"

#include "textures/texture_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

namespace mdlrt::textures {
namespace {

/// Every format's header has 16 bits for a side, or could have. Keeps sizes within 64 bits whatever the host's limit.
constexpr int largest_side = 65535;

}  // namespace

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

void reserve(Texture& texture, const Limits& limits) {
    texture.pixels.reserve(check_size(texture, limits));
}

std::span<std::byte> extend(std::vector<std::byte>& pixels, std::uint64_t bytes) {
    assert(bytes <= pixels.capacity() - pixels.size());
    const std::size_t start = pixels.size();
    pixels.resize(start + static_cast<std::size_t>(bytes));
    return std::span{pixels}.subspan(start);
}

std::span<std::byte> writable(Texture& texture, int frame, int face, int level) {
    const Bytes bytes = texture.surface(frame, face, level).bytes;
    assert(!bytes.empty());
    return std::span{texture.pixels}.subspan(static_cast<std::size_t>(bytes.data() - texture.pixels.data()),
                                             bytes.size());
}

void decode(PixelFormat format, const Surface& stored, std::span<std::byte> rgba) {
    switch (format) {
    case PixelFormat::rgba8: std::copy(stored.bytes.begin(), stored.bytes.end(), rgba.begin()); break;
    case PixelFormat::bc1: decode_blocks(Blocks::bc1, stored, rgba); break;
    case PixelFormat::bc2: decode_blocks(Blocks::bc2, stored, rgba); break;
    case PixelFormat::bc3: decode_blocks(Blocks::bc3, stored, rgba); break;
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
        for (int face = 0; face < plain.faces; ++face)
            decode(texture.format, texture.surface(frame, face, 0), writable(plain, frame, face, 0));
    }
    return plain;
}

void turn_over(Texture& texture) {
    assert(texture.format == PixelFormat::rgba8 && texture.levels == 1);
    std::vector<std::byte> spare(static_cast<std::size_t>(texture.width) * sizeof(Rgba));
    const std::size_t row = spare.size();
    const std::size_t picture = row * texture.height;
    for (std::size_t start = 0; start < texture.pixels.size(); start += picture) {
        std::byte* first = texture.pixels.data() + start;
        for (std::byte* last = first + picture - row; first < last; first += row, last -= row) {
            std::copy_n(first, row, spare.data());
            std::copy_n(last, row, first);
            std::copy_n(spare.data(), row, last);
        }
    }
    texture.bottom_up = !texture.bottom_up;
}

}  // namespace mdlrt::textures
