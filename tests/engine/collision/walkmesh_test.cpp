#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/collision.hpp"
#include "support/scene.hpp"

#include <mdlrt/engine/odyssey/area.hpp>

#include <random>

namespace mdlrt::test {
namespace {

using odyssey::Walkmesh;
using odyssey::WalkmeshKind;

Walkmesh loaded_walkmesh(const Bytes& bytes) {
    return must(Walkmesh::load(must(Arena::create()), MemoryResource{"a.wok", bytes}));
}

const Walkmesh* walkmesh_of(const ModelRef& model, WalkmeshKind kind) {
    return must(model->as<odyssey::Model>()->walkmesh(kind));
}

}  // namespace

TEST_CASE("A ray finds the nearest front face of the surfaces in its mask") {
    const Walkmesh room = loaded_walkmesh(convert::write_walkmesh(small_room()));
    const Hit floor = intersect(room, {{3.5F, 0.5F, 1}, {3.5F, 0.5F, -3}}).value();
    CHECK(floor.element == 2);
    CHECK(floor.surface == grass);
    CHECK(floor.fraction == Approx(0.25));
    CHECK(floor.point == Near{{3.5F, 0.5F, 0}});
    CHECK(floor.normal == Near{{0, 0, 1}});
    CHECK(!intersect(room, {{3.5F, 0.5F, -3}, {3.5F, 0.5F, 1}}));
    CHECK(!intersect(room, {{3.5F, 0.5F, 1}, {3.5F, 0.5F, -3}}, ~(1U << grass)));
    CHECK(!intersect(room, {{3.5F, 0.5F, 1}, {3.5F, 0.5F, NAN}}));
    CHECK(intersect(room, {{0, 1, 1}, {9, 1, 1}}).value().normal == Near{{-1, 0, 0}});
}

TEST_CASE("A walkmesh's tree gives the hits that trying every face gives") {
    std::mt19937 random{1};
    const auto point = [&] { return glm::vec3{random() % 1000, random() % 1000, random() % 1000} / 100.0F; };
    convert::WalkmeshDesc soup;
    for (std::uint32_t first = 0; first < 300; first += 3) {
        const glm::vec3 corner = point();
        soup.vertices.insert(soup.vertices.end(), {corner, corner + point() / 3.0F, corner + point() / 3.0F});
        soup.faces.push_back({{first, first + 1, first + 2}, no_walk});
    }
    const Walkmesh with_tree = loaded_walkmesh(convert::write_walkmesh(soup));
    soup.is_room = false;
    const Walkmesh without = loaded_walkmesh(convert::write_walkmesh(soup));
    REQUIRE((!with_tree.tree().empty() && without.tree().empty()));

    int hits = 0;
    for (int ray = 0; ray < 500; ++ray) {
        const Segment segment{point(), point()};
        const int face = intersect(without, segment).value_or(Hit{}).element;
        REQUIRE(intersect(with_tree, segment).value_or(Hit{}).element == face);
        hits += face >= 0 ? 1 : 0;
    }
    CHECK(hits > 50);
}

TEST_CASE("A model reads each walkmesh once, when it is asked for") {
    Scene scene;
    scene.files.add("door1.dwk", convert::write_walkmesh({.is_room = false, .position = {1, 0, 0}}));
    scene.files.add("door.wok", convert::write_walkmesh(small_room()));
    const ModelRef door = scene.make(quad_model("door"));
    CHECK(door->memory_use().collision == 0);

    const int opens = scene.files.opens();
    for (int round = 0; round < 2; ++round) {
        CHECK(walkmesh_of(door, WalkmeshKind::door_open)->position().x == 1);
        CHECK(walkmesh_of(door, WalkmeshKind::room)->walkable_faces() == 4);
        CHECK(walkmesh_of(door, WalkmeshKind::door_closed) == nullptr);
    }
    CHECK(scene.files.opens() == opens + 3);
    CHECK(door->memory_use().collision > 0);
    const std::vector<Dependency> files = door->dependencies();
    CHECK(std::count_if(files.begin(), files.end(), [](const auto& file) { return file.kind == "collision"; }) == 2);
}

TEST_CASE("A model that was opened by path finds the walkmesh beside it") {
    const ScratchFolder folder;
    const odyssey::WrittenModel model = written(quad_model("bed"));
    folder.write("bed.mdx", model.mdx);
    folder.write("bed.pwk", convert::write_walkmesh({.is_room = false}));
    const Scene scene;
    CHECK(walkmesh_of(must(scene.library.open(folder.write("bed.mdl", model.mdl))), WalkmeshKind::placeable));
}

TEST_CASE("A damaged walkmesh is a warning and a finding, and its model loads") {
    Scene scene;
    scene.files.add("bed.pwk", "BWM V1.0");
    const ModelRef bed = scene.make(quad_model("bed"));
    CHECK(scene.log.warnings.empty());
    for (int round = 0; round < 2; ++round)
        CHECK(refusal(bed->as<odyssey::Model>()->walkmesh(WalkmeshKind::placeable)).code == ErrorCode::truncated);
    CHECK((scene.log.warnings.size() == 1 && scene.log.has("bad-walkmesh")));

    const std::vector<Finding> findings = scene.library.check(must(ModelFiles::find(scene.files, "bed")));
    CHECK(std::any_of(findings.begin(), findings.end(), [](const Finding& finding) {
        return finding.rule == "bad-walkmesh" && finding.severity == Severity::warning && finding.file == "bed.pwk";
    }));
}

TEST_CASE("An area answers the ground, the room and line of sight across its rooms") {
    Scene scene;
    for (const char* name : {"hall", "loft", "yard", "sky"})
        scene.make(quad_model(name));
    scene.files.add("hall.wok", convert::write_walkmesh(small_room()));
    convert::WalkmeshDesc loft = small_room({0, 0, 5});
    loft.walkable_surfaces = 1U << stone;
    scene.files.add("loft.wok", convert::write_walkmesh(loft));
    scene.files.add("yard.wok", convert::write_walkmesh(small_room({0, 10, 0}, transparent)));
    // The layout's positions are already in the files.
    const odyssey::Area area = must(odyssey::Area::load(
        scene.library, {{{"sky"}, {"absent"}, {"hall", {50, 0, 0}}, {""}, {"loft", {0, 0, 5}}, {"yard", {0, 10, 0}}}}));
    constexpr std::size_t hall = 1, upstairs = 2, yard = 3;

    CHECK(area.ground({1, 1, 4}).value().room == hall);
    CHECK(area.ground({1, 1, 99}).value().room == upstairs);
    CHECK(area.ground({1, 1, 4.999F}).value().hit.point == Near{{1, 1, 5}});
    CHECK(area.ground({3, 1, 99}).value().room == hall);  // The loft's grass cannot be walked on.
    CHECK(area.ground({3, 11, 1}).value().hit.surface == grass);
    CHECK(!area.ground({1, 5, 1}));
    CHECK(!area.ground({1, 1, -1}));

    CHECK(area.trace({{3, 1, 99}, {3, 1, -9}}).value().room == upstairs);
    CHECK(area.line_of_sight({{1, 1, 1}, {3, 11, 1}}));
    CHECK(!area.line_of_sight({{1, 1, 1}, {6, 1, 1}}));
    CHECK(!area.line_of_sight({{6, 1, 1}, {1, 1, 1}}));
    CHECK(area.line_of_sight({{1, 11, 1}, {6, 11, 1}}));
    CHECK(!area.line_of_sight({{1, 11, 1}, {6, 11, 1}}, ~0U));

    CHECK(area.room_of_row(5) == yard);
    for (const int row : {-1, 1, 3, 6})
        CHECK(!area.room_of_row(row));
    CHECK(area.walkmesh(0) == nullptr);
    CHECK(area.walkmesh(4) == nullptr);

    bool answered = false;
    CHECK(allocations_in([&] {
              answered = area.ground({1, 1, 1}) && area.line_of_sight({{1, 1, 1}, {2, 1, 1}});
          }) == 0);
    CHECK(answered);
}

}  // namespace mdlrt::test
