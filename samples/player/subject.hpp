// Finds the part of a scene that a picture should be of.
#pragma once

#include "player/scene.hpp"

namespace mdlrt::player {

/// The box round what the actors or the cast draw as they now stand, without what is parked far away. If there is no
/// such thing, the box round everything.
Bounds subject_of(Scene& scene);

/// Whether it draws something, and all of that faces away from `eye`, as a sign or a screen may.
bool shows_only_backs(Instance& instance, const glm::vec3& eye);

}  // namespace mdlrt::player
