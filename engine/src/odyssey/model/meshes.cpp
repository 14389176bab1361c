#include "odyssey/model/meshes.hpp"

#include "base/bytes.hpp"
#include "base/numbers.hpp"
#include "draw/extent.hpp"
#include "draw/skinning.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

using detail::Columns;
using detail::Extent;
using simd::Float4;

/// As many as a `DrawItem`'s palette may have.
constexpr std::size_t most_bones = 256;

VertexLayout layout_of(const Image& image, const Rows& rows) {
    const auto attribute = [&](const auto& view) {
        if (view.empty()) return Attribute{};
        return Attribute{static_cast<std::uint32_t>(view.first - image.vertex_data().data()), view.stride};
    };
    return {attribute(rows.positions), attribute(rows.normals), attribute(rows.uvs),     attribute(rows.lightmap_uvs),
            attribute(rows.along_u),   attribute(rows.along_v), attribute(rows.weights), attribute(rows.slots)};
}

/// Calls `visit(row, point)` for each position that is finite.
template <class Visit>
MDLRT_ALWAYS_INLINE void for_each_point(const Strided<glm::vec3> positions, Visit visit) {
    // Any row but the last has another after it, so a whole vector can be read.
    const std::size_t followed = positions.stride >= sizeof(float) && !positions.empty() ? positions.size() - 1 : 0;
    for (std::size_t row = 0; row < positions.size(); ++row) {
        const Float4 point = row < followed ? detail::load_point(positions.first + row * positions.stride)
                                            : detail::to_vector(positions[row]);
        if (detail::is_finite(point)) visit(row, point);
    }
}

/// One slot of a skin, while its vertices are measured.
struct Slot {
    std::uint32_t node = 0;
    Matrix34 bind;          ///< From the skin's space to the bone's.
    Columns to_bone{bind};  ///< The same.
    Columns to_rest;        ///< From the skin's space to the model's, in the rest pose, less the skin's position.
    Extent moved;           ///< In the bone's space.
};

/// Measures each mesh in one pass over its vertices: its own box, each bone's, and where it lies in the rest pose.
class Surveyor {
public:
    Surveyor(const NodeTable& nodes, const Skeleton& skeleton) : nodes_(nodes), rest_(skeleton.rest_pose) {
        for (std::size_t node = 0; node < nodes.size() && !any_is_drawn_; ++node) {
            const MeshNode* const mesh = as_mesh(nodes.record(node));
            any_is_drawn_ = mesh != nullptr && is_drawn(*mesh);
        }
        if (!has_scale(rest_)) return;
        unscaled_.resize(rest_.size());
        remove_scale(skeleton.joints, rest_, unscaled_);
    }

    /// Returns the mesh's bounds in the rest pose.
    Bounds measure(Mesh& mesh) {
        const Transform& node = rest_[mesh.node];
        if (mesh.rows.positions.empty() && mesh.record->vertex_count != 0) return {node.position, node.position};
        const auto* const skin = nodes_.image().fields<SkinFields>(*mesh.record);
        slots_.clear();
        if (skin != nullptr && mesh.layout.weights && mesh.layout.bones) find_slots(mesh.node, *skin);
        return slots_.empty() ? measure_rigid(mesh, node) : measure_skin(mesh, node);
    }

private:
    /// Inverts the bone map. A slot that no node has follows the skin node itself.
    void find_slots(std::uint32_t skin_node, const SkinFields& skin) {
        for (std::uint32_t node = 0; node < std::min(skin.bone_map.size(), nodes_.size()); ++node) {
            if (!(skin.bone_map[node] >= 0.0F && skin.bone_map[node] < static_cast<float>(most_bones))) continue;
            const std::size_t slot = detail::index_from(skin.bone_map[node], most_bones);
            if (slot >= slots_.size()) slots_.resize(slot + 1, Slot{skin_node});
            const Transform bind{skin.bind_translations[node], 1.0F, skin.bind_rotations[node].get()};
            if (is_sound(bind)) slots_[slot] = {node, to_matrix(bind)};
        }
    }

    Bounds measure_rigid(Mesh& mesh, const Transform& node) const noexcept {
        Extent own;
        // A box that is not turned stays tight, and a hidden mesh's need not be if another is drawn.
        if (node.orientation == Transform{}.orientation || (any_is_drawn_ && !is_drawn(*mesh.record))) {
            for_each_point(mesh.rows.positions, [&](std::size_t, Float4 point) { own.add(point); });
            mesh.bounds = own.bounds();
            return node * mesh.bounds;
        }
        const Columns to_model{to_matrix(node)};
        Extent at_rest;
        for_each_point(mesh.rows.positions, [&](std::size_t, Float4 point) {
            own.add(point);
            at_rest.add(to_model * point);
        });
        mesh.bounds = own.bounds();
        return at_rest.bounds();
    }

    Bounds measure_skin(Mesh& mesh, const Transform& node) {
        mesh.palette.reserve(slots_.size());
        for (const Slot& slot : slots_)
            mesh.palette.add(slot.node, slot.bind);
        palette_.clear();
        palette_.reserve(slots_.size());
        append_palette(mesh, unscaled_.empty() ? rest_ : unscaled_, palette_);
        // Weights need not add up to 1, so the node's position is added apart, to the finished box.
        const Matrix34 turn = to_matrix(Transform{glm::vec3{0.0F}, node.scale, node.orientation});
        for (std::size_t slot = 0; slot < slots_.size(); ++slot)
            slots_[slot].to_rest = Columns{turn * palette_[slot]};

        const Rows rows = mesh.rows;
        Slot* const slots = slots_.data();
        const auto last_slot = static_cast<float>(slots_.size() - 1);
        Extent own, at_rest;
        for_each_point(rows.positions, [&](std::size_t row, Float4 point) {
            const glm::vec4 numbers = rows.slots[row], weights = rows.weights[row];
            Float4 skinned(0.0F);
            const auto add = [&](float number, float weight) {
                if (!(number >= 0.0F)) return;
                Slot& slot = slots[static_cast<int>(std::min(number, last_slot))];
                if (weight > 0.0F) slot.moved.add(slot.to_bone * point);
                skinned += (slot.to_rest * point) * Float4(weight);
            };
            add(numbers.x, weights.x);
            add(numbers.y, weights.y);
            add(numbers.z, weights.z);
            add(numbers.w, weights.w);
            own.add(point);
            at_rest.add(skinned);
        });

        mesh.bounds = own.bounds();
        mesh.bone_boxes.reserve(slots_.size());
        for (const Slot& slot : slots_)
            mesh.bone_boxes.add(slot.node, slot.moved.bounds());
        at_rest.move(detail::to_vector(node.position));
        return at_rest.bounds();
    }

    const NodeTable& nodes_;
    const std::vector<Transform>& rest_;
    std::vector<Transform> unscaled_;  ///< Empty if the rest pose has no scale.
    bool any_is_drawn_ = false;
    std::vector<Slot> slots_;
    std::vector<Matrix34> palette_;
};

/// Calls `visit(corners, is_strip)` for each index list of a mesh that is drawn.
template <class Visit>
void for_each_list(const Image& image, const MeshNode& mesh, Visit visit) {
    for (std::size_t list = 0; is_drawn(mesh) && list < mesh.index_offsets.size(); ++list)
        visit(image.indices(mesh, list), mesh.primitive == MeshNode::triangle_strip);
}

std::size_t triangles_in(std::span<const U16> corners, bool strip) noexcept {
    return strip ? std::max<std::size_t>(corners.size(), 2) - 2 : corners.size() / 3;
}

void write_triangles(std::span<const U16> corners, bool strip, std::uint16_t* indices) noexcept {
    const std::size_t triangles = triangles_in(corners, strip);
    if (!strip && triangles != 0) std::memcpy(indices, corners.data(), 3 * triangles * sizeof *indices);
    for (std::size_t triangle = 0; strip && triangle < triangles; ++triangle) {
        // Every other triangle of a strip is wound the other way.
        const std::size_t odd = triangle % 2;
        *indices++ = corners[triangle + odd];
        *indices++ = corners[triangle + 1 - odd];
        *indices++ = corners[triangle + 2];
    }
}

/// Gives each mesh its range of the indices.
std::shared_ptr<const Geometry> build_geometry(const NodeTable& nodes, std::span<Mesh> meshes) {
    std::uint32_t total = 0;
    for (Mesh& mesh : meshes) {
        mesh.indices.first = total;
        for_each_list(nodes.image(), *mesh.record, [&](std::span<const U16> corners, bool strip) {
            total += static_cast<std::uint32_t>(3 * triangles_in(corners, strip));
        });
        mesh.indices.count = total - mesh.indices.first;
    }

    auto geometry = std::make_shared<Geometry>();
    geometry->vertices = nodes.image().vertex_data();
    geometry->owner = nodes.shared_image();
    geometry->indices.resize(total);
    std::uint16_t* next = geometry->indices.data();
    for (const Mesh& mesh : meshes) {
        for_each_list(nodes.image(), *mesh.record, [&](std::span<const U16> corners, bool strip) {
            write_triangles(corners, strip, next);
            next += 3 * triangles_in(corners, strip);
        });
    }
    return geometry;
}

}  // namespace

Meshes::Meshes(const NodeTable& nodes, const Skeleton& skeleton) {
    Surveyor surveyor{nodes, skeleton};
    Bounds of_hidden;
    meshes.reserve(nodes.mesh_infos().size());
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        const MeshNode* const record = as_mesh(nodes.record(node));
        if (record == nullptr) continue;
        Mesh& mesh = meshes.emplace_back(Mesh{node, record, nodes.image().rows(*record)});
        // A saber's rows are not in the vertex data.
        if (record->node.type != NodeType::saber) mesh.layout = layout_of(nodes.image(), mesh.rows);
        (is_drawn(*record) ? rest_bounds : of_hidden).add(surveyor.measure(mesh));
    }
    geometry = build_geometry(nodes, meshes);

    if (rest_bounds.empty()) rest_bounds = of_hidden;
    if (!rest_bounds.empty()) return;
    for (const Transform& node : skeleton.rest_pose)
        rest_bounds.add(node.position);
}

std::size_t Meshes::bytes() const noexcept {
    std::size_t bytes = detail::bytes_of(meshes);
    for (const Mesh& mesh : meshes)
        bytes += mesh.palette.bytes() + mesh.bone_boxes.bytes();
    return bytes;
}

bool has_scale(std::span<const Transform> pose) noexcept {
    std::uint32_t differences = 0;
    for (const Transform& node : pose)
        differences |= std::bit_cast<std::uint32_t>(node.scale) ^ std::bit_cast<std::uint32_t>(1.0F);
    return differences != 0;
}

std::span<const Transform> remove_scale(std::span<const Joint> joints, std::span<const Transform> pose,
                                        std::span<Transform> unscaled) noexcept {
    // Under a smaller scale than this, a child's own offset has been lost to rounding.
    constexpr float least_scale = 1e-6F;
    assert(unscaled.size() == joints.size() + 1 && pose.size() >= unscaled.size());
    unscaled[0] = without_scale(pose[0]);
    for (const Joint joint : joints) {
        const Transform& parent = pose[joint.parent];
        const glm::vec3 offset = pose[joint.node].position - parent.position;
        unscaled[joint.node] = {unscaled[joint.parent].position +
                                    (std::abs(parent.scale) > least_scale ? offset / parent.scale : offset),
                                1.0F, pose[joint.node].orientation};
    }
    return unscaled;
}

void pose_vertices(const Image& image, const Skeleton& skeleton, const Mesh& mesh, std::span<const Transform> pose,
                   std::span<glm::vec3> positions) {
    pose = pose.first(skeleton.rest_pose.size());
    std::vector<Matrix34> palette;
    if (!mesh.palette.empty()) {
        palette.reserve(mesh.palette.size());
        std::vector<Transform> unscaled(has_scale(pose) ? pose.size() : 0);
        append_palette(mesh, unscaled.empty() ? pose : remove_scale(skeleton.joints, pose, unscaled), palette);
    }
    const Matrix34 to_model = to_matrix(pose[mesh.node]);
    for (std::size_t row = 0; row < mesh.record->vertex_count; ++row) {
        glm::vec3 position = mesh.rows.positions.empty() ? glm::vec3{0.0F} : mesh.rows.positions[row];
        if (!palette.empty())
            position = detail::blend_bones(image.vertex_data().data(), mesh.layout, row, palette) * position;
        position = to_model * position;
        positions[row] = detail::is_finite(position) ? position : pose[mesh.node].position;
    }
}

}  // namespace mdlrt::odyssey::runtime
