// A face's expression: from its flex weights to the vertices of a draw list's stream.
#pragma once

#include "source/model/meshes.hpp"

namespace mdlrt::source::runtime {

/// Writes a batch's vertices as the flex weights leave them, in the bind pose.
void write_flexed(const Header& header, const Batch& batch, std::span<const float> weights,
                  std::span<StreamVertex> vertices) noexcept;

/// Light reaches teeth only through the open mouth, so this dims their vertices by how far it is open.
void darken_teeth(const Header& header, std::span<const float> weights, std::span<StreamVertex> vertices) noexcept;

/// One model of a body part with every controller at 0, looking straight ahead. Its lids still move vertices, and most
/// of a crowd wears this face, so it is worked out once. Never changes once built.
class RestingFace {
public:
    /// `number` counts the models through every body part.
    RestingFace(const Header& header, const Meshes& meshes, const Submodel& model, std::size_t number);

    [[nodiscard]] std::span<const float> weights() const noexcept { return weights_; }
    /// The vertices of one of the model's batches, as `write_flexed` gives them. Empty if no flex moves them.
    [[nodiscard]] std::span<const StreamVertex> vertices(const Batch& batch) const noexcept;
    [[nodiscard]] std::size_t bytes() const noexcept;

private:
    const Mesh* first_mesh_;
    std::vector<float> weights_;
    std::vector<std::vector<StreamVertex>> vertices_;  ///< By mesh, as many as any level uses.
};

}  // namespace mdlrt::source::runtime
