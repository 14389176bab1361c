#include "convert/odyssey_walkmesh.hpp"

#include <mdlrt/loader/odyssey/walkmesh.hpp>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cstring>
#include <numeric>

namespace mdlrt::convert {
namespace {

using odyssey::OpenEdge;
using odyssey::TriangleDesc;
using odyssey::WalkmeshBox;

std::size_t next_in_face(std::size_t edge) {
    return edge - edge % 3 + (edge + 1) % 3;
}

/// Pairs each edge with one that runs the other way between the same vertices.
std::vector<std::int32_t> find_neighbours(std::span<const std::uint32_t> corners) {
    std::vector<std::int32_t> neighbours(corners.size(), -1);
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::int32_t> unpaired;
    for (std::int32_t edge = 0; edge < std::ssize(corners); ++edge) {
        const std::uint32_t from = corners[edge], to = corners[next_in_face(edge)];
        if (const auto twin = unpaired.extract({to, from})) {
            neighbours[edge] = twin.mapped();
            neighbours[twin.mapped()] = edge;
        } else {
            unpaired.emplace(std::pair{from, to}, edge);
        }
    }
    return neighbours;
}

struct Outline {
    std::vector<OpenEdge> edges;
    std::vector<std::uint32_t> perimeters;
};

/// The open edge that follows another is found by turning about its end, from face to face.
Outline find_outline(std::span<const std::int32_t> neighbours, const std::map<std::uint32_t, std::int32_t>& links) {
    Outline outline;
    std::vector<bool> listed(neighbours.size());
    for (std::size_t first = 0; first < neighbours.size(); ++first) {
        if (neighbours[first] >= 0 || listed[first]) continue;
        for (std::size_t edge = first; !listed[edge];) {
            listed[edge] = true;
            const auto link = links.find(static_cast<std::uint32_t>(edge));
            outline.edges.push_back({static_cast<std::uint32_t>(edge), link != links.end() ? link->second : -1});
            edge = next_in_face(edge);
            while (neighbours[edge] >= 0)
                edge = next_in_face(neighbours[edge]);
        }
        outline.perimeters.push_back(static_cast<std::uint32_t>(outline.edges.size()));
    }
    return outline;
}

/// Halves the faces along their box's longest side, and returns the node's number.
std::int32_t add_boxes(const WalkmeshDesc& mesh, std::span<std::int32_t> faces, std::vector<WalkmeshBox>& tree) {
    constexpr std::uint32_t as_in_every_file = 4;
    const auto corner = [&](std::int32_t face, int index) { return mesh.vertices[mesh.faces[face].vertices[index]]; };
    WalkmeshBox box{corner(faces[0], 0), corner(faces[0], 0), -1, as_in_every_file};
    for (const std::int32_t face : faces) {
        for (int index = 0; index < 3; ++index)
            box.min = glm::min(box.min, corner(face, index)), box.max = glm::max(box.max, corner(face, index));
    }
    const auto node = static_cast<std::int32_t>(tree.size());
    tree.emplace_back();
    if (faces.size() == 1) {
        box.face = faces[0];
    } else {
        const glm::vec3 size = box.max - box.min;
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
        const auto place = [&](std::int32_t face) {
            return (corner(face, 0) + corner(face, 1) + corner(face, 2))[axis];
        };
        std::stable_sort(faces.begin(), faces.end(), [&](auto a, auto b) { return place(a) < place(b); });
        box.split_plane = 1U << axis;
        box.left = add_boxes(mesh, faces.first(faces.size() / 2), tree);
        box.right = add_boxes(mesh, faces.subspan(faces.size() / 2), tree);
    }
    tree[node] = box;
    return node;
}

/// The header's fields are put in order, and each table goes to the end of the file.
class WalkmeshOutput {
public:
    template <class T>
    void field(const T& value) {
        std::memcpy(&bytes_[next_field_], &value, sizeof value);
        next_field_ += sizeof value;
    }
    void number(std::size_t value) { field(static_cast<std::uint32_t>(value)); }
    template <class T>
    void table(const std::vector<T>& entries) {
        number(entries.empty() ? 0 : bytes_.size());
        const auto bytes = std::as_bytes(std::span{entries});
        bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    }
    template <class T>
    void counted_table(const std::vector<T>& entries, std::size_t to_a_row = 1) {
        number(entries.size() / to_a_row);
        table(entries);
    }
    std::vector<std::byte> finish() { return std::move(bytes_); }

private:
    static constexpr std::size_t header_size = 136;
    std::vector<std::byte> bytes_ = std::vector<std::byte>(header_size);
    std::size_t next_field_ = 0;
};

}  // namespace

std::vector<std::byte> write_walkmesh(WalkmeshDesc mesh) {
    const auto is_walkable = [&](const TriangleDesc& face) {
        return mesh.is_room && face.material >= 0 && face.material < std::numeric_limits<std::uint32_t>::digits &&
               (mesh.walkable_surfaces >> face.material & 1) != 0;
    };
    const auto walkable = std::stable_partition(mesh.faces.begin(), mesh.faces.end(), is_walkable) - mesh.faces.begin();

    std::vector<std::uint32_t> corners;
    std::vector<std::int32_t> surfaces;
    std::vector<glm::vec3> normals;
    std::vector<float> distances;
    for (const TriangleDesc& face : mesh.faces) {
        const glm::vec3 origin = mesh.vertices.at(face.vertices[0]);
        const glm::vec3 across =
            glm::cross(mesh.vertices.at(face.vertices[1]) - origin, mesh.vertices.at(face.vertices[2]) - origin);
        corners.insert(corners.end(), face.vertices.begin(), face.vertices.end());
        surfaces.push_back(face.material);
        normals.push_back(glm::length(across) > 0 ? glm::normalize(across) : across);
        distances.push_back(-glm::dot(normals.back(), origin));
    }
    const std::vector<std::int32_t> neighbours = find_neighbours(std::span{corners}.first(3 * walkable));
    const Outline outline = find_outline(neighbours, mesh.room_links);
    std::vector<WalkmeshBox> tree;
    std::vector<std::int32_t> faces(mesh.is_room ? mesh.faces.size() : 0);
    std::iota(faces.begin(), faces.end(), 0);
    if (!faces.empty()) add_boxes(mesh, faces, tree);

    WalkmeshOutput out;
    out.field(std::array{'B', 'W', 'M', ' ', 'V', '1', '.', '0'});
    out.number(mesh.is_room ? 1 : 0);
    out.field(mesh.use_points);
    for (const glm::vec3& point : mesh.use_points)
        out.field(point + (mesh.is_room ? glm::vec3{0} : mesh.position));
    out.field(mesh.position);
    out.counted_table(mesh.vertices);
    out.counted_table(corners, 3);
    out.table(surfaces);
    out.table(normals);
    out.table(distances);
    out.counted_table(tree);
    out.number(0);  // The root.
    out.counted_table(neighbours, 3);
    out.counted_table(outline.edges);
    out.counted_table(outline.perimeters);
    return out.finish();
}

}  // namespace mdlrt::convert
