// A host that owns its animation state, in both formats.
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/character.hpp"

#include <glm/common.hpp>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

constexpr Layer walking{.id = 1, .clip = Character::walk, .role = Layer::Role::main_layer};

Layer walking_at(float cycle) {
    Layer layer = walking;
    layer.cycle = cycle;
    return layer;
}

}  // namespace

TEST_CASE("Layers are added, changed, listed and removed by id") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    Instance& actor = walker.actor;
    CHECK(must(actor.set_layer(walking_at(0.5F))) == 1);
    Layer wave{.clip = Character::wave, .weight = 0.25F, .speed = 0};
    wave.id = must(actor.set_layer(wave));
    actor.evaluate();
    CHECK(walker.hip() == at(5, 0, 0));
    CHECK(actor.playback()->clip == "walk");

    SECTION("a weight is a steady share") {
        run(actor, 1);
        CHECK(walker.hand() == at(1, 10, 0));
        CHECK(actor.layer(wave.id)->weight == 0.25F);
        CHECK(actor.layer(wave.id)->duration == Approx(1));
    }
    SECTION("one clip can be in two layers, and order says which is on top") {
        Layer low{.id = 2, .clip = Character::reach, .cycle = 0.25F, .order = 5};
        must(actor.set_layer(low));
        must(actor.set_layer({.id = 3, .clip = Character::reach, .cycle = 0.75F, .order = 4}));
        actor.evaluate();
        CHECK(walker.hand() == at(0, 10, 1));
        low.order = -1;
        must(actor.set_layer(low));
        actor.evaluate();
        CHECK(walker.hand() == at(0, 10, 3));
        std::vector<LayerId> ids;
        for (const Layer& layer : actor.layers())
            ids.push_back(layer.id);
        CHECK(ids == std::vector<LayerId>{1, 2, wave.id, 3});
    }
    SECTION("a layer loops, holds or ends") {
        using enum Layer::Ending;
        for (const Layer::Ending ending : {loop, hold, end})
            must(
                actor.set_layer({.id = 2U + static_cast<LayerId>(ending), .clip = Character::reach, .ending = ending}));
        run(actor, 1.5F);
        CHECK(actor.layer(2)->cycle == Approx(0.5));
        CHECK(actor.layer(3)->cycle == 1);
        CHECK_FALSE(actor.layer(4));
    }
    SECTION("it is sought in seconds, and removed at once or with a fade") {
        CHECK(actor.seek_layer(1, 0.2F));
        CHECK(actor.remove_layer(wave.id));
        run(actor, 0.1F);
        CHECK(actor.layer(wave.id)->presence == Approx(0.6));
        CHECK(actor.remove_layer(wave.id, false));
        actor.evaluate();
        CHECK(walker.hip() == at(3, 0, 0));
        CHECK(walker.hand() == at(0, 10, 0));
        CHECK_FALSE(actor.remove_layer(wave.id));
        CHECK_FALSE(actor.seek_layer(99, 0));
    }
    SECTION("a new main layer takes the old one's place") {
        must(actor.set_layer({.id = 7, .clip = Character::crouch, .role = Layer::Role::main_layer}));
        actor.evaluate();
        CHECK(walker.hip() == at(0, 0, 8));
        CHECK_FALSE(actor.layer(1));
    }
    SECTION("what cannot be written changes nothing") {
        const Layer crouch{.id = 5, .clip = Character::crouch, .role = Layer::Role::main_layer};
        CHECK(refusal(actor.set_layer({.id = 1, .clip = 99})).code == ErrorCode::not_found);
        CHECK(refusal(actor.set_layer({.id = 1, .cycle = NAN})).code == ErrorCode::invalid_argument);
        CHECK(refusal(actor.set_layers(std::array{crouch, Layer{.id = 6, .clip = 99}})).code == ErrorCode::not_found);
        for (const Layer& second : {walking, Layer{.id = 5}, Layer{}})
            CHECK(refusal(actor.set_layers(std::array{crouch, second})).code == ErrorCode::invalid_argument);
        CHECK(refusal(actor.set_layers(std::vector<Layer>(1025))).code == ErrorCode::limit_exceeded);
        CHECK(actor.layers().size() == 2);
        CHECK(actor.layer(1)->cycle == 0.5F);
    }
}

TEST_CASE("Writing every layer in every tick allocates nothing and fires no false event") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    Instance actor = scene.fully_dressed();
    const int way = GENERATE(0, 1, 2);
    std::array table{walking, Layer{.id = 2, .clip = Character::wave, .weight = 0.5F}};
    must(actor.set_layers(table));
    int markers = 0, starts = 0, frame = 0;
    const auto second = [&] {
        for (const int end = frame + 60; frame < end; ++frame) {
            if (way == 0) {  // Read back, and written again.
                for (const Layer& layer : actor.layers())
                    must(actor.set_layer(layer));
                actor.advance(tick);
            } else {  // From the host's own count, before the step or as its goal.
                table[0].cycle = table[1].cycle = static_cast<float>((frame + way - 1) % 60) / 60;
                must(way == 1 ? actor.set_layers(table) : actor.advance(tick, table));
                if (way == 1) actor.advance(tick);
            }
            actor.evaluate();
            for (const Event& event : actor.events()) {
                markers += event.kind == Event::Kind::marker;
                starts += event.kind == Event::Kind::started;
            }
        }
    };
    second(), second();
    CHECK(allocations_in(second) == 0);
    CHECK(markers == 3 * 3 + 1);
    CHECK(starts == 2);
}

TEST_CASE("A host that sets the cycles gets the events and the travel between them") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    Character walker{format};
    Instance& actor = walker.actor;
    const auto step_to = [&](const Layer& layer, float travel, float seconds = tick) {
        must(actor.advance(seconds, {&layer, 1}));
        if (format == Format::source) CHECK(actor.as<source::Controls>()->root_motion().position == at(travel, 0, 0));
        CHECK(actor.layer(1)->cycle == Approx(glm::fract(layer.cycle)));
        return events_of(actor);
    };
    CHECK(step_to(walking_at(0.4F), 8) == "walk:started walk:first");
    CHECK(step_to(walking_at(0.9F), 10) == "walk:middle");
    CHECK(step_to(walking_at(0.9F), 0).empty());
    CHECK(step_to(walking_at(0.8F), 0).empty());
    CHECK(step_to(walking_at(0.1F), 6) == "walk:last walk:looped walk:first");

    Layer backwards = walking_at(0.95F);
    backwards.speed = -1;
    CHECK(step_to(backwards, -3) == "walk:first walk:looped walk:last");
    actor.evaluate();
    CHECK(walker.hip() == at(9.5F, 0, 0));
    CHECK(actor.clock() == Approx(6 * tick));
    actor.set_clock(100);
    CHECK(actor.clock() == 100);

    const std::string lap = "walk:middle walk:last walk:looped walk:first";
    CHECK(step_to(walking_at(0.02F), 1.4F) == "walk:last walk:looped walk:first");
    SECTION("a correction back through the start plays nothing") {
        CHECK(step_to(walking_at(0.98F), 0).empty());
    }
    SECTION("a leap ahead plays, however short the step") {
        CHECK(step_to(walking_at(0.82F), 16, 0) == "walk:middle");
    }
    SECTION("a long step goes round as often as the speed says") {
        CHECK(step_to(walking_at(2.02F), 40, 2) == lap + " " + lap);
        CHECK(step_to(walking_at(0.4F), 7.6F, 0.38F).empty());
        CHECK(step_to(walking_at(0.1F), 14, 0.7F) == lap);
    }
    SECTION("a cycle that is held plays nothing, however long the step") {
        CHECK(step_to(walking_at(0.02F), 0, 2).empty());
    }
}

TEST_CASE("Advancing poses nothing, and evaluating later catches up") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    Character eager{format}, lazy{format};
    for (Instance* const actor : {&eager.actor, &lazy.actor}) {
        must(actor->play("crouch", at_once));
        actor->update(0);
        must(actor->play("walk"));
    }
    const std::string events = run(eager.actor, 0.1F);
    std::string lazy_events;
    for (int frame = 0; frame < 6; ++frame) {
        lazy.actor.advance(tick);
        lazy_events += events_of(lazy.actor);
    }
    CHECK(lazy_events == events);
    CHECK(lazy.hip() == at(0, 0, 8));
    lazy.actor.evaluate();
    CHECK(lazy.hip() == Near{eager.hip(), 1e-3F});

    SECTION("also when a clip is played between the two") {
        eager.actor.update(0.5F);
        lazy.actor.advance(0.5F);
        must(eager.actor.play("wave"));
        must(lazy.actor.play("wave"));
        lazy.actor.evaluate();
        run(eager.actor, 0.1F);
        run(lazy.actor, 0.1F);
        CHECK(lazy.hip() == Near{eager.hip(), 1e-3F});
    }
}

TEST_CASE("A client that has only the table of layers shows what the server has") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    const bool wants_events = GENERATE(true, false);
    Character server{format}, client{format};
    for (int frame = 0; frame < 150; ++frame) {
        if (frame == 0) must(server.actor.play("walk"));
        if (frame == 20) must(server.actor.play("reach", {.loop = false, .overlay = true}));
        if (frame == 50) must(server.actor.play("crouch", {.synchronise = true}));
        server.actor.update(tick);
        if (wants_events) {
            must(client.actor.advance(tick, server.actor.layers()));
            client.actor.evaluate();
            REQUIRE(events_of(client.actor) == events_of(server.actor));
        } else {
            must(client.actor.set_layers(server.actor.layers()));
            client.actor.set_clock(server.actor.clock());
            client.actor.update(0.0F);
        }
        REQUIRE(client.hip() == Near{server.hip(), 1e-3F});
        REQUIRE(client.hand() == Near{server.hand(), 1e-3F});
    }
}
