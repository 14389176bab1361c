// glTF is stricter than the games: a skin names a node once, a vertex names a joint once, and its weights are not
// negative and sum to 1.
#include "convert/gltf/skin.hpp"

#include <set>

namespace mdlrt::gltf {
namespace {

constexpr int influences = glm::vec4::length();
/// Weights whose sum is farther from 1 than this move their vertex visibly when they are scaled.
constexpr float weight_slack = 0.005F;

class Joints {
public:
    explicit Joints(Document& document) : document_(document) {}

    /// A node that is there already comes in again through a child.
    std::uint16_t add(int node, const Matrix34& bind) {
        if (!taken_.insert(node).second) node = document_.add_node(document_.file.nodes[node].name + "_again", node);
        binds_.push_back(to_mat4(bind));
        return static_cast<std::uint16_t>(append(skin_.joints, node));
    }

    int finish() {
        skin_.inverseBindMatrices = document_.add_accessor(binds_, {TINYGLTF_TYPE_MAT4});
        std::vector<tinygltf::Skin>& skins = document_.file.skins;
        if (skins.empty() || !(skins.back() == skin_)) skins.push_back(std::move(skin_));
        return static_cast<int>(skins.size()) - 1;
    }

private:
    Document& document_;
    tinygltf::Skin skin_;
    std::vector<glm::mat4> binds_;
    std::set<int> taken_;
};

/// Gives each joint's weight to its first mention, and returns the sum.
float gather_weights(glm::u16vec4& joints, glm::vec4& weights) {
    constexpr float heaviest = 1e6F;  // Keeps the sum finite.
    weights = glm::clamp(weights, 0.0F, heaviest);
    for (int later = 1; later < influences; ++later) {
        for (int earlier = 0; earlier < later; ++earlier) {
            if (joints[earlier] == joints[later]) weights[earlier] += std::exchange(weights[later], 0.0F);
        }
    }
    return weights.x + weights.y + weights.z + weights.w;
}

}  // namespace

int add_skin(Document& document, Rig& rig, MeshData& mesh) {
    Joints joints{document};
    for (std::size_t slot = 0; slot < mesh.joint_nodes.size(); ++slot)
        joints.add(rig.joint(mesh.joint_nodes[slot], mesh.node), mesh.inverse_binds[slot]);

    std::optional<std::uint16_t> origin;
    bool rescaled = false;
    for (std::size_t vertex = 0; vertex < mesh.joints.size(); ++vertex) {
        glm::u16vec4& slots = mesh.joints[vertex];
        glm::vec4& weights = mesh.weights[vertex];
        const float sum = gather_weights(slots, weights);
        if (sum < weight_slack) {
            // The games put a vertex that has no weight at the origin of its mesh.
            if (!origin) origin = joints.add(rig.nodes()[std::max(mesh.node, 0)].index, {});
            mesh.positions[vertex] = glm::vec3{0.0F};
            slots.x = *origin;
            weights = {1.0F, 0.0F, 0.0F, 0.0F};
        } else {
            rescaled = rescaled || std::abs(sum - 1.0F) > weight_slack;
            weights /= sum;
        }
        for (int index = 0; index < influences; ++index) {
            if (weights[index] == 0.0F) slots[index] = 0;
        }
    }
    if (rescaled) document.leave_out("the effect of weights that do not sum to 1, in meshes", mesh.name);
    return joints.finish();
}

}  // namespace mdlrt::gltf
