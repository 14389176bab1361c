#include "source/draw/face.hpp"

#include "base/bytes.hpp"
#include "base/numbers.hpp"
#include "source/draw/eyes.hpp"
#include "source/draw/flexes.hpp"

#include <glm/geometric.hpp>

namespace mdlrt::source::runtime {

void write_flexed(const Header& header, const Batch& batch, std::span<const float> weights,
                  std::span<StreamVertex> vertices) noexcept {
    assert(vertices.size() == batch.vertices.size());
    for (std::size_t row = 0; row < vertices.size(); ++row)
        vertices[row] = {batch.vertices[row].position, batch.vertices[row].normal, batch.vertices[row].uv};
    apply_flexes(header, *batch.mesh, weights, vertices);

    // Few normals have moved, and the others are of unit length already, to within this much of its square.
    constexpr float rounding = 1e-6F;
    for (StreamVertex& vertex : vertices) {
        const float squared = glm::dot(vertex.normal, vertex.normal);
        if (std::abs(squared - 1.0F) > rounding && squared > 0.0F) vertex.normal /= std::sqrt(squared);
    }
}

void darken_teeth(const Header& header, std::span<const float> weights, std::span<StreamVertex> vertices) noexcept {
    assert(header.mouths.size() != 0);
    const Mouth& mouth = header.mouths().front();
    if (static_cast<std::uint32_t>(mouth.weight) >= weights.size()) return;
    const float openness = detail::bounded(weights[mouth.weight], 0.0F, 1.0F);
    const glm::vec3 outwards = -mouth.inwards.get() * glm::mat3{header.bones()[mouth.bone].pose_to_bone.get()};
    for (StreamVertex& vertex : vertices) {
        const float facing = detail::bounded(glm::dot(vertex.normal, outwards), 0.0F, 1.0F);
        vertex.colour = {glm::vec3{openness * facing}, 1.0F};
    }
}

RestingFace::RestingFace(const Header& header, const Meshes& meshes, const Submodel& model, std::size_t number)
    : first_mesh_(model.meshes().data()), weights_(header.flex_weights.size()), vertices_(model.meshes.size()) {
    run_rules(header, std::vector<float>(header.flex_controllers.size()), weights_);
    set_lids(model, {}, std::nullopt, weights_);
    for (int lod = 0; lod < static_cast<int>(meshes.lod_count); ++lod) {
        for (const Batch& batch : meshes.of(number, lod)) {
            std::vector<StreamVertex>& vertices = vertices_[batch.mesh - first_mesh_];
            if (batch.vertices.size() <= vertices.size() || !is_flexed(*batch.mesh, weights_)) continue;
            vertices.resize(batch.vertices.size());
            write_flexed(header, batch, weights_, vertices);
        }
    }
}

std::span<const StreamVertex> RestingFace::vertices(const Batch& batch) const noexcept {
    const std::span<const StreamVertex> all = vertices_[batch.mesh - first_mesh_];
    return all.empty() ? all : all.first(batch.vertices.size());
}

std::size_t RestingFace::bytes() const noexcept {
    std::size_t bytes = sizeof(RestingFace) + detail::bytes_of(weights_, vertices_);
    for (const std::vector<StreamVertex>& vertices : vertices_)
        bytes += detail::bytes_of(vertices);
    return bytes;
}

}  // namespace mdlrt::source::runtime
