// The Source sample: an owl on a stump, with eyes, blinking lids, jiggling ear tufts, two skins, three LODs and a
// ragdoll. It is drawn up facing +Y, as lofts are, and turned to face Source's +X.
#pragma once

#include "folder.hpp"
#include "loft.hpp"

#include "convert/source_model.hpp"

namespace mdlrt::samples {

/// Writes models/owl.mdl, its companions and its materials.
void write_owl(const Folder& folder);

namespace owl {

/// A right-hand bone is followed by its left-hand twin.
enum Bone { root, body, head, tail, blink, shoulder, wrist = shoulder + 2, tuft = wrist + 2 };

/// The columns of the skin table. Those up to `wing` differ between the skins.
enum Surface { breast, face, wing, horn, bark, eye };

inline constexpr glm::vec3 eye_centre{1.9f, 3.15f, 19.4f};
inline constexpr float eye_radius = 1.55f;

constexpr glm::vec3 to_source(glm::vec3 point, float side = 1) {
    return {point.y, -point.x * side, point.z};
}

Loft head_shape();
Loft stump_shape();
std::vector<convert::BodyPartDesc> body_parts();
/// Writes the materials, and lists them and the skins in `model`.
void write_materials(const Folder& folder, convert::SourceModel& model);

}  // namespace owl
}  // namespace mdlrt::samples
