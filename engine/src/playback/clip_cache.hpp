// The clips that an instance is ready to play. A layer is only a clip's number and some values; all that is worked out
// from that number, and the places kept in the clip's keys, lie here beside it.
#pragma once

#include <mdlrt/engine/transform.hpp>

#include <algorithm>
#include <cassert>
#include <memory>
#include <string_view>
#include <vector>

namespace mdlrt::detail {

/// One of a clip's own events.
struct Marker {
    double cycle = 0.0;
    std::string_view name, options;
    int number = 0;
    std::uint32_t type = 0;
};

/// What playback needs to know of a clip. Each format adds what its mixing needs.
struct ReadyClip {
    virtual ~ReadyClip() = default;

    /// Seconds for one cycle, as things now stand; 0 for a still.
    [[nodiscard]] virtual double duration() const noexcept = 0;
    /// How the clip carries the model from one cycle to another, which may be laps away.
    [[nodiscard]] virtual Transform travel(double /*from*/, double /*to*/) const noexcept { return {}; }

    std::size_t number = 0;
    std::string_view name;
    std::vector<Marker> markers;  ///< In order of cycle.
    float fade_in = 0.0F;         ///< Seconds, like the next.
    float fade_out = 0.0F;
    bool loops = true;
    bool snaps = false;          ///< Nothing cross-fades into it.
    bool follows_clock = false;  ///< Its pose goes by the instance's clock, and not by its cycle.
};

class ClipCache {
public:
    /// Clips that no layer plays are kept up to this many, so that going back to one allocates nothing.
    static constexpr std::size_t spare_clips = 8;

    [[nodiscard]] ReadyClip* find(std::size_t number) const noexcept {
        for (auto clip = clips_.rbegin(); clip != clips_.rend(); ++clip) {
            if ((*clip)->number == number) return clip->get();
        }
        return nullptr;
    }
    [[nodiscard]] ReadyClip& operator[](std::size_t number) const noexcept {
        ReadyClip* const clip = find(number);
        assert(clip != nullptr && "a clip is made ready before a layer plays it");
        return *clip;
    }
    [[nodiscard]] const std::vector<std::unique_ptr<ReadyClip>>& all() const noexcept { return clips_; }

    ReadyClip& add(std::unique_ptr<ReadyClip> clip) { return *clips_.emplace_back(std::move(clip)); }

    /// Drops the oldest clips that are not `in_use`, until only `kept` of those are left.
    template <class InUse>
    void trim(std::size_t kept, InUse in_use) noexcept {
        if (clips_.size() <= kept) return;
        std::size_t spare = 0;
        for (auto clip = clips_.rbegin(); clip != clips_.rend(); ++clip) {
            if (!in_use(**clip) && ++spare > kept) clip->reset();
        }
        std::erase(clips_, nullptr);
    }

private:
    std::vector<std::unique_ptr<ReadyClip>> clips_;  ///< Oldest first.
};

}  // namespace mdlrt::detail
