// A model's light nodes, and the choice of the three lights that shine on an instance.
#pragma once

#include "odyssey/model/skeleton.hpp"

#include <mdlrt/engine/draw_list.hpp>

namespace mdlrt::odyssey::runtime {

/// A light node's colour, without its multiplier. `values` are the node's.
glm::vec3 light_colour(std::span<const float> values) noexcept;
Light light_from(const LightNode& node, std::span<const float> values, const glm::vec3& position,
                 std::uint64_t id) noexcept;

/// Whether a light from the host is one of an instance's `own`, come back.
bool is_among(std::span<const Light> own, const Light& light) noexcept;

class LightChoice {
public:
    static constexpr std::size_t most = 3;

    /// What the lights are to shine on.
    struct Subject {
        Bounds place;  ///< A light's distance is measured to this, across the ground.
        bool room = false;
    };

    /// A light may be in both lists; `own` then counts. `ticks` of 1/60 s have passed.
    void update(std::span<const Light> own, std::span<const Light> others, const Subject& subject, int ticks) noexcept;
    Range append(DrawList& list) const;

private:
    struct Slot {
        Light light;
        float level = 0.0F;
        bool wanted = false;
    };

    bool admit(const Light& light, bool at_once) noexcept;

    std::array<std::optional<Slot>, most> slots_;
    bool started_ = false;
};

}  // namespace mdlrt::odyssey::runtime
