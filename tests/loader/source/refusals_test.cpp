#include "loading.hpp"

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::source;
using namespace mdlrt::test;
using convert::write_source;

namespace {

/// A fresh set of files, and some of their records.
struct Damage {
    convert::SourceFiles files = write_source(every_source_record());
    Header& mdl = header_of<Header>(files.mdl);
    vvd::Header& vvd = header_of<vvd::Header>(files.vvd);
    vtx::Header& vtx = header_of<vtx::Header>(files.vtx);
    Sequence& sequence = edit(mdl.sequences()[1]);
    Submodel& model = edit(mdl.body_parts()[1].models()[0]);
    Mesh& mesh = edit(model.meshes()[0]);
    vtx::Lod& lod = edit(vtx.body_parts()[1].models()[0].lods()[0]);
    vtx::StripGroup& group = edit(lod.meshes()[0].groups(0)[0]);

    /// Sets one field, requires a refusal that names `field`, and restores it.
    template <class Field>
    Error set(const Field& target, int value, ErrorCode code, const char* field) {
        INFO(field);
        const Field saved = target;
        std::memcpy(static_cast<void*>(&edit(target)), &value, sizeof target);  // The low bytes come first.
        Error error = refusal(load(files));
        edit(target) = saved;
        CHECK(error.code == code);
        CHECK(error.field == field);
        CHECK(error.offset.has_value());
        return error;
    }
};

}  // namespace

TEST_CASE_METHOD(Damage, "A link that leaves a Source model is refused") {
    const int far = GENERATE(1 << 20, -(1 << 20), INT32_MAX, INT32_MIN);
    const auto leaves = [&](const auto& link, const char* field) {
        set(link.offset, far, ErrorCode::out_of_bounds, field);
    };
    leaves(mdl.bones, "header.bones");
    leaves(mdl.bones()[0].name, "bone.name");
    leaves(mdl.bones()[3].procedure_record, "bone.procedure_record");
    leaves(mdl.bones()[4].procedural<QuatInterpBone>()->triggers, "quat_interp.triggers");
    leaves(mdl.hitbox_sets()[0].hitboxes, "hitbox_set.hitboxes");
    leaves(mdl.ik_chains()[0].links, "ik_chain.links");
    leaves(mdl.animations()[0].movements, "animation.movements");
    leaves(mdl.animations()[1].section_table, "animation.sections");
    leaves(mdl.animation_blocks, "header.animation_blocks");
    leaves(mdl.sequences()[0].events, "sequence.events");
    leaves(sequence.animation_grid, "sequence.animations");
    leaves(sequence.weight_list, "sequence.weights");
    leaves(sequence.pose_key_list, "sequence.pose_keys");
    leaves(mdl.includes()[0].name, "include.name");
    leaves(mdl.key_values.start, "header.key_values");
    leaves(mdl.skin_table, "header.skin_table");
    leaves(mdl.flex_rules()[0].ops, "flex_rule.ops");
    leaves(mdl.second, "header.second");
    leaves(mdl.second()->linear_bones, "header2.linear_bones");
    leaves(mesh.flexes()[0].delta_table, "flex.deltas");
    leaves(vvd.vertices, "header.vertices");
    leaves(vvd.tangents, "header.tangents");
    leaves(vvd.fixups, "header.fixups");
    leaves(vtx.replacement_lists, "header.replacement_lists");
    leaves(lod.meshes, "lod.meshes");
    leaves(group.indices, "strip_group.indices");
    leaves(group.strips, "strip_group.strips");
    set(mdl.material_folders()[0], far, ErrorCode::out_of_bounds, "header.material_folders");
}

TEST_CASE_METHOD(Damage, "The first number past each table is refused") {
    const auto past = [&](const auto& number, int end, const char* field) {
        set(number, end, ErrorCode::bad_index, field);
    };
    past(mdl.bones()[2].parent, 2, "bone.parent");
    past(mdl.bones()[2].parent, -2, "bone.parent");
    past(mdl.bones()[3].procedural<AxisInterpBone>()->axis, 3, "axis_interp.axis");
    past(mdl.bones()[4].procedural<QuatInterpBone>()->control, 8, "quat_interp.control");
    past(mdl.bones()[5].procedural<AimAtBone>()->target, 1, "aim_at.target");
    past(mdl.bones()[7].procedural<TwistBone>()->targets()[0].bone, 8, "twist.target");
    past(mdl.bone_controllers()[0].bone, 8, "bone_controller.bone");
    past(mdl.attachments()[0].bone, 8, "attachment.bone");
    past(mdl.hitbox_sets()[0].hitboxes()[0].bone, 8, "hitbox.bone");
    past(mdl.ik_chains()[0].links()[2].bone, 8, "ik_link.bone");
    past(sequence.layers()[0].sequence, 2, "layer.sequence");
    past(sequence.exit_node, 3, "sequence.exit_node");
    past(mdl.transitions()[3], 3, "header.transitions");
    past(mdl.skin(1)[1], 2, "header.skin_table");
    past(mdl.flex_rules()[0].weight, 2, "flex_rule.weight");
    past(mdl.flex_drivers()[0].controls()[0].controller, 1, "flex_driver.controller");
    past(mdl.mouths()[0].bone, 8, "mouth.bone");
    past(model.eyeballs()[0].bone, 8, "eyeball.bone");
    past(mesh.skin_column, 2, "mesh.skin_column");
    past(mesh.first_vertex, 7, "mesh.vertices");
    past(mesh.flexes()[1].paired_weight, 2, "flex.paired_weight");
    past(vvd.fixups()[0].first_vertex, 15, "fixup");
    past(vvd.vertices()[5].bones[0], 8, "vertex.bones");
    past(vvd.vertices()[17].bone_count, 4, "vertex.bones");
    past(group.vertices()[0].mesh_vertex, 8, "strip_group.vertex");
    past(group.indices()[17], 8, "strip_group.index");
    past(group.strips(0)[0].first_index, 1, "strip.indices");
}

TEST_CASE_METHOD(Damage, "An error names the file and the field's offset") {
    CHECK(to_string(set(mdl.bones.offset, 100, ErrorCode::overlap, "header.bones")) ==
          "fixture.mdl: header.bones at 0x9c: 8 x 216 bytes at 0x64 overlap the header");
    CHECK(set(vvd.checksum, 1, ErrorCode::mismatch, "header.checksum").file == "fixture.vvd");
    CHECK(set(vtx.checksum, 1, ErrorCode::mismatch, "header.checksum").file == "fixture.vtx");
    set(vvd.version, 5, ErrorCode::unsupported, "header.version");
    set(vtx.version, 6, ErrorCode::unsupported, "header.version");
    set(mdl.attachments.count, -1, ErrorCode::malformed, "header.attachments");
    set(mdl.length, mdl.length + 1, ErrorCode::truncated, "header.length");
    set(model.vertex_bytes, 5 * sizeof(Vertex), ErrorCode::mismatch, "model.vertices");
    set(lod.meshes.count, 1, ErrorCode::mismatch, "lod.meshes");
    set(vvd.fixups()[0].count, 5, ErrorCode::malformed, "header.fixups");
    set(sequence.grid_size[1], INT32_MAX, ErrorCode::out_of_bounds, "sequence.animations");
    must(load(files));
}

TEST_CASE("Input past a limit is refused, and leaves the arena as it was") {
    auto model = one_square();
    LoadOptions options;
    SECTION("file_bytes") {
        options.limits.file_bytes = write_source(model).mdl.size();
    }
    SECTION("max_bones") {
        model.bones.resize(max_bones + 1);
    }
    SECTION("max_name_length") {
        model.bones[0].name.assign(max_name_length + 1, 'x');
    }
    const auto files = write_source(model);
    const Arena arena = must(Arena::create());
    CHECK(refusal(Image::load(arena, "fixture", files.mdl, files.vvd, files.vtx, options)).code ==
          ErrorCode::limit_exceeded);
    CHECK(arena.bytes_in_use() == 0);
}

TEST_CASE("Records may share a table, but not so as to multiply the work") {
    auto model = one_square();
    model.flex_weights = {"any"};
    const std::size_t rules = GENERATE(3, 300);
    model.flex_rules.resize(rules);
    model.flex_rules[0].ops.resize(1000);
    auto files = write_source(model);
    const auto records = header_of<Header>(files.mdl).flex_rules();
    for (std::size_t number = 1; number < rules; ++number) {
        edit(records[number]).ops.count = 1000;
        edit(records[number]).ops.offset = records[0].ops.offset - static_cast<std::int32_t>(number * sizeof(FlexRule));
    }
    if (rules == 3)
        CHECK(must(load(files)).header().flex_rules()[2].ops().size() == 1000);
    else
        CHECK(refusal(load(files)).code == ErrorCode::limit_exceeded);
}
