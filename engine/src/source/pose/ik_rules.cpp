#include "source/pose/ik_rules.hpp"

#include "source/animation/limb_solver.hpp"

#include <mdlrt/loader/names.hpp>

#include <utility>

namespace mdlrt::source::runtime {
namespace {

/// The cosine of the steepest slope on which a sole is laid, 33.7 degrees.
constexpr float steepest_sole = 0.832F;

/// Lays a pad on the ground that is found above or below it, around the level of the model's floor.
std::optional<Transform> find_ground(const RuleTarget& target, const Transform& pad, const Transform& world,
                                     const Environment& environment) {
    const glm::vec3 up = world.orientation * z_axis;
    const glm::vec3 middle =
        pad.position + up * (glm::dot(world.position - pad.position, up) + target.floor * world.scale);
    const glm::vec3 search = up * (target.height * world.scale);
    if (!environment.trace || !detail::is_finite(middle + search)) return std::nullopt;
    const std::optional<Hit> hit = environment.trace({middle + search, middle - search});
    if (!hit || !detail::is_finite(hit->point)) return std::nullopt;

    glm::vec3 normal = unit(hit->normal, up);
    if (const float rise = glm::dot(normal, up); rise < steepest_sole)
        normal = unit(up * steepest_sole + unit(normal - up * rise) * std::sqrt(1.0F - steepest_sole * steepest_sole));
    const glm::vec3 forward = unit(glm::cross(pad.orientation * y_axis, normal), pad.orientation * x_axis);
    return Transform{hit->point, pad.scale, from_axes(forward, glm::cross(normal, forward), normal)};
}

}  // namespace

IkRules::IkRules(const VirtualModel& model, const Skeleton& skeleton)
    : limbs_(model.limbs), skeleton_(skeleton), footholds_(limbs_.empty() ? 0 : slot_count(model)),
      demands_(footholds_.size()), goals_(limbs_.size()) {}

void IkRules::set_target(std::string_view attachment, const std::optional<Transform>& world) {
    const auto found = std::find_if(targets_.begin(), targets_.end(),
                                    [&](const Target& target) { return same_name(target.attachment, attachment); });
    if (found == targets_.end()) {
        if (world) targets_.push_back({std::string{attachment}, *world});
    } else if (world) {
        found->world = *world;
    } else {
        targets_.erase(found);
    }
}

void IkRules::teleport(const Transform& old_world_to_new) noexcept {
    for (Foothold& foothold : footholds_) {
        if (foothold.latch) foothold.latch->teleport(old_world_to_new);
    }
}

void IkRules::transfer(detail::StateStream& stream) {
    stream.count(footholds_.size());
    for (Foothold& foothold : footholds_) {
        stream(foothold.latch, foothold.strain);
        if (foothold.strain) stream.index(foothold.limb, limbs_.size());
    }
    stream.list(targets_, SIZE_MAX);
    may_stand_ |= stream.restoring();
}

void IkRules::Demand::add(const QueuedRule& queued) noexcept {
    const float weight = queued.sequence->weight;
    const RuleTarget own = queued.target();
    rule = queued.rule;
    if (weight == 1.0F || strength == 0.0F) {
        target = own;
        strength = queued.strength();
        hold = queued.hold * weight;
    } else {
        target = {blend(target.error, own.error, weight), glm::mix(target.height, own.height, weight),
                  glm::mix(target.floor, own.floor, weight), glm::mix(target.radius, own.radius, weight)};
        strength = glm::mix(strength, queued.level, weight);
        hold = std::min(hold, queued.hold);
    }
}

void IkRules::Demand::unlatch(float level, float its_hold) noexcept {
    hold = its_hold > 0.0F ? 0.0F : std::min(hold, 1.0F - level);
}

void IkRules::pull(std::size_t limb, const Transform& target, float strength, Frame& frame) noexcept {
    if (strength <= 0.0F) return;
    std::optional<Transform>& goal = goals_[limb];
    goal = blend(goal ? *goal : frame.pose.get(limbs_[limb].foot), target, strength);
}

void IkRules::release(std::size_t limb, std::size_t slot, float strength, Frame& frame) noexcept {
    if (goals_[limb]) pull(limb, frame.pose.get(limbs_[limb].foot), strength, frame);
    demands_[slot].strength *= 1.0F - strength;
}

void IkRules::apply(const QueuedRule& queued, Frame& frame) noexcept {
    const BoundRule& rule = *queued.rule;
    if (rule.type == IkRuleType::self) {
        const Transform bone = rule.bone == none ? Transform{} : frame.pose.get(rule.bone);
        pull(rule.limb, bone * queued.target().error, queued.strength(), frame);
    } else if (rule.type == IkRuleType::ground || rule.type == IkRuleType::attachment) {
        if (frame.has_world) demands_[rule.slot].add(queued);
    } else {
        if (frame.has_world) demands_[rule.slot].unlatch(queued.level, queued.hold);
        if (rule.type == IkRuleType::release) release(rule.limb, rule.slot, queued.strength(), frame);
    }
}

std::optional<Transform> IkRules::find_target(const Demand& demand, const Transform& pad) const noexcept {
    for (const Target& target : targets_) {
        const bool near = glm::distance(target.world.position, pad.position) <= demand.target.radius * pad.scale;
        if (near && same_name(target.attachment, demand.rule->attachment))
            return Transform{target.world.position, pad.scale, unit(target.world.orientation)};
    }
    return std::nullopt;
}

void IkRules::stand(const Demand& demand, Foothold& foothold, Frame& frame) {
    const Transform& world = frame.world;
    const bool grounded = demand.rule->type == IkRuleType::ground;
    const Limb& limb = limbs_[foothold.limb = demand.rule->limb];
    const Transform foot = world * frame.pose.get(limb.foot);
    const Transform ideal = foot * inverse(demand.target.error);

    std::optional<Latch>& latch = foothold.latch;
    if (demand.hold <= 0.0F) latch.reset();
    Transform wanted = ideal;
    if (latch) {
        const glm::vec3 up = world.orientation * z_axis;
        if (grounded) latch->drift -= up * glm::dot(latch->drift, up);
        wanted = latch->follow(ideal, demand.hold);
        const glm::vec3 hip = world * frame.pose.get(limb.hip).position;
        const glm::vec3 knee = world * frame.pose.get(limb.knee).position;
        if (latch->strains(foot.position - hip, glm::distance(hip, knee), glm::distance(knee, foot.position)))
            foothold.strain = Strain{.ramp = foothold.strain ? foothold.strain->ramp : 0.0F};
    }

    const std::optional<Transform> pad =
        grounded ? find_ground(demand.target, wanted, world, frame.environment) : find_target(demand, wanted);
    if (!pad) {
        if (latch) latch = Latch{.pad = ideal, .hold = latch->hold};
        return;
    }
    if (demand.hold == 1.0F) (latch ? *latch : latch.emplace()).pad = *pad;
    pull(foothold.limb, inverse(world) * *pad * demand.target.error, demand.strength, frame);
}

void IkRules::solve(float seconds, const Transform& world, const Environment& environment, LocalPose& pose) {
    const bool has_world = environment.trace || !targets_.empty();
    if (!has_world && std::exchange(may_stand_, false)) std::fill(footholds_.begin(), footholds_.end(), Foothold{});
    const auto is_self_ruled = [](const PlayedSequence& sequence) { return sequence.clip->has_self_rules; };
    if (limbs_.empty() || (!has_world && std::none_of(sequences().begin(), sequences().end(), is_self_ruled)))
        return clear();

    Frame frame{world, environment, has_world, {skeleton_, pose}};
    for (const QueuedRule& queued : rules())
        apply(queued, frame);
    clear();
    if (has_world) stand_all(seconds, frame);
    bend_limbs(frame.pose);
}

void IkRules::stand_all(float seconds, Frame& frame) {
    may_stand_ = true;
    for (std::size_t slot = 0; slot < footholds_.size(); ++slot) {
        std::optional<Strain>& strain = footholds_[slot].strain;
        if (strain && !strain->advance(seconds)) strain.reset();
        if (!strain) continue;
        demands_[slot].unlatch(strain->level(), strain->hold());
        release(footholds_[slot].limb, slot, strain->level(), frame);
    }
    for (std::size_t slot = 0; slot < footholds_.size(); ++slot) {
        if (demands_[slot].strength > 0.0F)
            stand(demands_[slot], footholds_[slot], frame);
        else
            footholds_[slot].latch.reset();
        demands_[slot] = {};
    }
}

void IkRules::bend_limbs(PartialPose& pose) noexcept {
    if (std::none_of(goals_.begin(), goals_.end(), [](const auto& goal) { return goal.has_value(); })) return;
    // The engine composes every limb before it bends one, so that a limb which hangs from another does not follow it.
    for (const Limb& limb : limbs_) {
        if (limb.usable) std::ignore = pose[limb.foot];
    }
    for (std::size_t limb = 0; limb < limbs_.size(); ++limb) {
        if (const std::optional<Transform> goal = std::exchange(goals_[limb], std::nullopt))
            solve_limb(limbs_[limb], detail::load_transform(*goal), std::nullopt, pose);
    }
    pose.commit();
}

}  // namespace mdlrt::source::runtime
