// Jiggle bones.
#include "support/catch.hpp"
#include "support/source_clips.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using namespace mdlrt::source;

namespace {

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

TEST_CASE("A bone that leads to an IK chain's foot does not jiggle while IK is on") {
    SourceModel model = tail(springy());
    model.bones.push_back({"knee", 2, {10, 0, 0}});
    model.bones.push_back({"foot", 3, {10, 0, 0}});
    model.ik_chains = {{"leg", {2, 3, 4}}};
    Instance instance = settled(Scene{model});
    CHECK(instance.pose()[2].position == roughly(10, 0, 0));
    controls_of(instance).set_stages({.ik = false});
    run(instance, 3);
    CHECK(instance.pose()[2].position.z < -1);
}

TEST_CASE("Jiggle numbers that are not finite give a warning and a finite pose") {
    JiggleBone jiggle = springy();
    jiggle.tip_mass = NAN;
    jiggle.yaw.stiffness = INFINITY;
    const Scene scene{tail(jiggle)};
    CHECK(settled(scene).pose()[2].position == roughly(10, 0, 0));
    CHECK(scene.log.has("bad-jiggle"));
}
