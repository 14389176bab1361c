// The model instances that stand in for the particles of a chunk emitter.
#pragma once

#include "odyssey/particles/emitter.hpp"
#include "odyssey/references.hpp"

namespace mdlrt::odyssey::particles {

/// All are made beforehand and then reused, since a frame may not load or allocate.
class Chunks {
public:
    /// Makes none if the emitter `node` names no model or, with a warning, if that cannot be had.
    Chunks(const runtime::Nesting& nesting, std::size_t node, detail::Random& seeds);

    /// How many particles can be shown.
    std::size_t capacity() const noexcept { return pool_.size(); }

    /// Gives each of the emitter's particles an instance, and moves it there.
    void update(const Emitter& emitter, float seconds_since_tick, float seconds, const Environment& environment);
    /// Moves them to where their particles now are.
    void follow(const Emitter& emitter, float seconds_since_tick) noexcept;
    void collect(const Camera& camera, DrawList& list, float alpha);
    void transfer(detail::StateStream& stream);

private:
    struct Chunk {
        std::unique_ptr<detail::InstanceState> instance;
        std::optional<std::uint64_t> particle;  ///< Its seed.
    };

    std::vector<Chunk> pool_;
    std::size_t in_use_ = 0;  ///< These come first, in the order of their particles.
};

}  // namespace mdlrt::odyssey::particles
