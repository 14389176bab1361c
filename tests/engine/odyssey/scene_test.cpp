// Shading, lights, flares and segment queries.
#include "support/catch.hpp"
#include "support/scene.hpp"

#include <random>

using namespace mdlrt;
using namespace mdlrt::test;
using odyssey::ModelDesc;
using odyssey::NodeType;
namespace controller = odyssey::controller;

namespace {

Material material_of(Instance& instance) {
    return drawn(instance).items.at(0).material;
}

struct Shaded : Scene {
    std::optional<Instance> instance;

    Material with_txi(std::string_view txi, bool tangents = false) {
        add_texture("base", txi, 2, 1);
        ModelDesc model = quad_model("thing", "Base");
        model.nodes[1].mesh.tangents = tangents;
        return material_of(instance.emplace(make(model)));
    }
};

/// The ids of the lights that shine on the instance, in rising order.
std::vector<std::uint64_t> shining_on(Instance& instance) {
    std::vector<std::uint64_t> ids;
    for (const Light& light : drawn(instance).lights)
        ids.push_back(light.id);
    std::sort(ids.begin(), ids.end());
    return ids;
}

/// A grid of squares at uneven heights, whose faces have the materials 0 to 3 in turn.
odyssey::MeshDesc terrain() {
    constexpr std::uint32_t side = 9;
    odyssey::MeshDesc mesh;
    for (std::uint32_t corner = 0; corner < side * side; ++corner) {
        mesh.positions.emplace_back(corner % side, corner / side, corner < 3 * side ? 0 : corner * corner % 5);
        if (corner % side == 0 || corner < side) continue;
        const auto material = static_cast<std::int32_t>(mesh.triangles.size() % 4);
        mesh.triangles.push_back({{corner - side - 1, corner - side, corner}, material});
        mesh.triangles.push_back({{corner - side - 1, corner, corner - 1}, material + 1});
    }
    return mesh;
}

}  // namespace

TEST_CASE_METHOD(Shaded, "The base texture's TXI sets the shading") {
    SECTION("by default, alpha blending that writes depth") {
        const Material material = with_txi("");
        CHECK((material.blend == Blend::alpha && material.depth_write && material.base_is_opacity));
        CHECK(material.alpha_cutoff == 0);
    }
    SECTION("additive, decal") {
        const Material material = with_txi("blending additive\ndecal 1");
        CHECK((material.blend == Blend::additive && !material.depth_write && material.shading == Shading::unlit));
    }
    SECTION("punch-through") {
        const Material material = with_txi("blending punchthrough");
        CHECK((material.blend == Blend::opaque && material.alpha_cutoff == 0.35F && material.base_is_opacity));
    }
    SECTION("an environment map makes it opaque, even if the map is missing") {
        const bool present = GENERATE(false, true);
        if (present) add_texture("chrome");
        const Material material = with_txi("envmaptexture chrome");
        CHECK((material.blend == Blend::opaque && !material.base_is_opacity && material.alpha_cutoff < 0));
        CHECK(material.reflection == (present ? Mask::inverse_base_alpha : Mask::off));
        CHECK(log.has("missing-texture") == !present);
    }
    SECTION("water needs a bump map, and shows its base only if its reflection is missing") {
        const bool tangents = GENERATE(false, true);
        CHECK(with_txi("bumpyshinytexture chrome\nbumpmaptexture waves\nwateralpha 0.25", tangents).colour ==
              glm::vec4{1, 1, 1, tangents ? 0.25F : 1.0F});
    }
    SECTION("a bump map needs tangents") {
        const bool tangents = GENERATE(false, true);
        add_texture("bumps", "isbumpmap 2");
        CHECK((with_txi("bumpmaptexture bumps", tangents).normal_map != nullptr) == tangents);
    }
    SECTION("a flipbook") {
        CHECK(with_txi("proceduretype cycle\nnumx 2\nnumy 1\nfps 4").base_frame == 0);
        run(*instance, 0.75F);
        CHECK(material_of(*instance).base_frame == 1);
    }
}

TEST_CASE_METHOD(Shaded, "An instance can replace the texture and the environment map") {
    const Texture* const own = with_txi("").base;
    add_texture("ghost", "blending additive");
    add_texture("chrome");
    must(instance->as<odyssey::Controls>()->replace_texture("ghost"));
    CHECK(refusal(instance->as<odyssey::Controls>()->replace_texture("gone")).code == ErrorCode::not_found);
    CHECK(material_of(*instance).blend == Blend::additive);
    must(instance->as<odyssey::Controls>()->replace_texture(""));
    CHECK(material_of(*instance).base == own);

    must(instance->as<odyssey::Controls>()->replace_environment_map("chrome"));
    const DrawList list = drawn(*instance);
    instance.reset();
    CHECK(list.items[0].material.environment->origin.ends_with("chrome.tga"));
    CHECK(list.items[0].material.blend == Blend::opaque);
}

TEST_CASE_METHOD(Scene, "A missing texture is one warning, and a neutral grey") {
    const ModelRef model = make(quad_model("thing", "gone"));
    Instance first{model}, second{model};
    CHECK(log.warnings.size() == 1);
    CHECK(log.has("missing-texture"));
    CHECK((material_of(first).base == nullptr && material_of(first).missing));
    CHECK(material_of(first).colour == glm::vec4{0.7F, 0.7F, 0.7F, 1});
}

TEST_CASE_METHOD(Scene, "Alpha and self-illumination are animated, and an unseen mesh's children still draw") {
    ModelDesc model = quad_model("thing");
    model.nodes.push_back(node_of(NodeType::trimesh, "child", "quad"));
    model.nodes.push_back(node_of(NodeType::aabb, "floor"));
    model.nodes.back().mesh.render = true;
    model.animations = {{.name = "fade",
                         .tracks = {{"quad",
                                     {scalar_keys(controller::alpha, {{0, 1}, {0.8F, 0}}),
                                      vector_keys(controller::self_illumination, {{0, {0, 0, 0}}, {1, {1, 0, 0}}})}}}}};
    Instance instance{make(model)};
    instance.set_alpha(0.5F);
    must(instance.play("fade", at_once));
    instance.update(0.4F);
    CHECK(material_of(instance).colour.a == Approx(0.25));
    CHECK(material_of(instance).emissive == Near{{0.4F, 0, 0}});
    CHECK(instance.as<odyssey::Controls>()->value(1, controller::alpha)[0] == Approx(0.5));
    CHECK(drawn(instance).items.size() == 2);
    instance.update(0.5F);
    CHECK(drawn(instance).items.size() == 1);
}

TEST_CASE_METHOD(Scene, "An instance gets the best three lights") {
    Instance instance{make(quad_model("thing"))};
    std::vector<Light> lights{{.id = 1, .position = {5.1F, 0, 0}, .priority = 1},
                              {.id = 2, .colour = glm::vec3{0}, .priority = 1},
                              {.id = 3, .priority = 1, .dynamic = false, .affects_dynamic = false},
                              {.id = 4, .position = {4, 0, 99}, .priority = 2, .dynamic = false},
                              {.id = 5, .dynamic = false},
                              {.id = 6, .position = {3, 0, 0}},
                              {.id = 7, .position = {4, 0, 0}, .radius = 20},
                              {.id = 8, .position = {2, 0, 0}}};
    instance.update(tick, {lights});
    CHECK(shining_on(instance) == std::vector<std::uint64_t>{4, 7, 8});
    instance.as<odyssey::Controls>()->set_room(true);
    instance.update(tick, {lights});
    CHECK(shining_on(instance) == std::vector<std::uint64_t>{1, 7, 8});
    CHECK(drawn(instance).items[0].pass == Pass::rooms);
}

TEST_CASE_METHOD(Scene, "A fading light enters and leaves at 3 a second") {
    const int rate = GENERATE(30, 144);
    Instance instance{make(quad_model("thing"))};
    instance.update(0);
    const Light light{.id = 1, .fading = true};
    run(instance, 1.0F / 6, rate, {{&light, 1}});
    CHECK(drawn(instance).lights.at(0).colour == Near{glm::vec3{0.5F}});
    run(instance, 1, rate, {{&light, 1}});
    run(instance, 1.0F / 6, rate);
    CHECK(drawn(instance).lights.at(0).colour == Near{glm::vec3{0.5F}});
    run(instance, 1.0F / 6, rate);
    CHECK(drawn(instance).lights.empty());
}

TEST_CASE_METHOD(Scene, "A light node shines on its own model once, and shows a flare") {
    add_texture("flare");
    ModelDesc model = model_of("lamp", {{.name = "bulb", .type = NodeType::light, .position = {3, 0, -4}}});
    model.nodes[1].light = {.colour = {1, 0.5F, 0},
                            .multiplier = 2,
                            .flare_radius = 10,
                            .flare_textures = {"flare"},
                            .flare_sizes = {4},
                            .flare_positions = {0.5F},
                            .flare_colour_shifts = {{0, 0, 1}}};
    Instance instance{make(model)};
    instance.update(0);
    const std::vector<Light> everything{instance.lights().begin(), instance.lights().end()};
    run(instance, 1.0F / 6, 60, {everything});
    const DrawList list = drawn(instance);
    REQUIRE(list.lights.size() == 1);
    CHECK(list.lights[0].colour == Near{{2, 1, 0}});

    // Half faded in, half way to its radius, and at an angle whose cosine is 0.8.
    const Material& material = list.items.at(0).material;
    CHECK(glm::vec3{material.colour} == Near{glm::vec3{1, 0.5F, 1} * (0.5F * 0.64F * 0.5F)});
    CHECK((list.items[0].pass == Pass::flares && material.blend == Blend::additive && !material.depth_test));
    CHECK(vertices_of(list)[0].position == Near{{0.75F - 0.2F, -0.2F, -2}});
    CHECK(drawn(instance, {.position = {0, 0, 6}}).items.empty());

    run(instance, 0.2F, 60, {.trace = [](const Segment&) { return Hit{}; }});
    CHECK(drawn(instance).items.empty());
}

TEST_CASE_METHOD(Scene, "A segment hits the front of the nearest mesh") {
    ModelDesc model = model_of("shelves", {node_of(NodeType::trimesh, "low"), node_of(NodeType::trimesh, "high"),
                                           node_of(NodeType::skin, "skin")});
    model.nodes[2].position.z = 1, model.nodes[3].position.z = 2;
    Instance instance{make(model)};
    instance.set_transform({{0, 0, 0}, 2, turn(90, {1, 0, 0})});
    const Hit hit = instance.intersect({{0.5F, -8, 1.5F}, {0.5F, 2, 1.5F}}).value();
    CHECK(hit.point == Near{{0.5F, -2, 1.5F}});
    CHECK(hit.normal == Near{{0, -1, 0}});
    CHECK(hit.fraction == Approx(0.6));
    CHECK((hit.node == 2 && hit.element == 1));
    CHECK_FALSE(instance.intersect({{0.5F, 2, 1.5F}, {0.5F, -8, 1.5F}}));
    CHECK_FALSE(instance.intersect({{0.5F, -8, 1.5F}, {0.5F, -3, 1.5F}}));
}

TEST_CASE_METHOD(Scene, "A walkmesh's tree gives the hits that testing every face does") {
    const Instance tree{make(model_of("tree", {{.name = "floor", .type = NodeType::aabb, .mesh = terrain()}}))};
    const Instance plain{make(model_of("plain", {{.name = "floor", .type = NodeType::trimesh, .mesh = terrain()}}))};
    std::minstd_rand random{1};
    const auto coordinate = [&] { return static_cast<float>(random() % 900) / 100 - 0.5F; };
    int hits = 0;
    for (int trial = 0; trial < 500; ++trial) {
        Segment segment{{coordinate(), coordinate(), coordinate()}, {coordinate(), coordinate(), -1}};
        if (trial % 4 == 0) segment.end = {segment.start.x, segment.start.y, -1};
        const std::optional<Hit> expected = plain.intersect(segment), actual = tree.intersect(segment);
        REQUIRE(actual.has_value() == expected.has_value());
        if (!actual) continue;
        ++hits;
        REQUIRE((actual->element == expected->element && actual->fraction == expected->fraction));
        REQUIRE(actual->surface == actual->element % 4);
        const std::optional<Hit> masked = tree.intersect(segment, ~(1U << actual->surface));
        REQUIRE((!masked || masked->surface != actual->surface));
    }
    CHECK(hits > 250);
}
