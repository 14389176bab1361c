// One node turned towards a point, on top of whatever plays.
#pragma once

#include "base/state_stream.hpp"

#include <mdlrt/engine/odyssey/controls.hpp>

namespace mdlrt::odyssey::runtime {

class Look {
public:
    /// A target that is not finite lets go, as `let_go` does.
    void aim(std::size_t node, const LookAt& look) noexcept;
    void let_go() noexcept { held_ = false; }

    /// Of the base model.
    std::size_t node() const noexcept { return node_; }
    /// Whether it turns the node at all.
    bool shows() const noexcept { return weight_ > 0.0F; }
    /// Turns towards the target while that is in range, and otherwise back. `pose` is in model space.
    void advance(double seconds, std::span<const Transform> pose, const Transform& world) noexcept;
    /// What becomes of the node's `local` orientation. `parent` is in model space.
    glm::quat turned(const Transform& local, const Transform& parent, const Transform& world) const noexcept;

    void transfer(detail::StateStream& stream, std::size_t node_count);

private:
    std::size_t node_ = 0;
    glm::vec3 target_{0.0F};
    float max_yaw_ = 0.0F, max_pitch_ = 0.0F;
    float seconds_ = 0.0F;
    float range_ = 0.0F;
    float weight_ = 0.0F;
    bool held_ = false;
};

}  // namespace mdlrt::odyssey::runtime
