// One walk over every table of an .mdl. It proves each offset, count and index that later code follows unchecked.
#include "source/mdl.hpp"

#include "source/file_checker.hpp"

#include <fmt/format.h>

namespace mdlrt::source {
namespace {

class MdlChecker : FileChecker {
public:
    MdlChecker(std::string_view origin, std::span<const std::byte> mdl, std::optional<std::size_t> vertices)
        : FileChecker(origin, mdl, sizeof(Header)), header_(*at_offset<Header>(mdl.data(), 0)), vertices_(vertices),
          vertex_uses_(sharing_allowance * vertices.value_or(0)) {}

    void run() {
        check_bones();
        check_bone_users();
        check_clips();
        check_transitions();
        check_materials();
        check_faces();
        check_body_parts();
        if (header_.second) check_second_header(array(header_.second, 1, "header.second").front());
        text(header_.surface_property, "header.surface_property");
        text(header_.key_values, "header.key_values");
    }

private:
    void bone(const I32& number, const char* field) const { index(number, header_.bones.size(), field); }
    void flex_weight(const I32& number, const char* field) const { index(number, header_.flex_weights.size(), field); }

    /// For a table in which only the names need checking.
    template <class T, int At>
    void named_table(const Table<T, At>& link, const char* field) {
        for (const T& record : table(link, field))
            text(record.name, field);
    }

    void check_bones() {
        const auto bones = table(header_.bones, "header.bones");
        if (bones.size() > max_bones) {
            refuse(ErrorCode::limit_exceeded, &header_.bones, "header.bones",
                   fmt::format("{} bones is past the max_bones of {}", bones.size(), max_bones));
        }
        for (std::size_t number = 0; number < bones.size(); ++number) {
            text(bones[number].name, "bone.name");
            text(bones[number].surface_property, "bone.surface_property");
            index(bones[number].parent, number, "bone.parent", -1);
            if (bones[number].procedure_record) check_procedure(bones[number]);
        }
    }

    template <class Record>
    const Record& procedure(const Bone& owner) const {
        optional(owner.procedure_record, sizeof(Record), "bone.procedure_record");
        return *reinterpret_cast<const Record*>(owner.procedure_record());
    }

    void check_procedure(const Bone& owner) {
        switch (owner.procedure) {
        case Procedure::axis_interp: return check(procedure<AxisInterpBone>(owner));
        case Procedure::quat_interp: return check(procedure<QuatInterpBone>(owner));
        case Procedure::aim_at_bone: return check(procedure<AimAtBone>(owner), header_.bones.size());
        case Procedure::aim_at_attachment: return check(procedure<AimAtBone>(owner), header_.attachments.size());
        case Procedure::twist_master: return check(procedure<TwistBone>(owner));
        case Procedure::jiggle:
            if ((procedure<JiggleBone>(owner).flags & jiggle_flag::boing) != 0)
                optional(owner.procedure_record, sizeof(JiggleBone) + sizeof(Boing), "jiggle.boing");
            return;
        default: return;
        }
    }

    void check(const AxisInterpBone& record) const {
        bone(record.control, "axis_interp.control");
        index(record.axis, 3, "axis_interp.axis");
    }

    void check(const QuatInterpBone& record) {
        bone(record.control, "quat_interp.control");
        table(record.triggers, "quat_interp.triggers");
    }

    void check(const AimAtBone& record, std::size_t targets) const {
        bone(record.parent, "aim_at.parent");
        index(record.target, targets, "aim_at.target");
    }

    void check(const TwistBone& record) {
        bone(record.parent, "twist.parent");
        bone(record.child, "twist.child");
        for (const TwistTarget& target : table(record.targets, "twist.targets"))
            bone(target.bone, "twist.target");
    }

    void check_bone_users() {
        for (const BoneController& controller : table(header_.bone_controllers, "header.bone_controllers"))
            bone(controller.bone, "bone_controller.bone");
        for (const Attachment& attachment : table(header_.attachments, "header.attachments")) {
            text(attachment.name, "attachment.name");
            bone(attachment.bone, "attachment.bone");
        }
        for (const HitboxSet& set : table(header_.hitbox_sets, "header.hitbox_sets")) {
            text(set.name, "hitbox_set.name");
            for (const Hitbox& hitbox : table(set.hitboxes, "hitbox_set.hitboxes")) {
                text(hitbox.name, "hitbox.name");
                bone(hitbox.bone, "hitbox.bone");
            }
        }
        for (const IkChain& chain : table(header_.ik_chains, "header.ik_chains")) {
            text(chain.name, "ik_chain.name");
            for (const IkLink& link : table(chain.links, "ik_chain.links"))
                bone(link.bone, "ik_link.bone");
        }
        table(header_.autoplay_locks, "header.autoplay_locks");
    }

    void check_clips() {
        for (const Animation& animation : table(header_.animations, "header.animations"))
            check(animation);
        for (const Sequence& sequence : table(header_.sequences, "header.sequences"))
            check(sequence);
        named_table(header_.pose_parameters, "header.pose_parameters");
        for (const Include& include : table(header_.includes, "header.includes")) {
            text(include.label, "include.label");
            text(include.name, "include.name");
        }
        text(header_.animation_file, "header.animation_file");
        table(header_.animation_blocks, "header.animation_blocks");
    }

    void check(const Animation& animation) {
        text(animation.name, "animation.name");
        table(animation.movements, "animation.movements");
        const std::uint64_t frames = count(animation.frame_count, "animation.frame_count");
        if (const std::uint64_t section_frames = count(animation.section_frames, "animation.section_frames"))
            array(animation.section_table, frames / section_frames + 2, "animation.sections");
    }

    void check(const Sequence& sequence) {
        text(sequence.name, "sequence.name");
        text(sequence.activity, "sequence.activity");
        text(sequence.key_values, "sequence.key_values");
        named_table(sequence.events, "sequence.events");
        const std::uint64_t across = count(sequence.grid_size[0], "sequence.grid_size");
        const std::uint64_t down = count(sequence.grid_size[1], "sequence.grid_size");
        array(sequence.animation_grid, across * down, "sequence.animations");
        if (sequence.pose_key_list) array(sequence.pose_key_list, across + down, "sequence.pose_keys");
        optional(sequence.weight_list, header_.bones.size(), "sequence.weights");
        table(sequence.ik_locks, "sequence.ik_locks");
        for (const AutoLayer& layer : table(sequence.layers, "sequence.layers"))
            index(layer.sequence, header_.sequences.size(), "layer.sequence");
        const std::uint64_t nodes = count(header_.node_count, "header.node_count");
        index(sequence.entry_node, nodes + 1, "sequence.entry_node");
        index(sequence.exit_node, nodes + 1, "sequence.exit_node");
        const std::uint64_t modifiers = count(sequence.modifier_count, "sequence.activity_modifiers");
        for (const Name& modifier : array(sequence.modifier_list, modifiers, "sequence.activity_modifiers"))
            text(modifier.name, "sequence.activity_modifiers");
    }

    void check_transitions() {
        const std::uint64_t nodes = count(header_.node_count, "header.node_count");
        for (const U8& next : array(header_.transition_table, nodes * nodes, "header.transitions"))
            index(next, nodes + 1, "header.transitions");
        for (const I32& name : array(header_.node_names, nodes, "header.node_names"))
            text_from_start(name, "header.node_names");
    }

    void check_materials() {
        named_table(header_.materials, "header.materials");
        for (const I32& folder : table(header_.material_folders, "header.material_folders"))
            text_from_start(folder, "header.material_folders");
        const std::uint64_t cells =
            count(header_.skin_columns, "header.skin_columns") * count(header_.skin_count, "header.skin_count");
        for (const I16& material : array(header_.skin_table, cells, "header.skin_table"))
            index(material, header_.materials.size(), "header.skin_table");
    }

    void check_faces() {
        named_table(header_.flex_weights, "header.flex_weights");
        named_table(header_.flex_sliders, "header.flex_sliders");
        for (const FlexController& controller : table(header_.flex_controllers, "header.flex_controllers")) {
            text(controller.category, "flex_controller.category");
            text(controller.name, "flex_controller.name");
        }
        for (const FlexRule& rule : table(header_.flex_rules, "header.flex_rules")) {
            flex_weight(rule.weight, "flex_rule.weight");
            table(rule.ops, "flex_rule.ops");
        }
        for (const Mouth& mouth : table(header_.mouths, "header.mouths"))
            bone(mouth.bone, "mouth.bone");
    }

    void check_body_parts() {
        for (const BodyPart& part : table(header_.body_parts, "header.body_parts")) {
            text(part.name, "body_part.name");
            const std::uint64_t models = count(part.model_count, "body_part.models");
            for (const Submodel& model : array(part.model_list, models, "body_part.models"))
                check(model);
        }
    }

    void check(const Submodel& model) {
        const std::uint64_t vertices = count(model.vertex_count, "model.vertex_count");
        std::uint64_t mesh_vertices = 0;
        for (const Mesh& mesh : table(model.meshes, "model.meshes")) {
            index(mesh.skin_column, header_.skin_count > 0 ? header_.skin_columns.get() : 0, "mesh.skin_column");
            subrange(mesh.first_vertex, mesh.vertex_count, vertices, "mesh.vertices");
            mesh_vertices += static_cast<std::uint32_t>(mesh.vertex_count);
            for (const Flex& flex : table(mesh.flexes, "mesh.flexes")) {
                flex_weight(flex.weight, "flex.weight");
                flex_weight(flex.paired_weight, "flex.paired_weight");
                table(flex.delta_table, flex.delta_size(), "flex.deltas");
            }
        }
        for (const Eyeball& eyeball : table(model.eyeballs, "model.eyeballs")) {
            text(eyeball.name, "eyeball.name");
            bone(eyeball.bone, "eyeball.bone");
        }
        if (vertices_ && vertices != 0) check_vertex_range(model, std::max(vertices, mesh_vertices));
    }

    void check_vertex_range(const Submodel& model, std::uint64_t uses) {
        const std::uint64_t end = count(model.vertex_bytes, "model.vertices") / sizeof(Vertex) + model.vertex_count;
        if (end > *vertices_) {
            refuse(ErrorCode::mismatch, &model.vertex_count, "model.vertices",
                   fmt::format("needs {} vertices, and the .vvd has {}", end, *vertices_));
        }
        if (!vertex_uses_.try_spend(uses)) {
            refuse(ErrorCode::limit_exceeded, &model.vertex_count, "model.vertices",
                   fmt::format("meshes use the .vvd's vertices more than {} times over", sharing_allowance));
        }
    }

    void check_second_header(const SecondHeader& second) {
        text(second.name, "header2.name");
        claim(&second.source_transform_count, second.source_transforms_offset,
              count(second.source_transform_count, "header2.source_transforms"), sizeof(SourceBoneTransform),
              "header2.source_transforms");
        for (const SourceBoneTransform& transform : header_.source_transforms())
            text(transform.name, "header2.source_transforms");
        for (const BoneFlexDriver& driver : table(second.flex_drivers, "header2.flex_drivers")) {
            bone(driver.bone, "flex_driver.bone");
            for (const FlexDriverControl& control : table(driver.controls, "flex_driver.controls")) {
                index(control.component, 3, "flex_driver.component");
                index(control.controller, header_.flex_controllers.size(), "flex_driver.controller");
            }
        }
        if (second.linear_bones) check(array(second.linear_bones, 1, "header2.linear_bones").front());
    }

    void check(const LinearBones& bones) const {
        const std::uint64_t length = count(bones.count, "linear_bones.count");
        const auto each = [&](const auto&... links) { (optional(links, length, "linear_bones"), ...); };
        each(bones.flags, bones.parents, bones.positions, bones.rotations, bones.eulers, bones.pose_to_bone,
             bones.position_scales, bones.rotation_scales, bones.alignments);
    }

    const Header& header_;
    std::optional<std::size_t> vertices_;
    detail::Budget vertex_uses_;
};

}  // namespace

void check_mdl(std::string_view origin, std::span<const std::byte> mdl, std::optional<std::size_t> vertices) {
    MdlChecker{origin, mdl, vertices}.run();
}

}  // namespace mdlrt::source
