// All the emitters of one instance, sharing one limit.
#pragma once

#include "odyssey/particles/chunks.hpp"

namespace mdlrt::odyssey::particles {

class ParticleSystem {
public:
    /// Reads the textures and makes the chunks. Borrows `poser`, which is the model's and is at rest.
    ParticleSystem(const runtime::Nesting& nesting, runtime::Poser& poser, std::uint64_t seed);

    void set_target(const std::optional<Transform>& target) noexcept;
    /// Takes effect in the next tick.
    void detonate() noexcept { detonating_ = true; }

    /// The poser is posed as of the tick's end.
    void tick(const Transform& world, const Environment& environment);
    /// Follows the frame's ticks, with the poser posed as of the frame's end.
    void end_frame(const Transform& world, float seconds, float seconds_since_tick, const Environment& environment);
    /// The instance has moved since the frame's end.
    void follow(const Transform& world) noexcept;
    void teleport(const Transform& old_world_to_new) noexcept;
    void collect(const detail::InstanceState& instance, const Camera& camera, DrawList& list);
    /// In world space.
    Bounds bounds() const noexcept;
    void transfer(detail::StateStream& stream);

private:
    /// An emitter on its node, with what it draws.
    struct Placed {
        std::size_t node;
        std::optional<std::size_t> reference;  ///< The child that it aims at, unless the host sets a target.
        Emitter emitter;
        runtime::SharedTexture texture;
        Chunks chunks;
        Pass pass = Pass::particles;
        float given_birthrate = 0;  ///< Of lightning: the last value that did not come from a clip.
        bool triggered = false;     ///< Whether the controller `detonate` was set in the last tick.
        bool texture_is_missing = false;
    };

    void add_emitter(const runtime::Nesting& nesting, std::size_t node, detail::Random& seeds, std::size_t comfortable,
                     runtime::TextureFinder& textures);
    void order_emitters();
    Moment moment_of(const Placed& placed, const Transform& world) const noexcept;
    void subdivide(const Transform& world) noexcept;
    void burst(Placed& placed, const glm::vec3& position) noexcept;
    std::size_t room_of(const Placed& placed) const noexcept;
    template <class Work>
    void within_limit(Placed& placed, Work work);

    const runtime::LinkedModel& model_;
    runtime::Poser& poser_;
    std::vector<Placed> emitters_;  ///< In drawing order.
    std::size_t limit_;
    std::shared_ptr<std::size_t>
        alive_;  ///< Counts those of references and chunks too, and any that an area withholds.
    float seconds_since_tick_ = 0;
    double seconds_ = 0;
    std::optional<Transform> target_;
    bool target_changed_ = false;
    bool detonating_ = false;
    Gust gust_;
};

}  // namespace mdlrt::odyssey::particles
