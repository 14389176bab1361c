// Writes a .wok, .pwk or .dwk from its triangles, deriving the planes and, for a room, the order of the faces, their
// neighbours, the loops of open edges and the box tree.
#pragma once

#include <mdlrt/loader/odyssey/writer.hpp>

#include <map>

namespace mdlrt::convert {

struct WalkmeshDesc {
    bool is_room = true;
    /// A room's are in the area's space. Faces are neighbours where they share two of them by number.
    std::vector<glm::vec3> vertices;
    /// `material` is the surface. A room's walkable faces are moved to the front, keeping their order.
    std::vector<odyssey::TriangleDesc> faces;
    /// The row of the layout that lies beyond an open edge, by the edge's number once the faces have been moved.
    std::map<std::uint32_t, std::int32_t> room_links;
    glm::vec3 position{0};
    std::array<glm::vec3, 2> use_points{};  ///< Relative to `position`.
    /// A bit for each surface that can be walked on: dirt, grass to water, carpet to leaves, and door.
    std::uint32_t walkable_surfaces = 0b100'0111'1110'0111'1010;
};

/// Throws if a face names a vertex that does not exist.
std::vector<std::byte> write_walkmesh(WalkmeshDesc mesh);

}  // namespace mdlrt::convert
