/// The one light that casts shadows in a KotOR scene. Keeps no state, allocates nothing, and is safe from any thread.
#pragma once

#include <mdlrt/engine/draw_list.hpp>

namespace mdlrt::odyssey {

/// For `DrawList::shadow`: the light that the game would choose among `lights`, such as an area's, and how dark its
/// shadows are at `focus`, which is normally where the player stands. Empty if no light casts there.
[[nodiscard]] std::optional<ShadowLight> choose_shadow(std::span<const Light> lights, const glm::vec3& focus) noexcept;

}  // namespace mdlrt::odyssey
