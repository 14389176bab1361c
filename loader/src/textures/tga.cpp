#include "textures/pixels.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/fields.hpp>

#include <fmt/format.h>

// Static and TGA alone, so that it cannot clash with a host's own copy or be fed another format.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#include <stb_image.h>

namespace mdlrt::textures {
namespace {

struct TgaHeader {
    U8 id_length, has_palette, type;
    U16 palette_first, palette_length;
    U8 palette_bits;
    U16 x_origin, y_origin, width, height;
    U8 pixel_bits, descriptor;
};
static_assert(sizeof(TgaHeader) == 18);

constexpr U8 run_length_type = 8;
constexpr U8 right_to_left = 0x10;
constexpr std::uint64_t longest_run = 128;

/// stb reads zeros past the end of a file and reports success, so the end is watched here.
struct Stream {
    Bytes rest;
    bool ran_out = false;

    Bytes take(int count) {
        const Bytes taken = rest.first(std::min(rest.size(), static_cast<std::size_t>(count)));
        rest = rest.subspan(taken.size());
        ran_out |= taken.empty() && count > 0;
        return taken;
    }
};

constexpr stbi_io_callbacks stream_callbacks{
    [](void* stream, char* into, int count) {
        const Bytes taken = static_cast<Stream*>(stream)->take(count);
        std::copy(taken.begin(), taken.end(), reinterpret_cast<std::byte*>(into));
        return static_cast<int>(taken.size());
    },
    [](void* stream, int count) { static_cast<Stream*>(stream)->take(count); },
    [](void* stream) { return static_cast<int>(static_cast<Stream*>(stream)->rest.empty()); },
};

/// Refuses a file too short for its picture even at the best compression, before the picture is allocated.
void check_length(Bytes file, const TgaHeader& header) {
    const std::uint64_t pixels = std::uint64_t{header.width} * header.height;
    const std::uint64_t pixel_bytes = (header.pixel_bits + 7U) / 8;
    const std::uint64_t least =
        (header.type & run_length_type) != 0 ? pixels / longest_run * (1 + pixel_bytes) : pixels * pixel_bytes;
    slice(file, sizeof header + header.id_length, least, "pixels");
}

void mirror(Texture& texture) {
    Rgba* const pixels = reinterpret_cast<Rgba*>(texture.pixels.data());
    const auto width = static_cast<std::size_t>(texture.width);
    for (int row = 0; row < texture.height; ++row)
        std::reverse(pixels + row * width, pixels + (row + 1) * width);
}

}  // namespace

Texture read_tga(Bytes file, const Limits& limits) {
    const auto& header = header_of<TgaHeader>(file);
    const int kind = header.type & ~run_length_type;
    if (header.has_palette > 1 || kind < 1 || kind > 3)
        refuse(ErrorCode::unsupported, "header.type", offsetof(TgaHeader, type), "not a TGA picture");
    check_sides(header.width, header.height, offsetof(TgaHeader, width), limits);
    check_length(file, header);
    Texture texture;
    texture.width = header.width;
    texture.height = header.height;
    const std::size_t size = check_size(texture, limits);

    Stream stream{file};
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> decoded{
        stbi_load_from_callbacks(&stream_callbacks, &stream, &width, &height, nullptr, STBI_rgb_alpha),
        stbi_image_free};
    if (stream.ran_out) refuse(ErrorCode::truncated, "pixels", file.size(), "truncated: the picture is incomplete");
    if (!decoded) {
        refuse(ErrorCode::unsupported, "header.pixel_bits", offsetof(TgaHeader, pixel_bits),
               fmt::format("a TGA of type {} with {} bits a pixel: {}", header.type, header.pixel_bits,
                           stbi_failure_reason()));
    }
    const auto* pixels = reinterpret_cast<const std::byte*>(decoded.get());
    texture.pixels.assign(pixels, pixels + size);
    turn_over(texture);  // stb gives the top row first, and Odyssey's v = 0 is the bottom.
    if ((header.descriptor & right_to_left) != 0) mirror(texture);
    return texture;
}

}  // namespace mdlrt::textures
