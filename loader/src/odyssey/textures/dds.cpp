// Two unrelated formats are called .dds: BioWare's, which has no magic word, and Microsoft's.
#include "odyssey/textures/readers.hpp"

#include <mdlrt/loader/fields.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace {

using namespace textures;

struct BioWareHeader {
    U32 width, height, channels, top_level_size;
    F32 mean_alpha;
};
static_assert(sizeof(BioWareHeader) == 20);

struct MicrosoftHeader {
    Chars<4> magic;
    U32 size, flags, height, width, pitch, depth, levels;
    U32 reserved[11];
    U32 format_size, format_flags;
    Chars<4> four_cc;
    U32 pixel_bits, masks[4], caps, cube_or_volume, unused[3];
};
static_assert(sizeof(MicrosoftHeader) == 128 && offsetof(MicrosoftHeader, four_cc) == 84);

/// Takes as many levels as the file holds.
Texture read_chain(TextureFile& file, std::size_t start, Texture texture, const Limits& limits) {
    const auto level_bytes = [&](int level) {
        return surface_bytes(texture.format, level_side(texture.width, level), level_side(texture.height, level));
    };
    std::uint64_t size = level_bytes(0);
    file.require(start, size, "pixels");
    while (texture.levels < full_chain(texture.width, texture.height) &&
           start + size + level_bytes(texture.levels) <= file.size())
        size += level_bytes(texture.levels++);
    reserve(texture, limits);
    file.append(start, size, texture.pixels);
    return texture;
}

Texture sized(std::uint32_t width, std::uint32_t height, std::size_t offset, const Limits& limits) {
    check_sides(width, height, offset, limits);
    Texture texture;
    texture.width = static_cast<int>(width);
    texture.height = static_cast<int>(height);
    return texture;
}

Texture read_bioware(TextureFile& file, const Limits& limits) {
    const auto header = file.header<BioWareHeader>();
    if (header.channels != 3 && header.channels != 4) {
        refuse(ErrorCode::unsupported, "header.channels", offsetof(BioWareHeader, channels),
               fmt::format("not a DDS: BioWare's has 3 or 4 here, not {}", header.channels.get()));
    }
    Texture texture = sized(header.width, header.height, offsetof(BioWareHeader, width), limits);
    texture.format = header.channels == 3 ? PixelFormat::bc1 : PixelFormat::bc3;
    texture.bottom_up = true;
    return read_chain(file, sizeof header, std::move(texture), limits);
}

PixelFormat format_of(const MicrosoftHeader& header) {
    const std::string_view name = header.four_cc.get();
    if (name == "DXT1") return PixelFormat::bc1;
    if (name == "DXT3") return PixelFormat::bc2;
    if (name == "DXT5") return PixelFormat::bc3;
    refuse(ErrorCode::unsupported, "header.four_cc", offsetof(MicrosoftHeader, four_cc),
           fmt::format("a Microsoft DDS must be DXT1, DXT3 or DXT5, and this is {}",
                       name.empty() ? "uncompressed" : printable(name)));
}

Texture read_microsoft(TextureFile& file, const Limits& limits) {
    const auto header = file.header<MicrosoftHeader>();
    if (header.cube_or_volume != 0) {
        refuse(ErrorCode::unsupported, "header.caps2", offsetof(MicrosoftHeader, cube_or_volume),
               "a Microsoft DDS cube map or volume is not supported");
    }
    Texture texture = sized(header.width, header.height, offsetof(MicrosoftHeader, height), limits);
    texture.format = format_of(header);
    // Its rows run from the top, and blocks cannot be turned over unless the height is a multiple of four.
    texture = editable(read_chain(file, sizeof header, std::move(texture), limits), limits);
    turn_over(texture);
    return texture;
}

}  // namespace

Picture read_dds(TextureFile& file, const Txi& txi, const Limits& limits) {
    const bool microsoft = file.header<Chars<4>>().get() == "DDS ";
    return {microsoft ? read_microsoft(file, limits) : read_bioware(file, limits), txi};
}

}  // namespace mdlrt::odyssey
