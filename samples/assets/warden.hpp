// The warden: a masked lamplighter, 1.8 m tall, who faces +Y with +X on the right.
#pragma once

#include "folder.hpp"
#include "loft.hpp"

namespace mdlrt::samples {

/// Writes `warden`, `warden_x`, `warden_z`, their supermodel `s_warden` and their texture.
void write_warden(const Folder& folder);

namespace warden {

/// Each limb's bones follow one another, and the left limbs follow the right in the same order.
enum Bone { pelvis, torso, chest, neck, head, arm, forearm, hand, thigh, shin, foot, lantern = 17, bone_count };

/// `side` is 1 for the right and -1 for the left.
constexpr Bone sided(Bone bone, float side) {
    return side < 0 && bone >= arm && bone <= foot ? static_cast<Bone>(bone + (foot - arm + 1)) : bone;
}

struct Joint {
    std::string name;
    int parent;
    glm::vec3 at;  ///< In model space. No bone is turned at rest.
};

const std::array<Joint, bone_count>& skeleton();

struct Part {
    Loft loft;
    int around;  ///< Quads around it at full detail.
    glm::vec3 (*paint)(const Spot&);
    /// The bones that move a point of the right side. Null for a part of the lantern, which is rigid.
    odyssey::VertexWeights (*weigh)(const glm::vec3&) = nullptr;
    bool paired = false;
    int last_level = 2;  ///< The coarsest level of detail that has it.
    bool glows = false;
};

std::vector<Part> parts();

odyssey::AnimationDesc idle();
odyssey::AnimationDesc walk();

}  // namespace warden
}  // namespace mdlrt::samples
