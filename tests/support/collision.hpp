// Small collision files, as descriptions that a test can change before it writes them.
#pragma once

#include "convert/odyssey_walkmesh.hpp"
#include "convert/source_physics.hpp"

namespace mdlrt::test {

inline constexpr int stone = 4, grass = 3, no_walk = 7, transparent = 8;

/// A floor of 4 by 2 from `corner`: a square of stone (faces 0 and 1), then one of grass (2 and 3). A wall 3 high
/// stands across the far end, facing back (4 and 5). The floor's near end, edge 5, leads to room 7.
convert::WalkmeshDesc small_room(const glm::vec3& corner = {}, int wall_surface = no_walk);

/// Solids for the bones "root", a cube of side 2 about its origin, and "arm", two such cubes at x = 2 and x = 6.
convert::PhysicsDesc small_ragdoll();

}  // namespace mdlrt::test
