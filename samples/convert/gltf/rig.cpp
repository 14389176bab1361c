#include "convert/gltf/rig.hpp"

#include <glm/gtc/quaternion.hpp>

namespace mdlrt::gltf {
namespace {

/// Under a smaller scale than this, a child's offset has been lost to rounding.
constexpr float least_usable_scale = 1e-6F;
/// A scale that stays this near to 1 needs no follower.
constexpr float scale_slack = 2e-4F;
/// A follower would have to undo too much of a smaller scale, and hangs on the holder instead.
constexpr float least_undone_scale = 0.02F;

}  // namespace

Transform relative_to(const Transform& parent, const Transform& child, const Transform& fallback) {
    const glm::quat back = glm::conjugate(parent.orientation);
    Transform local{fallback.position, fallback.scale, glm::normalize(back * child.orientation)};
    if (std::abs(parent.scale) > least_usable_scale) {
        local.position = back * (child.position - parent.position) / parent.scale;
        local.scale = child.scale / parent.scale;
    }
    const float sum = local.position.x + local.position.y + local.position.z + local.scale + local.orientation.w;
    return std::isfinite(sum) ? local : fallback;
}

Rig::Rig(Document& document, const Model& model, int holder, std::span<const Transform> rest,
         std::span<const ScaleRange> scales, const Rig* carrier)
    : document_(document), model_(model), holder_(holder) {
    for (const auto& [name, parent] : model.nodes()) {
        const std::size_t node = nodes_.size();
        const bool top = parent < 0;
        const std::optional<std::size_t> merged = carrier != nullptr ? carrier->model_.find_node(name) : std::nullopt;
        const int index = merged ? carrier->nodes_[*merged].index
                                 : document.add_node(name, top ? holder : nodes_[parent].index, rest[node]);
        nodes_.push_back({index, parent, rest[node]});
        rest_pose_.push_back(top ? rest[node] : rest_pose_[parent] * rest[node]);

        const auto [least, most] = scales[node];
        const bool scaled = least < 1.0F - scale_slack || most > 1.0F + scale_slack;
        scalers_.push_back(scaled ? static_cast<int>(node) : top ? -1 : scalers_[parent]);
        vanishes_.push_back((least < least_undone_scale && most > -least_undone_scale) || (!top && vanishes_[parent]));
    }
    unscaled_rest_pose_ = with_scales_of_one(rest_pose_);
}

int Rig::joint(std::size_t node, int skin) {
    // Below their last common scale, skin and joint are rigid, and the game's rule is glTF's.
    if (skin < 0 || scalers_[node] == scalers_[skin]) return nodes_[node].index;
    return shared_follower("_joint", {Follower::Kind::joint, node, scalers_[skin]});
}

int Rig::hook(std::size_t node) {
    return scalers_[node] < 0 ? nodes_[node].index : shared_follower("_unscaled", {Follower::Kind::hook, node});
}

int Rig::add_attachment(std::string_view name, const source::AttachmentInfo& attachment) {
    const Transform local = relative_to({}, attachment.local, {});
    if (!attachment.world_aligned) return document_.add_node(name, nodes_[attachment.bone].index, local);
    return add_follower(name, {.kind = Follower::Kind::unturned, .node = attachment.bone, .offset = local.position});
}

void Rig::place_followers(std::span<Transform> pose) const {
    const std::vector<Transform> unscaled = shared_.empty() ? std::vector<Transform>{} : with_scales_of_one(pose);
    std::size_t next = rest_pose_.size();
    for (const Follower& follower : followers_)
        pose[next++] = follower.place(pose, unscaled);
}

Transform Rig::Follower::place(std::span<const Transform> pose, std::span<const Transform> unscaled) const {
    if (kind == Kind::unturned) return {pose[node] * offset};
    if (kind == Kind::hook) return {pose[node].position, 1.0F, pose[node].orientation};
    return scaler < 0 ? unscaled[node] : pose[scaler] * (inverse(unscaled[scaler]) * unscaled[node]);
}

int Rig::add_follower(std::string_view name, const Follower& follower) {
    const int parent = vanishes_[follower.node] ? -1 : static_cast<int>(follower.node);
    const Transform rest =
        relative_to(parent < 0 ? Transform{} : rest_pose_[parent], follower.place(rest_pose_, unscaled_rest_pose_), {});
    followers_.push_back(follower);
    nodes_.push_back({document_.add_node(name, parent < 0 ? holder_ : nodes_[parent].index, rest), parent, rest});
    return nodes_.back().index;
}

int Rig::shared_follower(std::string_view suffix, const Follower& follower) {
    const auto [known, fresh] = shared_.try_emplace({follower.kind, follower.node, follower.scaler});
    if (fresh) known->second = add_follower(std::string{model_.nodes()[follower.node].name}.append(suffix), follower);
    return known->second;
}

std::vector<Transform> Rig::with_scales_of_one(std::span<const Transform> pose) const {
    std::vector<Transform> unscaled(pose.begin(), pose.begin() + std::ssize(rest_pose_));
    for (std::size_t node = 0; node < unscaled.size(); ++node) {
        unscaled[node].scale = 1.0F;
        const int parent = nodes_[node].parent;
        if (parent < 0) continue;
        const float above = std::abs(pose[parent].scale) > least_usable_scale ? pose[parent].scale : 1.0F;
        unscaled[node].position = unscaled[parent].position + (pose[node].position - pose[parent].position) / above;
    }
    return unscaled;
}

}  // namespace mdlrt::gltf
