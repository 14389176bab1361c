/// What the host's world tells an instance, all in world space. Plain values; an `Environment` is borrowed only
/// for the call that it is given to.
#pragma once

#include <mdlrt/engine/transform.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace mdlrt {

struct Segment {
    glm::vec3 start{0.0F};
    glm::vec3 end{0.0F};
};

struct Hit {
    float fraction = 0.0F;  ///< Of the way from the segment's start to its end.
    glm::vec3 point{0.0F};
    glm::vec3 normal{0.0F, 0.0F, 1.0F};
    int node = -1;     ///< The mesh node, or the hitbox's bone.
    int element = -1;  ///< The face, or the hitbox.
    int surface = 0;   ///< The face's material, or the hitbox's group.
};

/// A point light, unless `shape` says otherwise. At distance d it gives `colour / (1 + 4.5 d^2 / radius^2)`.
struct Light {
    enum class Shape : std::uint8_t {
        point,
        directional,  ///< Has no position, and gives `colour` everywhere.
        /// A point light, times sat((c - outer_cosine) / (inner_cosine - outer_cosine))^cone_exponent inside the outer
        /// cone and 0 outside. c is the cosine of the angle from `direction`.
        spot,
    };

    std::uint64_t id = 0;  ///< The same from frame to frame, so that the light can fade in and out.
    glm::vec3 position{0.0F};
    glm::vec3 colour{1.0F};
    float radius = 5.0F;
    int priority = 3;  ///< From 1, chosen first, to 5.
    bool ambient_only = false;
    bool dynamic = true;          ///< False if it is baked into the lightmaps.
    bool affects_dynamic = true;  ///< Whether a baked light shines on instances too. A dynamic one always does.
    bool fading = false;
    // For a host that draws shadows.
    bool shadow = false;
    float shadow_radius = 0.0F;
    float vertical_displacement = 0.0F;

    Shape shape = Shape::point;
    glm::vec3 direction{0.0F, 0.0F, -1.0F};  ///< The way that it shines: a unit vector.
    glm::vec3 attenuation{0.0F};             ///< Unless all 0, the light gives `colour / (x + y d + z d^2)` instead.
    float inner_cosine = 1.0F;
    float outer_cosine = 0.0F;
    float cone_exponent = 1.0F;
};

/// Ambient light that varies with direction. From a unit direction d it is d.x^2 times the colour of the +X or the -X
/// side, by the sign of d.x, plus the same for y and z. Like any light's, each colour is decoded from sRGB first for a
/// material with `linear_light`.
struct AmbientCube {
    glm::vec3 sides[6] = {};  ///< +X, -X, +Y, -Y, +Z, -Z.
};

struct Environment {
    /// Candidates for those that light an instance, beside its own. They are chosen by priority, then dynamic before
    /// baked, and then as the game does: in Odyssey the three nearest within their radius, and in Source the four
    /// brightest.
    std::span<const Light> lights;
    /// Units a second. Moves dangly meshes, and particles that ask for it.
    glm::vec3 wind{0.0F};
    /// The nearest hit of a segment on the world: bounces particles, hides flares and grounds feet. May be empty.
    /// Called on the thread that updates the instance, and must not throw.
    std::function<std::optional<Hit>(const Segment&)> trace;
    /// The ambient light where the instance stands, in place of `DrawList::ambient`. May be null.
    const AmbientCube* ambient_cube = nullptr;
};

}  // namespace mdlrt
