// The half of an instance that is the same for every format. It is also all there is of a nested instance, one that a
// model brings with it and no host sees. frame.cpp, playing.cpp, reach.cpp and saving.cpp each have one group of its
// calls.
#pragma once

#include "draw/replaced_materials.hpp"
#include "instance/actor.hpp"
#include "instance/node_overrides.hpp"
#include "playback/layer_stack.hpp"

namespace mdlrt::detail {

/// Keeps the product of several carriers' tints far from infinity.
inline constexpr float brightest_tint = 1e3F;

/// Throws an `Error` if the options cannot be played.
void check(const PlayOptions& options);

struct Attachment {
    Hook hook;
    std::unique_ptr<Instance> instance;
    Transform offset;

    [[nodiscard]] InstanceState& state() const noexcept;
};

/// Stays at one address for the life of its instance. Its maker gives it an actor.
struct InstanceState {
    InstanceState(ModelRef of, const InstanceOptions& chosen);

    static InstanceState& of(Instance& instance) noexcept { return *instance.state_; }
    /// For a maker that has given `state` its actor.
    static Instance adopt(std::unique_ptr<InstanceState> state) noexcept { return Instance{std::move(state)}; }

    // A frame. These mean what `Instance` says, and take in the attachments.
    void advance(float seconds);
    void evaluate(const Environment& environment);
    /// Under a carrier of that opacity.
    void collect(const Camera& camera, DrawList& list, float carrier_alpha);
    /// For a `DrawContext`.
    [[nodiscard]] const ReplacedMaterials* materials_if_replaced() const noexcept {
        return replaced_materials.empty() ? nullptr : &replaced_materials;
    }
    [[nodiscard]] Bounds bounds() const noexcept;
    /// Of the sphere about its origin that it cannot leave, at that scale. May be infinite or NaN.
    [[nodiscard]] float radius(float scale);
    /// Sets `world` alone, for an instance that is about to be evaluated.
    void place(const Transform& model_to_world) noexcept;
    /// Brings all that hangs on `world` up to date with it.
    void follow() noexcept;
    /// `follow` must come after.
    void teleport(const Transform& model_to_world) noexcept;
    /// Moves those of the chosen lights that are among `moved`.
    void follow_lights(std::span<const Light> moved) noexcept;
    [[nodiscard]] Transform place_of(const Attachment& attachment) const noexcept;
    /// `environment` with this instance's lights added, for what it carries. Valid until the next call.
    [[nodiscard]] Environment surroundings_of_children(const Environment& environment);

    // Playing. Those that are not `noexcept` may throw an `Error`. Each is passed on to the heads.
    /// Binds a clip unless it is in the cache.
    ReadyClip& ready(std::size_t clip);
    /// `id` is for the layer, unless it is 0.
    Result<void> play(std::string_view name, const PlayOptions& playing, LayerId id = 0);
    LayerId start(std::size_t clip, const PlayOptions& playing, LayerId id = 0);
    void stop(std::string_view name, bool fade) noexcept;
    void seek(float seconds) noexcept;
    void set_speed(float speed) noexcept;
    LayerId write_layer(const Layer& layer);
    void write_layers(std::span<const Layer> table, Move move, LayerId scope = 0);
    bool remove_layer(LayerId id, bool fade) noexcept;
    bool seek_layer(LayerId id, float seconds) noexcept;
    /// Makes a head play what this table says, where it has the clips.
    void mirror_layers(InstanceState& head, std::span<const Layer> table, Move move);
    [[nodiscard]] std::span<const Layer> list_layers() const;
    [[nodiscard]] std::optional<Playback> playback() const noexcept;
    /// The layers, for a change other than a step.
    LayerStack& changed_layers() noexcept;
    /// Lets go of the clips that nothing needs, all but `kept` of them.
    void trim_clips(std::size_t kept = ClipCache::spare_clips) noexcept;

    /// Saves or restores this instance and its attachments.
    void transfer(StateStream& stream);

    ModelRef model;
    InstanceOptions options;

    Transform world;  ///< Always sound.
    float own_alpha = 1.0F;
    float alpha = 1.0F;  ///< Times the carriers'; valid during `collect`.
    glm::vec3 tint{1.0F};
    TextureRef texture;
    TextureRef environment_map;
    ReplacedMaterials replaced_materials;
    std::vector<bool> hidden;  ///< By node.
    NodeOverrides overrides;
    std::optional<std::int32_t> forced_lod;
    std::int32_t lod = 0;

    ClipCache clips;
    LayerStack layers{clips};
    float unevaluated_seconds = 0.0F;  ///< Advanced since the last evaluation.
    std::vector<Event> events;
    std::uint32_t events_reserved_at = 0;  ///< The layers' revision.

    std::vector<Light> lights;  ///< Its own in rising order of id, and then its attachments'.
    LightChoice light_choice;
    std::vector<AmbientCube> ambient_cube;  ///< The last environment's, or none. It takes no room until there is one.

    std::optional<Reach> own_reach;  ///< Empty until it is asked for, and after any change but the layers'.
    std::uint64_t reach_is_for = 0;  ///< A hash of the layers' clips.

    std::unique_ptr<Actor> actor;
    std::vector<Attachment> attachments;

    // Kept so that a warm frame allocates nothing.
    std::vector<Light> lights_for_children;
    std::vector<Layer> layers_for_head;
    mutable std::vector<Layer> listed_layers;
    mutable std::optional<std::uint64_t> model_fingerprint;
};

inline InstanceState& Attachment::state() const noexcept {
    return InstanceState::of(*instance);
}

}  // namespace mdlrt::detail
