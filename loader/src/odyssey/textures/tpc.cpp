// TPC: a header, each picture with its chain of levels, and then perhaps TXI text. The header says neither how many
// pictures there are nor where they end, so the arrangement is worked out first, from the sizes and from that text.
#include "odyssey/textures/readers.hpp"

#include <mdlrt/loader/fields.hpp>

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace mdlrt::odyssey {
namespace {

using namespace textures;

struct TpcHeader {
    U32 compressed_size;  ///< 0 if uncompressed; else of one face's top level, or of a whole flipbook.
    F32 mean_alpha;
    U16 width, height;
    U8 encoding, levels;
    U8 reserved[114];
};
static_assert(sizeof(TpcHeader) == 128);

/// Morton order interleaves the bits of x and y until the shorter side's run out.
void unswizzle(std::span<std::byte> rgba, unsigned width, unsigned height) {
    const std::vector<std::byte> stored(rgba.begin(), rgba.end());
    for (std::size_t index = 0; index < stored.size() / 4; ++index) {
        std::size_t x = 0;
        std::size_t y = 0;
        std::size_t bits = index;
        for (std::size_t place = 1; bits != 0; place <<= 1) {
            if (place < width) x += (std::exchange(bits, bits >> 1) & 1) * place;
            if (place < height) y += (std::exchange(bits, bits >> 1) & 1) * place;
        }
        std::copy_n(&stored[index * 4], 4, &rgba[(y * width + x) * 4]);
    }
}

struct Encoding {
    PixelFormat format = PixelFormat::rgba8;
    PackedPixel pixel;  ///< If not compressed.
    bool swizzled = false;

    std::uint64_t bytes(int width, int height) const {
        if (format != PixelFormat::rgba8) return surface_bytes(format, width, height);
        return static_cast<std::uint64_t>(width) * height * pixel.bytes;
    }

    /// Adds the surface at `offset` to the end of `pixels`.
    void append(TextureFile& file, std::uint64_t offset, int width, int height, std::vector<std::byte>& pixels) const {
        if (format != PixelFormat::rgba8) return file.append(offset, bytes(width, height), pixels);
        const std::size_t start = pixels.size();
        file.append_widened(offset, static_cast<std::uint64_t>(width) * height, pixel, pixels);
        if (swizzled) unswizzle(std::span{pixels}.subspan(start), width, height);
    }
};

/// How the pixels divide: `frames` x `faces` pictures, each with its chain of levels.
struct Arrangement {
    Encoding encoding;
    int width = 0;
    int height = 0;
    int levels = 1;
    int faces = 1;
    int frames = 1;
    /// The game lets the short side of a chain reach 0, which leaves levels with no bytes. Some tools hold it at 1.
    bool sides_held = false;

    std::uint64_t level_bytes(int level) const {
        if (!sides_held && level >= full_chain(std::min(width, height), 1)) return 0;
        return encoding.bytes(level_side(width, level), level_side(height, level));
    }
    std::uint64_t chain_bytes() const {
        std::uint64_t bytes = 0;
        for (int level = 0; level < levels; ++level)
            bytes += level_bytes(level);
        return bytes;
    }
    std::uint64_t bytes() const { return chain_bytes() * faces * frames; }
};

Encoding encoding_of(const TpcHeader& header) {
    constexpr U8 grey = 1, colour = 2, colour_and_alpha = 4, xbox_encoding = 12;
    const bool compressed = header.compressed_size != 0;
    if ((header.encoding & grey) != 0) return {PixelFormat::rgba8, byte_order("i")};
    if ((header.encoding & colour) != 0) return {compressed ? PixelFormat::bc1 : PixelFormat::rgba8, byte_order("rgb")};
    if (header.encoding == xbox_encoding && !compressed) {
        return {PixelFormat::rgba8, byte_order("bgra"),
                std::has_single_bit(header.width.get()) && std::has_single_bit(header.height.get())};
    }
    if ((header.encoding & colour_and_alpha) != 0)
        return {compressed ? PixelFormat::bc3 : PixelFormat::rgba8, byte_order("rgba")};
    refuse(ErrorCode::unsupported, "header.encoding", offsetof(TpcHeader, encoding),
           fmt::format("{} is not a TPC encoding", header.encoding));
}

bool is_text(Bytes bytes) {
    return std::all_of(bytes.begin(), bytes.end(), [](std::byte each) {
        const auto letter = std::to_integer<unsigned char>(each);
        return (letter >= ' ' && letter <= '~') || letter == '\t' || letter == '\r' || letter == '\n';
    });
}

Txi txi_after(TextureFile& file, std::uint64_t pixel_bytes, const Txi& separate) {
    const std::uint64_t start = sizeof(TpcHeader) + pixel_bytes;
    if (start >= file.size()) return separate;
    const Bytes tail = file.view(start, file.size() - start);
    const std::string_view text{reinterpret_cast<const char*>(tail.data()), tail.size()};
    if (text.find_first_not_of(std::string_view{" \t\r\n\0", 5}) == std::string_view::npos) return separate;
    return parse_txi(text).value_or(separate);
}

/// A flipbook's header describes a sheet that is not there: only the TXI, after the frames, tells.
std::optional<Arrangement> as_flipbook(Arrangement sheet, const Txi& txi, std::uint64_t stored_bytes) {
    if (txi.procedure != Txi::Procedure::cycle || txi.columns > sheet.width || txi.rows > sheet.height) return {};
    sheet.width /= txi.columns;
    sheet.height /= txi.rows;
    sheet.frames = txi.columns * txi.rows;
    sheet.levels = full_chain(sheet.width, sheet.height);
    if (sheet.bytes() > stored_bytes) return {};
    sheet.sides_held = true;
    sheet.sides_held = sheet.bytes() == stored_bytes;
    return sheet;
}

Arrangement as_pictures(Arrangement whole, const TpcHeader& header, TextureFile& file, const Txi& separate) {
    if (whole.height == whole.width * cube_faces) {
        Arrangement cube = whole;
        cube.height = cube.width;
        cube.faces = cube_faces;
        const bool is_cube = header.compressed_size != 0 ? header.compressed_size != whole.level_bytes(0)
                                                         : txi_after(file, cube.bytes(), separate).cube;
        if (is_cube) return cube;
    }
    Arrangement held = whole;
    held.sides_held = true;
    const bool pixels_follow = sizeof header + held.bytes() <= file.size() &&
                               !is_text(file.view(sizeof header + whole.bytes(), held.bytes() - whole.bytes()));
    return pixels_follow ? held : whole;
}

Texture read_pixels(TextureFile& file, const Arrangement& stored, const Limits& limits) {
    Texture texture;
    texture.format = stored.encoding.format;
    texture.width = stored.width;
    texture.height = stored.height;
    texture.faces = stored.faces;
    texture.frames = stored.frames;
    texture.bottom_up = true;
    texture.levels = std::min(stored.levels, full_chain(stored.width, stored.height));
    while (stored.level_bytes(texture.levels - 1) == 0)
        --texture.levels;
    file.require(sizeof(TpcHeader), stored.bytes(), "pixels");
    reserve(texture, limits);

    const std::uint64_t chain_bytes = stored.chain_bytes();
    for (int picture = 0; picture < texture.frames * texture.faces; ++picture) {
        std::uint64_t offset = sizeof(TpcHeader) + picture * chain_bytes;
        for (int level = 0; level < texture.levels; ++level) {
            stored.encoding.append(file, offset, level_side(texture.width, level), level_side(texture.height, level),
                                   texture.pixels);
            offset += stored.level_bytes(level);
        }
    }
    return texture;
}

std::pair<Arrangement, Txi> arrange(TextureFile& file, const Txi& txi, const Limits& limits) {
    const auto header = file.header<TpcHeader>();
    check_sides(header.width, header.height, offsetof(TpcHeader, width), limits);
    const Arrangement whole{encoding_of(header), header.width, header.height, std::max<int>(header.levels, 1)};

    if (header.compressed_size != 0 && (whole.levels == 1 || header.compressed_size > whole.level_bytes(0))) {
        Txi own = txi_after(file, header.compressed_size, txi);
        if (const auto flipbook = as_flipbook(whole, own, header.compressed_size)) return {*flipbook, std::move(own)};
    }
    const Arrangement stored = as_pictures(whole, header, file, txi);
    return {stored, txi_after(file, stored.bytes(), txi)};
}

}  // namespace

Picture read_tpc(TextureFile& file, const Txi& txi, const Limits& limits) {
    auto [stored, own] = arrange(file, txi, limits);
    return {read_pixels(file, stored, limits), std::move(own)};
}

Txi read_tpc_txi(TextureFile& file, const Txi& txi, const Limits& limits) {
    return arrange(file, txi, limits).second;
}

}  // namespace mdlrt::odyssey
