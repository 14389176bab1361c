// The stateless pose: keys, blends, layers and procedural bones.
#include "support/catch.hpp"
#include "support/source_clips.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using namespace mdlrt::source;

namespace {

glm::quat yawed(float radians) {
    return {std::cos(radians / 2), z_axis * std::sin(radians / 2)};
}

/// Two frames, a second apart, between which a bone turns about Z.
AnimationDesc turn(std::string name, int bone, float yaw) {
    return {.name = std::move(name), .frames = 2, .fps = 1, .tracks = {{bone, {}, {{0, 0, 0}, {0, 0, yaw}}}}};
}

}  // namespace

TEST_CASE("Every encoding gives the same motion") {
    SourceModel model = arm();
    AnimationDesc walk = slide("walk", {40, 0, 0}, 41);
    walk.tracks.push_back({1, {{8, 0, 0}}, {{0, 0, quarter_turn}}});
    walk.compact = GENERATE(false, true);
    walk.block = GENERATE(0, 1);
    model.version = GENERATE(44, 45, 47, 49);
    if (model.version >= 47) walk.section_frames = GENERATE(0, 7, 10, 40, 41);
    if (model.version == 49) walk.flags = GENERATE(0U, clip_flag::frame_animation);
    add_clip(model, walk);
    const Scene scene{model};

    const auto sampler = must(scene.model()->bind("walk"));
    std::vector<Transform> pose(3);
    for (const float seconds : {0.0F, 0.24F, 0.26F, 0.99F, 1.0F, 5.0F, 0.51F, 0.5F, 0.49F, -1.0F}) {
        sampler->sample(seconds, pose);
        CHECK(pose[2].position == roughly(40 * std::clamp(seconds, 0.0F, 1.0F) + 8, 10, 0));
    }
}

TEST_CASE("Version 45's sections are of another kind, so the animation is lost") {
    SourceModel model = arm();
    model.version = 45;
    add_clip(model, slide("walk", {40, 0, 0}, 41));
    model.animations[0].section_frames = 10;
    CHECK(Scene{model}.pose("walk", 0.5F)[0].position == roughly(0, 0, 0));
}

TEST_CASE("A frame animation turns, and its delta leaves other bones alone") {
    SourceModel model = arm();
    model.version = 49;
    AnimationDesc bend = turn("bend", 1, quarter_turn);
    bend.flags = clip_flag::frame_animation;
    bend.compact = GENERATE(false, true);
    add_clip(model, bend, clip_flag::delta);
    const Scene scene{model};
    CHECK(yaw_of(scene.pose("bend", 0.5F)[1]) == Approx(45).margin(0.05));
    CHECK(scene.pose("bend", 1)[2].position == roughly(10, 10, 0));
}

TEST_CASE("Only a frame animation divides its 48-bit rotations as version 49 does") {
    SourceModel model = arm();
    model.version = 49;
    const bool frames = GENERATE(false, true);
    AnimationDesc turned = still("turned", {}, 2 * std::asin(16000 / (frames ? 16384.5F : 16384.0F)));
    turned.flags = frames ? clip_flag::frame_animation : 0;
    turned.compact = true;
    add_clip(model, turned);
    const float z = Scene{model}.pose("turned")[0].orientation.z;
    CHECK(z * (frames ? 16384.5F : 16384.0F) == Approx(16000).epsilon(0).margin(0.05));
}

TEST_CASE("Rotations mix linearly between frames, and spherically by weight") {
    SourceModel model = arm();
    add_clip(model, turn("keys", 0, quarter_turn));
    add_clip(model, still("weighted", {8, 0, 0}, quarter_turn)).weights = {0.25F};
    add_clip(model, still("tripled", {1, 0, 0}, quarter_turn / 3), clip_flag::delta).weights = {3};
    const Scene scene{model};
    // 2 atan(0.25 sin 45 / (0.75 + 0.25 cos 45))
    CHECK(yaw_of(scene.pose("keys", 0.25F)[0]) == Approx(21.598F).margin(0.05));
    CHECK(yaw_of(scene.pose("weighted")[0]) == Approx(22.5F).margin(0.05));
    CHECK(scene.pose("weighted")[0].position == roughly(2, 0, 0));
    CHECK(scene.pose("tripled")[1].position == roughly(3, 10, 0));
}

TEST_CASE("A delta multiplies on the left, or with POST on the right") {
    SourceModel model = arm();
    model.bones[0].angles = {0, quarter_turn, 0};
    add_clip(model, still("before", {0, 0, 1}, quarter_turn), clip_flag::delta);
    add_clip(model, still("after", {0, 0, 1}, quarter_turn), clip_flag::delta | clip_flag::post);
    const Scene scene{model};
    CHECK(scene.pose("before")[1].position == roughly(0, 0, -9));
    CHECK(scene.pose("after")[1].position == roughly(0, 10, 1));
}

TEST_CASE("A bone with a fixed alignment blends the long way round if its reference says so") {
    SourceModel model = arm();
    model.animations = {turn("left", 0, 1.5F * quarter_turn), turn("right", 0, -1.5F * quarter_turn)};
    model.parameters = {{"side"}};
    model.sequences = {{.name = "swing", .animations = {0, 1}, .across = {2, 0, 0, 1}}};
    CHECK(std::abs(yaw_of(Scene{model}.pose("swing", 1)[0])) == Approx(180).margin(0.05));
    model.bones[0].flags |= bone_flag::fixed_alignment;
    model.bones[0].alignment = convert::no_rotation;
    CHECK(yaw_of(Scene{model}.pose("swing", 1)[0]) == Approx(0).margin(0.05));
}

TEST_CASE("Pose parameters wrap, clamp and follow descending keys") {
    SourceModel model = arm();
    model.parameters = {{"yaw", -180, 180, 360}, {"speed", 10, 30}};
    model.animations = {still("a", {0, 0, 0}), still("b", {8, 0, 0}), still("c", {32, 0, 0})};
    model.sequences = {{.name = "turn", .animations = {0, 1, 2}, .across = {3, 0, -180, 180}},
                       {.name = "run", .animations = {0, 1, 2}, .across = {3, 1, 30, 10, {30, 26, 10}}}};
    const Scene scene{model};
    CHECK(scene.pose("turn")[0].position.x == Approx(8).margin(0.05));
    CHECK(scene.pose("turn", 0, {{"YAW", 270}})[0].position.x == Approx(4).margin(0.05));
    CHECK(scene.pose("run")[0].position.x == Approx(17).margin(0.05));
    CHECK(scene.pose("run", 0, {{"speed", 28}})[0].position.x == Approx(4).margin(0.05));
    CHECK(scene.pose("run", 0, {{"speed", -5}})[0].position.x == Approx(32).margin(0.05));
}

TEST_CASE("A 2-D blend uses three corners, on a diagonal that alternates") {
    SourceModel model = arm();
    model.parameters = {{"x", 0, 2}, {"y", 0, 1}};
    model.animations = {still("low", {0, 0, 0}), still("high", {0, 0, 8})};
    model.sequences = {{.name = "aim", .animations = {0, 0, 0, 0, 1, 0}, .across = {3, 0, 0, 2}, .down = {2, 1, 0, 1}}};
    const Scene scene{model};
    const auto height = [&](float x, float y) { return scene.pose("aim", 0, {{"x", x}, {"y", y}})[0].position.z; };
    CHECK(height(0.75F, 0.25F) == Approx(2).margin(0.05));
    CHECK(height(0.25F, 0.75F) == Approx(2).margin(0.05));
    CHECK(height(1.25F, 0.25F) == Approx(2).margin(0.05));
    CHECK(height(1.75F, 0.5F) == Approx(2).margin(0.05));
    CHECK(height(0.5F, 0.5F) == Approx(4).margin(0.05));
}

TEST_CASE("An empty animation gives no pose, but its layers still run") {
    SourceModel model = arm();
    add_clip(model, still("base", {4, 0, 0})).layers = {{1}};
    add_clip(model, {.name = "gesture", .flags = clip_flag::all_zeros | clip_flag::delta}).layers = {{2}};
    add_clip(model, still("nod", {0, 0, 2}), clip_flag::delta);
    CHECK(Scene{model}.pose("base")[2].position == roughly(24, 0, 2));
}

TEST_CASE("Autolayers follow their ramps") {
    SourceModel model = arm();
    model.parameters = {{"lift", 0, 10}};
    add_clip(model, still("up", {0, 0, 8}), clip_flag::delta);
    add_clip(model, slide("rising", {0, 0, 8}), clip_flag::delta);
    const auto layered = [&](const char* name, const convert::LayerDesc& layer) {
        add_clip(model, slide(name, {})).layers = {layer};
    };
    layered("linear", {0, 0, {0, 0.4F, 0.6F, 1}});
    layered("spline", {0, layer_flag::spline, {0, 0.4F, 0.6F, 1}});
    layered("late", {1, 0, {0.5F, 0.5F, 1, 1}});
    layered("posed", {0, layer_flag::pose, {0, 8, 20, 20}});
    layered("always", {0, 0, {NAN, NAN, NAN, NAN}});
    layered("fading", {0, layer_flag::cross_fade, {0, 0, 0.5F, 1}});
    layered("unblended", {0, layer_flag::no_blend, {0, 0, 0.5F, 1}});
    const Scene scene{model};
    const auto height = [&](const char* clip, float seconds) { return scene.pose(clip, seconds)[0].position.z; };

    CHECK(height("linear", 0.1F) == Approx(2).margin(0.05));
    CHECK(height("linear", 0.8F) == Approx(4).margin(0.05));
    CHECK(height("spline", 0.1F) == Approx(8 * 0.15625F).margin(0.05));
    CHECK(height("late", 0.4F) == Approx(0).margin(0.05));
    CHECK(height("late", 0.75F) == Approx(4).margin(0.05));
    CHECK(height("posed", 0) == Approx(5).margin(0.05));
    CHECK(height("always", 0.3F) == Approx(8).margin(0.05));

    // At a weight of 0.5, with the ramp at 0.5: 0.25 / (1 - 0.5 + 0.25), and 0.5.
    for (const auto& [clip, expected] : {std::pair{"fading", 8.0F / 3}, {"unblended", 4.0F}}) {
        Instance instance = scene.instance(clip, {.transition = false, .overlay = true});
        controls_of(instance).set_overlay_weight(clip, 0.5F);
        instance.update(0.75F);
        CHECK(instance.pose()[0].position.z == Approx(expected).margin(0.05));
    }
}

TEST_CASE("A local layer joins its sequence before that is weighted") {
    SourceModel model = arm();
    add_clip(model, still("up", {0, 0, 8}), clip_flag::delta);
    auto& local = add_clip(model, still("local", {4, 0, 0}), clip_flag::local);
    local.layers = {{0, layer_flag::local}};
    local.weights = {0.5F};
    CHECK(Scene{model}.pose("local")[0].position == roughly(2, 0, 4));
}

TEST_CASE("A cycle can come from the clock or from a parameter") {
    SourceModel model = arm();
    model.parameters = {{"open", 0, 4}};
    add_clip(model, slide("clock", {10, 0, 0}), clip_flag::realtime);
    add_clip(model, slide("door", {10, 0, 0}), clip_flag::cycle_pose);
    const Scene scene{model};
    CHECK(scene.pose("clock", 2.3F)[0].position.x == Approx(3).margin(0.05));
    CHECK(scene.pose("door", 0.9F, {{"open", 1}})[0].position.x == Approx(2.5F).margin(0.05));
}

TEST_CASE("A WORLD sequence blends rotations in model space") {
    SourceModel model = arm();
    add_clip(model, still("base", {}, quarter_turn)).layers = {{1}};
    AnimationDesc level = still("level", {4, 0, 0});
    level.tracks.push_back({1, {{12, 0, 0}}, {{0, 0, 0}}});
    add_clip(model, level, clip_flag::world).weights = {0.5F, 1, 1};
    const auto pose = Scene{model}.pose("base");
    CHECK(yaw_of(pose[0]) == Approx(45).margin(0.05));
    CHECK(pose[0].position == roughly(0, 0, 0));
    CHECK(yaw_of(pose[1]) == Approx(0).margin(0.05));
    CHECK(pose[2].position == roughly(12 * std::sqrt(0.5F) + 10, 12 * std::sqrt(0.5F), 0));
}

TEST_CASE("A WORLD sequence's local layers turn the bones below one that it gives no weight") {
    SourceModel model = arm();
    add_clip(model, still("base", {})).layers = {{1}};
    auto& level = add_clip(model, still("level", {}), clip_flag::world | clip_flag::local);
    level.weights = {0, 1, 1};
    level.layers = {{2, 0x1000}};
    add_clip(model, still("turn", {}, quarter_turn));
    const auto pose = Scene{model}.pose("base");
    CHECK(yaw_of(pose[0]) == Approx(0).margin(0.05));
    CHECK(yaw_of(pose[1]) == Approx(90).margin(0.05));
}

TEST_CASE("A blend grid past the limit is refused") {
    SourceModel model = arm();
    auto& wide = add_clip(model, still("wide", {}));
    wide.across.size = 1025;
    wide.animations.assign(1025, 0);
    CHECK(refusal(Scene{model}.model()->bind("wide")).code == ErrorCode::limit_exceeded);
}

TEST_CASE("Local hierarchy hangs a bone on another for a while") {
    SourceModel model = arm();
    model.bones.push_back({"cup", -1, {0, 6, 0}});
    AnimationDesc drink = slide("drink", {10, 0, 0});
    drink.block = GENERATE(0, 1);
    drink.local_hierarchy = {
        {.track = {3, {{0, 0, 1}, {0, 0, 2}, {0, 0, 3}, {0, 0, 4}, {0, 0, 5}, {0, 0, 6}, {0, 0, 7}}},
         .new_parent = 2,
         .envelope = {0.2F, 0.4F, 0.8F, 0.8F},
         .first_frame = 2}};
    add_clip(model, drink);
    const Scene scene{model};
    CHECK(scene.pose("drink", 0.1F)[3].position == roughly(0, 6, 0));
    CHECK(scene.pose("drink", 0.3F)[3].position == roughly(11.5F, 3, 1));
    CHECK(scene.pose("drink", 0.55F)[3].position == roughly(25.5F, 0, 4.5F));
}

TEST_CASE("Procedural bones follow a moving control") {
    SourceModel model = arm();
    add_clip(model, turn("bend", 1, quarter_turn));
    model.bones.push_back({"helper", 0});
    auto& procedure = model.bones.back().procedure;
    const auto helper_at = [&](float seconds) { return Scene{model}.pose("bend", seconds)[3]; };

    SECTION("quaternion interpolation") {
        procedure = convert::QuatInterpDesc{
            1, {{yawed(0), quarter_turn, {{2, 0, 0}}}, {yawed(quarter_turn), quarter_turn, {{0, 4, 0}, yawed(1)}}}};
        CHECK(helper_at(0).position == roughly(2, 0, 0));
        CHECK(helper_at(0.5F).position == roughly(1, 2, 0));
        CHECK(yaw_of(helper_at(0.5F)) == Approx(28.648F).margin(0.05));
        CHECK(helper_at(1).position == roughly(0, 4, 0));
    }
    SECTION("with no trigger in reach, the first holds") {
        procedure = convert::QuatInterpDesc{1, {{yawed(3), 0.1F, {{2, 0, 0}}}, {yawed(-3), 0.1F, {{0, 4, 0}}}}};
        CHECK(helper_at(0).position == roughly(2, 0, 0));
    }
    SECTION("axis interpolation") {
        convert::AxisInterpDesc axes{1, 0};
        axes.results[0] = {{2, 0, 0}};
        axes.results[2] = {{0, 4, 0}, yawed(quarter_turn)};
        procedure = axes;
        CHECK(helper_at(0).position == roughly(2, 0, 0));
        CHECK(helper_at(0.5F).position == roughly(1, 2, 0));
        CHECK(yaw_of(helper_at(0.5F)) == Approx(45).margin(0.05));
    }
    SECTION("aim at a bone") {
        procedure = convert::AimAtDesc{.parent = 0, .target = 2};
        CHECK(yaw_of(helper_at(1)) == Approx(45).margin(0.05));
        CHECK(helper_at(1).orientation * z_axis == roughly(z_axis));
    }
    SECTION("aim at an attachment, keeping upright") {
        model.attachments = {{"tip", 2, {{0, 0, 10}}}};
        procedure = convert::AimAtDesc{.parent = 0, .target = 0, .at_attachment = true, .base_position = {10, 0, 0}};
        const Transform helper = helper_at(1);
        CHECK(helper.position == roughly(10, 0, 0));
        CHECK(helper.orientation * x_axis == roughly(glm::normalize(glm::vec3{0, 1, 1})));
        CHECK(helper.orientation * y_axis == roughly(-1, 0, 0));
    }
}

TEST_CASE("A blend that wanders over its grid gives what a fresh sampler gives") {
    SourceModel model = arm();
    model.parameters = {{"x", 0, 2}, {"y", 0, 2}};
    model.sequences = {{.name = "grid", .animations = {}, .across = {3, 0, 0, 2}, .down = {3, 1, 0, 2}}};
    for (int place = 0; place < 9; ++place) {
        const glm::vec3 to{place, place * place % 7, 1};
        const std::string name = "a" + std::to_string(place);
        model.animations.push_back(place == 4 ? still(name, to) : slide(name, to));
        model.sequences[0].animations.push_back(place);
    }
    const Scene scene{model};
    Instance instance = scene.instance("grid", {.loop = true});
    for (int frame = 0; frame < 100; ++frame) {
        const float angle = 0.3F * static_cast<float>(frame), x = 1 + std::cos(angle), y = 1 + std::sin(0.7F * angle);
        controls_of(instance).set_parameter(0, x);
        controls_of(instance).set_parameter(1, y);
        instance.update(0.03F);
        const std::vector<Transform> fresh = scene.pose("grid", instance.playback()->time, {{"x", x}, {"y", y}});
        REQUIRE(instance.pose()[0].position == roughly(fresh[0].position));
    }
}
