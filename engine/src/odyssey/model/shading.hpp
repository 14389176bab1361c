// What a mesh, its controllers and its textures' TXI text mean in the one material description.
#pragma once

#include "odyssey/model/materials.hpp"
#include "odyssey/model/meshes.hpp"

#include <mdlrt/engine/material.hpp>

namespace mdlrt::odyssey::runtime {

/// The game draws nothing fainter.
inline constexpr float least_alpha = 0.001F;
/// The game's own, for meshes and particles alike.
inline constexpr float punch_through_cutoff = 0.35F;

/// What an instance brings to the shading of its meshes.
struct ShadingOverrides {
    const TextureSet* textures = nullptr;  ///< Each of these three replaces the model's own, unless null.
    const Texture* base = nullptr;
    const Texture* environment = nullptr;
    double seconds = 0.0;  ///< For flipbooks.
    float alpha = 1.0F;
    bool fog = true;
};

/// `values` are the mesh node's.
Material shade(const Mesh& mesh, const MeshMaterial& textures, std::span<const float> values,
               const ShadingOverrides& overrides) noexcept;

}  // namespace mdlrt::odyssey::runtime
