/// What only a Source instance has. Reach it by `instance.as<source::Controls>()`; it lives as long as the instance,
/// and follows its rules: one thread at a time, and changes show at the next `update`.
/// Names are compared without case. A call that fails changes nothing. Only `intersect_solids` and the calls
/// that start a clip read files.
#pragma once

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/source/model.hpp>

namespace mdlrt::source {

/// The stages of a frame that a host can turn off.
struct Stages {
    bool autoplay = true;
    bool ik = true;
    bool jiggle = true;  ///< Off, jiggle bones are ordinary bones.
};

/// One box or capsule of the chosen hitbox set, as posed.
struct PosedHitbox {
    std::size_t bone = 0;
    int group = 0;
    Bounds box;           ///< In the hitbox's space. For a capsule, the box around it.
    Transform transform;  ///< From that space to the model's: the bone's transform, turned by an angled box's angles.
    float radius = 0.0F;  ///< Above 0 for a capsule, which is every point within this distance of `axis`.
    Segment axis;         ///< In the hitbox's space.
};

class MDLRT_API Controls : public mdlrt::Controls {
public:
    static constexpr Format own_format = Format::source;

    /// In the parameter's own units: wrapped if it loops, then clamped. Fails for an unknown name or a NaN.
    [[nodiscard]] virtual Result<void> set_parameter(std::string_view name, float value) = 0;
    /// By its index in `Model::parameters`, for use each frame. Ignores a NaN, or an index out of range.
    virtual void set_parameter(std::size_t index, float value) noexcept = 0;
    /// The value of each of `Model::parameters`.
    [[nodiscard]] virtual std::span<const float> parameters() const noexcept = 0;
    /// Drives the bone controllers of an input (0 to 3, or 4 for the mouth), in units or degrees. Each starts
    /// at 0. False if no controller has that input.
    virtual bool set_bone_controller(int input, float value) noexcept = 0;

    /// Plays one of an activity's sequences, drawn by their weights from those that match the most `modifiers`.
    [[nodiscard]] virtual Result<void> play_activity(std::string_view activity, const PlayOptions& options = {},
                                                     std::span<const std::string_view> modifiers = {}) = 0;
    /// Plays the sequences that the transition graph puts between the main clip and `clip`, then `clip` itself.
    [[nodiscard]] virtual Result<void> transition_to(std::string_view clip, const PlayOptions& options = {}) = 0;
    /// Sets the weight, from 0 to 1, of a clip that plays as an overlay. False if none of that name does.
    virtual bool set_overlay_weight(std::string_view clip, float weight) noexcept = 0;

    /// How far the main clip carried the model in the last step, in the model's space before it. To follow it:
    /// `instance.set_transform(instance.transform() * controls.root_motion())`.
    [[nodiscard]] virtual Transform root_motion() const noexcept = 0;
    /// Units a second, over a whole cycle of the main clip at its normal speed.
    [[nodiscard]] virtual float ground_speed() const noexcept = 0;

    [[nodiscard]] virtual Stages stages() const noexcept = 0;
    virtual void set_stages(const Stages& stages) noexcept = 0;
    /// Where the attachment IK rules of that name should reach, in world space; empty leaves them as authored.
    virtual void set_ik_target(std::string_view attachment, const std::optional<Transform>& world) = 0;

    /// Chooses the set for `hitboxes` and `Instance::intersect`; at first, set 0. False if there is no such set.
    virtual bool set_hitbox_set(std::size_t set) noexcept = 0;
    /// Writes as many hitboxes as there are or as fit, and returns how many there are.
    virtual std::size_t hitboxes(std::span<PosedHitbox> boxes) const noexcept = 0;

    /// The one number that chooses a model of every body part; at first 0.
    virtual void set_body(int body) noexcept = 0;
    [[nodiscard]] virtual int body() const noexcept = 0;
    /// Chooses one part's model and leaves the others. False if either index is out of range.
    virtual bool set_body_group(std::size_t part, std::size_t model) noexcept = 0;
    /// A family that is out of range is drawn as family 0.
    virtual void set_skin(int family) noexcept = 0;

    /// In the flex controller's own units, clamped to its range. Fails for an unknown name or a NaN.
    [[nodiscard]] virtual Result<void> set_flex(std::string_view name, float value) = 0;
    /// By its index in `Header::flex_controllers`. Ignores a NaN, or an index out of range.
    virtual void set_flex(std::size_t index, float value) noexcept = 0;
    /// What the eyes look at, in world space; empty looks straight ahead.
    virtual void set_eye_target(const std::optional<glm::vec3>& world) noexcept = 0;

    /// The value of a bone controller input, in units or degrees. Empty if no controller has that input.
    [[nodiscard]] virtual std::optional<float> bone_controller(int input) const noexcept = 0;
    [[nodiscard]] virtual int skin() const noexcept = 0;
    /// The value of each of `Header::flex_controllers`.
    [[nodiscard]] virtual std::span<const float> flexes() const noexcept = 0;
    /// What the flex rules make of those and of the present pose, for each of `Header::flex_weights`, before the
    /// eyelids follow the gaze. Valid until the next call that is not const.
    [[nodiscard]] virtual std::span<const float> flex_weights() = 0;

    /// As `Instance::intersect`, for a box on the world's axes whose centre moves along `path`. The hit's point is
    /// where that centre stops. A hitbox that it overlaps from the start is hit at once.
    [[nodiscard]] virtual std::optional<Hit> sweep_hitboxes(const Segment& path, const glm::vec3& half_size,
                                                            std::uint32_t groups = ~0U) const noexcept = 0;
    /// The nearest of `Model::collision`'s solids, as posed, that a segment in world space enters or starts inside.
    /// The hit's `element` is the solid, and its `node` the solid's bone. Reads the .phy if nothing has yet.
    [[nodiscard]] virtual std::optional<Hit> intersect_solids(const Segment& segment) const = 0;

    /// Gives the result of the material proxies of that name, which would read the game's state: "BurnLevel" or
    /// "ItemTintColor", say, or one that the library does not know. A proxy that gives one number takes the first.
    /// Empty restores the value at rest. Ignores a value that is not finite. The proxies' time is `Instance::clock`.
    virtual void set_game_value(std::string_view proxy, const std::optional<glm::vec3>& value) = 0;
};

}  // namespace mdlrt::source
