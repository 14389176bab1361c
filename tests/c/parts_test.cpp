#include "c/host.hpp"

#include <mdlrt/engine/parts.hpp>

namespace mdlrt::test {
namespace {

void check_mesh(const mdlrt_mesh& mesh, const MeshData& expected) {
    CHECK((string_of(mesh.name) == expected.name && mesh.node == expected.node &&
           mesh.body_group == expected.body_group));
    CHECK((same_bytes(mesh.positions, expected.positions) && same_bytes(mesh.normals, expected.normals)));
    CHECK((same_bytes(mesh.tangents, expected.tangents) && same_bytes(mesh.uvs, expected.uvs)));
    CHECK((same_bytes(mesh.joints, expected.joints) && same_bytes(mesh.weights, expected.weights)));
    CHECK(
        (same_bytes(mesh.joint_nodes, expected.joint_nodes) && same_bytes(mesh.inverse_binds, expected.inverse_binds)));
    REQUIRE(mesh.submeshes.count == expected.submeshes.size());
    for (std::size_t index = 0; index < mesh.submeshes.count; ++index) {
        const mdlrt_submesh& submesh = *MDLRT_AT(mdlrt_submesh, mesh.submeshes, index);
        const Submesh& twin = expected.submeshes[index];
        CHECK(same_bytes(submesh.indices, std::span{expected.indices}.subspan(twin.indices.first, twin.indices.count)));
        CHECK((same_bytes(submesh.materials, twin.materials) && submesh.lod == twin.lod));
    }
    REQUIRE(mesh.morph_targets.count == expected.morph_targets.size());
    for (std::size_t index = 0; index < mesh.morph_targets.count; ++index) {
        const mdlrt_morph_target& target = *MDLRT_AT(mdlrt_morph_target, mesh.morph_targets, index);
        CHECK(same_bytes(target.vertices, expected.morph_targets[index].vertices));
        CHECK(same_bytes(target.positions, expected.morph_targets[index].positions));
    }
}

TEST_CASE("a model's parts are as in C++, and outlive the model's handle") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    const ModelRef expected = scene.fully_dressed().model();
    const float smile[] = {0.5F};
    const mdlrt_array values{smile, 1, sizeof smile[0]};
    const mdlrt_bake_options slow{.parameters = values, .rate = 4};

    std::vector<mdlrt_part*> parts(4);
    std::vector<mdlrt_mesh> meshes(expected->meshes().size());
    mdlrt_array weights, rest, materials;
    mdlrt_baked_clip baked;
    Host host{scene};
    mdlrt_model* model;
    ok(mdlrt_model_load(host.library, text(expected->name()), nullptr, 0, &model));
    refuses(mdlrt_model_read_morph_weights, {2}, model, 0, &values, &weights, &parts[0]);
    refuses(mdlrt_model_read_rest_pose, {}, model, &rest, &parts[1]);
    refuses(mdlrt_model_read_materials, {}, model, &materials, &parts[2]);
    refuses(mdlrt_model_bake_clip, {2}, model, Character::walk, &slow, sizeof slow, &baked, sizeof baked, &parts[3]);
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        refuses(mdlrt_model_read_mesh, {}, model, static_cast<std::int32_t>(index), &meshes[index], sizeof(mdlrt_mesh),
                &parts.emplace_back());
    }
    mdlrt_model_release(model);
    mdlrt_library_release(std::exchange(host.library, nullptr));

    for (std::size_t index = 0; index < meshes.size(); ++index)
        check_mesh(meshes[index], must(read_mesh(*expected, index)));
    CHECK(same_bytes(weights, must(morph_weights(*expected, 0, smile))));
    CHECK(same(elements<mdlrt_transform>(rest).back(), must(local_rest_pose(*expected)).back()));

    const std::vector<MaterialData> named = must(read_materials(*expected));
    REQUIRE(materials.count == named.size());
    const mdlrt_named_material& first = *MDLRT_AT(mdlrt_named_material, materials, 0);
    CHECK((string_of(first.name) == named[0].name && (first.found != 0) == named[0].found));
    CHECK(vec(first.terms->diffuse) == named[0].terms.diffuse);

    const BakedClip clip = must(bake_clip(*expected, Character::walk, {4, smile}));
    CHECK((same_bytes(baked.times, clip.times) && baked.root_motion.count == clip.root_motion.size()));
    CHECK(string_of(elements<mdlrt_event>(baked.events).at(1).name) == "middle");
    REQUIRE(baked.tracks.count == clip.tracks.size());
    for (std::size_t index = 0; index < baked.tracks.count; ++index) {
        const mdlrt_track& track = *MDLRT_AT(mdlrt_track, baked.tracks, index);
        const BakedTrack& twin = clip.tracks[index];
        CHECK((track.node == static_cast<int>(twin.node) && track.property == static_cast<int>(twin.property)));
        CHECK(
            same_bytes({track.keys.data, track.keys.count * twin.width, track.keys.stride / twin.width}, twin.values));
    }
    std::for_each(parts.begin(), parts.end(), mdlrt_part_release);
}

TEST_CASE("a host's own texture stays with the material that an instance wears") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    const ModelRef expected = scene.fully_dressed().model();
    Host host{scene};
    mdlrt_model* model;
    mdlrt_instance* instance;
    mdlrt_draw_list* list;
    ok(mdlrt_model_load(host.library, text(expected->name()), nullptr, 0, &model));
    ok(mdlrt_instance_create(model, nullptr, 0, &instance));
    ok(mdlrt_draw_list_create(&list));
    mdlrt_memory memory;
    ok(mdlrt_library_memory(host.library, &memory, sizeof memory));
    CHECK((memory.arena >= expected->memory_use().blob && memory.tables > 0));

    const std::array<std::uint8_t, 8> pixels{1, 2, 3, 4, 5, 6, 7, 8};
    mdlrt_material material{.colour = {1, 1, 1, 1}};
    mdlrt_part* part;
    CHECK(mdlrt_texture_create(2, 2, pixels.data(), pixels.size(), 0, &material.base, &part) ==
          MDLRT_ERROR_INVALID_ARGUMENT);
    ok(mdlrt_texture_create(2, 1, pixels.data(), pixels.size(), 0, &material.base, &part));
    const auto first_item = [&] {
        mdlrt_array items;
        ok(mdlrt_draw_list_clear(list));
        ok(mdlrt_instance_collect(instance, nullptr, 0, list));
        ok(mdlrt_draw_list_items(list, &items));
        return elements<mdlrt_draw_item>(items).at(0);
    };
    ok(mdlrt_instance_set(instance, MDLRT_SETTING_LOD, 0, 0));
    ok(mdlrt_instance_replace_material(instance, first_item().material_index, &material, sizeof material));
    mdlrt_part_release(part);

    std::array<std::uint8_t, 8> drawn{};
    ok(mdlrt_texture_decode(first_item().material->base, 0, 0, 0, drawn.data(), drawn.size()));
    CHECK(drawn == pixels);

    const mdlrt_layer heavy{.id = 1, .weight = 7, .presence = 1};
    const mdlrt_transform mirrored{{}, -1, {0, 0, 0, 1}};
    CHECK(mdlrt_instance_set_layer(instance, &heavy, sizeof heavy, nullptr) == MDLRT_ERROR_INVALID_ARGUMENT);
    CHECK(mdlrt_instance_place(instance, &mirrored, 0) == MDLRT_ERROR_INVALID_ARGUMENT);
    mdlrt_draw_list_release(list);
    mdlrt_instance_release(instance);
    mdlrt_model_release(model);
}

}  // namespace
}  // namespace mdlrt::test
