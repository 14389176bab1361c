// Where the pose parameters put a sequence in its grid of animations, and the timing and movement that follow.
// Reads only records that loading has checked, so it needs no binding.
#pragma once

#include "source/model/virtual_model.hpp"

#include <array>

namespace mdlrt::source::runtime {

/// One cell of the grid, and a point within it.
struct Cell {
    static constexpr int corners = 4;

    int index[2] = {0, 0};
    float fraction[2] = {0.0F, 0.0F};

    /// Corners are numbered x + 2y.
    [[nodiscard]] float weight(int corner) const noexcept {
        return (corner & 1 ? fraction[0] : 1.0F - fraction[0]) * (corner & 2 ? fraction[1] : 1.0F - fraction[1]);
    }
};

class BlendGrid {
public:
    BlendGrid(const VirtualModel& model, const Merged<Sequence>& sequence) noexcept;

    /// A forward declaration that nothing filled has no animations.
    [[nodiscard]] bool empty() const noexcept { return cells_.empty(); }
    [[nodiscard]] std::size_t size() const noexcept { return cells_.size(); }
    /// The merged number of the animation at a place in the grid.
    [[nodiscard]] std::size_t animation(std::size_t place) const noexcept;

    /// `parameters` gives a value for the index of each of the model's.
    template <class Values>
    [[nodiscard]] Cell locate(const Values& parameters) const noexcept {
        Cell cell;
        for (int axis = 0; axis < 2; ++axis) {
            if (parameters_[axis] != none) locate_on(axis, parameters[parameters_[axis]], cell);
        }
        return cell;
    }
    /// The grid is not empty.
    [[nodiscard]] std::size_t place(const Cell& cell, int corner) const noexcept {
        return static_cast<std::size_t>(std::min(cell.index[1] + corner / 2, size_[1] - 1)) * size_[0] +
               std::min(cell.index[0] + corner % 2, size_[0] - 1);
    }

    /// Cycles a second; 0 for a still.
    [[nodiscard]] float rate(const Cell& cell) const noexcept;
    /// How the model moves from one cycle to another, which may be laps away, as seen from where it starts.
    [[nodiscard]] Transform motion(const Cell& cell, float from, float to) const noexcept;

private:
    void locate_on(int axis, float value, Cell& cell) const noexcept;
    const Animation& corner_record(const Cell& cell, int corner) const noexcept;

    const VirtualModel* model_;
    Merged<Sequence> sequence_;
    std::span<const I16> cells_;
    int size_[2];
    int parameters_[2];
};

/// Seconds for one cycle; 0 for a still.
inline float duration_at(float rate) noexcept {
    constexpr float slowest = 1e-9F;
    return rate > slowest ? 1.0F / rate : 0.0F;
}

}  // namespace mdlrt::source::runtime
