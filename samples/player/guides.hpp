// Lines drawn over the model. They are ordinary draw items, so they reach screenshots too.
#pragma once

#include "player/view.hpp"

namespace mdlrt::player {

/// Adds the wireframe and the normals of what the list holds.
void add_mesh_guides(const Guides& guides, const Camera& camera, DrawList& list);
/// Adds the other guides. A stunt model or one with nothing to draw gets its skeleton, and `selected` its axes.
void add_scene_guides(const Guides& guides, std::optional<std::size_t> selected, Scene& scene, const View& view,
                      const Camera& camera, DrawList& list);

}  // namespace mdlrt::player
