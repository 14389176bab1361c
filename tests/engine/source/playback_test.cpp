// An instance in time: fades, overlays, events, activities, transitions and root motion.
#include "support/catch.hpp"
#include "support/source_clips.hpp"

#include "support/allocations.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
namespace clip_flag = source::clip_flag;

namespace {

using Names = std::vector<std::string>;

Names events_in(Instance& instance, float seconds) {
    instance.update(seconds);
    Names names;
    for (const mdlrt::Event& event : instance.events()) {
        const char* const kinds[] = {"", "started ", "looped ", "finished "};
        names.push_back(event.kind == mdlrt::Event::Kind::marker
                            ? std::string{event.name}
                            : kinds[static_cast<int>(event.kind)] + std::string{event.clip});
    }
    return names;
}

glm::vec3 root_after(Instance& instance, float seconds) {
    instance.update(seconds);
    return instance.pose()[0].position;
}

}  // namespace

TEST_CASE("A sequence loops or holds its end, at any speed") {
    SourceModel model = arm();
    add_clip(model, slide("loop", {10, 0, 0}), clip_flag::looping);
    add_clip(model, slide("once", {10, 0, 0}));
    const Scene scene{model};

    Instance looping = scene.instance("loop", {.speed = 2});
    CHECK(root_after(looping, 0.65F) == roughly(3, 0, 0));
    must(looping.play("loop"));
    CHECK(root_after(looping, 0.1F) == roughly(4, 0, 0));
    looping.seek(0.9F);
    CHECK(root_after(looping, 0) == roughly(9, 0, 0));

    Instance once = scene.instance("once", {.speed = -1, .start = 0.8F});
    CHECK(root_after(once, 0.1F) == roughly(7, 0, 0));
    CHECK_FALSE(once.playback()->finished);
    CHECK(root_after(once, 5) == roughly(0, 0, 0));
    CHECK(once.playback()->finished);

    Instance held = scene.instance("loop", {.loop = false});
    CHECK(root_after(held, 3) == roughly(10, 0, 0));
}

TEST_CASE("The old sequence fades out over the new, still moving") {
    SourceModel model = arm();
    add_clip(model, slide("old", {10, 0, 0})).fade_out = 0.4F;
    add_clip(model, still("new", {0, 8, 0})).fade_in = 2;
    add_clip(model, still("snap", {0, 0, 8}), clip_flag::snap);
    const Scene scene{model};
    Instance instance = scene.instance("old");
    instance.update(0.5F);
    must(instance.play("new"));
    CHECK(root_after(instance, 0) == roughly(5, 0, 0));

    SECTION("for the shorter of their fade times") {
        // S(0.75) = 0.84375
        CHECK(root_after(instance, 0.1F) == roughly(6 * 0.84375F, 8 * 0.15625F, 0));
        CHECK(root_after(instance, 0.31F) == roughly(0, 8, 0));
    }
    SECTION("unless the next snaps") {
        must(instance.play("snap"));
        CHECK(root_after(instance, 0) == roughly(0, 0, 8));
    }
    SECTION("and stopping fades to rest") {
        instance.update(1);
        instance.stop();
        CHECK_FALSE(instance.playback());
        CHECK(root_after(instance, 0.1F) == roughly(0, 4, 0));
    }
}

TEST_CASE("An overlay eases in, takes a weight, and leaves when it ends") {
    SourceModel model = arm();
    add_clip(model, still("idle", {4, 0, 0}));
    add_clip(model, slide("hop", {0, 0, 10}), clip_flag::delta);
    const Scene scene{model};
    Instance instance = scene.instance("idle");
    must(instance.play("hop", {.overlay = true}));
    CHECK(root_after(instance, 0.1F) == roughly(4, 0, 0.5F));
    CHECK(controls_of(instance).set_overlay_weight("HOP", 0.2F));
    CHECK(root_after(instance, 0.4F) == roughly(4, 0, 1));
    CHECK(instance.playback()->clip == "idle");
    instance.update(0.6F);
    CHECK(root_after(instance, 0.3F) == roughly(4, 0, 0));
    CHECK_FALSE(controls_of(instance).set_overlay_weight("hop", 1));
}

TEST_CASE("Events fire once each, in order, across a loop") {
    SourceModel model = arm();
    add_clip(model, slide("walk", {}), clip_flag::looping).events = {{0.75F, "c"}, {0, "a"}, {1, "d"}, {0.25F, "b"}};
    add_clip(model, still("bang", {})).events = {{NAN, "", "shot.wav", 5004}};
    const Scene scene{model};
    Instance instance = scene.instance("walk");
    CHECK(events_in(instance, 0.25F) == Names{"started walk", "a", "b"});
    CHECK(events_in(instance, 0).empty());
    CHECK(events_in(instance, 1.125F) == Names{"c", "d", "looped walk", "a", "b"});
    CHECK(events_in(instance, 1e6F).size() < 100);

    must(instance.play("walk", {.loop = false, .speed = -1, .restart = true}));
    CHECK(events_in(instance, 2) == Names{"started walk", "d", "c", "b", "a", "finished walk"});
    CHECK(events_in(instance, 1).empty());

    must(instance.play("bang"));
    REQUIRE(events_in(instance, 0.1F) == Names{"started bang", "", "finished bang"});
    CHECK(instance.events()[1].number == 5004);
    CHECK(instance.events()[1].options == "shot.wav");
    CHECK(instance.events()[1].type == 0);
    must(instance.play("walk"));
    REQUIRE(events_in(instance, 0) == Names{"started walk", "a"});
    CHECK(instance.events()[1].type == source::Event::named);
    CHECK(scene.model()->clip_events(0)[2].time == Approx(0.75));
}

TEST_CASE("An activity's sequences are drawn by weight and by modifier") {
    SourceModel model = arm();
    for (const auto& [name, weight] : {std::pair{"rare", 0}, {"common", 3}, {"hurt", -4}}) {
        auto& sequence = add_clip(model, still(name, {}));
        sequence.activity = weight < 0 ? "ACT_LIMP" : "ACT_IDLE";
        sequence.activity_weight = weight;
    }
    add_clip(model, still("crouched", {})).activity = "ACT_LIMP";
    model.sequences.back().activity_modifiers = {"crouch"};
    const Scene scene{model};
    Instance instance = scene.instance();

    int common = 0;
    for (int draw = 0; draw < 400; ++draw) {
        must(instance.play("act_idle"));
        common += instance.playback()->clip == "common";
    }
    CHECK(common == Approx(300).margin(30));

    must(instance.play("hurt"));
    for (int draw = 0; draw < 30; ++draw)
        must(controls_of(instance).play_activity("ACT_LIMP"));
    CHECK(instance.playback()->clip == "hurt");
    const std::string_view modifiers[] = {"Crouch"};
    must(controls_of(instance).play_activity("ACT_LIMP", {}, modifiers));
    CHECK(instance.playback()->clip == "crouched");
    CHECK(refusal(controls_of(instance).play_activity("ACT_FLY")).code == ErrorCode::not_found);
}

TEST_CASE("The transition graph leads from one sequence to another") {
    SourceModel model = arm();
    model.nodes = {"lying", "sitting", "standing"};
    model.transitions = {0, 2, 2, 1, 0, 3, 2, 2, 0};
    const auto link = [&](const char* name, int from, int to, bool reversible) {
        auto& sequence = add_clip(model, slide(name, {10, 0, 0}));
        sequence.entry_node = from, sequence.exit_node = to, sequence.reversible = reversible;
    };
    link("lie", 1, 1, false);
    link("sit up", 1, 2, false);
    link("sit down", 3, 2, true);
    link("stand", 3, 3, false);
    const Scene scene{model};
    Instance instance = scene.instance("lie");

    must(controls_of(instance).transition_to("stand"));
    CHECK(instance.playback()->clip == "sit up");
    CHECK(root_after(instance, 1.3F) == roughly(7, 0, 0));
    CHECK(instance.playback()->clip == "sit down");
    instance.update(1);
    CHECK(instance.playback()->clip == "stand");
    CHECK(instance.playback()->time == Approx(0.3));
}

TEST_CASE("Root motion is handed over, across laps and round corners") {
    SourceModel model = arm();
    AnimationDesc walk = slide("walk", {});
    walk.movements = {{.end_frame = 10, .start_speed = 0, .end_speed = 40, .position = {20, 0, 0}}};
    add_clip(model, walk, clip_flag::looping);
    walk.name = "veer";
    walk.movements = {{.end_frame = 5, .angle = 90},
                      {.end_frame = 10, .start_speed = 8, .end_speed = 8, .angle = 90, .position = {8, 0, 0}}};
    add_clip(model, walk);
    const Scene scene{model};

    Instance instance = scene.instance("walk");
    const source::Controls& controls = controls_of(instance);
    CHECK(controls.ground_speed() == Approx(20));
    instance.update(0.5F);
    CHECK(controls.root_motion().position == roughly(5, 0, 0));
    instance.update(2.25F);
    CHECK(controls.root_motion().position == roughly(40 + 11.25F - 5, 0, 0));

    must(instance.play("veer"));
    instance.update(0.5F);
    CHECK(yaw_of(controls.root_motion()) == Approx(90).margin(0.05));
    instance.update(3);
    CHECK(controls.root_motion().position == roughly(0, -8, 0));
}

TEST_CASE("Autoplay, parameters, bone controllers and overrides shape an instance") {
    SourceModel model = arm();
    model.parameters = {{"lift", 0, 8}};
    model.bone_controllers = {{1, source::motion_flag::z_rotation, -90, 90, 2}, {2, source::motion_flag::z, 0, 4, 0}};
    add_clip(model, slide("bob", {0, 10, 0}), clip_flag::autoplay | clip_flag::delta);
    model.animations.push_back(still("low", {0, 0, 0}));
    model.animations.push_back(still("high", {0, 0, 8}));
    model.sequences.push_back({.name = "hover", .animations = {1, 2}, .across = {2, 0, 0, 8}});
    const Scene scene{model};
    Instance instance = scene.instance("hover");
    source::Controls& controls = controls_of(instance);

    CHECK(root_after(instance, 1.25F) == roughly(0, 2.5F, 4));
    controls.set_stages({.autoplay = false});
    must(controls.set_parameter("lift", -3));
    CHECK(controls.parameters()[0] == 0);
    CHECK(refusal(controls.set_parameter("lift", NAN)).code == ErrorCode::invalid_argument);
    CHECK(controls.set_bone_controller(2, -270));
    CHECK(controls.set_bone_controller(0, 9));
    CHECK_FALSE(controls.set_bone_controller(1, 0));
    instance.update(0);
    CHECK(instance.pose()[2].position == roughly(10, 10, 4));

    instance.override_node(1, Transform{.position = {0, 1, 0}, .scale = 2});
    instance.update(0);
    CHECK(instance.pose()[2].position == roughly(20, 1, 8));
    instance.override_node(1, Transform{.position = {NAN, 0, 0}});
    instance.update(0);
    CHECK(instance.pose()[2].position == roughly(20, 0, 0));
    CHECK(scene.log.has("bad-pose"));
}

TEST_CASE("Controls can be read back, and parameters can start as a game starts them") {
    SourceModel model = every_source_record();
    model.parameters.push_back({"claws", 0, 1});
    model.flex_drivers.clear();
    const Scene scene{model};
    CHECK(scene.instance().as<source::Controls>()->parameters()[1] == 0.5F);
    Instance instance{scene.model(), {.parameters_at_zero = true}};
    source::Controls& controls = controls_of(instance);
    CHECK(controls.parameters()[1] == 0);

    controls.set_skin(1);
    must(controls.set_flex("smile", 0.25F));
    CHECK(controls.set_bone_controller(0, 45));
    CHECK(controls.skin() == 1);
    CHECK(controls.flexes()[0] == 0.25F);
    CHECK(controls.flex_weights()[0] == 0.25F);
    CHECK(controls.bone_controller(0).value() == Approx(30));
    CHECK_FALSE(controls.bone_controller(1));
}

TEST_CASE("A warm frame of blends, blocks and merged bones allocates nothing and opens no file") {
    const Scene scene{every_source_record()};
    Instance instance = scene.instance();
    std::ignore = must(instance.attach("merge", scene.instance()));
    const auto clips = instance.model()->clips();
    REQUIRE_FALSE(clips.empty());
    must(instance.play(clips[0].name, {.loop = true, .overlay = true}));
    for (const ClipInfo& clip : clips)
        must(instance.play(clip.name, {.queue = true}));
    instance.update(0);

    const int opens = scene.files.opens();
    CHECK(allocations_in([&] {
              for (int frame = 0; frame < 300; ++frame) {
                  controls_of(instance).set_parameter(0, static_cast<float>(frame % 50) / 25 - 1);
                  instance.update(1.0F / 60);
              }
          }) == 0);
    CHECK(scene.files.opens() == opens);
}
