#include "convert/gltf/fittings.hpp"

#include "convert/gltf/pictures.hpp"

#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/controllers.hpp>

#include <numbers>
#include <set>

namespace mdlrt::gltf {
namespace {

constexpr int first_capsule_version = 49;

/// Later versions of TinyGLTF write the extension from a field of the node.
template <class Node>
void set_light(Node& node, int light) {
    if constexpr (requires { node.light; }) node.light = light;
    node.extensions["KHR_lights_punctual"] = as_value({{"light", light}});
}

/// Far from it, the game's light falls as radius^2 / (4.5 d^2), and glTF's as intensity / (pi d^2) on a white surface.
void add_light(Document& document, int node, const odyssey::Controls& controls, std::size_t index) {
    constexpr double falloff = 4.5;
    const auto value = [&](std::int32_t id, std::size_t part = 0) { return controls.value(index, id)[part]; };
    namespace id = odyssey::controller;
    const glm::vec3 colour = value(id::light_multiplier) *
                             glm::vec3{value(id::light_colour), value(id::light_colour, 1), value(id::light_colour, 2)};
    const float peak = peak_of(colour);
    const bool shines = peak > 0.0F && std::isfinite(peak);
    const double radius = value(id::light_radius);

    tinygltf::Light light;
    light.name = document.file.nodes[node].name;
    light.type = "point";
    light.color = as_numbers(shines ? to_linear(colour / peak) : glm::vec3{1.0F});
    light.intensity = shines ? std::numbers::pi * peak * radius * radius / falloff : 0.0;
    if (peak_of(-colour) > 0.0F) document.leave_out("the darkening by lights", light.name);
    set_light(document.file.nodes[node], append(document.file.lights, std::move(light)));
}

/// A cutscene's camera is a model with a `camerahook` and nothing to see. In a body, that hook only marks a point.
bool is_camera(const odyssey::Model& model, std::size_t node) {
    return model.node(node).type == odyssey::NodeType::camera ||
           (model.meshes().empty() && same_name(model.nodes()[node].name, "camerahook"));
}

void add_camera(Document& document, int node) {
    const Camera lens;  // No model holds one, so this is the game's default.
    tinygltf::Camera camera;
    camera.name = document.file.nodes[node].name;
    camera.type = "perspective";
    camera.perspective.yfov = lens.vertical_fov;
    camera.perspective.znear = lens.near_plane;
    camera.perspective.zfar = lens.far_plane;
    document.file.nodes[node].camera = append(document.file.cameras, std::move(camera));
}

Json describe_node(const odyssey::Model& model, const odyssey::Controls& controls, std::size_t index) {
    const odyssey::Node& node = model.node(index);
    Json extras{{"type", to_string(node.type)}};
    const odyssey::MeshNode* const mesh = as_mesh(node);
    for (const odyssey::ControllerInfo& controller : odyssey::controllers_of(node.type)) {
        const std::span<const float> value = controls.value(index, controller.id);
        if (mesh == nullptr && !value.empty())
            extras[std::string{controller.keyword}] = value.size() == 1 ? Json(value[0]) : Json(value);
    }
    if (const odyssey::LightNode* const light = as_light(node)) {
        extras["priority"] = light->priority.get();
        extras["ambient_only"] = light->ambient_only != 0;
        extras["dynamic"] = light->dynamic_type != 0;
        extras["shadow"] = light->shadow != 0;
    } else if (const odyssey::EmitterNode* const emitter = as_emitter(node)) {
        extras["update"] = emitter->update.get();
        extras["render"] = emitter->render.get();
        extras["blend"] = emitter->blend.get();
        extras["texture"] = emitter->texture.get();
        extras["grid"] = {emitter->grid_x.get(), emitter->grid_y.get()};
        extras["flags"] = emitter->flags.get();
    } else if (const odyssey::ReferenceNode* const reference = as_reference(node)) {
        extras["model"] = reference->model.get();
    } else if (mesh != nullptr) {
        if (mesh->animate_uv != 0) extras["uv_drift"] = json_of(mesh->uv_direction.get());
        if (const auto* const cloth = model.image().fields<odyssey::DanglyFields>(*mesh)) {
            extras["displacement"] = cloth->displacement.get();
            extras["tightness"] = cloth->tightness.get();
            extras["period"] = cloth->period.get();
        }
    }
    return extras;
}

void fit_odyssey(Document& document, const Rig& rig, const Instance& instance, Fittings& fittings) {
    const auto& model = *rig.model().as<odyssey::Model>();
    const auto& controls = *instance.as<odyssey::Controls>();
    fittings.extras["format"] = "odyssey";
    for (std::size_t index = 0; index < model.nodes().size(); ++index) {
        const odyssey::Node& record = model.node(index);
        const int node = rig.nodes()[index].index;
        const auto note = [&](bool lost, const char* kind) {
            if (lost) document.leave_out(kind, model.nodes()[index].name);
        };
        if (is_camera(model, index)) add_camera(document, node);
        if (const odyssey::LightNode* const light = as_light(record)) {
            add_light(document, node, controls, index);
            note(!light->flare_textures.empty(), "the flares of lights");
        }
        note(record.type == odyssey::NodeType::emitter, "the particles of emitters");
        note(record.type == odyssey::NodeType::dangly, "the swaying of meshes");
        note(is_mesh(record.type) && as_mesh(record)->animate_uv != 0, "the drifting UVs of meshes");
        const Json extras = describe_node(model, controls, index);
        document.spend(extras.size() * sizeof(tinygltf::Value));
        document.file.nodes[node].extras = as_value(extras);
    }
}

Json describe_hitboxes(Document& document, const Rig& rig, const source::Header& header) {
    Json boxes = Json::array();
    for (const source::HitboxSet& set : header.hitbox_sets()) {
        for (const source::Hitbox& box : set.hitboxes()) {
            document.spend_on_record();
            document.spend(set.name().size());
            Json& described = boxes.emplace_back(Json{{"set", set.name()},
                                                      {"node", rig.nodes()[box.bone].index},
                                                      {"group", box.group.get()},
                                                      {"min", json_of(box.min.get())},
                                                      {"max", json_of(box.max.get())}});
            if (header.version < first_capsule_version) continue;
            described["angles"] = json_of(box.angles());
            described["radius"] = box.radius();
        }
    }
    return boxes;
}

void fit_source(Document& document, Rig& rig, Fittings& fittings) {
    const auto& model = *rig.model().as<source::Model>();
    const source::Header& header = model.image().header();
    Json& extras = fittings.extras;
    extras["format"] = "source";
    extras["mass"] = header.mass.get();
    extras["surface_property"] = header.surface_property();
    extras["key_values"] = header.key_values();
    extras["hitboxes"] = describe_hitboxes(document, rig, header);
    const auto add_range = [&](const char* list, std::string_view name, float least, float most) {
        document.spend_on_record();
        document.spend(name.size());
        extras[list].push_back({{"name", name}, {"min", least}, {"max", most}});
    };
    for (const source::ParameterInfo& parameter : model.parameters()) {
        add_range("pose_parameters", parameter.name, parameter.start, parameter.end);
        document.leave_out("other values of pose parameters (see --param)", parameter.name);
    }
    for (const source::FlexController& controller : header.flex_controllers())
        add_range("flex_controllers", controller.name(), controller.min, controller.max);

    if (header.skin_count > 1) document.leave_out("other skins (see --skin)", model.name());
    if (!header.flex_rules().empty()) document.leave_out("the rules from flex controllers to targets", model.name());
    for (const source::IkChain& chain : header.ik_chains())
        document.leave_out("IK chains", chain.name());
    for (const source::Bone& bone : header.bones()) {
        if (bone.procedure == source::Procedure::jiggle) document.leave_out("the swing of jiggle bones", bone.name());
    }

    // Bones and meshes must keep their names in readers that make names unique.
    std::set<std::string_view> mesh_names;
    for (const MeshInfo& mesh : model.meshes())
        mesh_names.insert(mesh.name);
    for (const source::AttachmentInfo& attachment : model.attachments()) {
        const bool taken = model.find_node(attachment.name) || mesh_names.contains(attachment.name);
        const int node = rig.add_attachment(std::string{attachment.name} + (taken ? "_attachment" : ""), attachment);
        document.file.nodes[node].extras = as_value({{"type", "attachment"}});
        fittings.hooks.try_emplace(fold_case(attachment.name), node);
    }
}

}  // namespace

Fittings add_fittings(Document& document, Rig& rig, const Instance& instance) {
    Fittings fittings;
    fittings.extras["model"] = rig.model().name();
    fittings.extras["chain"] = rig.model().chain();
    if (rig.model().format() == Format::odyssey)
        fit_odyssey(document, rig, instance, fittings);
    else
        fit_source(document, rig, fittings);
    return fittings;
}

}  // namespace mdlrt::gltf
