// What each frame asks of a posed skin: its palette and its bounds. Both tables keep four bones to a group, one in each
// lane of a vector, and never change once they are filled. Every `pose` has all the nodes that were added.
#pragma once

#include <mdlrt/engine/transform.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace mdlrt::detail {

inline constexpr std::size_t bones_in_group = 4;

/// Writes `outer * pose[node]` for each of `nodes`, of which there are a whole number of groups.
void place_nodes(const Transform& outer, std::span<const Transform> pose, std::span<const std::uint32_t> nodes,
                 std::span<Matrix34> matrices) noexcept;

class Palette {
public:
    void reserve(std::size_t slots) { groups_.reserve((slots + bones_in_group - 1) / bones_in_group); }
    /// Adds a slot that follows `node`. `bind` takes a vertex into that node's space.
    void add(std::uint32_t node, const Matrix34& bind);

    std::size_t size() const noexcept { return size_; }
    bool empty() const noexcept { return size_ == 0; }
    std::size_t bytes() const noexcept { return groups_.capacity() * sizeof(Group); }

    /// What `add` was given for a slot.
    std::uint32_t node(std::size_t slot) const noexcept {
        return groups_[slot / bones_in_group].nodes[slot % bones_in_group];
    }
    Matrix34 bind(std::size_t slot) const noexcept;

    /// Appends `pose[node] * bind` for each slot.
    void append(std::span<const Transform> pose, std::vector<Matrix34>& matrices) const;
    /// The same as it is seen from `frame`, which has no scale: `inverse(frame) * pose[node] * bind`.
    void append_from(const Transform& frame, std::span<const Transform> pose, std::vector<Matrix34>& matrices) const;

private:
    struct alignas(16) Group {
        std::uint32_t nodes[bones_in_group];
        float bind[3][4][bones_in_group];  ///< By row and column.
    };

    template <class Outer>
    void append_under(const Outer& outer, const Transform* pose, std::vector<Matrix34>& matrices) const;

    std::vector<Group> groups_;
    std::size_t size_ = 0;
};

class BoneBoxes {
public:
    void reserve(std::size_t boxes) { groups_.reserve((boxes + bones_in_group - 1) / bones_in_group); }
    /// `box` is in the node's space. An empty one is left out.
    void add(std::uint32_t node, const Bounds& box);

    std::size_t bytes() const noexcept { return groups_.capacity() * sizeof(Group); }

    /// Calls `visit(node, box)` for each box.
    template <class Visit>
    void for_each(Visit visit) const {
        for (std::size_t index = 0; index < size_; ++index) {
            const Group& group = groups_[index / bones_in_group];
            const std::size_t lane = index % bones_in_group;
            const glm::vec3 centre{group.centre[0][lane], group.centre[1][lane], group.centre[2][lane]};
            const glm::vec3 half{group.half[0][lane], group.half[1][lane], group.half[2][lane]};
            visit(group.nodes[lane], Bounds{centre - half, centre + half});
        }
    }

    /// Around every `outer * pose[node] * box` that is finite.
    Bounds around(const Transform& outer, std::span<const Transform> pose) const noexcept;

private:
    struct alignas(16) Group {
        std::uint32_t nodes[bones_in_group];
        float centre[3][bones_in_group], half[3][bones_in_group];  ///< By axis.
    };

    std::vector<Group> groups_;
    std::size_t size_ = 0;
};

}  // namespace mdlrt::detail
