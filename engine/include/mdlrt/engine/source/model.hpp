/// A Source model, with its includes merged. Reach it by `model->as<source::Model>()`.
/// Like every model it is shared and read-only: each call is safe from any thread, and views live as long as it does.
/// Names are compared without case. Hitboxes, flex controllers, body parts and key-values are in `image().header()`.
#pragma once

#include <mdlrt/engine/model.hpp>
#include <mdlrt/engine/source/collision.hpp>
#include <mdlrt/loader/source/image.hpp>

namespace mdlrt::source {

/// A pose parameter or a flex controller, in its own units.
struct Setting {
    std::string_view name;
    float value = 0.0F;
};

/// A pose parameter, with the range that all the files together give it.
struct ParameterInfo {
    std::string_view name;
    float start = 0.0F;
    float end = 0.0F;
    float loop = 0.0F;     ///< The period by which a value wraps; 0 for none.
    float initial = 0.0F;  ///< 0 if that is inside the range, otherwise its middle.
};

struct AttachmentInfo {
    std::string_view name;
    std::size_t bone = 0;
    Transform local;
    bool world_aligned = false;  ///< It takes its position from the bone, but never turns.
};

/// Sequences that can stand in for each other.
struct ActivityInfo {
    std::string_view name;
    std::vector<std::size_t> clips;
};

/// How a sequence runs at some pose parameters.
struct ClipMotion {
    float duration = 0.0F;      ///< Seconds for one cycle; 0 for a still.
    Transform travel;           ///< As `Controls::root_motion`: in the model's space at the start.
    float ground_speed = 0.0F;  ///< Units a second, over a whole cycle.
};

class MDLRT_API Model : public mdlrt::Model {
public:
    static constexpr Format own_format = Format::source;

    using mdlrt::Model::bind;
    using mdlrt::Model::skin;

    /// The model's own files, without its includes.
    [[nodiscard]] virtual const Image& image() const noexcept = 0;

    [[nodiscard]] virtual std::span<const ParameterInfo> parameters() const noexcept = 0;
    [[nodiscard]] virtual std::span<const AttachmentInfo> attachments() const noexcept = 0;
    [[nodiscard]] virtual std::span<const ActivityInfo> activities() const noexcept = 0;
    /// The record of one of `clips()`, or null. Its numbers refer to the file that holds it.
    [[nodiscard]] virtual const Sequence* sequence(std::size_t clip) const noexcept = 0;

    /// Like `bind(clip)`, with pose parameters; the others keep their initial values. An unknown one is an error.
    /// The sampler applies autolayers and procedural bones, but no autoplay, bone controller, IK or jiggle.
    [[nodiscard]] virtual Result<std::unique_ptr<Sampler>> bind(std::string_view clip,
                                                                std::span<const Setting> parameters) const = 0;
    /// Like `skin(mesh, pose, positions)`, with flex controllers; the others are neutral, and with none at all no
    /// flex applies. Fails, writing nothing, for an unknown controller or mesh, or a span that is too short.
    [[nodiscard]] virtual Result<void> skin(std::size_t mesh, std::span<const Transform> pose,
                                            std::span<const Setting> flexes, std::span<glm::vec3> positions) const = 0;

    /// One of `clips()` at the values of `parameters()`, by index, each wrapped and clamped to its range; one that is
    /// left out or NaN has its initial value. `travel` is from one cycle to another, which may be earlier or laps away.
    /// A clip out of range gives zeros. Binds nothing, reads no file and never allocates.
    [[nodiscard]] virtual ClipMotion clip_motion(std::size_t clip, std::span<const float> parameters = {},
                                                 float from = 0.0F, float to = 1.0F) const noexcept = 0;
    /// One of an activity's `clips()`, from those that match the most `modifiers`: drawn by their weights with a
    /// `seed`, and the first of the heaviest without. Empty if there is no such activity.
    [[nodiscard]] virtual std::optional<std::size_t>
    choose_clip(std::string_view activity, std::span<const std::string_view> modifiers = {},
                std::optional<std::uint64_t> seed = {}) const noexcept = 0;

    /// Reads the .phy on the first call, and remembers the outcome. Null if there is no such file. A damaged or unknown
    /// one is an error, and that first call also warns "bad-phy".
    [[nodiscard]] virtual Result<const Collision*> collision() const = 0;
};

}  // namespace mdlrt::source
