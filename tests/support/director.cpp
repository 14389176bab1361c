#include "support/director.hpp"

#include "support/results.hpp"

#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/engine/source/controls.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

namespace mdlrt::test {
namespace {

template <class Values>
void record(Bytes& bits, const Values& values) {
    const auto bytes = std::as_bytes(std::span{values});
    bits.insert(bits.end(), bytes.begin(), bytes.end());
}

}  // namespace

std::optional<Hit> hit_slope(const Segment& segment) {
    const float above = segment.start.z - 0.1F * segment.start.x, below = segment.end.z - 0.1F * segment.end.x;
    if (!(above >= 0 && below < 0)) return std::nullopt;
    const float fraction = above / (above - below);
    return Hit{fraction, segment.start + fraction * (segment.end - segment.start), {-0.0995F, 0, 0.995F}};
}

// A clip of a damaged or unfinished model may refuse to play, and then does so for a copy too.
void Director::change_layers(Instance& instance) {
    const std::span<const ClipInfo> clips = instance.model()->clips();
    if (clips.empty()) return;
    const std::size_t clip = below(clips.size());
    const LayerId id = 1 + below(3);
    switch (below(8)) {
    case 0: return instance.stop(below(2) == 0 ? clips[clip].name : "", below(4) != 0);
    case 1: return instance.seek(fraction());
    case 2: return void(instance.remove_layer(id, below(2) == 0));
    case 3:
        std::ignore = instance.set_layer({.id = id,
                                          .clip = clip,
                                          .cycle = fraction(),
                                          .weight = below(2) == 0 ? 1 : fraction(),
                                          .order = static_cast<int>(below(3)),
                                          .ending = static_cast<Layer::Ending>(below(3))});
        return;
    default:
        std::ignore = instance.play(clips[clip].name, {.loop = below(2) == 0,
                                                       .speed = below(5) == 0 ? -2.0F : 1.5F,
                                                       .transition = below(5) != 0,
                                                       .overlay = below(3) == 0,
                                                       .queue = below(4) == 0,
                                                       .restart = below(2) == 0,
                                                       .synchronise = below(4) == 0});
    }
}

void Director::work_controls(Instance& instance) {
    const std::size_t node = below(instance.model()->nodes().size());
    const glm::vec3 place{fraction(), fraction(), fraction()};
    auto* const kotor = instance.as<odyssey::Controls>();
    auto* const valve = instance.as<source::Controls>();
    switch (below(8)) {
    case 0:
        return instance.override_node(node, {place}, {static_cast<OverrideOptions::Space>(below(3)), fraction(), true});
    case 1: return instance.override_node(node, std::nullopt);
    case 2: return instance.set_paused(below(4) == 0);
    case 3: return instance.teleport({place * 40.0F});
    case 4: return instance.force_lod(static_cast<int>(below(2)));
    case 5:
        if (kotor != nullptr) std::ignore = kotor->speak({0.5F, {{0, 2}, {0.2F, 9}, {0.5F, 4}}});
        if (valve != nullptr) std::ignore = valve->play_activity("ACT_IDLE");
        return;
    case 6:
        if (kotor != nullptr) kotor->look_at({.target = place, .range = 100});
        if (valve != nullptr) valve->set_flex(below(4), place.x), valve->set_eye_target(place * 50.0F);
        return;
    default:
        if (kotor != nullptr) kotor->detonate(), instance.set_node_visible(node, below(2) == 0);
        if (valve != nullptr) valve->set_parameter(below(4), place.x), valve->set_bone_controller(0, 20 * place.y);
    }
}

void Director::begin_frame(Instance& instance) {
    constexpr float steps[] = {1.0F / 60, 1.0F / 60, 1.0F / 144, 1.0F / 25, 0};
    if (below(8) == 0) change_layers(instance);
    if (below(8) == 0) work_controls(instance);
    instance.advance(steps[below(std::size(steps))]);
    if (below(32) == 0) change_layers(instance);
}

Bytes Director::end_frame(Instance& instance) {
    const auto* const valve = instance.as<source::Controls>();
    instance.set_transform(instance.transform() * (valve != nullptr ? valve->root_motion() : Transform{{0.02F, 0, 0}}));
    instance.evaluate({.wind = {1, 0, 0}, .trace = hit_slope});

    Bytes bits;
    record(bits, instance.pose());
    DrawList list;
    instance.collect({.position = instance.transform().position + glm::vec3{0, 0, 5}}, list);
    record(bits, list.palettes);
    record(bits, list.stream);
    for (const DrawItem& item : list.items) {
        record(bits, item.transform.rows);
        record(bits, std::span{&item.material.colour, 1});
    }
    return bits;
}

bool restores_exactly(Instance& original, Instance& fresh, std::uint32_t seed, int frames_before, int frames_after) {
    Director director{seed};
    for (int frame = 0; frame < frames_before; ++frame) {
        director.begin_frame(original);
        director.end_frame(original);
    }
    const bool mid_frame = seed % 2 == 1;
    if (mid_frame) director.begin_frame(original);
    Bytes saved;
    original.save(saved);
    must(fresh.restore(saved));

    const auto carry_on = [&](Director copy, Instance& instance) {
        Bytes bits;
        record(bits, instance.pose());
        if (mid_frame) record(bits, copy.end_frame(instance));
        for (int frame = 0; frame < frames_after; ++frame) {
            copy.begin_frame(instance);
            for (const Event& event : instance.events()) {
                const float numbers[] = {event.time, event.age, static_cast<float>(event.kind),
                                         static_cast<float>(event.layer)};
                record(bits, numbers);
                record(bits, event.clip);
                record(bits, event.name);
            }
            record(bits, copy.end_frame(instance));
        }
        return XXH3_64bits(bits.data(), bits.size());
    };
    return carry_on(director, original) == carry_on(director, fresh);
}

void reseal(Bytes& saved) {
    if (saved.size() < sizeof(std::uint64_t)) return;
    const std::size_t body = saved.size() - sizeof(std::uint64_t);
    const std::uint64_t checksum = XXH3_64bits(saved.data(), body);
    std::memcpy(&saved[body], &checksum, sizeof checksum);
}

}  // namespace mdlrt::test
