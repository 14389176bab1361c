// Each call gives exactly what the C++ interface gives.
#include "c/host.hpp"
#include "support/director.hpp"

namespace mdlrt::test {
namespace {

void trace_slope(void*, const mdlrt_segment* segment, mdlrt_hit* result) {
    if (const std::optional<Hit> hit = hit_slope({vec(segment->start), vec(segment->end)})) {
        *result = {1, hit->fraction, {hit->point.x, hit->point.y, hit->point.z}};
        std::copy_n(&hit->normal.x, 3, result->normal);
    }
}

void check_lights(const mdlrt_array& given, std::span<const Light> expected) {
    REQUIRE(given.count == expected.size());
    for (std::size_t index = 0; index < given.count; ++index) {
        const mdlrt_light& light = *MDLRT_AT(mdlrt_light, given, index);
        CHECK((vec(light.position) == expected[index].position && vec(light.colour) == expected[index].colour));
        CHECK((light.radius == expected[index].radius && light.priority == expected[index].priority));
        CHECK(((light.flags & MDLRT_LIGHT_BAKED) == 0) == expected[index].dynamic);
    }
}

void check_item(mdlrt_draw_list* given, std::int32_t index, const mdlrt_draw_item& item, const DrawList& list) {
    const DrawItem& expected = list.items[index];
    const Material& material = expected.material;
    CHECK((item.pass == static_cast<int>(expected.pass) && item.distance == expected.distance));
    CHECK(string_of(item.model_name) == expected.model->name());
    CHECK(std::tuple{item.node, item.mesh, item.submesh, item.material_index} ==
          std::tuple{expected.node, expected.mesh, expected.submesh, expected.material_index});
    CHECK(same_bytes({&item.transform, 1, sizeof item.transform}, std::span{&expected.transform, 1}));
    CHECK(same_bytes(item.stream, std::span{list.stream}.subspan(expected.stream.first, expected.stream.count)));
    CHECK(same_bytes(item.palette, std::span{list.palettes}.subspan(expected.palette.first, expected.palette.count)));
    check_lights(item.lights, std::span{list.lights}.subspan(expected.lights.first, expected.lights.count));
    CHECK(glm::vec4{vec(item.material->colour), item.material->colour[3]} == material.colour);
    CHECK((vec(item.material->diffuse) == material.diffuse && vec(item.material->ambient) == material.ambient));
    CHECK((vec(item.material->uv_transform[1]) == material.uv_transform[1]));
    CHECK(item.material->blend == static_cast<int>(material.blend));
    CHECK(((item.material->flags & MDLRT_MATERIAL_DEPTH_WRITE) != 0) == material.depth_write);

    std::vector<mdlrt_vertex> vertices(item.vertex_count);
    ok(mdlrt_draw_list_skin(given, index, vertices.data(), vertices.size()));
    CHECK(same_bytes({vertices.data(), vertices.size(), sizeof vertices[0]}, vertices_of(list, index)));

    mdlrt_geometry geometry;
    ok(mdlrt_draw_list_geometry(given, index, &geometry, sizeof geometry));
    REQUIRE((geometry.id != 0) == (expected.geometry != nullptr));
    if (expected.geometry == nullptr) return;
    CHECK(same_bytes(item.indices,
                     std::span{expected.geometry->indices}.subspan(expected.indices.first, expected.indices.count)));
    if (!expected.layout.uv) return;
    CHECK(geometry.uvs.data == static_cast<const char*>(geometry.buffer.data) + expected.layout.uv.offset);
    CHECK((geometry.uvs.stride == expected.layout.uv.stride && geometry.uvs.count == expected.vertex_count));
}

void check_list(mdlrt_draw_list* given, const DrawList& expected) {
    mdlrt_array items, order;
    ok(mdlrt_draw_list_items(given, &items));
    REQUIRE(items.count == expected.items.size());
    for (std::size_t index = 0; index < items.count; ++index)
        check_item(given, static_cast<std::int32_t>(index), *MDLRT_AT(mdlrt_draw_item, items, index), expected);
    std::vector<std::uint32_t> sorted;
    expected.sort_into(sorted);
    ok(mdlrt_draw_list_order(given, &order));
    CHECK(same_bytes(order, sorted));
}

void check_instance(mdlrt_instance* given, Instance& expected) {
    mdlrt_array array;
    ok(mdlrt_instance_pose(given, &array));
    const auto pose = elements<mdlrt_transform>(array);
    CHECK(std::equal(pose.begin(), pose.end(), expected.pose().begin(), expected.pose().end(),
                     [](const mdlrt_transform& one, const Transform& other) { return same(one, other); }));

    ok(mdlrt_instance_events(given, &array));
    REQUIRE(array.count == expected.events().size());
    for (std::size_t index = 0; index < array.count; ++index) {
        const mdlrt_event& event = *MDLRT_AT(mdlrt_event, array, index);
        const Event& twin = expected.events()[index];
        CHECK((string_of(event.name) == twin.name && expected.model()->clips()[event.clip].name == twin.clip));
        CHECK(std::tuple{event.kind, event.layer, event.time, event.age} ==
              std::tuple{static_cast<int>(twin.kind), twin.layer, twin.time, twin.age});
    }

    ok(mdlrt_instance_layers(given, &array));
    REQUIRE(array.count == expected.layers().size());
    for (std::size_t index = 0; index < array.count; ++index) {
        const mdlrt_layer& layer = *MDLRT_AT(mdlrt_layer, array, index);
        const Layer twin = expected.layers()[index];
        CHECK(std::tuple{layer.id, layer.order, layer.cycle, layer.weight, layer.speed, layer.presence, layer.fade} ==
              std::tuple{twin.id, twin.order, twin.cycle, twin.weight, twin.speed, twin.presence, twin.fade});
        CHECK((layer.role == static_cast<int>(twin.role) && layer.ending == static_cast<int>(twin.ending)));
    }

    ok(mdlrt_instance_lights(given, &array));
    check_lights(array, expected.lights());
    mdlrt_transform transform;
    ok(mdlrt_instance_transform(given, &transform));
    CHECK(same(transform, expected.transform()));
    ok(mdlrt_instance_root_motion(given, &transform));
    const auto* const controls = expected.as<source::Controls>();
    CHECK(same(transform, controls != nullptr ? controls->root_motion() : Transform{}));
    mdlrt_bounds bounds;
    ok(mdlrt_instance_bounds(given, &bounds));
    CHECK(same(bounds, expected.bounds()));
    ok(mdlrt_instance_reach(given, &bounds));
    CHECK(same(bounds, expected.reach()));
}

TEST_CASE("a model is described as in C++") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    const ModelRef expected = scene.fully_dressed().model();
    Host host{scene};
    const mdlrt_model* const model = host.load(expected->name());
    mdlrt_model_info info;
    ok(mdlrt_model_describe(model, &info, sizeof info));

    CHECK((string_of(info.name) == expected->name() && info.format == static_cast<int>(expected->format())));
    CHECK((same(info.bounds, expected->bounds()) && vec(info.forward) == expected->forward()));
    CHECK((info.lod_count == expected.lod_count() && info.meshes.count == expected->meshes().size()));
    REQUIRE(info.nodes.count == expected->nodes().size());
    for (std::size_t index = 0; index < info.nodes.count; ++index) {
        const mdlrt_node& node = *MDLRT_AT(mdlrt_node, info.nodes, index);
        CHECK(
            (string_of(node.name) == expected->nodes()[index].name && node.parent == expected->nodes()[index].parent));
    }
    REQUIRE(info.clips.count == expected->clips().size());
    const mdlrt_clip& wave = *MDLRT_AT(mdlrt_clip, info.clips, find(model, MDLRT_TABLE_CLIPS, "WAVE"));
    CHECK((string_of(wave.name) == "wave" && wave.duration == 1 && wave.loops == 1));

    std::int32_t index = MDLRT_NONE;
    CHECK(mdlrt_model_find(model, MDLRT_TABLE_PARAMETERS, text("absent"), &index) == MDLRT_ERROR_NOT_FOUND);
    if (info.format == MDLRT_FORMAT_ODYSSEY) {
        CHECK(mdlrt_model_choose_clip(model, text("ACT_IDLE"), 0, &index) == MDLRT_ERROR_NOT_FOUND);
        return;
    }
    refuses(mdlrt_model_choose_clip, {2}, model, text("ACT_IDLE"), 3, &index);
    CHECK(expected->as<source::Model>()->choose_clip("ACT_IDLE", {}, 3) == static_cast<std::size_t>(index));
    const mdlrt_control& aim = *MDLRT_AT(mdlrt_control, info.parameters, find(model, MDLRT_TABLE_PARAMETERS, "aim"));
    CHECK((aim.min == -1 && aim.max == 1));
    CHECK(find(model, MDLRT_TABLE_FLEXES, "smile") == 0);
}

TEST_CASE("a dressed character plays, is drawn and is saved as in C++") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    Character scene{format};
    Instance twin = scene.fully_dressed();
    Host host{scene};
    const mdlrt_model* const model = host.load(twin.model()->name());
    mdlrt_instance* const actor = host.create(twin.model()->name());
    const char* const hook = format == Format::odyssey ? "headhook" : "hand";
    mdlrt_instance* const child = host.create(format == Format::odyssey ? "face" : "models/coat");
    if (format == Format::source) ok(mdlrt_instance_attach(actor, text("merge"), host.create("models/coat")));
    ok(mdlrt_instance_attach(actor, text(hook), child));

    const mdlrt_transform place{{3, 2, 0}, 1.5F, {0, 0, 0.6F, 0.8F}};
    const Transform twin_place{{3, 2, 0}, 1.5F, glm::quat{0.8F, glm::vec3{0, 0, 0.6F}}};
    const mdlrt_light lamp{.id = 1, .position = {1, 2, 3}, .colour = {1, 0.5F, 0}, .radius = 90, .priority = 2};
    const Light twin_lamp{.id = 1, .position = {1, 2, 3}, .colour = {1, 0.5F, 0}, .radius = 90, .priority = 2};
    const mdlrt_environment world{.lights = {&lamp, 1, sizeof lamp}, .trace = trace_slope, .wind = {1, 0, 0}};
    const Environment twin_world{{&twin_lamp, 1}, {1, 0, 0}, hit_slope};
    const mdlrt_camera camera{.position = {1, 2, 9}};
    const auto frames = [&] {
        for (int frame = 0; frame < 3; ++frame) {
            ok(mdlrt_instance_update(actor, 0.11F, &world, sizeof world));
            twin.update(0.11F, twin_world);
            check_instance(actor, twin);
            ok(mdlrt_draw_list_clear(host.list));
            ok(mdlrt_instance_collect(actor, &camera, sizeof camera, host.list));
            check_list(host.list, drawn(twin, {.position = {1, 2, 9}}));
        }
    };

    ok(mdlrt_instance_place(actor, &place, MDLRT_PLACE_TELEPORT));
    twin.teleport(twin_place);
    ok(mdlrt_instance_play(actor, Character::crouch, nullptr, 0));
    must(twin.play("crouch"));
    ok(mdlrt_instance_set(actor, MDLRT_SETTING_LOD, 0, 0));
    twin.force_lod(0);
    frames();

    const mdlrt_play_options fast{.flags = MDLRT_PLAY_LOOP | MDLRT_PLAY_SYNCHRONISE, .speed = 2};
    const mdlrt_play_options later{.flags = MDLRT_PLAY_OVERLAY | MDLRT_PLAY_QUEUE | MDLRT_PLAY_ONCE, .start = 0.1F};
    ok(mdlrt_instance_play(actor, Character::walk, &fast, sizeof fast));
    ok(mdlrt_instance_play(actor, Character::wave, &later, sizeof later));
    must(twin.play("walk", {.loop = true, .speed = 2, .synchronise = true}));
    must(twin.play("wave", {.loop = false, .start = 0.1F, .overlay = true, .queue = true}));
    ok(mdlrt_instance_place(child, &place, 0));
    twin.set_attachment_offset(twin.attached(hook), twin_place);
    frames();

    const mdlrt_layer layer{0, Character::reach, MDLRT_ROLE_OVERLAY, MDLRT_ENDING_HOLD, 3, 0.1F, 0.5F, 1.5F, 0.25F, 2};
    std::uint32_t id = 0;
    ok(mdlrt_instance_set_layer(actor, &layer, sizeof layer, &id));
    CHECK(id == must(twin.set_layer(
                    {0, Character::reach, 0.1F, 0.5F, 1.5F, 3, Layer::Ending::hold, Layer::Role::overlay, 0.25F, 2})));
    const std::int32_t hand = find(model, MDLRT_TABLE_NODES, "hand");
    ok(mdlrt_instance_override(actor, hand, &place, 0.5F, MDLRT_OVERRIDE_WORLD_SPACE | MDLRT_OVERRIDE_ADDITIVE));
    twin.override_node(hand, twin_place, {OverrideOptions::Space::world, 0.5F, true});
    ok(mdlrt_instance_set(actor, MDLRT_SETTING_ALPHA, 0, 0.5));
    twin.set_alpha(0.5F);
    const float amber[] = {1, 0.5F, 0.25F};
    refuses(mdlrt_instance_tint, {}, actor, amber);
    twin.set_tint(vec(amber));
    frames();

    mdlrt_transform found;
    ok(mdlrt_instance_hook(actor, find(model, MDLRT_TABLE_HOOKS, "tail"), &found));
    CHECK(same(found, *twin.hook("tail")));
    ok(mdlrt_instance_override(actor, hand, nullptr, 0, 0));
    twin.override_node(hand, std::nullopt);
    ok(mdlrt_instance_remove_layer(actor, id, 0));
    twin.remove_layer(id);
    ok(mdlrt_instance_stop(actor, Character::walk, 0));
    twin.stop("walk");
    ok(mdlrt_instance_set(actor, MDLRT_SETTING_NODE_VISIBLE, find(model, MDLRT_TABLE_NODES, "tail"), 0));
    twin.set_node_visible(*twin.model()->find_node("tail"), false);
    frames();

    // Each takes over the other's state.
    mdlrt_array saved;
    ok(mdlrt_instance_save(actor, &saved));
    Bytes in_action;
    caught_in_action(scene).save(in_action);
    must(twin.restore(elements<std::byte>(saved)));
    must(twin.restore(in_action));
    ok(mdlrt_instance_restore(actor, in_action.data(), in_action.size()));
    frames();

    ok(mdlrt_instance_detach(child));
    Instance twin_child = *twin.detach(twin.attached(hook));
    frames();
    ok(mdlrt_instance_update(child, tick, nullptr, 0));
    twin_child.update(tick);
    check_instance(child, twin_child);
}

TEST_CASE("a host's table of layers is played to, and a ray hits, as in C++") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    Host host{scene};
    const mdlrt_layer layer{1, Character::walk, MDLRT_ROLE_MAIN, MDLRT_ENDING_LOOP, 0, 0.6F, 1, 1, 1};
    const mdlrt_array table{&layer, 1, sizeof layer};
    const Layer twin{.id = 1, .clip = Character::walk, .cycle = 0.6F, .role = Layer::Role::main_layer};
    ok(mdlrt_instance_advance(host.instance, tick, &table));
    ok(mdlrt_instance_evaluate(host.instance, nullptr, 0));
    must(scene.actor.advance(tick, {&twin, 1}));
    scene.actor.evaluate();
    CHECK_THAT(events_of(scene.actor), Catch::Contains("middle"));
    check_instance(host.instance, scene.actor);

    for (const bool aimed : {true, false}) {
        const glm::vec3 at = scene.hip() + glm::vec3{aimed ? 0.3F : 50, 0.2F, 0};
        const mdlrt_segment ray{{at.x, at.y, 30}, {at.x, at.y, -30}};
        mdlrt_hit hit;
        ok(mdlrt_instance_trace(host.instance, &ray, MDLRT_ALL_SURFACES, &hit));
        CHECK((hit.found != 0) == aimed);
        CHECK(same(hit, scene.actor.intersect({vec(ray.start), vec(ray.end)})));
    }
}

TEST_CASE("Source's settings are read back") {
    Character scene{Format::source};
    std::ignore = scene.fully_dressed();
    convert::SourceModel dressed = one_square();
    dressed.name = "dressed.mdl";
    dressed.body_parts[0].models.resize(2, dressed.body_parts[0].models[0]);
    dressed.body_parts.push_back(dressed.body_parts[0]);
    scene.make(dressed);
    Host host{scene};
    mdlrt_instance* const soldier = host.create("models/soldier");
    const auto read = [](mdlrt_instance* instance, std::int32_t setting, std::int32_t index) {
        double value = 0;
        refuses(mdlrt_instance_get, {}, instance, setting, index, &value);
        return value;
    };
    const auto round_trip = [&](mdlrt_instance* instance, std::int32_t setting, std::int32_t index, double value) {
        refuses(mdlrt_instance_set, {}, instance, setting, index, value);
        return read(instance, setting, index);
    };
    CHECK(round_trip(soldier, MDLRT_SETTING_PARAMETER, 0, 7) == 1);
    CHECK(round_trip(soldier, MDLRT_SETTING_FLEX, 0, 0.5) == 0.5);
    CHECK(round_trip(soldier, MDLRT_SETTING_BONE_CONTROLLER, 0, 15) == Approx(15));
    CHECK(round_trip(soldier, MDLRT_SETTING_CLOCK, 0, 1e6) == 1e6);
    CHECK(round_trip(soldier, MDLRT_SETTING_PAUSED, 0, 1) == 1);
    CHECK(round_trip(host.instance, MDLRT_SETTING_BODY_GROUP, 1, 1) == 1);
    CHECK(read(host.instance, MDLRT_SETTING_BODY_GROUP, 0) == 0);
    refuses(mdlrt_instance_set, {}, soldier, MDLRT_SETTING_HITBOX_SET, 0, 0);
    CHECK(mdlrt_instance_set(host.instance, MDLRT_SETTING_BODY_GROUP, 1, 2) == MDLRT_ERROR_INVALID_ARGUMENT);
    CHECK(mdlrt_instance_set(soldier, MDLRT_SETTING_BONE_CONTROLLER, 3, 0) == MDLRT_ERROR_INVALID_ARGUMENT);
    double value = 0;
    CHECK(mdlrt_instance_get(soldier, MDLRT_SETTING_ALPHA, 0, &value) == MDLRT_ERROR_UNSUPPORTED);
}

TEST_CASE("items stay right while a list grows between questions") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    Host host{scene};
    DrawList expected;
    for (int copies = 0; copies < 9; ++copies) {
        ok(mdlrt_instance_collect(host.instance, nullptr, 0, host.list));
        scene.actor.collect({}, expected);
        check_list(host.list, expected);
    }
}

TEST_CASE("a replaced material comes back in the draw item, term for term") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    Host host{scene};
    const auto first_item = [&] {
        mdlrt_array items;
        ok(mdlrt_draw_list_clear(host.list));
        ok(mdlrt_instance_collect(host.instance, nullptr, 0, host.list));
        ok(mdlrt_draw_list_items(host.list, &items));
        return elements<mdlrt_draw_item>(items).at(0);
    };
    mdlrt_model_info info;
    ok(mdlrt_model_describe(host.model, &info, sizeof info));
    const mdlrt_draw_item item = first_item();
    CHECK(item.model == info.id);
    const mdlrt_material own = *item.material;

    mdlrt_material other{.colour = {0.1F, 0.2F, 0.3F, 1},
                         .diffuse = {1, 2, 3},
                         .ambient = {4, 5, 6},
                         .emissive = {7, 8, 9},
                         .glow_tint = {10, 11, 12},
                         .environment_tint = {13, 14, 15},
                         .specular = {16, 17, 18},
                         .specular_exponent = 19,
                         .uv_transform = {{20, 21, 22}, {23, 24, 25}},
                         .iris_projection = {{26, 27, 28, 29}, {30, 31, 32, 33}},
                         .alpha_cutoff = 0.5F,
                         .shading = MDLRT_SHADING_HALF_LAMBERT,
                         .blend = MDLRT_BLEND_ADDITIVE,
                         .glow_mask = MDLRT_MASK_BASE_ALPHA,
                         .reflection_mask = MDLRT_MASK_NORMAL_ALPHA,
                         .specular_mask = MDLRT_MASK_TEXTURE,
                         .colour_mask = MDLRT_MASK_FULL};
    for (other.flags = 1; other.flags <= MDLRT_MATERIAL_FOG; other.flags *= 2) {
        refuses(mdlrt_instance_replace_material, {2}, host.instance, item.material_index, &other, sizeof other);
        CHECK(same_bytes({first_item().material, 1, sizeof other}, std::span{&other, 1}));
    }
    CHECK(mdlrt_instance_replace_material(host.instance, 0, &other, sizeof other) == MDLRT_ERROR_INVALID_ARGUMENT);
    ok(mdlrt_instance_replace_material(host.instance, item.material_index, nullptr, 0));
    CHECK(same_bytes({first_item().material, 1, sizeof own}, std::span{&own, 1}));
}

TEST_CASE("a texture's pixels can be read") {
    Scene scene;
    scene.add_texture("white", "clamp 3", 4, 2);
    scene.make(quad_model("tile", "white"));
    Host host{scene};
    mdlrt_array items, pixels;
    ok(mdlrt_instance_collect(host.instance, nullptr, 0, host.list));
    ok(mdlrt_draw_list_items(host.list, &items));
    const mdlrt_texture* const texture = MDLRT_AT(mdlrt_draw_item, items, 0)->material->base;

    mdlrt_texture_info info;
    refuses(mdlrt_texture_describe, {}, texture, &info, sizeof info);
    CHECK((info.width == 4 && info.height == 2 && info.format == MDLRT_PIXELS_RGBA8));
    CHECK((info.flags & MDLRT_TEXTURE_CLAMP_V) != 0);
    const Bytes white = must(load_texture(scene.files, "white.tga"))->rgba(0, 0, 0);
    REQUIRE(white.size() == 4 * 2 * 4);
    refuses(mdlrt_texture_pixels, {}, texture, 0, 0, 0, &pixels);
    CHECK(same_bytes(pixels, white));
    Bytes decoded(white.size());
    CHECK(mdlrt_texture_decode(texture, 0, 0, 0, decoded.data(), decoded.size() - 1) == MDLRT_ERROR_INVALID_ARGUMENT);
    refuses(mdlrt_texture_decode, {5}, texture, 0, 0, 0, decoded.data(), decoded.size());
    CHECK(decoded == white);
}

}  // namespace
}  // namespace mdlrt::test
