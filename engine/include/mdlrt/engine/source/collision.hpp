/// What a model's .phy holds, in the model's inches and axes; reach it by `Model::collision`.
/// Plain values, in which every number is finite and every index is in range.
#pragma once

#include <mdlrt/engine/transform.hpp>
#include <mdlrt/loader/source/key_values.hpp>

#include <array>

namespace mdlrt::source {

/// A convex piece of a solid, in the solid's space. It may be flat.
struct Hull {
    std::vector<glm::vec3> points;
    std::vector<std::uint32_t> corners;  ///< Three points for each triangle, counter-clockwise from outside.
    Bounds bounds;
};

/// One rigid body.
struct Solid {
    std::string name;
    /// The bone whose space it is in. -1 is the model's space: that of a lone solid, which fits the first frame of
    /// sequence 0, or of one whose bone does not exist.
    int bone = -1;
    std::string surface;  ///< The name of a surface property, such as "flesh".
    float mass = 1.0F;    ///< Kilograms.
    glm::vec3 centre_of_mass{0.0F};
    float damping = 0.0F;
    float rotation_damping = 0.0F;
    float inertia_scale = 1.0F;  ///< Multiplies the inertia that its shape and mass give it.
    std::vector<Hull> hulls;
};

/// A ragdoll's joint. In the child's space it lies at the origin, with the child's axes.
struct Joint {
    std::size_t parent = 0, child = 0;  ///< Two different solids.
    Transform in_parent;                ///< The joint in the parent's space. In the bind pose, the child is there too.
    /// How far the child may turn from there about the joint's X, Y and Z, in degrees.
    glm::vec3 min{0.0F}, max{0.0F};
    glm::vec3 friction{0.0F};
};

struct Collision {
    std::vector<Solid> solids;
    std::vector<Joint> joints;
    /// The only pairs of solids that collide with each other, sorted, each with the lower first. If the file has no
    /// such rules, every pair collides but those that share a joint.
    std::optional<std::vector<std::array<std::size_t, 2>>> colliding_pairs;
    /// Every block of the file's text as a child, in order: also `break`, `editparams` and unknown ones.
    KeyValues text;

    /// Applies those rules. False for a solid with itself, or one out of range.
    [[nodiscard]] bool collides(std::size_t solid, std::size_t other) const noexcept;
};

}  // namespace mdlrt::source
