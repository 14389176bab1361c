/// What only an Odyssey instance can do; reached through `Instance::as<odyssey::Controls>()`.
/// Part of the instance: it lives as long, and one thread at a time may use either. Calls that return a `Result` may
/// read files and allocate, and change nothing if they fail. The others take effect at the next `update` or `collect`.
#pragma once

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/loader/odyssey/lip.hpp>

namespace mdlrt::odyssey {

/// Turns one node towards a point, on top of whatever plays.
struct LookAt {
    glm::vec3 target{0.0F};  ///< In world space.
    std::string_view node = "hturn_g";
    float max_yaw = 1.0471976F;    ///< Radians; 60 degrees.
    float max_pitch = 0.7853982F;  ///< 45 degrees.
    float seconds = 0.25F;         ///< To turn to the target, and back.
    float range = 10.0F;           ///< A target farther than this is let go.
};

/// From the camera to the instance's origin, in metres.
struct LodDistances {
    float middle = 0.0F;  ///< `NAME_x` is drawn beyond this.
    float lowest = 0.0F;  ///< `NAME_z` is drawn beyond this.
};

class MDLRT_API Controls : public mdlrt::Controls {
public:
    static constexpr Format own_format = Format::odyssey;

    /// Moves the mouth through the poses of the clip `talk`, here and on an attached head. Fails if neither has it.
    [[nodiscard]] virtual Result<void> speak(const LipTrack& track) = 0;
    /// Fades the mouth out, as the end of a track does.
    virtual void stop_speaking() noexcept = 0;

    /// Starts or moves a look, here and on an attached head. Returns false if neither has the node.
    virtual bool look_at(const LookAt& look) noexcept = 0;
    virtual void look_away() noexcept = 0;

    /// Makes `play` search that model's chain before this instance's own; empty removes it. Clips that are playing
    /// play on. An add-in's clip has the same `Layer::clip` in every instance that has that add-in.
    /// An attached head takes it too, unless it has another of its own. This is how a body plays a stunt model's clips.
    [[nodiscard]] virtual Result<void> set_add_in(const std::optional<ModelRef>& model) = 0;

    /// Replace every mesh's base texture (with the shading that its TXI asks for), or environment map, by resource
    /// name. An empty name restores the model's own. As in KotOR 2, its meshes textured `P_BaoDur_Arm` keep that.
    [[nodiscard]] virtual Result<void> replace_texture(std::string_view name) = 0;
    [[nodiscard]] virtual Result<void> replace_environment_map(std::string_view name) = 0;

    /// At first 12 r and 30 r, where r is the radius of the model's bounds (at least 0.5) divided by 1.6.
    [[nodiscard]] virtual LodDistances lod_distances() const noexcept = 0;
    virtual void set_lod_distances(const LodDistances& distances) noexcept = 0;
    /// Turns on the game's animation levels: far from this point, nodes deep in the tree keep still. Off when empty.
    virtual void set_animation_focus(const std::optional<glm::vec3>& focus) noexcept = 0;

    /// A room is drawn before other models, and takes only dynamic lights.
    virtual void set_room(bool room) noexcept = 0;

    /// Where point-to-point and lightning emitters aim, in world space; when empty, each at its own reference node.
    virtual void set_emitter_target(const std::optional<Transform>& target) noexcept = 0;
    /// Bursts every `Explosion` emitter, as the event `detonate` does.
    virtual void detonate() noexcept = 0;

    /// The present value of one of a node's controllers beyond its transform, such as `controller::alpha`: one float
    /// or three. Empty if the node has no such controller. Valid until the next call that is not const.
    [[nodiscard]] virtual std::span<const float> value(std::size_t node, std::int32_t controller) const noexcept = 0;
    /// `lens`, moved to look through a camera node or a hook such as `camerahook`. Empty if there is no such node.
    [[nodiscard]] virtual std::optional<Camera> viewpoint(std::string_view node,
                                                          const Camera& lens = {}) const noexcept = 0;
};

}  // namespace mdlrt::odyssey
