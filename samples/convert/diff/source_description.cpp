#include "convert/diff/description.hpp"

#include <mdlrt/engine/source/model.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <set>

namespace mdlrt::diff {
namespace {

using namespace source;

/// The floats of a record, from one field to its end.
template <class Record>
Values floats_from(const Record& record, const void* field) {
    const auto* const first = static_cast<const F32*>(field);
    return values_of(std::span{first, reinterpret_cast<const F32*>(&record + 1)});
}

/// Key-values with their spacing made uniform.
std::string flat_text(const KeyValues& entry) {
    if (!entry.is_block) return fmt::format("{} {}; ", entry.key, entry.value);
    std::string text = entry.key + " { ";
    for (const KeyValues& child : entry.children)
        text += flat_text(child);
    return text + "} ";
}

std::string flat_text(std::string_view text) {
    const Result<KeyValues> parsed = parse_key_values(text);
    return parsed && !parsed->children.empty() ? flat_text(*parsed) : std::string{};
}

/// A material's or a model's name, whichever way its slashes lean.
std::string spelling(std::string_view name) {
    return normalise_name(name).value_or(std::string{name});
}

template <class Records, class Describe>
std::string joined(const Records& records, Describe describe) {
    std::string text;
    for (const auto& record : records)
        text += fmt::format("{}{}", text.empty() ? "" : ", ", describe(record));
    return text;
}

class SourceDescriber {
public:
    SourceDescriber(const source::Model& model, Description& description)
        : model_(model), header_(model.image().header()), description_(description) {
        for (const Bone& bone : header_.bones())
            bones_.emplace_back(bone.name());
    }

    void run() {
        describe_header();
        for (std::size_t bone = 0; bone < bones_.size(); ++bone)
            describe_bone(bone);
        describe_fittings();
        describe_meshes();
        describe_face();
        for (const Sequence& sequence : header_.sequences())
            describe_sequence(sequence);
        describe_collision();
    }

private:
    [[nodiscard]] std::string bone_name(int bone) const {
        return static_cast<std::size_t>(bone) < bones_.size() ? bones_[bone] : "";
    }

    /// For an index that loading has not checked.
    template <class Records>
    static std::string_view name_in(const Records& records, int index) {
        return static_cast<std::size_t>(index) < records.size() ? records[index].name() : "";
    }

    void describe_header() {
        Part& part = description_.add(Topic::model, "model", {});
        part.say("name", spelling(header_.name()));
        part.count("version", header_.version);
        part.say("flags", fmt::format("{:#x}", header_.flags & ~header_flag::flexes_converted));
        part.say("includes", joined(header_.includes(), [](const Include& each) { return spelling(each.name()); }));
        part.say("key-values", flat_text(header_.key_values()));
        part.measure("eye position", header_.eye_position, Measure::distance);
        part.measure("illumination position", header_.illumination_position, Measure::distance);
        part.list(Topic::model, "hull and view boxes",
                  values_of(std::array{header_.hull_min, header_.hull_max, header_.view_min, header_.view_max},
                            Measure::distance),
                  "corner");
        part.count("levels of detail", model_.lod_count()).topic = Topic::mesh;
        const auto parts = header_.index_file ? header_.index_file->body_parts() : std::span<const vtx::BodyPart>{};
        if (!parts.empty() && !parts.front().models().empty()) {
            part.say(Topic::mesh, "switch points",
                     joined(parts.front().models().front().lods(),
                            [](const vtx::Lod& lod) { return lod.switch_point.get(); }));
        }
        std::vector<std::string> folders;
        for (std::size_t folder = 0; folder < header_.material_folders.size(); ++folder)
            folders.push_back(spelling(header_.material_folder(folder)));
        part.say(Topic::material, "material folders", joined(folders, std::identity{}));
        part.count("skins", header_.skin_count).topic = Topic::material;
        part.say(Topic::collision, "surface property", header_.surface_property());
        part.say(Topic::collision, "contents", fmt::format("{:#x}", header_.contents.get()));
        part.measure("mass", header_.mass).topic = Topic::collision;
        describe_locks(header_.autoplay_locks(), Topic::controller, part);
    }

    void describe_bone(std::size_t index) {
        const Bone& bone = header_.bones()[index];
        Part& part = description_.add(Topic::node, "bone", bone.name());
        part.count("bone number", static_cast<std::int64_t>(index));
        part.say("parent", bone_name(bone.parent));
        part.measure("position", bone.position, Measure::distance);
        part.measure("orientation", bone.rotation.get(), Measure::rotation);
        part.say("bone flags", fmt::format("{:#x}", bone.flags.get()));
        part.say(Topic::collision, "bone's surface property", bone.surface_property());
        part.say(Topic::collision, "bone's contents", fmt::format("{:#x}", bone.contents.get()));
        part.count("procedure", static_cast<int>(bone.procedure.get())).topic = Topic::controller;
        if (const auto* const jiggle = bone.procedural<JiggleBone>()) {
            Fact& fact = part.list(Topic::controller, "jiggle", floats_from(*jiggle, &jiggle->length));
            fact.text = fmt::format("flags {:#x}", jiggle->flags.get());
            if (const Boing* const boing = jiggle->boing()) append(fact.values, floats_from(*boing, boing));
        } else if (const auto* const axis = bone.procedural<AxisInterpBone>()) {
            part.list(Topic::controller, "axis interpolation", floats_from(*axis, axis->positions)).text =
                fmt::format("axis {} of {}", axis->axis.get(), bone_name(axis->control));
        } else if (const auto* const helper = bone.procedural<QuatInterpBone>()) {
            Fact& fact = part.say(Topic::controller, "triggers", bone_name(helper->control));
            for (const QuatInterpTrigger& trigger : helper->triggers())
                append(fact.values, floats_from(trigger, &trigger));
        } else if (const auto* const aim = bone.procedural<AimAtBone>()) {
            part.list(Topic::controller, "aim", floats_from(*aim, &aim->aim)).text =
                bone.procedure == Procedure::aim_at_bone ? bone_name(aim->target)
                                                         : std::string{name_in(header_.attachments(), aim->target)};
        } else if (const auto* const twist = bone.procedural<TwistBone>()) {
            Fact& fact = part.say(Topic::controller, "twist",
                                  fmt::format("{} to {}", bone_name(twist->parent), bone_name(twist->child)));
            for (const TwistTarget& target : twist->targets())
                append(fact.values, floats_from(target, &target.weight));
        }
    }

    void append(Values& values, const Values& more) {
        description_.spend(more.list.size());
        values.list.insert(values.list.end(), more.list.begin(), more.list.end());
    }

    void describe_locks(std::span<const IkLock> locks, Topic topic, Part& part) {
        description_.spend(locks.size());
        Fact& fact = part.list(topic, "IK locks", {.width = 2}, "lock");
        fact.text = joined(locks, [](const IkLock& lock) { return fmt::format("chain {}", lock.chain.get()); });
        for (const IkLock& lock : locks)
            fact.values.list.push_back(widen(glm::vec2{lock.position_weight.get(), lock.local_rotation_weight.get()}));
    }

    void describe_fittings() {
        for (const Attachment& attachment : header_.attachments()) {
            Part& part = description_.add(Topic::node, "attachment", attachment.name());
            part.say("bone", bone_name(attachment.bone));
            part.say("attachment flags", fmt::format("{:#x}", attachment.flags.get()));
            part.list(Topic::node, "offset", floats_from(attachment.local, &attachment.local));
        }
        for (const PoseParameter& parameter : header_.pose_parameters()) {
            description_.add(Topic::controller, "pose parameter", parameter.name())
                .list(Topic::controller, "range", floats_from(parameter, &parameter.start));
        }
        for (const BoneController& controller : header_.bone_controllers()) {
            Part& part = description_.add(Topic::controller, "bone controller", bone_name(controller.bone));
            part.say("input and type", fmt::format("{}, {:#x}", controller.input.get(), controller.type.get()));
            part.measure("range", glm::vec2{controller.start.get(), controller.end.get()});
        }
        for (const IkChain& chain : header_.ik_chains()) {
            Fact& links = description_.add(Topic::controller, "IK chain", chain.name())
                              .say("links and knee directions",
                                   joined(chain.links(), [&](const IkLink& link) { return bone_name(link.bone); }));
            for (const IkLink& link : chain.links())
                append(links.values, floats_from(link.knee_direction, &link.knee_direction));
        }
        for (const HitboxSet& set : header_.hitbox_sets()) {
            for (const Hitbox& box : set.hitboxes()) {
                Part& part =
                    description_.add(Topic::collision, "hitbox", fmt::format("{}/{}", set.name(), bone_name(box.bone)));
                part.say("hitbox's name", box.name());
                part.count("hit group", box.group);
                part.list(Topic::collision, "extent", values_of(std::array{box.min, box.max}, Measure::distance),
                          "corner");
                part.measure("angles and radius", glm::vec4{box.angles(), box.radius()});
            }
        }
    }

    void describe_meshes() {
        const Result<std::vector<MaterialData>> materials = read_materials(model_);
        if (!materials) throw Error{materials.error()};
        for (std::size_t index = 0; index < model_.meshes().size(); ++index) {
            Result<MeshData> mesh = read_mesh(model_, index);
            if (!mesh) throw Error{mesh.error()};
            Part& part =
                description_.add(Topic::mesh, "mesh", fmt::format("{}/{}", mesh->body_group_name, mesh->body_choice));
            part.count("body group number", mesh->body_group);
            part.triangles.levels.resize(mesh->indices.size() / 3);
            std::unordered_map<std::string, Attribute*> worn;
            for (const Submesh& submesh : mesh->submeshes) {
                const std::string names =
                    joined(submesh.materials, [&](std::uint32_t each) { return spelling((*materials)[each].name); });
                const std::string key = fmt::format("[{}]", names);
                description_.spend(key.size());
                for (std::size_t corner = 0; corner < submesh.indices.count; corner += 3) {
                    const std::size_t triangle = (submesh.indices.first + corner) / 3;
                    part.triangles.levels[triangle] = submesh.lod;
                    mark(part.triangles, worn, {Topic::material, "materials", {}, true}, key, triangle);
                }
            }
            description_.add_mesh(part, std::move(*mesh), bones_);
        }
    }

    void describe_eyes_and_flexes(const Submodel& model, const std::string& name) {
        for (const Eyeball& eye : model.eyeballs()) {
            Part& part = description_.add(Topic::mesh, "eyeball", fmt::format("{}/{}", name, eye.name()));
            part.say("bone", bone_name(eye.bone));
            part.measure("centre", eye.centre, Measure::distance);
            part.measure("radius, spread and iris scale",
                         glm::vec3{eye.radius.get(), eye.spread.get(), eye.iris_scale.get()});
            part.list(Topic::mesh, "up and forward", values_of(std::array{eye.up, eye.forward}, Measure::direction),
                      "axis");
            part.list(Topic::mesh, "eyelids' targets", floats_from(eye.lid_targets, &eye.lid_targets));
        }
        std::set<std::string> ramps;  // A flex repeats in each mesh that it touches.
        for (const source::Mesh& mesh : model.meshes()) {
            for (const Flex& flex : mesh.flexes()) {
                const std::string ramp = fmt::format("{} {}", fold_case(name_in(header_.flex_weights(), flex.weight)),
                                                     joined(flex.ramp, [](const F32& each) { return each.get(); }));
                description_.spend(ramp.size());
                ramps.insert(ramp);
            }
        }
        if (!ramps.empty()) {
            Part& part = description_.add(Topic::mesh, "flexed mesh", name);
            part.say("flexes' ramps", joined(ramps, std::identity{}));
        }
    }

    void describe_face() {
        for (const BodyPart& body : header_.body_parts()) {
            for (std::size_t choice = 0; choice < body.models().size(); ++choice)
                describe_eyes_and_flexes(body.models()[choice], fmt::format("{}/{}", body.name(), choice));
        }
        for (const Mouth& mouth : header_.mouths()) {
            description_.add(Topic::controller, "mouth", bone_name(mouth.bone))
                .measure("direction and flex", mouth.inwards, Measure::direction)
                .text = name_in(header_.flex_weights(), mouth.weight);
        }
        for (const FlexController& controller : header_.flex_controllers()) {
            description_.add(Topic::controller, "flex controller", controller.name())
                .measure("range", glm::vec2{controller.min.get(), controller.max.get()});
        }
        for (const FlexRule& rule : header_.flex_rules()) {
            description_.spend(rule.ops.size());
            description_.add(Topic::controller, "flex rule", name_in(header_.flex_weights(), rule.weight))
                .say("steps", joined(rule.ops(), [&](const FlexOp& op) -> std::string {
                         switch (op.code.get()) {
                         case FlexOpcode::constant: return fmt::to_string(std::bit_cast<float>(op.operand.get()));
                         case FlexOpcode::controller:
                             return std::string{name_in(header_.flex_controllers(), op.operand)};
                         case FlexOpcode::weight:
                             return fmt::format("%{}", name_in(header_.flex_weights(), op.operand));
                         default: break;
                         }
                         // Arithmetic has no operand, and leaves anything in its place.
                         return fmt::format("op {} {}", static_cast<int>(op.code.get()),
                                            op.code.get() > FlexOpcode::min ? op.operand.get() : 0);
                     }));
        }
    }

    void describe_sequence(const Sequence& sequence) {
        Part& part = description_.add(Topic::clip, "clip", sequence.name());
        description_.spend(bones_.size() + sequence.events.size() + sequence.layers.size());
        // A game sends sequences over the network by number.
        part.count("sequence number", &sequence - header_.sequences().data());
        part.say("activity", sequence.activity());
        part.count("activity weight", sequence.activity_weight);
        part.say("activity modifiers",
                 joined(sequence.activity_modifiers(), [](const Name& each) { return each.name(); }));
        part.say("sequence flags", fmt::format("{:#x}", sequence.flags.get()));
        part.measure("fade times", glm::vec2{sequence.fade_in.get(), sequence.fade_out.get()});
        part.say("key-values", flat_text(sequence.key_values()));
        part.list(Topic::clip, "bounding box", values_of(std::array{sequence.min, sequence.max}, Measure::distance),
                  "corner");
        part.count("IK rules", sequence.ik_rule_count);
        describe_locks(sequence.ik_locks(), Topic::clip, part);
        part.say("transition", fmt::format("node {} to {}, flags {:#x}", sequence.entry_node.get(),
                                           sequence.exit_node.get(), sequence.node_flags.get()));
        part.say("blend", fmt::format("{} by {}, over {} {}", sequence.grid_size[0].get(), sequence.grid_size[1].get(),
                                      name_in(header_.pose_parameters(), sequence.parameters[0]),
                                      name_in(header_.pose_parameters(), sequence.parameters[1])));
        Fact& layers = part.say("layers", joined(sequence.layers(), [&](const AutoLayer& layer) {
                                    return fmt::format("{} {:#x}", name_in(header_.sequences(), layer.sequence),
                                                       layer.flags.get());
                                }));
        for (const AutoLayer& layer : sequence.layers())
            append(layers.values, floats_from(layer, &layer.envelope));
        const auto weights = header_.weights(sequence);
        std::vector<std::string> masked;
        for (std::size_t bone = 0; bone < weights.size(); ++bone) {
            if (weights[bone] != 1.0F) masked.push_back(fmt::format("{} {}", bones_[bone], weights[bone].get()));
        }
        std::sort(masked.begin(), masked.end());
        part.say("weight list", joined(masked, std::identity{}));

        std::vector<std::pair<float, std::string>> events;
        for (const source::Event& event : sequence.events()) {
            const std::string name =
                event.name().empty() ? fmt::to_string(event.number.get()) : std::string{event.name()};
            events.emplace_back(event.cycle, fmt::format("{}({})", name, event.options.get()));
        }
        describe_events(std::move(events), part);
        if (const std::optional<std::size_t> clip = model_.find_clip(sequence.name())) {
            const ClipMotion motion = model_.clip_motion(*clip);
            part.measure("length", motion.duration);
            part.measure("travel", motion.travel.position, Measure::distance);
            part.measure("turn", motion.travel.orientation, Measure::rotation);
        }
    }

    void describe_collision() {
        const Result<const Collision*> found = model_.collision();
        if (found && *found == nullptr) return;
        Part& file = description_.add(Topic::collision, found ? "collision file" : "damaged collision file", ".phy");
        if (!found) return;
        const Collision& collision = **found;
        const auto solid_name = [&](std::size_t solid) {
            return collision.solids[solid].bone >= 0 ? bone_name(collision.solids[solid].bone) : "the model";
        };
        for (std::size_t index = 0; index < collision.solids.size(); ++index) {
            const Solid& solid = collision.solids[index];
            Part& part = description_.add(Topic::collision, "solid", solid_name(index));
            part.within = {file.key};
            part.say("surface", solid.surface);
            part.measure("mass of a solid", solid.mass);
            part.measure("centre of mass", solid.centre_of_mass, Measure::distance);
            part.measure("damping and inertia", glm::vec3{solid.damping, solid.rotation_damping, solid.inertia_scale});
            part.count("hulls", std::ssize(solid.hulls));
            Triangles& triangles = part.triangles;
            triangles.topic = Topic::collision;
            for (const Hull& hull : solid.hulls) {
                for (const std::uint32_t corner : hull.corners)
                    triangles.corners.push_back(static_cast<std::uint32_t>(triangles.positions.size()) + corner);
                triangles.positions.insert(triangles.positions.end(), hull.points.begin(), hull.points.end());
            }
        }
        for (const Joint& joint : collision.joints) {
            Part& part = description_.add(Topic::collision, "joint", solid_name(joint.child));
            part.within = {file.key};
            part.say("joint's parent", solid_name(joint.parent));
            part.list(Topic::collision, "limits and friction",
                      values_of(std::array{joint.min, joint.max, joint.friction}), "row");
        }
        std::string other_blocks;
        for (const KeyValues& block : collision.text.children) {
            if (!same_name(block.key, "solid") && !same_name(block.key, "ragdollconstraint"))
                other_blocks += flat_text(block);
        }
        file.say("rules and other blocks", other_blocks);
    }

    const source::Model& model_;
    const Header& header_;
    Description& description_;
    std::vector<std::string> bones_;
};

}  // namespace

void describe_source(const mdlrt::Model& model, Description& description) {
    SourceDescriber{*model.as<source::Model>(), description}.run();
}

}  // namespace mdlrt::diff
