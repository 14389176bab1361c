// Meshes whose vertices change from tick to tick: dangly meshes and animated UVs. A tick is 1/60 s.
#pragma once

#include "base/random.hpp"
#include "odyssey/model/meshes.hpp"

namespace mdlrt::odyssey::runtime {

class Dangle {
public:
    Dangle(const Mesh& mesh, const DanglyFields& fields);

    /// `node` is in world space, like `wind`.
    void tick(const Transform& node, const glm::vec3& wind) noexcept;
    /// Puts the vertices back at rest, wherever the node next is.
    void reset() noexcept;
    void apply(std::span<StreamVertex> vertices) const noexcept;

private:
    struct Point {
        std::uint32_t row = 0;
        glm::vec3 rest{0.0F}, offset{0.0F}, velocity{0.0F};
        float stiffness = 0.0F;
        float reach = 0.0F;
    };

    std::vector<Point> points_;  ///< Only the vertices that are free to move.
    float damping_;
    std::optional<Transform> previous_;
};

class UvDrift {
public:
    /// Whether the mesh's drawn UVs move at all: without jitter, the game never updates them.
    static bool moves(const MeshNode& mesh) noexcept;

    UvDrift(const MeshNode& mesh, std::uint64_t seed);

    void tick() noexcept;
    void apply(std::span<StreamVertex> vertices) const noexcept;

private:
    glm::vec2 direction_;
    float reach_, speed_;
    glm::dvec2 anchor_{0.0};         ///< How far every vertex's anchor has gone, less whole repeats of the texture.
    std::vector<glm::vec2> strays_;  ///< Of each drawn UV from its anchor.
    detail::Random random_;
};

}  // namespace mdlrt::odyssey::runtime
