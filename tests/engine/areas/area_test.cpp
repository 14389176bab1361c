#include "support/allocations.hpp"
#include "support/odyssey_fixtures.hpp"
#include "support/results.hpp"

#include <mdlrt/engine/odyssey/area.hpp>
#include <mdlrt/loader/odyssey/controllers.hpp>

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;

namespace {

/// Floors of one square metre, in a row along +X: "a", "b" and "c". "a" has a lamp, and "b" two things that move.
struct Level {
    Level() {
        ModelDesc a = quad_model("a");
        a.nodes.push_back(node_of(NodeType::light, "lamp"));
        a.nodes.back().position = {0.5F, 0.5F, 0};
        a.nodes.back().light.dynamic_type = 1;
        a.nodes.back().controllers = {scalar_keys(controller::light_radius, {{0, 20}}),
                                      vector_keys(controller::light_colour, {{0, {1, 1, 1}}})};
        ModelDesc b = quad_model("b");
        b.nodes.insert(b.nodes.end(), {NodeDesc{.name = "fan"}, NodeDesc{.name = "lift"}});
        b.animations = {slide_clip("animloop1", "fan", {1, 0, 0}), slide_clip("AnimLoop3", "lift", {0, 1, 0})};
        for (const ModelDesc& room : {a, b, quad_model("c")})
            add_model(files, room);
    }

    Area load(const AreaVisibility& visibility = {}) {
        return must(Area::load(library, layout, visibility, {.on_warning = log.handler()}));
    }

    MemoryFiles files;
    Library library{files};
    WarningLog log;
    AreaLayout layout{{{"a", {0, 0, 0}}, {"", {}}, {"b", {2, 0, 0}}, {"absent", {}}, {"c", {4, 0, 0}}}};
};

Camera looking(const glm::vec3& from, const glm::vec3& at) {
    Camera camera{from};
    camera.look_at(at);
    return camera;
}

}  // namespace

TEST_CASE("Rooms are placed and loop their clips together; a missing one is a warning") {
    Level level;
    Area area = level.load();
    REQUIRE(area.rooms().size() == 3);
    CHECK((level.log.warnings.size() == 1 && level.log.has("missing-room")));
    CHECK((area.bounds().min == glm::vec3{0} && area.bounds().max == glm::vec3{5, 1, 0}));
    area.update(0.75F);
    area.update(0.5F);
    CHECK(area.rooms()[1].hook("fan")->position.x == Approx(2.25));
    CHECK(area.rooms()[1].hook("lift")->position.y == Approx(0.25));
}

TEST_CASE("A layout with no room to show, or with too many, is refused") {
    Level level;
    CHECK(refusal(Area::load(level.library, {{{"absent", {}}}})).code == ErrorCode::not_found);
    level.layout.rooms.resize(Area::most_rooms + 1);
    CHECK(refusal(Area::load(level.library, level.layout)).code == ErrorCode::limit_exceeded);
}

TEST_CASE("Visibility links run both ways, and apply from inside a room") {
    Level level;
    level.layout.rooms.push_back({"b", {6, 0, 0}});
    Area area = level.load({{{"B", {"a", "unknown"}}, {"unknown", {"c"}}}});
    CHECK((area.sees(0, 1) && area.sees(1, 0) && area.sees(2, 2) && area.sees(0, 3)));
    CHECK_FALSE((area.sees(0, 2) || area.sees(2, 1) || area.sees(0, 4)));
    CHECK(area.room_at({2.5F, 0.4F, 1.7F}) == 1U);
    CHECK_FALSE(area.room_at({2.5F, 0.4F, 30}));

    DrawList list;
    CHECK(area.collect(looking({0.2F, 0.5F, 0.2F}, {5, 0.5F, 0}), list) == 3);
    CHECK(list.items.size() == 3);
    CHECK(list.items[0].pass == Pass::rooms);
    CHECK(area.collect(looking({-3, 0.5F, 0.2F}, {5, 0.5F, 0}), list) == 4);
}

TEST_CASE("Rooms out of view are culled") {
    Level level;
    Area area = level.load();
    DrawList list;
    CHECK(area.collect(looking({3.5F, 0.5F, 0.2F}, {9, 0.5F, 0}), list) == 1);
    CHECK(list.items.at(0).transform.rows[0].w == 4);
}

TEST_CASE("A room is lit by another's lamp, and by its own only once") {
    Level level;
    Area area = level.load();
    area.update(1);
    DrawList list;
    area.collect(looking({-3, 0.5F, 1}, {5, 0.5F, 0}), list);
    CHECK(area.lights().size() == 1);
    REQUIRE(list.items.size() == 3);
    for (const DrawItem& item : list.items)
        CHECK(item.lights.count == 1);
    CHECK(allocations_in([&] {
              area.update(0.1F);
              list.clear();
              area.collect(looking({0.2F, 0.5F, 1}, {5, 0.5F, 0}), list);
          }) == 0);
}

TEST_CASE("A segment hits the nearest room, and so does another room's particle") {
    Level level;
    NodeDesc drip{
        .name = "drip", .type = NodeType::emitter, .emitter = {.update = "Single", .flags = emitter_flag::bounce}};
    drip.controllers = {emitter_value("birthrate", {1}), emitter_value("velocity", {-6})};
    add_model(level.files, model_of("leak", {drip}));
    level.layout.rooms = {{"a", {0, 0, 0}}, {"c", {0, 0, 2}}, {"leak", {0.5F, 0.4F, 3}}};
    Area area = level.load();
    const std::optional<AreaHit> found = area.intersect({{0.5F, 0.4F, 4}, {0.5F, 0.4F, -4}});
    REQUIRE(found);
    CHECK((found->room == 1 && found->hit.fraction == Approx(0.25)));
    CHECK_FALSE(area.intersect({{1.5F, 0.4F, 4}, {1.5F, 0.4F, -4}}));
    area.update(1);
    CHECK(area.rooms()[2].bounds().min.z == Approx(2.02));
}
