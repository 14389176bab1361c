// A saber's blade: two strips at rest, and a sheet swept along its path when it moves.
#pragma once

#include "odyssey/model/meshes.hpp"

namespace mdlrt::odyssey::runtime {

class Blade {
public:
    /// The vertices of the fullest trail.
    static constexpr std::size_t most_vertices = 2 * 13 * 18;

    /// Whether the mesh has both halves of a blade.
    static bool fits(const Mesh& mesh) noexcept;

    /// `node` is in world space. At 60 Hz the game's history is just this tick and the one before.
    void tick(const Transform& node) noexcept;
    void reset() noexcept { *this = {}; }
    /// Appends triangles in the node's space, without its `scale`, which is applied to the vertices.
    void append(const Mesh& mesh, float scale, std::vector<StreamVertex>& stream) const;

private:
    std::optional<Transform> previous_;
    std::optional<Transform> lag_;  ///< Where the node was a tick ago, in its own space; empty if it has not moved.
};

}  // namespace mdlrt::odyssey::runtime
