// A bolt is made in two steps. A spline runs from the emitter to its target through knots that stray from the straight
// line; the links are then spread along it, and each is thrown aside by a jitter that winds round the spline and
// dwindles towards both ends. Knots and jitter each come from a seed that is drawn anew after its own delay. A branch
// is a smaller bolt that starts at one of the trunk's links.
#include "odyssey/particles/lightning.hpp"

#include "base/fixed_step.hpp"
#include "base/numbers.hpp"

#include <glm/trigonometric.hpp>

#include <cassert>
#include <utility>

namespace mdlrt::odyssey::particles {
namespace {

using detail::FixedStep, detail::Random;

struct Bolt {
    glm::vec3 start, end;
    std::size_t links;  ///< At least 2.
    float scale;
    std::uint64_t old_knots, knots, jitter;
    float newness;  ///< How far the shape has moved from the old knots to the new.
};

struct Knot {
    glm::vec3 point, handle;
};

glm::vec3 sideways(float angle, float length) {
    return {std::cos(angle) * length, std::sin(angle) * length, 0};
}

/// The smooth path under a bolt, in a frame whose +Z runs from its start to its end.
class Spline {
public:
    Spline(const Bolt& bolt, const Parameters& values, float length)
        : bolt_(bolt), values_(values), length_(length),
          pieces_(1 + detail::index_from(length * values[Param::knots_per_metre] + 0.5F, bolt.links)), from_(knot(0)),
          to_(knot(1)) {}

    /// `u` never falls from call to call.
    glm::vec3 at(float u) {
        const float along = u * static_cast<float>(pieces_);
        while (piece_ < detail::index_from(along, pieces_))
            from_ = std::exchange(to_, knot(++piece_ + 1));
        return bezier(from_.point, from_.point + from_.handle, to_.point - to_.handle, to_.point,
                      along - static_cast<float>(piece_));
    }

private:
    Knot strayed(std::uint64_t seed) const {
        Random random{seed};
        const float reach = random.uniform(0, values_[Param::knot_radius]);
        const glm::vec3 point = sideways(random.uniform(0, full_turn), reach);
        const float tilt = random.uniform(0, glm::radians(values_[Param::tangent_spread]));
        return {point, sideways(random.uniform(0, full_turn), std::sin(tilt)) + z_axis * std::cos(tilt)};
    }

    Knot knot(std::size_t index) const {
        Knot knot{{}, z_axis};
        if (index > 0 && index < pieces_) {
            const Knot before = strayed(bolt_.old_knots + index);
            const Knot after = strayed(bolt_.knots + index);
            knot = {before.point + (after.point - before.point) * bolt_.newness,
                    before.handle + (after.handle - before.handle) * bolt_.newness};
        }
        knot.point.z = length_ * static_cast<float>(index) / static_cast<float>(pieces_);
        knot.handle *= values_[Param::tangent_length];
        return knot;
    }

    const Bolt& bolt_;
    const Parameters& values_;
    float length_;
    std::size_t pieces_;
    std::size_t piece_ = 0;
    Knot from_, to_;
};

void append(const Bolt& bolt, const Parameters& values, std::vector<Particle>& links) {
    assert(bolt.links >= 2);
    const float length = glm::distance(bolt.start, bolt.end);
    const glm::quat frame = z_towards(unit_or(bolt.end - bolt.start, z_axis));
    const auto gaps = static_cast<float>(bolt.links - 1);
    const float slide = values[Param::lightning_scale] * length / gaps / 2;
    const float zigzag = glm::radians(values[Param::lightning_zigzag]);

    Spline spline{bolt, values, length};
    Random random{bolt.jitter};
    float winding = random.uniform(0, full_turn);
    for (std::size_t index = 0; index < bolt.links; ++index) {
        const float u = static_cast<float>(index) / gaps;
        glm::vec3 point = spline.at(u);
        if (index > 0 && index + 1 < bolt.links) {
            winding += random.uniform(0, 2 * zigzag);
            point += sideways(winding, random.uniform(0, values[Param::lightning_radius]) * 2 * std::min(u, 1 - u));
            point.z += random.uniform(-slide, slide);
        }
        const glm::vec3 position = bolt.start + frame * point;
        links.push_back({.position = position,
                         .tail = position,
                         .launch = frame,
                         .age = u,
                         .scale = bolt.scale,
                         .seed = bolt.jitter + index,
                         .starts_ribbon = index == 0});
    }
}

Bolt branch_of(const Bolt& trunk, std::span<const Particle> links, Random& random) {
    // All are fractions: of the trunk's length, but for the lean, which is of the branch's.
    constexpr float earliest_fork = 0.1F, latest_fork = 0.9F, rejoins_after = 0.5F;
    constexpr float shortest = 0.25F, longest = 0.5F, leaning = 0.5F;
    const float fork = random.uniform(earliest_fork, latest_fork);
    Bolt branch = trunk;
    branch.start = links[detail::index_from(fork * static_cast<float>(links.size() - 1) + 0.5F, links.size())].position;
    branch.scale = fork;
    branch.old_knots = branch.knots = random.next();
    branch.jitter ^= branch.knots;
    float share = 1 - fork;
    if (fork <= rejoins_after) {
        // It ends in the air, leaning away from the trunk.
        share *= random.uniform(shortest, longest);
        const glm::vec3 lean = links.front().launch * (z_axis + sideways(random.uniform(0, full_turn), leaning));
        branch.end = branch.start + lean * (share * glm::distance(trunk.start, trunk.end));
    }
    branch.links = 2 + static_cast<std::size_t>(share * static_cast<float>(trunk.links - 2));
    return branch;
}

/// Counts one more tick, and starts again once they make up `delay` seconds.
bool has_passed(float& ticks, float delay) {
    if (++ticks * FixedStep::tick < delay - tick_slack) return false;
    ticks = 0;
    return true;
}

}  // namespace

void Lightning::step(const Parameters& values, Random& random) noexcept {
    if (has_passed(knot_ticks_, values[Param::knot_delay])) old_knots_ = std::exchange(knots_, random.next());
    if (has_passed(jitter_ticks_, values[Param::lightning_delay])) jitter_ = random.next();
    frames_shown_ += std::abs(values[Param::fps]) * FixedStep::tick;
}

void Lightning::lay_out(const Style& style, const Moment& moment, std::size_t room,
                        std::vector<Particle>& links) const {
    assert(moment.target && links.empty());
    const Parameters& values = moment.values;
    const std::size_t count = detail::index_from(values[Param::birthrate], room + 1);
    if (count < 2) return;

    const float newness =
        style.smooth_knots ? detail::bounded(knot_ticks_ * FixedStep::tick / values[Param::knot_delay], 0, 1) : 1;
    const Bolt trunk{moment.node.position, moment.target->position, count, 1, old_knots_, knots_, jitter_, newness};
    append(trunk, values, links);

    Random random{knots_};
    for (std::uint64_t left = random.next() % (1 + style.branches); left > 0; --left) {
        const Bolt branch = branch_of(trunk, std::span{links}.first(count), random);
        if (links.size() + branch.links <= room) append(branch, values, links);
    }
    for (Particle& link : links)
        link.frames_shown = frames_shown_;
}

}  // namespace mdlrt::odyssey::particles
