#include "odyssey/draw/blade.hpp"

#include "base/fixed_step.hpp"
#include "base/numbers.hpp"

#include <glm/geometric.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

constexpr std::size_t second_half = 88;
constexpr int sweep_steps = 12;
constexpr float step_seconds = 0.001F;
constexpr float longest_swing = 1.0F;

/// Four vertices, from hilt to tip.
using Line = std::array<StreamVertex, 4>;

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

void append_strip(const Line& inner, const Line& outer, std::vector<StreamVertex>& stream) {
    for (std::size_t index = 0; index < 3; ++index)
        stream.insert(stream.end(),
                      {inner[index], outer[index], outer[index + 1], inner[index], outer[index + 1], inner[index + 1]});
}

/// `way` is 1 to sweep back along the path, and -1 to carry the motion forward.
void append_sweep(const Line& axis, const Line& edge, const Transform& lag, float way,
                  std::vector<StreamVertex>& stream) {
    Line before = axis, last = axis;
    Transform place;
    for (int step = 1; step <= sweep_steps; ++step) {
        place = mix(Transform{}, lag, way * static_cast<float>(step) * step_seconds / detail::FixedStep::tick);
        before = last;
        last = moved(axis, place);
        append_strip(before, last, stream);
    }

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
    return std::min(mesh.rows.positions.size(), mesh.rows.uvs.size()) >= second_half + 8;
}

void Blade::tick(const Transform& node) noexcept {
    const Transform now = without_scale(node);
    const Transform before = previous_.value_or(now);
    const Transform lag = inverse(now) * before;
    // Any less is rounding.
    const float distance = glm::distance(before.position, now.position);
    lag_ = distance > 1e-5F && distance <= longest_swing && is_sound(lag) ? std::optional{lag} : std::nullopt;
    previous_ = now;
}

void Blade::append(const Mesh& mesh, float scale, std::vector<StreamVertex>& stream) const {
    for (const std::size_t half : {std::size_t{0}, second_half}) {
        const Line axis = line_from(mesh, half, scale), edge = line_from(mesh, half + 4, scale);
        if (lag_)
            append_sweep(axis, edge, *lag_, half == 0 ? -1.0F : 1.0F, stream);
        else
            append_strip(axis, edge, stream);
    }
}

}  // namespace mdlrt::odyssey::runtime
