#include "convert/source_builder.hpp"
#include "convert/source_tracks.hpp"

#include <glm/gtc/quaternion.hpp>

namespace mdlrt::convert {
namespace {

using namespace source;

/// One value stands for every frame that is left; a longer list is written as it is.
int sample_count(const TrackDesc& track, int frames_left) {
    const auto listed = static_cast<int>(std::max(track.positions.size(), track.angles.size()));
    return listed > 1 ? listed : std::max(frames_left, 1);
}

void write_rule(FileBuilder& file, IkRule& rule, const IkRuleDesc& from, int frames) {
    rule.type = from.type;
    rule.chain = from.chain;
    rule.bone = from.bone;
    rule.slot = from.slot;
    rule.height = from.height;
    rule.radius = from.radius;
    rule.floor = from.floor;
    rule.contact = from.contact;
    rule.position = from.placement.position;
    rule.rotation.set(from.placement.rotation);
    rule.first_frame = from.first_frame;
    set(rule.envelope, from.envelope);
    file.text(rule.attachment, from.attachment);
    if (from.errors.positions.empty() && from.errors.angles.empty()) return;

    const int samples = sample_count(from.errors, frames - from.first_frame);
    if (from.packed) return file.point(rule.packed_errors, file.add(pack_transforms(from.errors, samples)));
    int frame = 0;
    for (TransformSample& sample : file.fill(rule.errors, samples)) {
        sample.position = value_at(from.errors.positions, frame);
        sample.rotation.set(glm::quat{value_at(from.errors.angles, frame++)});
    }
}

void write_hierarchy(FileBuilder& file, LocalHierarchy& record, const LocalHierarchyDesc& from, int frames) {
    record.bone = from.track.bone;
    record.new_parent = from.new_parent;
    record.first_frame = from.first_frame;
    set(record.envelope, from.envelope);
    const int samples = sample_count(from.track, frames - from.first_frame);
    file.point(record.transforms, file.add(pack_transforms(from.track, samples)));
}

void write_movement(Movement& movement, const MovementDesc& from) {
    movement.end_frame = from.end_frame;
    movement.motion_flags = from.flags;
    movement.start_speed = from.start_speed;
    movement.end_speed = from.end_speed;
    movement.angle = from.angle;
    movement.direction = from.direction;
    movement.position = from.position;
}

class AnimationWriter {
public:
    AnimationWriter(FileBuilder& mdl, const SourceModel& model) : mdl_(mdl), model_(model) {}

    void write(Animation& animation, const AnimationDesc& from) {
        animation.header_offset = -mdl_.offset_of(&animation);
        mdl_.text(animation.name, from.name);
        animation.fps = from.fps;
        animation.flags = from.flags;
        animation.frame_count = from.frames;
        mdl_.each(animation.movements, from.movements, write_movement);
        animation.data.block = from.block;
        if (from.section_frames > 0)
            write_sections(animation, from);
        else
            store(animation.data, animation, from, {0, from.frames});
        write_extras(animation, from);
    }

    Bytes finish(Header& header) {
        if (blocks_.empty()) return {};
        FileBuilder ani;
        Header& start = ani.add<Header>(1).front();
        start.id.set("IDAG");
        start.version = model_.version;
        const auto table = mdl_.fill(header.animation_blocks, blocks_.rbegin()->first + 1);
        for (auto& [number, block] : blocks_) {
            const Bytes bytes = block.finish();
            table[number].start = ani.offset_of(ani.add(bytes));
            table[number].end = table[number].start + static_cast<std::int32_t>(bytes.size());
        }
        start.length = ani.offset_of(ani.add_bytes(0));
        mdl_.text(header.animation_file, "models/" + model_.name.substr(0, model_.name.rfind(".mdl")) + ".ani");
        return ani.finish();
    }

private:
    FileBuilder& file_of(int block) { return block > 0 ? blocks_[block] : mdl_; }

    std::int32_t locate(int block, const Animation& animation, const void* data) {
        return block > 0 ? blocks_[block].offset_of(data) : mdl_.distance(&animation, data);
    }

    void store(Location& location, const Animation& animation, const AnimationDesc& from, Frames frames) {
        const std::byte* const data = file_of(location.block).add(pack_animation(from, model_.bones, frames));
        location.offset = locate(location.block, animation, data);
    }

    void write_sections(Animation& animation, const AnimationDesc& from) {
        animation.section_frames = from.section_frames;
        const auto sections = mdl_.fill(animation.section_table, from.frames / from.section_frames + 2);
        for (std::size_t number = 0; number < sections.size(); ++number) {
            const int first = std::min(static_cast<int>(number) * from.section_frames, from.frames - 1);
            sections[number].block = number < from.section_blocks.size() ? from.section_blocks[number] : from.block;
            store(sections[number], animation, from, {first, std::min(from.section_frames + 1, from.frames - first)});
        }
        if (sections.front().block == from.block) animation.data.offset = sections.front().offset;
    }

    void write_extras(Animation& animation, const AnimationDesc& from) {
        if (from.ik_rules.empty() && from.local_hierarchy.empty()) return;
        FileBuilder& file = file_of(from.block);
        file.add_bytes(4);  // An offset of 0 would mean none.
        const auto rules = file.add<IkRule>(from.ik_rules.size());
        animation.ik_rule_count = static_cast<std::int32_t>(rules.size());
        (from.block > 0 ? animation.block_ik_rules_offset : animation.ik_rules_offset) =
            locate(from.block, animation, rules.data());
        for (std::size_t number = 0; number < rules.size(); ++number)
            write_rule(file, rules[number], from.ik_rules[number], from.frames);

        const auto records = file.add<LocalHierarchy>(from.local_hierarchy.size());
        animation.local_hierarchy_count = static_cast<std::int32_t>(records.size());
        animation.local_hierarchy_offset = locate(from.block, animation, records.data());
        for (std::size_t number = 0; number < records.size(); ++number)
            write_hierarchy(file, records[number], from.local_hierarchy[number], from.frames);
    }

    FileBuilder& mdl_;
    const SourceModel& model_;
    std::map<int, FileBuilder> blocks_;
};

void write_blend(FileBuilder& file, Sequence& sequence, const SequenceDesc& from) {
    const bool keyed = !from.across.keys.empty() || !from.down.keys.empty();
    std::vector<float> keys;
    for (const int number : {0, 1}) {
        const BlendAxisDesc& axis = number == 0 ? from.across : from.down;
        sequence.grid_size[number] = from.animations.empty() ? 0 : axis.size;
        sequence.parameters[number] = axis.parameter;
        sequence.parameter_start[number] = axis.start;
        sequence.parameter_end[number] = axis.end;
        for (std::size_t key = 0; keyed && key < static_cast<std::size_t>(axis.size); ++key)
            keys.push_back(key < axis.keys.size() ? axis.keys[key] : 0);
    }
    sequence.unused_blend_count = static_cast<std::int32_t>(from.animations.size());
    file.each(sequence.animation_grid, from.animations,
              [](I16& cell, int number) { cell = static_cast<std::int16_t>(number); });
    file.each(sequence.pose_key_list, keys, [](F32& key, float value) { key = value; });
}

void write_event(FileBuilder& file, Event& event, const EventDesc& from) {
    event.cycle = from.cycle;
    event.number = from.number;
    event.type = from.name.empty() ? 0 : Event::named;
    event.options.set(from.options);
    file.text(event.name, from.name);
}

void write_layer(AutoLayer& layer, const LayerDesc& from) {
    layer.sequence = static_cast<std::int16_t>(from.sequence);
    layer.parameter = static_cast<std::int16_t>(from.parameter);
    layer.flags = from.flags;
    set(layer.envelope, from.envelope);
}

void write_sequence(FileBuilder& file, Sequence& sequence, const SequenceDesc& from, const SourceModel& model) {
    sequence.header_offset = -file.offset_of(&sequence);
    file.text(sequence.name, from.name);
    file.text(sequence.activity, from.activity);
    file.text(sequence.key_values, from.key_values);
    sequence.flags = from.flags;
    sequence.activity_weight = from.activity_weight;
    sequence.min = from.min;
    sequence.max = from.max;
    sequence.fade_in = from.fade_in;
    sequence.fade_out = from.fade_out;
    sequence.entry_node = from.entry_node;
    sequence.exit_node = from.exit_node;
    sequence.node_flags = from.reversible ? 1 : 0;
    sequence.cycle_parameter = from.cycle_parameter;
    if (!from.animations.empty() && static_cast<std::size_t>(from.animations[0]) < model.animations.size())
        sequence.ik_rule_count = static_cast<std::int32_t>(model.animations[from.animations[0]].ik_rules.size());
    write_blend(file, sequence, from);

    std::vector<float> weights = from.weights;
    weights.resize(model.bones.size(), 1);
    file.each(sequence.weight_list, weights, [](F32& weight, float value) { weight = value; });
    file.each(sequence.events, from.events, [&](Event& event, const auto& each) { write_event(file, event, each); });
    file.each(sequence.layers, from.layers, write_layer);
    file.each(sequence.ik_locks, from.ik_locks, write_lock);
    sequence.modifier_count = static_cast<std::int32_t>(from.activity_modifiers.size());
    file.each(sequence.modifier_list, from.activity_modifiers,
              [&](Name& modifier, const std::string& name) { file.text(modifier.name, name); });
}

}  // namespace

Bytes write_animations(FileBuilder& file, Header& header, const SourceModel& model) {
    AnimationWriter writer{file, model};
    file.each(header.animations, model.animations,
              [&](Animation& animation, const auto& from) { writer.write(animation, from); });
    file.each(header.sequences, model.sequences,
              [&](Sequence& sequence, const auto& from) { write_sequence(file, sequence, from, model); });
    file.each(header.pose_parameters, model.parameters, [&](PoseParameter& parameter, const auto& from) {
        file.text(parameter.name, from.name);
        parameter.start = from.start;
        parameter.end = from.end;
        parameter.loop = from.loop;
    });
    file.each(header.includes, model.includes,
              [&](Include& include, const auto& name) { file.text(include.name, name); });

    header.node_count = static_cast<std::int32_t>(model.nodes.size());
    file.each(header.node_names, model.nodes,
              [&](I32& offset, const auto& name) { file.text_from_start(offset, name); });
    const auto table = file.fill(header.transition_table, model.nodes.size() * model.nodes.size());
    std::copy_n(model.transitions.begin(), std::min(model.transitions.size(), table.size()), table.begin());
    return writer.finish(header);
}

}  // namespace mdlrt::convert
