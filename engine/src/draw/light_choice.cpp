#include "draw/light_choice.hpp"

#include "base/numbers.hpp"
#include "draw/draw_context.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <array>
#include <tuple>

namespace mdlrt::detail {
namespace {

constexpr float fade_per_tick = 3.0F * FixedStep::tick;
constexpr float faded_out = 1e-4F;
constexpr float least_radius = 0.1F;
/// Of `Light`'s attenuation.
constexpr float falloff = 4.5F;

/// The share of a light's colour that reaches a point. `gap` leads from there to the light.
float share_at(const Light& light, const glm::vec3& gap) noexcept {
    if (light.shape == Light::Shape::directional) return 1.0F;
    const float square = glm::dot(gap, gap);
    float share = 1.0F / (light.attenuation == glm::vec3{0.0F}
                              ? 1.0F + falloff * square / (light.radius * light.radius)
                              : glm::dot(light.attenuation, glm::vec3{1.0F, std::sqrt(square), square}));
    if (light.shape == Light::Shape::spot) {
        const float inside = -glm::dot(gap, light.direction) / std::sqrt(square) - light.outer_cosine;
        share *= inside <= 0.0F ? 0.0F
                                : std::pow(bounded(inside / (light.inner_cosine - light.outer_cosine), 0.0F, 1.0F),
                                           light.cone_exponent);
    }
    return share;
}

/// Lower is better. Empty if the light does not count.
std::optional<float> score_of(const Light& light, const LightChoice::Subject& subject) noexcept {
    const glm::vec3 gap = light.shape == Light::Shape::directional
                              ? glm::vec3{0.0F}
                              : light.position - glm::clamp(light.position, subject.place.min, subject.place.max);
    if (!is_finite(gap)) return std::nullopt;
    if (subject.ranking == LightChoice::Subject::Ranking::nearest) {
        const float share_of_radius = std::sqrt(gap.x * gap.x + gap.y * gap.y) / light.radius;
        return share_of_radius <= 1.0F ? std::optional{share_of_radius} : std::nullopt;
    }
    const float sum = light.colour.r + light.colour.g + light.colour.b;
    return -bounded(std::abs(sum) * share_at(light, gap), 0.0F, std::numeric_limits<float>::max());
}

/// The best candidates so far, best first.
class Shortlist {
public:
    explicit Shortlist(const LightChoice::Subject& subject) : subject_(subject) {}

    void offer(const Light& light) {
        const bool reaches = light.dynamic || (light.affects_dynamic && !subject_.has_baked_light);
        if (!reaches || !(light.radius > 0.0F) || light.colour == glm::vec3{0.0F} || !is_finite(light.colour)) return;
        const std::optional<float> score = score_of(light, subject_);
        if (!score) return;

        Entry entry{&light, {light.priority, !light.dynamic, *score}};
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

bool is_among(std::span<const Light> own, const Light& light) noexcept {
    return std::binary_search(own.begin(), own.end(), light,
                              [](const Light& a, const Light& b) { return a.id < b.id; });
}

// As many of the best candidates are wanted as there is room for. Each has a slot with a level, which rises while its
// light is wanted and falls when it is not, so that a light which asks for it fades in and out instead of popping.
void LightChoice::update(std::span<const Light> own, std::span<const Light> others, const Subject& subject,
                         float seconds) {
    assert(subject.room <= most);
    slots_.resize(subject.room);
    Shortlist shortlist{subject};
    for (const Light& light : own)
        shortlist.offer(light);
    for (const Light& light : others) {
        if (!is_among(own, light)) shortlist.offer(light);
    }

    // Each chosen light keeps the slot that it has. Hosts that give no ids leave them equal, so a slot is taken once.
    std::array<const Light*, most> waiting{};
    for (std::optional<Slot>& slot : slots_) {
        if (slot) slot->rank = most;
    }
    for (std::size_t rank = 0; rank < subject.room && shortlist.best[rank].light != nullptr; ++rank) {
        const Light& light = *shortlist.best[rank].light;
        const auto held = std::find_if(slots_.begin(), slots_.end(), [&](const std::optional<Slot>& slot) {
            return slot && !slot->wanted() && slot->light.id == light.id;
        });
        if (held != slots_.end())
            **held = {light, light.fading ? (*held)->level : 1.0F, rank};
        else
            waiting[rank] = &light;
    }

    for (int step = 0, ticks = step_.advance(seconds); step <= ticks; ++step) {
        for (std::optional<Slot>& slot : slots_) {
            if (slot && step > 0)
                slot->level = std::clamp(slot->level + (slot->wanted() ? fade_per_tick : -fade_per_tick), 0.0F, 1.0F);
            if (slot && !slot->wanted() && (!slot->light.fading || slot->level < faded_out)) slot.reset();
        }
        for (std::size_t rank = 0; rank < most; ++rank) {
            const Light*& light = waiting[rank];
            // The lights that an instance starts among do not fade in.
            if (light != nullptr && admit({*light, light->fading && started_ ? 0.0F : 1.0F, rank})) light = nullptr;
        }
    }
    started_ = true;
}

/// A light that fades in waits for a free slot. Any other takes the place of one that is fading out.
bool LightChoice::admit(const Slot& newcomer) noexcept {
    auto slot = std::find(slots_.begin(), slots_.end(), std::nullopt);
    if (slot == slots_.end() && newcomer.level > 0.0F)
        slot =
            std::find_if(slots_.begin(), slots_.end(), [](const std::optional<Slot>& held) { return !held->wanted(); });
    if (slot == slots_.end()) return false;
    *slot = newcomer;
    return true;
}

void LightChoice::follow(std::span<const Light> moved) noexcept {
    for (std::optional<Slot>& slot : slots_) {
        const auto same = [&](const Light& light) { return slot && light.id == slot->light.id; };
        if (const auto found = std::find_if(moved.begin(), moved.end(), same); found != moved.end())
            slot->light.position = found->position;
    }
}

// The least of four goes last, so that a renderer which knows only three has the three that matter most.
LightChoice::Listed LightChoice::append(DrawList& list) const {
    const std::size_t first = list.lights.size();
    std::size_t least = first, least_rank = 0;
    for (const std::optional<Slot>& slot : slots_) {
        if (!slot) continue;
        if (slot->rank >= least_rank) std::tie(least, least_rank) = std::pair{list.lights.size(), slot->rank};
        Light& light = list.lights.emplace_back(slot->light);
        light.colour *= slot->level;
        light.radius = std::max(light.radius, least_radius);
    }
    Listed listed{range_from(first, list.lights)};
    if (listed.first_three.count == most) {
        std::swap(list.lights[least], list.lights.back());
        listed.fourth = static_cast<int>(first + --listed.first_three.count);
    }
    return listed;
}

}  // namespace mdlrt::detail
