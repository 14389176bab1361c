// Odyssey's three kinds of picture file, and what a TXI does to a picture. Faults are thrown.
#pragma once

#include <mdlrt/loader/odyssey/texture.hpp>

#include "textures/texture_file.hpp"

namespace mdlrt::odyssey {

struct Picture {
    Texture texture;
    Txi txi;
};

/// `txi` is the separate file's, which a TPC's own text replaces.
using PictureReader = Picture (*)(textures::TextureFile& file, const Txi& txi, const Limits& limits);

Picture read_tpc(textures::TextureFile& file, const Txi& txi, const Limits& limits);
Picture read_dds(textures::TextureFile& file, const Txi& txi, const Limits& limits);
/// What `read_tpc` would give as its TXI, without reading the pixels.
Txi read_tpc_txi(textures::TextureFile& file, const Txi& txi, const Limits& limits);

/// The TXI that `find_texture` would give, without reading any pixels. Empty if its picture is damaged.
Txi find_txi(const ResourceProvider& provider, std::string_view name, const Limits& limits);

struct PictureType {
    std::string_view extension;
    PictureReader read;
};

/// In order of preference among files in the same kind of place.
inline constexpr std::array<PictureType, 3> picture_types{{
    {".tpc", read_tpc},
    {".dds", read_dds},
    {".tga",
     [](textures::TextureFile& file, const Txi& txi, const Limits& limits) {
         return Picture{textures::read_tga(file, limits), txi};
     }},
}};

/// Reads a file, cuts it into the frames or faces that its TXI asks for, and sets the sampling flags.
Picture read_picture(const Resource& file, const PictureType& type, const Txi& txi, const LoadOptions& options);

void set_sampling(Texture& texture, const Txi& txi);
/// Turns the faces of a cube map from the way artists lay them out to the way a graphics API samples them.
Texture orient_cube(Texture faces, const Limits& limits);
/// Makes a height map a normal map, and leaves any other texture alone.
void convert_height_map(Picture& picture, const Limits& limits);

}  // namespace mdlrt::odyssey
