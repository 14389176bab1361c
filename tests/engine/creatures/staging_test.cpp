// Cutscenes, shadows, and what a tool is told of a model's materials.
#include "support/catch.hpp"
#include "support/scene.hpp"

#include <mdlrt/engine/material_info.hpp>
#include <mdlrt/engine/odyssey/shadow.hpp>

using namespace mdlrt;
using namespace mdlrt::test;
using odyssey::NodeType;

namespace {

/// The nodes whose items cast, each with a star if it is not drawn.
std::string casters_of(Instance& instance, bool asked = true) {
    DrawList list;
    if (asked) list.shadow = ShadowLight{};
    instance.collect({}, list);
    std::string names;
    for (const DrawItem& item : list.items) {
        if (item.casts_shadow) names.append(item.model->nodes()[item.node].name).append(item.shadow_only ? "* " : " ");
    }
    return names;
}

odyssey::ModelDesc caster_model(std::uint16_t class_flags) {
    odyssey::ModelDesc model =
        model_of("thing", {node_of(NodeType::trimesh, "shown"), node_of(NodeType::trimesh, "faded"),
                           node_of(NodeType::trimesh, "bone"), node_of(NodeType::trimesh, "unflagged"),
                           node_of(NodeType::skin, "skin"), node_of(NodeType::saber, "blade")});
    model.class_flags = class_flags;
    model.nodes[2].controllers = {scalar_keys(odyssey::controller::alpha, {{0, 0}})};
    model.nodes[3].mesh.render = model.nodes[4].mesh.render = model.nodes[4].mesh.shadow = false;
    model.animations = {hold_clip("lift", "bone", {0, 0, 2})};
    return model;
}

}  // namespace

TEST_CASE_METHOD(Scene, "A body and its head play a stunt model's clip, and are lit and detailed where it puts them") {
    const odyssey::ModelDesc frame = model_of("frame", {node_of(NodeType::dummy, "cutscenedummy"),
                                                        node_of(NodeType::trimesh, "jaw", "cutscenedummy"),
                                                        node_of(NodeType::dummy, "headhook", "cutscenedummy")});
    const odyssey::Numbering numbering = add_model(files, frame);
    const auto heir = [&](const char* name, const char* animation_root = "") {
        odyssey::ModelDesc model = model_of(name, {frame.nodes.begin() + 1, frame.nodes.end()});
        model.supermodel = "frame";
        model.animation_root = animation_root;
        return model;
    };
    odyssey::ModelDesc stunt = heir("stunt");
    stunt.animations = {hold_clip("cut001w", "cutscenedummy", {100, 0, 0})};
    stunt.animations[0].tracks.push_back(hold_clip("", "jaw", {0, 0, 1}).tracks[0]);
    add_model(files, heir("body_z"), numbering);
    Instance body{make(heir("body"), numbering)};
    Instance& head = *must(body.attach("headhook", Instance{make(heir("head", "jaw"), numbering)}));
    must(body.as<odyssey::Controls>()->set_add_in(make(stunt, numbering)));
    must(body.play("cut001w", at_once));

    const Light lamps[] = {{.id = 1}, {.id = 2, .position = {100, 0, 2}}};
    body.update(tick, {.lights = lamps});
    CHECK(position_of(head, "jaw") == Near{{100, 0, 1}});
    const DrawList list = drawn(body, {.position = {100, 3, 1}});
    CHECK(body.lod() == 0);
    REQUIRE(list.items.at(0).lights.count == 1);
    CHECK(list.lights[list.items[0].lights.first].id == 2);

    must(body.as<odyssey::Controls>()->set_add_in({}));
    CHECK(!head.play("cut001w"));
    must(head.as<odyssey::Controls>()->set_add_in(must(library.find("stunt"))));
    must(body.as<odyssey::Controls>()->set_add_in(must(library.find("frame"))));
    CHECK(head.play("cut001w"));
}

TEST_CASE_METHOD(Scene, "Hidden meshes cast only when the host asks, and skins, blades and rooms never") {
    Instance thing{make(caster_model(GENERATE(odyssey::class_flag::character, odyssey::class_flag::item)))};
    const std::size_t before = thing.model()->memory_use().drawing;
    CHECK(casters_of(thing, false) == "shown ");
    CHECK(thing.model()->memory_use().drawing == before);
    CHECK(casters_of(thing) == "shown faded* bone* ");

    must(thing.play("lift", at_once));
    thing.set_transform({.position = {5, 0, 0}});
    thing.update(tick);
    DrawList list;
    list.shadow = ShadowLight{};
    thing.collect({}, list);
    CHECK(list.items.back().indices.count == 6);
    CHECK(vertices_of(list, list.items.size() - 1).at(0).position == Near{{5, 0, 2}});

    thing.set_node_visible(3, false);
    CHECK(casters_of(thing) == "shown faded* ");
    thing.set_node_visible(3, true);
    thing.set_alpha(0);
    CHECK(casters_of(thing).empty());
    thing.set_alpha(1);
    thing.as<odyssey::Controls>()->set_room(true);
    CHECK(casters_of(thing).empty());
}

TEST_CASE_METHOD(Scene, "A door casts no shadow") {
    Instance door{make(caster_model(odyssey::class_flag::door))};
    CHECK(casters_of(door).empty());
}

TEST_CASE("The best light above the focus casts, and more faintly towards the end of its reach") {
    std::vector<Light> lights{{.position = {0, 0, 3}},
                              {.position = {0, 0, 1.5F}, .shadow = true},
                              {.position = {6, 0, 3}, .priority = 1, .shadow = true}};
    CHECK(!odyssey::choose_shadow(lights, {}));
    lights.push_back({.position = {3, 0, 3}, .shadow = true, .shadow_radius = 60});
    CHECK(odyssey::choose_shadow(lights, {}).value().darkness == 0.5F);
    lights.push_back({.position = {0, 2, 3}, .shadow = true, .vertical_displacement = 4});
    const ShadowLight shadow = odyssey::choose_shadow(lights, {}).value();
    CHECK(shadow.position == glm::vec3{0, 2, 7});
    CHECK(shadow.darkness == 0.25F);
    lights.back().shadow_radius = 3;
    CHECK(!odyssey::choose_shadow(lights, {}));
}

TEST_CASE_METHOD(Scene,
                 "A tool is told an Odyssey mesh's textures and what is not honoured, and no warning is raised") {
    add_texture("wall", "envmaptexture gone\nproceduretype water");
    odyssey::ModelDesc model = quad_model("thing", "wall");
    model.nodes.push_back(node_of(NodeType::trimesh, "bare"));
    model.nodes.back().mesh.texture = "lost";
    const std::vector<MaterialInfo> infos = must(describe_materials(*make(model)));
    REQUIRE((infos.size() == 2 && infos[0].textures.size() == 2 && infos[0].parameters.size() == 2));
    CHECK((infos[0].origin == "wall.txi" && infos[0].textures[0].origin == "wall.tga" && !infos[0].textures[1].loaded));
    CHECK((infos[0].parameters[0].honoured && !infos[0].parameters[1].honoured));
    CHECK((infos[0].error.empty() && !infos[1].error.empty()));
    CHECK(log.warnings.empty());
}
