#include "source/pose/jiggle.hpp"

#include "source/model/maths.hpp"
#include "source/model/vector_maths.hpp"

#include <mdlrt/internal/rules.hpp>

#include <numbers>

namespace mdlrt::source::runtime {
namespace {

using detail::FixedStep;

/// After a frame of more seconds than this, the springs start from stillness.
constexpr float longest_gap = 0.5F;
/// Beyond these, a spring would gain energy with each tick.
constexpr float most_stiffness = 6000.0F, most_damping = 60.0F, most_friction = 20.0F;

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

JiggleSpec spec_of(std::size_t bone, int anchor, const JiggleBone& record) noexcept {
    JiggleSpec spec{bone, anchor, record};
    const JiggleBone::Spring springs[] = {record.yaw, record.pitch, record.along};
    const int sprung_axes = !(record.flags & jiggle_flag::flexible)    ? 0
                            : record.flags & jiggle_flag::fixed_length ? 2
                                                                       : 3;
    for (int axis = 0; axis < sprung_axes; ++axis) {
        spec.stiffness[axis] = bounded(springs[axis].stiffness, 0.0F, most_stiffness) * FixedStep::tick;
        spec.damping[axis] = bounded(springs[axis].damping, 0.0F, most_damping) * FixedStep::tick;
    }
    spec.limit_cosine = std::cos(bounded(record.angle_limit, 0.0F, std::numbers::pi_v<float>));
    spec.limit_sine = std::sin(record.angle_limit.get());
    return spec;
}

/// Keeps `arm` within a range of angles from +Z towards the axis `side`. True if it had left.
bool confine(Float4& arm, const JiggleBone::AngleRange& range, int side) noexcept {
    glm::vec3 kept = as_vec3(arm);
    const float angle = std::atan2(kept[side], kept.z);
    if (angle >= range.min && angle <= range.max) return false;
    const float limit = angle < range.min ? range.min : range.max;
    const float along_edge = kept.z * std::cos(limit) + kept[side] * std::sin(limit);
    kept[side] = along_edge * std::sin(limit);
    kept.z = along_edge * std::cos(limit);
    arm = as_vector(kept);
    return true;
}

void settle(const JiggleBone& record, const Transform& goal, JiggleState& state) noexcept {
    state.placed = goal;
    state.deflection = {};
    state.tip = {{goal * (z_axis * record.length.get()), 0.0F}};
    state.base = {{goal.position, 0.0F}};
    state.friction = {};
}

/// Works along the goal's own axes, where each spring and limit has a component to itself.
void step_tip(const JiggleSpec& spec, const VectorTransform& goal, JiggleState& state) noexcept {
    const JiggleBone& record = spec.record;
    const std::uint32_t flags = record.flags;
    const float scale = simd::lanes_of(goal.place)[3], length = record.length * scale;
    const Float4 origin = origin_of(goal), to_goal = conjugate(goal.turn);
    const Float4 at_rest{0.0F, 0.0F, length, 0.0F};
    const Float4 fall{0.0F, 0.0F, -record.tip_mass * scale * FixedStep::tick, 0.0F};

    Float4 arm = simd::rotate(to_goal, simd::load(&state.tip.position.x) - origin);
    Float4 velocity = simd::rotate(to_goal, simd::load(&state.tip.velocity.x));
    velocity += simd::load(&spec.stiffness.x) * (at_rest - arm) - simd::load(&spec.damping.x) * velocity;
    if (record.tip_mass != 0.0F) velocity += simd::rotate(to_goal, fall);
    arm += velocity * FixedStep::tick;

    if (flags & jiggle_flag::yaw_limit && confine(arm, record.yaw_range, 0)) velocity = Float4(0.0F);
    if (flags & jiggle_flag::pitch_limit && confine(arm, record.pitch_range, 1)) velocity = Float4(0.0F);
    Float4 direction = unit_length(arm);
    if (flags & jiggle_flag::angle_limit && as_vec3(direction).z < spec.limit_cosine) {
        arm = at_rest + unit_length(arm - at_rest) * (length * spec.limit_sine);
        direction = unit_length(arm);
    }

    // With the axes renamed so that Z is X, this is the bone's Z swung to the tip, and its X square to the goal's Y.
    const Float4 swing = simd::shuffle<1, 2, 0, 3>(swing_to(simd::shuffle<2, 0, 1, 3>(arm)));
    simd::store(swing, state.deflection.orientation);
    simd::store(simd::multiply(goal.turn, swing), state.placed.orientation);

    if (flags & jiggle_flag::fixed_length) {
        arm = direction * length;
        velocity -= direction * dot_product(velocity, direction);
    }
    simd::store(origin + simd::rotate(goal.turn, arm), &state.tip.position.x);
    simd::store(simd::rotate(goal.turn, velocity), &state.tip.velocity.x);
}

void step_base(const JiggleBone& record, const Transform& goal, JiggleState& state) noexcept {
    const glm::vec3 before = state.base.position;
    glm::vec3 velocity = state.base.velocity;
    velocity += FixedStep::tick * (state.friction + z_axis * -record.base_mass * goal.scale +
                                   bounded(record.base.stiffness, 0.0F, most_stiffness) * (goal.position - before) -
                                   bounded(record.base.damping, 0.0F, most_damping) * velocity);

    state.friction = {};
    glm::vec3 offset = inverse(goal) * (before + velocity * FixedStep::tick);
    for (int index = 0; index < 3; ++index) {
        const JiggleBone::BaseRange& range = record.base_ranges[index];
        if (offset[index] >= range.min && offset[index] <= range.max) continue;
        offset[index] = offset[index] < range.min ? range.min : range.max;
        const glm::vec3 axis = goal.orientation * std::array{x_axis, y_axis, z_axis}[index];
        state.friction -= bounded(range.friction, 0.0F, most_friction) * (velocity - axis * glm::dot(velocity, axis));
    }
    const glm::vec3 after = goal * offset;
    state.deflection.position = offset;
    state.placed.position = after;
    state.base = {{after, 0.0F}, {(after - before) / FixedStep::tick, 0.0F}};
}

void step(const JiggleSpec& spec, const VectorTransform& goal, JiggleState& state) noexcept {
    const JiggleBone& record = spec.record;
    if (state.held) return settle(record, as_transform(goal), state);
    detail::store_transform(goal, state.placed);
    if (record.flags & (jiggle_flag::flexible | jiggle_flag::rigid)) step_tip(spec, goal, state);
    if (record.flags & jiggle_flag::base_spring) step_base(record, as_transform(goal), state);

    // Only a finite number times 0 is 0.
    const Float4 sum = simd::load(&state.tip.position.x) + simd::load(&state.base.velocity.x) +
                       simd::load(state.deflection.orientation);
    if (!simd::all(sum * 0.0F == Float4(0.0F))) settle(record, as_transform(goal), state);
}

}  // namespace

std::vector<JiggleSpec> jiggle_specs(const StudioFile& file, const LoadOptions& options) {
    std::vector<JiggleSpec> specs;
    std::vector<int> nearest;  // By bone: the spec of itself or its nearest ancestor.
    nearest.reserve(file.header().bones.size());
    for (const Bone& bone : file.header().bones()) {
        const int anchor = bone.parent == none ? none : nearest[bone.parent];
        const JiggleBone* const record = bone.procedural<JiggleBone>();
        const bool jiggles = record != nullptr && bone.flags & bone_flag::always_procedural;
        nearest.push_back(jiggles ? static_cast<int>(specs.size()) : anchor);
        if (!jiggles) continue;
        JiggleBone repaired = *record;
        if (repair(repaired)) {
            detail::warn(options.on_warning, detail::Rule::bad_jiggle, file.origin(),
                         "a jiggle bone has numbers that are not finite; they count as 0", bone.name());
        }
        specs.push_back(spec_of(nearest.size() - 1, anchor, repaired));
    }
    for (const IkChain& chain : file.header().ik_chains()) {
        constexpr std::size_t foot = 2;
        int index = chain.links.size() > foot ? nearest[chain.links()[foot].bone] : none;
        for (; index != none && !specs[index].leads_to_foot; index = specs[index].anchor)
            specs[index].leads_to_foot = true;
    }
    return specs;
}

void Jiggle::advance(float seconds, const Transform& world, std::span<const Transform> bones) noexcept {
    const auto in_model = [&](const JiggleSpec& spec) { return detail::load_transform(bones[spec.bone]); };
    const auto in_world = [&](const JiggleSpec& spec) {
        return as_transform(detail::concatenate(detail::load_transform(world), in_model(spec)));
    };
    if (!running_ || seconds > longest_gap) {
        for (std::size_t index = 0; index < specs_.size(); ++index) {
            states_[index].last_goal = in_world(specs_[index]);
            settle(specs_[index].record, states_[index].last_goal, states_[index]);
        }
        running_ = true;
        steps_ = {};
        if (seconds > longest_gap) return;
    }

    // A bone that hangs from another jiggle bone takes its goal from that one's swing. Any other's glides to its place.
    const auto glides = [&](std::size_t index) { return specs_[index].anchor == none || states_[index].held; };
    const int ticks = steps_.advance(seconds);
    for (int tick = 0; tick < ticks; ++tick) {
        for (std::size_t index = 0; index < specs_.size(); ++index) {
            const JiggleSpec& spec = specs_[index];
            JiggleState& state = states_[index];
            VectorTransform goal;
            if (glides(index)) {
                goal = detail::load_transform(blend(state.last_goal, in_world(spec), steps_.fraction_at(tick)));
            } else {
                goal = detail::concatenate(detail::load_transform(states_[spec.anchor].placed),
                                           relative_to(in_model(specs_[spec.anchor]), in_model(spec)));
                detail::store_transform(goal, state.last_goal);
            }
            step(spec, goal, state);
        }
    }
    for (std::size_t index = 0; index < specs_.size(); ++index) {
        if (glides(index)) states_[index].last_goal = in_world(specs_[index]);
    }
}

void Jiggle::teleport(const Transform& old_world_to_new) noexcept {
    for (JiggleState& state : states_) {
        state.last_goal = old_world_to_new * state.last_goal;
        for (JiggleState::Particle* particle : {&state.tip, &state.base}) {
            particle->position = {old_world_to_new * glm::vec3{particle->position}, 0.0F};
            particle->velocity = {carried(old_world_to_new, particle->velocity), 0.0F};
        }
        state.friction = carried(old_world_to_new, state.friction);
    }
}

void Jiggle::transfer(detail::StateStream& stream) {
    stream(running_, steps_);
    stream.array(states_);
}

}  // namespace mdlrt::source::runtime
