// Some bones of a local pose in model space, for work that needs a few limbs and not the whole skeleton. Each bone is
// composed once, when it or a bone below it is first asked for. Procedural bones count as ordinary ones.
#pragma once

#include "source/model/skeleton.hpp"
#include "source/model/vector_maths.hpp"

#include <cassert>

namespace mdlrt::source::runtime {

class PartialPose {
public:
    /// Borrows both. Whoever changes a bone of `pose` must then `forget_from` it.
    PartialPose(const Skeleton& skeleton, LocalPose& pose) noexcept : parents_(skeleton.parents()), pose_(pose) {}

    [[nodiscard]] const VectorTransform& operator[](std::size_t bone) noexcept {
        assert(bone < parents_.size());
        if (states_[bone] == State::local) compose(bone);
        return bones_[bone];
    }
    [[nodiscard]] Transform get(std::size_t bone) noexcept { return as_transform((*this)[bone]); }

    /// Moves a bone that has been composed. The other composed bones stay where they are, even those below it.
    void move(std::size_t bone, const VectorTransform& to) noexcept {
        assert(states_[bone] != State::local);
        bones_[bone] = to;
        states_[bone] = State::moved;
        first_moved_ = std::min(first_moved_, bone);
    }
    /// Writes the moves into the local pose.
    void commit() noexcept;
    /// This bone and all later ones, which include those below it, will be composed afresh. No move is pending.
    void forget_from(std::size_t bone) noexcept;

private:
    enum class State : std::uint8_t { local, composed, moved };

    void compose(std::size_t bone) noexcept;

    std::span<const std::int16_t> parents_;
    LocalPose& pose_;
    std::size_t first_moved_ = max_bones;
    std::size_t end_ = 0;  ///< No bone from here on is composed.
    State states_[max_bones] = {};
    VectorTransform bones_[max_bones];  ///< Not initialised, since that would cost more than the work.
};

}  // namespace mdlrt::source::runtime
