// An animation as one instance plays it.
#pragma once

#include "odyssey/animation/key_cursor.hpp"
#include "playback/clip_cache.hpp"

#include <mdlrt/engine/model.hpp>

namespace mdlrt::odyssey::runtime {

struct ReadyAnimation final : detail::ReadyClip {
    explicit ReadyAnimation(const Animation& animation);

    double duration() const noexcept override { return length; }

    float length = 0.0F;                         ///< Seconds.
    std::vector<KeyCursor> cursors;              ///< One for each level of detail.
    std::shared_ptr<const mdlrt::Model> lender;  ///< The add-in that it was found through, kept alive; or null.
};

/// Every clip in an Odyssey instance's cache is one of these.
inline ReadyAnimation& as_animation(detail::ReadyClip& clip) noexcept {
    return static_cast<ReadyAnimation&>(clip);
}

/// A stored time, as one that is finite and not negative.
float seconds_from(float stored) noexcept;

}  // namespace mdlrt::odyssey::runtime
