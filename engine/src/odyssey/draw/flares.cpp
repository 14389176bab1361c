// A flare is a row of sprites on a plane in front of the camera, along the line from the middle of the view to the
// light. They shrink and dim as the light goes further away, and dim as it leaves the middle.
#include "odyssey/draw/flares.hpp"

#include "base/numbers.hpp"
#include "odyssey/model/local_pose.hpp"

#include <glm/common.hpp>
#include <glm/ext/quaternion_common.hpp>
#include <glm/geometric.hpp>

#include <numbers>

namespace mdlrt::odyssey::runtime {
namespace {

// The game's own numbers.
constexpr float fade_per_second = 3.0F;
constexpr float plane_distance = 2.0F;
constexpr float half_side_per_size = 0.1F;

/// How far towards the far plane the flare's plane may lie.
constexpr float deepest = 0.9F;

struct Element {
    glm::vec2 centre;
    float half_side;

    StreamVertex vertex(float x, float y, float brightness = 1.0F) const {
        return {.position = {centre + half_side * glm::vec2{x, y}, -plane_distance},
                .uv = {0.5F + 0.5F * x, 0.5F + 0.5F * y},
                .colour = glm::vec4{glm::vec3{brightness}, 1.0F}};
    }
};

void append_square(const Element& element, std::vector<StreamVertex>& stream) {
    stream.insert(stream.end(), {element.vertex(-1, -1), element.vertex(1, -1), element.vertex(1, 1),
                                 element.vertex(-1, -1), element.vertex(1, 1), element.vertex(-1, 1)});
}

/// Stands in for a missing texture, which would leave a solid square.
void append_glow(const Element& element, std::vector<StreamVertex>& stream) {
    constexpr int sides = 12;
    constexpr float centre_brightness = 0.5F;
    const auto rim = [&](int corner) {
        const float angle = 2.0F * std::numbers::pi_v<float> * static_cast<float>(corner) / sides;
        return element.vertex(std::cos(angle), std::sin(angle), 0.0F);
    };
    for (int side = 0; side < sides; ++side)
        stream.insert(stream.end(), {element.vertex(0, 0, centre_brightness), rim(side), rim(side + 1)});
}

}  // namespace

void Flare::update(float seconds, const glm::vec3& position, const Environment& environment) {
    const bool blocked = state_.eye && environment.trace && environment.trace({*state_.eye, position});
    state_.fade = detail::bounded(state_.fade + (blocked ? -seconds : seconds) * fade_per_second, 0.0F, 1.0F);
}

void Flare::transfer(detail::StateStream& stream) {
    stream(state_.eye);
    stream.within(state_.fade, 0.0F, 1.0F);
}

void Flare::collect(const Camera& camera, const glm::vec3& position, const glm::vec3& colour, DrawList& list) {
    state_.eye = camera.position;
    const glm::vec3 seen = glm::conjugate(camera.orientation) * (position - camera.position);
    const float distance = glm::length(seen);
    if (!(state_.fade > 0.0F && seen.z < 0.0F && distance < light_->flare_radius)) return;
    const float nearness = 1.0F - distance / light_->flare_radius;
    const float cosine = -seen.z / distance;
    const glm::vec2 spot = glm::vec2{seen} * (plane_distance / -seen.z);

    // Scaling about the eye changes nothing on the screen, and keeps the plane from being clipped.
    const float scale = std::min(std::max(1.0F, camera.near_plane), deepest * camera.far_plane / plane_distance);
    DrawItem item{.transform = to_matrix({camera.position, scale, camera.orientation}), .pass = Pass::flares};
    Material& material = item.material;
    material.shading = Shading::unlit;
    material.blend = Blend::additive;
    material.depth_test = material.depth_write = material.fog = false;

    const auto& shifts = light_->flare_colour_shifts;
    const std::size_t count = std::min({textures_.size(), light_->flare_sizes.size(), light_->flare_positions.size()});
    for (std::size_t index = 0; index < count; ++index) {
        const Element element{spot * light_->flare_positions[index].get(),
                              half_side_per_size * light_->flare_sizes[index] * nearness};
        const glm::vec3 tint = colour + (index < shifts.size() ? shifts[index].get() : glm::vec3{0.0F});
        if (!is_sound({{element.centre, element.half_side}}) || !is_sound({tint})) continue;
        material.base = textures_[index] ? textures_[index]->texture.get() : nullptr;
        material.colour = {glm::max(tint, 0.0F) * (state_.fade * cosine * cosine * nearness), 1.0F};
        item.stream.first = static_cast<std::uint32_t>(list.stream.size());
        material.base != nullptr ? append_square(element, list.stream) : append_glow(element, list.stream);
        item.stream.count = static_cast<std::uint32_t>(list.stream.size()) - item.stream.first;
        list.items.push_back(item);
    }
}

}  // namespace mdlrt::odyssey::runtime
