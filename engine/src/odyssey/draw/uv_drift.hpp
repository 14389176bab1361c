// Meshes whose UVs scroll and jitter, as water's do. A tick is 1/60 s.
#pragma once

#include "base/random.hpp"
#include "odyssey/model/meshes.hpp"

namespace mdlrt::odyssey::runtime {

class UvDrift {
public:
    /// Whether the mesh's drawn UVs move at all: without jitter, the game never updates them.
    static bool moves(const MeshNode& mesh) noexcept;

    /// Borrows `mesh`.
    UvDrift(const MeshNode& mesh, std::uint64_t seed);

    void tick() noexcept;
    void transfer(detail::StateStream& stream);

    /// Moves the UVs of all the mesh's vertices from where they rest.
    void apply(std::span<StreamVertex> vertices) const noexcept;

private:
    struct State {
        detail::Random random;
        glm::dvec2 anchor{0.0};     ///< How far every vertex's anchor has gone, less whole repeats of the texture.
        std::vector<float> strays;  ///< Of each drawn UV from its anchor: u, then v.
    };

    const MeshNode* mesh_;
    State state_;
};

}  // namespace mdlrt::odyssey::runtime
