// Dangly meshes: hair and cloth whose vertices lag behind their node on springs. A tick is 1/60 s.
#pragma once

#include "base/state_stream.hpp"
#include "odyssey/model/meshes.hpp"

namespace mdlrt::odyssey::runtime {

/// What the model fixes of one dangly mesh. Only the vertices that are free to move have a spring.
struct Springs {
    static constexpr std::size_t in_group = 4;
    /// The spare lanes of the last have no reach.
    struct alignas(16) Group {
        float rest[3][in_group];  ///< By axis, in the node's space.
        float stiffness[in_group];
        float reach[in_group];  ///< How far the vertex may stray along each axis.
    };

    Springs(const Mesh& mesh, const DanglyFields& fields);
    std::size_t bytes() const noexcept;

    std::vector<Group> groups;
    std::vector<std::uint32_t> rows;  ///< The vertex of each spring.
    float damping;
};

class Dangle {
public:
    /// Borrows `springs`.
    explicit Dangle(const Springs& springs);

    /// `node` is in world space, like `wind`.
    void tick(const Transform& node, const glm::vec3& wind) noexcept;
    /// Puts the vertices back at rest, wherever the node next is.
    void reset() noexcept;
    void teleport(const Transform& old_world_to_new) noexcept;
    void transfer(detail::StateStream& stream);

    /// Moves the mesh's vertices from where they rest.
    void apply(std::span<StreamVertex> vertices) const noexcept;

private:
    struct State {
        std::optional<Transform> previous;  ///< The node at the last tick, in world space.
        /// For each group of springs, in the node's space: four offsets along x, then y, then z; then their velocities.
        std::vector<float> motion;
    };

    const Springs* springs_;
    State state_;
};

}  // namespace mdlrt::odyssey::runtime
