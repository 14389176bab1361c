// The pixel formats of a VTF: how much room each takes, and how it becomes a `PixelFormat`.
#pragma once

#include "textures/pixels.hpp"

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
    void convert(const Surface& stored, std::span<std::byte> loaded) const;
};

}  // namespace mdlrt::source
