// Writes a .phy from a plain description, in the model's inches. The file has all that mdlrt reads. It lacks the links
// between edges and the fitted spheres that a game's own physics needs.
#pragma once

#include "convert/source_model.hpp"

namespace mdlrt::convert {

struct HullDesc {
    std::vector<glm::vec3> points;
    std::vector<std::array<std::uint16_t, 3>> triangles;  ///< Counter-clockwise from outside.
};

HullDesc box_hull(const glm::vec3& min, const glm::vec3& max);

struct SolidDesc {
    std::string name;             ///< In a ragdoll, the bone in whose space the hulls are.
    std::vector<HullDesc> hulls;  ///< At least one.
    float mass = 1;
    std::string parent;  ///< A solid's name.
    std::string surface = "default";
    float damping = 0, rotation_damping = 0;
};

struct JointDesc {
    int parent = 0, child = 0;
    glm::vec3 min{0}, max{0};  ///< Degrees.
    glm::vec3 friction{0};
};

struct PhysicsDesc {
    std::vector<SolidDesc> solids;
    std::vector<JointDesc> joints;
    std::string other_blocks;  ///< Text to follow that of the solids and joints.
    std::int32_t checksum = SourceModel{}.checksum;
};

/// Throws for a solid with no hull, or with more points or triangles than the format can number.
Bytes write_phy(const PhysicsDesc& physics);

}  // namespace mdlrt::convert
