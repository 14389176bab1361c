// Turns a mesh's lists into vertices: smooths each corner, then merges the corners that came out equal.
#include "odyssey/text/document.hpp"
#include "odyssey/writer/geometry.hpp"
#include "odyssey/writer/output.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>
#include <unordered_map>

namespace mdlrt::odyssey::text {
namespace {

using writer::refuse;

/// Smoothing costs the square of this at each point.
constexpr std::size_t most_masks = 256;

/// For each corner, the sum of `of_face` over its own face and those that share its point and a smoothing group.
std::vector<glm::vec3> smoothed(const TextMesh& mesh, const std::vector<std::uint32_t>& point_of_vert,
                                const std::vector<glm::vec3>& of_face) {
    std::vector<std::vector<std::pair<std::uint32_t, glm::vec3>>> sums_by_mask(mesh.verts.size());
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        const std::uint32_t mask = mesh.faces[face].smoothing;
        for (const std::uint32_t vert : mesh.faces[face].verts) {
            auto& sums = sums_by_mask[point_of_vert[vert]];
            const auto sum =
                std::find_if(sums.begin(), sums.end(), [&](const auto& each) { return each.first == mask; });
            if (sum != sums.end())
                sum->second += of_face[face];
            else if (sums.size() < most_masks)
                sums.emplace_back(mask, of_face[face]);
            else
                refuse(fmt::format("over {} different smoothing masks meet at vertex {}", most_masks, vert),
                       ErrorCode::limit_exceeded);
        }
    }
    std::vector<glm::vec3> corners;
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        const std::uint32_t mask = mesh.faces[face].smoothing;
        for (const std::uint32_t vert : mesh.faces[face].verts) {
            glm::vec3 total = mask == 0 ? of_face[face] : glm::vec3{0};
            for (const auto& [other_mask, sum] : sums_by_mask[point_of_vert[vert]]) {
                if ((other_mask & mask) != 0) total += sum;
            }
            corners.push_back(writer::unit(total));
        }
    }
    return corners;
}

std::vector<glm::vec3> corner_normals(const TextMesh& mesh, bool by_position) {
    std::vector<std::uint32_t> points(mesh.verts.size());
    std::iota(points.begin(), points.end(), 0);
    std::vector<glm::vec3> face_normals;
    for (const TextFace& face : mesh.faces)
        face_normals.push_back(writer::area_normal(mesh.verts, {face.verts}));
    return smoothed(mesh, by_position ? writer::first_equal(mesh.verts) : points, face_normals);
}

std::vector<TangentBasis> corner_bases(const TextMesh& mesh, const std::vector<glm::vec2>& uvs,
                                       const std::vector<glm::vec3>& normals) {
    std::vector<TangentBasis> of_faces, bases(normals.size());
    for (std::size_t first = 0; first < normals.size(); first += 3) {
        const auto [a, b, c] = mesh.faces[first / 3].verts;
        of_faces.push_back(writer::face_basis({mesh.verts[a], mesh.verts[b], mesh.verts[c]},
                                              {uvs[first], uvs[first + 1], uvs[first + 2]}, normals[first]));
    }
    const std::vector<std::uint32_t> points = writer::first_equal(mesh.verts);
    for (const auto axis : {&TangentBasis::along_v, &TangentBasis::along_u, &TangentBasis::normal}) {
        std::vector<glm::vec3> of_face;
        for (const TangentBasis& basis : of_faces)
            of_face.push_back(basis.*axis);
        const std::vector<glm::vec3> corners = smoothed(mesh, points, of_face);
        for (std::size_t corner = 0; corner < bases.size(); ++corner)
            bases[corner].*axis = corners[corner];
    }
    return bases;
}

void check_rows(std::string_view list, std::size_t rows, std::string_view other, std::size_t other_rows) {
    if (rows != other_rows)
        refuse(fmt::format("{} has {}, but {} has {}", list, rows_counted(rows), other, other_rows),
               ErrorCode::mismatch);
}

void check_corners(const Corners& corners, std::string_view list, std::size_t rows, int line) {
    for (const std::uint32_t index : corners) {
        if (index < rows) continue;
        throw Error{.code = ErrorCode::bad_index,
                    .message = fmt::format("this face uses row {} of {}, which has {} counted from 0",
                                           static_cast<std::int32_t>(index), list, rows_counted(rows)),
                    .line = line,
                    .column = 1};
    }
}

/// Each corner's UV in one set, or nothing if the mesh lacks the set.
std::vector<glm::vec2> corner_uvs(const TextMesh& mesh, int set, bool lightmapped) {
    const std::vector<Corners>& indices = mesh.texindices[set];
    const bool reuses_faces = set == 0 || (set == 1 && lightmapped && indices.empty());
    if (mesh.tverts[set].empty() || (indices.empty() && !reuses_faces)) return {};
    if (!reuses_faces) check_rows(fmt::format("texindices{}", set), indices.size(), "faces", mesh.faces.size());
    const std::string list = set == 0 ? "tverts" : fmt::format("tverts{}", set);
    std::vector<glm::vec2> uvs;
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
        const Corners& corners = reuses_faces ? mesh.faces[face].tverts : indices[face];
        check_corners(corners, list, mesh.tverts[set].size(), mesh.faces[face].line);
        for (const std::uint32_t index : corners)
            uvs.push_back(mesh.tverts[set][index]);
    }
    return uvs;
}

/// All that keeps two corners from being one vertex.
struct Signature {
    std::array<float, 19> values{};

    void put(std::size_t first, const auto& vector) {
        for (int i = 0; i < vector.length(); ++i)
            values[first + i] = vector[i] + 0.0f;  // So that -0 has the bytes of 0.
    }
    [[nodiscard]] std::string_view bytes() const { return {reinterpret_cast<const char*>(&values), sizeof values}; }
    bool operator==(const Signature& other) const { return bytes() == other.bytes(); }
};

struct SignatureHash {
    std::size_t operator()(const Signature& signature) const {
        return std::hash<std::string_view>{}(signature.bytes());
    }
};

/// A corner of a face, or a row of `verts` that no face uses.
struct Vertex {
    std::uint32_t vert = 0;
    glm::vec3 normal{0};
    TangentBasis basis;
    std::array<glm::vec2, 4> uvs{};
};

class VertexMaker {
public:
    /// `kept` is null unless the rows of `verts` are to stay as they are.
    VertexMaker(NodeDesc& node, const TextMesh& lists, bool smooth_by_position, const KeptVertices* kept)
        : type_(node.type), mesh_(node.mesh), lists_(lists), kept_(kept),
          normals_(corner_normals(lists, smooth_by_position)) {
        for (int set = 0; set < 4; ++set) {
            uvs_[set] = corner_uvs(lists, set, *mesh_.lightmapped);
            has_set_[set] = lists.faces.empty() ? !lists.tverts[set].empty() : !uvs_[set].empty();
        }
        has_bases_ =
            (lists.tangent_space && type_ != NodeType::dangly && has_set_[0]) || (kept && !kept->bases.empty());
        if (has_bases_ && has_set_[0]) bases_ = corner_bases(lists, uvs_[0], normals_);
        vertices_.reserve(std::min<std::size_t>(normals_.size(), 0x10000));
    }

    std::uint32_t add_corner(std::size_t corner) {
        Vertex vertex{lists_.faces[corner / 3].verts[corner % 3], normals_[corner]};
        if (!bases_.empty()) vertex.basis = bases_[corner];
        for (std::size_t set = 0; set < 4; ++set) {
            if (has_set_[set]) vertex.uvs[set] = uvs_[set][corner];
        }
        return add(vertex);
    }

    void add_unused(std::uint32_t vert) {
        Vertex vertex{vert};
        for (std::size_t set = 0; set < 4; ++set) {
            if (vert < lists_.tverts[set].size()) vertex.uvs[set] = lists_.tverts[set][vert];
        }
        add(vertex);
    }

    void add_triangles() {
        for (std::size_t face = 0; face < lists_.faces.size(); ++face) {
            const Corners made{add_corner(3 * face), add_corner(3 * face + 1), add_corner(3 * face + 2)};
            const bool collapsed = made[0] == made[1] || made[1] == made[2] || made[2] == made[0];
            if (!collapsed || type_ != NodeType::trimesh || kept_ != nullptr)
                mesh_.triangles.push_back({made, lists_.faces[face].material});
        }
    }

private:
    std::uint32_t add(Vertex vertex) {
        const std::uint32_t vert = vertex.vert;
        Signature signature;
        if (kept_ != nullptr) {
            vertex.normal = kept_->normals[vert].value_or(vertex.normal);
            if (!kept_->bases.empty()) vertex.basis = kept_->bases[vert].value_or(vertex.basis);
            signature.values.back() = static_cast<float>(vert);
        }
        signature.put(0, lists_.verts[vert]);
        signature.put(3, vertex.normal);
        if (vert < lists_.colours.size()) signature.put(6, lists_.colours[vert]);
        if (type_ == NodeType::dangly) signature.values[9] = lists_.constraints[vert];
        for (std::size_t set = 0; set < 4; ++set) {
            if (has_set_[set]) signature.put(10 + 2 * set, vertex.uvs[set]);
        }
        const auto [entry, is_new] = vertices_.try_emplace(signature, static_cast<std::uint32_t>(vertices_.size()));
        if (is_new) append(vertex);
        return entry->second;
    }

    void append(const Vertex& vertex) {
        if (vertices_.size() > 0xFFFF)
            refuse("it makes over 65535 vertices, the most that a mesh holds; split it", ErrorCode::limit_exceeded);
        mesh_.positions.push_back(lists_.verts[vertex.vert]);
        mesh_.normals.push_back(vertex.normal);
        const std::array sets{&mesh_.uvs, &mesh_.lightmap_uvs, &mesh_.extra_uvs[0], &mesh_.extra_uvs[1]};
        for (std::size_t set = 0; set < 4; ++set) {
            if (has_set_[set]) sets[set]->push_back(vertex.uvs[set]);
        }
        if (has_bases_) mesh_.tangent_basis.push_back(vertex.basis);
        if (type_ == NodeType::dangly) mesh_.dangly.constraints.push_back(lists_.constraints[vertex.vert]);
        if (type_ == NodeType::skin) append_weights(lists_.weights[vertex.vert]);
    }

    void append_weights(const TextWeights& row) {
        VertexWeights& weights = mesh_.skin.weights.emplace_back();
        weights.weights = row.weights;
        for (std::size_t i = 0; i < 4 && !row.bones[i].empty(); ++i) {
            const auto [bone, is_new] = bones_.try_emplace(row.bones[i], static_cast<std::uint32_t>(bones_.size()));
            if (is_new) mesh_.skin.bones.emplace_back(row.bones[i]);
            weights.bones[i] = bone->second;
        }
    }

    NodeType type_;
    MeshDesc& mesh_;
    const TextMesh& lists_;
    const KeptVertices* kept_;
    std::vector<glm::vec3> normals_;
    std::array<bool, 4> has_set_{};
    bool has_bases_ = false;
    std::array<std::vector<glm::vec2>, 4> uvs_;
    std::vector<TangentBasis> bases_;
    std::unordered_map<Signature, std::uint32_t, SignatureHash> vertices_;
    std::map<std::string_view, std::uint32_t> bones_;
};

}  // namespace

void check_lists(NodeType type, const TextMesh& mesh) {
    for (const TextFace& face : mesh.faces)
        check_corners(face.verts, "verts", mesh.verts.size(), face.line);
    if (type == NodeType::dangly) check_rows("constraints", mesh.constraints.size(), "verts", mesh.verts.size());
    if (type == NodeType::skin) check_rows("weights", mesh.weights.size(), "verts", mesh.verts.size());
}

void build_mesh(NodeDesc& node, const TextMesh& mesh, bool smooth_by_position) {
    check_lists(node.type, mesh);
    node.mesh.bounds = writer::bounds_of(mesh.verts, mesh.least_box);
    if (node.type == NodeType::saber) return build_saber(node, mesh);
    VertexMaker{node, mesh, smooth_by_position, nullptr}.add_triangles();
}

void build_vertices_in_order(NodeDesc& node, const TextMesh& mesh, const KeptVertices& kept) {
    std::vector<std::optional<std::size_t>> first_corners(mesh.verts.size());
    for (std::size_t corner = 3 * mesh.faces.size(); corner-- > 0;)
        first_corners[mesh.faces[corner / 3].verts[corner % 3]] = corner;
    VertexMaker maker{node, mesh, true, &kept};
    for (std::uint32_t vert = 0; vert < first_corners.size(); ++vert) {
        if (const std::optional<std::size_t> corner = first_corners[vert])
            maker.add_corner(*corner);
        else
            maker.add_unused(vert);
    }
    maker.add_triangles();
}

}  // namespace mdlrt::odyssey::text
