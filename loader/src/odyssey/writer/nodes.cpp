// Controllers, and the nodes that are not meshes.
#include "odyssey/writer/records.hpp"

#include <fmt/format.h>

namespace mdlrt::odyssey::writer {
namespace {

U8 column_byte(const ControllerDesc& keys) {
    if (keys.columns) {
        if (keys.values.size() != keys.times.size() * ControllerKey{.columns = *keys.columns}.words_per_row() ||
            keys.packed)
            refuse(fmt::format("the values of controller {} do not fit its column byte", keys.id));
        return *keys.columns;
    }
    const std::size_t floats_per_width = keys.times.size() * (keys.bezier ? 3 : 1);
    for (const U8 width : {U8{1}, U8{3}, U8{4}}) {
        if (keys.values.size() != floats_per_width * width) continue;
        if (width == 4 && !keys.bezier) return keys.packed ? 2 : 4;
        if (width != 4 && !keys.packed) return static_cast<U8>(keys.bezier ? 0x10 | width : width);
    }
    refuse(fmt::format("controller {} has {} values for {} times, which fits no kind of key", keys.id,
                       keys.values.size(), keys.times.size()));
}

std::int16_t base_field(const ControllerDesc& keys, bool in_animation) {
    if (keys.base_field) return *keys.base_field;
    if (!in_animation || keys.absolute) return -1;
    if (keys.id == controller::position) return offsetof(Node, position);
    if (keys.id == controller::orientation) return offsetof(Node, orientation);
    return -1;
}

}  // namespace

std::vector<ControllerDesc> with_rest_controllers(const NodeDesc& node) {
    std::vector<ControllerDesc> all;
    const auto imply = [&](std::int32_t id, std::initializer_list<float> value) {
        const auto has_id = [id](const ControllerDesc& keys) { return keys.id == id; };
        if (node.rest_controllers && std::none_of(node.controllers.begin(), node.controllers.end(), has_id))
            all.push_back({id, {0}, value});
    };
    const auto imply_vector = [&](std::int32_t id, const glm::vec3& value) { imply(id, {value.x, value.y, value.z}); };
    imply_vector(controller::position, node.position);
    imply(controller::orientation, {node.orientation.x, node.orientation.y, node.orientation.z, node.orientation.w});
    if (node.scale != 1) imply(controller::scale, {node.scale});
    if (is_mesh(node.type)) {
        imply_vector(controller::self_illumination, node.mesh.self_illumination);
        imply(controller::alpha, {node.mesh.alpha});
    } else if (node.type == NodeType::light) {
        imply_vector(controller::light_colour, node.light.colour);
        imply(controller::light_radius, {node.light.radius});
        imply(controller::light_multiplier, {node.light.multiplier});
    }
    all.insert(all.end(), node.controllers.begin(), node.controllers.end());
    return all;
}

void write_controllers(Output& content, Node& node, const std::vector<ControllerDesc>& controllers, bool in_animation) {
    std::vector<ControllerKey> records;
    std::vector<std::uint32_t> words;
    for (const ControllerDesc& keys : controllers) {
        if (keys.times.empty() && keys.values.empty() && !keys.columns) continue;
        if (words.size() + keys.times.size() > 0xFFFF)
            refuse("its controllers have more keys than 16-bit indices reach", ErrorCode::limit_exceeded);
        ControllerKey& record = records.emplace_back();
        record.id = keys.id;
        record.base_field = base_field(keys, in_animation);
        record.columns = column_byte(keys);
        record.rows = static_cast<std::uint16_t>(keys.times.size());
        record.first_time = static_cast<std::uint16_t>(words.size());
        for (const float time : keys.times)
            words.push_back(std::bit_cast<std::uint32_t>(time));
        record.first_value = static_cast<std::uint16_t>(words.size());
        for (std::size_t i = 0; i < keys.values.size(); i += keys.packed ? 4 : 1)
            words.push_back(keys.packed ? pack_quaternion(std::span{keys.values}.subspan(i).first<4>())
                                        : std::bit_cast<std::uint32_t>(keys.values[i]));
    }
    content.fill(node.controller_keys, records);
    content.fill(node.controller_data, words);
}

void write_light(Output& content, std::uint32_t offset, const LightDesc& light) {
    LightNode record{};
    record.flare_radius = light.flare_radius;
    content.fill(record.flare_sizes, light.flare_sizes);
    content.fill(record.flare_positions, light.flare_positions);
    content.fill(record.flare_colour_shifts, light.flare_colour_shifts);
    content.fill_texts(record.flare_textures, light.flare_textures);
    record.priority = light.priority;
    record.ambient_only = light.ambient_only;
    record.dynamic_type = light.dynamic_type;
    record.affects_dynamic = light.affects_dynamic;
    record.shadow = light.shadow;
    record.generate_flare = light.generate_flare;
    record.fading = light.fading;
    content.put(offset, record);
}

void write_emitter(Context& context, std::uint32_t offset, const EmitterDesc& emitter) {
    EmitterNode record{};
    record.dead_space = emitter.dead_space;
    record.blast_radius = emitter.blast_radius;
    record.blast_length = emitter.blast_length;
    record.branch_count = emitter.branch_count;
    record.control_point_smoothing = emitter.control_point_smoothing;
    record.grid_x = emitter.grid_x;
    record.grid_y = emitter.grid_y;
    record.spawn_type = emitter.spawn_type;
    context.set_text(record.update, "update mode", emitter.update);
    context.set_text(record.render, "render mode", emitter.render);
    context.set_text(record.blend, "blend mode", emitter.blend);
    context.set_text(record.texture, "texture name", emitter.texture);
    // A resource name may have 16 characters, and then fills this field.
    check_length("chunk name", emitter.chunk_model, sizeof record.chunk_model + 1);
    record.chunk_model.set(emitter.chunk_model);
    record.two_sided = emitter.two_sided;
    record.loop = emitter.loop;
    record.render_order = emitter.render_order;
    record.frame_blending = emitter.frame_blending;
    context.set_text(record.depth_texture, "texture name",
                     emitter.depth_texture.empty() ? "NULL" : emitter.depth_texture);
    record.flags = emitter.flags;
    context.content.put(offset, record);
}

void write_reference(Context& context, std::uint32_t offset, const ReferenceDesc& reference) {
    ReferenceNode record{};
    context.set_text(record.model, "model name", reference.model);
    record.reattachable = reference.reattachable;
    context.content.put(offset, record);
}

}  // namespace mdlrt::odyssey::writer
