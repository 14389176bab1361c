#include "odyssey/draw/deformers.hpp"

#include "base/fixed_step.hpp"
#include "base/numbers.hpp"

#include <glm/common.hpp>
#include <glm/ext/quaternion_common.hpp>
#include <glm/geometric.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

constexpr float tick_seconds = detail::FixedStep::tick;
constexpr float longest_move = 5.0F;
constexpr float wind_gain = 20.0F;
constexpr float least_jitter = 0.001F;
/// Keeps a parameter, and a speed that it makes diverge, finite.
constexpr float largest_parameter = 1e6F;

float parameter(float stored) {
    return detail::bounded(stored, 0.0F, largest_parameter);
}

float signed_parameter(float stored) {
    return detail::bounded(detail::finite_or(stored, 0.0F), -largest_parameter, largest_parameter);
}

}  // namespace

Dangle::Dangle(const Mesh& mesh, const DanglyFields& fields) : damping_(1.5F * parameter(fields.period)) {
    for (std::uint32_t row = 0; row < std::min(mesh.rows.positions.size(), fields.constraints.size()); ++row) {
        const float constraint = fields.constraints[row];
        const glm::vec3 rest = mesh.rows.positions[row];
        if (!(constraint > 0.0F && constraint < 255.0F) || !is_sound({rest})) continue;
        points_.push_back({.row = row,
                           .rest = rest,
                           .stiffness = 0.5F * parameter(fields.tightness) * constraint,
                           .reach = parameter(fields.displacement) * (1.0F - constraint / 255.0F)});
    }
}

void Dangle::tick(const Transform& node, const glm::vec3& wind) noexcept {
    const Transform now = without_scale(node);
    Transform lag = inverse(now) * previous_.value_or(now);
    if (!is_sound(lag) || glm::length(lag.position) > longest_move) {
        reset();
        lag = {};
    }
    previous_ = now;

    const glm::vec3 local_wind = glm::conjugate(now.orientation) * wind;
    const glm::vec3 gust = is_sound({local_wind}) ? local_wind * (tick_seconds * wind_gain) : glm::vec3{0.0F};
    for (Point& point : points_) {
        const glm::vec3 offset = lag * (point.rest + point.offset) - point.rest;
        glm::vec3 velocity = lag.orientation * point.velocity;
        velocity -= tick_seconds * (point.stiffness * offset + damping_ * velocity);
        point.velocity = glm::clamp(velocity, -largest_parameter, largest_parameter);
        point.offset =
            glm::clamp(offset + tick_seconds * point.velocity + point.reach * gust, -point.reach, point.reach);
    }
}

void Dangle::reset() noexcept {
    previous_.reset();
    for (Point& point : points_)
        point.offset = point.velocity = glm::vec3{0.0F};
}

void Dangle::apply(std::span<StreamVertex> vertices) const noexcept {
    for (const Point& point : points_)
        vertices[point.row].position += point.offset;
}

bool UvDrift::moves(const MeshNode& mesh) noexcept {
    return mesh.animate_uv != 0 && mesh.uv_jitter >= least_jitter;
}

UvDrift::UvDrift(const MeshNode& mesh, std::uint64_t seed)
    : direction_(signed_parameter(mesh.uv_direction.get().x), signed_parameter(mesh.uv_direction.get().y)),
      reach_(parameter(mesh.uv_jitter) / 2.0F), speed_(signed_parameter(mesh.uv_jitter_speed)),
      strays_(mesh.vertex_count, glm::vec2{0.0F}), random_(seed) {}

void UvDrift::tick() noexcept {
    anchor_ += glm::dvec2{direction_};
    anchor_ -= glm::trunc(anchor_);
    for (glm::vec2& stray : strays_) {
        const float u = random_.uniform(-reach_, reach_), v = random_.uniform(-reach_, reach_);
        stray = glm::clamp(stray - direction_ + glm::vec2{u, v} * speed_, -reach_, reach_);
    }
}

void UvDrift::apply(std::span<StreamVertex> vertices) const noexcept {
    for (std::size_t row = 0; row < strays_.size(); ++row)
        vertices[row].uv += glm::vec2{anchor_} + strays_[row];
}

}  // namespace mdlrt::odyssey::runtime
