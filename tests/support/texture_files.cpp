#include "support/texture_files.hpp"

#include <cstdlib>
#include <stdexcept>

namespace mdlrt::test {

Bytes bytes_from(std::initializer_list<int> values) {
    Bytes bytes;
    for (const int value : values)
        bytes.push_back(static_cast<std::byte>(value));
    return bytes;
}

Bytes repeated(const Bytes& part, std::size_t times) {
    Bytes bytes;
    while (times-- > 0)
        bytes.insert(bytes.end(), part.begin(), part.end());
    return bytes;
}

Bytes joined(std::initializer_list<Bytes> parts) {
    Bytes bytes;
    for (const Bytes& part : parts)
        bytes.insert(bytes.end(), part.begin(), part.end());
    return bytes;
}

Bytes little_endian(std::uint64_t value, std::size_t size) {
    Bytes bytes;
    for (; bytes.size() < size; value >>= 8)
        bytes.push_back(static_cast<std::byte>(value & 0xFF));
    return bytes;
}

namespace {

Bytes u16(int value) {
    return little_endian(value, 2);
}
Bytes u32(std::uint64_t value) {
    return little_endian(value, 4);
}

}  // namespace

Bytes tpc_file(std::uint32_t size_word, int width, int height, int encoding, int levels, const Bytes& pixels,
               std::string_view txi) {
    return joined({u32(size_word), u32(0), u16(width), u16(height), bytes_from({encoding, levels}), Bytes(114), pixels,
                   bytes_of(txi)});
}

Bytes tga_file(int type, int width, int height, int bits, const Bytes& pixels, int descriptor) {
    return joined(
        {bytes_from({0, 0, type}), Bytes(9), u16(width), u16(height), bytes_from({bits, descriptor}), pixels});
}

Bytes bioware_dds_file(int width, int height, int channels, const Bytes& pixels) {
    return joined({u32(width), u32(height), u32(channels), Bytes(8), pixels});
}

Bytes microsoft_dds_file(int width, int height, std::string_view four_cc, const Bytes& pixels) {
    return joined({bytes_of("DDS "), u32(124), u32(0), u32(height), u32(width), Bytes(64), bytes_of(four_cc),
                   Bytes(44 - four_cc.size()), pixels});
}

Bytes vtf_file(const VtfSpec& spec) {
    const std::size_t header_size = spec.minor_version < 2 ? 64 : spec.minor_version == 2 ? 80 : 104;
    const Bytes thumbnail(8, std::byte{0xEE});
    const std::size_t image_at = header_size + thumbnail.size();
    Bytes header = joined({bytes_of({"VTF\0", 4}),
                           u32(7),
                           u32(spec.minor_version),
                           u32(header_size),
                           u16(spec.width),
                           u16(spec.height),
                           u32(spec.flags),
                           u16(spec.frames),
                           Bytes(26),
                           u32(spec.format),
                           bytes_from({spec.levels}),
                           u32(13),
                           bytes_from({4, 4}),
                           u16(spec.depth),
                           Bytes(3),
                           u32(3),
                           Bytes(8),
                           u32(0x01),
                           u32(header_size),
                           u32(0x30),
                           u32(image_at),
                           u32(0x10),
                           u32(image_at + spec.image.size())});
    header.resize(header_size);
    return joined({header, thumbnail, spec.image, spec.trailer});
}

Rgba pixel_at(const Texture& texture, int x, int y, int frame, int face, int level) {
    const Surface surface = texture.surface(frame, face, level);
    const std::size_t at = static_cast<std::size_t>(y * surface.width + x) * 4;
    if (texture.format != PixelFormat::rgba8 || at >= surface.bytes.size()) throw std::runtime_error{"no such pixel"};
    Rgba pixel{};
    for (std::size_t channel = 0; channel < 4; ++channel)
        pixel[channel] = std::to_integer<int>(surface.bytes[at + channel]);
    return pixel;
}

void fuzz_texture(std::string_view name, const std::uint8_t* data, std::size_t size) {
    const MemoryResource file{name, std::as_bytes(std::span{data, size})};
    const Result<TextureRef> loaded = load_texture(file, {.limits = {.file_bytes = 4 << 20}});
    if (!loaded) return;
    const Texture& texture = **loaded;
    const Surface last = texture.surface(texture.frames - 1, texture.faces - 1, texture.levels - 1);
    if (last.bytes.empty() || &last.bytes.back() != &texture.pixels.back()) std::abort();
}

}  // namespace mdlrt::test
