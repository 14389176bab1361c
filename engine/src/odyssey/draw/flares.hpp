// The lens flare of one light.
#pragma once

#include "base/state_stream.hpp"
#include "odyssey/model/materials.hpp"

#include <mdlrt/engine/camera.hpp>
#include <mdlrt/engine/draw_list.hpp>

namespace mdlrt::odyssey::runtime {

class Flare {
public:
    /// `textures` must outlive the flare.
    Flare(const LightNode& light, std::span<const SharedTexture> textures) noexcept
        : light_(&light), textures_(textures) {}

    /// Fades in while the way to the light, from the camera that it was last collected for, is clear.
    void update(float seconds, const glm::vec3& position, const Environment& environment);
    void collect(const Camera& camera, const glm::vec3& position, const glm::vec3& colour, DrawList& list);
    void transfer(detail::StateStream& stream);

private:
    struct State {
        std::optional<glm::vec3> eye;  ///< The camera that it was last collected for.
        float fade = 0.0F;             ///< From 0, unseen, to 1.
    };

    const LightNode* light_;
    std::span<const SharedTexture> textures_;
    State state_;
};

}  // namespace mdlrt::odyssey::runtime
