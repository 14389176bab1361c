#include "odyssey/particles/system.hpp"

#include "base/fixed_step.hpp"
#include "library/file_cache.hpp"
#include "odyssey/particles/quads.hpp"
#include "odyssey/particles/sprites.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

#include <utility>

namespace mdlrt::odyssey::particles {
namespace {

/// The most particles that an emitter makes room for before they are born.
constexpr std::size_t largest_reserve = 4096;

}  // namespace

ParticleSystem::ParticleSystem(const runtime::Nesting& nesting, runtime::Poser& poser, std::uint64_t seed)
    : model_(nesting.model), poser_(poser),
      limit_(static_cast<std::size_t>(std::max(model_.files().options().limits.particles, 0))) {
    if (!nesting.allowance.particles) nesting.allowance.particles = std::make_shared<std::size_t>(0);
    alive_ = nesting.allowance.particles;
    // There may be a great many nested instances, so each takes less in advance.
    const std::size_t reserve = nesting.outer == nullptr ? limit_ : limit_ / 64;

    std::vector<std::size_t> nodes;
    for (std::size_t node = 0; node < model_.nodes().size(); ++node) {
        if (as_emitter(model_.node(node)) != nullptr) nodes.push_back(node);
    }
    detail::Random seeds{seed};
    runtime::TextureFinder textures = model_.texture_finder();
    for (const std::size_t node : nodes)
        add_source(nesting, node, seeds, std::min(reserve / nodes.size(), largest_reserve), textures);

    for (std::size_t node = model_.nodes().size(); node-- > 1;) {
        if (as_reference(model_.node(node)) == nullptr) continue;
        const auto parent = static_cast<std::size_t>(model_.nodes()[node].parent);
        const auto found = std::lower_bound(nodes.begin(), nodes.end(), parent);
        if (found != nodes.end() && *found == parent) sources_[found - nodes.begin()].reference = node;
    }
    subdivide({});
    order_sources();
}

void ParticleSystem::add_source(const runtime::Nesting& nesting, std::size_t node, detail::Random& seeds,
                                std::size_t comfortable, runtime::TextureFinder& textures) {
    const EmitterNode& record = *as_emitter(model_.node(node));
    Style style{record, model_.image().game()};
    runtime::SharedTexture texture = textures.find(record.texture.get(), model_.nodes()[node].name);
    if (!texture && names_texture(record.texture.get())) {
        texture = fallback_sprite(model_.files(), style.render);
        style.columns = style.rows = 1;
        style.frame_blending = false;
    }
    sources_.push_back(
        {node, {}, Emitter{style, seeds.next(), comfortable}, std::move(texture), Chunks{nesting, node, seeds}});
    sources_.back().given_birthrate = poser_.values_of(node)[slot(Param::birthrate)];
}

/// Additive emitters are drawn after other instances' particles, unless that would upset this instance's own order.
void ParticleSystem::order_sources() {
    std::stable_sort(sources_.begin(), sources_.end(), [](const Source& a, const Source& b) {
        return a.emitter.style().order < b.emitter.style().order;
    });
    for (auto last = sources_.rbegin(); last != sources_.rend() && last->emitter.style().blend == Blend::additive;
         ++last)
        last->pass = Pass::additive_particles;
}

void ParticleSystem::set_target(const std::optional<Transform>& target) noexcept {
    target_ = target ? std::optional{rigid(*target)} : std::nullopt;
    target_changed_ = true;
}

Moment ParticleSystem::moment_of(const Source& source, const Transform& world) const noexcept {
    const std::span<const Transform> pose = poser_.pose();
    Moment moment{{}, rigid(world * pose[source.node]), rigid(world).position, target_};
    moment.values.assign(poser_.values_of(source.node));
    if (!target_ && source.reference) moment.target = rigid(world * pose[*source.reference]);
    return moment;
}

/// A bolt's birthrate is its number of links. The game sets it from the target's distance, and a clip may override it.
void ParticleSystem::subdivide(const Transform& world) noexcept {
    constexpr float ends = 2.001F;  // A little over, so that a whole distance survives rounding.
    for (Source& source : sources_) {
        if (source.emitter.style().update != Update::lightning) continue;
        const Moment moment = moment_of(source, world);
        float& birthrate = poser_.lasting_value(source.node, slot(Param::birthrate));
        if (!moment.target || birthrate != source.given_birthrate) continue;
        const float distance = glm::distance(moment.node.position, moment.target->position);
        birthrate = source.given_birthrate = moment.values[Param::lightning_subdivision] * distance + ends;
    }
}

void ParticleSystem::burst(Source& source, const glm::vec3& position) noexcept {
    const Style& style = source.emitter.style();
    if (!source.emitter.detonate() || style.blast_radius <= 0 || style.blast_seconds <= 0) return;
    gust_ = {position, style.blast_radius, style.blast_radius / std::max(style.blast_seconds, detail::FixedStep::tick),
             style.blast_seconds};
}

std::size_t ParticleSystem::room_of(const Source& source) const noexcept {
    return source.chunks.capacity() > 0 ? source.chunks.capacity() : limit_;
}

/// Gives `work` the number of particles that the source may have, and counts those that it has afterwards.
template <class Work>
void ParticleSystem::within_limit(Source& source, Work work) {
    const std::size_t others = *alive_ - source.emitter.particles().size();
    work(std::min(limit_ - std::min(others, limit_), room_of(source)));
    *alive_ = others + source.emitter.particles().size();
}

void ParticleSystem::tick(const Transform& world, const Environment& environment) {
    for (Source& source : sources_) {
        const bool triggered = poser_.values_of(source.node)[controller::detonate / 4] != 0;
        if ((!std::exchange(source.triggered, triggered) && triggered) || detonating_)
            burst(source, rigid(world * poser_.pose()[source.node]).position);
    }
    detonating_ = false;
    for (Source& source : sources_) {
        const Moment now = moment_of(source, world);
        within_limit(source, [&](std::size_t room) { source.emitter.tick(now, {environment, gust_}, room); });
    }
    gust_.seconds_left = std::max(gust_.seconds_left - detail::FixedStep::tick, 0.0F);
}

void ParticleSystem::end_frame(const Transform& world, float seconds, float seconds_since_tick,
                               const Environment& environment) {
    seconds_ += seconds;
    seconds_since_tick_ = seconds_since_tick;
    if (std::exchange(target_changed_, false)) subdivide(world);
    for (Source& source : sources_) {
        within_limit(source, [&](std::size_t room) { source.emitter.end_frame(moment_of(source, world), room); });
        if (source.chunks.capacity() > 0)
            source.chunks.update(source.emitter, seconds_since_tick, seconds, environment);
    }
}

void ParticleSystem::follow(const Transform& world) noexcept {
    for (Source& source : sources_) {
        // An emitter that has not yet run takes its first place for its last tick's, and that must be a frame's.
        if (!source.emitter.started()) continue;
        within_limit(source, [&](std::size_t room) { source.emitter.end_frame(moment_of(source, world), room); });
        source.chunks.follow(source.emitter, seconds_since_tick_);
    }
}

void ParticleSystem::teleport(const Transform& old_world_to_new) noexcept {
    for (Source& source : sources_)
        source.emitter.teleport(old_world_to_new);
}

void ParticleSystem::transfer(detail::StateStream& stream) {
    stream(seconds_, target_, target_changed_, detonating_, gust_.centre, gust_.radius, gust_.speed,
           gust_.seconds_left);
    stream.within(seconds_since_tick_, 0.0F, 1.0F);
    stream.count(sources_.size());
    for (Source& source : sources_) {
        stream(source.given_birthrate, source.triggered);
        // The count must stay true if the bytes are refused half way, for the old state is then put back.
        const std::size_t others = *alive_ - source.emitter.particles().size();
        const auto recount = [&] { *alive_ = others + source.emitter.particles().size(); };
        try {
            source.emitter.transfer(stream, room_of(source));
        } catch (...) {
            recount();
            throw;
        }
        recount();
        stream(source.chunks);
    }
}

void ParticleSystem::collect(const detail::InstanceState& instance, const Camera& camera, DrawList& list) {
    for (Source& source : sources_) {
        const Emitter& emitter = source.emitter;
        if (instance.hidden[source.node] || !emitter.active() || emitter.particles().empty()) continue;
        if (source.chunks.capacity() > 0) {
            source.chunks.collect(camera, list, instance.alpha);
            continue;
        }
        if (source.texture) list.sources.push_back(source.texture);
        for (const Layer layer : {Layer::frames, Layer::neighbours}) {
            if (layer == Layer::neighbours && !emitter.style().frame_blending) break;
            DrawItem item;
            item.stream = append_quads(emitter, seconds_since_tick_, layer, camera, list.stream);
            item.material = sprite_material(emitter.style(), layer, source.texture.get(), seconds_);
            item.material.colour.a = instance.alpha;
            item.material.fog = item.material.fog && model_.image().header().affected_by_fog != 0;
            item.pass = source.pass;
            if (item.stream.count > 0) list.items.push_back(item);
        }
    }
}

Bounds ParticleSystem::bounds() const noexcept {
    Bounds bounds;
    for (const Source& source : sources_)
        bounds.add(bounds_of(source.emitter, seconds_since_tick_));
    return bounds;
}

}  // namespace mdlrt::odyssey::particles
