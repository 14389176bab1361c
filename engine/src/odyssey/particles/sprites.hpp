// What particles are shaded with.
#pragma once

#include "odyssey/model/materials.hpp"
#include "odyssey/particles/quads.hpp"

namespace mdlrt::odyssey::particles {

/// Stands in for a missing texture: a soft white dot or, for a ribbon, a soft line.
runtime::SharedTexture fallback_sprite(detail::FileCache& files, Render render);

/// `texture` may be null. `seconds` picks the frame of a texture that is itself a flipbook.
Material sprite_material(const Style& style, QuadSet set, const FoundTexture* texture, double seconds) noexcept;

}  // namespace mdlrt::odyssey::particles
