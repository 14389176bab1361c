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
/// There may be a great many nested instances, so each takes only one part in this many of the limit in advance.
constexpr std::size_t nested_shares = 64;

}  // namespace

ParticleSystem::ParticleSystem(const runtime::Nesting& nesting, runtime::Poser& poser, std::uint64_t seed)
    : model_(nesting.model), poser_(poser),
      limit_(static_cast<std::size_t>(std::max(model_.files().options().limits.particles, 0))) {
    if (!nesting.allowance.particles) nesting.allowance.particles = std::make_shared<std::size_t>(0);
    alive_ = nesting.allowance.particles;
    const std::size_t unspent = limit_ - std::min(*alive_, limit_);
    const std::size_t reserve = nesting.outer == nullptr ? unspent : unspent / nested_shares;

    std::vector<std::size_t> nodes;
    for (std::size_t node = 0; node < model_.nodes().size(); ++node) {
        if (as_emitter(model_.node(node)) != nullptr) nodes.push_back(node);
    }
    detail::Random seeds{seed};
    runtime::TextureFinder textures = model_.texture_finder();
    for (const std::size_t node : nodes)
        add_emitter(nesting, node, seeds, std::min(reserve / nodes.size(), largest_reserve), textures);

    // An emitter aims at its first child that is a reference. Going backwards, the first is written last.
    for (std::size_t node = model_.nodes().size(); node-- > 1;) {
        if (as_reference(model_.node(node)) == nullptr) continue;
        const auto parent = static_cast<std::size_t>(model_.nodes()[node].parent);
        const auto found = std::lower_bound(nodes.begin(), nodes.end(), parent);
        if (found != nodes.end() && *found == parent) emitters_[found - nodes.begin()].reference = node;
    }
    subdivide({});
    order_emitters();
}

void ParticleSystem::add_emitter(const runtime::Nesting& nesting, std::size_t node, detail::Random& seeds,
                                 std::size_t comfortable, runtime::TextureFinder& textures) {
    const EmitterNode& record = *as_emitter(model_.node(node));
    Style style{record, model_.image().game()};
    runtime::SharedTexture texture = textures.find(record.texture.get(), model_.nodes()[node].name);
    const bool missing = !texture && names_texture(record.texture.get());
    if (missing) {
        texture = fallback_sprite(model_.files(), style.render);
        style.columns = style.rows = 1;
        style.frame_blending = false;
    }
    emitters_.push_back(
        {node, {}, Emitter{style, seeds.next(), comfortable}, std::move(texture), Chunks{nesting, node, seeds}});
    emitters_.back().texture_is_missing = missing;
    emitters_.back().given_birthrate = poser_.values_of(node)[slot(Param::birthrate)];
}

/// Additive emitters are drawn after other instances' particles, unless that would upset this instance's own order.
void ParticleSystem::order_emitters() {
    std::stable_sort(emitters_.begin(), emitters_.end(), [](const Placed& a, const Placed& b) {
        return a.emitter.style().order < b.emitter.style().order;
    });
    for (auto last = emitters_.rbegin(); last != emitters_.rend() && last->emitter.style().blend == Blend::additive;
         ++last)
        last->pass = Pass::additive_particles;
}

void ParticleSystem::set_target(const std::optional<Transform>& target) noexcept {
    target_ = target ? std::optional{rigid(*target)} : std::nullopt;
    target_changed_ = true;
}

Moment ParticleSystem::moment_of(const Placed& placed, const Transform& world) const noexcept {
    const std::span<const Transform> pose = poser_.pose();
    Moment moment{{}, rigid(world * pose[placed.node]), rigid(world).position, target_};
    moment.values.assign(poser_.values_of(placed.node));
    if (!target_ && placed.reference) moment.target = rigid(world * pose[*placed.reference]);
    return moment;
}

/// A bolt's birthrate is its number of links. The game sets it from the target's distance, and a clip may override it.
void ParticleSystem::subdivide(const Transform& world) noexcept {
    constexpr float ends = 2.001F;  // A little over, so that a whole distance survives rounding.
    for (Placed& placed : emitters_) {
        if (placed.emitter.style().update != Update::lightning) continue;
        const Moment moment = moment_of(placed, world);
        float& birthrate = poser_.lasting_value(placed.node, slot(Param::birthrate));
        if (!moment.target || birthrate != placed.given_birthrate) continue;
        const float distance = glm::distance(moment.node.position, moment.target->position);
        birthrate = placed.given_birthrate = moment.values[Param::lightning_subdivision] * distance + ends;
    }
}

void ParticleSystem::burst(Placed& placed, const glm::vec3& position) noexcept {
    const Style& style = placed.emitter.style();
    if (!placed.emitter.detonate() || style.blast_radius <= 0 || style.blast_seconds <= 0) return;
    gust_ = {position, style.blast_radius, style.blast_radius / std::max(style.blast_seconds, detail::FixedStep::tick),
             style.blast_seconds};
}

std::size_t ParticleSystem::room_of(const Placed& placed) const noexcept {
    return placed.chunks.capacity() > 0 ? placed.chunks.capacity() : limit_;
}

/// Gives `work` the number of particles that the emitter may have, and counts those that it has afterwards.
template <class Work>
void ParticleSystem::within_limit(Placed& placed, Work work) {
    const std::size_t others = *alive_ - placed.emitter.particles().size();
    work(std::min(limit_ - std::min(others, limit_), room_of(placed)));
    *alive_ = others + placed.emitter.particles().size();
}

// Every burst is set off before any particle moves, so that its gust reaches all emitters in the same tick.
void ParticleSystem::tick(const Transform& world, const Environment& environment) {
    for (Placed& placed : emitters_) {
        const bool triggered = poser_.values_of(placed.node)[controller::detonate / sizeof(float)] != 0;
        if ((!std::exchange(placed.triggered, triggered) && triggered) || detonating_)
            burst(placed, rigid(world * poser_.pose()[placed.node]).position);
    }
    detonating_ = false;
    for (Placed& placed : emitters_) {
        const Moment now = moment_of(placed, world);
        within_limit(placed, [&](std::size_t room) { placed.emitter.tick(now, {environment, gust_}, room); });
    }
    gust_.seconds_left = std::max(gust_.seconds_left - detail::FixedStep::tick, 0.0F);
}

void ParticleSystem::end_frame(const Transform& world, float seconds, float seconds_since_tick,
                               const Environment& environment) {
    seconds_ += seconds;
    seconds_since_tick_ = seconds_since_tick;
    if (std::exchange(target_changed_, false)) subdivide(world);
    for (Placed& placed : emitters_) {
        within_limit(placed, [&](std::size_t room) { placed.emitter.end_frame(moment_of(placed, world), room); });
        if (placed.chunks.capacity() > 0)
            placed.chunks.update(placed.emitter, seconds_since_tick, seconds, environment);
    }
}

void ParticleSystem::follow(const Transform& world) noexcept {
    for (Placed& placed : emitters_) {
        // An emitter that has not yet run takes its first place for its last tick's, and that must be a frame's.
        if (!placed.emitter.started()) continue;
        within_limit(placed, [&](std::size_t room) { placed.emitter.end_frame(moment_of(placed, world), room); });
        placed.chunks.follow(placed.emitter, seconds_since_tick_);
    }
}

void ParticleSystem::teleport(const Transform& old_world_to_new) noexcept {
    for (Placed& placed : emitters_)
        placed.emitter.teleport(old_world_to_new);
}

void ParticleSystem::transfer(detail::StateStream& stream) {
    stream(seconds_, target_, target_changed_, detonating_, gust_.centre, gust_.radius, gust_.speed,
           gust_.seconds_left);
    stream.within(seconds_since_tick_, 0.0F, 1.0F);
    stream.count(emitters_.size());
    for (Placed& placed : emitters_) {
        stream(placed.given_birthrate, placed.triggered);
        // The count must stay true if the bytes are refused half way, for the old state is then put back.
        const std::size_t others = *alive_ - placed.emitter.particles().size();
        const auto recount = [&] { *alive_ = others + placed.emitter.particles().size(); };
        try {
            placed.emitter.transfer(stream, room_of(placed));
        } catch (...) {
            recount();
            throw;
        }
        recount();
        stream(placed.chunks);
    }
}

void ParticleSystem::collect(const detail::InstanceState& instance, const Camera& camera, DrawList& list) {
    for (Placed& placed : emitters_) {
        const Emitter& emitter = placed.emitter;
        if (instance.hidden[placed.node] || !emitter.active() || emitter.particles().empty()) continue;
        if (placed.chunks.capacity() > 0) {
            placed.chunks.collect(camera, list, instance.alpha);
            continue;
        }
        if (placed.texture) list.sources.push_back(placed.texture);
        for (const QuadSet set : {QuadSet::frames, QuadSet::neighbours}) {
            if (set == QuadSet::neighbours && !emitter.style().frame_blending) break;
            DrawItem item;
            item.stream = append_quads(emitter, seconds_since_tick_, set, camera, list.stream);
            item.material = sprite_material(emitter.style(), set, placed.texture.get(), seconds_);
            item.material.missing = placed.texture_is_missing;
            item.material.colour.a = instance.alpha;
            item.material.fog = item.material.fog && model_.image().header().affected_by_fog != 0;
            item.pass = placed.pass;
            item.model = &model_;
            item.node = static_cast<int>(placed.node);
            if (item.stream.count > 0) list.items.push_back(item);
        }
    }
}

Bounds ParticleSystem::bounds() const noexcept {
    Bounds bounds;
    for (const Placed& placed : emitters_)
        bounds.add(bounds_of(placed.emitter, seconds_since_tick_));
    return bounds;
}

}  // namespace mdlrt::odyssey::particles
