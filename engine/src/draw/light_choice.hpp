// The choice of the lights that shine on an instance: three in Odyssey, and four in Source.
#pragma once

#include "base/fixed_step.hpp"

#include <mdlrt/engine/draw_list.hpp>

#include <algorithm>

namespace mdlrt::detail {

/// Whether a light from the host is one of an instance's `own`, come back. `own` has rising ids.
bool is_among(std::span<const Light> own, const Light& light) noexcept;

class LightChoice {
public:
    /// The last is `DrawItem::fourth_light`.
    static constexpr std::size_t most = 4;

    /// What the lights are to shine on.
    struct Subject {
        /// How the game tells apart lights of one priority.
        enum class Ranking {
            nearest,    ///< Across the ground, in proportion to the radius, beyond which a light does not count.
            brightest,  ///< At the nearest point of `place`.
        };
        Bounds place;
        Ranking ranking = Ranking::nearest;
        bool has_baked_light = false;  ///< Only dynamic lights reach it.
        std::size_t room = most - 1;   ///< For lights; the same at every update.
    };

    /// Where the chosen lights are in a list.
    struct Listed {
        Range first_three;
        int fourth = -1;
    };

    /// A light may be in both lists; `own` then counts. `seconds` have passed. Allocates at the first call alone.
    void update(std::span<const Light> own, std::span<const Light> others, const Subject& subject, float seconds);
    /// In place of an `update` that has no light to choose or to fade out.
    void skip() noexcept { started_ = true; }
    /// Moves each chosen light to where the one of its id in `moved` is.
    void follow(std::span<const Light> moved) noexcept;

    [[nodiscard]] bool empty() const noexcept {
        return std::none_of(slots_.begin(), slots_.end(),
                            [](const std::optional<Slot>& slot) { return slot.has_value(); });
    }
    Listed append(DrawList& list) const;

private:
    struct Slot {
        Light light;
        float level = 0.0F;
        std::size_t rank = most;  ///< From 0, the best; `most` if it is no longer wanted.

        [[nodiscard]] bool wanted() const noexcept { return rank < most; }
    };

    bool admit(const Slot& newcomer) noexcept;

    std::vector<std::optional<Slot>> slots_;  ///< Empty until there is a light: most of a crowd never meets one.
    FixedStep step_;
    bool started_ = false;
};

}  // namespace mdlrt::detail
