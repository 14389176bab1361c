// Locks and IK rules, on one leg.
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/source_clips.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using namespace mdlrt::source;

namespace {

constexpr std::size_t knee = 2, foot = 3;

/// The hip is 16 above the foot, which is at the origin. Thigh and shin are 10 long, and the knee is at (6, 0, 8).
SourceModel leg() {
    const float pitch = std::atan2(8.0F, 6.0F);
    return {.bones = {{"pelvis", -1, {0, 0, 16}},
                      {"thigh", 0, {}, {0, pitch, 0}},
                      {"shin", 1, {10, 0, 0}, {0, 2 * quarter_turn - 2 * pitch, 0}},
                      {"foot", 2, {10, 0, 0}, {0, pitch - 2 * quarter_turn, 0}}},
            .ik_chains = {{"leg", {1, 2, 3}}}};
}

SourceModel leg_with(const std::vector<convert::IkRuleDesc>& rules) {
    SourceModel model = leg();
    add_clip(model, {.name = "stand", .frames = 11, .fps = 10, .ik_rules = rules});
    return model;
}

convert::TrackDesc steady(glm::vec3 position) {
    return {0, std::vector(11, position)};
}

/// The foot is its own pad.
convert::IkRuleDesc footfall(const convert::EnvelopeDesc& envelope = {0, 0, 1, 1}) {
    return {.type = IkRuleType::ground, .envelope = envelope, .errors = steady({0, 0, 0}), .height = 18};
}

/// Holds the foot that far from the pelvis.
convert::IkRuleDesc tuck(const glm::vec3& to) {
    return {.bone = 0, .errors = steady(to)};
}

/// Level ground, whatever its normal says.
Environment ground_at(float height, glm::vec3 normal = z_axis) {
    return {.trace = [height, normal](const Segment& segment) -> std::optional<Hit> {
        if (height > segment.start.z || height < segment.end.z) return std::nullopt;
        return Hit{.point = {segment.start.x, segment.start.y, height}, .normal = normal};
    }};
}

Transform foot_after(Instance& instance, float seconds, const Environment& environment = {}) {
    instance.update(seconds, environment);
    return instance.transform() * instance.pose()[foot];
}

}  // namespace

TEST_CASE("A locked foot stays put while the pelvis moves") {
    SourceModel model = leg();
    const bool autoplay = GENERATE(false, true);
    if (GENERATE(false, true)) model.ik_chains[0].knee_direction = z_axis;
    auto& crouch =
        add_clip(model, still("crouch", {0, 0, -4}), clip_flag::delta | (autoplay ? clip_flag::autoplay : 0));
    (autoplay ? model.autoplay_locks : crouch.ik_locks) = {{0}};
    const Scene scene{model};
    Instance instance = scene.instance(autoplay ? "" : "crouch");

    CHECK(foot_after(instance, 0).position == roughly(0, 0, 0));
    CHECK(instance.pose()[foot].orientation * z_axis == roughly(z_axis));
    CHECK(instance.pose()[knee].position == roughly(8, 0, 6));
    controls_of(instance).set_stages({.ik = false});
    CHECK(foot_after(instance, 0).position == roughly(0, 0, -4));
    CHECK(scene.pose("crouch")[foot].position == roughly(0, 0, -4));
}

TEST_CASE("A lock holds as far as its weights say, and one that is listed twice is solved twice") {
    SourceModel model = leg();
    add_clip(model, still("crouch", {0, 0, -4}, quarter_turn), clip_flag::delta | clip_flag::autoplay);
    const auto foot_with = [&](const std::vector<convert::IkLockDesc>& locks) {
        model.autoplay_locks = locks;
        Instance instance = Scene{model}.instance();
        return foot_after(instance, 0);
    };
    const Transform once = foot_with({{0, 0.5F, 1.0F / 3}});
    CHECK(once.position == roughly(0, 0, -2));
    CHECK(yaw_of(foot_with({{0, 0, 1.0F / 3}})) == Approx(30).margin(0.05));
    CHECK(foot_with({{0, 0.5F}, {0, 0.5F}}).position == roughly(0, 0, -1));
}

TEST_CASE("Autoplay locks turn a knee to its stored direction even with no autoplay sequence") {
    SourceModel model = leg();
    model.ik_chains[0].knee_direction = y_axis;
    model.autoplay_locks = {{0}};
    Instance instance = Scene{model}.instance();
    CHECK(foot_after(instance, 0).position == roughly(0, 0, 0));
    CHECK(instance.pose()[knee].position == roughly(0.018F, 6, 8));
}

TEST_CASE("A sequence's lock steers the knee from the model's origin, and an autoplay lock from the knee") {
    SourceModel model = leg();
    model.bones[0].position.y = 100;
    model.ik_chains[0].knee_direction = z_axis;
    const bool autoplay = GENERATE(false, true);
    auto& crouch =
        add_clip(model, still("crouch", {0, 0, -4}), clip_flag::delta | (autoplay ? clip_flag::autoplay : 0));
    (autoplay ? model.autoplay_locks : crouch.ik_locks) = {{0}};
    Instance instance = Scene{model}.instance(autoplay ? "" : "crouch");
    instance.update(0);
    // The aim is 2,000 along (0.8, 0, 0.6), and the origin lies 100 to the side.
    CHECK(instance.pose()[knee].position == (autoplay ? roughly(8, 100, 6) : roughly(7.984F, 99.501F, 6)));
}

TEST_CASE("A self rule holds a foot to another bone, as far as the leg reaches") {
    convert::IkRuleDesc rule{.bone = 0, .envelope = {0, 0.4F, 1, 1}, .errors = steady({0, 0, -12})};
    rule.packed = GENERATE(true, false);
    const Scene scene{leg_with({rule})};
    Instance instance = scene.instance("stand");
    CHECK(foot_after(instance, 0.2F).position == roughly(0, 0, 2));
    CHECK(foot_after(instance, 0.4F).position == roughly(0, 0, 4));
    CHECK(foot_after(instance, 1).position == roughly(0, 0, 4));

    rule.errors = steady({0, 0, -50});
    Instance stretched = Scene{leg_with({rule})}.instance("stand");
    CHECK(foot_after(stretched, 0.5F).position == roughly(0, 0, 16 - 19.996F));

    const convert::IkRuleDesc release{.type = IkRuleType::release, .envelope = {0, 1, 1, 1}};
    rule.errors = steady({0, 0, -12});
    Instance released = Scene{leg_with({rule, release})}.instance("stand");
    CHECK(foot_after(released, 0.5F).position == roughly(0, 0, 2));
}

TEST_CASE("A rule at full strength hides the earlier ones of its limb") {
    SourceModel model = leg_with({tuck({0, 0, -12}), {.type = IkRuleType::release}});
    model.ik_chains[0].knee_direction = y_axis;
    Instance released = Scene{model}.instance("stand");
    released.update(0.5F);
    CHECK(released.pose()[knee].position == roughly(6, 0, 8));  // Even a solve in place would have turned it.

    Instance tucked = Scene{leg_with({footfall(), tuck({0, 0, -12})})}.instance("stand");
    CHECK(foot_after(tucked, 0.5F, ground_at(1)).position == roughly(0, 0, 4));
}

TEST_CASE("A blend's rules are the mean of its corners', if they have as many") {
    SourceModel model = leg();
    model.parameters = {{"lean"}};
    model.sequences = {{.name = "blend", .animations = {0, 1}, .across = {2, 0, 0, 1}}};
    const auto foot_with = [&](const convert::IkRuleDesc& first, const std::vector<convert::IkRuleDesc>& second) {
        model.animations = {{.name = "a", .frames = 11, .fps = 10, .ik_rules = {first}},
                            {.name = "b", .frames = 11, .fps = 10, .ik_rules = second}};
        Instance instance = Scene{model}.instance("blend");
        return foot_after(instance, 0.2F).position;
    };
    convert::IkRuleDesc low = tuck({0, 0, -14}), high = tuck({0, 0, -10});
    CHECK(foot_with(low, {high}) == roughly(0, 0, 4));
    CHECK(foot_with(low, {high, high}) == roughly(0, 0, 0));

    SECTION("in the same lap") {
        low.envelope = {0.1F, 0.1F, 0.4F, 0.4F};
        high.envelope = {0.9F, 0.9F, 1.4F, 1.4F};
        CHECK(foot_with(low, {high}) == roughly(0, 0, 4));
    }
    SECTION("without a corner that has not begun") {
        high.envelope = {0.3F, 0.3F, 1, 1};
        CHECK(foot_with(low, {high}) == roughly(0, 0, 2));
    }
}

TEST_CASE("The bone that a self rule names does not follow the solve") {
    SourceModel model = leg_with({{.bone = 4, .errors = steady({-2, 0, 4})}});
    model.bones.push_back({"pedal", foot, {2, 0, 0}});
    model.bones.push_back({"toe", foot, {3, 0, 0}});
    Instance instance = Scene{model}.instance("stand");
    CHECK(foot_after(instance, 0).position == roughly(0, 0, 4));
    CHECK(instance.pose()[4].position == roughly(2, 0, 0));
    CHECK(instance.pose()[5].position == roughly(3, 0, 4));
}

TEST_CASE("Ground is searched for around the model's floor, wherever the foot is") {
    convert::IkRuleDesc rule = footfall();
    rule.floor = 8;
    rule.height = 2;
    Instance instance = Scene{leg_with({rule})}.instance("stand");
    instance.set_transform({.position = {0, 0, 100}});
    CHECK(foot_after(instance, 0).position == roughly(0, 0, 100));
    CHECK(foot_after(instance, 0, ground_at(101)).position == roughly(0, 0, 100));
    CHECK(foot_after(instance, 0, ground_at(107)).position == roughly(0, 0, 107));
    CHECK(foot_after(instance, 0, ground_at(111)).position == roughly(0, 0, 100));
}

TEST_CASE("A pad is laid on the surface, up to a slope of 33.7 degrees") {
    convert::IkRuleDesc rule = footfall();
    const auto sole_on = [&](const glm::vec3& normal) {
        Instance instance = Scene{leg_with({rule})}.instance("stand");
        return foot_after(instance, 0, ground_at(3, normal)).orientation * z_axis;
    };
    CHECK(sole_on({0, 0.28F, 0.96F}) == roughly(0, 0.28F, 0.96F));
    CHECK(sole_on({0, 0.8F, 0.6F}) == roughly(0, 0.555F, 0.832F));
    rule.errors.angles = {{0, 0.3F, 0}};
    CHECK(sole_on(z_axis) == roughly(std::sin(0.3F), 0, std::cos(0.3F)));
}

TEST_CASE("A planted foot is latched, and its drift fades with the rule") {
    Instance instance = Scene{leg_with({footfall({0, 0, 0.5F, 1})})}.instance("stand");
    const Environment world = ground_at(0);
    instance.update(0, world);
    instance.set_transform({.position = {4, 0, 0}});
    CHECK(foot_after(instance, 0.25F, world).position == roughly(0, 0, 0));
    // The pad has drifted half as far, and the rule pulls the foot half way to it.
    CHECK(foot_after(instance, 0.5F, world).position == roughly(3, 0, 0));
}

TEST_CASE("A latch is lost with its ground, with its rule, or to an unlatch rule") {
    const Environment world = ground_at(0);
    std::vector rules{footfall({0, 0, 1, 1})};
    Environment between = world;
    glm::vec3 expected{4, 0, 0};
    SECTION("but to nothing else") {
        expected = {};
    }
    SECTION("ground") {
        between = ground_at(-100);
    }
    SECTION("rule") {
        rules = {footfall({0, 0, 0.1F, 0.1F}), footfall({0.3F, 0.3F, 1, 1})};
    }
    SECTION("unlatch") {
        rules.push_back({.type = IkRuleType::unlatch, .envelope = {0.1F, 0.1F, 0.3F, 0.3F}});
    }
    Instance instance = Scene{leg_with(rules)}.instance("stand");
    instance.update(0, world);
    instance.set_transform({.position = {4, 0, 0}});
    instance.update(0.2F, between);
    CHECK(foot_after(instance, 0.2F, world).position == roughly(expected));
}

TEST_CASE("A strained latch lets its foot go, and the foot is planted anew") {
    Instance instance = Scene{leg_with({footfall()})}.instance("stand", {.speed = 0.1F});
    const Environment world = ground_at(3);
    instance.update(0, world);
    const auto turned = [](float degrees) {
        return Transform{.orientation = glm::quat{z_axis * glm::radians(degrees)}};
    };
    const bool twist = GENERATE(false, true);

    instance.set_transform(twist ? turned(60) : Transform{.position = {9, 0, 0}});
    run(instance, 1, 60, world);
    CHECK(foot_after(instance, tick, world).position == roughly(0, 0, 3));
    CHECK(yaw_of(foot_after(instance, tick, world)) == Approx(0).margin(0.05));

    const Transform moved = twist ? turned(66) : Transform{.position = {17, 0, 0}};
    instance.set_transform(moved);
    CHECK(allocations_in([&] {
              for (int step = 0; step < 15; ++step)
                  instance.update(tick, world);
          }) == 0);
    CHECK(foot_after(instance, tick, world).position == roughly(moved.position, 0.05F));
    run(instance, 1, 60, world);
    CHECK(foot_after(instance, tick, world).position == roughly(moved.position + 3.0F * z_axis));
    CHECK(yaw_of(foot_after(instance, tick, world)) == Approx(yaw_of(moved)).margin(0.05));
}

TEST_CASE("A foot that was let go is planted in the frame in which its release runs out") {
    // After the strain, a release rises in each frame that ends within a quarter of a second, and falls in as many.
    const auto [seconds, frames] = GENERATE(table<float, int>({{0.017F, 28}, {0.02F, 24}, {0.03F, 16}, {tick, 28}}));
    Instance instance = Scene{leg_with({footfall()})}.instance("stand", {.speed = 0.1F});
    const Environment world = ground_at(0);
    instance.update(0, world);
    instance.set_transform({.orientation = glm::quat{z_axis * glm::radians(63.0F)}});
    for (int frame = 0; frame <= frames; ++frame)
        instance.update(seconds, world);
    instance.set_transform({.position = {2, 0, 0}});
    CHECK(foot_after(instance, seconds, world).position == roughly(0, 0, 0));
}

TEST_CASE("A latch and its strain survive a teleport and a restore") {
    const Scene scene{leg_with({footfall()})};
    const Environment world = ground_at(3);
    Instance instance = scene.instance("stand", {.speed = 0.1F});
    instance.update(0, world);
    instance.set_transform({.position = {17, 0, 0}});
    run(instance, 0.1F, 60, world);

    std::vector<std::byte> bytes;
    instance.save(bytes);
    Instance restored = scene.instance(), carried = scene.instance();
    must(restored.restore(bytes));
    must(carried.restore(bytes));
    carried.teleport({.position = {500, 9, 0}, .orientation = glm::quat{z_axis * quarter_turn}});
    for (int frame = 0; frame < 60; ++frame) {
        for (Instance* each : {&instance, &restored, &carried})
            each->update(tick, world);
        REQUIRE(restored.pose()[foot].position == instance.pose()[foot].position);
        REQUIRE(carried.pose()[foot].position == roughly(instance.pose()[foot].position));
    }
}

TEST_CASE("A long footfall of a loop keeps its limb solved for the rest of the lap") {
    const float end = GENERATE(0.7F, 0.8F);
    SourceModel model = leg_with({footfall({0, 0, end, end})});
    model.animations[0].flags |= clip_flag::looping;
    model.ik_chains[0].knee_direction = y_axis;
    Instance instance = Scene{model}.instance("stand");
    CHECK(foot_after(instance, 0.9F, ground_at(3)).position == roughly(0, 0, 0));
    CHECK(instance.pose()[knee].position.y == Approx(end > 0.75F ? 6 : 0).margin(0.01));
}

TEST_CASE("A lighter sequence moves a slot towards its own rule") {
    SourceModel model = leg_with({footfall()});
    convert::IkRuleDesc tiptoe = footfall();
    tiptoe.errors = steady({0, 0, 4});
    add_clip(model, {.name = "tiptoe", .frames = 11, .fps = 10, .ik_rules = {tiptoe}});
    model.sequences[0].layers = {{1, 0, {0, 1, 1, 1}}};
    Instance instance = Scene{model}.instance("stand");
    CHECK(foot_after(instance, 0.25F, ground_at(2)).position == roughly(0, 0, 3));
}

TEST_CASE("An attachment rule reaches for a target within its radius") {
    const Scene scene{
        leg_with({{.type = IkRuleType::attachment, .errors = steady({0, 0, 0}), .radius = 6, .attachment = "pedal"}})};
    Instance instance = scene.instance("stand");
    controls_of(instance).set_ik_target("Pedal", Transform{.position = {0, 9, 2}});
    CHECK(foot_after(instance, 0).position == roughly(0, 0, 0));
    controls_of(instance).set_ik_target("Pedal", Transform{.position = {0, 3, 2}});
    CHECK(foot_after(instance, 0).position == roughly(0, 3, 2));
    controls_of(instance).set_ik_target("pedal", std::nullopt);
    CHECK(foot_after(instance, 0).position == roughly(0, 0, 0));
}

TEST_CASE("A chain of no length warns, and a rule for a chain that is not there does nothing") {
    SourceModel model =
        leg_with({{.bone = 0, .errors = steady({0, 0, -12})}, {.chain = 7, .errors = steady({1, 1, 1})}});
    model.bones[knee].position = model.bones[foot].position = {};
    const Scene scene{model};
    Instance instance = scene.instance("stand");
    CHECK(foot_after(instance, 0.5F).position == roughly(0, 0, 16));
    CHECK(scene.log.has("bad-ik-chain"));
}
