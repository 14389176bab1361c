#include "source/model/meshes.hpp"

namespace mdlrt::source::runtime {
namespace {

Matrix34 inverse_bind(const Bone& bone) noexcept {
    return std::bit_cast<Matrix34>(bone.pose_to_bone);
}

std::vector<Bounds> measure_bones(const Image& image) {
    const auto bones = image.header().bones();
    std::vector<Bounds> boxes(bones.size());
    for (const Vertex& vertex : image.vertices()) {
        for (const U8 bone : std::span{vertex.bones, vertex.bone_count})
            boxes[bone].add(inverse_bind(bones[bone]) * vertex.position.get());
    }
    return boxes;
}

/// Source's front faces are clockwise, and a draw list's are not. Returns how many vertices the triangles reach.
std::size_t append_reversed(std::span<const std::uint32_t> corners, std::vector<std::uint16_t>& indices) {
    const std::size_t first = indices.size();
    indices.insert(indices.end(), corners.begin(), corners.end());
    for (std::size_t triangle = first; triangle < indices.size(); triangle += 3)
        std::swap(indices[triangle + 1], indices[triangle + 2]);
    return std::size_t{*std::max_element(corners.begin(), corners.end())} + 1;
}

}  // namespace

Meshes::Meshes(const std::shared_ptr<const Image>& image, int lods)
    : lod_count(lods), bone_boxes(measure_bones(*image)) {
    // The tangents lie straight after the vertices.
    geometry->vertices = {reinterpret_cast<const std::byte*>(image->vertices().data()),
                          image->vertices().size_bytes() + image->tangents().size_bytes()};
    geometry->owner = image;

    std::vector<std::uint32_t> corners;
    const auto add_level = [&](const Submodel& model, std::span<const vtx::Mesh> meshes) {
        const std::size_t first = all.size();
        for (std::size_t number = 0; number < meshes.size(); ++number) {
            corners.clear();
            image->append_triangles(meshes[number], corners);
            if (corners.empty()) continue;
            const Mesh& mesh = model.meshes()[number];
            const Range indices{static_cast<std::uint32_t>(geometry->indices.size()),
                                static_cast<std::uint32_t>(corners.size())};
            const auto vertices =
                image->vertices(model).subspan(mesh.first_vertex, append_reversed(corners, geometry->indices));
            all.push_back({&mesh, vertices, layout_from(*image, vertices.data()), indices});
        }
        ranges.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(all.size() - first)});
    };

    const auto parts = image->header().body_parts();
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (std::size_t model = 0; model < parts[part].models().size(); ++model) {
            for (int lod = 0; lod < lods; ++lod)
                add_level(parts[part].models()[model], image->lod_meshes(part, model, lod));
        }
    }
    geometry->indices.shrink_to_fit();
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

void fill_palette(std::span<const Bone> bones, std::span<const Transform> pose, Matrix34* palette) noexcept {
    for (std::size_t bone = 0; bone < bones.size(); ++bone)
        palette[bone] = to_matrix(pose[bone]) * inverse_bind(bones[bone]);
}

}  // namespace mdlrt::source::runtime
