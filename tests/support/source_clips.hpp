// Small Source skeletons, and clips for them.
#pragma once

#include "support/scene.hpp"

#include <numbers>

namespace mdlrt::test {

using convert::AnimationDesc;
using convert::SourceModel;

inline constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
inline constexpr glm::vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

/// Bones "root", "elbow" and "hand", 10 apart along +X.
SourceModel arm(std::string name = "fixture.mdl");

/// One frame, with a bone at that place and turned about Z.
AnimationDesc still(std::string name, glm::vec3 position, float yaw = 0, int bone = 0);
/// One second, in which the root moves from the origin to `to` at a steady speed.
AnimationDesc slide(std::string name, glm::vec3 to, int frames = 11);

/// Adds an animation and a sequence of the same name that plays it.
convert::SequenceDesc& add_clip(SourceModel& model, const AnimationDesc& animation, std::uint32_t flags = 0);

inline source::Controls& controls_of(Instance& instance) {
    return *instance.as<source::Controls>();
}

/// Degrees about Z, of a transform that turns about nothing else.
float yaw_of(const Transform& transform);

/// Each equals a vector within what the files' packing keeps.
inline Near roughly(const glm::vec3& vector, float tolerance = 0.01F) {
    return {vector, tolerance};
}
inline Near roughly(float x, float y, float z, float tolerance = 0.01F) {
    return {{x, y, z}, tolerance};
}

}  // namespace mdlrt::test
