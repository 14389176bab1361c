// One model's nodes in the file, and the followers that make up for what glTF's hierarchy cannot say.
//
// In glTF a node hands its whole transform down. In the games, a skin ignores the scale of its joints, what hangs on a
// hook ignores the hook's, and some attachments never turn. Each such case gets a follower: an extra node, whose place
// is worked out from the pose, and which is keyed like any other. A model that scales nothing needs none for scale.
#pragma once

#include "convert/gltf/document.hpp"

#include <mdlrt/engine/source/model.hpp>

namespace mdlrt::gltf {

/// The range of a node's own scale, at rest and through the clips.
struct ScaleRange {
    float least = 1.0F, most = 1.0F;
};

class Rig {
public:
    struct Node {
        int index = 0;    ///< In the file.
        int parent = -1;  ///< In `nodes`; -1 for a child of the holder.
        Transform rest;
    };

    /// Adds the model's nodes under `holder`. With a `carrier`, those whose names it has too are the carrier's own.
    Rig(Document& document, const Model& model, int holder, std::span<const Transform> rest,
        std::span<const ScaleRange> scales, const Rig* carrier);

    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] int holder() const { return holder_; }
    /// The model's, and then the followers.
    [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }

    // Each of these returns a node of the file, and may add a follower.

    /// What moves the vertices of `skin` that are bound to `node`. A mesh with no node of its own has a `skin` of -1.
    int joint(std::size_t node, int skin);
    /// What to hang another model on.
    int hook(std::size_t node);
    int add_attachment(std::string_view name, const source::AttachmentInfo& attachment);

    /// Given the model's nodes in model space, fills in the followers. `pose` is as long as `nodes`.
    void place_followers(std::span<Transform> pose) const;

private:
    struct Follower {
        enum class Kind : std::uint8_t { joint, hook, unturned };
        Kind kind = Kind::joint;
        std::size_t node = 0;
        int scaler = -1;         ///< Of a joint: the skin's entry in `scalers_`.
        glm::vec3 offset{0.0F};  ///< Of one that is unturned: from its node.

        [[nodiscard]] Transform place(std::span<const Transform> pose, std::span<const Transform> unscaled) const;
    };

    int add_follower(std::string_view name, const Follower& follower);
    /// Adds it only the first time.
    int shared_follower(std::string_view suffix, const Follower& follower);
    [[nodiscard]] std::vector<Transform> with_scales_of_one(std::span<const Transform> pose) const;

    Document& document_;
    const Model& model_;
    int holder_;
    std::vector<Node> nodes_;
    std::vector<Transform> rest_pose_, unscaled_rest_pose_;  ///< In model space.
    std::vector<int> scalers_;                               ///< The nearest node at or above each that scales, or -1.
    std::vector<bool> vanishes_;                             ///< Whether its scale in model space comes near 0.
    std::vector<Follower> followers_;
    std::map<std::tuple<Follower::Kind, std::size_t, int>, int> shared_;
};

/// `child` relative to `parent`. What cannot be told, as under a scale of 0, is taken from `fallback`.
[[nodiscard]] Transform relative_to(const Transform& parent, const Transform& child, const Transform& fallback);

}  // namespace mdlrt::gltf
