#include "effect.hpp"

#include "support/catch.hpp"
#include <glm/geometric.hpp>

#include <set>

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;

namespace {

/// Of a sheet of 4 x 2, counted from its top left.
int frame_of(const Quad& quad) {
    return static_cast<int>(std::lround(quad.top_left.uv.x * 4 + (1 - quad.top_left.uv.y) * 2 * 4));
}

ModelDesc bolt(int branches, Values values, std::vector<AnimationDesc> clips = {}) {
    values.insert({{"birthrate", {0}}, {"lightningSubDiv", {2}}, {"sizeStart", {0.2F}}, {"sizeEnd", {0.2F}}});
    return model_of(
        "effect",
        {jet({.update = "Lightning", .render = "Linked", .branch_count = branches}, values), target_at({0, 0, 4})},
        std::move(clips));
}

}  // namespace

TEST_CASE("Colour, alpha and size hold, run through their mid values, and hold") {
    Effect effect{jet({.update = "Single"}, {{"lifeExp", {1}},
                                             {"percentStart", {0.2F}},
                                             {"percentMid", {0.4F}},
                                             {"percentEnd", {0.8F}},
                                             {"sizeMid", {3}},
                                             {"sizeEnd", {2}},
                                             {"colorMid", {0, 1, 0}},
                                             {"alphaMid", {0.5F}}})};
    const auto [ticks, size, red, alpha] = GENERATE(table<int, double, double, double>(
        {{6, 1, 1, 1}, {18, 2, 0.5, 0.75}, {24, 3, 0, 0.5}, {36, 2.5, 0.5, 0.75}, {200, 2, 1, 1}}));
    effect.run(1 + ticks);
    const Quad quad = effect.quads().at(0);
    CHECK(quad.across().x == Approx(size));
    CHECK(quad.top_left.colour.r == Approx(red).margin(1e-5));
    CHECK(quad.top_left.colour.a == Approx(alpha));
}

TEST_CASE("By default there is no mid value, and a looping particle starts again") {
    Effect effect{jet({.update = "Single", .loop = true},
                      {{"lifeExp", {1}}, {"sizeMid", {9}}, {"sizeEnd", {5}}, {"sizeStart_y", {4}}})};
    effect.run(1 + 60 + 15);
    CHECK(apart(effect.quads().at(0).across(), {2, 0, 0}) < tolerance);
    CHECK(apart(effect.quads().at(0).up(), {0, 0, 3}) < tolerance);
}

TEST_CASE("Each render mode lays its quad in its own plane") {
    struct Case {
        const char* mode;
        glm::vec3 across, up;
    };
    const Case each =
        GENERATE(Case{"Normal", {1, 0, 0}, {0, 0.6F, 0.8F}}, Case{"Aligned_to_World_Z", {1, 0, 0}, {0, 0, 1}},
                 Case{"Billboard_to_World_Z", {1, 0, 0}, {0, 1, 0}},
                 Case{"Billboard_to_Local_Z", {0, 0, -1}, {0, 1, 0}}, Case{"Aligned_to_Particle_Dir", {}, {1, 0, 0}});
    NodeDesc emitter = jet({.update = "Single", .render = each.mode});
    emitter.orientation = turn(90, {0, 1, 0});
    Effect effect{emitter};
    effect.camera.position = {0, -8, 6};
    effect.camera.look_at({});
    effect.run(1);
    const Quad quad = effect.quads().at(0);
    CHECK(apart(quad.up(), each.up) < tolerance);
    if (each.across != glm::vec3{}) CHECK(apart(quad.across(), each.across) < tolerance);
}

TEST_CASE("An instance's bounds hold its particles' corners") {
    Effect effect{jet({.render = GENERATE("Normal", "Motion_Blur", "Linked")}, {{"velocity", {3}},
                                                                                {"spread", {6}},
                                                                                {"particleRot", {2}},
                                                                                {"sizeEnd", {4}},
                                                                                {"lifeExp", {0.5F}},
                                                                                {"blurlength", {0.2F}}})};
    effect.run(77, 144);
    REQUIRE(effect.quads().size() > 20);
    Bounds with_corners = effect.instance.bounds();
    for (const StreamVertex& corner : effect.list.stream)
        with_corners.add(corner.position);
    CHECK(with_corners.radius() == effect.instance.bounds().radius());
}

TEST_CASE("A particle spins about the view axis") {
    Effect effect{jet({.update = "Single"}, {{"particleRot", {3.14159265F}}})};
    effect.run(31);
    CHECK(apart(effect.quads().at(0).across(), {0, 0, 1}) < tolerance);
}

TEST_CASE("A streak runs from a lagging tail, twice the size wide, and faces the camera") {
    Effect effect{jet({.update = "Single", .render = "Motion_Blur"},
                      {{"velocity", {60}}, {"blurlength", {4.0F / 60}}, {"sizeStart", {0.1F}}, {"sizeEnd", {0.1F}}})};
    effect.run(3);
    const Quad quad = effect.quads().at(0);
    const float tail = 0.25F + (2 - 0.25F) / 4;
    CHECK(apart(quad.top(), {0, 0, 2}) < tolerance);
    CHECK(apart(quad.bottom(), {0, 0, tail}) < tolerance);
    CHECK(apart(quad.across(), {0.2F, 0, 0}) < tolerance);
    CHECK(quad.bottom_left.colour.a == Approx(0.1F / (2 - tail)));
    CHECK(quad.top_left.colour.a == 1);
}

TEST_CASE("Frames step from the top left and stop, or wrap in KotOR 2") {
    const Game game = GENERATE(Game::k1, Game::k2);
    ModelDesc model =
        model_of("effect", {jet({.update = "Single", .texture = "spark", .grid_x = 4, .grid_y = 2, .loop = true},
                                {{"frameStart", {2}}, {"frameEnd", {5}}, {"fps", {10}}})});
    model.game = game;
    Effect effect{model};
    effect.run(1);
    CHECK(effect.quads().at(0).bottom_left.uv == glm::vec2{0.5F, 0.5F});
    effect.run(12);
    CHECK(frame_of(effect.quads().at(0)) == 4);
    effect.run(18);
    CHECK(frame_of(effect.quads().at(0)) == (game == Game::k1 ? 5 : 3));
}

TEST_CASE("Random frames stay within the range") {
    Effect effect{jet({.texture = "spark", .flags = GENERATE(0x20U, 0x1000U), .grid_x = 4, .grid_y = 2},
                      {{"frameStart", {5}}, {"frameEnd", {3}}, {"birthrate", {6000}}})};
    effect.run(1);
    std::set<int> frames;
    for (const Quad& quad : effect.quads())
        frames.insert(frame_of(quad));
    CHECK(frames == std::set{3, 4, 5});
}

TEST_CASE("Frame blending adds the neighbours on top") {
    Effect effect{jet({.update = "Single", .texture = "spark", .grid_x = 4, .grid_y = 2, .frame_blending = true},
                      {{"frameEnd", {7}}, {"fps", {15}}})};
    effect.run(1 + 13);
    std::map<int, float> alphas;
    for (const Quad& quad : effect.quads())
        alphas[frame_of(quad)] = quad.top_left.colour.a;
    CHECK(alphas == std::map<int, float>{{1, 0.1875F}, {2, 0.875F}, {3, 0.5F}, {4, 0.125F}, {5, 0.0625F}});
    CHECK((effect.list.items.at(0).material.blend == Blend::alpha &&
           effect.list.items.at(1).material.blend == Blend::additive));
}

TEST_CASE("Emitters draw unlit in their render order, each with its blend") {
    ModelDesc model = model_of("effect");
    for (const auto& [blend, order] : {std::pair{"Lighten", 3}, {"Normal", 2}, {"Lighten", 0}, {"Punch-Through", 1}}) {
        model.nodes.push_back(jet({.blend = blend, .render_order = static_cast<std::int16_t>(order)}));
        model.nodes.back().name += std::to_string(order);
    }
    Effect effect{model};
    effect.instance.set_alpha(0.5F);
    effect.run(1);
    effect.quads();
    std::vector<std::uint32_t> order;
    effect.list.sort_into(order);
    std::vector<Blend> blends;
    for (const std::uint32_t index : order) {
        const Material& material = effect.list.items[index].material;
        blends.push_back(material.blend);
        CHECK((material.shading == Shading::unlit && !material.depth_write && material.colour.a == 0.5F));
        CHECK(material.fog == (material.blend != Blend::additive));
    }
    CHECK(blends == std::vector{Blend::additive, Blend::opaque, Blend::alpha, Blend::additive});
    CHECK(effect.list.items.back().pass == Pass::additive_particles);
    effect.instance.set_node_visible(1, false);
    CHECK(effect.quads().size() == 3);
}

TEST_CASE("Lightning is a ribbon from the node to its target, coloured along its length") {
    Effect effect{bolt(0, {{"lightningRadius", {0.5F}}, {"lightningDelay", {0.1F}}, {"colorEnd", {0, 0, 1}}})};
    effect.run(1);
    const std::vector<Quad> quads = effect.quads();
    REQUIRE(quads.size() == 2 * 4 + 2 - 1);
    CHECK(apart(quads.front().bottom(), {0, 0, 0}) < tolerance);
    CHECK(apart(quads.back().top(), {0, 0, 4}) < tolerance);
    for (std::size_t link = 1; link < quads.size(); ++link) {
        const float u = static_cast<float>(link) / 9;
        CHECK(quads[link].bottom_left.position == quads[link - 1].top_left.position);
        CHECK(glm::length(glm::vec2{quads[link].bottom()}) <= std::min(u, 1 - u) + tolerance);
        CHECK(quads[link].bottom_left.colour.r == Approx(1 - u));
        CHECK(quads[link].across().x > 0);
    }
    effect.run(4);
    CHECK(effect.quads().at(4).top() == quads[4].top());
    effect.run(1);
    CHECK(effect.quads().at(4).top() != quads[4].top());
}

TEST_CASE("Lightning bends through control points, forks into thinner branches, and obeys a clip") {
    const AnimationDesc off{.name = "off", .transition = 0, .tracks = {{"jet", {emitter_value("birthrate", {0})}}}};
    Effect effect{bolt(3, {{"numcontrolpts", {0.5F}}, {"controlptradius", {1}}}, {off})};
    float widest_bend = 0;
    std::size_t most_quads = 0;
    for (int frame = 0; frame < 30; ++frame) {
        effect.run(1);
        const std::vector<Quad> quads = effect.quads();
        widest_bend = std::max(widest_bend, glm::length(glm::vec2{quads.at(3).bottom()}));
        most_quads = std::max(most_quads, quads.size());
        if (quads.size() > 9) CHECK(glm::length(quads.back().across()) <= 0.2F * 0.9F);
    }
    CHECK((widest_bend > 0.7F && widest_bend <= 1 && most_quads > 9));
    must(effect.instance.play("off"));
    effect.run(1);
    CHECK(effect.quads().empty());
}

TEST_CASE("A chunk is an instance that spins about its launch direction and plays its impact") {
    ModelDesc rock = quad_model("rock");
    rock.animations = {slide_clip("impact", "quad", {0, 0, 2})};
    Effect effect{
        model_of("effect",
                 {jet({.chunk_model = "rock"},
                      {{"birthrate", {2}}, {"lifeExp", {0.9F}}, {"velocity", {1}}, {"particleRot", {3.14159265F}}})}),
        {},
        {rock}};
    effect.run(90);
    CHECK(effect.quads().empty());
    REQUIRE(effect.list.items.size() == 2);
    CHECK(apart(effect.list.items[0].transform * glm::vec3{0}, {0, 0, 0.5F + 1}) < tolerance);
    const glm::vec4 before = effect.list.items[1].transform.rows[0];
    CHECK(apart(effect.list.items[1].transform * glm::vec3{0}, {0, 0, 0}) < tolerance);
    effect.run(30);
    effect.quads();
    CHECK(apart(glm::vec3{effect.list.items.at(0).transform.rows[0]}, {before.y, -before.x, 0}) < tolerance);
}

TEST_CASE("A chunk holds the end of its impact") {
    ModelDesc rock = quad_model("rock");
    rock.animations = {slide_clip("impact", "quad", {0, 0, 2})};
    Effect effect{model_of("effect", {jet({.update = "Single", .chunk_model = "rock"})}), {}, {rock}};
    effect.run(100);
    effect.quads();
    CHECK(apart(effect.list.items.at(0).transform * glm::vec3{0}, {0, 0, 2}) < tolerance);
}

TEST_CASE("A missing texture or chunk model is a warning and a soft dot, as is a chunk of the model itself") {
    Effect effect{jet({.texture = "absent", .chunk_model = GENERATE("absent", "effect"), .grid_x = 4, .grid_y = 4})};
    effect.run(1);
    REQUIRE(effect.quads().size() == 1);
    CHECK(effect.quads()[0].top_right.uv - effect.quads()[0].bottom_left.uv == glm::vec2{1});
    CHECK(effect.list.items.at(0).material.base != nullptr);
    CHECK(effect.log.has("missing-texture"));
    CHECK(effect.log.warnings.size() == 2);
}
