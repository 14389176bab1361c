#include "odyssey/particles/appearance.hpp"

#include "base/numbers.hpp"
#include "base/random.hpp"

#include <glm/common.hpp>

namespace mdlrt::odyssey::particles {
namespace {

constexpr std::size_t most_frames = 1 << 24;
/// Keeps a sum of ticks that should reach a frame exactly from falling just short of it.
constexpr float frame_slack = 1e-3F;

Look stop(const Parameters& values, Param colour, Param alpha, Param width, Param height, bool has_height) {
    return {{values.colour(colour), values[alpha]},
            glm::vec2{values[width], values[has_height ? height : width]} / 2.0F};
}

Look between(const Look& from, const Look& to, float u, float start, float end) {
    const float fraction = u >= end ? 1 : detail::bounded((u - start) / (end - start), 0, 1);
    return {from.colour + (to.colour - from.colour) * fraction,
            from.half_size + (to.half_size - from.half_size) * fraction};
}

int frame_number(float value) {
    return static_cast<int>(detail::index_from(value, most_frames));
}

}  // namespace

Appearance::Appearance(const Style& style, const Parameters& values) noexcept
    : style_(style),
      fractions_(values[Param::fraction_start], values[Param::fraction_mid], values[Param::fraction_end]),
      life_(style.update == Update::lightning ? 1 : values[Param::life]),
      first_frame_(frame_number(values[Param::frame_start])), last_frame_(frame_number(values[Param::frame_end])) {
    const bool tall =
        values[Param::height_start] != 0 || values[Param::height_mid] != 0 || values[Param::height_end] != 0;
    stops_ = {stop(values, Param::colour_start, Param::alpha_start, Param::size_start, Param::height_start, tall),
              stop(values, Param::colour_mid, Param::alpha_mid, Param::size_mid, Param::height_mid, tall),
              stop(values, Param::colour_end, Param::alpha_end, Param::size_end, Param::height_end, tall)};
}

// Colour and size run through three stops, each at its own fraction of the life, or straight from first to last.
Look Appearance::look(const Particle& particle) const noexcept {
    const auto& [start, mid, end] = stops_;
    Look look = start;
    if (life_ >= 0) {
        const float u = life_ > 0 ? particle.age / life_ : 1;
        if (fractions_[0] == no_mid) {
            look = between(start, end, u, 0, 1);
        } else {
            if (u >= fractions_[0]) {
                look = u < fractions_[1] ? between(start, mid, u, fractions_[0], fractions_[1])
                                         : between(mid, end, u, fractions_[1], fractions_[2]);
            }
            // The game forgets to halve the size while it is held, at least in these two modes.
            const bool held = u < fractions_[0] || u > fractions_[2];
            if (held && (style_.render == Render::linked || style_.render == Render::motion_blur))
                look.half_size *= 2.0F;
        }
    }
    if (style_.has(emitter_flag::splat)) look.half_size = 2.0F * (particle.landed ? end : start).half_size;
    look.half_size *= particle.scale;
    look.colour = glm::clamp(look.colour, 0.0F, 1.0F);
    return look;
}

float Appearance::reach() const noexcept {
    float farthest = 0;
    for (const Look& each : stops_)
        farthest = std::max(farthest, glm::length(each.half_size));
    const bool doubled = style_.has(emitter_flag::splat) || style_.render == Render::linked;
    return farthest * (style_.render == Render::motion_blur ? 4.0F : doubled ? 2.0F : 1.0F);
}

// The texture is a grid of frames. A random frame is drawn from the particle's seed and the step, so none is stored.
Cell Appearance::cell(const Particle& particle, int ahead) const noexcept {
    int frame = first_frame_;
    if (const int count = std::abs(last_frame_ - first_frame_) + 1; count > 1) {
        const auto drawn = [&](int salt) {
            return static_cast<int>(detail::Random{~particle.seed + salt}.next() % count);
        };
        int step = frame_number(particle.frames_shown + frame_slack) + ahead;
        if (style_.has(emitter_flag::random_frames))
            step = drawn(step);
        else if (style_.has(emitter_flag::random_first_frame))
            step += drawn(0);
        step = style_.frames_wrap ? (step + 2 * count) % count : std::clamp(step, 0, count - 1);
        frame += last_frame_ < first_frame_ ? -step : step;
    }
    // Rows are counted from the picture's top, where v is 1.
    const glm::vec2 grid{style_.columns, style_.rows};
    const glm::vec2 corner{frame % style_.columns, style_.rows - 1 - frame / style_.columns % style_.rows};
    return {corner / grid, (corner + 1.0F) / grid};
}

float frame_phase(const Particle& particle) noexcept {
    return detail::bounded(particle.frames_shown - std::floor(particle.frames_shown + frame_slack), 0, 1);
}

}  // namespace mdlrt::odyssey::particles
