// Colours that tell a modder something, in place of those that a surface would have.
#pragma once

#include <mdlrt/engine/draw_list.hpp>

#include <array>
#include <map>

namespace mdlrt::player {

/// Gives a magenta and black chequer to each item whose material or colour texture is missing.
void mark_missing(DrawList& list);

/// A colour of its own for each small number.
glm::vec3 hue(int number);

struct Legend {
    const char* meaning;
    glm::vec3 colour;
};

/// Of a walkmesh's faces.
enum class Footing { ground, water, doorway, blocked, see_through, other, door_closed, door_open, door_open_other_way };
inline constexpr std::array<Legend, 9> walkmesh_legend{{
    {"Walkable ground", {0.35F, 0.9F, 0.4F}},
    {"Walkable water", {0.3F, 0.6F, 1.0F}},
    {"A doorway", {1.0F, 0.95F, 0.35F}},
    {"Not walkable", {1.0F, 0.35F, 0.3F}},
    {"Not walkable, but see-through", {1.0F, 0.7F, 0.8F}},
    {"Another surface", {0.75F, 0.75F, 0.75F}},
    {"A door, closed", {1.0F, 0.6F, 0.15F}},
    {"A door, open", {0.2F, 0.95F, 0.95F}},
    {"A door, open the other way", {0.75F, 0.5F, 1.0F}},
}};
/// By a row of the games' surfacemat.2da.
Footing footing_of(std::uint32_t surface);

/// For `DrawOptions::bone_colour`. It remembers models by address, so it must not outlive them.
class BoneColours {
public:
    /// With a `selected` node of that model, its weight goes from blue to red. Otherwise each node has a hue.
    glm::vec3 of(const DrawItem& item, int slot, const Model* model, std::optional<std::size_t> selected);

private:
    std::map<std::pair<const Model*, int>, std::vector<std::uint32_t>> joint_nodes_;
};

}  // namespace mdlrt::player
