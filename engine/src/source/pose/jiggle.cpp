#include "source/pose/jiggle.hpp"

#include "source/model/maths.hpp"

namespace mdlrt::source::runtime {
namespace {

using detail::FixedStep;

constexpr float longest_gap = 0.5F;

/// Replaces each number that is not finite with 0, and says whether there was one.
bool repair(JiggleBone& record) noexcept {
    auto words = std::bit_cast<std::array<F32, sizeof record / sizeof(F32)>>(record);
    bool repaired = false;
    for (F32& word : std::span{words}.subspan(1)) {  // The flags come first.
        if (std::isfinite(word.get())) continue;
        word = 0.0F;
        repaired = true;
    }
    record = std::bit_cast<JiggleBone>(words);
    return repaired;
}

/// Any stiffer, and a spring would gain energy with each step.
template <class Amount>
Amount pull(const JiggleBone::Spring& spring, const Amount& stretch, const Amount& velocity) noexcept {
    return bounded(spring.stiffness, 0.0F, 6000.0F) * stretch - bounded(spring.damping, 0.0F, 60.0F) * velocity;
}

/// Keeps `arm` within a range of angles from `forward` towards `side`. True if it had left.
bool confine(glm::vec3& arm, const JiggleBone::AngleRange& range, const glm::vec3& forward, const glm::vec3& side,
             const glm::vec3& free) noexcept {
    const float angle = std::atan2(glm::dot(arm, side), glm::dot(arm, forward));
    if (angle >= range.min && angle <= range.max) return false;
    const float limit = angle < range.min ? range.min : range.max;
    const glm::vec3 edge = forward * std::cos(limit) + side * std::sin(limit);
    arm = free * glm::dot(arm, free) + edge * glm::dot(arm, edge);
    return true;
}

}  // namespace

std::vector<JiggleSpec> jiggle_specs(const StudioFile& file, const LoadOptions& options) {
    std::vector<JiggleSpec> specs;
    std::vector<int> nearest;  // By bone: the spec of itself or its nearest ancestor.
    for (const Bone& bone : file.header().bones()) {
        const int anchor = bone.parent == none ? none : nearest[bone.parent];
        const JiggleBone* const record = bone.procedural<JiggleBone>();
        const bool jiggles = record != nullptr && bone.flags & bone_flag::always_procedural;
        nearest.push_back(jiggles ? static_cast<int>(specs.size()) : anchor);
        if (!jiggles) continue;
        specs.push_back({nearest.size() - 1, anchor, *record});
        if (repair(specs.back().record)) {
            options.warn({"bad-jiggle", file.origin(), "a jiggle bone has numbers that are not finite; they count as 0",
                          std::string{bone.name()}});
        }
    }
    return specs;
}

void Jiggle::advance(float seconds, const Transform& world, std::span<const Transform> bones) noexcept {
    if (!running_ || seconds > longest_gap) {
        for (std::size_t index = 0; index < specs_.size(); ++index) {
            states_[index].last_goal = world * bones[specs_[index].bone];
            states_[index].settle(specs_[index].record, states_[index].last_goal);
        }
        running_ = true;
        steps_ = {};
        if (seconds > longest_gap) return;
    }
    const int ticks = steps_.advance(seconds);
    for (int tick = 0; tick < ticks; ++tick) {
        for (std::size_t index = 0; index < specs_.size(); ++index) {
            const JiggleSpec& spec = specs_[index];
            State& state = states_[index];
            const Transform goal =
                spec.anchor == none || state.held
                    ? blend(state.last_goal, world * bones[spec.bone], steps_.fraction_at(tick))
                    : states_[spec.anchor].placed * (inverse(bones[specs_[spec.anchor].bone]) * bones[spec.bone]);
            state.step(spec.record, goal);
        }
    }
    for (std::size_t index = 0; index < specs_.size(); ++index)
        states_[index].last_goal = world * bones[specs_[index].bone];
}

void Jiggle::teleport(const Transform& old_world_to_new) noexcept {
    for (State& state : states_) {
        state.last_goal = old_world_to_new * state.last_goal;
        for (Particle* particle : {&state.tip, &state.base})
            *particle = {old_world_to_new * particle->position, carried(old_world_to_new, particle->velocity)};
        state.friction = carried(old_world_to_new, state.friction);
    }
}

void Jiggle::transfer(detail::StateStream& stream) {
    stream(running_, steps_);
    stream.array(states_);
}

void Jiggle::State::settle(const JiggleBone& record, const Transform& goal) noexcept {
    placed = goal;
    deflection = {};
    tip = {goal * (z_axis * record.length.get())};
    base = {goal.position};
    friction = {};
}

void Jiggle::State::step(const JiggleBone& record, const Transform& goal) noexcept {
    if (held) return settle(record, goal);
    placed = goal;
    if (record.flags & (jiggle_flag::flexible | jiggle_flag::rigid)) placed.orientation = step_tip(record, goal);
    if (record.flags & jiggle_flag::base_spring) placed.position = step_base(record, goal);
    deflection = inverse(goal) * placed;
    deflection.orientation = unit(deflection.orientation);
    if (!detail::is_finite(tip.position + base.velocity + deflection.position)) settle(record, goal);
}

glm::quat Jiggle::State::step_tip(const JiggleBone& record, const Transform& goal) noexcept {
    const glm::vec3 left = goal.orientation * x_axis, up = goal.orientation * y_axis;
    const glm::vec3 forward = goal.orientation * z_axis;
    const float length = record.length * goal.scale;
    const glm::vec3 at_rest = forward * length;
    const bool fixed_length = (record.flags & jiggle_flag::fixed_length) != 0;

    glm::vec3 acceleration = z_axis * -record.tip_mass * goal.scale;
    if (record.flags & jiggle_flag::flexible) {
        const glm::vec3 stretch = goal.position + at_rest - tip.position;
        const auto along = [&](const JiggleBone::Spring& spring, const glm::vec3& axis) {
            return axis * pull(spring, glm::dot(stretch, axis), glm::dot(tip.velocity, axis));
        };
        acceleration += along(record.yaw, left) + along(record.pitch, up);
        if (!fixed_length) acceleration += along(record.along, forward);
    }
    tip.step(acceleration);

    glm::vec3 arm = tip.position - goal.position;
    if (record.flags & jiggle_flag::yaw_limit && confine(arm, record.yaw_range, forward, left, up)) tip.velocity = {};
    if (record.flags & jiggle_flag::pitch_limit && confine(arm, record.pitch_range, forward, up, left))
        tip.velocity = {};
    if (record.flags & jiggle_flag::angle_limit &&
        std::acos(bounded(glm::dot(unit(arm, forward), forward), -1.0F, 1.0F)) > record.angle_limit)
        arm = at_rest + unit(arm - at_rest) * length * std::sin(record.angle_limit.get());

    const glm::vec3 z = unit(arm, forward);
    if (fixed_length) {
        arm = z * length;
        tip.velocity -= z * glm::dot(tip.velocity, z);
    }
    tip.position = goal.position + arm;
    const glm::vec3 x = unit(glm::cross(up, z), left);
    return from_axes(x, glm::cross(z, x), z);
}

glm::vec3 Jiggle::State::step_base(const JiggleBone& record, const Transform& goal) noexcept {
    const glm::vec3 before = base.position;
    base.step(friction + z_axis * -record.base_mass * goal.scale +
              pull(record.base, goal.position - base.position, base.velocity));

    friction = {};
    glm::vec3 offset = inverse(goal) * base.position;
    for (int index = 0; index < 3; ++index) {
        const JiggleBone::BaseRange& range = record.base_ranges[index];
        if (offset[index] >= range.min && offset[index] <= range.max) continue;
        offset[index] = offset[index] < range.min ? range.min : range.max;
        const glm::vec3 axis = goal.orientation * std::array{x_axis, y_axis, z_axis}[index];
        friction -= bounded(range.friction, 0.0F, 20.0F) * (base.velocity - axis * glm::dot(base.velocity, axis));
    }
    base.position = goal * offset;
    base.velocity = (base.position - before) / FixedStep::tick;
    return base.position;
}

}  // namespace mdlrt::source::runtime
