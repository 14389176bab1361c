#include "source/pose/ik_rules.hpp"

#include "source/animation/limb_solver.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::source::runtime {
namespace {

constexpr float release_seconds = 0.25F;

}  // namespace

IkRules::IkRules(const VirtualModel& model, const Skeleton& skeleton)
    : model_(model), skeleton_(skeleton), slots_(model.limbs.empty() ? 0 : slot_count(model)),
      goals_(model.limbs.size()) {}

void IkRules::set_target(std::string_view attachment, const std::optional<Transform>& world) {
    const auto found = std::find_if(targets_.begin(), targets_.end(),
                                    [&](const auto& target) { return same_name(target.first, attachment); });
    if (found == targets_.end()) {
        if (world) targets_.emplace_back(attachment, *world);
    } else if (world) {
        found->second = *world;
    } else {
        targets_.erase(found);
    }
}

std::optional<IkRules::Queued> IkRules::blend_corners(const BoundClip& sequence, const Cell& cell, std::size_t index,
                                                      float cycle) noexcept {
    Queued queued;
    Ramp ramp;
    for (int corner = 0; corner < 4; ++corner) {
        const float weight = cell.weight(corner);
        if (weight <= 0.0F) continue;
        const BoundRule& rule = sequence.animations[sequence.grid.place(cell, corner)]->rules[index];
        if (queued.rule == nullptr) queued.rule = &rule;
        // The same footfall can be written as late in one lap or as early in the next.
        const float gap = rule.ramp.start - queued.rule->ramp.start;
        const float shift = gap > 0.5F ? -1.0F : gap < -0.5F ? 1.0F : 0.0F;
        ramp = {ramp.start + (rule.ramp.start + shift) * weight, ramp.peak + (rule.ramp.peak + shift) * weight,
                ramp.tail + (rule.ramp.tail + shift) * weight, ramp.end + (rule.ramp.end + shift) * weight};
        queued.height += rule.height * weight;
        queued.radius += rule.radius * weight;
    }
    if (ramp.start < 0.0F) ramp = {ramp.start + 1, ramp.peak + 1, ramp.tail + 1, ramp.end + 1};
    queued.strength = smooth(ramp.at(ramp.unwrap(cycle)));
    queued.hold = ramp.unwrap(cycle) >= ramp.peak ? 1.0F : 0.0F;
    if (!queued.rule->type || queued.strength <= 0.0F) return std::nullopt;

    float total = 0.0F;
    for (int corner = 0; corner < 4; ++corner) {
        const float weight = cell.weight(corner);
        if (weight <= 0.0F) continue;
        const BoundAnimation& animation = *sequence.animations[sequence.grid.place(cell, corner)];
        const BoundRule& rule = animation.rules[index];
        const float frame = static_cast<float>(animation.frames - 1) * (rule.ramp.unwrap(cycle) - rule.ramp.start);
        const Transform error = rule.errors.at(frame);
        total += weight;
        queued.error = total == weight ? error : blend(queued.error, error, weight / total);
    }
    return queued;
}

void IkRules::add(const BoundClip& sequence, const Cell& cell, float cycle, float weight) noexcept {
    std::optional<std::size_t> count;
    for (int corner = 0; corner < 4; ++corner) {
        if (cell.weight(corner) <= 0.0F) continue;
        const std::size_t rules = sequence.animations[sequence.grid.place(cell, corner)]->rules.size();
        if (count.value_or(rules) != rules) return;
        count = rules;
    }
    for (std::size_t index = 0; index < count.value_or(0); ++index) {
        // A rule that lasts to the end still holds on the last frame.
        std::optional<Queued> queued = blend_corners(sequence, cell, index, std::min(cycle, 0.9999F));
        if (!queued) continue;
        queued->strength *= weight;
        if (queued->strength > 1.0F - negligible && queued->rule->type != IkRuleType::unlatch)
            std::erase_if(queue_, [&](const Queued& earlier) { return earlier.rule->limb == queued->rule->limb; });
        queue_.push_back(*queued);
    }
}

IkRules::Goal& IkRules::goal_of(std::size_t limb, const LocalPose& pose) noexcept {
    Goal& goal = goals_[limb];
    if (!goal.known) {
        const Transform foot = skeleton_.in_model(pose, static_cast<int>(model_.limbs[limb].foot));
        goal = {foot, foot, true};
    }
    return goal;
}

void IkRules::apply(const Queued& queued, const LocalPose& pose) noexcept {
    const BoundRule& rule = *queued.rule;
    const float g = queued.strength;
    if (rule.type == IkRuleType::self) {
        Goal& goal = goal_of(rule.limb, pose);
        goal.target = blend(goal.target, skeleton_.in_model(pose, rule.bone) * queued.error, g);
        goal.active = true;
        return;
    }
    Queued& wanted = slots_[rule.slot].wanted;
    if (rule.type == IkRuleType::release) {
        if (Goal& goal = goals_[rule.limb]; goal.active) goal.target = blend(goal.target, goal.animated, g);
        wanted.strength *= 1.0F - g;
    } else if (rule.type == IkRuleType::unlatch) {
        wanted.hold *= 1.0F - g;
    } else if (wanted.strength <= 0.0F) {
        wanted = queued;
    } else {
        wanted = {&rule,
                  std::lerp(wanted.strength, 1.0F, g),
                  std::lerp(wanted.hold, queued.hold, g),
                  std::lerp(wanted.height, queued.height, g),
                  std::lerp(wanted.radius, queued.radius, g),
                  blend(wanted.error, queued.error, g)};
    }
}

std::optional<Transform> IkRules::find_pad(const Queued& wanted, const Transform& ideal, const Transform& world,
                                           const Environment& environment) const {
    if (wanted.rule->type == IkRuleType::attachment) {
        for (const auto& [name, target] : targets_) {
            const bool near = glm::distance(target.position, ideal.position) <= wanted.radius * world.scale;
            if (near && same_name(name, wanted.rule->attachment))
                return Transform{target.position, ideal.scale, unit(target.orientation)};
        }
        return std::nullopt;
    }
    const glm::vec3 up = world.orientation * z_axis;
    const glm::vec3 search = up * wanted.height * world.scale;
    const std::optional<Hit> hit = environment.trace({ideal.position + search, ideal.position - search});
    if (!hit || !detail::is_finite(hit->point)) return std::nullopt;
    return Transform{hit->point, ideal.scale, turn_between(up, unit(hit->normal, up)) * ideal.orientation};
}

bool IkRules::reaches(const Limb& limb, const glm::vec3& target, const LocalPose& pose) const noexcept {
    const auto at = [&](std::size_t bone) { return skeleton_.in_model(pose, static_cast<int>(bone)).position; };
    const glm::vec3 hip = at(limb.hip), knee = at(limb.knee);
    return glm::distance(hip, target) <= glm::distance(hip, knee) + glm::distance(knee, at(limb.foot));
}

void IkRules::stand(Slot& slot, float seconds, const Transform& world, const Environment& environment,
                    const LocalPose& pose) {
    const Queued& wanted = slot.wanted;
    std::optional<Transform> pad;
    if (wanted.strength > 0.0F &&
        (wanted.rule->type == IkRuleType::ground ? bool{environment.trace} : !targets_.empty())) {
        const Transform ideal = world * goal_of(wanted.rule->limb, pose).animated * inverse(wanted.error);
        pad = find_pad(wanted, ideal, world, environment);
    }
    if (!pad || wanted.hold <= negligible || slot.release >= 1.0F) {
        slot.latch.reset();
        slot.release = 0.0F;
    }
    if (!pad) return;

    const Transform to_model = inverse(world);
    if (wanted.hold > negligible) {
        if (!slot.latch) slot.latch = pad;
        const glm::vec3 foot = to_model * (*slot.latch * wanted.error.position);
        if (slot.release > 0.0F || !reaches(model_.limbs[wanted.rule->limb], foot, pose))
            slot.release = std::min(slot.release + seconds / release_seconds, 1.0F);
        pad = blend(*pad, *slot.latch, wanted.hold * (1.0F - slot.release));
        latched_ = true;
    }
    Goal& goal = goals_[wanted.rule->limb];
    goal.target = blend(goal.target, to_model * *pad * wanted.error, wanted.strength);
    goal.active = true;
}

void IkRules::solve(float seconds, const Transform& world, const Environment& environment, LocalPose& pose) {
    if (queue_.empty() && !latched_) return;
    latched_ = false;
    for (const Queued& queued : queue_)
        apply(queued, pose);
    queue_.clear();
    for (Slot& slot : slots_) {
        stand(slot, seconds, world, environment, pose);
        slot.wanted.strength = 0.0F;
    }
    for (std::size_t limb = 0; limb < goals_.size(); ++limb) {
        Goal& goal = goals_[limb];
        if (goal.active) solve_limb(skeleton_, model_.limbs[limb], goal.target, std::nullopt, pose);
        goal.known = goal.active = false;
    }
}

}  // namespace mdlrt::source::runtime
