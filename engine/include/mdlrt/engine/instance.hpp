/// One animated copy of a model. It owns all that changes, and its attachments, and keeps its model alive.
/// One thread at a time may use an instance; different instances update in parallel, with no lock.
/// Making an instance, `play` and `attach` do all the reading and binding. `update` never reads a file and, like
/// `collect`, allocates nothing once warm. Views are valid until the next call that is not const.
#pragma once

#include <mdlrt/engine/camera.hpp>
#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/engine/model.hpp>

namespace mdlrt {

struct InstanceOptions {
    std::uint64_t seed = 1;  ///< Of every random draw.
};

struct PlayOptions {
    std::optional<bool> loop;  ///< By default, as `ClipInfo::loops`.
    float speed = 1.0F;        ///< Negative plays backwards from the end.
    float start = 0.0F;        ///< Seconds into the clip.
    bool transition = true;    ///< Ease in from the present pose.
    bool overlay = false;      ///< Play on top of what is playing, rather than in its place.
    bool queue = false;        ///< Wait until the clip that is playing reaches its end.
    bool restart = false;      ///< Start afresh even if this clip is playing; otherwise it keeps its time.
    bool synchronise = false;  ///< Take over the time of the clip that is playing.
};

struct Playback {
    std::string_view clip;
    float time = 0.0F;  ///< Seconds.
    float duration = 0.0F;
    float speed = 1.0F;
    bool finished = false;  ///< It does not loop, and has reached its end.
    bool loops = true;
};

struct Event {
    enum class Kind {
        marker,  ///< One of the clip's own events; the other kinds have no name.
        started,
        looped,
        finished,
    };
    Kind kind = Kind::marker;
    std::string_view clip;
    std::string_view name;
    std::string_view options;  ///< Source only, like the number of an event that has no name.
    int number = 0;
};

/// The base of `odyssey::Controls` and `source::Controls`, which hold what only one format has.
class MDLRT_API Controls {
public:
    virtual ~Controls() = default;
};

class Instance {
public:
    /// In the rest pose. Whatever is missing (a texture, a referenced model) is a warning and a fallback.
    explicit Instance(ModelRef model, const InstanceOptions& options = {});
    /// An instance that was moved from can only be assigned to or destroyed.
    Instance(Instance&& other) noexcept;
    Instance& operator=(Instance&& other) noexcept;
    ~Instance();

    [[nodiscard]] const ModelRef& model() const noexcept;
    /// This instance as `odyssey::Controls` or `source::Controls`; null if it is of the other format.
    template <class FormatControls>
    [[nodiscard]] FormatControls* as() noexcept {
        if constexpr (std::is_base_of_v<FormatControls, Controls>)
            return &controls();
        else
            return model()->format() == FormatControls::own_format ? static_cast<FormatControls*>(&controls())
                                                                   : nullptr;
    }
    template <class FormatControls>
    [[nodiscard]] const FormatControls* as() const noexcept {
        return const_cast<Instance*>(this)->as<FormatControls>();
    }

    /// Starts a clip. For an unknown name Odyssey plays `default`, with a warning, and Source tries it as an
    /// activity. On failure, what was playing plays on.
    [[nodiscard]] Result<void> play(std::string_view clip, const PlayOptions& options = {});
    /// Ends that clip or, with an empty name, all clips.
    void stop(std::string_view clip = {}, bool fade = true) noexcept;
    /// Moves the main clip to that time, firing no events. The pose follows at the next `update`.
    void seek(float seconds) noexcept;
    /// Of the main clip: not an overlay, nor one that is fading out or queued.
    [[nodiscard]] std::optional<Playback> playback() const noexcept;

    /// Advances and poses this instance and its attachments. A step that is negative or not finite counts as 0.
    void update(float seconds, const Environment& environment = {});
    /// Picks the level of detail, and appends this instance and its attachments.
    void collect(const Camera& camera, DrawList& list);

    /// Each node's transform in model space.
    [[nodiscard]] std::span<const Transform> pose() const noexcept;
    /// What the last `update` passed, in order. Valid until the next, so a host may `play` in answer to one.
    [[nodiscard]] std::span<const Event> events() const noexcept;
    /// The lights of this instance and its attachments, for other instances' `Environment`.
    [[nodiscard]] std::span<const Light> lights() const noexcept;
    /// In world space, as posed, with attachments.
    [[nodiscard]] Bounds bounds() const noexcept;
    /// The nearest hit on Odyssey's meshes or Source's hitboxes, without attachments. A walkmesh face or a hitbox
    /// counts only if the bit of its `Hit::surface` is set.
    [[nodiscard]] std::optional<Hit> intersect(const Segment& segment, std::uint32_t surfaces = ~0U) const noexcept;

    [[nodiscard]] const Transform& transform() const noexcept;
    void set_transform(const Transform& model_to_world) noexcept;
    /// Multiplies the opacity of this instance and its attachments.
    void set_alpha(float alpha) noexcept;
    /// Replace every mesh's base texture, or environment map; null restores the model's own.
    void set_texture(TextureRef texture) noexcept;
    void set_environment_map(TextureRef texture) noexcept;
    /// Odyssey: hides what the node itself draws, not its children. Ignores an index out of range, as does the next.
    void set_node_visible(std::size_t node, bool visible) noexcept;
    /// From the next `update`, holds a node at a transform relative to its parent, whatever plays.
    void override_node(std::size_t node, const std::optional<Transform>& local);
    /// Forces a level of detail, or the next finer that exists; empty chooses by distance.
    void force_lod(std::optional<int> level) noexcept;
    /// The level that the last `collect` drew.
    [[nodiscard]] int lod() const noexcept;

    /// The world transform of a node or a Source attachment, by name.
    [[nodiscard]] std::optional<Transform> hook(std::string_view name) const noexcept;
    /// Hangs `child` on a hook. On Odyssey's `headhook` it also plays this instance's clips. On Source's `merge`, it
    /// takes this instance's bones by name. The pointer is valid until the child is detached.
    /// On failure `child` is left as it was.
    [[nodiscard]] Result<Instance*> attach(std::string_view hook, Instance&& child);
    /// Hands an attachment back; empty if it is not one of this instance's.
    std::optional<Instance> detach(const Instance* child);

private:
    friend struct detail::InstanceState;
    Controls& controls() noexcept;
    std::unique_ptr<detail::InstanceState> state_;
};

}  // namespace mdlrt
