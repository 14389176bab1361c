#include "odyssey/particles/chunks.hpp"

#include "odyssey/particles/quads.hpp"

#include <mdlrt/internal/guarded.hpp>

namespace mdlrt::odyssey::particles {
namespace {

constexpr std::size_t chunks_an_emitter = 32;

/// Starting a clip afresh would allocate. So it loops for ever, and is rewound at a birth and stopped at its end.
void cue_impact(detail::InstanceState& chunk, float time, float speed) {
    if (!chunk.model->find_clip("impact")) return;
    const PlayOptions options{.loop = true, .speed = speed, .transition = false};
    // A chunk whose clip is damaged just keeps still.
    if (detail::guarded({}, [&] { return chunk.actor->play("impact", options); })) chunk.actor->seek(time);
}

void hold_if_ending(detail::InstanceState& chunk, float seconds) {
    const std::optional<Playback> impact = chunk.actor->playback();
    if (impact && impact->speed > 0 && impact->time + seconds >= impact->duration)
        cue_impact(chunk, impact->duration, 0);
}

void advance(detail::InstanceState& chunk, float seconds, const Environment& environment) {
    hold_if_ending(chunk, seconds);
    chunk.events.clear();
    chunk.lights.clear();
    chunk.actor->update(seconds, environment);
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
        // Once now, so that the clip is bound and the instance warm before the first birth.
        cue_impact(*instance, 0, 1);
        advance(*instance, 0, {});
        pool_.push_back({std::move(instance)});
    }
}

void Chunks::update(const Emitter& emitter, float seconds_since_tick, float seconds, const Environment& environment) {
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
            cue_impact(*place->instance, 0, 1);
        } else if (own != place) {
            std::iter_swap(own, place);
        }
        const Particle particle = between_ticks(stored, carry, seconds_since_tick);
        place->instance->world = {particle.position, 1, particle.launch * about(z_axis, particle.angle)};
        advance(*place->instance, newborn ? particle.age + seconds_since_tick : seconds, environment);
    }
}

void Chunks::collect(const Camera& camera, DrawList& list, float alpha) {
    for (const Chunk& chunk : std::span{pool_}.first(in_use_))
        chunk.instance->collect(camera, list, alpha);
}

}  // namespace mdlrt::odyssey::particles
