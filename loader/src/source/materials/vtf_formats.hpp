// The pixel formats of a VTF: how much room each takes, and how it becomes a `PixelFormat`.
#pragma once

#include "textures/texture_file.hpp"

namespace mdlrt::source {

struct VtfFormat {
    enum class Kind { packed, blue_screen, blocks, half, unsigned_16, single };

    Kind kind = Kind::packed;
    textures::PackedPixel pixel;  ///< For the wide kinds, only `bytes` is set.
    textures::Blocks blocks = textures::Blocks::bc1;

    /// Throws for a number that we cannot read, naming `field` at `offset`.
    static VtfFormat of(int number, unsigned minor_version, const char* field, std::uint64_t offset);

    std::uint64_t bytes(int width, int height) const;
    PixelFormat loaded_as() const;
    /// Adds a surface of these sides, which the file is known to hold at `offset`, to the end of `pixels`.
    void append(textures::TextureFile& file, std::uint64_t offset, int width, int height,
                std::vector<std::byte>& pixels) const;
};

}  // namespace mdlrt::source
