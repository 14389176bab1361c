// The choice of the three lights that shine on an instance.
#pragma once

#include "base/fixed_step.hpp"

#include <mdlrt/engine/draw_list.hpp>

#include <array>

namespace mdlrt::detail {

/// Whether a light from the host is one of an instance's `own`, come back. `own` has rising ids.
bool is_among(std::span<const Light> own, const Light& light) noexcept;

class LightChoice {
public:
    static constexpr std::size_t most = 3;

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
    };

    /// A light may be in both lists; `own` then counts. `seconds` have passed.
    void update(std::span<const Light> own, std::span<const Light> others, const Subject& subject,
                float seconds) noexcept;
    /// In place of an `update` that has no light to choose or to fade out.
    void skip() noexcept { started_ = true; }
    /// Moves each chosen light to where the one of its id in `moved` is.
    void follow(std::span<const Light> moved) noexcept;

    [[nodiscard]] bool empty() const noexcept { return !slots_[0] && !slots_[1] && !slots_[2]; }
    Range append(DrawList& list) const;

private:
    struct Slot {
        Light light;
        float level = 0.0F;
        bool wanted = false;
    };

    bool admit(const Light& light, bool at_once) noexcept;

    std::array<std::optional<Slot>, most> slots_;
    FixedStep step_;
    bool started_ = false;
};

}  // namespace mdlrt::detail
