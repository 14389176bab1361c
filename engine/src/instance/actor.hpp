// An instance has two halves: `InstanceState`, the same for every format, and an `Actor`, the format's own.
#pragma once

#include "draw/light_choice.hpp"
#include "draw/reach.hpp"
#include "playback/clip_cache.hpp"

#include <mdlrt/engine/instance.hpp>

namespace mdlrt::detail {

class StateStream;

/// A place to hang an attachment on.
struct Hook {
    std::size_t index = 0;  ///< The actor's own numbering.
    bool mirrors_clips = false;
    bool merges_bones = false;

    bool operator==(const Hook&) const = default;
};

/// Calls mean what `Instance` says, for this instance alone: attachments are handled around them. Steps are finite
/// and not negative. An actor also derives from its format's `Controls`.
class Actor {
public:
    virtual ~Actor() = default;

    virtual Controls& controls() noexcept = 0;

    // Clips. The calls that are not `noexcept` may throw an `Error`.
    /// The number of the clip of exactly that name.
    virtual std::optional<std::size_t> find_clip(std::string_view name) = 0;
    /// What `play` makes of a name, with the game's fallbacks.
    virtual Result<std::size_t> choose_clip(std::string_view name) = 0;
    /// Whether the game takes this name to mean "play nothing".
    virtual bool names_no_clip(std::string_view /*name*/) const noexcept { return false; }
    /// Binds the clip of that number; null if there is none.
    virtual std::unique_ptr<ReadyClip> make_ready(std::size_t clip) = 0;
    /// Whether the actor needs a clip that no layer has.
    virtual bool holds_clip(std::size_t /*clip*/) const noexcept { return false; }
    /// `Instance::stop`, for such a clip.
    virtual void stop_own(std::string_view /*clip*/, bool /*fade*/) noexcept {}
    /// Saves or restores a clip's number, and leaves that clip ready.
    virtual void transfer_clip(StateStream& stream, std::size_t& clip) = 0;

    // For a format whose pose depends on how the layers got to where they are.
    virtual void before_layers_change() noexcept {}
    virtual void before_advance(float /*seconds*/) {}
    virtual void after_advance() noexcept {}

    /// Mixes, poses and simulates. Appends to the state's `lights`, which were cleared.
    virtual void evaluate(float seconds, const Environment& environment) = 0;
    /// The state's `world` has changed: brings along all that is kept in world space, and appends the lights again.
    virtual void follow() noexcept {}
    /// The state's `world` has changed by this much, and no simulation should feel it.
    virtual void teleport(const Transform& old_world_to_new) noexcept = 0;
    /// Where the lights are to be chosen for.
    virtual LightChoice::Subject light_subject() const noexcept = 0;
    /// Returns the level of detail. `lights` and the state's two textures are already in the list.
    virtual int collect(const Camera& camera, Range lights, DrawList& list) = 0;

    virtual std::span<const Transform> pose() const noexcept = 0;
    /// In world space.
    virtual Bounds bounds() const noexcept = 0;
    /// For any times and weights of the clips that it now has.
    virtual Reach reach() = 0;
    virtual std::optional<Hit> intersect(const Segment& segment, std::uint32_t surfaces) const noexcept = 0;

    virtual std::optional<Hook> find_hook(std::string_view name) const noexcept = 0;
    /// In world space, without scale unless it merges bones.
    virtual Transform hook_transform(const Hook& hook) const noexcept = 0;
    /// Starts copying the carrier's bones at each evaluation or, with null, stops. False if the format cannot.
    virtual bool merge_onto(const InstanceState* carrier) { return carrier == nullptr; }

    /// Comes after the state's own values and layers. When it has restored, the pose is valid.
    virtual void transfer(StateStream& stream) = 0;
};

}  // namespace mdlrt::detail
