// What `play`, `stop` and `seek` promise, and the events that they give, in both formats.
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/character.hpp"

using namespace mdlrt;
using namespace mdlrt::test;

TEST_CASE("A clip loops, and fires its events once each and in order, at any frame rate") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    must(walker.actor.play("WALK", at_once));
    CHECK(run(walker.actor, 1.5F, GENERATE(2, 30, 60, 144)) ==
          "walk:started walk:first walk:middle walk:last walk:looped walk:first walk:middle");
    CHECK(walker.hip() == at(5, 0, 0));
    CHECK(walker.actor.playback()->time == Approx(0.5));
    walker.actor.update(1e6F);
    CHECK(walker.actor.events().size() < 100);
}

TEST_CASE("A start counts from the clip's beginning, whichever way it plays") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    SECTION("backwards, 0 is the end") {
        must(walker.actor.play("walk", {.speed = -2, .transition = false}));
        CHECK(run(walker.actor, 0.6F) == "walk:started walk:last walk:middle walk:first walk:looped walk:last");
        CHECK(walker.hip() == at(8, 0, 0));
    }
    SECTION("any other time is itself") {
        must(walker.actor.play("walk", {.speed = -1, .start = 0.3F, .transition = false}));
        walker.actor.update(0.1F);
        CHECK(walker.hip() == at(2, 0, 0));
    }
    SECTION("past the end, a loop wraps and any other clip stops there") {
        const bool loop = GENERATE(true, false);
        must(walker.actor.play("walk", {.loop = loop, .start = 2.25F, .transition = false}));
        CHECK(walker.actor.playback()->time == Approx(loop ? 0.25 : 1));
    }
}

TEST_CASE("A clip that plays once holds its last pose, and can be sought again") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    must(walker.actor.play("walk", {.loop = false, .transition = GENERATE(false, true)}));
    CHECK(run(walker.actor, 2) == "walk:started walk:first walk:middle walk:last walk:finished");
    CHECK(walker.hip() == at(10, 0, 0));
    CHECK(walker.actor.playback()->finished);

    walker.actor.seek(0.5F);
    walker.actor.update(0);
    CHECK(walker.actor.events().empty());
    CHECK(walker.hip() == at(5, 0, 0));
    CHECK_FALSE(walker.actor.playback()->finished);
}

TEST_CASE("Starting a clip while another plays") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    Instance& actor = walker.actor;
    must(actor.play("walk", {.start = 0.25F, .transition = false}));
    actor.update(0);

    SECTION("the same one keeps its time and its queue") {
        must(actor.play("crouch", {.queue = true}));
        must(actor.play("walk", {.speed = 2}));
        CHECK(run(actor, 0.25F) == "walk:middle");
        CHECK(walker.hip() == at(7.5F, 0, 0));
        CHECK(run(actor, 0.25F) == "walk:last crouch:started");
    }
    SECTION("another, or the same one afresh, empties the queue") {
        must(actor.play("crouch", {.queue = true}));
        must(actor.play("walk", {.restart = true}));
        run(actor, 1.5F);
        CHECK(actor.playback()->clip == "walk");
        CHECK(actor.playback()->time == Approx(0.5));
    }
    SECTION("the one that it replaces fires nothing more") {
        must(actor.play("crouch", {.synchronise = GENERATE(false, true)}));
        CHECK(run(actor, 0.5F) == "crouch:started");
        CHECK(walker.hip() == at(0, 0, 8));
        CHECK(actor.layers().size() == 1);
    }
    SECTION("in step takes its time") {
        must(actor.play("crouch", {.synchronise = true}));
        CHECK(actor.playback()->time == Approx(0.25));
    }
    SECTION("in the queue waits for the end of the lap, and gets the time left over") {
        must(actor.play("crouch", {.queue = true}));
        CHECK(run(actor, 0.7F) == "walk:middle");
        actor.update(0.3F);
        CHECK(events_of(actor) == "walk:last crouch:started");
        CHECK(actor.playback()->time == Approx(0.25));
    }
    SECTION("in the queue twice running counts once, but a clip can come round again") {
        for (const char* clip : {"crouch", "crouch", "walk"})
            must(actor.play(clip, {.queue = true}));
        CHECK(run(actor, 2) == "walk:middle walk:last crouch:started walk:started walk:first");
    }
    SECTION("an overlay in the queue waits too, and then leaves the main clip playing") {
        must(actor.play("wave", {.transition = false, .overlay = true, .queue = true}));
        run(actor, 0.7F);
        CHECK(walker.hand() == at(0, 10, 0));
        CHECK(run(actor, 0.1F) == "walk:last walk:looped walk:first wave:started");
        CHECK(walker.hand() == at(4, 10, 0));
        CHECK(actor.playback()->clip == "walk");
    }
    SECTION("an overlay in the queue waits for the overlay before it") {
        must(actor.play("reach", {.loop = false, .overlay = true}));
        must(actor.play("wave", {.overlay = true, .queue = true}));
        CHECK(run(actor, 1.1F) ==
              "reach:started walk:middle reach:grab walk:last walk:looped walk:first reach:finished wave:started");
    }
    SECTION("an overlay in the queue keeps its turn, whatever comes after it") {
        must(actor.play("wave", {.overlay = true, .queue = true}));
        const bool overlay = GENERATE(false, true);
        must(actor.play("crouch", {.overlay = overlay, .queue = !overlay}));
        CHECK(run(actor, 0.7F).find("wave") == std::string::npos);
        CHECK(run(actor, 0.1F).ends_with("wave:started"));
    }
    SECTION("an overlay in the queue waits for a main clip that was queued before it") {
        must(actor.play("crouch", {.queue = true}));
        must(actor.play("wave", {.overlay = true, .queue = true}));
        CHECK(run(actor, 1.7F) == "walk:middle walk:last crouch:started");
        CHECK(run(actor, 0.1F) == "crouch:looped wave:started");
    }
    SECTION("a main layer that the host writes empties the queue, and so does a table that removes one") {
        must(actor.play("crouch", {.queue = true}));
        const Layer held{
            .id = 1, .clip = Character::wave, .ending = Layer::Ending::hold, .role = Layer::Role::main_layer};
        const std::size_t way = GENERATE(0U, 1U, 2U);
        way == 2 ? void(must(actor.set_layer(held))) : must(actor.set_layers({&held, way}));
        CHECK(run(actor, 3) == (way == 0 ? "" : "wave:started wave:finished"));
    }
    SECTION("a table that was read and is written back keeps the queue") {
        must(actor.play("crouch", {.queue = true}));
        must(actor.set_layers(actor.layers()));
        CHECK(run(actor, 1) == "walk:middle walk:last crouch:started");
    }
    SECTION("an overlay that plays once leaves after its end") {
        must(actor.play("reach", {.loop = false, .overlay = true}));
        run(actor, 0.5F);
        CHECK(walker.hand() == at(0, 10, 2));
        run(actor, 0.8F);
        CHECK(walker.hand() == at(0, 10, 0));
        CHECK(actor.layers().size() == 1);
    }
    SECTION("an overlay that is restarted again and again does not pile up") {
        for (int time = 0; time < 20; ++time) {
            must(actor.play("wave", {.overlay = true, .restart = true}));
            run(actor, 0.3F);
        }
        CHECK(actor.layers().size() == 2);
    }
    SECTION("one that is unknown, or at no finite speed, leaves it playing") {
        CHECK(refusal(actor.play("fly")).code == ErrorCode::not_found);
        CHECK(refusal(actor.play("crouch", {.speed = NAN})).code == ErrorCode::invalid_argument);
        CHECK(actor.playback()->clip == "walk");
    }
}

TEST_CASE("A clip that is stopped fires nothing more, and lets the queue move up") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    Instance& actor = walker.actor;
    must(actor.play("walk", {.start = 0.4F}));
    must(actor.play("crouch", {.queue = true}));
    must(actor.play("reach", {.start = 0.2F, .overlay = true}));
    actor.update(0);
    actor.stop("reach");
    actor.stop("WALK");
    CHECK(actor.playback()->clip == "crouch");
    CHECK(run(actor, 0.5F) == "crouch:started");
    actor.stop();
    CHECK_FALSE(actor.playback());
    CHECK(run(actor, 2).empty());
    CHECK(actor.layers().empty());
}

TEST_CASE("Events stay valid whatever a host does in answer to them") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    Instance& actor = walker.actor;
    must(actor.play("walk"));
    actor.update(0.6F);
    const std::span<const Event> events = actor.events();
    REQUIRE(events.size() == 3);
    for (int round = 0; round < 50; ++round) {
        must(actor.play("walk", {.queue = true, .restart = true}));
        must(actor.set_layer({.clip = Character::reach}));
    }
    actor.stop({}, false);
    actor.evaluate();
    CHECK(actor.events().data() == events.data());
    CHECK(events_of(actor) == "walk:started walk:first walk:middle");
}

TEST_CASE("An event says when it happened, and in which layer") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    must(walker.actor.play("walk", {.speed = 2, .start = 0.1F}));
    const LayerId reach = must(walker.actor.set_layer({.clip = Character::reach, .cycle = 0.2F}));
    walker.actor.advance(0.3F);
    REQUIRE(events_of(walker.actor) == "walk:started reach:started reach:grab walk:middle");
    const Event grab = walker.actor.events()[2], middle = walker.actor.events()[3];
    CHECK(grab.layer == reach);
    CHECK(grab.time == Approx(0.25));
    CHECK(grab.age == Approx(0.25));
    CHECK(middle.layer == walker.actor.layers()[0].id);
    CHECK(middle.time == Approx(0.5));
    CHECK(middle.age == Approx(0.1));
}

TEST_CASE("Speed and pause change nothing else") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    Instance& actor = walker.actor;
    must(actor.play("walk", {.loop = false, .transition = false}));
    actor.set_speed(2);
    actor.set_speed(NAN);
    run(actor, 0.2F);
    CHECK(walker.hip() == at(4, 0, 0));
    CHECK_FALSE(actor.playback()->loops);

    must(actor.play("crouch"));
    run(actor, 0.1F);
    const glm::vec3 in_mid_fade = walker.hip();
    actor.set_paused(true);
    CHECK(run(actor, 2).empty());
    CHECK(walker.hip() == Near{in_mid_fade});
    CHECK(actor.clock() == Approx(0.3));
    actor.set_paused(false);
    run(actor, 0.2F);
    CHECK(walker.hip() == at(0, 0, 8));
}

TEST_CASE("A warm frame allocates nothing and opens no file, whatever starts or ends in it") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    Instance actor = scene.fully_dressed();
    DrawList list;
    const auto frames = [&] {
        for (int frame = 0; frame < 200; ++frame) {
            actor.set_transform({{0.01F * static_cast<float>(frame), 0, 0}});
            actor.update(tick);
            list.clear();
            actor.collect({}, list);
        }
    };
    const auto cue = [&] {
        must(actor.play("walk", {.restart = true}));
        must(actor.play("crouch", {.queue = true}));
        must(actor.play("reach", {.loop = false, .overlay = true}));
    };
    for (int round = 0; round < 2; ++round)
        cue(), frames();
    cue();
    const int opens = scene.files.opens();
    CHECK(allocations_in(frames) == 0);
    CHECK(scene.files.opens() == opens);
}
