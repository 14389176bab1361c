#include "support/catch.hpp"
#include "support/collision.hpp"
#include "support/scene.hpp"

#include <glm/gtc/quaternion.hpp>

#include <random>

namespace mdlrt::test {
namespace {

using source::Collision;

/// "arm" hangs from "root" through a bone with no solid, and ends up at (10, 5, 0) with its X along the model's Y.
convert::SourceModel jointed_model() {
    return {.bones = {{"root"}, {"between", 0, {10, 0, 0}, {0, 0, glm::half_pi<float>()}}, {"arm", 1, {5, 0, 0}}}};
}

struct RagdollScene : Scene {
    explicit RagdollScene(const convert::PhysicsDesc& physics = small_ragdoll()) : Scene{jointed_model()} {
        files.add("models/fixture.phy", convert::write_phy(physics));
    }
    Result<const Collision*> found() const { return held->as<source::Model>()->collision(); }
    const Collision& collision() const { return *must(found()); }
    bool check_finds(std::string_view rule) const {
        const std::vector<Finding> findings = library.check(must(ModelFiles::find(files, under_test)));
        return std::any_of(findings.begin(), findings.end(), [&](const Finding& finding) {
            return finding.rule == rule && finding.severity == Severity::warning && finding.file.ends_with(".phy");
        });
    }

    ModelRef held = model();
};

convert::PhysicsDesc three_solids(const std::string& other_blocks) {
    convert::PhysicsDesc physics = small_ragdoll();
    physics.solids.push_back({"between", physics.solids[0].hulls});
    physics.other_blocks = other_blocks;
    return physics;
}

Instance with_hitbox(const convert::HitboxDesc& hitbox) {
    convert::SourceModel model = jointed_model();
    model.version = 49;
    model.hitbox_sets = {{"default", {hitbox}}};
    return Scene{model}.instance();
}

}  // namespace

TEST_CASE("A ragdoll has solids in its bones' spaces, and joints in their parents'") {
    const RagdollScene scene;
    CHECK(scene.held->memory_use().collision == 0);
    const Collision& collision = scene.collision();
    CHECK(scene.held->memory_use().collision > 0);
    CHECK(&scene.collision() == &collision);
    CHECK(scene.log.warnings.empty());

    REQUIRE(collision.solids.size() == 2);
    CHECK(collision.solids[0].surface == "flesh");
    const source::Solid& arm = collision.solids[1];
    CHECK(arm.bone == 2);
    CHECK(arm.mass == 5);
    CHECK((arm.damping == 0.5F && arm.rotation_damping == 3));
    CHECK(arm.centre_of_mass == Near{{4, 0, 0}});
    REQUIRE(arm.hulls.size() == 2);
    CHECK(arm.hulls[1].points.size() == 8);
    CHECK(arm.hulls[1].points.at(arm.hulls[1].corners.at(1)) == Near{{7, 1, -1}});
    CHECK(arm.hulls[1].bounds.min == Near{{5, -1, -1}});

    REQUIRE(collision.joints.size() == 1);
    const source::Joint& joint = collision.joints[0];
    CHECK((joint.parent == 0 && joint.child == 1));
    CHECK(joint.in_parent.position == Near{{10, 5, 0}});
    CHECK(joint.in_parent * glm::vec3{1, 0, 0} == Near{{10, 6, 0}});
    CHECK(joint.min == glm::vec3{-10, -20, -30});
    CHECK(joint.max == glm::vec3{15, 25, 35});
    CHECK(joint.friction == glm::vec3{1, 2, 3});
}

TEST_CASE("A lone solid is in the model's space, whatever its name") {
    const RagdollScene scene{{.solids = {small_ragdoll().solids[1]}, .other_blocks = "break { model gib health 3 }"}};
    CHECK(scene.collision().solids.at(0).bone == -1);
    CHECK(scene.collision().text.find("break")->text("model") == "gib");
    CHECK(scene.instance().as<source::Controls>()->intersect_solids({{2, 0, 9}, {2, 0, 0}}).value().node == -1);
}

TEST_CASE("Solids collide by the file's rules, or else unless they share a joint") {
    const auto pairs = [](const std::string& rules) {
        const RagdollScene scene{three_solids(rules)};
        const Collision& collision = scene.collision();
        CHECK((!collision.collides(2, 2) && !collision.collides(0, 3)));
        return std::array{collision.collides(1, 0), collision.collides(0, 2), collision.collides(1, 2)};
    };
    CHECK(pairs("") == std::array{false, true, true});
    CHECK(pairs("collisionrules { collisionpair 2,1 collisionpair \"0, 1\" }") == std::array{true, false, true});
    CHECK(pairs("collisionrules { selfcollisions 0 collisionpair 2,1 }") == std::array{false, false, false});
}

TEST_CASE("What a .phy's text gets wrong is left out, with a warning") {
    convert::PhysicsDesc physics = small_ragdoll();
    physics.joints.push_back({1, 1});
    SECTION("a joint to a solid that does not exist") {
        physics.joints.push_back({0, 2});
    }
    SECTION("a solid that is described twice") {
        physics.other_blocks = "solid { index 1 }";
    }
    SECTION("a bone that does not exist") {
        physics.solids[0].name = "tail";
    }
    SECTION("half a pair") {
        physics.other_blocks = "collisionrules { collisionpair 1 }";
    }
    const RagdollScene scene{physics};
    CHECK(scene.collision().solids.size() == 2);
    CHECK(scene.collision().joints.size() == 1);
    CHECK(scene.log.has("phy-text"));
    CHECK(scene.check_finds("phy-text"));
}

TEST_CASE("A model loads without a .phy that is missing or unknown") {
    RagdollScene scene;
    SECTION("missing") {
        scene.files.remove("models/fixture.phy");
        CHECK(must(scene.found()) == nullptr);
        CHECK(scene.log.warnings.empty());
    }
    SECTION("of version 0x101") {
        scene.files["models/fixture.phy"].at(24) = std::byte{1};
        CHECK(refusal(scene.found()).code == ErrorCode::unsupported);
        CHECK(!scene.found());
        CHECK((scene.log.warnings.size() == 1 && scene.log.has("bad-phy")));
        CHECK(scene.check_finds("bad-phy"));
    }
    CHECK(!scene.instance().as<source::Controls>()->intersect_solids({{0, 0, 9}, {0, 0, -9}}));
}

TEST_CASE("A ray finds the nearest solid as it is posed") {
    const RagdollScene scene;
    Instance instance = scene.instance();
    instance.set_transform({{0, 0, 100}, 2});
    const source::Controls& controls = *instance.as<source::Controls>();

    const Hit hit = controls.intersect_solids({{20, 50, 100.5F}, {20, 0, 100.5F}}).value();
    CHECK(hit.point == Near{{20, 24, 100.5F}, 1e-3F});
    CHECK(hit.normal == Near{{0, 1, 0}});
    CHECK((hit.node == 2 && hit.element == 1));
    CHECK(!controls.intersect_solids({{20, 18, 200}, {20, 18, 0}}));  // Between the arm's two hulls.
    CHECK(controls.intersect_solids({{0, 0, 100}, {50, 0, 100}}).value().fraction == 0);

    instance.override_node(2, Transform{{0, 30, 100}, 2}, {.space = OverrideOptions::Space::world});
    instance.update(0);
    CHECK(controls.intersect_solids({{50, 30, 100}, {0, 30, 100}}).value().point == Near{{14, 30, 100}, 1e-3F});
}

TEST_CASE("A flat hull is hit from either side, and encloses nothing") {
    const convert::HullDesc sheet{{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, {{0, 1, 2}, {0, 2, 1}}};
    const RagdollScene scene{{.solids = {{"sheet", {sheet}}}}};
    const Instance instance = scene.instance();
    const source::Controls& controls = *instance.as<source::Controls>();
    CHECK(controls.intersect_solids({{1, 1, 1}, {1, 1, -3}}).value().fraction == Approx(0.25));
    CHECK(controls.intersect_solids({{1, 1, -3}, {1, 1, 1}}).value().fraction == Approx(0.75));
    CHECK(!controls.intersect_solids({{3, 3, 0}, {3, 3, 5}}));
}

TEST_CASE("A swept box stops where it first touches a hitbox") {
    const auto stop = [](const Instance& instance, const Segment& path, std::uint32_t groups = ~0U) {
        return instance.as<source::Controls>()->sweep_hitboxes(path, {1, 2, 3}, groups);
    };
    SECTION("a box") {
        const Instance box = with_hitbox({0, 4, {-1, -1, -1}, {1, 1, 1}});
        const Hit hit = stop(box, {{10, 2.9F, 0}, {-10, 2.9F, 0}}).value();
        CHECK(hit.point == Near{{2, 2.9F, 0}});
        CHECK(hit.normal == Near{{1, 0, 0}});
        CHECK(hit.surface == 4);
        CHECK(!stop(box, {{10, 3.1F, 0}, {-10, 3.1F, 0}}));
        CHECK(!stop(box, {{10, 0, 0}, {2.1F, 0, 0}}));
        CHECK(!stop(box, {{10, 0, 0}, {-10, 0, 0}}, 1U << 3));
        CHECK(!stop(box, {{10, 0, 0}, {NAN, 0, 0}}));
        CHECK(stop(box, {{1.5F, 0, 0}, {1.5F, 0, 0}}).value().fraction == 0);
    }
    SECTION("an angled box, by its edge") {
        const Instance box = with_hitbox({.min = {-1, -1, -1}, .max = {1, 1, 1}, .angles = {0, 45, 0}});
        CHECK(stop(box, {{10, 0, 0}, {-10, 0, 0}}).value().point == Near{{1 + std::sqrt(2.0F), 0, 0}});
    }
    SECTION("a capsule, by its side and by a corner on its cap") {
        const Instance capsule = with_hitbox({.min = {0, 0, -10}, .max = {0, 0, 10}, .radius = 13});
        CHECK(stop(capsule, {{50, 0, 0}, {-50, 0, 0}}).value().point == Near{{14, 0, 0}, 2e-3F});
        const Hit hit = stop(capsule, {{50, 5, 17}, {-50, 5, 17}}).value();  // The corner stops at (12, 3, 10 + 4).
        CHECK(hit.point == Near{{13, 5, 17}, 2e-3F});
        CHECK(hit.normal == Near{glm::vec3{12, 3, 4} / 13.0F, 1e-3F});
        CHECK(!stop(capsule, {{50, 15.1F, 0}, {-50, 15.1F, 0}}));
    }
}

TEST_CASE("A swept box stops where the first ray from its surface does") {
    Instance instance = GENERATE(0, 1) == 0
                            ? with_hitbox({.bone = 2, .min = {-4, -2, -3}, .max = {5, 2, 3}, .angles = {20, 30, 40}})
                            : with_hitbox({.bone = 2, .min = {-4, -2, -3}, .max = {5, 2, 3}, .radius = 2});
    instance.set_transform({{-15, -7, 0}, 1.5F});
    std::mt19937 random{2};
    const auto point = [&] { return glm::vec3{random() % 201, random() % 201, random() % 201} / 100.0F - 1.0F; };
    constexpr glm::vec3 half_size{1, 2, 0.5F};
    constexpr int steps = 8;
    int hits = 0;
    for (int round = 0; round < 30; ++round) {
        const Segment path{glm::normalize(point()) * 30.0F, point() * 6.0F};
        float first = 2;
        for (int x = -steps; x <= steps; ++x) {
            for (int y = -steps; y <= steps; ++y) {
                const bool on_side = std::abs(x) == steps || std::abs(y) == steps;
                for (int z = -steps; z <= steps; z += on_side ? 1 : 2 * steps) {
                    const glm::vec3 offset = half_size * glm::vec3{x, y, z} / float{steps};
                    if (const auto hit = instance.intersect({path.start + offset, path.end + offset}))
                        first = std::min(first, hit->fraction);
                }
            }
        }
        if (first > 1) continue;
        ++hits;
        // The rays are a quarter of a unit apart, so the box may touch a little before any of them.
        const float swept = instance.as<source::Controls>()->sweep_hitboxes(path, half_size).value().fraction;
        CHECK(swept <= first + 1e-4F);
        CHECK(swept > first - 0.015F);
    }
    CHECK(hits > 15);
}

}  // namespace mdlrt::test
