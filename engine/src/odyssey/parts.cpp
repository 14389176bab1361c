// An Odyssey model's meshes, materials and animations as plain data.
#include "base/numbers.hpp"
#include "odyssey/animation/ready_animation.hpp"
#include "odyssey/draw/blade.hpp"
#include "odyssey/linked_model.hpp"
#include "odyssey/support.hpp"
#include "parts/part_readers.hpp"

#include <glm/geometric.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

using detail::append_paid;
using detail::Channel;
using Baked = BakedTrack::Property;

void copy_rows(const Mesh& mesh, detail::Budget& bytes, MeshData& data) {
    const Rows& rows = mesh.rows;
    const auto copy = [&](const auto& view, auto& array) {
        append_paid(array, view.size(), bytes, [&](std::size_t row) { return view[row]; });
    };
    copy(rows.positions, data.positions);
    data.positions.resize(mesh.record->vertex_count, glm::vec3{0.0F});
    copy(rows.normals, data.normals);
    copy(rows.uvs, data.uvs);
    copy(rows.lightmap_uvs, data.lightmap_uvs);
    append_paid(data.tangents, std::min(rows.along_u.size(), rows.normals.size()), bytes, [&](std::size_t row) {
        const glm::vec3 tangent = rows.along_u[row];
        return glm::vec4{tangent, glm::dot(glm::cross(rows.normals[row], tangent), rows.along_v[row])};
    });
}

void copy_skin(const Mesh& mesh, detail::Budget& bytes, MeshData& data) {
    const detail::Palette& palette = mesh.palette;
    if (palette.empty()) return;
    append_paid(data.joint_nodes, palette.size(), bytes, [&](std::size_t slot) { return palette.node(slot); });
    append_paid(data.inverse_binds, palette.size(), bytes, [&](std::size_t slot) { return palette.bind(slot); });
    append_paid(data.weights, data.positions.size(), bytes, [&](std::size_t row) { return mesh.rows.weights[row]; });
    append_paid(data.joints, data.positions.size(), bytes, [&](std::size_t row) {
        const glm::vec4 slots = mesh.rows.slots[row];
        glm::u16vec4 joints{0};
        for (int index = 0; index < glm::vec4::length(); ++index) {
            if (slots[index] >= 0.0F)
                joints[index] = static_cast<std::uint16_t>(detail::index_from(slots[index], palette.size()));
            else
                data.weights[row][index] = 0.0F;
        }
        return joints;
    });
}

/// Those that are drawn. A mesh that never is may have no index list, and gives its faces.
void copy_triangles(const Mesh& mesh, const Geometry& geometry, detail::Budget& bytes, MeshData& data) {
    const auto& faces = mesh.record->faces;
    if (mesh.record->node.type == NodeType::saber && Blade::fits(mesh)) {
        data.indices = Blade::resting_triangles();
    } else if (data.drawn) {
        append_paid(data.indices, mesh.indices.count, bytes,
                    [&](std::size_t corner) { return geometry.indices[mesh.indices.first + corner]; });
    } else {
        append_paid(data.indices, 3 * faces.size(), bytes,
                    [&](std::size_t corner) { return faces[corner / 3].vertices[corner % 3].get(); });
    }
}

MeshData mesh_data(const mdlrt::Model& model, std::size_t index, detail::Budget& bytes) {
    const Meshes& meshes = linked(&model)->mesh_set();
    const Mesh& mesh = meshes.meshes[index];
    MeshData data{.node = static_cast<int>(mesh.node), .drawn = is_drawn(*mesh.record) && !mesh.rows.positions.empty()};
    copy_rows(mesh, bytes, data);
    copy_skin(mesh, bytes, data);
    copy_triangles(mesh, *meshes.geometry, bytes, data);
    if (!data.indices.empty())
        data.submeshes = {
            {0, {0, static_cast<std::uint32_t>(data.indices.size())}, {static_cast<std::uint32_t>(index)}}};
    return data;
}

std::vector<MaterialData> material_data(const mdlrt::Model& of) {
    const LinkedModel& model = *linked(&of);
    const Skeleton& skeleton = model.skeleton();
    const ShadingOverrides at_rest{.fog = model.image().header().affected_by_fog != 0};
    std::vector<MaterialData> materials;
    materials.reserve(model.meshes().size());
    for (const Mesh& mesh : model.mesh_set().meshes) {
        const MeshMaterial& textures = model.materials().meshes[materials.size()];
        const std::string_view name = unless_null(mesh.record->texture.get());
        materials.push_back({name, textures.set.base != nullptr || !names_texture(name), is_drawn(*mesh.record),
                             shade(mesh, textures, skeleton.values_of(mesh.node, skeleton.rest), at_rest)});
    }
    return materials;
}

class AnimationReader final : public detail::ClipReader {
public:
    AnimationReader(const LinkedModel& model, const ClipSource& source)
        : model_(model), ready_(*source.animation), cursor_(model.bound(source)), local_(model.skeleton().rest) {
        cursor_.apply(0.0F, {}, local_);
    }

    const detail::ReadyClip& clip() const noexcept override { return ready_; }

    std::vector<Channel> channels() const override {
        const BoundClip& bound = cursor_.clip();
        std::vector<Channel> channels;
        const auto add = [&](const auto& entries) {
            for (const auto& entry : entries) {
                if (const std::optional<Channel> channel = channel_of(entry.target)) channels.push_back(*channel);
            }
        };
        add(bound.packed_rotations.tracks);
        add(bound.rotations.tracks);
        add(bound.others);
        add(bound.constants);
        add(bound.morphs);
        return channels;
    }

    std::uint64_t work() const noexcept override {
        const BoundClip& bound = cursor_.clip();
        std::uint64_t steps = 0;
        for (const std::vector<Track>* const tracks :
             {&bound.packed_rotations.tracks, &bound.rotations.tracks, &bound.others}) {
            // Keys that are out of order are searched from the first.
            for (const Track& track : *tracks)
                steps += track.ordered ? 1 : track.last;
        }
        return steps;
    }

    detail::LocalKey key(float seconds) noexcept override {
        cursor_.reapply(seconds, local_);
        return {local_.nodes, local_.values};
    }

private:
    /// Empty for a controller that a baked clip has no track for, such as an emitter's.
    std::optional<Channel> channel_of(const Target& target) const noexcept {
        if (target.property == Property::position) return Channel{target.index, Baked::position};
        if (target.property == Property::orientation) return Channel{target.index, Baked::orientation};
        if (target.property == Property::scale) return Channel{target.index, Baked::scale};

        const std::vector<std::uint32_t>& starts = model_.skeleton().first_value;
        const auto node = static_cast<std::uint32_t>(std::upper_bound(starts.begin(), starts.end(), target.index) -
                                                     starts.begin() - 1);
        const Node& record = model_.node(node);
        const std::size_t slot = target.index - starts[node];
        const auto is = [&](std::int32_t id) { return slot == value_slot(record.type, id); };
        const auto channel = [&](Baked property, std::uint32_t values = 1) {
            return Channel{node, property, target.index, values * target.width};
        };
        if (const MeshNode* const mesh = as_mesh(record)) {
            if (is(controller::alpha)) return channel(Baked::alpha);
            if (is(controller::self_illumination)) return channel(Baked::emissive);
            if (slot >= mesh_value_count && mesh->vertex_count != 0)
                return channel(slot == mesh_value_count ? Baked::vertex_positions : Baked::vertex_uvs,
                               mesh->vertex_count);
        } else if (record.type == NodeType::light) {
            if (is(controller::light_colour)) return channel(Baked::light_colour);
            if (is(controller::light_radius)) return channel(Baked::light_radius);
            if (is(controller::light_multiplier)) return channel(Baked::light_multiplier);
        }
        return std::nullopt;
    }

    const LinkedModel& model_;
    ReadyAnimation ready_;
    KeyCursor cursor_;
    LocalPose local_;
};

}  // namespace

const detail::PartReaders part_readers{
    .metres_per_unit = 1.0F,
    .mesh = mesh_data,
    .morph_weights = nullptr,
    .materials = material_data,
    .local_rest_pose = [](const mdlrt::Model& model) { return linked(&model)->skeleton().rest.nodes; },
    .clip = [](const mdlrt::Model& model, std::size_t clip,
               std::span<const float>) -> std::unique_ptr<detail::ClipReader> {
        return std::make_unique<AnimationReader>(*linked(&model), linked(&model)->source_of(clip));
    },
    .material_info = material_info};

}  // namespace mdlrt::odyssey::runtime
