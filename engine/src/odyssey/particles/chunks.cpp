// Each emitter has a small pool of instances, made in advance. In every frame the pool is put in the order of the
// particles, which are known by their seeds: a particle keeps its instance for life, and a newborn takes a free one.
#include "odyssey/particles/chunks.hpp"

#include "odyssey/particles/quads.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <cassert>

namespace mdlrt::odyssey::particles {
namespace {

constexpr std::size_t chunks_an_emitter = 32;

/// Plays the clip `impact` once, if the chunk has it.
void start_impact(detail::InstanceState& chunk) {
    if (!chunk.model->find_clip("impact")) return;
    // A chunk whose clip is damaged just keeps still.
    std::ignore = detail::guarded(
        {}, [&] { return chunk.play("impact", {.loop = false, .transition = false, .restart = true}); });
}

Transform place_of(const Particle& particle) {
    return {particle.position, 1, particle.launch * about(z_axis, particle.angle)};
}

}  // namespace

Chunks::Chunks(const runtime::Nesting& nesting, std::size_t node, detail::Random& seeds) {
    const std::string_view name = unless_null(as_emitter(nesting.model.node(node))->chunk_model.get());
    if (name.empty() || nesting.allowance.spent) return;
    const std::string_view node_name = nesting.model.nodes()[node].name;
    const std::optional<ModelRef> model = runtime::find_referenced(nesting, name, node_name);
    while (model && pool_.size() < chunks_an_emitter) {
        auto instance = runtime::make_nested(*model, nesting, seeds.next(), node_name);
        if (!instance) return;
        // Started and then started again, as at a birth, so that the clip is bound and the instance warm by the first.
        start_impact(*instance);
        start_impact(*instance);
        instance->advance(0);
        instance->evaluate({});
        pool_.push_back({std::move(instance)});
    }
}

void Chunks::update(const Emitter& emitter, float seconds_since_tick, float seconds, const Environment& environment) {
    assert(emitter.particles().size() <= pool_.size());
    const Carry carry = emitter.carry_since_tick();
    in_use_ = 0;
    for (const Particle& stored : emitter.particles()) {
        const auto place = pool_.begin() + static_cast<std::ptrdiff_t>(in_use_++);
        // Newborns come last, when every chunk that is still needed has been moved ahead of them.
        const auto own =
            std::find_if(place, pool_.end(), [&](const Chunk& each) { return each.particle == stored.seed; });
        const bool newborn = own == pool_.end();
        if (newborn) {
            place->particle = stored.seed;
            start_impact(*place->instance);
        } else if (own != place) {
            std::iter_swap(own, place);
        }
        const Particle particle = between_ticks(stored, carry, seconds_since_tick);
        place->instance->place(place_of(particle));
        place->instance->advance(newborn ? particle.age + seconds_since_tick : seconds);
        place->instance->evaluate(environment);
    }
}

void Chunks::follow(const Emitter& emitter, float seconds_since_tick) noexcept {
    const Carry carry = emitter.carry_since_tick();
    for (std::size_t index = 0; index < std::min(in_use_, emitter.particles().size()); ++index) {
        pool_[index].instance->place(place_of(between_ticks(emitter.particles()[index], carry, seconds_since_tick)));
        pool_[index].instance->follow();
    }
}

void Chunks::transfer(detail::StateStream& stream) {
    stream.count(pool_.size());
    stream.index(in_use_, pool_.size() + 1);
    for (Chunk& chunk : pool_)
        stream(chunk.particle, *chunk.instance);
}

void Chunks::collect(const Camera& camera, DrawList& list, float alpha) {
    for (const Chunk& chunk : std::span{pool_}.first(in_use_))
        chunk.instance->collect(camera, list, alpha);
}

}  // namespace mdlrt::odyssey::particles
