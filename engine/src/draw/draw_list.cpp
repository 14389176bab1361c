#include <mdlrt/engine/draw_list.hpp>

#include "base/numbers.hpp"
#include "draw/skinning.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

namespace mdlrt {
namespace {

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
}

void DrawList::sort_into(std::vector<std::uint32_t>& order) const {
    order.resize(items.size());
    std::iota(order.begin(), order.end(), 0U);
    // The index breaks ties, since a stable sort would allocate.
    const auto key = [&](std::uint32_t index) {
        const DrawItem& item = items[index];
        return std::tuple{item.pass, item.pass == Pass::translucent ? -detail::finite_or(item.distance, 0) : 0, index};
    };
    const auto earlier = [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); };
    if (!std::is_sorted(order.begin(), order.end(), earlier)) std::sort(order.begin(), order.end(), earlier);
}

std::size_t DrawList::skin(const DrawItem& item, std::span<StreamVertex> vertices) const noexcept {
    const std::size_t count = item.geometry != nullptr ? item.vertex_count : item.stream.count;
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
