// What the player puts round a model, as a game's level would: light, a ground, and something to reflect.
#pragma once

#include "player/view.hpp"

namespace mdlrt::player {

/// For `LibraryOptions::supply_texture`: gives a cube map of a plain sky for Source's `env_cubemap`.
TextureRef supply_sky(std::string_view name);
/// The light of that sky, for a Source model. KotOR's ambient light is the same from every side.
std::optional<AmbientCube> ambient_cube_for(const Scene& scene, const Look& look);

/// The sun's yaw and pitch in degrees, be it where the user put it or over the camera's shoulder.
glm::vec2 light_angles(const Look& look, const View& view, const Camera& camera);
/// Sets the ambient light, the sun and the shadows. Call it before the list is filled.
void set_lighting(const Scene& scene, const Look& look, const View& view, const Camera& camera, DrawList& list);
/// Keeps a caster that is parked far away from stretching the shadows' map. Call it once the list is filled.
void sharpen_shadows(const Scene& scene, const View& view, DrawList& list);
/// Adds a disc under the subject, if the look has one and the scene has no floor of its own.
void add_ground(const Scene& scene, const Look& look, const View& view, DrawList& list);

}  // namespace mdlrt::player
