// Small Odyssey models for tests. Each builder returns a description to adjust before it is written.
#pragma once

#include "support/files.hpp"

#include <mdlrt/loader/odyssey/writer.hpp>

namespace mdlrt::test {

/// A turn of `degrees` about `axis`, which has unit length.
glm::quat turn(float degrees, const glm::vec3& axis = {0, 0, 1});

template <class T>
struct Key {
    float time;
    T value;
};

odyssey::ControllerDesc scalar_keys(std::int32_t id, const std::vector<Key<float>>& keys);
odyssey::ControllerDesc vector_keys(std::int32_t id, const std::vector<Key<glm::vec3>>& keys);
/// In an animation, these are offsets from the node's own position.
odyssey::ControllerDesc position_keys(const std::vector<Key<glm::vec3>>& keys);
odyssey::ControllerDesc orientation_keys(const std::vector<Key<glm::quat>>& keys, bool packed = false);
/// One key of an emitter's controller, by its text keyword: `emitter_value("colorStart", {1, 0, 0})`.
odyssey::ControllerDesc emitter_value(std::string_view keyword, std::vector<float> value);

/// The square from (0, 0, 0) to (1, 1, 0), facing +Z, whose UVs equal x and y.
odyssey::MeshDesc quad_mesh(std::string texture = {});
/// A saber's 16 vertices: a blade along +Z, 1 long and 0.1 to either side in X.
odyssey::MeshDesc blade_mesh(std::string texture = {});

/// A node of any type, with the least that its type needs. Meshes are quads; a skin follows the root.
odyssey::NodeDesc node_of(odyssey::NodeType type, std::string name, std::string parent = {});

/// A clip of one second that moves `node` from its rest position by `offset`.
odyssey::AnimationDesc slide_clip(std::string name, std::string node, const glm::vec3& offset);
/// A clip of one second that holds `node` at an offset from its rest position.
odyssey::AnimationDesc hold_clip(std::string name, std::string node, const glm::vec3& offset);
/// A clip of one second that turns `node` from the identity to `end`.
odyssey::AnimationDesc turn_clip(std::string name, std::string node, const glm::quat& end);

/// A root called `name`, and then `nodes`.
odyssey::ModelDesc model_of(std::string name, std::vector<odyssey::NodeDesc> nodes = {},
                            std::vector<odyssey::AnimationDesc> animations = {});
/// A root and the trimesh "quad".
odyssey::ModelDesc quad_model(std::string name, std::string texture = {});
/// The bones "lower" at the origin and its child "upper" at (0, 1, 0), and "skin": a strip from (0, 0, 0) to
/// (1, 2, 0) whose vertices 0-1 follow "lower", 2-3 both bones equally, and 4-5 "upper".
/// The clip "bend" turns "upper" by 90 degrees about X in one second.
odyssey::ModelDesc two_bone_model(std::string name, std::string texture = {});
/// Under the root, one node of each of the twelve types, named as `to_string` names its type. The clip "all" has
/// every kind of key, the frames of "animmesh" and the event "hit" at 0.5 s.
odyssey::ModelDesc every_type_model(std::string name, odyssey::Game game = odyssey::Game::k1);

/// Throws if the writer refuses.
odyssey::WrittenModel written(const odyssey::ModelDesc& model, const odyssey::Numbering& supermodel = {});
/// Adds NAME.mdl and NAME.mdx. Returns the numbering to pass on to models that have this one as their supermodel.
odyssey::Numbering add_model(MemoryFiles& files, const odyssey::ModelDesc& model,
                             const odyssey::Numbering& supermodel = {});

}  // namespace mdlrt::test
