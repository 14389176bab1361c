#include "odyssey/particles/parameters.hpp"

#include "numbers.hpp"

#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_geometric.hpp>

namespace mdlrt::odyssey::particles {
namespace {

constexpr float largest_value = 1e7F;
constexpr int largest_grid = 4096;
constexpr int most_branches = 32;

float tamed(float value) {
    return std::isnan(value) ? 0.0F : std::clamp(value, -largest_value, largest_value);
}

Update update_mode(std::string_view word) {
    if (word == "Fountain") return Update::fountain;
    if (word == "Single") return Update::single;
    if (word == "Explosion") return Update::explosion;
    return Update::lightning;
}

Render render_mode(std::string_view word) {
    if (word == "Billboard_to_Local_Z") return Render::local_plane;
    if (word == "Billboard_to_World_Z") return Render::world_plane;
    if (word == "Aligned_to_World_Z") return Render::upright;
    if (word == "Aligned_to_Particle_Dir") return Render::along_launch;
    if (word == "Motion_Blur") return Render::motion_blur;
    if (word == "Linked") return Render::linked;
    return Render::facing;
}

Blend blend_mode(std::string_view word) {
    if (word == "Normal") return Blend::alpha;
    return word == "Punch-Through" || word == "PunchThrough" ? Blend::opaque : Blend::additive;
}

Transform mix(const Transform& from, const Transform& to, float fraction) {
    return {from.position + (to.position - from.position) * fraction, 1.0F,
            glm::normalize(glm::slerp(from.orientation, to.orientation, fraction))};
}

}  // namespace

void Parameters::assign(std::span<const float> live) noexcept {
    for (std::size_t at = slot(Param::alpha_end); at < std::min(values_.size(), live.size()); ++at)
        values_[at] = tamed(live[at]);
}

void Parameters::move_towards(const Parameters& other, float fraction) noexcept {
    for (std::size_t at = 0; at < values_.size(); ++at)
        values_[at] += (other.values_[at] - values_[at]) * fraction;
}

Moment mix(const Moment& from, const Moment& to, float fraction) noexcept {
    Moment between = from;
    between.values.move_towards(to.values, fraction);
    between.node = mix(from.node, to.node, fraction);
    between.instance_position += (to.instance_position - from.instance_position) * fraction;
    between.target = from.target && to.target ? mix(*from.target, *to.target, fraction) : to.target;
    return between;
}

Style::Style(const EmitterNode& node, Game game)
    : update(update_mode(node.update.get())), render(render_mode(node.render.get())),
      blend(blend_mode(node.blend.get())), flags(node.flags), columns(std::clamp(node.grid_x.get(), 1, largest_grid)),
      rows(std::clamp(node.grid_y.get(), 1, largest_grid)),
      branches(std::clamp(node.branch_count.get(), 0, most_branches)), order(node.render_order),
      blast_radius(tamed(node.blast_radius)), blast_seconds(tamed(node.blast_length)), per_metre(node.spawn_type != 0),
      loop(node.loop != 0), frames_wrap(has(emitter_flag::random_first_frame) || (loop && game == Game::k2)),
      frame_blending(node.frame_blending != 0), smooth_knots(node.control_point_smoothing != 0),
      two_sided(node.two_sided != 0) {}

}  // namespace mdlrt::odyssey::particles
