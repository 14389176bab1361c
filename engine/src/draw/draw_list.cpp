#include <mdlrt/engine/draw_list.hpp>

#include "base/numbers.hpp"
#include "draw/skinning.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>

namespace mdlrt {
namespace {

/// A host can put any byte in a `Pass`.
constexpr std::size_t possible_passes = std::size_t{std::numeric_limits<std::underlying_type_t<Pass>>::max()} + 1;

constexpr std::size_t number_of(Pass pass) {
    return static_cast<std::size_t>(pass);
}

StreamVertex stored_vertex(const DrawItem& item, std::size_t row) {
    const std::byte* const rows = item.geometry->vertices.data();
    StreamVertex vertex;
    if (item.layout.position) vertex.position = detail::read_attribute<glm::vec3>(rows, item.layout.position, row);
    if (item.layout.normal) vertex.normal = detail::read_attribute<glm::vec3>(rows, item.layout.normal, row);
    if (item.layout.uv) vertex.uv = detail::read_attribute<glm::vec2>(rows, item.layout.uv, row);
    return vertex;
}

glm::vec3 turn_normal(const Matrix34& matrix, const glm::vec3& normal) {
    const glm::vec4 way{normal, 0.0F};
    const glm::vec3 turned{glm::dot(matrix.rows[0], way), glm::dot(matrix.rows[1], way), glm::dot(matrix.rows[2], way)};
    const float length = glm::length(turned);
    return length > 0.0F ? turned / length : turned;
}

}  // namespace

void DrawList::clear() noexcept {
    items.clear();
    palettes.clear();
    stream.clear();
    lights.clear();
    sources.clear();
    shadow_bounds = {};
    ambient_cubes.clear();
    wrinkles.clear();
}

/// A counting sort by pass, which keeps the order within each, and then a sort of the translucent pass alone.
void DrawList::sort_into(std::vector<std::uint32_t>& order) const {
    std::array<std::uint32_t, possible_passes> next{};
    for (const DrawItem& item : items)
        ++next[number_of(item.pass)];
    const std::uint32_t translucent_count = next[number_of(Pass::translucent)];
    const bool one_pass = std::find(next.begin(), next.end(), items.size()) != next.end();
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);

    order.resize(items.size());
    const auto translucent = std::span{order}.subspan(next[number_of(Pass::translucent)], translucent_count);
    if (one_pass) {
        std::iota(order.begin(), order.end(), 0U);  // Saves reading a crowd's items again.
    } else {
        for (std::uint32_t index = 0; index < items.size(); ++index)
            order[next[number_of(items[index].pass)]++] = index;
    }
    // The index breaks ties, since a stable sort would allocate.
    const auto rank = [&](std::uint32_t index) {
        return std::pair{-detail::finite_or(items[index].distance, 0), index};
    };
    std::sort(translucent.begin(), translucent.end(),
              [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
}

std::size_t DrawList::skin(const DrawItem& item, std::span<StreamVertex> vertices) const noexcept {
    const std::size_t count = item.geometry != nullptr ? item.vertex_count : item.stream.count;
    assert(std::size_t{item.palette.first} + item.palette.count <= palettes.size());
    assert(item.stream.count == 0 || item.stream.first + std::min(count, vertices.size()) <= stream.size());
    const auto palette = std::span{palettes}.subspan(item.palette.first, item.palette.count);
    const bool skinned = item.geometry != nullptr && !palette.empty() && item.layout.weights && item.layout.bones;

    for (std::size_t row = 0; row < std::min(count, vertices.size()); ++row) {
        StreamVertex vertex = item.stream.count != 0 ? stream[item.stream.first + row] : stored_vertex(item, row);
        const Matrix34 to_world =
            skinned ? item.transform * detail::blend_bones(item.geometry->vertices.data(), item.layout, row, palette)
                    : item.transform;
        vertex.position = to_world * vertex.position;
        vertex.normal = turn_normal(to_world, vertex.normal);
        vertices[row] = vertex;
    }
    return count;
}

}  // namespace mdlrt
