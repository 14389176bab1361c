// A blade is two flat halves that meet at its axis. When it moves, one half is stretched forward along the motion and
// the other back, by repeating the axis at places a millisecond apart, and each ends in its own edge.
#include "odyssey/draw/blade.hpp"

#include "base/fixed_step.hpp"
#include "base/numbers.hpp"

#include <glm/geometric.hpp>

#include <numeric>

namespace mdlrt::odyssey::runtime {
namespace {

// The game's own numbers.
constexpr std::size_t second_half = 88;  // Its first vertex.
constexpr float step_seconds = 0.001F;

/// Any less is rounding.
constexpr float shortest_swing = 1e-5F;

/// From hilt to tip. Each half of the mesh begins with its axis and then its edge.
constexpr std::size_t line_vertices = 4;
using Line = std::array<StreamVertex, line_vertices>;

Line line_from(const Mesh& mesh, std::size_t first, float scale) {
    Line line;
    for (std::size_t index = 0; index < line.size(); ++index) {
        const glm::vec3 position = mesh.rows.positions[first + index] * scale;
        if (is_sound({position})) line[index].position = position;
        line[index].uv = mesh.rows.uvs[first + index];
    }
    return line;
}

Line moved(Line line, const Transform& by) {
    for (StreamVertex& vertex : line)
        vertex.position = by * vertex.position;
    return line;
}

template <class Corner>
void append_strip(const std::array<Corner, line_vertices>& inner, const std::array<Corner, line_vertices>& outer,
                  std::vector<Corner>& stream) {
    for (std::size_t index = 0; index + 1 < line_vertices; ++index)
        stream.insert(stream.end(),
                      {inner[index], outer[index], outer[index + 1], inner[index], outer[index + 1], inner[index + 1]});
}

/// `way` is 1 to sweep back along the path, and -1 to carry the motion forward.
void append_sweep(const Line& axis, const Line& edge, const Transform& lag, float way,
                  std::vector<StreamVertex>& stream) {
    Line before = axis, last = axis;
    Transform place;
    for (int step = 1; step <= Blade::sweep_steps; ++step) {
        place = mix(Transform{}, lag, way * static_cast<float>(step) * step_seconds / detail::FixedStep::tick);
        before = last;
        last = moved(axis, place);
        append_strip(before, last, stream);
    }

    // A fast blade turns its edge to point along the motion.
    const float width = glm::distance(edge[0].position, axis[0].position);
    Line outer = moved(edge, place);
    for (std::size_t index = 0; index < outer.size(); ++index) {
        const glm::vec3 stride = last[index].position - before[index].position;
        if (const float length = glm::length(stride); length > 0.0F && length >= width / 2.0F)
            outer[index].position = last[index].position + stride * (width / length);
    }
    append_strip(last, outer, stream);
}

}  // namespace

bool Blade::fits(const Mesh& mesh) noexcept {
    return std::min(mesh.rows.positions.size(), mesh.rows.uvs.size()) >= second_half + 2 * line_vertices;
}

std::vector<std::uint32_t> Blade::resting_triangles() {
    const auto rows_from = [](std::size_t first) {
        std::array<std::uint32_t, line_vertices> rows{};
        std::iota(rows.begin(), rows.end(), static_cast<std::uint32_t>(first));
        return rows;
    };
    std::vector<std::uint32_t> corners;
    for (const std::size_t half : {std::size_t{0}, second_half})
        append_strip(rows_from(half), rows_from(half + line_vertices), corners);
    return corners;
}

void Blade::tick(const Transform& node) noexcept {
    const Transform now = without_scale(node);
    const Transform before = state_.previous.value_or(now);
    const Transform lag = inverse(now) * before;
    const float distance = glm::distance(before.position, now.position);
    state_.lag =
        distance > shortest_swing && distance <= longest_swing && is_sound(lag) ? std::optional{lag} : std::nullopt;
    state_.previous = now;
}

void Blade::teleport(const Transform& old_world_to_new) noexcept {
    if (state_.previous) state_.previous = without_scale(old_world_to_new * *state_.previous);
}

void Blade::transfer(detail::StateStream& stream) {
    // `tick` copes with any previous place.
    stream(state_.previous, state_.lag);
    stream.require(!state_.lag || is_sound(*state_.lag), "a blade's swing is out of its range");
}

void Blade::append(const Mesh& mesh, float scale, std::vector<StreamVertex>& stream) const {
    assert(fits(mesh));
    for (const std::size_t half : {std::size_t{0}, second_half}) {
        const Line axis = line_from(mesh, half, scale), edge = line_from(mesh, half + line_vertices, scale);
        if (state_.lag)
            append_sweep(axis, edge, *state_.lag, half == 0 ? -1.0F : 1.0F, stream);
        else
            append_strip(axis, edge, stream);
    }
}

}  // namespace mdlrt::odyssey::runtime
