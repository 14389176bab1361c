// A model's clips as glTF animations, with what glTF lacks in their `extras`.
#pragma once

#include "convert/gltf/rig.hpp"

#include <mdlrt/engine/parts.hpp>

namespace mdlrt::gltf {

/// The clips of one model that the options choose, at the options' pose parameters.
class Clips {
public:
    Clips(const Model& model, const Options& options);

    /// The sum of their frames, times the model's nodes.
    [[nodiscard]] double node_frames() const;
    /// For each node, given the rest pose.
    [[nodiscard]] std::vector<ScaleRange> scales(std::span<const Transform> rest) const;
    /// Sets the nodes that a clip drives as it leaves them. Throws an `Error` if it is unknown or cannot be read.
    void hold(std::string_view clip, std::span<Transform> locals) const;

    /// The file's animations by their names in lower case, for models that play them together.
    using Shared = std::map<std::string, int>;
    /// Adds each clip to the animation of its name, which is made if need be and then begins with `prefix`.
    /// A clip that cannot be read is left out.
    void add(Document& document, const Rig& rig, std::string_view prefix, Shared& animations) const;

private:
    [[nodiscard]] float duration(std::size_t clip) const;
    [[nodiscard]] Result<BakedClip> bake(std::size_t clip) const;

    const Model& model_;
    std::vector<std::size_t> chosen_;
    std::vector<std::size_t> hidden_;  ///< Those of a file that has their names twice.
    std::vector<float> parameters_;
    std::vector<source::Setting> settings_;  ///< The same, by name.
};

}  // namespace mdlrt::gltf
