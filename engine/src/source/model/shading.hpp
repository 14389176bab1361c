// What Source's shaders and their parameters mean in the one material description.
#pragma once

#include "source/model/materials.hpp"

#include <mdlrt/loader/source/material.hpp>

namespace mdlrt::source::runtime {

/// Opens the texture that a parameter such as "$basetexture" names. Null if there is none to be had.
using TextureSource = std::function<const Texture*(std::string_view parameter)>;

[[nodiscard]] MeshMaterial material_of(const Vmt& vmt, const TextureSource& texture);

/// For a material that is missing.
[[nodiscard]] MeshMaterial neutral_material() noexcept;

}  // namespace mdlrt::source::runtime
