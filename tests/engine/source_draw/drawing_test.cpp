#include "exhibit.hpp"

#include "support/allocations.hpp"

using namespace mdlrt;
using namespace mdlrt::test;

TEST_CASE_METHOD(Exhibit, "Source's clockwise triangles are drawn counter-clockwise, skinned") {
    mesh().vertices[1].bones = {{0, 0.75F}, {1, 0.25F}};
    show();
    const DrawItem item = draw().at(0);
    const auto corner = [&](std::size_t number) { return drawn(item.geometry->indices[number]).position; };
    CHECK(close(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), drawn(0).normal));

    instance->override_node(1, Transform{{8, 0, 10}});
    instance->set_transform({{0, 0, 100}});
    CHECK(close(drawn(1).position, {2, 0, 101}));
    CHECK(instance->bounds().max.x >= 2);
    CHECK(instance->bounds().min.z == Approx(100));
}

TEST_CASE_METHOD(Exhibit, "Posed bounds hold each finite vertex as each of its bones would place it, and no more") {
    // Runs of vertices with the same bones, of every length and alignment. Each vertex in turn sticks out.
    const std::size_t run = GENERATE(1, 3, 4, 9), vertices = 20;
    const std::size_t outlier = GENERATE_COPY(range<std::size_t>(0, vertices));
    const glm::vec3 moves[] = {{100, 0, 0}, {0, 200, 0}, {0, 0, -300}};
    model.bones.assign(3, {"bone"});
    mesh() = squares(vertices / 2 - 1);
    Bounds expected;
    for (std::size_t number = 0; number < vertices; ++number) {
        auto& vertex = mesh().vertices[number];
        if (number == outlier) vertex.position = {-1000, 2000, 3000};
        if (number == (outlier + 1) % vertices) vertex.position = {std::numeric_limits<float>::infinity(), 9000, 0};
        const int first = static_cast<int>(number / run % 3), count = static_cast<int>(number / run / 2 % 3) + 1;
        vertex.bones.clear();
        for (int slot = 0; slot < count; ++slot) {
            vertex.bones.push_back({(first + slot) % 3, 1.0F / static_cast<float>(count)});
            expected.add(vertex.position + moves[(first + slot) % 3]);
        }
    }
    show();
    for (std::size_t bone = 0; bone < 3; ++bone)
        instance->override_node(bone, Transform{moves[bone]});
    instance->update(0);
    CHECK(instance->bounds().min == Near{expected.min, 0.01F});
    CHECK(instance->bounds().max == Near{expected.max, 0.01F});
}

TEST_CASE_METHOD(Exhibit, "The last of 256 bones moves its vertices, and a single bone needs no palette") {
    const int bones = GENERATE(1, 256);
    model.bones.assign(bones, {"bone"});
    mesh() = squares(1, 0, bones - 1);
    show();
    instance->override_node(bones - 1, Transform{{5, 0, 0}});
    CHECK(close(drawn(0).position, {5, 0, 0}));
    CHECK(list.palettes.size() == (bones == 1 ? 0 : 256));
}

TEST_CASE_METHOD(Exhibit, "The screen metric picks the level, with its materials, and never the shadow LOD") {
    mesh() = squares(4);
    model.lods = {{0}, {10}, {40, {{0, "far"}}}, {-1}};
    add_material("far", "UnlitGeneric {}");
    show();
    // With these, the metric is the distance.
    camera.vertical_fov = glm::radians(90.0F);
    camera.height = 200;
    const auto squares_at = [&](float distance) {
        camera.position = {distance, 0, 0};
        return draw().at(0).indices.count / 6;
    };
    CHECK(instance->model().lod_count() == 3);
    CHECK(squares_at(9.9F) == 4);
    CHECK(squares_at(10.1F) == 3);
    CHECK(list.items[0].material.shading == Shading::lambert);
    CHECK(squares_at(1e9F) == 2);
    CHECK(list.items[0].material.shading == Shading::unlit);

    instance->set_transform({.scale = 2});
    CHECK(squares_at(19) == 4);
    instance->force_lod(7);
    CHECK(squares_at(0) == 2);
    CHECK(instance->lod() == 2);
}

TEST_CASE_METHOD(Exhibit, "Of a level's many replacements for one material, only the last is read") {
    model.lods = {{0}, {10}};
    for (int number = 0; number < 200; ++number)
        model.lods[1].replacements.emplace_back(0, "far" + std::to_string(number));
    add_material("far199", "UnlitGeneric {}");
    show();
    instance->force_lod(1);
    CHECK(draw().at(0).material.shading == Shading::unlit);
    CHECK(files.opens() < 50);
}

TEST_CASE_METHOD(Exhibit, "One number chooses a model of every body part") {
    model.body_parts = {{"hat", {{"none"}, {"cap", {squares(1)}}}},
                        {"coat", {{"short", {squares(2)}}, {"long", {squares(4)}}, {"none"}}}};
    source::Controls& controls = show();
    const auto squares_drawn = [&](int body) {
        controls.set_body(body);
        std::uint32_t corners = 0;
        for (const DrawItem& item : draw())
            corners += item.indices.count;
        return corners / 6;
    };
    CHECK(squares_drawn(0) == 2);
    CHECK(squares_drawn(-5) == 2);
    CHECK(squares_drawn(4) == 0);
    CHECK(squares_drawn(3) == 5);
    CHECK(controls.set_body_group(1, 2));
    CHECK(controls.body() == 5);
    CHECK_FALSE(controls.set_body_group(1, 3));
}

TEST_CASE_METHOD(Exhibit, "A skin family swaps materials, which the first folder that has them supplies") {
    model.materials = {"skin", "Other"};
    model.skins = {{0}, {1}};
    model.material_folders = {"models/none/", "/Models\\props\\", "models/late/"};
    add_material("skin", "VertexLitGeneric { $color \"[1 0 0]\" }");
    add_material("other", "VertexLitGeneric { $color \"{0 255 0}\" $color2 0.5 }");
    files.add("materials/models/late/other.vmt", "VertexLitGeneric {}");
    source::Controls& controls = show();
    controls.set_skin(1);
    CHECK(close(draw().at(0).material.colour, {0, 0.2195F, 0}));
    controls.set_skin(2);
    CHECK(close(draw().at(0).material.colour, {1, 0, 0}));
    CHECK(log.warnings.empty());
}

TEST_CASE_METHOD(Exhibit, "Translucent meshes come after opaque ones, in their own pass unless forced") {
    const bool forced = GENERATE(false, true);
    model.flags = forced ? source::header_flag::force_opaque : source::header_flag::translucent_two_pass;
    model.materials = {"glass", "skin"};
    model.body_parts[0].models[0].meshes.push_back(squares(2));
    model.body_parts[0].models[0].meshes[1].skin_column = 1;
    add_material("glass", "VertexLitGeneric { $translucent 1 }");
    show();
    CHECK(draw().at(0).indices.count == 12);
    CHECK(list.items.at(0).pass == Pass::models);
    CHECK(list.items.at(1).pass == (forced ? Pass::models : Pass::translucent));
    instance->set_alpha(0.5F);
    CHECK(draw().at(0).pass == Pass::translucent);
    CHECK(list.items[0].material.colour.a == 0.5F);
}

TEST_CASE_METHOD(Exhibit, "What is missing or damaged is drawn grey, and reported") {
    const std::string rule = GENERATE("missing-material", "missing-texture", "bad-texture");
    if (rule != "missing-material") add_material("skin", "VertexLitGeneric { $basetexture base }");
    if (rule == "bad-texture") files.add("materials/base.vtf", "VTF");
    show();
    CHECK(draw().at(0).material.base == nullptr);
    CHECK(close(list.items[0].material.colour, glm::vec3{0.5F}));
    CHECK(log.has(rule));
    const auto findings = check();
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].rule == rule);
    CHECK(findings[0].severity == Severity::warning);
}

TEST_CASE_METHOD(Exhibit, "Checking finds counts past the engine's limits, and wrong checksums") {
    add_material("skin", "VertexLitGeneric {}");
    model.bones.resize(128);
    CHECK(check().empty());
    model.bones.resize(129);
    CHECK(check().at(0).rule == "engine-limit");
    CHECK(check().at(0).severity == Severity::warning);
    model.version = 49;
    CHECK(check().at(0).severity == Severity::note);

    files.add("models/fixture.phy", Bytes(16));
    CHECK(check().at(0).rule == "phy-checksum");
}

TEST_CASE_METHOD(Exhibit, "A warm frame with a moving face allocates nothing and reads nothing") {
    model = every_source_record();
    add_material("eye", "Eyes { $iris iris }");
    add_vtf("iris");
    show().set_eye_target(glm::vec3{50, 5, 5});
    draw();
    REQUIRE_FALSE(list.stream.empty());
    const int opens = files.opens();
    CHECK(allocations_in([&] { draw(); }) == 0);
    CHECK(files.opens() == opens);
}

TEST_CASE_METHOD(Exhibit, "A draw list outlives its instance and its model") {
    add_material("skin", "VertexLitGeneric { $basetexture base }");
    add_vtf("base");
    show();
    const DrawItem item = draw().at(0);
    const std::weak_ptr<const Texture> texture = item.material.base->weak_from_this();
    instance.reset();
    CHECK(library.arena()->bytes_in_use() > 0);
    CHECK_FALSE(texture.expired());
    list.clear();
    CHECK(library.arena()->bytes_in_use() == 0);
    CHECK(texture.expired());
}
