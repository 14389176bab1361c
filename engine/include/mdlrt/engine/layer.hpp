/// What an instance plays, and what it reports while playing. Plain values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mdlrt {

/// Names a layer within its instance. Never 0. The library chooses ids from 65,536 up, and leaves the rest to the host.
/// An attached head's copy of a layer has the same id with the top bit set.
using LayerId = std::uint32_t;

/// One clip as it plays: numbers alone, so that a table of layers can be stored, sent and written back.
struct Layer {
    enum class Role : std::uint8_t {
        overlay,     ///< Plays on top of the main layer.
        main_layer,  ///< There is at most one. It gives the root motion, and is what `Instance::play` replaces.
        outgoing,    ///< Was the main layer, and lasts until the cross-fade is over.
    };
    /// What happens when the cycle reaches the end.
    enum class Ending : std::uint8_t {
        loop,
        hold,  ///< The last frame stays.
        end,   ///< The layer fades out over the clip's own fade time, and is removed.
    };

    LayerId id = 0;
    std::size_t clip = 0;  ///< An index into `Model::clips` or, far above those, a clip of an Odyssey add-in.
    float cycle = 0.0F;    ///< From 0 at the clip's start to 1 at its end. Beyond, it wraps in a loop or is clamped.
    float weight = 1.0F;   ///< From 0 to 1.
    float speed = 1.0F;    ///< Negative plays backwards, and 0 stands still.
    int order = 0;         ///< An overlay lies over those of a lower order, and over earlier ones of its own.
    Ending ending = Ending::loop;
    Role role = Role::overlay;
    float presence = 1.0F;  ///< How far it has faded in, from 0 to 1. Scales the weight, along the game's own curve.
    /// The change in `presence` each second. While this is negative the layer fires no events, and at 0 it is removed.
    float fade = 0.0F;
    float duration = 0.0F;  ///< Seconds for one cycle at the present pose parameters. Reported, and never read.
};

struct PlayOptions {
    std::optional<bool> loop;  ///< By default, as `ClipInfo::loops`. Otherwise a main clip holds and an overlay ends.
    float speed = 1.0F;        ///< Negative plays backwards.
    float start = 0.0F;        ///< Seconds from the clip's beginning. Backwards, 0 stands for its end.
    bool transition = true;    ///< Ease in from the present pose.
    bool overlay = false;      ///< Play on top of what is playing, rather than in its place.
    /// Wait until the clip before it, playing or queued, reaches its end or the end of its lap, or is stopped. Before
    /// an overlay comes the topmost overlay or, if there is none, the last in line for the main clip's place.
    bool queue = false;
    /// Start afresh even if this clip is playing (or, with `queue`, is last in line). Otherwise it keeps its time and
    /// the queue behind it, and takes only the new speed and looping.
    bool restart = false;
    bool synchronise = false;  ///< Take over the time of the main clip, in place of `start`.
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
    LayerId layer = 0;
    float time = 0.0F;       ///< Seconds from the clip's beginning.
    float age = 0.0F;        ///< Seconds before the end of the step that passed it.
    std::uint32_t type = 0;  ///< Source only: the marker's type bits, which say whether it is for server or client.
};

}  // namespace mdlrt
