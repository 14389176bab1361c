#include "odyssey/draw/lights.hpp"

#include "base/fixed_step.hpp"
#include "base/numbers.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

#include <glm/common.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

constexpr float fade_per_tick = 3.0F * detail::FixedStep::tick;
constexpr float least_radius = 0.1F;

float value_of(std::span<const float> values, std::int32_t id, std::size_t component = 0) {
    return detail::bounded(values[value_slot(NodeType::light, id) + component], -1e9F, 1e9F);
}

/// The best three candidates so far, best first.
class Ranking {
public:
    explicit Ranking(const LightChoice::Subject& subject) : subject_(subject) {}

    void offer(const Light& light) {
        const bool reaches = subject_.room ? light.dynamic : light.dynamic || light.affects_dynamic;
        if (!reaches || !(light.radius > 0.0F) || light.colour == glm::vec3{0.0F} || !detail::is_finite(light.colour))
            return;
        const glm::vec3 gap = light.position - glm::clamp(light.position, subject_.place.min, subject_.place.max);
        const float score = std::sqrt(gap.x * gap.x + gap.y * gap.y) / light.radius;
        if (!(score <= 1.0F) || !detail::is_finite(gap)) return;

        Entry entry{&light, {light.priority, !light.dynamic, score}};
        for (Entry& held : best) {
            if (held.light == nullptr || entry.rank < held.rank) std::swap(held, entry);
            if (entry.light == nullptr) break;
        }
    }

    struct Entry {
        const Light* light = nullptr;
        std::tuple<int, bool, float> rank;
    };
    std::array<Entry, LightChoice::most> best;

private:
    const LightChoice::Subject& subject_;
};

}  // namespace

glm::vec3 light_colour(std::span<const float> values) noexcept {
    return {value_of(values, controller::light_colour, 0), value_of(values, controller::light_colour, 1),
            value_of(values, controller::light_colour, 2)};
}

Light light_from(const LightNode& node, std::span<const float> values, const glm::vec3& position,
                 std::uint64_t id) noexcept {
    return {.id = id,
            .position = position,
            .colour = light_colour(values) * value_of(values, controller::light_multiplier),
            .radius = value_of(values, controller::light_radius),
            .priority = node.priority,
            .ambient_only = node.ambient_only != 0,
            .dynamic = node.dynamic_type != 0,
            .affects_dynamic = node.affects_dynamic != 0,
            .fading = node.fading != 0,
            .shadow = node.shadow != 0,
            .shadow_radius = value_of(values, controller::shadow_radius),
            .vertical_displacement = value_of(values, controller::vertical_displacement)};
}

bool is_among(std::span<const Light> own, const Light& light) noexcept {
    // An instance's own lights have rising ids, since its references are made after it and in order.
    return std::binary_search(own.begin(), own.end(), light,
                              [](const Light& a, const Light& b) { return a.id < b.id; });
}

void LightChoice::update(std::span<const Light> own, std::span<const Light> others, const Subject& subject,
                         int ticks) noexcept {
    Ranking ranking{subject};
    for (const Light& light : own)
        ranking.offer(light);
    for (const Light& light : others) {
        if (!is_among(own, light)) ranking.offer(light);
    }

    // Each chosen light keeps the slot that it has. Hosts that give no ids leave them equal, so a slot is taken once.
    std::array<const Light*, most> waiting{};
    for (std::optional<Slot>& slot : slots_) {
        if (slot) slot->wanted = false;
    }
    for (std::size_t rank = 0; rank < most && ranking.best[rank].light != nullptr; ++rank) {
        const Light& light = *ranking.best[rank].light;
        const auto held = std::find_if(slots_.begin(), slots_.end(), [&](const std::optional<Slot>& slot) {
            return slot && !slot->wanted && slot->light.id == light.id;
        });
        if (held != slots_.end())
            **held = {light, light.fading ? (*held)->level : 1.0F, true};
        else
            waiting[rank] = &light;
    }

    for (int step = 0; step <= ticks; ++step) {
        for (std::optional<Slot>& slot : slots_) {
            if (slot && step > 0)
                slot->level = std::clamp(slot->level + (slot->wanted ? fade_per_tick : -fade_per_tick), 0.0F, 1.0F);
            if (slot && !slot->wanted && (!slot->light.fading || slot->level < 1e-4F)) slot.reset();
        }
        for (const Light*& light : waiting) {
            // The lights that an instance starts among do not fade in.
            if (light != nullptr && admit(*light, !light->fading || !started_)) light = nullptr;
        }
    }
    started_ = true;
}

/// A light that fades in waits for a free slot. Any other takes the place of one that is fading out.
bool LightChoice::admit(const Light& light, bool at_once) noexcept {
    auto slot = std::find(slots_.begin(), slots_.end(), std::nullopt);
    if (slot == slots_.end() && at_once)
        slot =
            std::find_if(slots_.begin(), slots_.end(), [](const std::optional<Slot>& held) { return !held->wanted; });
    if (slot == slots_.end()) return false;
    *slot = Slot{light, at_once ? 1.0F : 0.0F, true};
    return true;
}

Range LightChoice::append(DrawList& list) const {
    Range range{static_cast<std::uint32_t>(list.lights.size())};
    for (const std::optional<Slot>& slot : slots_) {
        if (!slot) continue;
        Light& light = list.lights.emplace_back(slot->light);
        light.colour *= slot->level;
        light.radius = std::max(light.radius, least_radius);
        ++range.count;
    }
    return range;
}

}  // namespace mdlrt::odyssey::runtime
