// A Source model's meshes, materials and sequences as plain data.
#include "parts/part_readers.hpp"
#include "source/animation/mixer.hpp"
#include "source/draw/flexes.hpp"
#include "source/draw/morph_targets.hpp"
#include "source/linked_model.hpp"
#include "source/support.hpp"

#include <mdlrt/loader/source/physics.hpp>

namespace mdlrt::source::runtime {
namespace {

using detail::append_paid;

const LinkedModel& as_linked(const mdlrt::Model& model) noexcept {
    assert(model.format() == Format::source);
    return static_cast<const LinkedModel&>(model);
}

struct BodyChoice {
    std::size_t part = 0, choice = 0;
    const Submodel* model = nullptr;
};

/// `mesh` counts through every body part, and is in range.
BodyChoice body_choice(const Header& header, std::size_t mesh) noexcept {
    const auto parts = header.body_parts();
    std::size_t part = 0;
    for (; mesh >= parts[part].models().size(); ++part)
        mesh -= parts[part].models().size();
    return {part, mesh, &parts[part].models()[mesh]};
}

void copy_vertices(const Image& image, std::span<const Vertex> vertices, detail::Budget& bytes, MeshData& data) {
    if (vertices.empty()) return;
    const auto copy = [&](auto& array, auto value_of) {
        append_paid(array, vertices.size(), bytes, [&](std::size_t row) { return value_of(vertices[row]); });
    };
    copy(data.positions, [](const Vertex& vertex) { return vertex.position.get(); });
    copy(data.normals, [](const Vertex& vertex) { return vertex.normal.get(); });
    copy(data.uvs, [](const Vertex& vertex) { return vertex.uv.get(); });
    if (!image.tangents().empty())
        copy(data.tangents,
             [&](const Vertex& vertex) { return image.tangents()[&vertex - image.vertices().data()].get(); });

    const auto bones = image.header().bones();
    if (bones.empty()) return;
    append_paid(data.joint_nodes, bones.size(), bytes,
                [](std::size_t bone) { return static_cast<std::uint32_t>(bone); });
    append_paid(data.inverse_binds, bones.size(), bytes,
                [&](std::size_t bone) { return std::bit_cast<Matrix34>(bones[bone].pose_to_bone); });
    copy(data.joints, [](const Vertex& vertex) {
        glm::u16vec4 joints{0};
        std::copy_n(vertex.bones, vertex.bone_count, &joints.x);
        return joints;
    });
    copy(data.weights, [](const Vertex& vertex) {
        glm::vec4 weights{0.0F};
        std::copy_n(vertex.weights, vertex.bone_count, &weights.x);
        return weights;
    });
}

void copy_submeshes(const DrawData& draw_data, const Image& image, std::size_t mesh, detail::Budget& bytes,
                    MeshData& data) {
    const Header& header = image.header();
    const Meshes& meshes = draw_data.mesh_set();
    const MaterialList materials{image};
    for (int lod = 0; lod < draw_data.lod_count(); ++lod) {
        for (const Batch& batch : meshes.of(mesh, lod)) {
            bytes.spend(sizeof(Submesh));
            Submesh& submesh = data.submeshes.emplace_back(
                Submesh{lod, {static_cast<std::uint32_t>(data.indices.size()), batch.indices.count}});
            append_paid(data.indices, batch.indices.count, bytes, [&](std::size_t corner) {
                return static_cast<std::uint32_t>(batch.mesh->first_vertex) +
                       meshes.geometry->indices[batch.indices.first + corner];
            });
            append_paid(submesh.materials, static_cast<std::size_t>(header.skin_count), bytes, [&](std::size_t family) {
                const auto material = header.skin(static_cast<int>(family))[batch.mesh->skin_column];
                return static_cast<std::uint32_t>(materials.by_lod[lod][material]);
            });
        }
    }
}

MeshData mesh_data(const mdlrt::Model& of, std::size_t mesh, detail::Budget& bytes) {
    const LinkedModel& model = as_linked(of);
    const Image& image = model.image();
    const BodyChoice chosen = body_choice(image.header(), mesh);
    MeshData data{.body_group = static_cast<int>(chosen.part),
                  .body_choice = static_cast<int>(chosen.choice),
                  .body_group_name = image.header().body_parts()[chosen.part].name()};
    data.morph_targets = morph_targets_of(image, *chosen.model, bytes);
    copy_vertices(image, image.vertices(*chosen.model), bytes, data);
    copy_submeshes(model.draw_data(), image, mesh, bytes, data);
    return data;
}

std::vector<float> target_weights(const mdlrt::Model& of, std::size_t mesh, std::span<const float> flexes,
                                  std::span<const Transform> pose) {
    const LinkedModel& model = as_linked(of);
    const Header& header = model.image().header();
    std::vector<Transform> at_rest(pose.empty() ? model.nodes().size() : 0);
    if (pose.empty()) {
        model.skeleton().build(model.skeleton().rest(), at_rest);
        pose = at_rest;
    }
    std::vector<float> controllers(header.flex_controllers.size());
    for (std::size_t index = 0; index < std::min(flexes.size(), controllers.size()); ++index) {
        if (!std::isnan(flexes[index]))
            controllers[index] = within_range(header.flex_controllers()[index], flexes[index]);
    }
    const Submodel& face = *body_choice(header, mesh).model;
    return weigh_morph_targets(face, model.draw_data().expression(face, pose, controllers));
}

std::vector<MaterialData> material_data(const mdlrt::Model& of) {
    const LinkedModel& model = as_linked(of);
    std::vector<MaterialData> materials;
    for (const std::string_view name : MaterialList{model.image()}.names) {
        const MeshMaterial& loaded = model.draw_data().materials().all[materials.size()];
        materials.push_back({name, loaded.found, loaded.visible, loaded.material});
    }
    return materials;
}

/// A local pose does not place the procedural bones, so those are brought back from model space.
void write_locals(const Skeleton& skeleton, const LocalPose& pose, std::span<Transform> in_model,
                  std::span<Transform> locals) noexcept {
    unpack(pose, locals);
    if (!skeleton.procedural_bones().empty()) skeleton.build(pose, in_model);
    for (const std::size_t bone : skeleton.procedural_bones()) {
        const int parent = skeleton.parents()[bone];
        locals[bone] = parent == none ? in_model[bone] : inverse(in_model[parent]) * in_model[bone];
    }
}

std::vector<Transform> rest_locals(const mdlrt::Model& model) {
    const Skeleton& skeleton = as_linked(model).skeleton();
    std::vector<Transform> in_model(skeleton.size()), locals(skeleton.size());
    write_locals(skeleton, skeleton.rest(), in_model, locals);
    return locals;
}

class SequenceReader final : public detail::ClipReader {
public:
    SequenceReader(const LinkedModel& model, std::size_t clip, std::span<const float> parameters)
        : context_(model.merged(), model.skeleton()), ready_(model.bound(clip), context_),
          local_(model.skeleton().rest()), in_model_(model.nodes().size()), locals_(model.nodes().size()) {
        for (std::size_t index = 0; index < std::min(parameters.size(), context_.parameters.size()); ++index) {
            if (!std::isnan(parameters[index]))
                context_.parameters[index] = admit(model.parameters()[index], parameters[index]);
        }
        const BlendGrid& grid = ready_.player.sequence().grid;
        rate_ = grid.rate(grid.locate(context_.parameters));
    }

    const detail::ReadyClip& clip() const noexcept override { return ready_; }

    std::vector<detail::Channel> channels() const override {
        std::vector<detail::Channel> channels;
        for (std::uint32_t bone = 0; bone < locals_.size(); ++bone)
            channels.insert(channels.end(),
                            {{bone, BakedTrack::Property::position}, {bone, BakedTrack::Property::orientation}});
        return channels;
    }

    std::uint64_t work() const noexcept override {
        const BoundClip& sequence = ready_.player.sequence();
        std::size_t movements = 0;
        for (std::size_t place = 0; place < sequence.grid.size(); ++place)
            movements =
                std::max(movements, context_.model.animations[sequence.grid.animation(place)]->movements.size());
        return sequence.tree_work + std::uint64_t{sequence.tree_size + 1} * locals_.size() + movements;
    }

    detail::LocalKey key(float seconds) noexcept override {
        context_.clock = seconds;
        ready_.player.start(context_, detail::bounded(seconds * rate_, 0.0F, 1.0F), local_);
        write_locals(context_.skeleton, local_, in_model_, locals_);
        return {locals_};
    }

private:
    MixContext context_;
    ReadySequence ready_;
    LocalPose local_;
    std::vector<Transform> in_model_, locals_;
    float rate_ = 0.0F;
};

}  // namespace

const detail::PartReaders part_readers{
    .metres_per_unit = phy::metres_per_inch,
    .mesh = mesh_data,
    .morph_weights = target_weights,
    .materials = material_data,
    .local_rest_pose = rest_locals,
    .clip = [](const mdlrt::Model& model, std::size_t clip,
               std::span<const float> parameters) -> std::unique_ptr<detail::ClipReader> {
        return std::make_unique<SequenceReader>(as_linked(model), clip, parameters);
    },
    .material_info = [](const mdlrt::Model& model) { return as_linked(model).report_materials().materials; }};

}  // namespace mdlrt::source::runtime
