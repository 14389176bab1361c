// A mesh's joints and weights, brought within glTF's rules.
#pragma once

#include "convert/gltf/rig.hpp"

#include <mdlrt/engine/parts.hpp>

namespace mdlrt::gltf {

/// Rewrites the mesh's joints and weights for a skin of the file, and returns that skin. Meshes that have the same
/// joints one after another share it.
int add_skin(Document& document, Rig& rig, MeshData& mesh);

}  // namespace mdlrt::gltf
