#include "source/draw/morph_targets.hpp"

#include "source/draw/flexes.hpp"

#include <array>
#include <map>

namespace mdlrt::source::runtime {
namespace {

/// What one flex adds to one target.
struct FlexSide {
    const Mesh* mesh;
    const Flex* flex;
    std::int32_t weight;
    glm::vec2 shares;  ///< Of a delta on either side of the face.
};

/// For each target in the order that they first appear, its one or more sides.
std::vector<std::vector<FlexSide>> group_flexes(const Submodel& model) {
    std::vector<std::vector<FlexSide>> targets;
    using RampBits = std::array<std::uint32_t, 4>;
    std::map<std::pair<std::int32_t, RampBits>, std::size_t> numbers;
    const auto add = [&](const FlexSide& side) {
        const auto [known, fresh] =
            numbers.try_emplace({side.weight, std::bit_cast<RampBits>(side.flex->ramp)}, targets.size());
        (fresh ? targets.emplace_back() : targets[known->second]).push_back(side);
    };
    for (const Mesh& mesh : model.meshes()) {
        for (const Flex& flex : mesh.flexes()) {
            const bool paired = flex.paired_weight != 0;
            add({&mesh, &flex, flex.weight, {1.0F, paired ? 0.0F : 1.0F}});
            if (paired) add({&mesh, &flex, flex.paired_weight, {0.0F, 1.0F}});
        }
    }
    return targets;
}

MorphTarget merge_sides(const Header& header, std::span<const FlexSide> sides, std::size_t vertex_count) {
    struct Offset {
        std::uint32_t vertex;
        glm::vec3 position, normal;
    };
    std::vector<Offset> offsets;
    for (const auto& [mesh, flex, weight, shares] : sides) {
        for (const VertexDelta& delta : flex->deltas()) {
            const std::uint32_t vertex = static_cast<std::uint32_t>(mesh->first_vertex) + delta.vertex;
            const float share = between_sides(shares, delta);
            if (delta.vertex >= mesh->vertex_count || vertex >= vertex_count || share == 0.0F) continue;
            offsets.push_back(
                {vertex, share * unpack_delta(header, delta.position), share * unpack_delta(header, delta.normal)});
        }
    }
    std::stable_sort(offsets.begin(), offsets.end(),
                     [](const Offset& a, const Offset& b) { return a.vertex < b.vertex; });

    MorphTarget target{header.flex_weights()[sides.front().weight].name()};
    for (const Offset& offset : offsets) {
        if (target.vertices.empty() || target.vertices.back() != offset.vertex) {
            target.vertices.push_back(offset.vertex);
            target.positions.emplace_back(0.0F);
            target.normals.emplace_back(0.0F);
        }
        target.positions.back() += offset.position;
        target.normals.back() += offset.normal;
    }
    return target;
}

}  // namespace

std::vector<MorphTarget> morph_targets_of(const Image& image, const Submodel& model, detail::Budget& bytes) {
    constexpr std::uint64_t offset_bytes = sizeof(std::uint32_t) + 2 * sizeof(glm::vec3);
    const std::vector<std::vector<FlexSide>> groups = group_flexes(model);
    for (const std::vector<FlexSide>& sides : groups) {
        bytes.spend(sizeof(MorphTarget));
        for (const FlexSide& side : sides)
            bytes.spend(side.flex->deltas().size() * offset_bytes);
    }
    std::vector<MorphTarget> targets;
    targets.reserve(groups.size());
    for (const std::vector<FlexSide>& sides : groups)
        targets.push_back(merge_sides(image.header(), sides, image.vertices(model).size()));
    return targets;
}

std::vector<float> weigh_morph_targets(const Submodel& model, std::span<const float> flex_weights) {
    std::vector<float> weights;
    for (const std::vector<FlexSide>& sides : group_flexes(model))
        weights.push_back(strength_of(*sides.front().flex, flex_weights[sides.front().weight]));
    return weights;
}

}  // namespace mdlrt::source::runtime
