// Each tick leaves every free vertex where it was in the world, which in its node's space is a move against the node's
// own. A damped spring then pulls it towards its place at rest, the wind pushes it, and a box holds it within its
// reach.
#include "odyssey/draw/dangle.hpp"

#include "base/bytes.hpp"
#include "base/fixed_step.hpp"
#include "base/numbers.hpp"

#include <mdlrt/internal/simd.hpp>

#include <glm/ext/quaternion_common.hpp>
#include <glm/geometric.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

// The game's own numbers.
constexpr float pinned = 255.0F;  // The constraint of a vertex that cannot move. One of 0 cannot either.
constexpr float damping_per_period = 1.5F;
constexpr float stiffness_per_tightness = 0.5F;
constexpr float wind_gain = 20.0F;
constexpr float longest_move = 5.0F;  // In one tick. A longer one is a jump, and settles the mesh.

/// Keeps a parameter, and a speed that it makes diverge, finite.
constexpr float largest_number = 1e6F;

constexpr std::size_t floats_in_offsets = 3 * Springs::in_group, floats_in_motion = 2 * floats_in_offsets;

float spring_parameter(float stored) {
    return detail::bounded(stored, 0.0F, largest_number);
}

}  // namespace

Springs::Springs(const Mesh& mesh, const DanglyFields& fields)
    : damping(damping_per_period * spring_parameter(fields.period)) {
    const std::size_t count = std::min(mesh.rows.positions.size(), fields.constraints.size());
    rows.reserve(count);
    for (std::uint32_t row = 0; row < count; ++row) {
        const float constraint = fields.constraints[row];
        if (constraint > 0.0F && constraint < pinned && is_sound({mesh.rows.positions[row]})) rows.push_back(row);
    }

    const float stiffness = stiffness_per_tightness * spring_parameter(fields.tightness);
    const float reach = spring_parameter(fields.displacement);
    groups.resize((rows.size() + in_group - 1) / in_group);
    for (std::size_t spring = 0; spring < rows.size(); ++spring) {
        Group& group = groups[spring / in_group];
        const std::size_t lane = spring % in_group;
        const glm::vec3 rest = mesh.rows.positions[rows[spring]];
        const float constraint = fields.constraints[rows[spring]];
        for (int axis = 0; axis < 3; ++axis)
            group.rest[axis][lane] = rest[axis];
        group.stiffness[lane] = stiffness * constraint;
        group.reach[lane] = reach * (1.0F - constraint / pinned);
    }
}

std::size_t Springs::bytes() const noexcept {
    return sizeof(Springs) + detail::bytes_of(groups, rows);
}

Dangle::Dangle(const Springs& springs)
    : springs_(&springs), state_{{}, std::vector<float>(springs.groups.size() * floats_in_motion)} {}

void Dangle::tick(const Transform& node, const glm::vec3& wind) noexcept {
    using simd::Float4;
    const Transform now = without_scale(node);
    Transform lag = inverse(now) * state_.previous.value_or(now);
    if (!is_sound(lag) || glm::length(lag.position) > longest_move) {
        reset();
        lag = {};
    }
    state_.previous = now;

    const Matrix34 back = to_matrix(lag);
    const glm::vec3 local_wind = glm::conjugate(now.orientation) * wind;
    const glm::vec3 gust =
        is_sound({local_wind}) ? local_wind * (detail::FixedStep::tick * wind_gain) : glm::vec3{0.0F};
    const Float4 seconds(detail::FixedStep::tick), damping(springs_->damping);

    float* offsets = state_.motion.data();
    for (const Springs::Group& group : springs_->groups) {
        float* const velocities = offsets + floats_in_offsets;
        const auto along = [](float* first, int axis) { return first + axis * Springs::in_group; };
        const auto place = [&](int axis) { return simd::load(group.rest[axis]) + simd::load(along(offsets, axis)); };
        const Float4 places[] = {place(0), place(1), place(2)};
        const Float4 speeds[] = {simd::load(along(velocities, 0)), simd::load(along(velocities, 1)),
                                 simd::load(along(velocities, 2))};
        const Float4 stiffness = simd::load(group.stiffness), reach = simd::load(group.reach);
        for (int axis = 0; axis < 3; ++axis) {
            const glm::vec4& row = back.rows[axis];
            const auto turn = [&](const Float4(&of)[3]) {
                return of[0] * Float4(row.x) + of[1] * Float4(row.y) + of[2] * Float4(row.z);
            };
            const Float4 offset = turn(places) + Float4(row.w) - simd::load(group.rest[axis]);
            const Float4 coasting = turn(speeds);
            const Float4 velocity = simd::clamp(coasting - seconds * (stiffness * offset + damping * coasting),
                                                -largest_number, largest_number);
            const Float4 pushed = offset + seconds * velocity + reach * Float4(gust[axis]);
            simd::store(velocity, along(velocities, axis));
            simd::store(simd::min(simd::max(pushed, -reach), reach), along(offsets, axis));
        }
        offsets += floats_in_motion;
    }
}

void Dangle::reset() noexcept {
    state_.previous.reset();
    std::fill(state_.motion.begin(), state_.motion.end(), 0.0F);
}

void Dangle::teleport(const Transform& old_world_to_new) noexcept {
    if (state_.previous) state_.previous = without_scale(old_world_to_new * *state_.previous);
}

void Dangle::transfer(detail::StateStream& stream) {
    // `tick` copes with any previous place.
    stream(state_.previous);
    stream.array(state_.motion);
    if (stream.restoring())
        stream.require(detail::all_within(state_.motion, largest_number), "a dangly vertex is out of its range");
}

void Dangle::apply(std::span<StreamVertex> vertices) const noexcept {
    constexpr std::size_t lanes = Springs::in_group;
    const std::vector<std::uint32_t>& rows = springs_->rows;
    assert(rows.empty() || rows.back() < vertices.size());
    for (std::size_t spring = 0; spring < rows.size(); ++spring) {
        const float* const x = &state_.motion[spring / lanes * floats_in_motion + spring % lanes];
        vertices[rows[spring]].position += glm::vec3{x[0], x[lanes], x[2 * lanes]};
    }
}

}  // namespace mdlrt::odyssey::runtime
