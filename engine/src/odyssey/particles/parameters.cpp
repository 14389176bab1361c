#include "odyssey/particles/parameters.hpp"

#include "base/numbers.hpp"

#include <algorithm>
#include <cmath>

namespace mdlrt::odyssey::particles {
namespace {

constexpr float largest_value = 1e7F;
constexpr int largest_grid = 4096;
constexpr int most_branches = 32;

float tamed(float value) {
    return detail::tamed(value, largest_value);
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

}  // namespace

void Parameters::assign(std::span<const float> live) noexcept {
    for (std::size_t at = slot(Param::alpha_end); at < std::min(values_.size(), live.size()); ++at)
        values_[at] = tamed(live[at]);
}

void Parameters::transfer(detail::StateStream& stream) {
    const std::span<float> used = std::span{values_}.subspan(slot(Param::alpha_end));
    stream.array(used);
    if (stream.restoring()) assign(values_);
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
