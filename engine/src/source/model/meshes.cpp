#include "source/model/meshes.hpp"

#include "base/bytes.hpp"
#include "draw/draw_context.hpp"
#include "draw/extent.hpp"
#include "source/model/bone_boxes.hpp"

namespace mdlrt::source::runtime {
namespace {

simd::Float4 position_of(const Vertex& vertex) noexcept {
    static_assert(offsetof(Vertex, normal) == offsetof(Vertex, position) + sizeof vertex.position);
    return detail::load_point(reinterpret_cast<const std::byte*>(&vertex) + offsetof(Vertex, position));
}

/// Appends `corners` whole triangles' corners, of which `vertex_at(corner)` numbers each within its mesh. Source's
/// front faces are clockwise, and a draw list's are not.
template <class VertexAt>
void append_reversed(std::size_t corners, VertexAt vertex_at, std::vector<std::uint16_t>& indices) {
    assert(corners % 3 == 0);
    indices.resize(indices.size() + corners);
    std::uint16_t* const out = std::span{indices}.last(corners).data();
    for (std::size_t at = 0; at < corners; at += 3) {
        const std::uint16_t a = vertex_at(at), b = vertex_at(at + 1), c = vertex_at(at + 2);
        out[at] = a;
        out[at + 1] = c;
        out[at + 2] = b;
    }
}

bool has_only_triangle_lists(const Image& image, const vtx::Mesh& mesh) noexcept {
    for (const vtx::StripGroup& group : image.strip_groups(mesh)) {
        for (const vtx::Strip& strip : image.strips(group)) {
            if ((strip.flags & vtx::Strip::triangle_list) == 0) return false;
        }
    }
    return true;
}

/// Packs the numbers that a strip group's vertices have in their mesh. Returns one more than the highest.
std::size_t pack_numbers(std::span<const vtx::Vertex> vertices, std::vector<std::uint16_t>& numbers) {
    numbers.resize(std::max(numbers.size(), vertices.size()));
    std::uint16_t* number = numbers.data();
    std::size_t highest = 0;
    for (const vtx::Vertex& vertex : vertices)
        highest = std::max<std::size_t>(highest, *number++ = vertex.mesh_vertex);
    return vertices.empty() ? 0 : highest + 1;
}

/// Appends a whole mesh, and returns how many of its vertices that reaches. Nearly every real one has only lists, which
/// are read where they lie. `numbers` is scratch.
std::size_t append_mesh(const Image& image, const vtx::Mesh& mesh, std::vector<std::uint16_t>& numbers,
                        std::vector<std::uint16_t>& indices) {
    const bool only_lists = has_only_triangle_lists(image, mesh);
    std::size_t reach = 0;
    for (const vtx::StripGroup& group : image.strip_groups(mesh)) {
        reach = std::max(reach, pack_numbers(group.vertices(), numbers));
        for (const vtx::Strip& strip : image.strips(group)) {
            if (!only_lists || strip.index_count == 0) continue;
            const std::span<const U16> corners = group.indices().subspan(strip.first_index, strip.index_count);
            const auto vertex_at = [corners, number = numbers.data()](std::size_t corner) {
                return number[corners[corner]];
            };
            append_reversed(corners.size() - corners.size() % 3, vertex_at, indices);
        }
    }
    if (only_lists) return reach;
    std::vector<std::uint32_t> corners;
    image.append_triangles(mesh, corners);
    // A .vtx numbers a mesh's vertices in 16 bits.
    const auto vertex_at = [&](std::size_t corner) { return static_cast<std::uint16_t>(corners[corner]); };
    append_reversed(corners.size(), vertex_at, indices);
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
    : lod_count(lods), palette(palette_of(image->header().bones())),
      bone_boxes(measure_bones(image->header().bones(), image->vertices())) {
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

    std::vector<std::uint16_t> numbers;
    for_each_level(*image, lods, [&](const Submodel& model, std::span<const vtx::Mesh> meshes) {
        const std::size_t first = all.size();
        for (std::size_t number = 0; number < meshes.size(); ++number) {
            const std::size_t first_index = geometry->indices.size();
            const std::size_t reach = append_mesh(*image, meshes[number], numbers, geometry->indices);
            if (geometry->indices.size() == first_index) continue;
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
        palette.add(bone, std::bit_cast<Matrix34>(bones[bone].pose_to_bone));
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
