// Meshes that move of themselves, references, and what holds for every kind of node at once.
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using odyssey::ModelDesc;
using odyssey::NodeDesc;
using odyssey::NodeType;

namespace {

Bounds bounds_of(const std::vector<StreamVertex>& vertices) {
    Bounds bounds;
    for (const StreamVertex& vertex : vertices)
        bounds.add(vertex.position);
    return bounds;
}

NodeDesc reference_to(std::string model, std::string name = "reference") {
    return {.name = std::move(name), .type = NodeType::reference, .reference = {std::move(model)}};
}

/// Every kind of node but emitters, swung about by the clips "all" and "swing".
ModelDesc lively_model() {
    ModelDesc model = every_type_model("lively");
    std::erase_if(model.nodes, [](const NodeDesc& node) { return node.type == NodeType::emitter; });
    for (NodeDesc& node : model.nodes) {
        if (node.type == NodeType::dangly || node.type == NodeType::saber)
            node.parent = "dummy", node.position = {1, 0, 0};
        if (node.type == NodeType::reference) node.reference.model = "lamp";
        if (node.type != NodeType::trimesh) continue;
        node.mesh.animate_uv = true, node.mesh.uv_direction = {0.003F, 0};
        node.mesh.uv_jitter = 0.1F, node.mesh.uv_jitter_speed = 0.5F;
    }
    model.animations.push_back(turn_clip("swing", "dummy", turn(170, {0, 1, 0})));
    return model;
}

ModelDesc lamp_model() {
    ModelDesc lamp = quad_model("lamp");
    lamp.animations = {slide_clip("default", "quad", {0, 0, 1})};
    lamp.nodes.push_back(node_of(NodeType::light, "bulb"));
    return lamp;
}

std::vector<StreamVertex> all_vertices(const DrawList& list) {
    std::vector<StreamVertex> all;
    for (std::size_t item = 0; item < list.items.size(); ++item) {
        for (const StreamVertex& vertex : vertices_of(list, item))
            all.push_back(vertex);
    }
    return all;
}

}  // namespace

TEST_CASE_METHOD(Scene, "A dangly mesh lags behind its node") {
    // Vertices 0 and 1 are pinned. The other two have a stiffness of 128, and may stray this far.
    constexpr float reach = 0.5F * 127 / 255;
    Instance instance{make(model_of("cloth", {node_of(NodeType::dangly, "cloth")}))};
    instance.update(tick);
    const auto after_moving = [&](const glm::vec3& by, const Environment& environment = {}) {
        instance.set_transform({by});
        instance.update(tick, environment);
        const std::vector<StreamVertex> vertices = vertices_of(drawn(instance));
        CHECK(vertices[0].position == Near{by});
        return vertices[3].position - glm::vec3{0, 1, 0} - by;
    };
    SECTION("and springs back") {
        CHECK(after_moving({0.1F, 0, 0}) == Near{{-0.1F + 12.8F * tick * tick, 0, 0}, 1e-6F});
        run(instance, 5);
        CHECK(after_moving({0.1F, 0, 0}) == Near{{0, 0, 0}});
    }
    SECTION("no farther than its reach on each axis") {
        CHECK(after_moving({1, 0, -1}) == Near{{-reach, 0, reach}});
    }
    SECTION("but not after a jump") {
        CHECK(after_moving({5.1F, 0, 0}) == Near{{0, 0, 0}});
    }
    SECTION("and is blown by the wind") {
        CHECK(after_moving({0, 0, 0}, {.wind = {0, 0, 0.6F}}) == Near{{0, 0, 20 * reach * 0.01F}});
    }
}

TEST_CASE_METHOD(Scene, "A saber's blade is swept along its path") {
    Instance instance{make(model_of("saber", {node_of(NodeType::saber, "blade")}))};
    instance.update(tick);
    const auto after_moving = [&](const glm::vec3& to) {
        instance.set_transform({to});
        instance.update(tick);
        return vertices_of(drawn(instance));
    };
    SECTION("at rest it is two strips of three quads, unlit and two-sided") {
        CHECK(after_moving({0, 0, 0}).size() == 36);
        const DrawItem item = drawn(instance).items[0];
        CHECK((item.pass == Pass::blades && item.material.two_sided && item.material.shading == Shading::unlit));
    }
    SECTION("for 0.012 s each way, ending in its edges as they are at rest") {
        const Bounds trail = bounds_of(after_moving({0, 0.5F, 0}));
        CHECK(trail.min == Near{{-0.1F, 0.5F - 0.36F, 0}});
        CHECK(trail.max == Near{{0.1F, 0.5F + 0.36F, 1}});
        CHECK(after_moving({0, 0.5F, 0}).size() == 36);
    }
    SECTION("or, if it is fast, turned along the sweep") {
        const Bounds trail = bounds_of(after_moving({0, 0.9F, 0}));
        CHECK(trail.min == Near{{0, 0.9F - 0.648F - 0.1F, 0}});
        CHECK(trail.max == Near{{0, 0.9F + 0.648F + 0.1F, 1}});
    }
    SECTION("but not after a jump") {
        CHECK(after_moving({0, 1.1F, 0}).size() == 36);
    }
}

TEST_CASE_METHOD(Scene, "An animated mesh mixes its frames, and holds the last") {
    odyssey::FramesDesc frames{0.25F};
    for (const float lift : {0.0F, 1.0F, 3.0F}) {
        frames.positions.push_back({{0, 0, 0}, {1, 0, 0}, {1, 1, lift}, {0, 1, 0}});
        frames.uvs.push_back({{0, 0}, {1, 0}, {1, 1}, {lift, 1}});
    }
    Instance instance{make(model_of("banner", {node_of(NodeType::anim_mesh, "flag")},
                                    {{.name = "flap", .tracks = {{.node = "flag", .frames = frames}}}}))};
    must(instance.play("flap", at_once));
    instance.update(0.375F);
    CHECK(vertices_of(drawn(instance))[2].position == Near{{1, 1, 2}});
    CHECK(vertices_of(drawn(instance))[3].uv.x == Approx(2));
    instance.update(0.5F);
    CHECK(instance.bounds().max == Near{{1, 1, 3}});
}

TEST_CASE_METHOD(Scene, "UVs drift by the tick, and only if they have some jitter") {
    ModelDesc model = quad_model("river");
    odyssey::MeshDesc& mesh = model.nodes[1].mesh;
    mesh.animate_uv = true, mesh.uv_direction = {0.01F, -0.02F}, mesh.uv_jitter_speed = 1;
    mesh.uv_jitter = GENERATE(0.0F, 0.002F);
    Instance instance{make(model)};
    run(instance, 0.5F, 144);
    const glm::vec3 expected = mesh.uv_jitter > 0 ? glm::vec3{0.3F, -0.6F, 0} : glm::vec3{0};
    CHECK(glm::vec3{vertices_of(drawn(instance))[0].uv, 0} == Near{expected, 0.0015F});
}

TEST_CASE_METHOD(Scene, "A reference node carries its model, which plays from a seeded time") {
    add_model(files, lamp_model());
    ModelDesc room = model_of("room", {reference_to("Lamp"), reference_to("gone", "other")});
    room.nodes[1].position = {5, 0, 0};
    const ModelRef model = make(room);
    const auto corner = [&](std::uint64_t seed) {
        Instance instance{model, {seed}};
        instance.update(0);
        REQUIRE(instance.lights().size() == 1);
        CHECK(instance.lights()[0].position == Near{{5, 0, 0}});
        return vertices_of(drawn(instance))[0].position;
    };
    CHECK(corner(1) == Near{{5, 0, 0.5F}, 0.5F});
    CHECK(corner(1).z == corner(1).z);
    CHECK(corner(1).z != corner(2).z);
    CHECK(log.has("missing-reference"));
}

TEST_CASE_METHOD(Scene, "A referenced model is lit by its holder's lights, each once") {
    add_model(files, quad_model("chair"));
    Instance instance{make(model_of("room", {reference_to("chair"), node_of(NodeType::light, "bulb")}))};
    instance.update(0);
    CHECK(drawn(instance).items.at(0).lights.count == 1);
    const std::vector<Light> everything{instance.lights().begin(), instance.lights().end()};
    instance.update(tick, {everything});
    CHECK(drawn(instance).items.at(0).lights.count == 1);
}

TEST_CASE_METHOD(Scene, "References stop at a cycle, and at the limits of depth and number") {
    const auto meshes_with = [&](int models, int fan_out, bool cycle) {
        for (int index = 0; index < models; ++index) {
            ModelDesc model = quad_model("m" + std::to_string(index));
            for (int copy = 0; copy < fan_out && (cycle || index + 1 < models); ++copy)
                model.nodes.push_back(reference_to("m" + std::to_string((index + 1) % models), std::to_string(copy)));
            add_model(files, model);
        }
        Instance instance{must(library.find("m0"))};
        return drawn(instance).items.size();
    };
    SECTION("itself") {
        CHECK(meshes_with(1, 1, true) == 1);
        CHECK(log.has("reference-cycle"));
    }
    SECTION("depth") {
        CHECK(meshes_with(40, 1, false) == 33);
        CHECK(log.has("reference-limit"));
    }
    SECTION("number") {
        CHECK(meshes_with(20, 10, false) == 1025);
        CHECK(log.has("reference-limit"));
    }
    CHECK(library.model_count() == 0);
}

TEST_CASE_METHOD(Scene, "What is drawn is the same at 30, 60 and 144 frames a second") {
    add_model(files, lamp_model());
    const ModelRef model = make(lively_model());
    const auto history = [&](int rate) {
        Instance instance{model};
        instance.update(0);
        std::vector<StreamVertex> vertices;
        for (int sixth = 0, frame = 0; sixth < 12; ++sixth) {
            if (sixth == 0) must(instance.play("all", {.speed = 0.9F}));
            if (sixth == 2) must(instance.play("swing", {.loop = false, .speed = 1.7F, .overlay = true}));
            if (sixth == 3) must(instance.play("swing", {.queue = true}));
            while (6 * frame < (sixth + 1) * rate) {
                instance.set_transform({{static_cast<float>(++frame) / static_cast<float>(rate), 0, 0}});
                instance.update(1.0F / static_cast<float>(rate), {.wind = {0.1F, 0, 0}});
            }
            const std::vector<StreamVertex> now = all_vertices(drawn(instance));
            vertices.insert(vertices.end(), now.begin(), now.end());
        }
        return vertices;
    };
    const std::vector<StreamVertex> expected = history(60), actual = history(GENERATE(30, 144));
    REQUIRE(actual.size() == expected.size());
    for (std::size_t index = 0; index < actual.size(); ++index) {
        REQUIRE(actual[index].position == Near{expected[index].position, 2e-4F});
        REQUIRE(glm::vec3{actual[index].uv, 0} == Near{{expected[index].uv, 0}});
    }
}

TEST_CASE_METHOD(Scene, "A warm frame allocates nothing and opens no file") {
    add_model(files, lamp_model());
    ModelDesc variant = lively_model();
    variant.name = "lively_x";
    add_model(files, variant);
    Instance instance{make(lively_model())};
    must(instance.play("all"));
    must(instance.play("swing", {.queue = true}));
    DrawList list;
    const auto frame = [&](float distance) {
        instance.update(1.0F / 144);
        list.clear();
        instance.collect({.position = {0, 0, distance}}, list);
    };
    for (const float distance : {5.0F, 15.0F, 5.0F, 15.0F})
        frame(distance);
    const int opens = files.opens();
    CHECK(allocations_in([&] {
              for (int index = 0; index < 400; ++index)
                  frame(index / 50 % 2 == 0 ? 5.0F : 15.0F);
          }) == 0);
    CHECK(files.opens() == opens);
    CHECK((instance.playback()->clip == "swing" && instance.lod() == 1));
}

TEST_CASE_METHOD(Scene, "Absurd numbers give finite output") {
    const float absurd = GENERATE(std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity(),
                                  1e30F, -1e30F, 1e-40F);
    const int victim = GENERATE(0, 1, 2, 3);
    ModelDesc model = lively_model();
    for (NodeDesc& node : model.nodes) {
        node.mesh.dangly.displacement = node.mesh.dangly.tightness = node.mesh.dangly.period = absurd;
        node.mesh.uv_jitter = node.mesh.uv_jitter_speed = node.mesh.uv_direction.x = absurd;
        if (victim == 0) node.scale = node.light.radius = node.light.multiplier = node.mesh.alpha = absurd;
        if (node.type == NodeType::light) node.light.flare_sizes = node.light.flare_positions = {absurd};
    }
    for (odyssey::TrackDesc& track : model.animations[0].tracks) {
        for (odyssey::ControllerDesc& keys : track.controllers) {
            if (victim == 1 && !keys.packed) keys.values.back() = absurd;
            if (victim == 2) keys.times.back() = absurd;
        }
    }
    if (victim == 3) model.animations[0].length = model.animations[0].transition = absurd;

    Instance instance{make(model)};
    must(instance.play("all"));
    must(instance.play("swing", {.speed = 1e30F, .overlay = true}));
    run(instance, 0.5F, 144, {.wind = glm::vec3{absurd}});
    for (const float step : {absurd, 0.1F}) {
        instance.set_transform({glm::vec3{step}});
        instance.update(step);
        const DrawList list = drawn(instance, {.position = {0, 0, 5}});
        float sum = instance.playback()->time + instance.bounds().centre().x;
        for (const StreamVertex& vertex : all_vertices(list))
            sum += vertex.position.x + vertex.position.y + vertex.position.z + vertex.uv.x;
        for (const Light& light : list.lights)
            sum += light.colour.x + light.radius;
        CHECK(std::isfinite(sum));
    }
}
