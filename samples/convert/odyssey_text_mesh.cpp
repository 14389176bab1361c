// A mesh as text. Each vertex is a row of `verts`, `tverts` and the rest, so its number is kept. Its normal and
// tangents go in marks, as do the faces' planes and neighbours.
#include "convert/odyssey_text.hpp"

#include <cmath>
#include <numeric>

namespace mdlrt::convert {
namespace {

using namespace odyssey;
using FaceCorners = std::array<std::uint32_t, 3>;

template <class T>
std::vector<T> copy_of(const Strided<T>& view) {
    std::vector<T> values;
    for (std::size_t row = 0; row < view.size(); ++row)
        values.push_back(view[row]);
    return values;
}

template <class T>
std::vector<T> copy_of(const Unaligned<T>* first, std::size_t count) {
    return first != nullptr ? std::vector<T>(first, first + count) : std::vector<T>{};
}

/// A mesh's lists, as they are typed.
struct MeshLists {
    std::vector<glm::vec3> verts;
    std::array<std::vector<glm::vec2>, 4> tverts;
    std::vector<FaceCorners> faces;
    std::vector<std::int32_t> materials;
    std::vector<std::uint32_t> smoothing;

    [[nodiscard]] std::uint32_t shape() const { return fingerprint(verts, faces); }
};

/// For other tools, and for normals that must be derived after an edit. Faces that meet with equal normals form a
/// patch, and each patch takes the lowest group that no patch which it touches has.
std::vector<std::uint32_t> smoothing_groups(const MeshLists& lists, const std::vector<glm::vec3>& normals) {
    using Bits = std::array<std::uint32_t, 3>;
    const auto bits = [](const glm::vec3& vector) { return std::bit_cast<Bits>(vector + 0.0F); };
    std::vector<std::size_t> leader(lists.faces.size());
    std::iota(leader.begin(), leader.end(), 0);
    const auto patch_of = [&](std::size_t face) {
        while (leader[face] != face)
            face = leader[face] = leader[leader[face]];
        return face;
    };
    std::map<std::pair<Bits, Bits>, std::size_t> first_face;
    for (std::size_t face = 0; face < lists.faces.size(); ++face) {
        for (const std::uint32_t vert : lists.faces[face]) {
            const std::pair corner{bits(lists.verts[vert]), normals.empty() ? Bits{} : bits(normals[vert])};
            const std::size_t other = patch_of(first_face.try_emplace(corner, face).first->second);
            leader[patch_of(face)] = other;
        }
    }
    std::map<Bits, std::uint32_t> groups_at;
    std::vector<std::vector<std::uint32_t*>> touched(leader.size());
    for (std::size_t face = 0; face < lists.faces.size(); ++face) {
        for (const std::uint32_t vert : lists.faces[face])
            touched[patch_of(face)].push_back(&groups_at[bits(lists.verts[vert])]);
    }
    std::vector<std::uint32_t> groups(leader.size());
    for (std::size_t patch = 0; patch < touched.size(); ++patch) {
        std::uint32_t free = INT32_MAX;  // Some tools read a mask as a signed number.
        for (const std::uint32_t* const taken : touched[patch])
            free &= ~*taken;
        groups[patch] = free & (~free + 1);
        for (std::uint32_t* const taken : touched[patch])
            *taken |= groups[patch];
    }
    for (std::size_t face = 0; face < groups.size(); ++face)
        groups[face] = groups[patch_of(face)];
    return groups;
}

/// The 16 vertices that a saber's 176 repeat, joined in two strips.
MeshLists blade_outline(const MeshLists& blade) {
    constexpr std::uint32_t blade_vertices = 176, half = 8, side = 4;
    if (blade.verts.size() != blade_vertices)
        throw Error{ErrorCode::unsupported,
                    {},
                    fmt::format("a saber has {} vertices, not {}", blade.verts.size(), blade_vertices)};
    MeshLists outline;
    for (std::uint32_t vert = 0; vert < 2 * half; ++vert) {
        const std::uint32_t stored = vert / half * (blade_vertices / 2) + vert % half;
        outline.verts.push_back(blade.verts[stored]);
        outline.tverts[0].push_back(blade.tverts[0].empty() ? glm::vec2{0} : blade.tverts[0][stored]);
        if (vert % half >= side - 1) continue;
        outline.faces.push_back({vert, vert + side, vert + side + 1});
        outline.faces.push_back({vert, vert + side + 1, vert + 1});
    }
    outline.materials = blade.materials;
    outline.materials.resize(outline.faces.size());
    outline.smoothing.assign(outline.faces.size(), 1);
    return outline;
}

void write_lists(TextOut& out, const MeshLists& lists) {
    out.list("verts", lists.verts);
    if (!lists.faces.empty()) out.open("faces", lists.faces.size());
    for (std::size_t face = 0; face < lists.faces.size(); ++face) {
        const FaceCorners tverts = lists.tverts[0].empty() ? FaceCorners{} : lists.faces[face];
        out.line(lists.faces[face], lists.smoothing[face], tverts, lists.materials[face]);
    }
    if (!lists.faces.empty()) out.close();
    out.list("tverts", lists.tverts[0]);
    for (std::size_t set = 1; set < lists.tverts.size(); ++set) {
        out.list(fmt::format("tverts{}", set), lists.tverts[set]);
        if (!lists.tverts[set].empty()) out.list(fmt::format("texindices{}", set), lists.faces);
    }
}

/// Returns false if text cannot hold the tree: each box must be a leaf with a face, or have two children and none.
bool list_boxes(const AabbBox& box, std::vector<BoxDesc>& boxes) {
    boxes.push_back({box.min, box.max, box.face, box.split_plane});
    if (!std::isfinite(boxes.back().min.x)) return false;
    if (box.face != -1) return !box.left && !box.right;
    return box.left && box.right && list_boxes(*box.left, boxes) && list_boxes(*box.right, boxes);
}

class GeometryWriter {
public:
    GeometryWriter(TextOut& out, const Image& image, std::span<const NamedNode> nodes, std::size_t index)
        : out_(out), image_(image), nodes_(nodes), self_(nodes[index]), mesh_(*as_mesh(*self_.node)),
          rows_(image.rows(mesh_)), normals_(copy_of(rows_.normals)) {
        lists_.verts = positions_of(image, mesh_);
        lists_.tverts = {copy_of(rows_.uvs), copy_of(rows_.lightmap_uvs), extra_uvs(2), extra_uvs(3)};
        for (const Face& face : mesh_.faces) {
            lists_.faces.push_back({face.vertices[0], face.vertices[1], face.vertices[2]});
            lists_.materials.push_back(face.material);
        }
        // One exporter leaves the faces blank, and has its triangles in the index list alone.
        const std::span<const U16> drawn = image.indices(mesh_, 0);
        blank_faces_ = !drawn.empty() && drawn.size() == 3 * lists_.faces.size() &&
                       std::count(lists_.faces.begin(), lists_.faces.end(), FaceCorners{}) == std::ssize(lists_.faces);
        for (std::size_t corner = 0; blank_faces_ && corner < drawn.size(); ++corner)
            lists_.faces[corner / 3][corner % 3] = drawn[corner];
        lists_.smoothing =
            is_saber() ? std::vector<std::uint32_t>(lists_.faces.size(), 1) : smoothing_groups(lists_, normals_);
    }

    void write() {
        out_.line("tangentspace", !rows_.along_v.empty());
        out_.line("bmin", mesh_.box_min);
        out_.line("bmax", mesh_.box_max);
        if (is_saber())
            write_blade();
        else
            write_lists(out_, lists_);
        if (const auto* skin = image_.fields<SkinFields>(mesh_)) write_skin(*skin);
        if (const auto* dangly = image_.fields<DanglyFields>(mesh_)) write_dangly(*dangly);
        if (const auto* frames = image_.fields<AnimMeshFields>(mesh_)) write_frames(out_, *frames, lists_.verts.size());
        if (const AabbBox* root = image_.aabb_tree(mesh_)) write_tree(*root);
        if ((mesh_.row_flags & row_flag::colour) != 0) out_.warn_not_kept(self_.word, "its vertex colours");
        write_mesh_marks();
        write_index_marks();
        write_row_marks();
    }

private:
    [[nodiscard]] bool is_saber() const { return mesh_.node.type == NodeType::saber; }

    /// `Image::rows` leaves out the sets that nothing draws.
    [[nodiscard]] std::vector<glm::vec2> extra_uvs(int set) const {
        const std::int64_t offset = mesh_.row_offsets.uv[set];
        const bool present = (mesh_.row_flags & row_flag::uv0 << set) != 0 && offset >= 0 &&
                             offset + std::int64_t{sizeof(Vec2)} <= mesh_.row_size;
        if (!present || is_saber() || mesh_.vertex_count == 0) return {};
        return copy_of(Strided<glm::vec2>{image_.vertex_data().data() + image_.tail(mesh_).first_row + offset,
                                          mesh_.row_size, mesh_.vertex_count});
    }

    void write_blade() {
        const MeshLists outline = blade_outline(lists_);
        write_lists(out_, outline);
        out_.line("#@blade", print_of(outline.faces, outline.materials));
        lists_.tverts[0].resize(lists_.verts.size());
        for (std::size_t vert = 0; vert < lists_.verts.size(); ++vert)
            out_.line("#@blade_vertex", lists_.verts[vert], lists_.tverts[0][vert]);
        for (std::size_t face = 0; face < lists_.faces.size(); ++face)
            out_.line("#@blade_face", lists_.faces[face], lists_.materials[face]);
    }

    void write_skin(const SkinFields& skin) {
        constexpr float most_slots = 17;
        const std::size_t mapped = std::min(skin.bone_map.size(), nodes_.size());
        std::map<float, std::string_view> bones;
        for (std::size_t node = 0; node < mapped; ++node) {
            if (skin.bone_map[node] >= 0 && skin.bone_map[node] < most_slots)
                bones[skin.bone_map[node]] = nodes_[node].word;
        }
        if (mapped < nodes_.size()) out_.warn_not_kept(self_.word, "its short bone map, which will be filled in");
        write_weights(bones);
        for (std::size_t node = 0; node < mapped; ++node) {
            const glm::quat turn = skin.bind_rotations[node].get();
            out_.line("#@bind", print_of(nodes_[node].place, self_.place), nodes_[node].word, skin.bone_map[node],
                      turn.w, turn.x, turn.y, turn.z, skin.bind_translations[node]);
        }
    }

    void write_weights(const std::map<float, std::string_view>& bones) {
        struct Stored {
            Hex print;
            glm::vec4 weights, slots;
        };
        std::vector<Stored> unsaid;
        out_.open("weights", lists_.verts.size());
        for (std::uint32_t vert = 0; vert < lists_.verts.size(); ++vert) {
            const glm::vec4 weights = rows_.weights.empty() ? glm::vec4{0} : rows_.weights[vert];
            const glm::vec4 slots = rows_.slots.empty() ? glm::vec4{-1} : rows_.slots[vert];
            glm::vec4 typed{0}, read_slots{-1};
            std::array<std::string_view, 4> names;
            int count = 1;
            for (int i = 0; i < 4; ++i) {
                const auto bone = std::isnan(slots[i]) ? bones.end() : bones.find(slots[i]);
                if (bone == bones.end() || weights[i] == 0 || !std::isfinite(weights[i])) continue;
                names[i] = bone->second;
                typed[i] = weights[i];
                read_slots[i] = bone->first;
                count = i + 1;
            }
            for (int i = 0; i < count; ++i) {
                if (names[i].empty()) names[i] = nodes_[0].word;
                out_.put(names[i]);
                out_.put(typed[i]);
            }
            out_.line();
            if (!same_bits(typed, weights) || !same_bits(read_slots, slots))
                unsaid.push_back({print_of(vert, typed, names[0], names[1], names[2], names[3]), weights, slots});
        }
        out_.close();
        for (const Stored& row : unsaid)
            out_.line("#@weights", row.print, row.weights, row.slots);
    }

    void write_dangly(const DanglyFields& dangly) {
        out_.line("displacement", dangly.displacement);
        out_.line("tightness", dangly.tightness);
        out_.line("period", dangly.period);
        std::vector<float> constraints =
            copy_of(dangly.constraints.begin(), std::min(dangly.constraints.size(), lists_.verts.size()));
        if (constraints.size() < lists_.verts.size())
            out_.warn_not_kept(self_.word, "its short list of constraints, which will be filled with 0");
        constraints.resize(lists_.verts.size());
        out_.list("constraints", constraints);
        if (!lists_.verts.empty()) write_other_positions("#@rest", dangly.rest_positions.get());
    }

    void write_tree(const AabbBox& root) {
        std::vector<BoxDesc> boxes;
        const bool sound = list_boxes(root, boxes);
        if (!sound && !lists_.faces.empty())
            out_.warn_not_kept(self_.word, "its broken box tree, so a new one will be built");
        if (!sound) return;
        for (const BoxDesc& box : boxes) {
            if (&box == boxes.data()) out_.put("aabb");
            out_.line(box.min, box.max, box.face, box.split_plane);
        }
        out_.line("#@tree", print_of(boxes));
    }

    void write_other_positions(std::string_view mark, const Vec3* first) {
        const std::vector<glm::vec3> other = copy_of(first, lists_.verts.size());
        if (std::equal(other.begin(), other.end(), lists_.verts.begin(), same_bits<glm::vec3>)) return;
        for (std::size_t vert = 0; vert < other.size(); ++vert)
            out_.line(mark, print_of(lists_.verts[vert]), other[vert]);
    }

    void write_mesh_marks() {
        out_.line("#@mesh", Hex{lists_.shape()}, image_.tail(mesh_).surface_area, mesh_.sphere_radius,
                  mesh_.sphere_centre, mesh_.primitive);
        out_.line("#@box", print_of(mesh_.box_min.get(), mesh_.box_max.get()));
        std::array<bool, 4> has_set{};
        std::transform(lists_.tverts.begin(), lists_.tverts.end(), has_set.begin(),
                       [](const auto& set) { return !set.empty(); });
        if (mesh_.uv_set_count != (is_saber() ? 0 : std::count(has_set.begin(), has_set.end(), true)))
            out_.line("#@uv_sets", print_of(has_set), mesh_.uv_set_count);
        if (normals_.empty() && !lists_.verts.empty()) out_.line("#@no_normals", mesh_.render != 0);
        if (blank_faces_) out_.line("#@blank_faces");
    }

    /// Only if the index lists are not the usual one, which repeats the faces.
    void write_index_marks() {
        const std::span<const U16> first = image_.indices(mesh_, 0);
        bool usual = is_saber() || lists_.faces.empty()
                         ? mesh_.index_offsets.empty()
                         : mesh_.index_offsets.size() == 1 && first.size() == 3 * lists_.faces.size();
        for (std::size_t corner = 0; usual && corner < first.size(); ++corner)
            usual = first[corner] == lists_.faces[corner / 3][corner % 3];
        if (usual) return;
        constexpr std::size_t to_a_line = 9;
        out_.line("#@index_lists");
        for (std::size_t list = 0; list < mesh_.index_offsets.size(); ++list) {
            out_.line("#@index_list");
            const std::span<const U16> indices = image_.indices(mesh_, list);
            for (std::size_t at = 0; at < indices.size(); ++at) {
                if (at % to_a_line == 0) out_.put("#@indices");
                out_.put(indices[at]);
                if (at % to_a_line == to_a_line - 1 || at + 1 == indices.size()) out_.line();
            }
        }
    }

    void write_row_marks() {
        for (std::size_t vert = 0; vert < normals_.size(); ++vert)
            out_.line("#@normal", print_of(lists_.verts[vert]), normals_[vert]);
        // The basis's third vector follows its second.
        Strided<glm::vec3> across = rows_.along_u;
        if (!across.empty()) across.first += sizeof(Vec3);
        for (std::size_t vert = 0; vert < across.size(); ++vert) {
            const glm::vec2 uv = lists_.tverts[0].empty() ? glm::vec2{0} : lists_.tverts[0][vert];
            out_.line("#@tangent", print_of(lists_.verts[vert], uv), rows_.along_v[vert], rows_.along_u[vert],
                      across[vert]);
        }
        for (std::size_t index = 0; index < lists_.faces.size(); ++index) {
            const auto [a, b, c] = lists_.faces[index];
            const Face& face = mesh_.faces[index];
            out_.line("#@face", print_of(lists_.verts[a], lists_.verts[b], lists_.verts[c], lists_.smoothing[index]),
                      face.neighbours[0], face.neighbours[1], face.neighbours[2], face.normal, face.distance);
        }
        write_other_positions("#@copy", image_.tail(mesh_).positions.get());
    }

    TextOut& out_;
    const Image& image_;
    std::span<const NamedNode> nodes_;
    const NamedNode& self_;
    const MeshNode& mesh_;
    Rows rows_;
    std::vector<glm::vec3> normals_;
    MeshLists lists_;
    bool blank_faces_ = false;
};

}  // namespace

std::vector<glm::vec3> positions_of(const Image& image, const MeshNode& mesh) {
    std::vector<glm::vec3> positions = copy_of(image.rows(mesh).positions);
    if (positions.empty()) positions = copy_of(image.tail(mesh).positions.get(), mesh.vertex_count);
    positions.resize(mesh.vertex_count, glm::vec3{0});
    return positions;
}

void write_material(TextOut& out, Words& words, const Image& image, const MeshNode& mesh) {
    out.line("diffuse", mesh.diffuse);
    out.line("ambient", mesh.ambient);
    out.line("transparencyhint", mesh.transparency_hint);
    out.line("bitmap", mesh.texture.get().empty() ? "NULL" : words.of(mesh.texture.get()));
    if (!mesh.lightmap.get().empty()) out.line("bitmap2", words.of(mesh.lightmap.get()));
    out.line("lightmapped", mesh.lightmapped != 0);
    out.line("rotatetexture", mesh.rotate_texture != 0);
    out.line("m_bIsBackgroundGeometry", mesh.background != 0);
    out.line("shadow", mesh.shadow != 0);
    out.line("beaming", mesh.beaming != 0);
    out.line("render", mesh.render != 0);
    out.line("animateuv", mesh.animate_uv != 0);
    if (mesh.animate_uv != 0) {
        out.line("uvdirectionx", mesh.uv_direction.get().x);
        out.line("uvdirectiony", mesh.uv_direction.get().y);
        out.line("uvjitter", mesh.uv_jitter);
        out.line("uvjitterspeed", mesh.uv_jitter_speed);
    }
    if (const K2MeshFields* const k2 = image.k2_fields(mesh)) {
        out.line("dirt_enabled", k2->dirt_enabled != 0);
        out.line("dirt_texture", k2->dirt_texture);
        out.line("dirt_worldspace", k2->dirt_coordinate_space);
        out.line("hologram_donotdraw", k2->hide_in_holograms != 0);
    }
}

void write_geometry(TextOut& out, const Image& image, std::span<const NamedNode> nodes, std::size_t index) {
    GeometryWriter{out, image, nodes, index}.write();
}

void write_frames(TextOut& out, const AnimMeshFields& frames, std::size_t vertex_count) {
    const auto frame_by_frame = [&]<class T>(const Unaligned<T>* by_vertex, std::size_t count) {
        std::vector<T> rows;
        for (std::size_t row = 0; by_vertex != nullptr && row < count * vertex_count; ++row)
            rows.push_back(by_vertex[row % vertex_count * count + row / vertex_count]);
        return rows;
    };
    out.line("sampleperiod", frames.sample_period);
    out.list("animverts", frame_by_frame(frames.positions.get(), frames.position_frames));
    out.list("animtverts", frame_by_frame(frames.uvs.get(), frames.uv_frames));
}

}  // namespace mdlrt::convert
