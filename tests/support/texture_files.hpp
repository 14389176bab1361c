// Texture files of both games, built byte by byte.
#pragma once

#include "support/files.hpp"

#include <mdlrt/loader/texture.hpp>

#include <array>

namespace mdlrt::test {

using Rgba = std::array<int, 4>;

Bytes bytes_from(std::initializer_list<int> values);
Bytes repeated(const Bytes& part, std::size_t times);
Bytes joined(std::initializer_list<Bytes> parts);
/// `size` bytes of a little-endian number.
Bytes little_endian(std::uint64_t value, std::size_t size);

Bytes tpc_file(std::uint32_t size_word, int width, int height, int encoding, int levels, const Bytes& pixels,
               std::string_view txi = {});
Bytes tga_file(int type, int width, int height, int bits, const Bytes& pixels, int descriptor = 0);
Bytes bioware_dds_file(int width, int height, int channels, const Bytes& pixels);
Bytes microsoft_dds_file(int width, int height, std::string_view four_cc, const Bytes& pixels);

struct VtfSpec {
    int minor_version = 2;
    int width = 1;
    int height = 1;
    int format = 0;
    int levels = 1;
    int frames = 1;
    int depth = 1;
    std::uint32_t flags = 0;
    Bytes image;
    Bytes trailer;  ///< From 7.3, a resource that follows the image.
};
/// With a thumbnail of one block before the image.
Bytes vtf_file(const VtfSpec& spec);

/// Of an `rgba8` texture; row 0 is at v = 0.
Rgba pixel_at(const Texture& texture, int x, int y, int frame = 0, int face = 0, int level = 0);

/// Loads bytes as the file `name`, within small limits. Aborts if a texture comes back with a surface missing.
void fuzz_texture(std::string_view name, const std::uint8_t* data, std::size_t size);

}  // namespace mdlrt::test
