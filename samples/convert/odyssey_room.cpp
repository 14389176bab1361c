#include "convert/odyssey_room.hpp"

#include "common/need.hpp"
#include "convert/odyssey_text.hpp"
#include "convert/odyssey_walkmesh.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/odyssey/walkmesh.hpp>

#include <glm/common.hpp>
#include <glm/ext/quaternion_common.hpp>
#include <glm/geometric.hpp>

#include <cmath>
#include <numeric>

namespace mdlrt::convert {
namespace {

using namespace odyssey;
using samples::need;
using Pair = std::array<std::uint32_t, 2>;
using EdgeEnds = std::array<glm::vec3, 2>;

/// In metres. Tools round a .wok and its model apart.
constexpr float edge_slack = 0.01F;

const MeshNode* first_aabb(const Node& node) {
    if (node.type == NodeType::aabb) return as_mesh(node);
    for (const Ptr32<Node>& child : node.children) {
        if (const MeshNode* const found = first_aabb(*child)) return found;
    }
    return nullptr;
}

Pair edge_vertices(const Walkmesh& mesh, std::uint32_t edge) {
    return {mesh.corners()[edge], mesh.corners()[edge - edge % 3 + (edge + 1) % 3]};
}

/// The usual surfaces, corrected by those that this file walks on and does not.
std::uint32_t walkable_surfaces(const Walkmesh& mesh) {
    std::uint32_t walked = 0, present = 0;
    for (std::size_t face = 0; face < mesh.surfaces().size(); ++face) {
        if (mesh.surfaces()[face] >= std::numeric_limits<std::uint32_t>::digits) continue;
        present |= 1U << mesh.surfaces()[face];
        if (face < mesh.walkable_faces()) walked |= 1U << mesh.surfaces()[face];
    }
    return (WalkmeshDesc{}.walkable_surfaces & ~present) | walked;
}

/// A room's AABB node as a walkmesh, with one vertex for each position.
class RoomShape {
public:
    explicit RoomShape(const Image& image) {
        const MeshNode* const mesh = room_node(image);
        if (mesh == nullptr) return;
        for (const Node* node = &mesh->node; node != nullptr; node = node->parent.get()) {
            origin_ = node->position.get() + node->orientation.get() * origin_;
            turn_ = node->orientation.get() * turn_;
        }
        desc.position = mesh->node.position;
        const std::vector<glm::vec3> positions = positions_of(image, *mesh);
        std::map<std::array<std::uint32_t, 3>, std::uint32_t> by_position;
        for (const Face& face : mesh->faces) {
            TriangleDesc& triangle = desc.faces.emplace_back(TriangleDesc{.material = face.material});
            for (int corner = 0; corner < 3; ++corner) {
                const std::uint32_t vertex = face.vertices[corner];
                const auto bits = std::bit_cast<std::array<std::uint32_t, 3>>(positions[vertex] + 0.0F);
                const auto [entry, is_new] = by_position.try_emplace(bits, static_cast<std::uint32_t>(local_.size()));
                if (is_new) local_.push_back(positions[vertex]);
                triangle.vertices[corner] = welded_[vertex] = entry->second;
            }
            for (int corner = 0; corner < 3; ++corner) {
                const int next = (corner + 1) % 3;
                node_edges_.try_emplace({triangle.vertices[corner], triangle.vertices[next]},
                                        Pair{face.vertices[corner], face.vertices[next]});
            }
        }
        place(glm::vec3{0});
    }

    void place(const glm::vec3& layout_position) {
        layout_position_ = layout_position;
        desc.vertices.clear();
        for (const glm::vec3& position : local_)
            desc.vertices.push_back(layout_position + (origin_ + turn_ * position));
    }

    [[nodiscard]] glm::vec3 to_node(const glm::vec3& in_area) const {
        return glm::conjugate(turn_) * (in_area - layout_position_ - origin_);
    }

    /// Of all that the .wok stands for.
    [[nodiscard]] std::uint32_t print(const RoomDesc& room) const {
        return fingerprint(local_, desc.faces, origin_, turn_, room.layout_position, room.links);
    }

    /// Finds the open edges. Call it once the walkable surfaces are set.
    void outline(const Arena& arena, std::size_t links) {
        const std::vector<std::byte> bytes = write_walkmesh(desc);
        const Walkmesh mesh = need(Walkmesh::load(arena, MemoryResource{"the aabb node", bytes}));
        for (const OpenEdge& open : mesh.open_edges())
            open_edges_.emplace(open.edge, edge_vertices(mesh, open.edge));
        constexpr std::uint64_t most_pairs = 1U << 26;
        if (std::uint64_t{links} * open_edges_.size() > most_pairs)
            throw Error{ErrorCode::limit_exceeded, {}, "the room has too many links and open edges to pair them"};
    }

    [[nodiscard]] bool is_open(std::uint32_t edge) const { return open_edges_.contains(edge); }

    [[nodiscard]] RoomEdge describe(std::uint32_t edge) const {
        const auto [from, to] = open_edges_.at(edge);
        return {edge, node_edges_.at({from, to}), {local_[from], local_[to]}};
    }

    /// The open edges that lie within a segment, and the share of it that they cover.
    [[nodiscard]] std::pair<std::vector<std::uint32_t>, float> edges_within(const EdgeEnds& ends) const {
        const glm::vec3 along = ends[1] - ends[0];
        const auto on_segment = [&](const glm::vec3& point) {
            const float share = glm::clamp(glm::dot(point - ends[0], along) / glm::dot(along, along), 0.0F, 1.0F);
            return glm::distance(point, ends[0] + share * along) <= edge_slack;
        };
        std::pair<std::vector<std::uint32_t>, float> found;
        for (const auto& [edge, vertices] : open_edges_) {
            const glm::vec3 from = local_[vertices[0]], to = local_[vertices[1]];
            if (!on_segment(from) || !on_segment(to) || !(glm::dot(to - from, along) > 0)) continue;
            found.first.push_back(edge);
            found.second += glm::distance(from, to) / glm::length(along);
        }
        return found;
    }

    /// What has become of an edge: those that lie where it did or, if it has been moved, the one between its vertices.
    [[nodiscard]] std::vector<std::uint32_t> follow(const RoomEdge& was) const {
        constexpr float whole = 0.99F;
        const auto [within, share] = edges_within(was.ends);
        if (share >= whole || !welded_.contains(was.vertices[0]) || !welded_.contains(was.vertices[1])) return within;
        for (const auto& [edge, vertices] : open_edges_) {
            if (vertices == std::array{welded_.at(was.vertices[0]), welded_.at(was.vertices[1])}) return {edge};
        }
        return within;
    }

    WalkmeshDesc desc;

private:
    glm::vec3 origin_{0}, layout_position_{0};
    glm::quat turn_{1.0F, glm::vec3{0}};
    std::vector<glm::vec3> local_;
    std::map<std::uint32_t, std::uint32_t> welded_;  ///< The walkmesh's vertex for each of the node's.
    std::map<Pair, Pair> node_edges_;                ///< The node's vertices for each edge of the walkmesh.
    std::map<std::uint32_t, Pair> open_edges_;
};

/// A .wok does not store what was added to its vertices. Faces of one shape are paired, and the median of how far apart
/// they lie is taken, so the two meshes need not agree in order, nor everywhere.
glm::vec3 layout_position_of(const Walkmesh& wok, const WalkmeshDesc& node) {
    const auto shape = [](const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
        return fingerprint(glm::round((b - a) / edge_slack) + 0.0F, glm::round((c - a) / edge_slack) + 0.0F);
    };
    std::map<std::uint32_t, std::optional<glm::vec3>> corners_by_shape;  // Empty where several faces have the shape.
    for (std::uint32_t edge = 0; edge < wok.corners().size(); ++edge) {
        const auto corner = [&](std::uint32_t step) {
            return wok.vertices()[wok.corners()[edge - edge % 3 + (edge + step) % 3]];
        };
        const auto [entry, is_new] = corners_by_shape.try_emplace(shape(corner(0), corner(1), corner(2)), corner(0));
        if (!is_new) entry->second.reset();
    }
    std::vector<glm::vec3> offsets;
    for (const TriangleDesc& face : node.faces) {
        const auto [a, b, c] = face.vertices;
        const auto found = corners_by_shape.find(shape(node.vertices[a], node.vertices[b], node.vertices[c]));
        if (found != corners_by_shape.end() && found->second) offsets.push_back(*found->second - node.vertices[a]);
    }
    if (offsets.empty() && !wok.vertices().empty() && !node.vertices.empty()) {
        const auto least = [](std::span<const glm::vec3> points) {
            return std::accumulate(points.begin(), points.end(), points[0],
                                   [](glm::vec3 a, glm::vec3 b) { return glm::min(a, b); });
        };
        offsets.push_back(least(wok.vertices()) - least(node.vertices));
    }
    std::erase_if(offsets, [](const glm::vec3& offset) { return !std::isfinite(glm::length(offset)); });
    constexpr double steps_to_a_metre = 1e4;  // As a layout has them.
    glm::vec3 median{0};
    for (int axis = 0; axis < 3 && !offsets.empty(); ++axis) {
        const auto middle = offsets.begin() + std::ssize(offsets) / 2;
        std::nth_element(offsets.begin(), middle, offsets.end(),
                         [axis](const glm::vec3& a, const glm::vec3& b) { return a[axis] < b[axis]; });
        median[axis] = static_cast<float>(std::round((*middle)[axis] * steps_to_a_metre) / steps_to_a_metre + 0.0);
    }
    return median;
}

bool have_same_surfaces(const Walkmesh& wok, const WalkmeshDesc& node) {
    std::multiset<std::uint32_t> surfaces;
    for (const TriangleDesc& face : node.faces)
        surfaces.insert(static_cast<std::uint32_t>(face.material));
    return surfaces == std::multiset<std::uint32_t>{wok.surfaces().begin(), wok.surfaces().end()};
}

}  // namespace

const MeshNode* room_node(const Image& image) {
    return first_aabb(image.root());
}

RoomDesc describe_room(const Image& image, const Resource& file, const LoadOptions& options) {
    const Arena arena = need(Arena::create());
    const Walkmesh wok = need(Walkmesh::load(arena, file, options));
    RoomShape shape{image};
    RoomDesc room{.layout_position = layout_position_of(wok, shape.desc),
                  .walkmesh = need(file.read_all(options.limits.file_bytes))};
    shape.place(room.layout_position);
    shape.desc.walkable_surfaces = walkable_surfaces(wok);
    const auto is_linked = [](const OpenEdge& open) { return open.room >= 0; };
    shape.outline(arena, std::count_if(wok.open_edges().begin(), wok.open_edges().end(), is_linked));

    std::map<std::uint32_t, std::int32_t> links;
    bool agree = have_same_surfaces(wok, shape.desc);
    for (const OpenEdge& open : wok.open_edges()) {
        if (!is_linked(open)) continue;
        const auto [from, to] = edge_vertices(wok, open.edge);
        const std::vector<std::uint32_t> edges =
            shape.edges_within({shape.to_node(wok.vertices()[from]), shape.to_node(wok.vertices()[to])}).first;
        agree = agree && !edges.empty();
        for (const std::uint32_t edge : edges)
            links.emplace(edge, open.room);
    }
    for (const auto& [edge, beyond] : links) {
        room.links.push_back({edge, beyond});
        room.edges.push_back(shape.describe(edge));
    }
    if (!agree) {
        detail::warn(options.on_warning, detail::Rule::room_walkmesh, file.origin(),
                     "it differs from the model's aabb node, and is kept only until that node is edited");
    }
    room.walkmesh_fingerprint = shape.print(room);
    return room;
}

bool has_stale_walkmesh(const Image& image, const RoomDesc& room) {
    return !room.walkmesh.empty() && RoomShape{image}.print(room) != room.walkmesh_fingerprint;
}

std::vector<std::byte> room_walkmesh(const Image& image, const RoomDesc& room, const LoadOptions& options) {
    const Arena arena = need(Arena::create());
    RoomShape shape{image};
    if (!room.walkmesh.empty()) {
        const Walkmesh stored =
            need(Walkmesh::load(arena, MemoryResource{"the .wok in the text", room.walkmesh}, options));
        if (shape.print(room) == room.walkmesh_fingerprint) return room.walkmesh;
        shape.desc.walkable_surfaces = walkable_surfaces(stored);
    }
    if (room_node(image) == nullptr)
        throw Error{ErrorCode::not_found, {}, "the model has no aabb node to make a walkmesh from"};
    shape.place(room.layout_position);
    shape.outline(arena, room.links.size());

    std::map<std::uint32_t, const RoomEdge*> marked;
    for (const RoomEdge& edge : room.edges)
        marked.emplace(edge.edge, &edge);
    for (const RoomLink& link : room.links) {
        std::vector<std::uint32_t> edges;
        if (marked.contains(link.edge))
            edges = shape.follow(*marked[link.edge]);
        else if (shape.is_open(link.edge))
            edges = {link.edge};
        for (const std::uint32_t edge : edges)
            shape.desc.room_links[edge] = link.room;
        if (!edges.empty() || link.room < 0) continue;
        detail::warn(options.on_warning, detail::Rule::room_walkmesh, {},
                     fmt::format("the link to room {} is lost: edge {} is not an open edge of the walkable faces",
                                 link.room, link.edge));
    }
    return write_walkmesh(std::move(shape.desc));
}

}  // namespace mdlrt::convert
