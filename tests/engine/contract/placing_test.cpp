// Moving an instance, holding its nodes, hanging others on it and lighting it, in both formats.
#include "support/catch.hpp"
#include "support/character.hpp"
#include "support/director.hpp"

#include <glm/geometric.hpp>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

const Transform far_away{{300, -200, 50}, 1, turn(120)};

/// Of all that is drawn, in world space.
std::vector<glm::vec3> corners_of(Instance& instance) {
    const DrawList list = drawn(instance, {.position = instance.transform() * glm::vec3{0, -5, 0},
                                           .orientation = instance.transform().orientation});
    std::vector<glm::vec3> corners;
    for (std::size_t item = 0; item < list.items.size(); ++item) {
        for (const StreamVertex& vertex : vertices_of(list, item))
            corners.push_back(vertex.position);
    }
    return corners;
}

/// How far `actual` strays from `expected` moved by `move`.
float stray(const std::vector<glm::vec3>& actual, const Transform& move, const std::vector<glm::vec3>& expected) {
    REQUIRE(actual.size() == expected.size());
    REQUIRE_FALSE(actual.empty());
    float farthest = 0;
    for (std::size_t corner = 0; corner < actual.size(); ++corner)
        farthest = std::max(farthest, glm::distance(actual[corner], move * expected[corner]));
    return farthest;
}

}  // namespace

TEST_CASE("Attachments, hooks, bounds and drawing follow a move at once") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    Instance& actor = walker.actor;
    Instance* const held = must(actor.attach("hand", walker.instance()));
    const Instance* const held_in_turn = must(held->attach("hand", walker.instance()));
    must(actor.play("walk", at_once));
    run(actor, 0.5F);
    const std::vector<glm::vec3> before = corners_of(actor);
    const float radius = actor.bounds().radius();

    actor.set_transform({far_away.position});
    CHECK(actor.bounds().radius() == Approx(radius));
    actor.set_transform(far_away);
    CHECK(position_of(*held_in_turn, "hand") == Near{far_away * glm::vec3{5, 30, 0}, 0.01F});
    CHECK(stray(corners_of(actor), far_away, before) < 1e-3F);

    actor.set_transform({{NAN, 0, 0}});
    CHECK(walker.hip() == at(5, 0, 0));
}

TEST_CASE("An attachment can be found by its hook, and has an offset and a scale") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    Instance& actor = walker.actor;
    const Instance* const held = must(actor.attach("hand", walker.instance()));
    CHECK(actor.attached("HAND") == held);
    CHECK(actor.attached("hip") == nullptr);
    CHECK(actor.attached("none") == nullptr);

    CHECK(actor.set_attachment_offset(held, {{1, 0, 0}, 0.5F, turn(90)}));
    CHECK(position_of(*held, "hand") == at(-4, 10, 0));
    must(actor.play("crouch", at_once));
    actor.update(tick);
    CHECK(position_of(*held, "hand") == at(-4, 10, 8));
    CHECK_FALSE(actor.set_attachment_offset(&actor, {}));
}

TEST_CASE("A teleport shakes nothing, where a move does") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    Character stays{format}, jumps{format}, teleports{format};
    for (Character* const walker : {&stays, &jumps, &teleports}) {
        must(walker->actor.attach("hand", walker->instance()));
        must(walker->actor.play("walk", {.speed = 0.1F, .transition = false}));
        run(walker->actor, 0.2F);
    }
    const Transform aside{{2, 0, 0}, 1, turn(10)};
    jumps.actor.set_transform(aside);
    teleports.actor.teleport(aside);
    for (Character* const walker : {&stays, &jumps, &teleports})
        run(walker->actor, 0.05F);
    CHECK(stray(corners_of(jumps.actor), aside, corners_of(stays.actor)) > 0.1F);
    CHECK(stray(corners_of(teleports.actor), aside, corners_of(stays.actor)) < 1e-3F);
}

TEST_CASE("An override is exact after one update, in any space") {
    using enum OverrideOptions::Space;
    Character walker{GENERATE(Format::odyssey, Format::source)};
    Instance& actor = walker.actor;
    const std::size_t hip = actor.model()->find_node("hip").value(), hand = actor.model()->find_node("hand").value();
    must(actor.play("walk", at_once));
    actor.set_transform({{100, 0, 0}, 2, turn(90)});
    const auto hand_after_half_a_second = [&] {
        actor.update(0.5F);
        return actor.pose()[hand].position;
    };

    SECTION("local") {
        actor.override_node(hand, Transform{{1, 2, 3}});
        CHECK(hand_after_half_a_second() == at(6, 2, 3));
    }
    SECTION("model") {
        actor.override_node(hand, {{1, 2, 3}}, {model});
        CHECK(hand_after_half_a_second() == at(1, 2, 3));
    }
    SECTION("world, under an ancestor that is held too") {
        actor.override_node(hand, {{1, 2, 3}, 1, turn(30, {1, 0, 0})}, {world});
        actor.override_node(hip, {{0, 0, 7}, 3, turn(45, {0, 1, 0})}, {.additive = true});
        actor.update(0.5F);
        const Transform pinned = actor.hook("hand").value();
        CHECK(pinned.position == Near{{1, 2, 3}});
        CHECK(pinned.orientation * glm::vec3{0, 1, 0} == Near{{0, 0.8660254F, 0.5F}});
    }
    SECTION("of the position alone, or of all but that") {
        const bool moves = GENERATE(false, true);
        actor.override_node(hand, {{100, 2, 4}, 6, turn(180)}, {world, 1, false, moves, !moves, !moves});
        CHECK(hand_after_half_a_second() == (moves ? at(1, 0, 2) : at(5, 10, 0)));
        CHECK(actor.pose()[hand].orientation * glm::vec3{1, 0, 0} == (moves ? at(1, 0, 0) : at(0, 1, 0)));
        CHECK(actor.pose()[hand].scale == Approx(moves ? 1 : 3));
    }
    SECTION("by a weight") {
        actor.override_node(hand, {{1, 2, 4}}, {model, 0.25F});
        CHECK(hand_after_half_a_second() == at(4, 8, 1));
    }
    SECTION("added, it moves and turns the node about its own origin, and its children follow") {
        actor.override_node(hip, {{0, 8, 0}, 1, turn(120)}, {world, 0.5F, true});
        CHECK(hand_after_half_a_second() == at(5 + 2 - 8.66F, 5, 0));
    }

    actor.override_node(hand, std::nullopt);
    actor.override_node(hip, std::nullopt);
    actor.override_node(99, {}, {});
    actor.update(0);
    CHECK(actor.pose()[hand].position == at(5, 10, 0));
}

TEST_CASE("Nothing that is drawn leaves the reach that was given before it was posed") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    Instance& actor = walker.actor;
    must(actor.play("walk"));
    // The hip goes 10, the tail hangs 10 from it, and its mesh reaches up to 10 more.
    CHECK(actor.reach().max.x == Approx(26).margin(5));
    CHECK(Camera{.position = {0, 0, 100}}.sees(actor.reach()));
    CHECK_FALSE(Camera{.position = {0, 0, -100}}.sees(actor.reach()));

    actor.set_attachment_offset(must(actor.attach("hand", walker.instance("walk"))), {{3, 0, 0}, 2});
    Director director{7};
    for (int frame = 0; frame < 400; ++frame) {
        director.begin_frame(actor);
        if (frame == 200) actor.set_transform({{}, 3});
        if (frame == 300) actor.override_node(1, {{500, 0, 0}, 4}, {OverrideOptions::Space::world});
        const Bounds reach = actor.reach();
        if (frame % 3 == 0) continue;
        actor.evaluate();
        Bounds all = reach;
        for (const glm::vec3& corner : corners_of(actor))
            all.add(corner);
        REQUIRE((all.min == reach.min && all.max == reach.max));
    }
}

TEST_CASE("Lights are chosen by priority, and a baked one shines only if it affects instances") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    std::vector<Light> lights;
    for (std::uint64_t id = 1; id <= 5; ++id)
        lights.push_back({.id = id, .position = {static_cast<float>(id), 0, 0}, .radius = 50});
    const auto chosen = [&] {
        walker.actor.update(tick, {lights});
        std::vector<std::uint64_t> ids;
        const DrawList list = drawn(walker.actor);
        for (std::uint32_t index = 0; index < list.items.at(0).lights.count; ++index)
            ids.push_back(list.lights[list.items[0].lights.first + index].id);
        std::sort(ids.begin(), ids.end());
        return ids;
    };
    using Ids = std::vector<std::uint64_t>;
    CHECK(chosen() == Ids{1, 2, 3});
    lights[4].priority = 1;
    CHECK(chosen() == Ids{1, 2, 5});
    lights[4].dynamic = false;
    CHECK(chosen() == Ids{1, 2, 5});
    lights[4].affects_dynamic = false;
    CHECK(chosen() == Ids{1, 2, 3});
}
