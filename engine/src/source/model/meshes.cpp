#include "source/model/meshes.hpp"

#include "base/bytes.hpp"
#include "draw/draw_context.hpp"
#include "draw/extent.hpp"

namespace mdlrt::source::runtime {
namespace {

Matrix34 inverse_bind(const Bone& bone) noexcept {
    return std::bit_cast<Matrix34>(bone.pose_to_bone);
}

simd::Float4 position_of(const Vertex& vertex) noexcept {
    static_assert(offsetof(Vertex, normal) == offsetof(Vertex, position) + sizeof vertex.position);
    return detail::load_point(reinterpret_cast<const std::byte*>(&vertex) + offsetof(Vertex, position));
}

detail::BoneBoxes measure_bones(const Image& image) {
    struct Measured {
        detail::Columns to_bone;
        detail::Extent moved;
    };
    std::vector<Measured> bones;
    bones.reserve(image.header().bones.size());
    for (const Bone& bone : image.header().bones())
        bones.push_back({detail::Columns{inverse_bind(bone)}, {}});

    // Most vertices lie in long runs that have one first bone, whose box can then stay in registers.
    const std::span<const Vertex> vertices = image.vertices();
    for (auto vertex = vertices.begin(); vertex != vertices.end();) {
        if (vertex->bone_count == 0) {
            ++vertex;
            continue;
        }
        const U8 first_bone = vertex->bones[0];
        Measured run{bones[first_bone].to_bone, {}};
        for (; vertex != vertices.end() && vertex->bone_count != 0 && vertex->bones[0] == first_bone; ++vertex) {
            const simd::Float4 point = position_of(*vertex);
            if (!detail::is_finite(point)) continue;
            run.moved.add(run.to_bone * point);
            for (const U8 bone : std::span{vertex->bones, vertex->bone_count}.subspan(1))
                bones[bone].moved.add(bones[bone].to_bone * point);
        }
        bones[first_bone].moved.add(run.moved);
    }

    detail::BoneBoxes boxes;
    boxes.reserve(bones.size());
    for (std::uint32_t bone = 0; bone < bones.size(); ++bone)
        boxes.add(bone, bones[bone].moved.bounds());
    return boxes;
}

/// Appends `corners` whole triangles' corners, of which `vertex_at(corner)` numbers each within its mesh. Source's
/// front faces are clockwise, and a draw list's are not. Returns how many vertices the triangles reach.
template <class VertexAt>
std::size_t append_reversed(std::size_t corners, VertexAt vertex_at, std::vector<std::uint16_t>& indices) {
    assert(corners % 3 == 0);
    indices.resize(indices.size() + corners);
    std::uint16_t* const out = std::span{indices}.last(corners).data();
    std::uint16_t highest = 0;
    for (std::size_t at = 0; at < corners; at += 3) {
        const std::uint16_t a = vertex_at(at), b = vertex_at(at + 1), c = vertex_at(at + 2);
        out[at] = a;
        out[at + 1] = c;
        out[at + 2] = b;
        highest = std::max(highest, std::max(a, std::max(b, c)));
    }
    return corners != 0 ? std::size_t{highest} + 1 : 0;
}

bool has_only_triangle_lists(const Image& image, const vtx::Mesh& mesh) noexcept {
    for (const vtx::StripGroup& group : image.strip_groups(mesh)) {
        for (const vtx::Strip& strip : image.strips(group)) {
            if ((strip.flags & vtx::Strip::triangle_list) == 0) return false;
        }
    }
    return true;
}

/// The same for a whole mesh. Nearly every real one has only lists, which are read where they lie.
std::size_t append_mesh(const Image& image, const vtx::Mesh& mesh, std::vector<std::uint16_t>& indices) {
    if (!has_only_triangle_lists(image, mesh)) {
        std::vector<std::uint32_t> corners;
        image.append_triangles(mesh, corners);
        // A .vtx numbers a mesh's vertices in 16 bits.
        const auto vertex_at = [&](std::size_t corner) { return static_cast<std::uint16_t>(corners[corner]); };
        return append_reversed(corners.size(), vertex_at, indices);
    }
    std::size_t reach = 0;
    for (const vtx::StripGroup& group : image.strip_groups(mesh)) {
        for (const vtx::Strip& strip : image.strips(group)) {
            if (strip.index_count == 0) continue;
            const std::span<const U16> corners = group.indices().subspan(strip.first_index, strip.index_count);
            const auto vertex_at = [corners, vertices = group.vertices()](std::size_t corner) {
                return vertices[corners[corner]].mesh_vertex.get();
            };
            reach = std::max(reach, append_reversed(corners.size() - corners.size() % 3, vertex_at, indices));
        }
    }
    return reach;
}

/// Calls `visit(model, meshes)` for each of the first `lods` levels of each model.
template <class Visit>
void for_each_level(const Image& image, int lods, Visit visit) {
    const auto parts = image.header().body_parts();
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (std::size_t model = 0; model < parts[part].models().size(); ++model) {
            for (int lod = 0; lod < lods; ++lod)
                visit(parts[part].models()[model], image.lod_meshes(part, model, lod));
        }
    }
}

/// As many as its triangles have corners, unless it has strips or quads, which are rare.
std::size_t stored_indices(const Image& image, const vtx::Mesh& mesh) noexcept {
    std::size_t count = 0;
    for (const vtx::StripGroup& group : image.strip_groups(mesh))
        count += group.indices.size();
    return count;
}

}  // namespace

Meshes::Meshes(const std::shared_ptr<const Image>& image, int lods)
    : lod_count(lods), palette(palette_of(image->header().bones())), bone_boxes(measure_bones(*image)) {
    // The tangents lie straight after the vertices.
    geometry->vertices = {reinterpret_cast<const std::byte*>(image->vertices().data()),
                          image->vertices().size_bytes() + image->tangents().size_bytes()};
    geometry->owner = image;

    std::size_t batches = 0, total = 0;
    for_each_level(*image, lods, [&](const Submodel&, std::span<const vtx::Mesh> meshes) {
        batches += meshes.size();
        for (const vtx::Mesh& mesh : meshes)
            total += stored_indices(*image, mesh);
    });
    all.reserve(batches);
    geometry->indices.reserve(total);

    for_each_level(*image, lods, [&](const Submodel& model, std::span<const vtx::Mesh> meshes) {
        const std::size_t first = all.size();
        for (std::size_t number = 0; number < meshes.size(); ++number) {
            const std::size_t first_index = geometry->indices.size();
            const std::size_t reach = append_mesh(*image, meshes[number], geometry->indices);
            if (reach == 0) continue;
            const Mesh& mesh = model.meshes()[number];
            const auto vertices = image->vertices(model).subspan(mesh.first_vertex, reach);
            all.push_back({&mesh, vertices, layout_from(*image, vertices.data()),
                           detail::range_from(first_index, geometry->indices)});
        }
        ranges.push_back(detail::range_from(first, all));
    });
    geometry->indices.shrink_to_fit();
}

std::size_t Meshes::bytes() const noexcept {
    return detail::bytes_of(all, ranges) + palette.bytes() + bone_boxes.bytes();
}

VertexLayout layout_from(const Image& image, const Vertex* first) noexcept {
    const auto row = static_cast<std::size_t>(first - image.vertices().data());
    const auto field = [&](std::size_t offset) {
        return Attribute{static_cast<std::uint32_t>(row * sizeof(Vertex) + offset), sizeof(Vertex)};
    };
    VertexLayout layout{.position = field(offsetof(Vertex, position)),
                        .normal = field(offsetof(Vertex, normal)),
                        .uv = field(offsetof(Vertex, uv)),
                        .weights = field(offsetof(Vertex, weights)),
                        .bones = field(offsetof(Vertex, bones)),
                        .bone_format = BoneFormat::three_bytes};
    if (!image.tangents().empty()) {
        layout.tangent = {static_cast<std::uint32_t>(image.vertices().size_bytes() + row * sizeof(Tangent)),
                          sizeof(Tangent)};
    }
    return layout;
}

detail::Palette palette_of(std::span<const Bone> bones) {
    detail::Palette palette;
    palette.reserve(bones.size());
    for (std::uint32_t bone = 0; bone < bones.size(); ++bone)
        palette.add(bone, inverse_bind(bones[bone]));
    return palette;
}

Bounds bounds_of(std::span<const Vertex> vertices) noexcept {
    detail::Extent extent;
    for (const Vertex& vertex : vertices) {
        if (const simd::Float4 point = position_of(vertex); detail::is_finite(point)) extent.add(point);
    }
    return extent.bounds();
}

}  // namespace mdlrt::source::runtime
