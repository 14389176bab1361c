// A saber's blade: two strips at rest, and a sheet swept along its path when it moves.
#pragma once

#include "base/state_stream.hpp"
#include "odyssey/model/meshes.hpp"

namespace mdlrt::odyssey::runtime {

class Blade {
public:
    /// The game sweeps each half of a moving blade in this many steps, and then adds its edge.
    static constexpr int sweep_steps = 12;
    /// Metres. A node that goes farther in one tick has jumped, and leaves no trail.
    static constexpr float longest_swing = 1.0F;
    /// The vertices of the fullest trail: two halves, whose strips are each three squares of two triangles.
    static constexpr std::size_t most_vertices = std::size_t{2} * (sweep_steps + 1) * 3 * 6;

    /// Whether the mesh has both halves of a blade.
    static bool fits(const Mesh& mesh) noexcept;
    /// The triangles that `append` gives for a still blade, as the mesh's rows.
    static std::vector<std::uint32_t> resting_triangles();

    /// `node` is in world space. At 60 Hz the game's history is just this tick and the one before.
    void tick(const Transform& node) noexcept;
    void reset() noexcept { state_ = {}; }
    void teleport(const Transform& old_world_to_new) noexcept;
    void transfer(detail::StateStream& stream);

    /// Appends triangles in the node's space, without its `scale`, which is applied to the vertices.
    void append(const Mesh& mesh, float scale, std::vector<StreamVertex>& stream) const;

private:
    struct State {
        std::optional<Transform> previous;  ///< The node at the last tick, in world space.
        std::optional<Transform> lag;  ///< Where the node was a tick ago, in its own space; empty if it has not moved.
    };

    State state_;
};

}  // namespace mdlrt::odyssey::runtime
