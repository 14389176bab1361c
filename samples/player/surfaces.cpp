#include "player/surfaces.hpp"

#include <mdlrt/engine/parts.hpp>

#include <glm/trigonometric.hpp>

namespace mdlrt::player {
namespace {

/// The corners are magenta, for a mesh that has no UVs, and the dark squares are light enough to show the shape.
TextureRef paint_chequer() {
    constexpr int side = 64, square = 4;
    constexpr std::uint8_t shades[2][4] = {{255, 0, 255, 255}, {56, 24, 56, 255}};
    auto chequer = std::make_shared<Texture>();
    chequer->width = chequer->height = side;
    for (int texel = 0; texel < side * side; ++texel) {
        const int column = (texel % side + square / 2) / square, row = (texel / side + square / 2) / square;
        for (const std::uint8_t channel : shades[(column + row) % 2])
            chequer->pixels.push_back(std::byte{channel});
    }
    return chequer;
}

}  // namespace

void mark_missing(DrawList& list) {
    for (DrawItem& item : list.items) {
        Material& material = item.material;
        if (!material.missing) continue;
        static const TextureRef chequer = paint_chequer();
        // A particle keeps the soft spot that stands in for its texture, lest a cloud of squares hide the model.
        const bool is_particle = item.pass == Pass::particles || item.pass == Pass::additive_particles;
        if (is_particle) {
            for (StreamVertex& vertex : std::span{list.stream}.subspan(item.stream.first, item.stream.count))
                vertex.colour = {1.0F, 0.0F, 1.0F, vertex.colour.a};
            continue;
        }
        material.base = chequer.get();
        material.iris = nullptr;
        material.colour = {glm::vec3{1.0F}, material.colour.a};
        material.reflection = Mask::off;
        material.extra = nullptr;
    }
}

glm::vec3 hue(int number) {
    return 0.65F + 0.35F * glm::cos(2.4F * static_cast<float>(number) + glm::vec3{0.0F, 2.1F, 4.2F});
}

Footing footing_of(std::uint32_t surface) {
    using enum Footing;
    // Undefined, dirt, obscuring, grass, stone, wood, water, no-walk, transparent, carpet, metal, puddles, swamp, mud,
    // leaves, lava, pit, deep water, door and no-walk grass.
    constexpr Footing rows[] = {blocked, ground,      blocked, ground,  ground,  ground, water,
                                blocked, see_through, ground,  ground,  water,   water,  ground,
                                ground,  blocked,     other,   blocked, doorway, blocked};
    return surface < std::size(rows) ? rows[surface] : other;
}

glm::vec3 BoneColours::of(const DrawItem& item, int slot, const Model* model, std::optional<std::size_t> selected) {
    int node = item.node;
    if (slot >= 0 && item.model != nullptr) {
        const auto [known, fresh] = joint_nodes_.try_emplace({item.model, item.mesh});
        if (fresh) known->second = read_mesh(*item.model, item.mesh).value_or(MeshData{}).joint_nodes;
        node = static_cast<std::size_t>(slot) < known->second.size() ? static_cast<int>(known->second[slot]) : -1;
    }
    constexpr glm::vec3 whole{1.0F, 0.15F, 0.05F}, none{0.15F, 0.25F, 0.7F};
    if (selected) return item.model == model && node == static_cast<int>(*selected) ? whole : none;
    return hue(node);
}

}  // namespace mdlrt::player
