// Puts a saber's 16 vertices in the order that the game draws them: for each half, its spine from hilt to tip and
// then its outer edge.
#include "odyssey/text/document.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <numeric>

namespace mdlrt::odyssey::text {
namespace {

constexpr std::uint32_t outline = 16, half = 8, side = 4;

/// The vert that belongs in each place.
using Order = std::vector<std::uint32_t>;

/// The verts that faces join to vert 0, and then the others. Empty unless there are 8 of each.
Order by_halves(const TextMesh& mesh) {
    std::uint32_t joined = 1;
    for (std::uint32_t pass = 0; pass < outline; ++pass) {
        for (const TextFace& face : mesh.faces) {
            const std::uint32_t corners = 1U << face.verts[0] | 1U << face.verts[1] | 1U << face.verts[2];
            if ((corners & joined) != 0) joined |= corners;
        }
    }
    if (std::popcount(joined) != half) return {};
    Order order(outline);
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(), [&](std::uint32_t vert) { return (joined >> vert & 1) != 0; });
    return order;
}

/// BioWare paints each vert's place into red in the first half, and into blue in the second. Empty if it is not so.
Order by_colour(const TextMesh& mesh, Order order) {
    if (mesh.colours.size() != outline) return {};
    const auto painted = [&](std::uint32_t first, int channel) {
        const auto place = [&](std::uint32_t vert) { return std::round(mesh.colours[vert][channel] * 255); };
        const std::span verts{&order[first], half};
        std::sort(verts.begin(), verts.end(), [&](std::uint32_t a, std::uint32_t b) { return place(a) < place(b); });
        float expected = 0;
        return std::all_of(verts.begin(), verts.end(), [&](std::uint32_t vert) { return place(vert) == expected++; });
    };
    if (painted(0, 0) && painted(half, 2)) return order;
    std::rotate(order.begin(), order.begin() + half, order.end());
    return painted(0, 0) && painted(half, 2) ? order : Order{};
}

/// Whether the faces fit the verts as they stand: each lies in one half, and in one of its three quads.
bool already_ordered(const TextMesh& mesh) {
    return std::all_of(mesh.faces.begin(), mesh.faces.end(), [](const TextFace& face) {
        const auto [a, b, c] = face.verts;
        return a / half == b / half && a / half == c / half &&
               std::max({a % side, b % side, c % side}) - std::min({a % side, b % side, c % side}) == 1;
    });
}

/// The spine is where the halves touch, and the hilt is its end nearer the origin.
Order by_shape(const TextMesh& mesh, Order order) {
    const auto at = [&](std::uint32_t vert) { return glm::dvec3{mesh.verts[vert]}; };
    const auto sort_by = [&](std::uint32_t first, std::uint32_t count, auto measure) {
        std::stable_sort(&order[first], &order[first] + count,
                         [&](std::uint32_t a, std::uint32_t b) { return measure(at(a)) < measure(at(b)); });
    };
    for (const std::uint32_t first : {0U, half}) {
        sort_by(first, half, [&](const glm::dvec3& point) {
            double nearest = HUGE_VAL;
            for (const std::uint32_t other : std::span{&order[half - first], half})
                nearest = std::min(nearest, glm::distance(point, at(other)));
            return nearest;
        });
    }
    sort_by(0, side, [](const glm::dvec3& point) { return glm::length(point); });
    const glm::dvec3 to_tip = at(order[side - 1]) - at(order[0]);
    for (std::uint32_t first = 0; first < outline; first += side)
        sort_by(first, side, [&](const glm::dvec3& point) { return glm::dot(point, to_tip); });
    return order;
}

Order order_of(const TextMesh& mesh) {
    Order as_written(mesh.verts.size());
    std::iota(as_written.begin(), as_written.end(), 0);
    const Order halves = mesh.verts.size() == outline ? by_halves(mesh) : Order{};
    if (halves.empty()) return as_written;
    if (Order painted = by_colour(mesh, halves); !painted.empty()) return painted;
    return already_ordered(mesh) ? as_written : by_shape(mesh, halves);
}

}  // namespace

void build_saber(NodeDesc& node, const TextMesh& mesh) {
    const Order order = order_of(mesh);
    std::vector<std::uint32_t> place_of(order.size());
    for (std::uint32_t place = 0; place < order.size(); ++place) {
        place_of[order[place]] = place;
        node.mesh.positions.push_back(mesh.verts[order[place]]);
        node.mesh.uvs.push_back(order[place] < mesh.tverts[0].size() ? mesh.tverts[0][order[place]] : glm::vec2{0});
    }
    for (const TextFace& face : mesh.faces) {
        TriangleDesc& triangle = node.mesh.triangles.emplace_back();
        triangle.material = face.material;
        for (int corner = 0; corner < 3; ++corner) {
            triangle.vertices[corner] = place_of[face.verts[corner]];
            if (face.tverts[corner] < mesh.tverts[0].size())
                node.mesh.uvs[triangle.vertices[corner]] = mesh.tverts[0][face.tverts[corner]];
        }
    }
}

}  // namespace mdlrt::odyssey::text
