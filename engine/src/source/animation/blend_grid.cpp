#include "source/animation/blend_grid.hpp"

#include "source/model/maths.hpp"

#include <glm/trigonometric.hpp>

namespace mdlrt::source::runtime {
namespace {

constexpr float highest_frame_rate = 1e6F;

struct Travel {
    glm::vec3 position{0.0F};
    float yaw = 0.0F;  ///< Degrees.
};

/// Each piece stores the totals at its end, and a speed that changes evenly along it.
Travel travel_within_lap(std::span<const Movement> pieces, float frame) noexcept {
    Travel before;
    float first_frame = 0.0F;
    for (const Movement& piece : pieces) {
        const auto last_frame = static_cast<float>(piece.end_frame);
        if (last_frame >= frame) {
            const float u = remap(frame, first_frame, last_frame);
            const float distance = piece.start_speed * u + (piece.end_speed - piece.start_speed) * u * u / 2;
            return {before.position + piece.direction.get() * distance, before.yaw + (piece.angle - before.yaw) * u};
        }
        before = {piece.position, piece.angle};
        first_frame = last_frame;
    }
    return before;
}

Travel travel_at(const Animation& animation, float cycle) noexcept {
    const auto pieces = animation.movements();
    if (pieces.empty()) return {};
    const float laps = cycle >= 0.0F && cycle <= 1.0F ? 0.0F : std::floor(cycle);
    const Travel part = travel_within_lap(pieces, (cycle - laps) * static_cast<float>(animation.frame_count - 1));
    return {part.position + pieces.back().position.get() * laps, part.yaw + pieces.back().angle * laps};
}

}  // namespace

BlendGrid::BlendGrid(const VirtualModel& model, const Merged<Sequence>& sequence) noexcept
    : model_(&model), sequence_(sequence) {
    if (!sequence.group->animations.empty()) cells_ = sequence->animations();
    for (int axis = 0; axis < 2; ++axis) {
        size_[axis] = sequence->grid_size[axis];
        const bool blends = !empty() && size_[axis] > 1;
        parameters_[axis] = blends ? Group::lookup(sequence.group->parameters, sequence->parameters[axis]) : none;
    }
}

std::size_t BlendGrid::animation(std::size_t place) const noexcept {
    const std::vector<int>& map = sequence_.group->animations;
    const int found = Group::lookup(map, cells_[place]);
    return found != none ? found : map.front();
}

void BlendGrid::locate_on(int axis, float value, Cell& cell) const noexcept {
    const int spans = size_[axis] - 1;
    int& index = cell.index[axis];
    if (const auto keys = sequence_->pose_keys(axis); !keys.empty()) {
        const auto passed = [&](float a, float b) { return b >= a ? value > b : value < b; };
        while (index + 1 < spans && passed(keys[index], keys[index + 1]))
            ++index;
        cell.fraction[axis] = remap(value, keys[index], keys[index + 1]);
    } else {
        const float along =
            static_cast<float>(spans) * remap(value, sequence_->parameter_start[axis], sequence_->parameter_end[axis]);
        index = static_cast<int>(detail::index_from(along, spans));
        cell.fraction[axis] = bounded(along - static_cast<float>(index), 0.0F, 1.0F);
    }
}

const Animation& BlendGrid::corner_record(const Cell& cell, int corner) const noexcept {
    return *model_->animations[animation(place(cell, corner))].record;
}

float BlendGrid::rate(const Cell& cell) const noexcept {
    float rate = 0.0F;
    for (int corner = 0; corner < Cell::corners && !empty(); ++corner) {
        if (cell.weight(corner) <= 0.0F) continue;
        const Animation& record = corner_record(cell, corner);
        if (record.frame_count > 1)
            rate += cell.weight(corner) * bounded(record.fps, 0.0F, highest_frame_rate) /
                    static_cast<float>(record.frame_count - 1);
    }
    return rate;
}

Transform BlendGrid::motion(const Cell& cell, float from, float to) const noexcept {
    Travel sum;
    for (int corner = 0; corner < Cell::corners && !empty(); ++corner) {
        if (cell.weight(corner) <= 0.0F) continue;
        const Animation& record = corner_record(cell, corner);
        if (record.movements.size() == 0) continue;
        const Travel start = travel_at(record, from), end = travel_at(record, to);
        const glm::vec3 step = turn_about(z_axis, -glm::radians(start.yaw)) * (end.position - start.position);
        sum.position += step * cell.weight(corner);
        sum.yaw += (end.yaw - start.yaw) * cell.weight(corner);
    }
    return rigid(finite(sum.position), turn_about(z_axis, glm::radians(finite_or(sum.yaw, 0.0F))));
}

}  // namespace mdlrt::source::runtime
