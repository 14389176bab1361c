// What only Odyssey does while it plays: the lasting pose, heads, speech, looks and levels of detail.
#include "support/catch.hpp"
#include "support/scene.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using odyssey::ModelDesc;
using odyssey::NodeType;

namespace {

/// "walk" slides "hip" along x at a metre a second. The other clips hold a node in one place.
ModelDesc walker(std::string name = "walker") {
    ModelDesc model = model_of(std::move(name), {node_of(NodeType::trimesh, "hip"), {.name = "hand"}},
                               {slide_clip("walk", "hip", {1, 0, 0}), hold_clip("crouch", "hip", {0, 0, 1}),
                                hold_clip("wave", "hand", {0, 1, 0})});
    model.animations[0].events = {{0, "first"}, {0.4F, "middle"}, {1, "last"}};
    return model;
}

struct Walking : Scene {
    Instance instance{make(walker())};
    glm::vec3 hip() const { return position_of(instance, "hip"); }
};

}  // namespace

TEST_CASE_METHOD(Walking, "A transition compounds as it does at 60 Hz") {
    const int rate = GENERATE(20, 60, 240);
    must(instance.play("crouch"));
    run(instance, 0.05F, rate);
    CHECK(hip() == Near{{0, 0, 1 - (14 * 13 * 12) / (15.0F * 15 * 15)}});
}

TEST_CASE_METHOD(Walking, "Between ticks, a transition is on its way to the next") {
    must(instance.play("crouch"));
    instance.update(tick / 2);
    CHECK(hip() == Near{{0, 0, 0.5F / 15}});
}

TEST_CASE_METHOD(Walking, "Starting a clip") {
    must(instance.play("walk", {.start = 2.25F, .transition = false}));
    instance.update(0);
    REQUIRE(hip() == Near{{0.25F, 0, 0}});

    SECTION("drops the one before, whose nodes stay where they were") {
        must(instance.play("wave"));
        run(instance, 0.5F);
        CHECK(hip() == Near{{0.25F, 0, 0}});
    }
    SECTION("in step keeps the one before until it has faded in") {
        must(instance.play("wave", {.synchronise = true}));
        run(instance, 0.5F);
        CHECK(instance.playback()->time == Approx(0.75));
        CHECK(hip() == Near{{0.5F, 0, 0}, 1.1F * tick});
    }
    SECTION("as an overlay overrides only what it drives, until it is stopped") {
        must(instance.play("wave", {.overlay = true}));
        must(instance.play("crouch", {.transition = false, .overlay = true}));
        run(instance, 0.25F);
        CHECK(position_of(instance, "hand") == Near{{0, 1, 0}});
        CHECK(hip() == Near{{0, 0, 1}});
        instance.stop("crouch");
        run(instance, 0.1F);
        CHECK(hip() == Near{{0.6F * 0.4F, 0, 0.6F}});
        CHECK(instance.playback()->clip == "walk");
    }
    SECTION("called NULL stops everything") {
        must(instance.play("NULL"));
        run(instance, 0.5F);
        CHECK_FALSE(instance.playback());
        CHECK(hip() == Near{{0.25F, 0, 0}});
    }
}

TEST_CASE_METHOD(Scene, "An unknown clip plays the default of the chain's last model") {
    ModelDesc top = walker("top"), heir = walker("heir");
    top.animations = {hold_clip("default", "hip", {1, 0, 0})};
    heir.animations = {hold_clip("default", "hip", {2, 0, 0})};
    heir.supermodel = "top";
    Instance instance{make(heir, add_model(files, top))};
    must(instance.play("fly", at_once));
    instance.update(0);
    CHECK(position_of(instance, "hip") == Near{{1, 0, 0}});
    CHECK(log.has("unknown-clip"));
}

TEST_CASE_METHOD(Walking, "An add-in model is searched first, and its clip outlives it") {
    ModelDesc scene = walker("scene");
    scene.animations = {slide_clip("walk", "hip", {0, 4, 0})};
    must(instance.as<odyssey::Controls>()->set_add_in(make(scene)));
    must(instance.play("walk", at_once));
    must(instance.as<odyssey::Controls>()->set_add_in({}));
    run(instance, 0.5F);
    CHECK(hip() == Near{{0, 2, 0}});
}

TEST_CASE_METHOD(Walking, "An override holds a node, and leaves no trace") {
    instance.override_node(2, Transform{{7, 0, 0}});
    instance.update(tick);
    CHECK(position_of(instance, "hand") == Near{{7, 0, 0}});
    instance.override_node(2, std::nullopt);
    instance.update(tick);
    CHECK(position_of(instance, "hand") == Near{{0, 0, 0}});
}

TEST_CASE_METHOD(Scene, "A head plays its body's clips, and a weapon its own") {
    ModelDesc body = walker("body");
    body.nodes.push_back({.name = "headhook", .position = {0, 0, 2}, .orientation = turn(90), .scale = 3});
    Instance instance{make(body)};
    const Instance* head = must(instance.attach("HeadHook", Instance{make(walker("head"))}));
    const Instance* weapon = must(instance.attach("hand", Instance{make(walker("weapon"))}));
    must(instance.play("walk", at_once));
    run(instance, 0.5F);
    CHECK(position_of(*head, "hip") == Near{{0, 0.5F, 2}});
    CHECK_FALSE(weapon->playback());
    CHECK(drawn(instance).items.size() == 3);
}

TEST_CASE_METHOD(Scene, "A head follows its body's layers, beside its own") {
    ModelDesc body = walker("body"), face = walker("face");
    body.nodes.push_back({.name = "headhook"});
    std::swap(face.animations[0], face.animations[2]);  // Clips are matched by name, and not by number.
    Instance instance{make(body)};
    must(instance.play("walk", at_once));
    run(instance, 0.25F);
    Instance* const head = must(instance.attach("headhook", Instance{make(face)}));
    must(head->play("wave", {.transition = false, .overlay = true}));
    const auto head_after = [&](float seconds) {
        run(instance, seconds);
        CHECK(position_of(*head, "hand") == Near{{0, 1, 0}});
        return position_of(*head, "hip");
    };
    instance.set_speed(2);
    CHECK(head_after(0.1F) == Near{{0.45F, 0, 0}});

    std::array table{instance.layers()[0], Layer{.id = 1, .clip = 1, .weight = 0.5F}};
    table[0].cycle = 0.6F, table[0].speed = 0;
    must(instance.set_layers(table));
    CHECK(head_after(tick) == Near{{0.3F, 0, 0.5F}});
    CHECK(instance.remove_layer(1, false));
    CHECK(head_after(tick) == Near{{0.6F, 0, 0}});
}

TEST_CASE_METHOD(Walking, "An overlay with no time to fade leaves its last frame") {
    ModelDesc model = walker();
    model.animations[0].transition = 0;
    Instance cut{make(model)};
    must(cut.play("walk", {.loop = false, .speed = 1.013F, .overlay = true}));
    run(cut, 2, GENERATE(7, 60, 144));
    CHECK(position_of(cut, "hip") == Near{{1, 0, 0}});
    CHECK(cut.layers().empty());
}

TEST_CASE_METHOD(Walking, "A saved state names the add-in that a clip came from") {
    ModelDesc scene = walker("scene");
    scene.animations = {slide_clip("walk", "hip", {0, 4, 0}), hold_clip("bow", "hip", {0, 0, 3})};
    must(instance.as<odyssey::Controls>()->set_add_in(make(scene)));
    must(instance.play("walk", at_once));
    run(instance, 0.25F);
    Bytes saved;
    instance.save(saved);

    Instance fresh{instance.model()};
    must(fresh.restore(saved));
    run(fresh, 0.25F);
    CHECK(position_of(fresh, "hip") == Near{{0, 2, 0}});
    CHECK(fresh.play("bow"));
}

TEST_CASE_METHOD(Walking, "An add-in's clip has one number in every instance") {
    ModelDesc first = walker("first"), second = walker("second");
    first.animations = {hold_clip("bow", "hip", {0, 0, 1})};
    second.animations = {hold_clip("nod", "hip", {0, 0, 2}), hold_clip("bow", "hip", {0, 0, 3})};
    const ModelRef add_in = make(second);
    for (const ModelRef& lender : {make(first), add_in}) {
        must(instance.as<odyssey::Controls>()->set_add_in(lender));
        must(instance.play("bow", at_once));
    }
    Bytes saved;
    instance.save(saved);
    Instance restored{instance.model()}, client{instance.model()};
    must(restored.restore(saved));
    CHECK(restored.layers().back().clip == instance.layers().back().clip);

    CHECK_FALSE(client.set_layers(instance.layers()));
    must(client.as<odyssey::Controls>()->set_add_in(add_in));
    must(client.set_layers(instance.layers()));
    client.update(0);
    CHECK(position_of(client, "hip") == Near{{0, 0, 3}});
}

TEST_CASE_METHOD(Scene, "Lip sync mixes the poses of two shapes") {
    // Shape n is at (n + 1) / 32 seconds, where the jaw is at n squared.
    std::vector<Key<glm::vec3>> keys;
    for (int shape = 0; shape < 16; ++shape)
        keys.push_back({static_cast<float>(shape + 1) / 32, {shape * shape, 0, 0}});
    const ModelDesc face =
        model_of("face", {{.name = "jaw"}},
                 {{.name = "talk", .length = 0.5F, .transition = 0, .tracks = {{"jaw", {position_keys(keys)}}}},
                  hold_clip("rest", "jaw", {0, 0, 0})});
    const odyssey::LipTrack track{1, {{0, 2}, {1, 10}}};
    Instance body{make(model_of("body", {{.name = "headhook"}}))};
    CHECK(refusal(body.as<odyssey::Controls>()->speak(track)).code == ErrorCode::not_found);

    Instance* head = must(body.attach("headhook", Instance{make(face)}));
    must(body.as<odyssey::Controls>()->speak(track));
    must(head->play("rest", at_once));
    run(body, 0.25F);
    CHECK(position_of(*head, "jaw") == Near{{0.75F * 4 + 0.25F * 100, 0, 0}, 1e-3F});
    run(body, 1);
    CHECK(position_of(*head, "jaw") == Near{{50, 0, 0}, 1e-2F});
    run(body, 0.3F);
    CHECK(position_of(*head, "jaw") == Near{{0, 0, 0}});
}

TEST_CASE_METHOD(Scene, "A look turns a node within its limits, and lets go of a far target") {
    Instance instance{
        make(model_of("looker", {{.name = "hturn_g"}, {.name = "nose", .parent = "hturn_g", .position = {0, 1, 0}}}))};
    const auto nose_after = [&](const glm::vec3& target, float seconds) {
        REQUIRE(instance.as<odyssey::Controls>()->look_at({target}));
        run(instance, seconds, 120);
        return position_of(instance, "nose");
    };
    CHECK(nose_after({-5, 0, 0}, 0.125F) == Near{{-0.5F, 0.8660254F, 0}});
    CHECK(nose_after({-5, 0, 0}, 0.5F) == Near{{-0.8660254F, 0.5F, 0}});
    CHECK(nose_after({2, 2, 1}, 0.5F) == Near{glm::vec3{2, 2, 1} / 3.0F});
    CHECK(nose_after({0, 1, 5}, 0.5F) == Near{{0, 0.7071068F, 0.7071068F}});
    CHECK(nose_after({11, 0, 0}, 0.5F) == Near{{0, 1, 0}});
    CHECK_FALSE(instance.as<odyssey::Controls>()->look_at({.node = "tail"}));
}

TEST_CASE_METHOD(Walking, "A viewpoint takes a node's place and keeps the lens") {
    instance.set_transform({{1, 2, 3}, 1, turn(90, {1, 0, 0})});
    const Camera camera = instance.as<odyssey::Controls>()->viewpoint("hand", {.vertical_fov = 0.5F}).value();
    CHECK(camera.position + camera.orientation * glm::vec3{0, 0, -1} == Near{{1, 3, 3}});
    CHECK(camera.vertical_fov == 0.5F);
    CHECK_FALSE(instance.as<odyssey::Controls>()->viewpoint("none"));
}

TEST_CASE_METHOD(Scene, "Levels of detail switch by distance, and carry the clip and its time across") {
    ModelDesc middle = walker("walker_x"), lowest = walker("walker_z");
    middle.animations.clear();
    lowest.animations[0] = slide_clip("walk", "hip", {0, 2, 0});
    const bool has_lowest = GENERATE(true, false);
    add_model(files, middle);
    if (has_lowest) add_model(files, lowest);
    Instance instance{make(walker())};
    const auto corner_from = [&](float distance) {
        return vertices_of(drawn(instance, {.position = {0, 0, distance}}))[0].position;
    };
    // The quad's radius is 0.7071, so the levels begin at 5.303 and 13.258.
    must(instance.play("walk", at_once));
    run(instance, 0.25F);
    CHECK(corner_from(5.2F) == Near{{0.25F, 0, 0}});
    CHECK(instance.lod() == 0);
    CHECK(corner_from(5.4F) == Near{{0.25F, 0, 0}});
    CHECK(instance.lod() == 1);

    // A level that was not drawn must still be left where the clip left it.
    run(instance, 0.25F);
    must(instance.play("wave"));
    run(instance, 1);
    CHECK(corner_from(13.3F) == (has_lowest ? Near{{0, 1, 0}} : Near{{0.5F, 0, 0}}));
    CHECK(instance.lod() == (has_lowest ? 2 : 1));

    instance.as<odyssey::Controls>()->set_lod_distances({100, 200});
    corner_from(50);
    CHECK(instance.lod() == 0);
    instance.force_lod(1);
    instance.set_node_visible(1, false);
    CHECK(drawn(instance).items.empty());
    CHECK(instance.lod() == 1);
}

TEST_CASE_METHOD(Scene, "Far from the focus, nodes deep in the tree keep still") {
    ModelDesc chain = model_of("chain", {}, {{.name = "stretch"}});
    for (int depth = 2; depth <= 14; ++depth) {
        const std::string name = std::to_string(depth);
        chain.nodes.push_back({.name = name, .parent = chain.nodes.back().name});
        chain.animations[0].tracks.push_back({name, {position_keys({{0, {0, 0, 0}}, {1, {2, 0, 0}}})}});
    }
    // With no mesh, r is 0.3125.
    const auto [distance, moved] = GENERATE(table<float, float>({{3.7F, 13}, {3.8F, 11}, {9.4F, 7}}));
    Instance instance{make(chain)};
    instance.as<odyssey::Controls>()->set_animation_focus(glm::vec3{1, distance, 50});
    must(instance.play("stretch", at_once));
    instance.update(0);
    run(instance, 0.5F);
    CHECK(position_of(instance, "14") == Near{{moved, 0, 0}});
}
