/// A walkmesh, resident: a room's .wok, a placeable's .pwk or a door's .dwk. Its tables are read straight into one
/// arena block, checked there and used in place. It owns the block, and views live as long as it does (moving it moves
/// no bytes). It never changes once loaded, so every call is safe from any thread. A failed load leaves the arena as it
/// was. In a loaded walkmesh every coordinate is finite and every index is in range.
///
/// Edge `3 * f + k` runs from corner `k` of face `f` to the next corner.
#pragma once

#include <mdlrt/loader/arena.hpp>
#include <mdlrt/loader/glm.hpp>
#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>

#include <array>

namespace mdlrt::odyssey {

/// An edge of a walkable face with no walkable face beyond it.
struct OpenEdge {
    std::uint32_t edge = 0;
    std::int32_t room = -1;  ///< The room beyond, as a row of the area's layout, or -1. This alone is not checked.
};

/// A node of the box tree.
struct WalkmeshBox {
    glm::vec3 min{0.0F}, max{0.0F};
    std::int32_t face = -1;  ///< -1 unless it is a leaf.
    std::uint32_t unused = 0;
    std::uint32_t split_plane = 0;
    std::int32_t left = -1, right = -1;  ///< -1 in a leaf.
};

class Walkmesh {
public:
    /// A tree that is not one, as when its nodes share children, is left out with the warning "walkmesh-tree".
    [[nodiscard]] static Result<Walkmesh> load(const Arena& arena, const Resource& file,
                                               const LoadOptions& options = {});

    /// A room's vertices are in the area's space; the others' are in their model's, less `position`.
    [[nodiscard]] bool is_room() const noexcept { return is_room_; }
    /// Of the node that it was made from. A room's vertices already include it.
    [[nodiscard]] glm::vec3 position() const noexcept { return position_; }
    /// Where a creature stands to use a door or a placeable, relative to `position`; zero if unused.
    [[nodiscard]] std::span<const glm::vec3, 2> use_points() const noexcept { return use_points_; }

    [[nodiscard]] std::span<const glm::vec3> vertices() const noexcept { return vertices_; }
    /// Three vertices for each face, counter-clockwise from the front.
    [[nodiscard]] std::span<const std::uint32_t> corners() const noexcept { return corners_; }
    /// A row of surfacemat.2da for each face.
    [[nodiscard]] std::span<const std::uint32_t> surfaces() const noexcept { return surfaces_; }

    // Only a room has the rest.

    /// They are the first faces.
    [[nodiscard]] std::size_t walkable_faces() const noexcept { return neighbours_.size() / 3; }
    /// For each edge of the walkable faces, the matching edge of the face beyond it, or -1.
    [[nodiscard]] std::span<const std::int32_t> neighbours() const noexcept { return neighbours_; }
    /// Loop by loop.
    [[nodiscard]] std::span<const OpenEdge> open_edges() const noexcept { return open_edges_; }
    /// For each loop, where it ends in `open_edges`. They never fall.
    [[nodiscard]] std::span<const std::uint32_t> perimeters() const noexcept { return perimeters_; }
    /// The root is first. No path from it is longer than `Limits::tree_depth`, and no two lead to one node.
    [[nodiscard]] std::span<const WalkmeshBox> tree() const noexcept { return tree_; }

    [[nodiscard]] std::size_t resident_bytes() const noexcept { return block_.size(); }

private:
    Walkmesh() = default;

    Block block_;
    bool is_room_ = false;
    glm::vec3 position_{0.0F};
    std::array<glm::vec3, 2> use_points_{};
    std::span<const glm::vec3> vertices_;
    std::span<const std::uint32_t> corners_, surfaces_, perimeters_;
    std::span<const std::int32_t> neighbours_;
    std::span<const OpenEdge> open_edges_;
    std::span<const WalkmeshBox> tree_;
};

}  // namespace mdlrt::odyssey
