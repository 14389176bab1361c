#include "source/model/partial_pose.hpp"

#include <utility>

namespace mdlrt::source::runtime {

void PartialPose::compose(std::size_t bone) noexcept {
    end_ = std::max(end_, bone + 1);
    std::uint8_t path[max_bones];
    static_assert(max_bones - 1 <= UINT8_MAX);
    std::size_t steps = 0;
    int above = static_cast<int>(bone);
    for (; above != none && states_[above] == State::local; above = parents_[above])
        path[steps++] = static_cast<std::uint8_t>(above);

    const auto local = [&](std::size_t next) {
        const glm::vec3 position = pose_.position(next);
        const glm::quat rotation = pose_.rotation(next);
        states_[next] = State::composed;
        return VectorTransform{{position.x, position.y, position.z, 1.0F},
                               {rotation.x, rotation.y, rotation.z, rotation.w}};
    };
    if (above == none) {
        above = path[--steps];
        bones_[above] = local(above);
    }
    for (VectorTransform placed = bones_[above]; steps > 0;) {
        const std::size_t next = path[--steps];
        bones_[next] = placed = detail::concatenate(placed, local(next));
    }
}

void PartialPose::commit() noexcept {
    // Children come first, so that their parents are still marked as moved.
    for (std::size_t bone = end_; bone-- > first_moved_;) {
        if (states_[bone] == State::local) continue;
        const int parent = parents_[bone];
        if (states_[bone] != State::moved && (parent == none || states_[parent] != State::moved)) continue;
        const VectorTransform local = parent == none ? bones_[bone] : relative_to(bones_[parent], bones_[bone]);
        pose_.set_position(bone, as_vec3(local.place));
        pose_.set_rotation(bone, as_quat(local.turn));
        states_[bone] = State::composed;
    }
    first_moved_ = max_bones;
}

void PartialPose::forget_from(std::size_t bone) noexcept {
    assert(first_moved_ == max_bones);
    if (bone < end_) std::fill(states_ + bone, states_ + std::exchange(end_, bone), State::local);
}

}  // namespace mdlrt::source::runtime
