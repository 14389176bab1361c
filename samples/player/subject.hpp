// Finds the part of a scene that a picture should be of.
#pragma once

#include "player/scene.hpp"

namespace mdlrt::player {

/// The box round what the actors or the cast draw as they now stand, without what is parked far away. If there is no
/// such thing, the box round everything.
Bounds subject_of(Scene& scene);

}  // namespace mdlrt::player
