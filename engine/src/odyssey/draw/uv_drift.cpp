// Each vertex has an anchor that scrolls at a steady pace. Its drawn UV takes a random walk, and is dragged along so
// that it is never more than half the mesh's jitter from the anchor.
#include "odyssey/draw/uv_drift.hpp"

#include "base/numbers.hpp"

#include <glm/common.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

/// The game takes any less for none.
constexpr float least_jitter = 0.001F;
/// Keeps every product of two parameters finite.
constexpr float largest_drift = 1e6F;

float drift_parameter(float stored) {
    return detail::bounded(detail::finite_or(stored, 0.0F), -largest_drift, largest_drift);
}

}  // namespace

bool UvDrift::moves(const MeshNode& mesh) noexcept {
    return mesh.animate_uv != 0 && mesh.uv_jitter >= least_jitter;
}

UvDrift::UvDrift(const MeshNode& mesh, std::uint64_t seed)
    : mesh_(&mesh), state_{.random = detail::Random{seed},
                           .strays = std::vector<float>(2 * std::size_t{mesh.vertex_count})} {}

void UvDrift::tick() noexcept {
    const glm::vec2 step{drift_parameter(mesh_->uv_direction.get().x), drift_parameter(mesh_->uv_direction.get().y)};
    const float reach = detail::bounded(mesh_->uv_jitter, 0.0F, largest_drift) / 2.0F;
    const float speed = drift_parameter(mesh_->uv_jitter_speed);

    state_.anchor += glm::dvec2{step};
    state_.anchor -= glm::trunc(state_.anchor);
    const auto walk = [&](float& stray, float anchor_step) {
        stray = std::clamp(stray - anchor_step + state_.random.uniform(-reach, reach) * speed, -reach, reach);
    };
    for (std::size_t at = 0; at < state_.strays.size(); at += 2) {
        walk(state_.strays[at], step.x);
        walk(state_.strays[at + 1], step.y);
    }
}

void UvDrift::transfer(detail::StateStream& stream) {
    stream(state_.random);
    stream.within(state_.anchor.x, -1.0, 1.0);
    stream.within(state_.anchor.y, -1.0, 1.0);
    stream.array(state_.strays);
    if (stream.restoring())
        stream.require(detail::all_within(state_.strays, largest_drift), "a UV is out of its range");
}

void UvDrift::apply(std::span<StreamVertex> vertices) const noexcept {
    assert(2 * vertices.size() == state_.strays.size());
    const glm::vec2 anchor{state_.anchor};
    for (std::size_t row = 0; row < vertices.size(); ++row)
        vertices[row].uv += anchor + glm::vec2{state_.strays[2 * row], state_.strays[2 * row + 1]};
}

}  // namespace mdlrt::odyssey::runtime
