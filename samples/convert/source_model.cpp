#include "convert/source_model.hpp"

#include "convert/source_builder.hpp"

#include <numeric>

namespace mdlrt::convert {
namespace {

using namespace source;

void write_second_header(FileBuilder& file, Header& header, const SourceModel& model) {
    SecondHeader& second = file.fill(header.second, 1).front();
    if (model.name.size() >= sizeof header.short_name) file.text(second.name, model.name);
    file.each(second.flex_drivers, model.flex_drivers, [&](BoneFlexDriver& driver, const FlexDriverDesc& from) {
        driver.bone = from.bone;
        FlexDriverControl& control = file.fill(driver.controls, 1).front();
        control.component = from.component;
        control.controller = from.controller;
        control.min = from.min;
        control.max = from.max;
    });
}

void write_materials(FileBuilder& file, Header& header, const SourceModel& model) {
    file.each(header.materials, model.materials,
              [&](MaterialName& material, const std::string& name) { file.text(material.name, name); });
    file.each(header.material_folders, model.material_folders,
              [&](I32& offset, const std::string& name) { file.text_from_start(offset, name); });

    std::vector<int> cells(model.skins.empty() ? model.materials.size() : 0);
    std::iota(cells.begin(), cells.end(), 0);
    for (const std::vector<int>& family : model.skins)
        cells.insert(cells.end(), family.begin(), family.end());
    header.skin_count = std::max(static_cast<std::int32_t>(model.skins.size()), 1);
    header.skin_columns = static_cast<std::int32_t>(cells.size()) / header.skin_count;
    file.each(header.skin_table, cells, [](I16& cell, int material) { cell = static_cast<std::int16_t>(material); });
}

void write_faces(FileBuilder& file, Header& header, const SourceModel& model) {
    file.each(header.flex_weights, model.flex_weights,
              [&](Name& weight, const std::string& name) { file.text(weight.name, name); });
    file.each(header.flex_controllers, model.flex_controllers, [&](FlexController& controller, const auto& from) {
        file.text(controller.name, from.name);
        controller.unused_global_number = -1;
        controller.min = from.min;
        controller.max = from.max;
    });
    file.each(header.flex_rules, model.flex_rules, [&](FlexRule& rule, const FlexRuleDesc& program) {
        rule.weight = program.weight;
        file.each(rule.ops, program.ops, [](FlexOp& op, const FlexRuleDesc::Op& from) {
            op.code = from.code;
            op.operand = from.code == FlexOpcode::constant ? std::bit_cast<std::int32_t>(from.operand)
                                                           : static_cast<std::int32_t>(from.operand);
        });
    });
    file.each(header.mouths, model.mouths, [](Mouth& mouth, const MouthDesc& from) {
        mouth.bone = from.bone;
        mouth.inwards = from.inwards;
        mouth.weight = from.weight;
    });
    header.flex_scale = model.flex_scale;
    if (model.flex_scale != 0)
        header.flags = header.flags | header_flag::flexes_converted | header_flag::has_flex_scale;
}

}  // namespace

SourceFiles write_source(const SourceModel& model) {
    FileBuilder file;
    Header& header = file.add<Header>(1).front();
    header.id.set("IDST");
    header.version = model.version;
    header.checksum = model.checksum;
    header.short_name.set(std::string_view{model.name}.substr(0, sizeof header.short_name - 1));
    header.flags = model.flags | (model.lods.back().switch_point < 0 ? header_flag::has_shadow_lod : 0);
    header.hull_min = model.hull_min;
    header.hull_max = model.hull_max;
    header.illumination_position = (model.hull_min + model.hull_max) / 2.0F;
    header.mass = model.mass;
    header.contents = model.contents;
    header.allowed_root_lods = static_cast<U8>(model.allowed_root_lods);
    file.text(header.surface_property, model.surface_property);
    file.text(header.key_values, model.key_values);
    if (model.second_header) write_second_header(file, header, model);
    write_skeleton(file, header, model);
    write_body_parts(file, header, model);
    write_materials(file, header, model);
    write_faces(file, header, model);

    SourceFiles files;
    files.ani = write_animations(file, header, model);
    files.mdl = file.finish();
    reinterpret_cast<Header*>(files.mdl.data())->length = static_cast<std::int32_t>(files.mdl.size());
    if (!model.body_parts.empty()) {
        files.vvd = write_vvd(model);
        files.vtx = write_vtx(model);
    }
    return files;
}

Bytes write_vtf(int width, int height, std::span<const std::uint8_t> rgba, bool clamped) {
    struct VtfHeader {
        Chars<4> id;
        U32 major, minor, size;
        U16 width, height;
        U32 flags;
        U16 frames;
        U8 unused_colours[26];
        I32 format;  ///< 0 is RGBA.
        U8 levels;
        I32 thumbnail_format;
        U8 thumbnail_size[2];
        U16 depth;
        U8 padding[15];
    };
    static_assert(sizeof(VtfHeader) == 80);
    constexpr std::uint32_t clamp_both_ways = 0x4 | 0x8, has_alpha = 0x2000;

    FileBuilder file;
    VtfHeader& header = file.add<VtfHeader>(1).front();
    header.id.set("VTF");
    header.major = 7;
    header.minor = 2;
    header.size = sizeof header;
    header.width = static_cast<std::uint16_t>(width);
    header.height = static_cast<std::uint16_t>(height);
    header.flags = has_alpha | (clamped ? clamp_both_ways : 0);
    header.frames = header.depth = 1;
    header.levels = 1;
    header.thumbnail_format = -1;
    std::copy(rgba.begin(), rgba.end(), file.add<std::uint8_t>(rgba.size()).begin());
    return file.finish();
}

}  // namespace mdlrt::convert
