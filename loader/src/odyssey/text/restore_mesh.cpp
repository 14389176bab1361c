// Builds a decompiled mesh. Each vertex and face finds its mark by what it looks like now, so rows can be added,
// removed or reordered. A face with no mark is new or has changed: its plane is derived, and so are the normals and
// tangents at its corners. What depends on the whole mesh is kept only if nothing has changed.
#include "odyssey/text/document.hpp"
#include "odyssey/writer/geometry.hpp"

#include <fmt/format.h>

namespace mdlrt::odyssey::text {
namespace {

constexpr std::size_t half_outline = writer::blade_outline / 2;

Print print_of_shape(const TextMesh& lists) {
    std::vector<Corners> corners;
    for (const TextFace& face : lists.faces)
        corners.push_back(face.verts);
    return fingerprint(lists.verts, corners);
}

/// The stored values of a whole blade, but for those that repeat a row of its outline which has been edited.
template <class T>
std::vector<T> with_outline(const std::vector<T>& stored, const std::vector<T>& edited) {
    std::vector<T> blade = stored;
    for (std::size_t vertex = 0; vertex < blade.size(); ++vertex) {
        const std::size_t row = writer::outline_vertex(vertex);
        const std::size_t shown = row / half_outline * (writer::blade_vertices / 2) + row % half_outline;
        if (fingerprint(edited[row]) != fingerprint(stored[shown])) blade[vertex] = edited[row];
    }
    return blade;
}

/// Puts a saber's stored vertices and faces in place of those that stand for them, unless the faces were edited.
bool unfold_blade(TextMesh& lists, const std::optional<Marked<BladeMark>>& blade, int line) {
    std::vector<Corners> corners;
    std::vector<std::int32_t> materials;
    for (const TextFace& face : lists.faces) {
        if (face.tverts != face.verts) return false;
        corners.push_back(face.verts);
        materials.push_back(face.material);
    }
    if (!blade || blade->print != fingerprint(corners, materials) ||
        blade->value.positions.size() != writer::blade_vertices || lists.verts.size() != writer::blade_outline ||
        lists.tverts[0].size() != writer::blade_outline)
        return false;
    lists.verts = with_outline(blade->value.positions, lists.verts);
    lists.tverts = {with_outline(blade->value.uvs, lists.tverts[0])};
    lists.faces.clear();
    for (const TriangleDesc& face : blade->value.faces)
        lists.faces.push_back({face.vertices, face.vertices, 1, face.material, line});
    return true;
}

class MeshRestorer {
public:
    MeshRestorer(const TextMesh& lists, const MeshMarks& marks)
        : lists_(lists), marks_(marks), points_(writer::first_equal(lists.verts)),
          unchanged_(marks.whole && marks.whole->print == print_of_shape(lists)) {
        for (const glm::vec3& vert : lists.verts)
            vert_prints_.push_back(fingerprint(vert));
        std::vector<Print> prints;
        for (const TextFace& face : lists.faces) {
            const auto [a, b, c] = face.verts;
            prints.push_back(fingerprint(lists.verts[a], lists.verts[b], lists.verts[c], face.smoothing));
        }
        face_marks_ = match_marks(prints, marks.faces);
    }

    [[nodiscard]] KeptVertices kept_vertices() const {
        KeptVertices kept;
        kept.normals = surviving(vert_prints_, marks_.normals, false);
        std::vector<Print> prints;
        for (std::size_t vert = 0; vert < lists_.verts.size(); ++vert) {
            const bool has_uv = vert < lists_.tverts[0].size();
            prints.push_back(fingerprint(lists_.verts[vert], has_uv ? lists_.tverts[0][vert] : glm::vec2{0}));
        }
        if (lists_.tangent_space && !marks_.tangents.empty()) kept.bases = surviving(prints, marks_.tangents, true);
        return kept;
    }

    /// For a mesh whose vertices and triangles have been made.
    void restore(MeshDesc& mesh, ExactNode& exact) const {
        restore_faces(mesh, exact);
        restore_bounds(mesh, exact);
        restore_weights(exact);
        exact.position_copy = copy_of(mesh, marks_.position_copy);
        exact.rest_positions = copy_of(mesh, marks_.rest_positions);
        exact.has_normals = marks_.rendered_without_normals != mesh.render;
        const std::array has_set{!mesh.uvs.empty(), !mesh.lightmap_uvs.empty(), !mesh.extra_uvs[0].empty(),
                                 !mesh.extra_uvs[1].empty()};
        if (marks_.uv_set_count && marks_.uv_set_count->print == fingerprint(has_set))
            exact.uv_set_count = marks_.uv_set_count->value;
        if (marks_.tree != fingerprint(mesh.boxes)) return;
        exact.keeps_split_planes = unchanged_;
        if (!unchanged_) mesh.boxes.clear();
    }

private:
    /// The marked values, less those at the corners of faces that have changed.
    template <class T>
    std::vector<std::optional<T>> surviving(const std::vector<Print>& prints, const std::vector<Marked<T>>& marks,
                                            bool depends_on_uvs) const {
        const std::vector<int> matches = match_marks(prints, marks);
        std::vector<bool> stale_points(points_.size());
        for (std::size_t index = 0; index < lists_.faces.size(); ++index) {
            const TextFace& face = lists_.faces[index];
            const bool uvs_changed = (face.tverts != face.verts && !lists_.tverts[0].empty()) ||
                                     std::any_of(face.verts.begin(), face.verts.end(),
                                                 [&](std::uint32_t vert) { return matches[vert] < 0; });
            if (face_marks_[index] >= 0 && !(depends_on_uvs && uvs_changed)) continue;
            for (const std::uint32_t vert : face.verts)
                stale_points[points_[vert]] = true;
        }
        std::vector<std::optional<T>> values(prints.size());
        for (std::size_t vert = 0; vert < values.size(); ++vert) {
            if (matches[vert] >= 0 && !stale_points[points_[vert]]) values[vert] = marks[matches[vert]].value;
        }
        return values;
    }

    std::vector<glm::vec3> copy_of(const MeshDesc& mesh, const std::vector<Marked<glm::vec3>>& marks) const {
        if (marks.empty()) return {};
        std::vector<glm::vec3> copy = mesh.positions;
        const std::vector<int> matches = match_marks(vert_prints_, marks);
        for (std::size_t vert = 0; vert < matches.size(); ++vert) {
            if (matches[vert] >= 0) copy[vert] = marks[matches[vert]].value;
        }
        return copy;
    }

    /// A neighbour is kept where neither it, nor the one that would be derived, is a face that has changed.
    void restore_faces(const MeshDesc& mesh, ExactNode& exact) const {
        exact.faces = writer::faces_of(mesh);
        std::vector<int> face_of_mark(marks_.faces.size(), -1);
        for (std::size_t face = 0; face < face_marks_.size(); ++face) {
            if (face_marks_[face] >= 0) face_of_mark[face_marks_[face]] = static_cast<int>(face);
        }
        for (std::size_t index = 0; index < face_marks_.size(); ++index) {
            if (face_marks_[index] < 0) continue;
            const FaceMark& mark = marks_.faces[face_marks_[index]].value;
            Face& face = exact.faces[index];
            face.normal = mark.normal;
            face.distance = mark.distance;
            for (int edge = 0; edge < 3; ++edge) {
                const int stored = mark.neighbours[edge], derived = face.neighbours[edge];
                const bool names_face = stored >= 0 && stored < std::ssize(face_of_mark);
                if (unchanged_)
                    face.neighbours[edge] = mark.neighbours[edge];
                else if (names_face && face_of_mark[stored] >= 0 && face_of_mark[stored] <= INT16_MAX)
                    face.neighbours[edge] = static_cast<std::int16_t>(face_of_mark[stored]);
                else if (!names_face && derived >= 0 && face_marks_[derived] >= 0)
                    face.neighbours[edge] = -1;
            }
        }
        if (!unchanged_ || mesh.positions.size() != lists_.verts.size()) return;
        exact.index_lists = marks_.index_lists;
        exact.primitive = marks_.whole->value.primitive;
        for (Face& face : exact.faces) {
            if (marks_.blank_faces) std::fill(std::begin(face.vertices), std::end(face.vertices), U16{});
        }
    }

    void restore_bounds(MeshDesc& mesh, ExactNode& exact) const {
        const BoundsDesc& typed = lists_.least_box;
        const bool box_as_stored = marks_.box == fingerprint(typed.min, typed.max);
        BoundsDesc bounds = writer::bounds_of(lists_.verts, box_as_stored ? BoundsDesc{} : typed);
        if (unchanged_ && box_as_stored) bounds = typed;
        if (unchanged_) {
            bounds.centre = marks_.whole->value.centre;
            bounds.radius = marks_.whole->value.radius;
            exact.area = marks_.whole->value.area;
        }
        mesh.bounds = bounds;
    }

    void restore_weights(ExactNode& exact) const {
        std::vector<Print> prints;
        for (std::uint32_t vert = 0; !marks_.weights.empty() && vert < lists_.weights.size(); ++vert) {
            const auto& [bones, weights] = lists_.weights[vert];
            prints.push_back(fingerprint(vert, weights, bones[0], bones[1], bones[2], bones[3]));
        }
        const std::vector<int> matches = match_marks(prints, marks_.weights);
        for (std::uint32_t vert = 0; vert < matches.size(); ++vert) {
            if (matches[vert] >= 0) exact.weights.emplace(vert, marks_.weights[matches[vert]].value);
        }
    }

    const TextMesh& lists_;
    const MeshMarks& marks_;
    std::vector<std::uint32_t> points_;
    bool unchanged_;
    std::vector<Print> vert_prints_;
    std::vector<int> face_marks_;
};

}  // namespace

void restore_mesh(NodeDesc& node, TextMesh& lists, const MeshMarks& marks, ExactNode& exact) {
    if (node.type == NodeType::saber && !unfold_blade(lists, marks.blade, node.line)) {
        if (marks.box == fingerprint(lists.least_box.min, lists.least_box.max)) lists.least_box = {};
        return build_mesh(node, lists, true);
    }
    check_lists(node.type, lists);
    const MeshRestorer restorer{lists, marks};
    KeptVertices kept = restorer.kept_vertices();
    // A saber's faces do not describe its blade, so no normal can be derived from them.
    for (std::size_t vert = 0;
         node.type == NodeType::saber && vert < std::min(kept.normals.size(), marks.normals.size()); ++vert)
        kept.normals[vert] = marks.normals[vert].value;
    build_vertices_in_order(node, lists, kept);
    restorer.restore(node.mesh, exact);
    if (node.type == NodeType::anim_mesh) take_frames(node.mesh.frames, lists.frames, lists.verts.size());
}

void take_frames(FramesDesc& frames, const TextFrames& lists, std::size_t vertex_count) {
    const auto cut = [&](const auto& rows, auto& into) {
        if (rows.empty()) return;
        if (vertex_count == 0 || rows.size() % vertex_count != 0) {
            throw Error{ErrorCode::mismatch,
                        {},
                        fmt::format("its frames have {}, which is no multiple of the {} of verts",
                                    rows_counted(rows.size()), vertex_count)};
        }
        for (std::size_t first = 0; first < rows.size(); first += vertex_count)
            into.emplace_back(rows.data() + first, rows.data() + first + vertex_count);
    };
    cut(lists.positions, frames.positions);
    cut(lists.uvs, frames.uvs);
}

}  // namespace mdlrt::odyssey::text
