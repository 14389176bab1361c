// A model's meshes in the file, with their skins and morph targets.
#pragma once

#include "convert/gltf/materials.hpp"
#include "convert/gltf/rig.hpp"

namespace mdlrt::gltf {

/// An Odyssey mesh goes on its own node. A Source mesh has none, and gets a new one of its name.
void add_meshes(Document& document, Materials& materials, Rig& rig, const Look& look, const Options& options);

}  // namespace mdlrt::gltf
