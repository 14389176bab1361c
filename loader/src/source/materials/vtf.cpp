#include "source/materials/vtf.hpp"

#include <mdlrt/loader/fields.hpp>

#include "source/materials/vtf_formats.hpp"

#include <fmt/format.h>

namespace mdlrt::source {
namespace {

using namespace textures;

/// As far as version 7.1 has it.
struct VtfHeader {
    Chars<4> magic;
    U32 major_version, minor_version, header_size;
    U16 width, height;
    U32 flags;
    U16 frames, first_frame;
    U8 padding[4];
    F32 average_colour[3];
    U8 more_padding[4];
    F32 bump_scale;
    I32 format;
    U8 levels;
    I32 thumbnail_format;
    U8 thumbnail_width, thumbnail_height;
};

struct VtfLaterHeader {
    VtfHeader start;
    U16 depth;  ///< From 7.2.
    U8 padding[3];
    U32 resource_count;  ///< From 7.3.
    U8 more_padding[8];
};
static_assert(sizeof(VtfHeader) == 63 && sizeof(VtfLaterHeader) == 80);

struct VtfResource {
    U32 tag_and_flags, offset;
};

constexpr std::uint32_t point_sampled = 0x1, clamps_u = 0x4, clamps_v = 0x8, no_mipmap = 0x100, cube_map = 0x4000;
constexpr std::uint32_t one_bit_alpha = 0x1000, eight_bit_alpha = 0x2000;

struct Extent {
    std::uint64_t start = 0;
    std::uint64_t end = 0;  ///< Where the next thing begins.
};

VtfHeader checked_header(TextureFile& file) {
    const auto start = file.header<Chars<4>>();
    const std::string_view magic = start.get();
    if (magic == "VTFX" || magic == "VTF3" || magic == "XTF")
        textures::refuse(ErrorCode::unsupported, "header.magic", 0,
                         fmt::format("{} is a console's texture format", magic));
    if (magic != "VTF") textures::refuse(ErrorCode::unsupported, "header.magic", 0, "not a VTF");
    const auto header = file.header<VtfHeader>();
    if (header.major_version != 7 || header.minor_version > 5) {
        textures::refuse(ErrorCode::unsupported, "header.version", offsetof(VtfHeader, major_version),
                         fmt::format("VTF version {}.{} is not supported; 7.0 to 7.5 are", header.major_version.get(),
                                     header.minor_version.get()));
    }
    return header;
}

Extent image_after_thumbnail(const TextureFile& file, const VtfHeader& header) {
    std::uint64_t start = header.header_size;
    if (header.thumbnail_format != -1 && header.thumbnail_width != 0 && header.thumbnail_height != 0) {
        start += VtfFormat::of(header.thumbnail_format, header.minor_version, "header.thumbnail_format",
                               offsetof(VtfHeader, thumbnail_format))
                     .bytes(header.thumbnail_width, header.thumbnail_height);
    }
    return {start, file.size()};
}

Extent image_among_resources(TextureFile& file) {
    constexpr std::uint32_t tag_bits = 0xFFFFFF, image_tag = 0x30, holds_value = 0x02000000;
    const std::uint64_t count = file.header<VtfLaterHeader>().resource_count;
    file.require(sizeof(VtfLaterHeader), count * sizeof(VtfResource), "resources");
    const Bytes table = file.view(sizeof(VtfLaterHeader), count * sizeof(VtfResource));
    const std::span resources{reinterpret_cast<const VtfResource*>(table.data()), static_cast<std::size_t>(count)};
    const auto image = std::find_if(resources.begin(), resources.end(), [](const VtfResource& each) {
        return (each.tag_and_flags & tag_bits) == image_tag;
    });
    if (image == resources.end())
        textures::refuse(ErrorCode::malformed, "resources", sizeof(VtfLaterHeader), "none of them is the image");
    Extent extent{image->offset, file.size()};
    for (const VtfResource& each : resources) {
        if ((each.tag_and_flags & holds_value) == 0 && each.offset > extent.start)
            extent.end = std::min<std::uint64_t>(extent.end, each.offset);
    }
    return extent;
}

/// The levels as stored, which may be more than a flat texture can have.
struct StoredChain {
    VtfFormat format;
    int width, height, depth, levels;

    std::uint64_t level_bytes(int level) const {
        return format.bytes(level_side(width, level), level_side(height, level)) * level_side(depth, level);
    }
    std::uint64_t bytes() const {
        std::uint64_t total = 0;
        for (int level = 0; level < levels; ++level)
            total += level_bytes(level);
        return total;
    }
};

Texture describe(const VtfHeader& header, const StoredChain& chain) {
    Texture texture;
    texture.format = chain.format.loaded_as();
    texture.width = chain.width;
    texture.height = chain.height;
    texture.levels = std::min(chain.levels, full_chain(chain.width, chain.height));
    texture.frames = std::max<int>(header.frames, 1);
    texture.faces = (header.flags & cube_map) != 0 ? cube_faces : 1;
    texture.clamp_u = (header.flags & clamps_u) != 0;
    texture.clamp_v = (header.flags & clamps_v) != 0;
    texture.smooth = (header.flags & point_sampled) == 0;
    texture.mipmap = (header.flags & no_mipmap) == 0;
    texture.has_alpha = (header.flags & (one_bit_alpha | eight_bit_alpha)) != 0;
    return texture;
}

/// Before 7.5 a cube map usually ends in a sphere map. Only the image's length tells.
int stored_faces(const VtfHeader& header, const Texture& texture, const StoredChain& chain, Extent image) {
    if (texture.faces == 1 || header.minor_version == 5) return texture.faces;
    const std::uint64_t with_sphere = chain.bytes() * texture.frames * (cube_faces + 1);
    return image.start + with_sphere <= image.end ? cube_faces + 1 : cube_faces;
}

/// The file goes by level from the smallest, then frame, then face; a `Texture` has levels innermost, and the
/// largest first. So the levels are found by counting back from the `end` of the image.
void read_levels(TextureFile& file, std::uint64_t end, const StoredChain& chain, int faces, Texture& texture) {
    const std::uint64_t pictures = static_cast<std::uint64_t>(texture.frames) * faces;
    for (std::uint64_t picture = 0; picture < pictures; ++picture) {
        if (static_cast<int>(picture % faces) >= texture.faces) continue;
        std::uint64_t level_start = end;
        for (int level = 0; level < texture.levels; ++level) {
            const std::uint64_t size = chain.level_bytes(level);
            level_start -= size * pictures;
            chain.format.append(file, level_start + picture * size, level_side(chain.width, level),
                                level_side(chain.height, level), texture.pixels);
        }
    }
}

}  // namespace

Texture read_vtf(const Resource& resource, const LoadOptions& options) {
    TextureFile file{resource, options.limits};
    const VtfHeader header = checked_header(file);
    check_sides(header.width, header.height, offsetof(VtfHeader, width), options.limits);
    const int depth = header.minor_version >= 2 ? file.header<VtfLaterHeader>().depth.get() : 1;
    const StoredChain chain{
        VtfFormat::of(header.format, header.minor_version, "header.format", offsetof(VtfHeader, format)), header.width,
        header.height, std::max(depth, 1), std::max<int>(header.levels, 1)};
    // Some tools write a later version's number on the older layout, with no resources.
    const bool has_resources = header.minor_version >= 3 && file.header<VtfLaterHeader>().resource_count != 0;
    const Extent image = has_resources ? image_among_resources(file) : image_after_thumbnail(file, header);
    file.require(image.start, chain.bytes(), "image");  // Bounds one chain, so that the products below cannot wrap.

    Texture texture = describe(header, chain);
    texture.origin = resource.origin();
    const int faces = stored_faces(header, texture, chain, image);
    const std::uint64_t image_bytes = chain.bytes() * texture.frames * faces;
    file.require(image.start, image_bytes, "image");
    reserve(texture, options.limits);
    read_levels(file, image.start + image_bytes, chain, faces, texture);
    return texture;
}

}  // namespace mdlrt::source
