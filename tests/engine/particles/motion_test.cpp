#include "effect.hpp"

#include "support/allocations.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

#include "support/catch.hpp"
#include <glm/geometric.hpp>

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;

namespace {

std::optional<Hit> floor_at_zero(const Segment& segment) {
    if (segment.start.z < 0 || segment.end.z >= 0) return {};
    const float fraction = segment.start.z / (segment.start.z - segment.end.z);
    return Hit{fraction, segment.start + (segment.end - segment.start) * fraction};
}

/// A fountain that moves and varies in every way, and an explosion that goes off between two ticks.
ModelDesc busy_model() {
    NodeDesc blast = jet({.update = "Explosion"}, {{"velocity", {2}}, {"spread", {3}}, {"lifeExp", {0.9F}}});
    blast.name = "blast";
    AnimationDesc clip = slide_clip("go", "jet", {3, 0, 0});
    clip.events = {{0.41F, "detonate"}};
    return model_of(
        "effect",
        {jet({.render = "Motion_Blur", .flags = emitter_flag::inherit_velocity}, {{"birthrate", {45}},
                                                                                  {"m_fRandomBirthRate", {30}},
                                                                                  {"lifeExp", {0.5F}},
                                                                                  {"velocity", {4}},
                                                                                  {"randvel", {1}},
                                                                                  {"spread", {1}},
                                                                                  {"mass", {1}},
                                                                                  {"xsize", {50}},
                                                                                  {"blurlength", {0.1F}},
                                                                                  {"sizeStart", {0.01F}}}),
         blast},
        {clip});
}

}  // namespace

TEST_CASE("Particles leave along the node's +Z, under a rotated parent, and fall in the world") {
    NodeDesc emitter = jet({.update = "Single"}, {{"velocity", {3}}, {"mass", {0.5F}}});
    emitter.parent = "arm";
    emitter.position = {0, 0, 1};
    Effect effect{
        model_of("effect", {{.name = "arm", .position = {0, 0, 5}, .orientation = turn(90, {0, 1, 0})}, emitter})};
    effect.run(1);
    CHECK(apart(effect.quads().at(0).centre(), {1, 0, 5}) < tolerance);
    effect.run(60);
    // The speed changes after each move, so 60 ticks fall by g m dt^2 (0 + 1 + ... + 59).
    CHECK(apart(effect.quads().at(0).centre(), {4, 0, 5 - 9.81F * 0.5F * 1770 / 3600}) < tolerance);
}

TEST_CASE("A fountain's timer loses its remainder, as at 60 frames a second") {
    const auto [birthrate, in_a_second] =
        GENERATE(table<float, std::size_t>({{0.9F, 0}, {1, 1}, {30, 30}, {25, 20}, {100, 60}, {120, 120}}));
    Effect effect{jet({}, {{"birthrate", {birthrate}}})};
    effect.run(60);
    CHECK(effect.quads().size() == in_a_second);
}

TEST_CASE("A particle dies at its life expectancy, unless that is negative") {
    Effect mortal{jet({}, {{"lifeExp", {0.5F}}})};
    mortal.run(100);
    CHECK(mortal.quads().size() == 30);
    Effect immortal{jet({}, {{"lifeExp", {-1}}, {"sizeEnd", {9}}})};
    immortal.run(100);
    CHECK(immortal.quads().size() == 100);
    CHECK(immortal.quads().front().across().x == Approx(1));
}

TEST_CASE("Births fill a rectangle in centimetres and a cone of half the spread") {
    Effect area{
        jet({}, {{"birthrate", {60000}}, {"xsize", {200}}, {"ysize", {50}}, {"sizeStart", {0}}, {"sizeEnd", {0}}})};
    area.run(1);
    CHECK(apart(area.instance.bounds().max, {1, 0.25F, 0}) < 0.02F);
    CHECK(apart(area.instance.bounds().min, {-1, -0.25F, 0}) < 0.02F);

    Effect cone{jet({.update = "Explosion"}, {{"birthrate", {1000}}, {"spread", {1}}, {"velocity", {60}}})};
    cone.controls().detonate();
    cone.run(2);
    float lowest = 1;
    for (const Quad& quad : cone.quads())
        lowest = std::min(lowest, quad.centre().z);
    CHECK(lowest == Approx(std::cos(0.5F)).margin(0.005));
}

TEST_CASE("A trail is born by the metre, and carries its remainder over") {
    Effect effect{jet({.spawn_type = 1}, {{"birthrate", {4}}})};
    for (const float x : {0.0F, 0.6F, 0.6F, 1.1F}) {
        effect.instance.set_transform({{x, 0, 0}});
        effect.run(1);
    }
    const std::vector<Quad> quads = effect.quads();
    REQUIRE(quads.size() == 4);
    for (std::size_t index = 0; index < 4; ++index)
        CHECK(quads[index].centre().x == Approx(0.25 * static_cast<double>(index + 1)));
}

TEST_CASE("An explosion bursts on its event or controller, but not two ticks running") {
    AnimationDesc by_event{.name = "event", .events = {{0.5F, "Detonate"}}};
    AnimationDesc by_key{.name = "key",
                         .transition = 0,
                         .tracks = {{"jet", {scalar_keys(controller::detonate, {{0.49F, 0}, {0.5F, 1}})}}}};
    Effect effect{model_of("effect", {jet({.update = "Explosion"}, {{"birthrate", {7.9F}}})}, {by_event, by_key})};
    must(effect.instance.play(GENERATE("event", "key")));
    effect.run(29);
    CHECK(effect.quads().empty());
    effect.run(10);
    CHECK(effect.quads().size() == 7);
    for (int frame = 0; frame < 2; ++frame) {
        effect.controls().detonate();
        effect.run(1);
    }
    CHECK(effect.quads().size() == 14);
}

TEST_CASE("A clip can switch an emitter off") {
    AnimationDesc off{.name = "off", .transition = 0, .tracks = {{"jet", {emitter_value("birthrate", {0})}}}};
    Effect effect{model_of("effect", {jet({.update = "Single"}, {{"lifeExp", {0.1F}}})}, {off})};
    effect.run(30);
    CHECK(effect.quads().size() == 1);
    must(effect.instance.play("off"));
    effect.run(1);
    CHECK(effect.quads().empty());
}

TEST_CASE("Flags say what a particle follows") {
    struct Case {
        std::uint32_t flags;
        glm::vec3 expected;
    };
    const Case each = GENERATE(Case{0, {1, 0, 1}}, Case{emitter_flag::inherit_local, {1, 5, 1}},
                               Case{emitter_flag::inherit_part, {0, 5, 0}}, Case{emitter_flag::inherit, {1, 5, -1}});
    NodeDesc emitter = jet({.update = "Single", .flags = each.flags}, {{"velocity", {30}}});
    emitter.position = {1, 0, 0};
    Effect effect{emitter};
    effect.run(2);
    // The node goes from (1, 0, 0) to (0, 5, -1), and its +Z turns to +X.
    effect.instance.set_transform({{0, 5, 0}, 1, turn(90, {0, 1, 0})});
    effect.run(1);
    CHECK(apart(effect.quads().at(0).centre(), each.expected) < tolerance);
}

TEST_CASE("Inherited velocity dies away, and wind moves only particles that ask for it") {
    Effect thrown{jet({.update = "Single", .flags = emitter_flag::inherit_velocity})};
    thrown.run(1, 1000000);
    thrown.instance.set_transform({{1, 0, 0}});
    thrown.run(3);
    CHECK(thrown.quads().at(0).centre().x == Approx(1 + 1 + (1 - tick)).margin(0.01));

    const bool blown = GENERATE(false, true);
    Effect effect{jet({.update = "Single", .flags = blown ? emitter_flag::wind : 0})};
    effect.environment.wind = {2, 0, 0};
    effect.run(31);
    CHECK(apart(effect.quads().at(0).centre(), {blown ? 1 : 0, 0, 0}) < tolerance);
}

TEST_CASE("An explosion's gust blows particles outwards") {
    NodeDesc blast = jet({.update = "Explosion", .blast_radius = 4, .blast_length = 1}, {{"birthrate", {0}}});
    blast.name = "blast";
    blast.position = {-1, 0, 0};
    Effect effect{model_of("effect", {jet({.update = "Single", .flags = emitter_flag::wind}), blast})};
    effect.run(1);
    effect.controls().detonate();
    effect.run(1);
    CHECK(apart(effect.quads().at(0).centre(), {3 * tick, 0, 0}) < tolerance);
}

TEST_CASE("A particle bounces on the host's world, or lands flat") {
    const auto falling = [](std::uint32_t flags, float bounce) {
        NodeDesc emitter =
            jet({.update = "Single", .flags = flags}, {{"velocity", {-12}}, {"bounce_co", {bounce}}, {"sizeEnd", {2}}});
        emitter.position = {0, 0, 0.1F};
        return emitter;
    };
    Effect ball{falling(emitter_flag::bounce, 0.5F)};
    ball.environment.trace = floor_at_zero;
    ball.run(62);
    CHECK(ball.quads().at(0).centre().z == Approx(12 * 0.75 * 0.5).margin(0.002));

    Effect drop{falling(emitter_flag::bounce | emitter_flag::splat, 0)};
    drop.environment.trace = floor_at_zero;
    drop.run(1);
    CHECK(apart(drop.quads().at(0).up(), {0, 0, 2}) < tolerance);
    drop.run(9);
    CHECK(apart(drop.quads().at(0).centre(), {0, 0, 0.02F}) < tolerance);
    CHECK(apart(drop.quads().at(0).up(), {0, 4, 0}) < tolerance);
}

TEST_CASE("Point to point follows a curve to the target, and shows nothing without one") {
    Effect effect{jet({.update = "Single", .flags = emitter_flag::point_to_point | emitter_flag::bezier},
                      {{"lifeExp", {1}}, {"p2p_bezier2", {2}}, {"p2p_bezier3", {4}}})};
    effect.run(5);
    CHECK(effect.quads().empty());
    effect.controls().set_emitter_target(Transform{{8, 0, 0}, 1, turn(-90, {1, 0, 0})});
    effect.run(31);
    CHECK(apart(effect.quads().at(0).centre(), {4, 0.375F * 4, 0.375F * 2}) < tolerance);
}

TEST_CASE("Attraction pulls a particle in until it passes within the threshold") {
    Effect effect{model_of("effect", {jet({.update = "Explosion", .flags = emitter_flag::point_to_point},
                                          {{"birthrate", {1}}, {"grav", {6}}, {"drag", {1}}, {"threshold", {0.01F}}}),
                                      target_at({3, 0, 0})})};
    effect.controls().detonate();
    effect.run(61);
    CHECK(apart(effect.quads().at(0).centre(), {6.0F * 1770 / 3600, 0, 0}) < tolerance);
    effect.run(1);
    CHECK(effect.quads().empty());
}

TEST_CASE("The result is the same at 30, 60 and 144 frames a second, and differs by seed") {
    const auto after_five_sixths = [](int rate, std::uint64_t seed) {
        Effect effect{busy_model(), {}, {}, seed};
        must(effect.instance.play("go", {.transition = false}));
        effect.run(rate * 5 / 6, rate);
        return effect.quads();
    };
    const std::vector<Quad> expected = after_five_sixths(60, 1);
    REQUIRE(expected.size() > 70);
    for (const int rate : {30, 144}) {
        const std::vector<Quad> quads = after_five_sixths(rate, 1);
        REQUIRE(quads.size() == expected.size());
        for (std::size_t index = 0; index < quads.size(); ++index)
            REQUIRE(apart(quads[index].top(), expected[index].top()) < tolerance);
    }
    CHECK(apart(after_five_sixths(60, 2).back().top(), expected.back().top()) > tolerance);
}

TEST_CASE("Between ticks a particle still moves") {
    Effect effect{jet({.update = "Single"}, {{"velocity", {12}}})};
    effect.run(3, 120);
    CHECK(apart(effect.quads().at(0).centre(), {0, 0, 0.1F}) < tolerance);
}

TEST_CASE("A warm frame allocates nothing") {
    ModelDesc model = busy_model();
    NodeDesc bolt = jet({.update = "Lightning", .render = "Linked", .branch_count = 4}, {{"lightningSubDiv", {5}}});
    NodeDesc rubble = jet({.chunk_model = "rock"}, {{"lifeExp", {0.2F}}});
    bolt.name = "bolt";
    rubble.name = "rubble";
    model.nodes.insert(model.nodes.end(), {bolt, rubble});
    ModelDesc rock = quad_model("rock");
    rock.animations = {slide_clip("impact", "quad", {0, 0, 1})};
    Effect effect{model, {}, {rock}};
    effect.controls().set_emitter_target(Transform{{4, 0, 0}});
    must(effect.instance.play("go"));
    const auto frames = [&](int count) {
        while (count-- > 0) {
            effect.run(1);
            effect.list.clear();
            effect.instance.collect(effect.camera, effect.list);
        }
    };
    frames(60);
    const int opens = effect.files.opens();
    CHECK(allocations_in([&] { frames(200); }) == 0);
    CHECK(effect.files.opens() == opens);
}

TEST_CASE("Emitters share the instance's limit, with those of the models that it refers to") {
    NodeDesc second = jet({}, {{"birthrate", {1e30F}}});
    second.name = "second";
    const NodeDesc reference{.name = "more", .type = NodeType::reference, .reference = {"inner"}};
    Effect effect{model_of("effect", {jet({}, {{"birthrate", {6000}}}), second, reference}),
                  {.particles = 500},
                  {model_of("inner", {second})}};
    effect.run(10);
    CHECK(effect.quads().size() == 500);
}

TEST_CASE("Any parameter may be absurd") {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const float absurd =
        GENERATE_COPY(std::numeric_limits<float>::quiet_NaN(), infinity, -infinity, 1e30F, -3.0F, 1e-40F);
    const EmitterDesc kinds[]{
        {.render = "Motion_Blur", .flags = 0x1FFF, .grid_x = -1, .grid_y = 0x7FFFFFFF, .frame_blending = true},
        {.update = "Explosion", .flags = 0x15, .blast_radius = absurd, .blast_length = absurd},
        {.render = "Aligned_to_Particle_Dir", .texture = "spark", .flags = 0x20, .grid_x = 3, .spawn_type = 1},
        {.update = "?", .render = "Linked", .branch_count = 0x7FFFFFFF, .control_point_smoothing = 1}};
    std::size_t drawn = 0;
    for (const ControllerInfo& parameter : controllers_of(NodeType::emitter)) {
        ModelDesc model = model_of("effect");
        for (const EmitterDesc& kind : kinds) {
            Values values{{std::string{parameter.keyword}, std::vector<float>(parameter.width, absurd)}};
            values.insert({{"velocity", {-9}}, {"lightningSubDiv", {2}}, {"birthrate", {180}}, {"frameEnd", {5}}});
            model.nodes.push_back(jet(kind, values));
            model.nodes.back().name += std::to_string(model.nodes.size());
        }
        Effect effect{model, {.particles = 40}};
        effect.environment.trace = floor_at_zero;
        effect.controls().set_emitter_target(Transform{{2, 0, 0}});
        effect.controls().detonate();
        effect.run(2);
        effect.instance.set_transform({{absurd, 0, 0}});
        effect.run(2);
        drawn += effect.quads().size();
        const auto finite = [](const StreamVertex& vertex) {
            return std::isfinite(glm::dot(vertex.position, glm::vec3{1}) + glm::dot(vertex.colour, glm::vec4{1}) +
                                 vertex.uv.x + vertex.uv.y);
        };
        CAPTURE(parameter.keyword, absurd);
        REQUIRE(std::all_of(effect.list.stream.begin(), effect.list.stream.end(), finite));
        REQUIRE(effect.list.stream.size() <= 40 * 5 * 6);
    }
    CHECK(drawn > 0);
}
