// The rules at the top of mdlrt.h: errors, handles, structs that grow, and callbacks.
#include "c/host.hpp"
#include "support/allocations.hpp"

#include <array>
#include <thread>

namespace mdlrt::test {
namespace {

mdlrt_layer only_layer(mdlrt_instance* instance) {
    mdlrt_array layers;
    ok(mdlrt_instance_layers(instance, &layers));
    REQUIRE(layers.count == 1);
    return *MDLRT_AT(mdlrt_layer, layers, 0);
}

TEST_CASE("each null or impossible argument is refused") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    Host host{scene};
    const ScratchFolder folder;
    const std::string path = folder.path().string();
    mdlrt_instance* const actor = host.instance;

    const mdlrt_files_options files_options{};
    const mdlrt_mount_options mount_options{};
    const mdlrt_library_options library_options{};
    const mdlrt_load_options load_options{};
    const mdlrt_instance_options instance_options{};
    mdlrt_files* files;
    mdlrt_library* library;
    mdlrt_model* model;
    mdlrt_instance* child;
    mdlrt_draw_list* list;
    std::uint64_t mount;
    refuses(mdlrt_files_create, {0}, &files_options, sizeof files_options, &files);
    refuses(mdlrt_files_mount, {2, 4}, files, text(path), &mount_options, sizeof mount_options, &mount);
    refuses(mdlrt_files_unmount, {}, files, mount);
    refuses(mdlrt_files_refresh, {}, files);
    refuses(mdlrt_library_create, {1}, host.files, &library_options, sizeof library_options, &library);
    refuses(mdlrt_library_forget, {}, library, text(scene.actor.model()->name()));
    refuses(mdlrt_model_load, {2}, library, text(scene.actor.model()->name()), &load_options, sizeof load_options,
            &model);
    refuses(mdlrt_instance_create, {1}, model, &instance_options, sizeof instance_options, &child);
    refuses(mdlrt_draw_list_create, {}, &list);

    mdlrt_model_info info;
    std::int32_t index;
    mdlrt_array array;
    mdlrt_layer layer{.id = 1, .weight = 1, .speed = 1, .presence = 1};
    const mdlrt_array table{&layer, 1, sizeof layer};
    double value;
    refuses(mdlrt_model_describe, {}, model, &info, sizeof info);
    refuses(mdlrt_model_find, {}, model, MDLRT_TABLE_NODES, text("hip"), &index);
    refuses(mdlrt_instance_play, {2}, actor, Character::walk, &cut, sizeof cut);
    refuses(mdlrt_instance_stop, {}, actor, Character::walk, 0);
    refuses(mdlrt_instance_layers, {}, actor, &array);
    refuses(mdlrt_instance_set_layer, {3}, actor, &layer, sizeof layer, nullptr);
    refuses(mdlrt_instance_set_layers, {}, actor, &table);
    refuses(mdlrt_instance_remove_layer, {1}, actor, layer.id, 0);
    for (const std::int32_t setting :
         {MDLRT_SETTING_CLOCK, MDLRT_SETTING_PAUSED, MDLRT_SETTING_LOD, MDLRT_SETTING_SKIN}) {
        refuses(mdlrt_instance_set, {}, actor, setting, 0, 0);
        refuses(mdlrt_instance_get, {}, actor, setting, 0, &value);
    }
    refuses(mdlrt_instance_set, {}, actor, MDLRT_SETTING_ALPHA, 0, 1);
    refuses(mdlrt_instance_set, {}, actor, MDLRT_SETTING_NODE_VISIBLE, 0, 1);

    const mdlrt_environment environment{};
    const mdlrt_segment segment{};
    mdlrt_transform transform;
    mdlrt_bounds bounds;
    mdlrt_hit hit;
    refuses(mdlrt_instance_update, {2}, actor, tick, &environment, sizeof environment);
    refuses(mdlrt_instance_advance, {2}, actor, tick, &table);
    refuses(mdlrt_instance_evaluate, {1}, actor, &environment, sizeof environment);
    for (const auto view : {mdlrt_instance_events, mdlrt_instance_pose, mdlrt_instance_lights, mdlrt_instance_save})
        refuses(view, {}, actor, &array);
    refuses(mdlrt_instance_restore, {}, actor, array.data, array.count);
    refuses(mdlrt_instance_root_motion, {}, actor, &transform);
    refuses(mdlrt_instance_place, {}, actor, &unmoved, 0);
    refuses(mdlrt_instance_transform, {}, actor, &transform);
    refuses(mdlrt_instance_hook, {}, actor, 0, &transform);
    refuses(mdlrt_instance_bounds, {}, actor, &bounds);
    refuses(mdlrt_instance_reach, {}, actor, &bounds);
    refuses(mdlrt_instance_trace, {2}, actor, &segment, MDLRT_ALL_SURFACES, &hit);
    refuses(mdlrt_instance_override, {2}, actor, 1, &unmoved, 1, 0);
    refuses(mdlrt_instance_attach, {}, actor, text("hand"), child);
    refuses(mdlrt_instance_detach, {}, child);

    const mdlrt_camera camera{};
    std::vector<mdlrt_vertex> vertices(100);
    mdlrt_geometry geometry;
    refuses(mdlrt_draw_list_clear, {}, list);
    refuses(mdlrt_instance_collect, {1}, actor, &camera, sizeof camera, list);
    refuses(mdlrt_draw_list_items, {}, list, &array);
    refuses(mdlrt_draw_list_order, {}, list, &array);
    refuses(mdlrt_draw_list_skin, {3}, list, 0, vertices.data(), vertices.size());
    refuses(mdlrt_draw_list_geometry, {}, list, 0, &geometry, sizeof geometry);
    CHECK(mdlrt_draw_list_skin(list, 0, vertices.data(), 1) == MDLRT_ERROR_INVALID_ARGUMENT);

    mdlrt_files_release(files);
    mdlrt_library_release(library);
    mdlrt_model_release(model);
    mdlrt_instance_release(child);
    mdlrt_draw_list_release(list);
}

TEST_CASE("impossible fields are refused, and change nothing") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    Host host{scene};
    mdlrt_instance *const actor = host.instance, *const child = host.create(scene.actor.model()->name());
    ok(mdlrt_instance_attach(actor, text("hand"), child));
    mdlrt_array saved;
    ok(mdlrt_instance_save(actor, &saved));
    const Bytes before = elements<std::byte>(saved);
    const float nan = spoiled<float>();
    constexpr mdlrt_status invalid = MDLRT_ERROR_INVALID_ARGUMENT;

    for (const mdlrt_play_options options :
         {mdlrt_play_options{.flags = 1U << 31}, {.flags = MDLRT_PLAY_LOOP | MDLRT_PLAY_ONCE}, {.speed = nan}})
        CHECK(mdlrt_instance_play(actor, 0, &options, sizeof options) == invalid);
    for (const mdlrt_layer layer : {mdlrt_layer{.clip = 4}, {.clip = -1}, {.role = 3}, {.ending = 256}, {.cycle = nan}})
        CHECK(mdlrt_instance_set_layer(actor, &layer, sizeof layer, nullptr) == invalid);
    const mdlrt_layer layer{.id = 1};
    for (const mdlrt_array table : {mdlrt_array{nullptr, 1, sizeof layer}, {&layer, 1, 0}, {&layer, SIZE_MAX, 4}})
        CHECK(mdlrt_instance_set_layers(actor, &table) == invalid);
    for (const mdlrt_transform place : {mdlrt_transform{}, {{nan}, 1, {1}}, {{}, nan, {1}}, {{}, 1, {nan}}})
        CHECK(mdlrt_instance_place(actor, &place, 0) == invalid);
    for (const mdlrt_environment world :
         {mdlrt_environment{.wind = {nan}}, {.reserved = 1}, {.lights = {nullptr, 1, 8}}})
        CHECK(mdlrt_instance_update(actor, tick, &world, sizeof world) == invalid);
    for (const mdlrt_camera camera : {mdlrt_camera{.vertical_fov = 4}, {.near_plane = 2000}, {.width = -1}})
        CHECK(mdlrt_instance_collect(actor, &camera, sizeof camera, host.list) == invalid);
    CHECK(mdlrt_instance_update(actor, -1, nullptr, 0) == invalid);
    CHECK(mdlrt_instance_set(actor, MDLRT_SETTING_PAUSED, 0, 0.5) == invalid);
    CHECK(mdlrt_instance_set(actor, MDLRT_SETTING_ALPHA, 0, 1e300) == invalid);
    CHECK(mdlrt_instance_set(actor, MDLRT_SETTING_PARAMETER, 0, 0) == invalid);
    CHECK(mdlrt_instance_attach(actor, text("hip"), child) == invalid);
    CHECK(mdlrt_instance_attach(actor, text("hip"), actor) == invalid);
    CHECK(mdlrt_instance_attach(child, text("hip"), actor) == invalid);
    CHECK(mdlrt_instance_attach(actor, text("wing"), host.create(scene.actor.model()->name())) ==
          MDLRT_ERROR_NOT_FOUND);
    CHECK(mdlrt_instance_place(child, &unmoved, MDLRT_PLACE_TELEPORT) == invalid);
    CHECK(mdlrt_instance_detach(actor) == invalid);
    CHECK(mdlrt_instance_remove_layer(actor, 9, 0) == MDLRT_ERROR_NOT_FOUND);
    CHECK(mdlrt_instance_restore(actor, before.data(), before.size() - 1) == MDLRT_ERROR_DAMAGED);
    CHECK(mdlrt_instance_restore(child, before.data(), before.size()) == MDLRT_ERROR_MISMATCH);

    ok(mdlrt_instance_save(actor, &saved));
    CHECK(same_bytes(saved, before));
}

TEST_CASE("a failure clears the handle, and says why on its own thread") {
    Character scene{Format::odyssey};
    scene.files["walker.mdl"].resize(100);
    scene.under_test.clear();
    Host host{scene};
    auto* model = reinterpret_cast<mdlrt_model*>(&host);
    CHECK(mdlrt_model_load(host.library, text(scene.actor.model()->name()), nullptr, 0, &model) == MDLRT_ERROR_DAMAGED);
    CHECK(model == nullptr);

    std::string fresh, other;
    std::thread{[&] {
        fresh = mdlrt_last_error();
        mdlrt_draw_list_clear(nullptr);
        other = mdlrt_last_error();
    }}.join();
    CHECK(fresh.empty());
    CHECK(other == "mdlrt_draw_list_clear: list is NULL");
    CHECK_THAT(mdlrt_last_error(), Catch::StartsWith("walker.mdl"));

    std::string long_name = "x";
    while (long_name.size() < 5000)
        long_name += "\xC3\xA9";
    CHECK(mdlrt_model_load(host.library, text(long_name), nullptr, 0, &model) == MDLRT_ERROR_NOT_FOUND);
    CHECK_THAT(mdlrt_last_error(), Catch::EndsWith("\xC3\xA9"));
}

TEST_CASE("handles can be released in every order, and those that are left go on working") {
    const Character scene{GENERATE(Format::odyssey, Format::source)};
    enum Handle { files, library, model, carrier, child, list };
    std::array order{files, library, model, carrier, child, list};
    do {
        HostFiles host{scene.files};
        const mdlrt_files_options callbacks = host.callbacks();
        const mdlrt_library_options small{.arena_bytes = 1 << 20};
        mdlrt_files* the_files;
        mdlrt_library* the_library;
        mdlrt_model* the_model;
        mdlrt_instance *the_carrier, *the_child;
        mdlrt_draw_list* the_list;
        ok(mdlrt_files_create(&callbacks, sizeof callbacks, &the_files));
        ok(mdlrt_library_create(the_files, &small, sizeof small, &the_library));
        ok(mdlrt_model_load(the_library, text(scene.actor.model()->name()), nullptr, 0, &the_model));
        ok(mdlrt_instance_create(the_model, nullptr, 0, &the_carrier));
        ok(mdlrt_instance_create(the_model, nullptr, 0, &the_child));
        ok(mdlrt_instance_attach(the_carrier, text("hand"), the_child));
        ok(mdlrt_draw_list_create(&the_list));
        ok(mdlrt_instance_collect(the_carrier, nullptr, 0, the_list));

        for (const Handle handle : order) {
            switch (handle) {
            case files: mdlrt_files_release(std::exchange(the_files, nullptr)); break;
            case library: mdlrt_library_release(std::exchange(the_library, nullptr)); break;
            case model: mdlrt_model_release(std::exchange(the_model, nullptr)); break;
            case carrier: mdlrt_instance_release(std::exchange(the_carrier, nullptr)); break;
            case child: mdlrt_instance_release(std::exchange(the_child, nullptr)); break;
            case list: mdlrt_draw_list_release(std::exchange(the_list, nullptr)); break;
            }
            REQUIRE(host.releases == (the_files || the_library || the_model || the_carrier || the_child ? 0 : 1));
            for (mdlrt_instance* const instance : {the_carrier, the_child}) {
                if (instance == nullptr) continue;
                ok(mdlrt_instance_play(instance, Character::walk, nullptr, 0));
                ok(mdlrt_instance_update(instance, tick, nullptr, 0));
            }
            std::array<mdlrt_vertex, 100> vertices;
            if (the_list != nullptr) ok(mdlrt_draw_list_skin(the_list, 0, vertices.data(), vertices.size()));
        }
        REQUIRE(host.open_files == 0);
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("a carrier keeps its attachment's files, until the attachment is detached") {
    const Character scene{Format::source};
    Host host{scene};
    HostFiles other{scene.files};
    const mdlrt_files_options callbacks = other.callbacks();
    mdlrt_files* files;
    mdlrt_library* library;
    mdlrt_model* model;
    mdlrt_instance *carrier, *child;
    ok(mdlrt_files_create(&callbacks, sizeof callbacks, &files));
    ok(mdlrt_library_create(files, nullptr, 0, &library));
    ok(mdlrt_model_load(library, text(scene.actor.model()->name()), nullptr, 0, &model));
    ok(mdlrt_instance_create(model, nullptr, 0, &child));
    ok(mdlrt_instance_create(host.model, nullptr, 0, &carrier));
    mdlrt_files_release(files);
    mdlrt_library_release(library);
    mdlrt_model_release(model);

    ok(mdlrt_instance_attach(carrier, text("merge"), child));
    const bool detached = GENERATE(false, true);
    if (detached) ok(mdlrt_instance_detach(child));
    mdlrt_instance_release(child);
    CHECK(other.releases == (detached ? 1 : 0));
    mdlrt_instance_release(carrier);
    CHECK(other.releases == 1);
}

TEST_CASE("structs may be absent, zeroed, shorter or longer") {
    const Character scene{Format::source};
    Host host{scene};
    struct {
        mdlrt_play_options options;
        std::uint32_t later;
    } play{{.flags = MDLRT_PLAY_CUT | MDLRT_PLAY_ONCE, .speed = 2, .start = 0.5F}, 0};
    const auto played = [&](const mdlrt_play_options* options, std::size_t size) {
        mdlrt_instance* const instance = host.create(scene.actor.model()->name());
        ok(mdlrt_instance_play(instance, Character::walk, options, size));
        const mdlrt_layer layer = only_layer(instance);
        return std::tuple{layer.ending, layer.speed, layer.cycle};
    };
    const mdlrt_play_options zeroed{};
    CHECK(played(nullptr, 0) == std::tuple{0 + MDLRT_ENDING_LOOP, 1.0F, 0.0F});
    CHECK(played(&zeroed, sizeof zeroed) == played(nullptr, 0));
    CHECK(played(&play.options, 0) == played(nullptr, 0));
    CHECK(played(&play.options, offsetof(mdlrt_play_options, speed)) == std::tuple{0 + MDLRT_ENDING_HOLD, 1.0F, 0.0F});
    CHECK(played(&play.options, sizeof play) == std::tuple{0 + MDLRT_ENDING_HOLD, 2.0F, 0.5F});
    play.later = 1;
    CHECK(mdlrt_instance_play(host.instance, 0, &play.options, sizeof play) == MDLRT_ERROR_UNSUPPORTED);

    struct {
        mdlrt_model_info info;
        std::uint64_t later;
    } result{{.lod_count = 77}, 77};
    ok(mdlrt_model_describe(host.model, &result.info, offsetof(mdlrt_model_info, lod_count)));
    CHECK((result.info.format == MDLRT_FORMAT_SOURCE && result.info.lod_count == 77));
    ok(mdlrt_model_describe(host.model, &result.info, sizeof result));
    CHECK((result.info.lod_count == 1 && result.later == 0));

    const std::int32_t short_rows[][2] = {{1, Character::wave}, {2, Character::reach}};
    const mdlrt_array table{short_rows, 2, sizeof short_rows[0]};
    ok(mdlrt_instance_set_layers(host.instance, &table));
    ok(mdlrt_instance_remove_layer(host.instance, 1, MDLRT_PLAY_CUT));
    CHECK(only_layer(host.instance).clip == Character::reach);
}

TEST_CASE("a callback that fails or throws is an error, and leaves no file open") {
    using Fault = HostFiles::Fault;
    Character scene{GENERATE(Format::odyssey, Format::source)};
    scene.under_test.clear();
    Host host{scene};
    host.fault = GENERATE(Fault::open_fails, Fault::open_throws, Fault::read_fails, Fault::read_throws);
    mdlrt_model* model;
    CHECK(mdlrt_model_load(host.library, text(scene.actor.model()->name()), nullptr, 0, &model) == MDLRT_ERROR_IO);
    CHECK(host.open_files == 0);
    host.fault = Fault::none;
    CHECK(host.create(scene.actor.model()->name()) != nullptr);
}

TEST_CASE("callbacks that return nothing may throw too") {
    Character scene{Format::source};
    std::ignore = scene.fully_dressed();
    HostFiles host{scene.files};
    mdlrt_files_options options = host.callbacks();
    options.warn = [](void* user, const mdlrt_warning*) {
        static_cast<HostFiles*>(user)->warnings.emplace_back();
        throw 0;
    };
    options.release = [](void* user) { throw ++static_cast<HostFiles*>(user)->releases; };
    mdlrt_files* files;
    mdlrt_library* library;
    mdlrt_model* model;
    mdlrt_instance* instance;
    ok(mdlrt_files_create(&options, sizeof options, &files));
    ok(mdlrt_library_create(files, nullptr, 0, &library));
    ok(mdlrt_model_load(library, text("models/soldier"), nullptr, 0, &model));
    ok(mdlrt_instance_create(model, nullptr, 0, &instance));
    CHECK_FALSE(host.warnings.empty());

    int traces = 0;
    const mdlrt_environment world{.user = &traces, .trace = [](void* user, const mdlrt_segment*, mdlrt_hit*) {
                                      throw ++*static_cast<int*>(user);
                                  }};
    ok(mdlrt_instance_play(instance, Character::walk, &cut, sizeof cut));
    ok(mdlrt_instance_update(instance, 0.3F, &world, sizeof world));
    CHECK(traces > 0);

    mdlrt_instance_release(instance);
    mdlrt_model_release(model);
    mdlrt_library_release(library);
    mdlrt_files_release(files);
    CHECK(host.releases == 1);
}

TEST_CASE("the host's files come before the mounts, and a library forgets when told to") {
    Scene scene;
    add_model(scene.files, quad_model("both"));
    const ScratchFolder folder;
    const odyssey::WrittenModel bones = written(two_bone_model("bones", "absent"));
    for (const std::string name : {"both", "mounted"}) {
        folder.write(name + ".mdl", bones.mdl);
        folder.write(name + ".mdx", bones.mdx);
    }
    Host host{scene};
    mdlrt_model* model;
    CHECK(mdlrt_model_load(host.library, text("mounted"), nullptr, 0, &model) == MDLRT_ERROR_NOT_FOUND);

    std::uint64_t mount = 0;
    ok(mdlrt_files_mount(host.files, text(folder.path().string()), nullptr, 0, &mount));
    ok(mdlrt_library_forget(host.library, {}));
    CHECK(find(host.load("both"), MDLRT_TABLE_MESHES, "quad") == 0);
    CHECK(host.create("mounted") != nullptr);
    CHECK(host.warnings == std::vector<std::string>{"missing-texture"});

    ok(mdlrt_files_unmount(host.files, mount));
    ok(mdlrt_library_forget(host.library, text("mounted")));
    CHECK(mdlrt_model_load(host.library, text("mounted"), nullptr, 0, &model) == MDLRT_ERROR_NOT_FOUND);
    const mdlrt_load_options by_path{.flags = MDLRT_LOAD_PATH | MDLRT_LOAD_PRELOAD_CLIPS};
    ok(mdlrt_model_load(host.library, text((folder.path() / "mounted.mdl").string()), &by_path, sizeof by_path,
                        &model));
    CHECK(find(model, MDLRT_TABLE_CLIPS, "BEND") == 0);
    mdlrt_model_release(model);
}

TEST_CASE("a library keeps to its options") {
    Scene scene;
    add_model(scene.files, quad_model("tile", "absent"));
    Host host{scene};
    const auto reopen = [&](const mdlrt_library_options& options) {
        mdlrt_library_release(host.library);
        return mdlrt_library_create(host.files, &options, sizeof options, &host.library);
    };
    CHECK(reopen({.arena_bytes = SIZE_MAX}) == MDLRT_ERROR_INVALID_ARGUMENT);
    ok(reopen({.file_bytes = 16}));
    mdlrt_model* model;
    CHECK(mdlrt_model_load(host.library, text("tile"), nullptr, 0, &model) == MDLRT_ERROR_LIMIT_EXCEEDED);
    ok(reopen({.flags = MDLRT_LIBRARY_NO_MATERIALS}));
    host.create("tile");
    CHECK(host.warnings.empty());
}

TEST_CASE("a warm frame allocates nothing") {
    const Character scene{GENERATE(Format::odyssey, Format::source)};
    Host host{scene};
    ok(mdlrt_instance_play(host.instance, Character::walk, &cut, sizeof cut));
    const mdlrt_light lamp{.id = 1, .radius = 50, .priority = 1};
    const mdlrt_environment world{.lights = {&lamp, 1, sizeof lamp},
                                  .trace = [](void*, const mdlrt_segment*, mdlrt_hit*) {}};
    const auto play_a_lap = [&] {
        for (int frame = 0; frame < 10; ++frame) {
            mdlrt_array array;
            ok(mdlrt_instance_layers(host.instance, &array));
            ok(mdlrt_instance_set_layers(host.instance, &array));
            ok(mdlrt_instance_update(host.instance, 0.125F, &world, sizeof world));
            for (const auto view : {mdlrt_instance_events, mdlrt_instance_pose, mdlrt_instance_save})
                ok(view(host.instance, &array));
            ok(mdlrt_draw_list_clear(host.list));
            ok(mdlrt_instance_collect(host.instance, nullptr, 0, host.list));
            ok(mdlrt_draw_list_items(host.list, &array));
            ok(mdlrt_draw_list_order(host.list, &array));
        }
    };
    play_a_lap();
    CHECK(allocations_in(play_a_lap) == 0);
}

}  // namespace
}  // namespace mdlrt::test
