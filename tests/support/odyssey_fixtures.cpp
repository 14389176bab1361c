#include "support/odyssey_fixtures.hpp"

#include "support/results.hpp"

#include <cmath>
#include <numbers>

namespace mdlrt::test {

using namespace odyssey;

glm::quat turn(float degrees, const glm::vec3& axis) {
    const float half = degrees * std::numbers::pi_v<float> / 360;
    return {std::cos(half), axis * std::sin(half)};
}

ControllerDesc scalar_keys(std::int32_t id, const std::vector<Key<float>>& keys) {
    ControllerDesc result{.id = id};
    for (const auto& [time, value] : keys) {
        result.times.push_back(time);
        result.values.push_back(value);
    }
    return result;
}

ControllerDesc vector_keys(std::int32_t id, const std::vector<Key<glm::vec3>>& keys) {
    ControllerDesc result{.id = id};
    for (const auto& [time, value] : keys) {
        result.times.push_back(time);
        result.values.insert(result.values.end(), {value.x, value.y, value.z});
    }
    return result;
}

ControllerDesc position_keys(const std::vector<Key<glm::vec3>>& keys) {
    return vector_keys(controller::position, keys);
}

ControllerDesc orientation_keys(const std::vector<Key<glm::quat>>& keys, bool packed) {
    ControllerDesc result{.id = controller::orientation, .packed = packed};
    for (const auto& [time, value] : keys) {
        result.times.push_back(time);
        result.values.insert(result.values.end(), {value.x, value.y, value.z, value.w});
    }
    return result;
}

ControllerDesc emitter_value(std::string_view keyword, std::vector<float> value) {
    const ControllerInfo* info = find_controller(NodeType::emitter, keyword);
    if (info == nullptr) throw std::invalid_argument{"emitters have no controller " + std::string{keyword}};
    return {info->id, {0}, std::move(value)};
}

MeshDesc quad_mesh(std::string texture) {
    return {.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
            .uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
            .triangles = {{{0, 1, 2}}, {{0, 2, 3}}},
            .texture = std::move(texture)};
}

MeshDesc blade_mesh(std::string texture) {
    MeshDesc mesh{.texture = std::move(texture)};
    for (const float side : {0.0f, 1.0f, 0.0f, -1.0f}) {
        for (const float height : {0.0f, 0.1f, 0.9f, 1.0f}) {
            mesh.positions.emplace_back(side / 10, 0, height);
            mesh.uvs.emplace_back(0.5f + side / 2, height);
        }
    }
    for (const std::uint32_t spine : {0, 1, 2, 8, 9, 10}) {
        mesh.triangles.push_back({{spine, spine + 4, spine + 5}});
        mesh.triangles.push_back({{spine, spine + 5, spine + 1}});
    }
    return mesh;
}

NodeDesc node_of(NodeType type, std::string name, std::string parent) {
    NodeDesc node{.name = std::move(name), .parent = std::move(parent), .type = type};
    if (is_mesh(type)) node.mesh = type == NodeType::saber ? blade_mesh() : quad_mesh();
    if (type == NodeType::skin) node.mesh.skin = {{"root"}, std::vector(4, VertexWeights{{0}, {1}})};
    if (type == NodeType::dangly) node.mesh.dangly = {{0, 0, 128, 128}, 0.5f, 2, 3};
    if (type == NodeType::aabb) node.mesh.render = node.mesh.shadow = false;
    if (type == NodeType::emitter) {
        node.controllers = {emitter_value("birthrate", {10}), emitter_value("lifeExp", {1}),
                            emitter_value("velocity", {1}),   emitter_value("sizeStart", {0.1f}),
                            emitter_value("alphaStart", {1}), emitter_value("colorStart", {1, 1, 1})};
    }
    return node;
}

AnimationDesc slide_clip(std::string name, std::string node, const glm::vec3& offset) {
    return {.name = std::move(name), .tracks = {{std::move(node), {position_keys({{0, {0, 0, 0}}, {1, offset}})}}}};
}

AnimationDesc hold_clip(std::string name, std::string node, const glm::vec3& offset) {
    return {.name = std::move(name), .tracks = {{std::move(node), {position_keys({{0, offset}})}}}};
}

AnimationDesc turn_clip(std::string name, std::string node, const glm::quat& end) {
    return {.name = std::move(name), .tracks = {{std::move(node), {orientation_keys({{0, turn(0)}, {1, end}})}}}};
}

ModelDesc model_of(std::string name, std::vector<NodeDesc> nodes, std::vector<AnimationDesc> animations) {
    nodes.insert(nodes.begin(), NodeDesc{.name = name});
    return {.name = std::move(name), .nodes = std::move(nodes), .animations = std::move(animations)};
}

ModelDesc quad_model(std::string name, std::string texture) {
    return model_of(std::move(name),
                    {{.name = "quad", .type = NodeType::trimesh, .mesh = quad_mesh(std::move(texture))}});
}

ModelDesc two_bone_model(std::string name, std::string texture) {
    const VertexWeights lower{{0}, {1}}, both{{0, 1}, {0.5f, 0.5f}}, upper{{1}, {1}};
    const MeshDesc strip{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 2, 0}, {1, 2, 0}},
                         .uvs = {{0, 0}, {1, 0}, {0, 0.5f}, {1, 0.5f}, {0, 1}, {1, 1}},
                         .triangles = {{{0, 1, 3}}, {{0, 3, 2}}, {{2, 3, 5}}, {{2, 5, 4}}},
                         .texture = std::move(texture),
                         .skin = {{"lower", "upper"}, {lower, lower, both, both, upper, upper}}};
    return model_of(std::move(name),
                    {{.name = "lower"},
                     {.name = "upper", .parent = "lower", .position = {0, 1, 0}},
                     {.name = "skin", .type = NodeType::skin, .mesh = strip}},
                    {turn_clip("bend", "upper", turn(90, {1, 0, 0}))});
}

ModelDesc every_type_model(std::string name, Game game) {
    ModelDesc model = model_of(std::move(name));
    model.game = game;
    for (const NodeType type :
         {NodeType::dummy, NodeType::light, NodeType::emitter, NodeType::camera, NodeType::reference, NodeType::trimesh,
          NodeType::skin, NodeType::anim_mesh, NodeType::dangly, NodeType::aabb, NodeType::trigger, NodeType::saber}) {
        NodeDesc& node = model.nodes.emplace_back(node_of(type, std::string{to_string(type)}));
        node.mesh.tangents = type == NodeType::trimesh;
        if (type != NodeType::light) continue;
        node.light.flare_radius = 20;
        node.light.flare_textures = {"flare"};
        node.light.flare_sizes = node.light.flare_positions = {1};
        node.light.flare_colour_shifts = {{0, 0, 0}};
    }
    std::vector<glm::vec3> lifted = quad_mesh().positions;
    for (glm::vec3& position : lifted)
        position.z = 1;
    const ControllerDesc curve{
        controller::position, {0, 1}, {0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0}, true};
    const ControllerDesc swell{controller::light_radius, {0, 1}, {1, 0, 1, 4, -1, 0}, true};
    model.animations.push_back(
        {.name = "all",
         .tracks =
             {{"dummy",
               {position_keys({{0, {0, 0, 0}}, {1, {1, 2, 3}}}), orientation_keys({{0, turn(0)}, {1, turn(90)}})}},
              {"camera", {curve, orientation_keys({{0, turn(0)}, {1, turn(90)}}, true)}},
              {"light", {swell}},
              {"trimesh", {scalar_keys(controller::alpha, {{0, 1}, {1, 0}})}},
              {.node = "animmesh", .frames = {1, {quad_mesh().positions, lifted}, {quad_mesh().uvs, quad_mesh().uvs}}}},
         .events = {{0.5f, "hit"}}});
    return model;
}

WrittenModel written(const ModelDesc& model, const Numbering& supermodel) {
    return must(write_model(model, supermodel));
}

Numbering add_model(MemoryFiles& files, const ModelDesc& model, const Numbering& supermodel) {
    WrittenModel result = written(model, supermodel);
    files.add(model.name + ".mdl", std::move(result.mdl));
    files.add(model.name + ".mdx", std::move(result.mdx));
    return std::move(result.numbering);
}

}  // namespace mdlrt::test
