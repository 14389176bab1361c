// TGA: a header, an id, perhaps a palette, and then the pixels, either plain or in packets. They are decoded once,
// into place. A TGA's rows usually run from the bottom, as Odyssey's do, so most pictures need nothing more.
#include "textures/texture_file.hpp"

#include <mdlrt/loader/fields.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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

// A type is one of the first three, with or without the fourth.
constexpr int paletted_type = 1, colour_type = 2, grey_type = 3, run_length_type = 8;
constexpr U8 right_to_left = 0x10, top_to_bottom = 0x20;
// A packet's first byte holds this flag and its count of pixels, less one.
constexpr unsigned repeats_one_pixel = 0x80;
constexpr std::uint64_t longest_packet = 128;

std::size_t bytes_for(unsigned bits) {
    return (bits + 7) / 8;
}

[[noreturn]] void refuse_pixels(const TgaHeader& header, const char* why) {
    refuse(ErrorCode::unsupported, "header.pixel_bits", offsetof(TgaHeader, pixel_bits),
           fmt::format("a TGA of type {} with {} bits a pixel: {}", header.type, header.pixel_bits, why));
}

/// People rename pictures in the hope of converting them.
std::string not_a_tga(const TgaHeader& header) {
    constexpr std::pair<std::string_view, const char*> signatures[]{
        {"\x89PNG", "PNG"}, {"\xFF\xD8\xFF", "JPEG"}, {"DDS ", "DDS"}, {"BM", "BMP"}, {"8BPS", "Photoshop"}};
    const std::string_view start{reinterpret_cast<const char*>(&header), sizeof header};
    for (const auto& [signature, format] : signatures) {
        if (start.starts_with(signature)) return fmt::format("not a TGA picture, but a renamed {} file", format);
    }
    return "not a TGA picture";
}

/// Of a pixel, or of a palette's entry.
PackedPixel colour_layout(const TgaHeader& header, int bits) {
    if (bits == 16 && (header.type & ~run_length_type) == grey_type) return byte_order("ia");
    switch (bits) {
    case 8: return byte_order("i");
    case 15:
    case 16: return {2, {{{10, 5}, {5, 5}, {0, 5}, {}}}, true};  // Tools leave the top bit clear, so it is not alpha.
    case 24: return byte_order("bgr");
    case 32: return byte_order("bgra");
    default: refuse_pixels(header, "a colour must have 8, 15, 16, 24 or 32");
    }
}

class Palette {
public:
    /// The file is long enough.
    Palette(TextureFile& file, const TgaHeader& header)
        : first_(header.palette_first), index_bytes_(bytes_for(header.pixel_bits)), colours_(header.palette_length) {
        if (header.pixel_bits != 8 && header.pixel_bits != 16) refuse_pixels(header, "an index must have 8 or 16");
        if (header.has_palette == 0 || colours_.empty()) refuse_pixels(header, "it has no palette");
        const PackedPixel layout = colour_layout(header, header.palette_bits);
        widen(layout, file.view(sizeof header + header.id_length, colours_.size() * layout.bytes),
              std::as_writable_bytes(std::span{colours_}));
    }

    /// An index that is out of range gives the first colour.
    void operator()(Bytes indices, std::span<std::byte> rgba) const {
        for (std::size_t pixel = 0; pixel < rgba.size() / sizeof(Rgba); ++pixel) {
            const Bytes stored = indices.subspan(pixel * index_bytes_, index_bytes_);
            const std::size_t high = index_bytes_ == 2 ? std::to_integer<std::size_t>(stored[1]) : 0;
            const std::size_t index = (high << 8 | std::to_integer<std::size_t>(stored[0])) - first_;
            std::memcpy(&rgba[pixel * sizeof(Rgba)], &colours_[index < colours_.size() ? index : 0], sizeof(Rgba));
        }
    }

private:
    std::size_t first_;
    std::size_t index_bytes_;
    std::vector<Rgba> colours_;
};

/// Copies the first pixel over the rest, four at a time while there is room.
void repeat_first(std::span<std::byte> rgba) {
    std::uint32_t pixel = 0;
    std::memcpy(&pixel, rgba.data(), sizeof pixel);
    const std::uint32_t four[]{pixel, pixel, pixel, pixel};
    std::size_t at = 0;
    for (; at + sizeof four <= rgba.size(); at += sizeof four)
        std::memcpy(&rgba[at], four, sizeof four);
    for (; at < rgba.size(); at += sizeof pixel)
        std::memcpy(&rgba[at], &pixel, sizeof pixel);
}

/// A packet is a run of one pixel, or a list of different ones. It may cross rows, and what passes the end is dropped.
template <class Convert>
void unpack(TextureFile& file, std::uint64_t start, std::size_t pixel_bytes, std::span<std::byte> rgba,
            const Convert& convert) {
    Bytes packets = file.view(start, file.size() - start);
    const auto next = [&](std::size_t length) {
        if (length > packets.size())
            refuse(ErrorCode::truncated, "pixels", file.size(), "truncated: the picture is incomplete");
        return std::exchange(packets, packets.subspan(length)).first(length);
    };
    while (!rgba.empty()) {
        const auto head = std::to_integer<unsigned>(next(1)[0]);
        const std::size_t count = std::min<std::size_t>((head & ~repeats_one_pixel) + 1, rgba.size() / sizeof(Rgba));
        const std::span<std::byte> out = rgba.first(count * sizeof(Rgba));
        if ((head & repeats_one_pixel) != 0) {
            convert(next(pixel_bytes), out.first(sizeof(Rgba)));
            repeat_first(out);
        } else {
            convert(next(count * pixel_bytes), out);
        }
        rgba = rgba.subspan(out.size());
    }
}

void read_pixels(TextureFile& file, const TgaHeader& header, std::uint64_t start, std::vector<std::byte>& rgba) {
    const std::uint64_t count = std::uint64_t{header.width} * header.height;
    const bool in_packets = (header.type & run_length_type) != 0;
    const std::size_t pixel_bytes = bytes_for(header.pixel_bits);
    if ((header.type & ~run_length_type) == paletted_type) {
        const Palette palette{file, header};
        if (in_packets) return unpack(file, start, pixel_bytes, extend(rgba, count * sizeof(Rgba)), palette);
        return palette(file.view(start, count * pixel_bytes), extend(rgba, count * sizeof(Rgba)));
    }
    const PackedPixel layout = colour_layout(header, header.pixel_bits);
    if (!in_packets) return file.append_widened(start, count, layout, rgba);
    unpack(file, start, pixel_bytes, extend(rgba, count * sizeof(Rgba)),
           [&](Bytes stored, std::span<std::byte> out) { widen(layout, stored, out); });
}

void mirror(Texture& texture) {
    Rgba* const pixels = reinterpret_cast<Rgba*>(texture.pixels.data());
    const auto width = static_cast<std::size_t>(texture.width);
    for (int row = 0; row < texture.height; ++row)
        std::reverse(pixels + row * width, pixels + (row + 1) * width);
}

}  // namespace

Texture read_tga(TextureFile& file, const Limits& limits) {
    const auto header = file.header<TgaHeader>();
    const int kind = header.type & ~run_length_type;
    if (header.has_palette > 1 || (kind != paletted_type && kind != colour_type && kind != grey_type))
        refuse(ErrorCode::unsupported, "header.type", offsetof(TgaHeader, type), not_a_tga(header));
    check_sides(header.width, header.height, offsetof(TgaHeader, width), limits);
    if (header.pixel_bits == 0) refuse_pixels(header, "a pixel needs some");

    // A file too short for its picture even at the best compression is refused before the picture is allocated.
    const std::uint64_t start =
        sizeof header + header.id_length + header.has_palette * bytes_for(header.palette_bits) * header.palette_length;
    const std::uint64_t pixels = std::uint64_t{header.width} * header.height;
    const std::uint64_t pixel_bytes = bytes_for(header.pixel_bits);
    const bool in_packets = (header.type & run_length_type) != 0;
    file.require(start, in_packets ? pixels / longest_packet * (1 + pixel_bytes) : pixels * pixel_bytes, "pixels");

    Texture texture;
    texture.width = header.width;
    texture.height = header.height;
    texture.bottom_up = (header.descriptor & top_to_bottom) == 0;
    reserve(texture, limits);
    read_pixels(file, header, start, texture.pixels);
    if (!texture.bottom_up) turn_over(texture);  // Odyssey's v = 0 is the bottom.
    if ((header.descriptor & right_to_left) != 0) mirror(texture);
    return texture;
}

}  // namespace mdlrt::textures
