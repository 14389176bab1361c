// An instance has two halves: `InstanceState`, the same for every format, and an `Actor`, the format's own.
#pragma once

#include <mdlrt/engine/instance.hpp>

namespace mdlrt::detail {

/// A place to hang an attachment on.
struct Hook {
    std::size_t index = 0;  ///< The actor's own numbering.
    bool mirrors_clips = false;
    bool merges_bones = false;
};

/// Calls mean what `Instance` says, for this instance alone: attachments are handled around them. Steps are finite
/// and not negative. An actor also derives from its format's `Controls`.
class Actor {
public:
    virtual ~Actor() = default;

    virtual Controls& controls() noexcept = 0;

    /// May throw an `Error`.
    virtual Result<void> play(std::string_view clip, const PlayOptions& options) = 0;
    virtual void stop(std::string_view clip, bool fade) noexcept = 0;
    virtual void seek(float seconds) noexcept = 0;
    virtual std::optional<Playback> playback() const noexcept = 0;

    /// Appends to the state's `events` and `lights`, which were cleared.
    virtual void update(float seconds, const Environment& environment) = 0;
    /// Sets the state's `lod`. The state's two textures are already among the list's sources.
    virtual void collect(const Camera& camera, DrawList& list) = 0;

    virtual std::span<const Transform> pose() const noexcept = 0;
    /// In world space.
    virtual Bounds bounds() const noexcept = 0;
    virtual std::optional<Hit> intersect(const Segment& segment, std::uint32_t surfaces) const noexcept = 0;

    virtual std::optional<Hook> find_hook(std::string_view name) const noexcept = 0;
    /// In world space, without scale unless it merges bones.
    virtual Transform hook_transform(const Hook& hook) const noexcept = 0;
    /// Starts copying the carrier's bones at each update or, with null, stops. False if the format cannot.
    virtual bool merge_onto(const InstanceState* carrier) { return carrier == nullptr; }
};

struct Attachment {
    Hook hook;
    std::unique_ptr<Instance> instance;
};

/// Stays at one address for the life of its instance.
struct InstanceState {
    ModelRef model;
    InstanceOptions options;

    Transform world;
    float own_alpha = 1.0F;
    float alpha = 1.0F;  ///< Times the carriers'; valid during `collect`.
    TextureRef texture;
    TextureRef environment_map;
    std::vector<bool> hidden;                         ///< By node.
    std::vector<std::optional<Transform>> overrides;  ///< By node; empty until there is one.
    std::optional<int> forced_lod;

    int lod = 0;
    std::vector<Event> events;
    std::vector<Light> lights;
    std::vector<Light> lights_for_attachments;

    std::unique_ptr<Actor> actor;
    std::vector<Attachment> attachments;

    static InstanceState& of(Instance& instance) noexcept { return *instance.state_; }
    /// `Instance::collect`, under a carrier of that opacity.
    void collect(const Camera& camera, DrawList& list, float carrier_alpha);
};

}  // namespace mdlrt::detail
