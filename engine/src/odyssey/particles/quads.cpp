// Every quad is two edges, a bottom and a top. A sprite's lie about the particle in the plane that its style names; a
// streak's are at the particle and its tail; a ribbon's are at neighbouring particles. The edges of the last two turn
// about their line to face the eye.
#include "odyssey/particles/quads.hpp"

#include "odyssey/particles/appearance.hpp"

namespace mdlrt::odyssey::particles {
namespace {

constexpr std::size_t vertices_a_quad = 6;
/// Frame blending adds the two frames before a particle's own and the two after it.
constexpr std::size_t neighbouring_frames = 4;

/// The bottom or top side of a quad.
struct Edge {
    glm::vec3 centre;
    glm::vec3 to_right;
    glm::vec4 colour;
};

class QuadWriter {
public:
    QuadWriter(const Emitter& emitter, float seconds_since_tick, QuadSet set, const Camera& camera,
               std::vector<StreamVertex>& stream)
        : style_(emitter.style()), appearance_(style_, emitter.now().values), carry_(emitter.carry_since_tick()),
          seconds_(seconds_since_tick), set_(set), eye_(camera.position), camera_right_(camera.orientation * x_axis),
          stream_(stream) {
        const glm::quat plane = style_.render == Render::local_plane   ? emitter.now().node.orientation
                                : style_.render == Render::world_plane ? glm::quat{1.0F, glm::vec3{0.0F}}
                                                                       : camera.orientation;
        right_ = plane * x_axis;
        up_ = style_.render == Render::upright ? z_axis : plane * y_axis;
    }

    void write(std::span<const Particle> particles) {
        if (style_.render == Render::linked) return ribbon(particles);
        for (const Particle& stored : particles) {
            const Particle particle = between_ticks(stored, carry_, seconds_);
            if (style_.render == Render::motion_blur && !particle.landed)
                streak(particle);
            else
                sprite(particle);
        }
    }

private:
    void sprite(const Particle& particle) {
        glm::vec3 right = right_;
        glm::vec3 up = up_;
        const bool along_launch = style_.render == Render::along_launch && !particle.landed;
        if (along_launch || particle.landed) {
            right = particle.launch * x_axis;
            up = particle.launch * (along_launch ? z_axis : y_axis);
        }
        if (particle.angle != 0 && !along_launch) {
            const float cosine = std::cos(particle.angle);
            const float sine = std::sin(particle.angle);
            const glm::vec3 turned = cosine * right + sine * up;
            up = cosine * up - sine * right;
            right = turned;
        }
        const Look look = appearance_.look(particle);
        right *= look.half_size.x;
        up *= look.half_size.y;
        frames(particle, {particle.position - up, right, look.colour}, {particle.position + up, right, look.colour});
    }

    glm::vec3 across(const glm::vec3& way, const glm::vec3& point) const {
        return unit_or(glm::cross(way, eye_ - point), camera_right_);
    }

    void streak(const Particle& particle) {
        const Look look = appearance_.look(particle);
        const float size = 2 * look.half_size.x;
        const glm::vec3 way = unit_or(particle.position - particle.tail, up_);
        const float length = glm::distance(particle.position, particle.tail);
        // Never shorter than it is wide, or a slow particle would shrink to a line.
        const glm::vec3 padding = way * std::max(size - length / 2, 0.0F);
        const glm::vec3 right = across(way, particle.position) * size;
        const glm::vec4 faded{glm::vec3{look.colour}, look.colour.a * (length > size && size > 0 ? size / length : 1)};
        frames(particle, {particle.tail - padding, right, faded}, {particle.position + padding, right, look.colour});
    }

    void ribbon(std::span<const Particle> particles) {
        const auto position = [&](std::size_t index) {
            return between_ticks(particles[index], carry_, seconds_).position;
        };
        Edge last{};
        for (std::size_t index = 0; index < particles.size(); ++index) {
            const bool first = index == 0 || particles[index].starts_ribbon;
            const bool final = index + 1 == particles.size() || particles[index + 1].starts_ribbon;
            const glm::vec3 centre = position(index);
            const glm::vec3 way = (final ? centre : position(index + 1)) - (first ? centre : last.centre);
            const Look look = appearance_.look(particles[index]);
            const Edge edge{centre, across(way, centre) * look.half_size.x, look.colour};
            if (!first) frames(particles[index], last, edge);
            last = edge;
        }
    }

    void frames(const Particle& particle, const Edge& bottom, const Edge& top) {
        if (set_ == QuadSet::frames)
            return quad(bottom, top, appearance_.cell(particle, 0), style_.frame_blending ? 0.5F : 1);
        const float phase = frame_phase(particle);
        quad(bottom, top, appearance_.cell(particle, 1), phase / 2);
        quad(bottom, top, appearance_.cell(particle, -1), 1 - phase / 2);
        quad(bottom, top, appearance_.cell(particle, 2), phase / 4);
        quad(bottom, top, appearance_.cell(particle, -2), (1 - phase) / 4);
    }

    void quad(const Edge& bottom, const Edge& top, const Cell& cell, float alpha) {
        const glm::vec4 fade{1, 1, 1, alpha};
        const StreamVertex first{bottom.centre - bottom.to_right, z_axis, cell.low, bottom.colour * fade};
        const StreamVertex opposite{top.centre + top.to_right, z_axis, cell.high, top.colour * fade};
        stream_.insert(stream_.end(),
                       {first,
                        {bottom.centre + bottom.to_right, z_axis, {cell.high.x, cell.low.y}, first.colour},
                        opposite,
                        first,
                        opposite,
                        {top.centre - top.to_right, z_axis, {cell.low.x, cell.high.y}, opposite.colour}});
    }

    const Style& style_;
    Appearance appearance_;
    Carry carry_;
    float seconds_;
    QuadSet set_;
    glm::vec3 eye_, camera_right_, right_, up_;
    std::vector<StreamVertex>& stream_;
};

}  // namespace

Particle between_ticks(Particle particle, const Carry& carry, float seconds) noexcept {
    if (particle.landed) return particle;
    carry.apply(particle);
    const glm::vec3 travel = (particle.velocity + particle.inherited) * seconds;
    particle.position += travel;
    particle.tail += travel;
    return particle;
}

Bounds bounds_of(const Emitter& emitter, float seconds_since_tick) noexcept {
    if (!emitter.active() || emitter.particles().empty()) return {};
    const Carry carry = emitter.carry_since_tick();
    const bool streaks = emitter.style().render == Render::motion_blur;
    Bounds bounds;
    for (const Particle& stored : emitter.particles()) {
        const Particle particle = between_ticks(stored, carry, seconds_since_tick);
        bounds.min = glm::min(bounds.min, streaks ? glm::min(particle.position, particle.tail) : particle.position);
        bounds.max = glm::max(bounds.max, streaks ? glm::max(particle.position, particle.tail) : particle.position);
    }
    const float reach = Appearance{emitter.style(), emitter.now().values}.reach();
    return {bounds.min - reach, bounds.max + reach};
}

Range append_quads(const Emitter& emitter, float seconds_since_tick, QuadSet set, const Camera& camera,
                   std::vector<StreamVertex>& stream) {
    const std::size_t first = stream.size();
    // Room for the steady state too, so that the list is warm as soon as the emitter is.
    const std::size_t most = first + (emitter.particles().size() + emitter.spare_memory()) * vertices_a_quad *
                                         (set == QuadSet::frames ? 1 : neighbouring_frames);
    if (most > stream.capacity()) stream.reserve(std::max(most, 2 * stream.capacity()));
    QuadWriter{emitter, seconds_since_tick, set, camera, stream}.write(emitter.particles());
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(stream.size() - first)};
}

}  // namespace mdlrt::odyssey::particles
