#include "c/host.hpp"
#include "support/collision.hpp"

#include <mdlrt/engine/odyssey/area.hpp>
#include <mdlrt/engine/source/collision.hpp>

namespace mdlrt::test {
namespace {

TEST_CASE("solids, joints and hitboxes are as in C++") {
    Scene scene{convert::SourceModel{.bones = {{"root"}, {"arm", 0, {5, 0, 0}}}, .hitbox_sets = {{"default", {{1}}}}}};
    convert::PhysicsDesc ragdoll = small_ragdoll();
    ragdoll.other_blocks = "break { model gib }";
    scene.files.add("models/fixture.phy", convert::write_phy(ragdoll));
    Instance twin = scene.instance();
    const source::Collision& expected = *must(twin.model()->as<source::Model>()->collision());
    Host host{scene};

    mdlrt_physics physics;
    refuses(mdlrt_model_physics, {}, host.model, &physics, sizeof physics);
    REQUIRE((physics.solids.count == 2 && physics.joints.count == 1));
    for (std::size_t index = 0; index < physics.solids.count; ++index) {
        const mdlrt_solid& solid = *MDLRT_AT(mdlrt_solid, physics.solids, index);
        const source::Solid& other = expected.solids[index];
        CHECK((string_of(solid.surface) == other.surface && solid.node == other.bone && solid.mass == other.mass));
        CHECK((vec(solid.centre_of_mass) == other.centre_of_mass && solid.rotation_damping == other.rotation_damping));
        REQUIRE(solid.hulls.count == other.hulls.size());
        const mdlrt_hull& last = *MDLRT_AT(mdlrt_hull, solid.hulls, solid.hulls.count - 1);
        CHECK((same_bytes(last.points, other.hulls.back().points) &&
               same_bytes(last.indices, other.hulls.back().corners)));
    }
    const mdlrt_joint& joint = *MDLRT_AT(mdlrt_joint, physics.joints, 0);
    CHECK((joint.parent == 0 && joint.child == 1 && same(joint.in_parent, expected.joints[0].in_parent)));
    CHECK((vec(joint.min) == expected.joints[0].min && vec(joint.max) == expected.joints[0].max));
    const auto entries = elements<mdlrt_key_value>(physics.key_values);
    CHECK(string_of(entries.back().value) == "gib");
    CHECK(string_of(entries.at(entries.back().parent).key) == "break");
    std::int32_t collide = 1;
    refuses(mdlrt_model_solids_collide, {}, host.model, 0, 1, &collide);
    CHECK(collide == 0);

    auto& controls = *twin.as<source::Controls>();
    const mdlrt_segment ray{{50, 0.5F, 0.5F}, {0, 0.5F, 0.5F}};
    const float half_size[] = {1, 2, 3};
    mdlrt_hit hit;
    refuses(mdlrt_instance_trace_solids, {}, host.instance, &ray, &hit);
    CHECK((hit.found == 1 && same(hit, controls.intersect_solids({vec(ray.start), vec(ray.end)}))));
    refuses(mdlrt_instance_sweep, {3}, host.instance, &ray, half_size, MDLRT_ALL_SURFACES, &hit);
    CHECK((hit.found == 1 && same(hit, controls.sweep_hitboxes({vec(ray.start), vec(ray.end)}, vec(half_size)))));

    mdlrt_array hitboxes;
    source::PosedHitbox posed;
    refuses(mdlrt_instance_hitboxes, {}, host.instance, &hitboxes);
    REQUIRE(hitboxes.count == controls.hitboxes({&posed, 1}));
    const mdlrt_hitbox& hitbox = *MDLRT_AT(mdlrt_hitbox, hitboxes, 0);
    CHECK((hitbox.node == 1 && same(hitbox.box, posed.box) && same(hitbox.transform, posed.transform)));
    mdlrt_walkmesh walkmesh;
    CHECK(mdlrt_model_walkmesh(host.model, MDLRT_WALKMESH_ROOM, &walkmesh, sizeof walkmesh) == MDLRT_ERROR_NOT_FOUND);
}

TEST_CASE("walkmeshes and areas are as in C++") {
    Scene scene;
    scene.make(quad_model("loft"));
    const ModelRef hall = scene.make(quad_model("hall"));
    scene.files.add("hall.wok", convert::write_walkmesh(small_room()));
    scene.files.add("hall.pwk", "BWM V1.0");
    scene.files.add("loft.wok", convert::write_walkmesh(small_room({0, 0, 5})));
    scene.files.add("house.lyt", "beginlayout\nroomcount 3\nabsent 0 0 0\nhall 0 0 0\nloft 0 0 5\ndonelayout\n");
    const odyssey::Walkmesh& expected = *must(hall->as<odyssey::Model>()->walkmesh(odyssey::WalkmeshKind::room));
    Host host{scene};

    mdlrt_walkmesh walkmesh;
    refuses(mdlrt_model_walkmesh, {}, host.model, MDLRT_WALKMESH_ROOM, &walkmesh, sizeof walkmesh);
    CHECK((same_bytes(walkmesh.vertices, expected.vertices()) && same_bytes(walkmesh.indices, expected.corners())));
    CHECK(
        (same_bytes(walkmesh.surfaces, expected.surfaces()) && same_bytes(walkmesh.neighbours, expected.neighbours())));
    CHECK(same_bytes(walkmesh.open_edges, expected.open_edges()));
    CHECK(same_bytes(walkmesh.perimeters, expected.perimeters()));
    CHECK(mdlrt_model_walkmesh(host.model, MDLRT_WALKMESH_PLACEABLE, &walkmesh, sizeof walkmesh) ==
          MDLRT_ERROR_DAMAGED);
    CHECK(mdlrt_model_walkmesh(host.model, MDLRT_WALKMESH_DOOR_OPEN, &walkmesh, sizeof walkmesh) ==
          MDLRT_ERROR_NOT_FOUND);
    mdlrt_physics physics;
    CHECK(mdlrt_model_physics(host.model, &physics, sizeof physics) == MDLRT_ERROR_NOT_FOUND);

    const mdlrt_segment down{{3.5F, 0.5F, 9}, {3.5F, 0.5F, -1}}, across{{1, 1, 1}, {6, 1, 1}};
    mdlrt_hit hit;
    refuses(mdlrt_model_trace_walkmesh, {3}, host.model, MDLRT_WALKMESH_ROOM, &down, MDLRT_ALL_SURFACES, &hit);
    CHECK((hit.surface == grass && same(hit, intersect(expected, {vec(down.start), vec(down.end)}))));

    mdlrt_area* area;
    CHECK(mdlrt_area_load(host.library, text("absent"), &area) == MDLRT_ERROR_NOT_FOUND);
    refuses(mdlrt_area_load, {}, host.library, text("House"), &area);
    CHECK(std::count(host.warnings.begin(), host.warnings.end(), "missing-room") == 1);
    mdlrt_area_info info;
    refuses(mdlrt_area_describe, {}, area, &info, sizeof info);
    CHECK(elements<std::int32_t>(info.rows) == std::vector<std::int32_t>{MDLRT_NONE, 0, 1});
    CHECK(string_of(elements<mdlrt_text>(info.rooms).at(1)) == "loft");
    refuses(mdlrt_area_trace, {2}, area, &down, MDLRT_ALL_SURFACES, &hit);
    CHECK((hit.found == 1 && hit.room == 1));
    refuses(mdlrt_area_ground, {}, area, across.start, &hit);
    CHECK((hit.found == 1 && hit.room == 0 && hit.surface == stone));
    std::int32_t clear = 1;
    refuses(mdlrt_area_line_of_sight, {2}, area, &across, MDLRT_OPAQUE_SURFACES, &clear);
    CHECK(clear == 0);

    const mdlrt_environment calm{};
    const mdlrt_camera above{.position = {0, 0, 20}};
    mdlrt_array items;
    refuses(mdlrt_area_update, {2}, area, tick, &calm, sizeof calm);
    refuses(mdlrt_area_collect, {1}, area, &above, sizeof above, host.list);
    mdlrt_area_release(area);
    ok(mdlrt_draw_list_items(host.list, &items));
    CHECK(items.count == 2);
}

}  // namespace
}  // namespace mdlrt::test
