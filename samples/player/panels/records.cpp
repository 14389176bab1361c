// The resident records are the file's own, so a field's address gives its offset in the file.
#include "convert/odyssey_keys.hpp"
#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/engine/source/model.hpp>

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

using namespace odyssey;

std::string describe(U8 value) {
    return std::to_string(value);
}
std::string describe(const F32& value) {
    return fmt::format("{:.5g}", value.get());
}
template <std::integral Integer>
std::string describe(const Unaligned<Integer>& value) {
    return std::to_string(value.get());
}
std::string describe(const Vec2& value) {
    return fmt::format("{:.4g} {:.4g}", value.get().x, value.get().y);
}
std::string describe(const Vec3& value) {
    return fmt::format("{:.4g} {:.4g} {:.4g}", value.get().x, value.get().y, value.get().z);
}
std::string describe(const glm::quat& value) {
    return fmt::format("x {:.4g} y {:.4g} z {:.4g} w {:.4g}", value.x, value.y, value.z, value.w);
}
template <std::size_t Size>
std::string describe(const Chars<Size>& value) {
    return std::string{value.get()};
}
template <class T, bool HasCapacity>
std::string describe(const Array<T, HasCapacity>& array) {
    return fmt::format("[{}]", array.size());
}

/// The rows of the table.
struct Fields {
    std::function<std::size_t(const void*)> offset_of;

    void operator()(std::string_view name, const void* place, std::string_view value) const {
        ImGui::TableNextColumn();
        ui::text(fmt::format("{:#x}", offset_of(place)), ui::faint);
        ImGui::TableNextColumn();
        ui::text(name, ui::faint);
        ImGui::TableNextColumn();
        ui::paragraph(value);
    }
    template <class Field>
    void operator()(std::string_view name, const Field& field) const {
        (*this)(name, &field, describe(field));
    }
    void flags(std::string_view name, const U32& field) const {
        (*this)(name, &field, fmt::format("{:#x}", field.get()));
    }
};

void show_mesh(const Fields& field, const Image& image, const MeshNode& mesh) {
    field("faces", mesh.faces);
    field("box min", mesh.box_min);
    field("box max", mesh.box_max);
    field("radius", mesh.sphere_radius);
    field("diffuse", mesh.diffuse);
    field("ambient", mesh.ambient);
    field("transparency", mesh.transparency_hint);
    field("texture", mesh.texture);
    field("lightmap", mesh.lightmap);
    field("animate UV", mesh.animate_uv);
    if (mesh.animate_uv != 0) {
        field("UV direction", mesh.uv_direction);
        field("UV jitter", mesh.uv_jitter);
        field("jitter speed", mesh.uv_jitter_speed);
    }
    field("row size", mesh.row_size);
    field.flags("row flags", mesh.row_flags);
    field("vertices", mesh.vertex_count);
    field("lightmapped", mesh.lightmapped);
    field("rotate texture", mesh.rotate_texture);
    field("background", mesh.background);
    field("shadow", mesh.shadow);
    field("beaming", mesh.beaming);
    field("render", mesh.render);
    if (const K2MeshFields* const k2 = image.k2_fields(mesh)) {
        field("dirt", k2->dirt_enabled);
        field("no hologram", k2->hide_in_holograms);
    }
    field.flags("MDX offset", image.tail(mesh).first_row);
}

void show_mesh_kind(const Fields& field, const Image& image, const MeshNode& mesh) {
    if (const auto* const skin = image.fields<SkinFields>(mesh)) {
        field("weights at", skin->weights_offset);
        field("slots at", skin->slots_offset);
        field("bone map", skin->bone_map);
        field("bind pose", skin->bind_rotations);
    }
    if (const auto* const dangly = image.fields<DanglyFields>(mesh)) {
        field("constraints", dangly->constraints);
        field("displacement", dangly->displacement);
        field("tightness", dangly->tightness);
        field("period", dangly->period);
    }
    if (const auto* const frames = image.fields<AnimMeshFields>(mesh)) {
        field("sample period", frames->sample_period);
        field("frames", frames->position_frames);
        field("UV frames", frames->uv_frames);
    }
}

void show_light(const Fields& field, const LightNode& light) {
    field("flare radius", light.flare_radius);
    field("flare sizes", light.flare_sizes);
    field("flare textures", light.flare_textures);
    field("priority", light.priority);
    field("ambient only", light.ambient_only);
    field("dynamic type", light.dynamic_type);
    field("affect dynamic", light.affects_dynamic);
    field("shadow", light.shadow);
    field("flare", light.generate_flare);
    field("fading", light.fading);
}

void show_emitter(const Fields& field, const EmitterNode& emitter) {
    field("dead space", emitter.dead_space);
    field("blast radius", emitter.blast_radius);
    field("blast length", emitter.blast_length);
    field("branches", emitter.branch_count);
    field("grid x", emitter.grid_x);
    field("grid y", emitter.grid_y);
    field("spawn type", emitter.spawn_type);
    field("update", emitter.update);
    field("render", emitter.render);
    field("blend", emitter.blend);
    field("texture", emitter.texture);
    field("chunk", emitter.chunk_model);
    field("two-sided", emitter.two_sided);
    field("loop", emitter.loop);
    field("render order", emitter.render_order);
    field("frame blending", emitter.frame_blending);
    field.flags("flags", emitter.flags);
}

/// Each key's first value, at the place of that value.
void show_controllers(const Fields& field, const Node& node) {
    for (const ControllerKey& key : node.controller_keys) {
        const ControllerInfo* const known = find_controller(node.type, key.id);
        const std::string name = "key " + (known != nullptr ? std::string{known->keyword} : describe(key.id));
        const convert::KeyRows rows{node, key};
        if (rows.words.empty()) {
            field(name, &key, "empty");
            continue;
        }
        std::string value = rows.packed ? "packed " : "";
        for (int index = 0; index < static_cast<int>(rows.width); ++index)
            value += fmt::format("{:.4g} ", rows.value(0)[index]);
        if (key.rows > 1) value += fmt::format("({} rows)", key.rows.get());
        field(name, rows.words.data(), value);
    }
}

void show_node(const Image& image, const Node& node) {
    const Fields field{[&](const void* place) { return image.file_offset(place); }};
    field("type", &node.type, to_string(node.type));
    field("number", node.number);
    field("name index", node.name_index);
    field("position", node.position);
    field("orientation", &node.orientation, describe(node.orientation.get()));
    field("children", node.children);
    field("controllers", node.controller_keys);
    if (const MeshNode* const mesh = as_mesh(node)) {
        show_mesh(field, image, *mesh);
        show_mesh_kind(field, image, *mesh);
    }
    if (const LightNode* const light = as_light(node)) show_light(field, *light);
    if (const EmitterNode* const emitter = as_emitter(node)) show_emitter(field, *emitter);
    if (const ReferenceNode* const reference = as_reference(node)) {
        field("model", reference->model);
        field("reattachable", reference->reattachable);
    }
    show_controllers(field, node);
}

void show_bone(const source::Image& image, std::size_t index) {
    constexpr std::array procedures{"none",   "axis-interp",  "quat-interp", "aim at bone", "aim at attachment",
                                    "jiggle", "twist master", "twist slave"};
    const Fields field{[&](const void* place) { return image.file_offset(place); }};
    const source::Bone& bone = image.header().bones()[index];
    const auto procedure = static_cast<std::uint32_t>(bone.procedure.get());
    field("name", &bone.name, bone.name());
    field("parent", bone.parent);
    field("position", bone.position);
    field("rotation", &bone.rotation, describe(bone.rotation.get()));
    field("euler", bone.euler);
    field("position scale", bone.position_scale);
    field("rotation scale", bone.rotation_scale);
    field("alignment", &bone.alignment, describe(bone.alignment.get()));
    field.flags("flags", bone.flags);
    field("procedure", &bone.procedure, procedure < procedures.size() ? procedures[procedure] : "unknown");
    field("physics bone", bone.physics_bone);
    field("surface", &bone.surface_property, bone.surface_property());
    field.flags("contents", bone.contents);
    for (const source::Attachment& attachment : image.header().attachments()) {
        if (attachment.bone == static_cast<int>(index)) field("attachment", &attachment, attachment.name());
    }
}

}  // namespace

void show_record(const mdlrt::Model& model, std::size_t node) {
    if (!ImGui::BeginTable("record", 3, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg)) return;
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn("Offset", ImGuiTableColumnFlags_WidthFixed);
    ImGui::TableSetupColumn("Field", ImGuiTableColumnFlags_WidthFixed);
    ImGui::TableSetupColumn("Value", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableHeadersRow();
    if (const auto* const tree = model.as<odyssey::Model>())
        show_node(tree->image(), tree->node(node));
    else
        show_bone(model.as<source::Model>()->image(), node);
    ImGui::EndTable();
}

}  // namespace mdlrt::player
