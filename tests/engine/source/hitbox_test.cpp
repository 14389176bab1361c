// Boxes, angled boxes and capsules.
#include "support/catch.hpp"
#include "support/source_clips.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using namespace mdlrt::source;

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

TEST_CASE("A box's angles turn it about its bone's origin") {
    SourceModel model = arm();
    model.version = 49;
    // Roll takes +Y to +Z, then pitch takes that to +X, and yaw to +Y. So +X goes down, and +Z forward.
    model.hitbox_sets = {{"default", {{.bone = 1, .min = {4, 0, 0}, .max = {6, 1, 3}, .angles = {90, 90, 90}}}}};
    Instance instance = Scene{model}.instance();
    instance.update(0);

    const Hit hit = instance.intersect({{30, 0.5F, -5}, {0, 0.5F, -5}}).value();
    CHECK(hit.point == roughly(13, 0.5F, -5));
    CHECK(hit.normal == roughly(x_axis));
    CHECK_FALSE(instance.intersect({{15, 0.5F, 10}, {15, 0.5F, -10}}));

    PosedHitbox box;
    controls_of(instance).hitboxes({&box, 1});
    CHECK(box.radius == 0);
    CHECK(box.transform * box.box.max == roughly(13, 1, -6));
}

TEST_CASE("A capsule is hit on its side and its ends") {
    SourceModel model = arm();
    model.version = 49;
    model.hitbox_sets = {{"default", {{.bone = 1, .min = {0, 8, 0}, .max = {0, 0, 0}, .radius = 5}}}};
    if (GENERATE(false, true)) std::swap(model.hitbox_sets[0].hitboxes[0].min, model.hitbox_sets[0].hitboxes[0].max);
    Instance instance = Scene{model}.instance();
    instance.update(0);

    const Hit side = instance.intersect({{13, 4, 8000}, {13, 4, -8000}}).value();
    CHECK(side.point == roughly(13, 4, 4));
    CHECK(side.normal == roughly(0.6F, 0, 0.8F));
    const Hit end = instance.intersect({{13, 50, 0}, {13, -50, 0}}).value();
    CHECK(end.point == roughly(13, 12, 0));
    CHECK(end.normal == roughly(0.6F, 0.8F, 0));
    CHECK(instance.intersect({{10, -3, 20}, {10, -3, 0}}).value().point == roughly(10, -3, 4));
    CHECK(instance.intersect({{12, 4, 0}, {50, 4, 0}}).value().fraction == 0);

    CHECK_FALSE(instance.intersect({{14, 12, 20}, {14, 12, -20}}));  // Through a corner of the box around it.
    CHECK_FALSE(instance.intersect({{10, 4, 20}, {10, 4, 6}}));
    CHECK_FALSE(instance.intersect({{10, 4, 6}, {10, 4, 20}}));

    PosedHitbox capsule;
    controls_of(instance).hitboxes({&capsule, 1});
    CHECK(capsule.radius == 5);
    CHECK(capsule.axis.start == model.hitbox_sets[0].hitboxes[0].min);
    CHECK(capsule.box.min == roughly(-5, -5, -5));
    CHECK(capsule.box.max == roughly(5, 13, 5));
}

TEST_CASE("Capsules and boxes compete by distance, and a capsule of no length is a ball") {
    SourceModel model = arm();
    model.version = 49;
    model.hitbox_sets = {{"default", {{.bone = 0, .radius = -1}, {.bone = 1, .min = {}, .max = {}, .radius = 2}}}};
    Instance instance = Scene{model}.instance();
    instance.update(0);
    CHECK(instance.intersect({{-20, 0, 0}, {20, 0, 0}}).value().point == roughly(-1, 0, 0));
    CHECK(instance.intersect({{20, 0, 0}, {-20, 0, 0}}).value().point == roughly(12, 0, 0));
}
