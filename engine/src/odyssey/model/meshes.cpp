#include "odyssey/model/meshes.hpp"

#include "base/numbers.hpp"
#include "draw/skinning.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

VertexLayout layout_of(const Image& image, const Rows& rows) {
    const auto attribute = [&](const auto& view) {
        if (view.empty()) return Attribute{};
        return Attribute{static_cast<std::uint32_t>(view.first - image.vertex_data().data()), view.stride};
    };
    return {attribute(rows.positions), attribute(rows.normals), attribute(rows.uvs),     attribute(rows.lightmap_uvs),
            attribute(rows.along_u),   attribute(rows.along_v), attribute(rows.weights), attribute(rows.slots)};
}

/// Inverts the bone map. A slot that no node has follows the skin node itself.
std::vector<Bone> bones_of(const Mesh& mesh, const SkinFields& skin, std::size_t node_count) {
    std::vector<Bone> bones;
    if (!mesh.layout.weights || !mesh.layout.bones) return bones;
    for (std::uint32_t node = 0; node < std::min(skin.bone_map.size(), node_count); ++node) {
        if (!(skin.bone_map[node] >= 0.0F && skin.bone_map[node] < static_cast<float>(most_bones))) continue;
        const std::size_t slot = detail::index_from(skin.bone_map[node], most_bones);
        bones.resize(std::max(bones.size(), slot + 1), Bone{mesh.node});
        const Transform bind{skin.bind_translations[node], 1.0F, skin.bind_rotations[node].get()};
        if (is_sound(bind)) bones[slot] = {node, bind};
    }
    for (std::size_t row = 0; row < mesh.rows.positions.size() && !bones.empty(); ++row) {
        const glm::vec4 slots = mesh.rows.slots[row], weights = mesh.rows.weights[row];
        for (int index = 0; index < 4; ++index) {
            if (!(slots[index] >= 0.0F && weights[index] > 0.0F)) continue;
            Bone& bone = bones[detail::index_from(slots[index], bones.size())];
            bone.bounds.add(bone.bind * mesh.rows.positions[row]);
        }
    }
    return bones;
}

Mesh describe(const NodeTable& nodes, std::uint32_t node, const MeshNode& record) {
    Mesh mesh{node, &record, nodes.image().rows(record)};
    if (record.node.type != NodeType::saber) mesh.layout = layout_of(nodes.image(), mesh.rows);
    for (std::size_t row = 0; row < mesh.rows.positions.size(); ++row)
        mesh.bounds.add(mesh.rows.positions[row]);
    if (const auto* const skin = nodes.image().fields<SkinFields>(record))
        mesh.bones = bones_of(mesh, *skin, nodes.size());
    return mesh;
}

void place_vertices(const Image& image, const Mesh& mesh, const Transform& node,
                    std::span<const Transform> unscaled_pose, std::span<glm::vec3> positions) {
    std::vector<Matrix34> palette(mesh.bones.size());
    write_palette(mesh, unscaled_pose, palette);
    const Matrix34 to_model = to_matrix(node);
    for (std::size_t row = 0; row < mesh.record->vertex_count; ++row) {
        glm::vec3 position = mesh.rows.positions.empty() ? glm::vec3{0.0F} : mesh.rows.positions[row];
        if (!palette.empty())
            position = detail::blend_bones(image.vertex_data().data(), mesh.layout, row, palette) * position;
        position = to_model * position;
        positions[row] = detail::is_finite(position) ? position : node.position;
    }
}

void append_triangles(std::span<const U16> list, bool strip, std::vector<std::uint16_t>& indices) {
    for (std::size_t first = 0; first + 3 <= list.size(); first += strip ? 1 : 3) {
        const bool flipped = strip && first % 2 == 1;
        indices.push_back(list[first + (flipped ? 1 : 0)]);
        indices.push_back(list[first + (flipped ? 0 : 1)]);
        indices.push_back(list[first + 2]);
    }
}

}  // namespace

Meshes::Meshes(const NodeTable& nodes, const Skeleton& skeleton) {
    std::vector<Transform> scratch(skeleton.rest_pose.size());
    const std::span<const Transform> unscaled_pose = unscaled(skeleton.joints, skeleton.rest_pose, scratch);
    std::vector<glm::vec3> positions;
    Bounds of_nodes, of_hidden;
    meshes.reserve(nodes.mesh_infos().size());
    for (std::uint32_t node = 0; node < skeleton.rest_pose.size(); ++node) {
        of_nodes.add(skeleton.rest_pose[node].position);
        const MeshNode* const record = as_mesh(nodes.record(node));
        if (record == nullptr) continue;
        meshes.push_back(describe(nodes, node, *record));
        positions.resize(record->vertex_count);
        place_vertices(nodes.image(), meshes.back(), skeleton.rest_pose[node], unscaled_pose, positions);
        for (const glm::vec3& position : positions)
            (is_drawn(*record) ? rest_bounds : of_hidden).add(position);
    }
    if (rest_bounds.empty()) rest_bounds = of_hidden.empty() ? of_nodes : of_hidden;

    const auto built = std::make_shared<Geometry>();
    built->vertices = nodes.image().vertex_data();
    built->owner = nodes.shared_image();
    for (Mesh& mesh : meshes) {
        const MeshNode& record = *mesh.record;
        const auto first = static_cast<std::uint32_t>(built->indices.size());
        for (std::size_t list = 0; is_drawn(record) && list < record.index_offsets.size(); ++list)
            append_triangles(nodes.image().indices(record, list), record.primitive == MeshNode::triangle_strip,
                             built->indices);
        mesh.indices = {first, static_cast<std::uint32_t>(built->indices.size()) - first};
    }
    built->indices.shrink_to_fit();
    geometry = built;
}

std::span<const Transform> unscaled(std::span<const Joint> joints, std::span<const Transform> pose,
                                    std::span<Transform> scratch) noexcept {
    pose = pose.first(scratch.size());
    if (std::all_of(pose.begin(), pose.end(), [](const Transform& node) { return node.scale == 1.0F; })) return pose;
    scratch[0] = without_scale(pose[0]);
    for (const Joint joint : joints) {
        const Transform& parent = pose[joint.parent];
        const glm::vec3 offset = pose[joint.node].position - parent.position;
        scratch[joint.node] = {scratch[joint.parent].position +
                                   (std::abs(parent.scale) > 1e-6F ? offset / parent.scale : offset),
                               1.0F, pose[joint.node].orientation};
    }
    return scratch;
}

void write_palette(const Mesh& skin, std::span<const Transform> unscaled_pose, std::span<Matrix34> palette) noexcept {
    const Matrix34 to_skin = to_matrix(inverse(unscaled_pose[skin.node]));
    for (std::size_t slot = 0; slot < skin.bones.size(); ++slot)
        palette[slot] = to_skin * to_matrix(unscaled_pose[skin.bones[slot].node] * skin.bones[slot].bind);
}

Bounds posed_bounds(const Mesh& mesh, std::span<const Transform> pose,
                    std::span<const Transform> unscaled_pose) noexcept {
    if (mesh.bones.empty()) return pose[mesh.node] * mesh.bounds;
    const Transform rescale = pose[mesh.node] * inverse(unscaled_pose[mesh.node]);
    Bounds bounds;
    for (const Bone& bone : mesh.bones)
        bounds.add((rescale * unscaled_pose[bone.node]) * bone.bounds);
    return bounds;
}

void pose_vertices(const Image& image, const Skeleton& skeleton, const Mesh& mesh, std::span<const Transform> pose,
                   std::span<glm::vec3> positions) {
    std::vector<Transform> scratch(mesh.bones.empty() ? 0 : skeleton.rest_pose.size());
    place_vertices(image, mesh, pose[mesh.node], scratch.empty() ? pose : unscaled(skeleton.joints, pose, scratch),
                   positions);
}

}  // namespace mdlrt::odyssey::runtime
