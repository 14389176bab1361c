// The geometry of a model: its records in the .mdl, its .vvd and its .vtx.
#include "convert/source_builder.hpp"

#include <glm/gtc/packing.hpp>

namespace mdlrt::convert {
namespace {

using namespace source;

std::int32_t i32(std::size_t value) {
    return static_cast<std::int32_t>(value);
}

std::span<const std::uint16_t> corners_of(const MeshDesc& mesh, std::size_t lod) {
    if (mesh.lods.empty()) return {};
    return mesh.lods[std::min(lod, mesh.lods.size() - 1)];
}

/// How many of a mesh's vertices a root LOD keeps. Without fixups none can be dropped.
std::size_t kept_vertices(const SourceModel& model, const MeshDesc& mesh, std::size_t root) {
    if (root == 0 || !model.fixups) return mesh.vertices.size();
    std::size_t kept = 0;
    for (std::size_t lod = std::min(root, model.lods.size() - 1); lod < model.lods.size(); ++lod) {
        for (const std::size_t corner : corners_of(mesh, lod))
            kept = std::max(kept, corner + 1);
    }
    return std::min(kept, mesh.vertices.size());
}

void write_flex(FileBuilder& file, Flex& flex, const FlexDesc& from, float scale) {
    flex.weight = from.weight;
    flex.paired_weight = from.paired_weight;
    std::copy(from.ramp.begin(), from.ramp.end(), flex.ramp);
    flex.has_wrinkles = from.wrinkles ? 1 : 0;
    flex.delta_table.count = i32(from.deltas.size());
    std::byte* const records = file.add_bytes(from.deltas.size() * flex.delta_size());
    file.point(flex.delta_table, records);
    const auto pack = [&](float value) {
        return scale != 0 ? static_cast<std::uint16_t>(quantise(value, scale)) : glm::packHalf1x16(value);
    };
    for (std::size_t number = 0; number < from.deltas.size(); ++number) {
        auto& delta = *reinterpret_cast<VertexDelta*>(records + number * flex.delta_size());
        delta.vertex = static_cast<std::uint16_t>(from.deltas[number].vertex);
        delta.speed = 255;
        delta.side = glm::packUnorm1x8(from.deltas[number].side);
        for (int axis = 0; axis < 3; ++axis) {
            delta.position[axis] = pack(from.deltas[number].position[axis]);
            delta.normal[axis] = pack(from.deltas[number].normal[axis]);
        }
        if (!from.wrinkles) continue;
        constexpr float usual_scale = 1.0F / 4096;
        *reinterpret_cast<U16*>(&delta + 1) =
            static_cast<std::uint16_t>(quantise(from.deltas[number].wrinkle, scale != 0 ? scale : usual_scale));
    }
}

void write_eyeball(Eyeball& eyeball, const EyeballDesc& from) {
    eyeball.bone = from.bone;
    eyeball.centre = from.centre;
    eyeball.up = from.up;
    eyeball.forward = from.forward;
    eyeball.radius = from.radius;
    eyeball.iris_scale = from.iris_scale;
    eyeball.spread = from.spread;
    for (std::size_t lid = 0; lid < from.lids.size(); ++lid) {
        std::copy_n(from.lids[lid].inputs.begin(), 3, eyeball.lid_inputs[lid]);
        std::copy_n(from.lids[lid].targets.begin(), 3, eyeball.lid_targets[lid]);
        eyeball.lid_outputs[lid] = from.lids[lid].output;
    }
}

void write_submodel(FileBuilder& file, Submodel& submodel, const SubmodelDesc& description, const SourceModel& model) {
    submodel.name.set(description.name);
    file.each(submodel.eyeballs, description.eyeballs, write_eyeball);
    file.each(submodel.meshes, description.meshes, [&](Mesh& mesh, const MeshDesc& from) {
        mesh.skin_column = from.skin_column;
        mesh.model_offset = file.distance(&mesh, &submodel);
        mesh.first_vertex = submodel.vertex_count;
        mesh.vertex_count = i32(from.vertices.size());
        submodel.vertex_count = mesh.first_vertex + mesh.vertex_count;
        for (int lod = 0; lod < max_lods; ++lod)
            mesh.lod_vertex_counts[lod] = i32(kept_vertices(model, from, lod));
        mesh.material_type = from.eyeball >= 0 ? Mesh::eye : 0;
        mesh.eyeball = std::max(from.eyeball, 0);
        file.each(mesh.flexes, from.flexes,
                  [&](Flex& flex, const FlexDesc& each) { write_flex(file, flex, each, model.flex_scale); });
    });
}

void write_vertex(Vertex& vertex, const VertexDesc& from) {
    vertex.position = from.position;
    vertex.normal = from.normal;
    vertex.uv = from.uv;
    vertex.bone_count = static_cast<U8>(from.bones.size());
    for (std::size_t slot = 0; slot < std::min<std::size_t>(from.bones.size(), 3); ++slot) {
        vertex.bones[slot] = static_cast<U8>(from.bones[slot].bone);
        vertex.weights[slot] = from.bones[slot].weight;
    }
}

/// The vertices of one mesh whose coarsest user is one LOD.
struct Stretch {
    std::size_t lod;
    std::span<const VertexDesc> vertices;
    std::size_t stored_at = 0;
};

void add_stretches(const SourceModel& model, const MeshDesc& mesh, std::vector<Stretch>& stretches) {
    std::size_t done = 0;
    for (std::size_t lod = model.lods.size(); lod-- > 0;) {
        const std::size_t end = kept_vertices(model, mesh, lod);
        if (end > done) stretches.push_back({lod, std::span{mesh.vertices}.subspan(done, end - done)});
        done = end;
    }
}

struct PendingMesh {
    vtx::Mesh* record;
    std::span<const std::uint16_t> corners;
    std::uint8_t strip_flags;
};

void write_group(FileBuilder& file, vtx::StripGroup& group, vtx::Strip& strip, std::span<const std::uint16_t> corners) {
    std::vector<std::uint16_t> vertices;
    std::map<std::uint16_t, std::uint16_t> numbers;
    file.each(group.indices, corners, [&](U16& index, std::uint16_t corner) {
        const auto known = numbers.try_emplace(corner, static_cast<std::uint16_t>(vertices.size()));
        if (known.second) vertices.push_back(corner);
        index = known.first->second;
    });
    file.each(group.vertices, vertices, [](vtx::Vertex& vertex, std::uint16_t number) { vertex.mesh_vertex = number; });
    group.strips.count = 1;
    file.point(group.strips, &strip);
    strip.index_count = group.indices.count;
    strip.unused_vertex_count = group.vertices.count;
}

/// As compilers do: all the groups in one run, and all the strips straight after.
void write_groups(FileBuilder& file, const std::vector<PendingMesh>& meshes, const SourceModel& model) {
    const std::size_t padding = model.long_vtx ? vtx::long_form_bytes : 0, most = model.corners_per_group;
    const std::size_t group_size = sizeof(vtx::StripGroup) + padding, strip_size = sizeof(vtx::Strip) + padding;
    std::size_t total = 0;
    for (const PendingMesh& mesh : meshes)
        total += (mesh.corners.size() + most - 1) / most;
    std::byte* group = file.add_bytes(total * group_size);
    std::byte* strip = file.add_bytes(total * strip_size);
    for (const PendingMesh& mesh : meshes) {
        file.point(mesh.record->groups, group);
        for (std::size_t first = 0; first < mesh.corners.size();
             first += most, group += group_size, strip += strip_size) {
            mesh.record->groups.count = mesh.record->groups.count + 1;
            reinterpret_cast<vtx::Strip*>(strip)->flags = mesh.strip_flags;
            write_group(file, *reinterpret_cast<vtx::StripGroup*>(group), *reinterpret_cast<vtx::Strip*>(strip),
                        mesh.corners.subspan(first, std::min(most, mesh.corners.size() - first)));
        }
    }
}

}  // namespace

void write_body_parts(FileBuilder& file, Header& header, const SourceModel& model) {
    std::size_t base = 1, vertices = 0;
    file.each(header.body_parts, model.body_parts, [&](BodyPart& part, const BodyPartDesc& choices) {
        file.text(part.name, choices.name);
        part.model_count = i32(choices.models.size());
        part.base = i32(base);
        base *= choices.models.size();
        file.each(part.model_list, choices.models, [&](Submodel& submodel, const SubmodelDesc& from) {
            write_submodel(file, submodel, from, model);
            submodel.vertex_bytes = i32(vertices * sizeof(Vertex));
            submodel.tangent_bytes = i32(vertices * sizeof(Tangent));
            vertices += submodel.vertex_count;
        });
    });
}

Bytes write_vvd(const SourceModel& model) {
    std::vector<Stretch> stretches;
    for (const BodyPartDesc& part : model.body_parts) {
        for (const SubmodelDesc& submodel : part.models) {
            for (const MeshDesc& mesh : submodel.meshes)
                add_stretches(model, mesh, stretches);
        }
    }

    FileBuilder file;
    auto& header = file.add<vvd::Header>(1).front();
    header.id.set("IDSV");
    header.version = 4;
    header.checksum = model.checksum;
    header.lod_count = i32(model.lods.size());
    std::vector<VertexDesc> stored;
    for (std::size_t lod = model.lods.size(); lod-- > 0;) {
        for (Stretch& stretch : stretches) {
            if (stretch.lod != lod) continue;
            stretch.stored_at = stored.size();
            stored.insert(stored.end(), stretch.vertices.begin(), stretch.vertices.end());
        }
        header.lod_vertex_counts[lod] = i32(stored.size());
    }
    if (!model.fixups) stretches.clear();
    file.each(header.fixups, stretches, [](vvd::Fixup& fixup, const Stretch& stretch) {
        fixup.lod = i32(stretch.lod);
        fixup.first_vertex = i32(stretch.stored_at);
        fixup.count = i32(stretch.vertices.size());
    });
    file.each(header.vertices, stored, write_vertex);
    file.each(header.tangents, stored, [](Tangent& tangent, const VertexDesc& from) { tangent = from.tangent; });
    return file.finish();
}

Bytes write_vtx(const SourceModel& model) {
    FileBuilder file{1};
    auto& header = file.add<vtx::Header>(1).front();
    header.version = 7;
    header.checksum = model.checksum;
    header.lod_count = i32(model.lods.size());
    header.bones_per_vertex = 3;

    std::vector<PendingMesh> meshes;
    file.each(header.body_parts, model.body_parts, [&](vtx::BodyPart& part, const BodyPartDesc& choices) {
        file.each(part.models, choices.models, [&](vtx::Model& submodel, const SubmodelDesc& description) {
            file.each(submodel.lods, model.lods, [&](vtx::Lod& lod, const LodDesc& level) {
                lod.switch_point = level.switch_point;
                file.each(lod.meshes, description.meshes, [&](vtx::Mesh& mesh, const MeshDesc& from) {
                    meshes.push_back({&mesh, corners_of(from, &level - model.lods.data()), from.strip_flags});
                });
            });
        });
    });
    write_groups(file, meshes, model);
    file.each(header.replacement_lists, model.lods, [&](vtx::ReplacementList& list, const LodDesc& level) {
        file.each(list.replacements, level.replacements, [&](vtx::Replacement& replacement, const auto& from) {
            replacement.material = static_cast<std::int16_t>(from.first);
            file.text(replacement.name, from.second);
        });
    });
    return file.finish();
}

}  // namespace mdlrt::convert
