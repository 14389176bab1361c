/// One animated copy of a model. It owns all that changes, and its attachments, and keeps its model alive.
/// One thread at a time may use an instance; different instances update in parallel, with no lock.
/// Making an instance, `attach`, `restore` and the calls that start a clip do all the reading and binding. A frame
/// (`update` and `collect`) never reads a file, and allocates nothing once warm. A call that fails changes nothing.
/// Views are valid until the next call that is not const.
#pragma once

#include <mdlrt/engine/camera.hpp>
#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/engine/layer.hpp>
#include <mdlrt/engine/model.hpp>

namespace mdlrt {

struct InstanceOptions {
    std::uint64_t seed = 1;  ///< Of every random draw.
    /// Source: start each pose parameter at 0 or the nearest value in its range, as a game does, rather than at
    /// `ParameterInfo::initial`, as a viewer does.
    bool parameters_at_zero = false;
};

/// How `Instance::override_node` uses its transform.
struct OverrideOptions {
    enum class Space : std::uint8_t {
        local,  ///< The node's parent's.
        model,
        world,
    };
    Space space = Space::local;
    float weight = 1.0F;  ///< From 0, which leaves the node as animated, to 1.
    /// Moves, turns and scales the animated node by the transform, about its own origin and along the space's axes,
    /// rather than putting it there.
    bool additive = false;
    /// Whether the position, the orientation and the scale are used. One that is not stays as it is animated.
    bool moves = true, turns = true, scales = true;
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

    // Playing clips. An attachment on Odyssey's `headhook` follows all of these calls, and those on layers.

    /// Starts a clip. For an unknown name Odyssey plays `default`, with a warning, and Source tries it as an
    /// activity; if the model lacks that too, it fails. A new main clip empties the queue for its place, unless it is
    /// queued itself.
    [[nodiscard]] Result<void> play(std::string_view clip, const PlayOptions& options = {});
    /// Ends that clip or, with an empty name, all clips, queued ones too. They fire no more events.
    void stop(std::string_view clip = {}, bool fade = true) noexcept;
    /// Moves the main clip to that time, firing no events. The pose follows at the next `update`.
    void seek(float seconds) noexcept;
    /// Changes the main clip's speed, and nothing else. Ignores a speed that is not finite.
    void set_speed(float speed) noexcept;
    /// Of the main clip: not an overlay, nor one that is fading out or queued.
    [[nodiscard]] std::optional<Playback> playback() const noexcept;

    // Layers, for a host that owns its animation state. `play` makes layers too. Writing one allocates nothing if its
    // clip is playing or has played lately. It fails for a clip that does not exist or cannot be bound, a number that
    // is not finite, or more than 1,024 layers and queued clips.

    /// Every layer from the bottom up: the outgoing ones, the main one, the overlays. Queued clips are not layers yet.
    /// Valid until the next call of `layers`, so a host may write layers while it reads them.
    [[nodiscard]] std::span<const Layer> layers() const;
    [[nodiscard]] std::optional<Layer> layer(LayerId id) const noexcept;
    /// Rewrites the layer of that id or, if there is none, adds one. Returns the id, which is chosen if it was 0.
    /// A change of cycle is a jump, and fires nothing. A new layer, or a new clip in one, fires `started` and the
    /// markers at exactly its cycle in the next step. A new main layer takes the old one's place at once, and
    /// empties the queue for that place.
    [[nodiscard]] Result<LayerId> set_layer(const Layer& layer);
    /// Writes a whole table as `set_layer` does, and removes the layers that it lacks. Each row needs an id of its own.
    /// Removing a layer that is not already fading out empties the queue.
    [[nodiscard]] Result<void> set_layers(std::span<const Layer> table);
    /// Like `stop` and `seek`, for one layer. False if there is no such layer.
    bool remove_layer(LayerId id, bool fade = true) noexcept;
    bool seek_layer(LayerId id, float seconds) noexcept;

    /// Seconds that have been advanced. It drives Source's autoplay, real-time sequences and material proxies, and
    /// Odyssey's flipbooks.
    [[nodiscard]] double clock() const noexcept;
    /// Sets the attachments' clocks too. Ignores a time that is not finite.
    void set_clock(double seconds) noexcept;
    /// Holds the layers, their fades and the clock still, here and in the attachments. Springs and particles go on,
    /// and a cycle that the host gives still moves its layer.
    void set_paused(bool paused) noexcept;
    [[nodiscard]] bool paused() const noexcept;

    // A frame, for this instance and its attachments. A step that is negative or not finite counts as 0.

    /// `advance`, and then `evaluate`.
    void update(float seconds, const Environment& environment = {});
    /// Moves the layers and the clock on, and gives the step's events and root motion. Computes no pose.
    void advance(float seconds);
    /// A step in which the host says where the layers get to. The table is written as by `set_layers`, but each layer
    /// plays on to its new cycle (a new layer, from its start), in the direction of its speed, with the events and the
    /// root motion on the way. A loop goes round as often as comes nearest to what its speed gives in that time. A
    /// cycle that has slipped back (by up to half a lap, or by up to a tenth through the start) is a jump.
    [[nodiscard]] Result<void> advance(float seconds, std::span<const Layer> table);
    /// Poses the instance where it now stands, and runs its springs, cloth, particles and lights for the time that has
    /// been advanced since the last evaluation.
    void evaluate(const Environment& environment = {});
    /// Picks the level of detail, and appends this instance and its attachments.
    void collect(const Camera& camera, DrawList& list);

    /// Each node's transform in model space.
    [[nodiscard]] std::span<const Transform> pose() const noexcept;
    /// What the last `update` or `advance` passed, in order of time. Valid until the next one or a `restore`, whatever
    /// else is called, so a host may `play` in answer to an event.
    [[nodiscard]] std::span<const Event> events() const noexcept;
    /// The lights of this instance and its attachments, for other instances' `Environment`.
    [[nodiscard]] std::span<const Light> lights() const noexcept;
    /// In world space, as posed, with attachments.
    [[nodiscard]] Bounds bounds() const noexcept;
    /// A box in world space that holds all that this instance and its attachments can draw, whatever times and
    /// weights its present clips have. It needs no pose, so a host can `advance`, test it with `Camera::sees`, and skip
    /// `evaluate` and `collect` for what is out of view. It is about three times as wide as `bounds`, and fills the
    /// world for a model with particles or flares. It costs little, and allocates nothing, except after a change of
    /// clips.
    [[nodiscard]] Bounds reach();
    /// The nearest hit on Odyssey's meshes or Source's hitboxes, without attachments. A walkmesh face or a hitbox
    /// counts only if the bit of its `Hit::surface` is set.
    [[nodiscard]] std::optional<Hit> intersect(const Segment& segment, std::uint32_t surfaces = ~0U) const noexcept;

    [[nodiscard]] const Transform& transform() const noexcept;
    /// Attachments, lights, `hook`, `bounds` and `collect` follow at once. Springs, cloth and planted feet feel the
    /// move at the next evaluation. A transform that is not finite counts as the identity.
    void set_transform(const Transform& model_to_world) noexcept;
    /// The same, but springs, cloth, trails and planted feet are carried along and feel nothing.
    void teleport(const Transform& model_to_world) noexcept;
    /// Multiplies the opacity of this instance and its attachments.
    void set_alpha(float alpha) noexcept;
    /// Multiplies the red, green and blue of `Material::colour` in all that this instance and its attachments draw but
    /// their flares. Each is clamped to between 0 and 1,000.
    void set_tint(const glm::vec3& tint) noexcept;
    /// Replace every mesh's base texture, or environment map; null restores the model's own.
    void set_texture(TextureRef texture) noexcept;
    void set_environment_map(TextureRef texture) noexcept;
    /// Draws with these terms in place of one of `read_materials`; empty restores it. The two calls above leave it
    /// alone, but it takes the tint and the alpha, a node's too. Odyssey's LOD variants match it by the node's name.
    /// The instance keeps alive each of its textures that a `TextureRef` owns; any other must outlast its use.
    /// It copies `Material::extra`.
    void replace_material(std::size_t material, const std::optional<Material>& terms);
    /// Odyssey: hides what the node itself draws, not its children. Ignores an index out of range, as does the next.
    void set_node_visible(std::size_t node, bool visible) noexcept;
    /// From the next `update`, holds a node at a transform relative to its parent, whatever plays.
    /// Empty lets the node go.
    void override_node(std::size_t node, const std::optional<Transform>& local);
    /// The same in any space, by any weight. It applies after all else that moves the node or its ancestors, so one
    /// evaluation makes it exact; the node's descendants follow. A node has one override at a time.
    void override_node(std::size_t node, const Transform& transform, const OverrideOptions& options);
    /// Forces a level of detail, or the next finer that exists; empty chooses by distance.
    void force_lod(std::optional<int> level) noexcept;
    /// The level that the last `collect` drew.
    [[nodiscard]] int lod() const noexcept;

    /// The place and orientation in the world of a node or a Source attachment, by name. Its scale is always 1.
    [[nodiscard]] std::optional<Transform> hook(std::string_view name) const noexcept;
    /// Hangs `child` on a hook. On Odyssey's `headhook` it also plays this instance's clips. On Source's `merge`, it
    /// takes this instance's bones by name. The pointer is valid until the child is detached.
    /// On failure `child` is left as it was.
    [[nodiscard]] Result<Instance*> attach(std::string_view hook, Instance&& child);
    /// Hands an attachment back; empty if it is not one of this instance's.
    std::optional<Instance> detach(const Instance* child);
    /// The first attachment on that hook, or null.
    [[nodiscard]] Instance* attached(std::string_view hook) noexcept;
    /// Places and scales an attachment in its hook's space, at once. Only a merged attachment takes its carrier's scale
    /// by itself. False if it is not one of this instance's.
    bool set_attachment_offset(const Instance* child, const Transform& offset) noexcept;

    /// Replaces `bytes` with all that decides the coming poses, events and effects of this instance and its
    /// attachments. They hold no address, and every later release restores them on every platform. Textures and
    /// materials that the host gave are not among them. Allocates nothing if `bytes` has the room.
    void save(std::vector<std::byte>& bytes) const;
    /// Takes over a saved state, pose included, and empties `events`. The instance must be of the same model, with the
    /// same models attached in the same order; otherwise the error is `ErrorCode::mismatch`. Damaged bytes are refused.
    [[nodiscard]] Result<void> restore(std::span<const std::byte> bytes);

private:
    friend struct detail::InstanceState;
    explicit Instance(std::unique_ptr<detail::InstanceState> state) noexcept;
    Controls& controls() noexcept;
    std::unique_ptr<detail::InstanceState> state_;
};

}  // namespace mdlrt
