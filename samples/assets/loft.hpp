// Smooth surfaces stretched over a row of ellipses.
#pragma once

#include <mdlrt/loader/odyssey/writer.hpp>

namespace mdlrt::samples {

struct Ring {
    glm::vec3 centre;
    glm::vec2 radii;  ///< Along X, and along the ring's other axis.
};

/// A point of a loft: `uv.x` goes once around, from the back or the underside, and `uv.y` from first ring to last.
struct Spot {
    glm::vec2 uv;
    glm::vec3 at;
};

struct Loft {
    /// In the direction that the outside of the surface runs.
    enum Axis { upwards, forwards };

    Axis axis = upwards;
    std::vector<Ring> rings;
    /// Moves points off their ellipses, for hems, folds and soles.
    glm::vec3 (*shape)(const Spot&) = nullptr;

    [[nodiscard]] Spot spot(glm::vec2 uv) const;
    [[nodiscard]] glm::vec3 normal(glm::vec2 uv) const;
};

Loft ellipsoid(glm::vec3 centre, glm::vec3 radii);

/// Adds the loft as a grid of quads, with UVs from 0 to 1. `side` is 1, or -1 to mirror it in X.
void tessellate(const Loft& loft, glm::ivec2 quads, float side, odyssey::MeshDesc& mesh);

}  // namespace mdlrt::samples
