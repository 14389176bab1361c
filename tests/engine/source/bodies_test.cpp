// An instance in its world: IK, jiggle bones, attachments and hitboxes.
#include "support/catch.hpp"
#include "support/source_clips.hpp"

#include "support/allocations.hpp"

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

/// Level ground at a height that may change.
Environment ground_at(const float& height, glm::vec3 normal = z_axis) {
    return {.trace = [&height, normal](const Segment& segment) -> std::optional<Hit> {
        if (height > segment.start.z || height < segment.end.z) return std::nullopt;
        return Hit{.point = {segment.start.x, segment.start.y, height}, .normal = normal};
    }};
}

Transform foot_after(Instance& instance, float seconds, const Environment& environment = {}) {
    instance.update(seconds, environment);
    return instance.transform() * instance.pose()[foot];
}

/// A bone whose tip, 10 away along its Z, points along the world's +X.
SourceModel tail(const JiggleBone& jiggle) {
    return {.bones = {
                {"root"}, {"tail", 0, {}, {0, quarter_turn, 0}, convert::JiggleDesc{jiggle}}, {"tip", 1, {0, 0, 10}}}};
}

JiggleBone springy() {
    JiggleBone bone{};
    bone.flags = jiggle_flag::flexible;
    bone.length = 10;
    bone.tip_mass = 200;
    for (JiggleBone::Spring* spring : {&bone.yaw, &bone.pitch, &bone.along, &bone.base})
        spring->stiffness = 100, spring->damping = 8;
    return bone;
}

Instance settled(const Scene& scene) {
    Instance instance = scene.instance();
    for (int step = 0; step < 20; ++step)
        instance.update(0.25F);
    return instance;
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

TEST_CASE("A ground rule stands the foot on what the host traces, and latches it there") {
    const Scene scene{leg_with({{.type = IkRuleType::ground, .errors = steady({0, 0, 0}), .height = 18}})};
    Instance instance = scene.instance("stand", {.speed = 0.1F});
    float height = 3;
    const glm::vec3 slope{0, 0.6F, 0.8F};
    const Environment world = ground_at(height, slope);

    CHECK(foot_after(instance, 0).position == roughly(0, 0, 0));
    CHECK(foot_after(instance, 0, world).position == roughly(0, 0, 3));
    CHECK(instance.pose()[foot].orientation * z_axis == roughly(slope));
    instance.set_transform({.position = {4, 0, 0}});
    CHECK(foot_after(instance, 0.1F, world).position == roughly(0, 0, 3));

    // Out of reach, it lets go within a quarter of a second.
    instance.set_transform({.position = {40, 0, 0}});
    CHECK(allocations_in([&] {
              for (int step = 0; step < 3; ++step)
                  instance.update(0.1F, world);
          }) == 0);
    CHECK(foot_after(instance, 0.1F, world).position == roughly(40, 0, 3));
    height = 30;
    CHECK(foot_after(instance, 0.1F, world).position == roughly(40, 0, 0));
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

TEST_CASE("A jiggle bone settles where its spring says") {
    JiggleBone jiggle = springy();
    const auto tip = [&] { return settled(Scene{tail(jiggle)}).pose()[2].position; };
    const auto dipped = [](float radians) {
        return roughly(10 * std::cos(radians), 0, -10 * std::sin(radians), 0.02F);
    };

    SECTION("mass over stiffness below its goal") {
        CHECK(tip() == dipped(std::atan(0.2F)));
    }
    SECTION("at its yaw limit") {
        jiggle.flags = jiggle_flag::flexible | jiggle_flag::yaw_limit | jiggle_flag::fixed_length;
        jiggle.yaw_range.min = -0.1F, jiggle.yaw_range.max = 0.1F;
        CHECK(tip() == dipped(0.1F));
    }
    SECTION("near its angle limit") {
        jiggle.flags = jiggle_flag::rigid | jiggle_flag::angle_limit | jiggle_flag::fixed_length;
        jiggle.angle_limit = 0.05F;
        CHECK(tip() == dipped(0.05F));
    }
    SECTION("on a base spring, within its range") {
        jiggle.flags = jiggle_flag::base_spring;
        jiggle.base_mass = 300;
        jiggle.base_ranges[0].max = 5;
        CHECK(tip() == roughly(10, 0, -3));
        jiggle.base_ranges[0].max = 1;
        CHECK(tip() == roughly(10, 0, -1));
    }
}

TEST_CASE("Jiggle bones trail behind, alike at any frame rate") {
    SourceModel model = tail(springy());
    model.bones[2].procedure = model.bones[1].procedure;
    model.bones.push_back({"end", 2, {0, 0, 10}});
    const Scene scene{model};
    const auto end_at = [&](int rate) {
        Instance instance = scene.instance();
        instance.update(0);
        for (int frame = 1; frame <= rate / 5; ++frame) {
            instance.set_transform({.position = {0, 50 * static_cast<float>(frame) / static_cast<float>(rate), 0}});
            instance.update(1.0F / static_cast<float>(rate));
        }
        return instance.pose()[3].position;
    };
    CHECK(end_at(60).y < -3);
    for (const int rate : {10, 25, 145})
        CHECK(end_at(rate) == roughly(end_at(60)));
}

TEST_CASE("Jiggle starts afresh after a gap, and can be turned off") {
    const Scene scene{tail(springy())};
    Instance instance = settled(scene);
    if (GENERATE(false, true)) {
        instance.update(0.6F);
    } else {
        controls_of(instance).set_stages({.jiggle = false});
        instance.update(0.1F);
    }
    CHECK(instance.pose()[2].position == roughly(10, 0, 0));
}

TEST_CASE("Jiggle numbers that are not finite give a warning and a finite pose") {
    JiggleBone jiggle = springy();
    jiggle.tip_mass = NAN;
    jiggle.yaw.stiffness = INFINITY;
    const Scene scene{tail(jiggle)};
    CHECK(settled(scene).pose()[2].position == roughly(10, 0, 0));
    CHECK(scene.log.has("bad-jiggle"));
}

TEST_CASE("Instances hang on attachments, or merge their bones by name") {
    SourceModel body = arm();
    const glm::quat turned{std::sqrt(0.5F), 0, 0, std::sqrt(0.5F)};
    body.attachments = {{"grip", 2, {{1, 0, 0}, turned}}, {"marker", 2, {{1, 0, 0}}, Attachment::world_aligned}};
    add_clip(body, still("bent", {10, 0, 0}, quarter_turn, 1));
    const SourceModel glove{.name = "glove.mdl",
                            .bones = {{"loose", -1, {0, 0, 5}}, {"HAND", 0}, {"finger", 1, {2, 0, 0}}}};
    const Scene scene{{body, glove}};
    Instance instance = scene.instance("bent");
    instance.set_transform({.position = {0, 0, 100}});
    const Instance* const held = must(instance.attach("GRIP", Instance{must(scene.library.find("models/glove"))}));
    const Instance* const worn = must(instance.attach("merge", Instance{must(scene.library.find("models/glove"))}));
    instance.update(0);

    CHECK(held->transform().position == roughly(10, 11, 100));
    CHECK(std::abs(yaw_of(held->transform())) == Approx(180).margin(0.05));
    CHECK(instance.hook("marker")->position == roughly(10, 11, 100));
    CHECK(yaw_of(*instance.hook("marker")) == Approx(0).margin(0.05));
    CHECK(instance.hook("elbow")->position == roughly(10, 0, 100));
    CHECK(worn->transform() * worn->pose()[2].position == roughly(10, 12, 100));
    CHECK(worn->pose()[0].position == roughly(0, 0, 5));

    std::optional<Instance> loose = instance.detach(worn);
    loose->update(0);
    CHECK(loose->pose()[2].position == roughly(2, 0, 5));
}

TEST_CASE("A segment finds the nearest posed hitbox") {
    SourceModel model = arm();
    model.hitbox_sets = {{"default", {{1, 4, {0, -1, -1}, {10, 1, 1}}, {0, 2}}}, {"empty"}};
    add_clip(model, still("bent", {10, 0, 0}, quarter_turn, 1));
    const Scene scene{model};
    Instance instance = scene.instance("bent");
    instance.set_transform({.position = {0, 0, 100}});
    instance.update(0);

    const Segment segment{{-10, 0.5F, 100}, {30, 0.5F, 100}};
    CHECK(instance.intersect(segment).value().element == 1);
    const Hit hit = instance.intersect(segment, 1U << 4).value();
    CHECK(hit.point == roughly(9, 0.5F, 100));
    CHECK(hit.normal == roughly(-1, 0, 0));
    CHECK(hit.node == 1);
    CHECK(hit.surface == 4);
    CHECK_FALSE(instance.intersect({{15, -5, 100}, {15, 5, 100}}));

    PosedHitbox box;
    CHECK(controls_of(instance).hitboxes({&box, 1}) == 2);
    CHECK(box.transform * box.box.max == roughly(9, 10, 1));
    CHECK_FALSE(controls_of(instance).set_hitbox_set(2));
    CHECK(controls_of(instance).set_hitbox_set(1));
    CHECK_FALSE(instance.intersect(segment));
}
