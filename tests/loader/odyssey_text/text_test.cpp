#include "texts.hpp"

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;
using Catch::Contains;
using Floats = std::vector<float>;

TEST_CASE("Text gives the same model however it was saved") {
    const std::string clean = text_of(node("trimesh a", "position 1 0.5 0\nrender 1\n" + fold(1, 1) + uvs),
                                      node("dummy a", "positionkey\n0 1 0.5 0\n1 2 0.5 0\nendlist\n"), mdledit);
    const std::string variant = GENERATE_COPY(
        replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean, replaced(clean, " ", " \t"),
        replaced(clean, "\n", " # note\n\n  # another\n"), clean.substr(0, clean.size() - 1), "# my notes\n\n" + clean,
        replaced(replaced(replaced(clean, "node", "NODE"), "position", "Position"), "parent m", "parent M"),
        replaced(clean, "0.5", "+5.0e-001"), replaced(clean, "render 1", "render TRUE\nwirecolor 1 1 1"),
        replaced(replaced(clean, "positionkey", "positionkey 2"), "endlist\n", ""),
        replaced(replaced(clean, "verts 4", "verts"), "faces 2", "endlist\nfaces 2"));
    CAPTURE(variant);
    CHECK(compiled(variant).mdl == compiled(clean).mdl);
    CHECK(compiled(variant).mdx == compiled(clean).mdx);
}

TEST_CASE("A fault is refused with its line and column") {
    const auto [text, line, column, words] = GENERATE(table<std::string, int, int, std::string>({
        {text_of(node("dummy a", "position 1 x 3\n")), 8, 12, "expected a number, not 'x'"},
        {text_of(node("dummy a", "position 1 2\n")), 8, 13, "the line ends"},
        {text_of(node("dummy a", "scale 0,5\n")), 8, 7, "decimal point"},
        {text_of(node("dummy a", "scale 1e99\n")), 8, 7, "expected a number"},
        {text_of(node("dummy a", "", "b")), 7, 8, "no node called 'b'"},
        {text_of(node("trimesh a", "verts 2000000000\n0 0 0\n")), 10, 1, "has 1 of its 2000000000 rows"},
        {text_of(node("trimesh a", "verts 1\n0 0 0\nfaces 1\n0 0 5 1 0 0 0 0\n")), 11, 1, "row 5 of verts"},
        {text_of(node("trimesh a", fold(1, 1) + "tverts 1\n0 0\n")), 14, 1, "row 1 of tverts"},
        {text_of(node("danglymesh a", fold(1, 1))), 6, 1, "constraints has 0 rows, but verts has 4"},
        {text_of(node("skin a", fold(1, 1) + "weights 4\nm 1\nm 1\nm 1\nleg 1\n")), 6, 1, "'leg' is not a node"},
        {"newmodel m\nbeginmodelgeom m\nnode dummy m\n", 3, 13, "cut short"},
        {text_of(node("dummy a", "  scale\xC2\xA0.5\n")), 8, 3, "no-break space"},
        {std::string{"newmodel m\nno\0de", 16}, 2, 3, "NUL"},
        {text_of(node("dummy " + std::string(256, 'a'))), 6, 12, "at most 255"},
        {node("trimesh a"), 1, 1, "walkmesh"},
    }));
    const Error error = refusal(compile_text("m.mdl", text));
    CHECK_THAT(error.message, Contains(words));
    CHECK(error.file == "m.mdl");
    CHECK(error.line == line);
    CHECK(error.column == column);
}

TEST_CASE("What is not a text model is refused as such") {
    CHECK_THAT(refusal(compile_text("m", "Dear reader,\n")).message, Contains("no newmodel"));
    CHECK_THAT(refusal(compile_text("m", "\xFF\xFEn")).message, Contains("UTF-16"));
}

TEST_CASE("What can be mended is a warning") {
    const auto [text, rule] = GENERATE(table<std::string, std::string>({
        {text_of("node dummy a\nparent m\n"), "text-unclosed"},
        {replaced(text_of(""), "donemodel m", ""), "text-unclosed"},
        {text_of(node("dummy a", "", "NULL")), "text-no-parent"},
        {text_of(node("dummy a", "scale -1.#IND\n")), "text-not-finite"},
        {text_of(node("trimesh a", "shadow\n")), "text-no-value"},
        {text_of(node("trimesh a", "verts 1\n0 0 0\n1 1 1\n")), "text-extra-rows"},
        {text_of(node("trimesh a", "weights 1\nm 1 m 1 m 1 m 1 m 1\n")), "text-extra-weights"},
        {text_of(node("animmesh a", "animverts 1\n0 0 0\n")), "text-frames"},
        {text_of(node("aabb a", fold(1, 1) + "aabb 0 0 0 1 1 2 -1\n")), "text-box-tree"},
        {text_of(node("aabb a", fold(1, 1) + "aabb 0 0 0 1 1 2 9\n")), "text-box-tree"},
        {text_of("", "", "headlink 1\n"), "text-animation-root"},
    }));
    WarningLog log;
    const Loaded model{compiled(text, {.load = log.options()})};
    REQUIRE(log.warnings.size() == 1);
    CHECK(log.warnings[0].rule == rule);
}

TEST_CASE("Header lines follow the dialect") {
    CHECK(parsed(text_of("", "", "classification Placeable\n")).class_flags == 0x420);
    CHECK(parsed(text_of("", "", "classification placeable\nclassification_unk1 2\n")).class_flags == 0x220);
    const ModelDesc head = parsed(text_of(node("dummy neck_g"), "", "headlink 1\nignorefog 1\nsetanimationscale 2\n"));
    CHECK(head.animation_root == "neck_g");
    CHECK(!head.affected_by_fog);
    CHECK(head.animation_scale == 2);
}

TEST_CASE("Position keys become offsets, whatever the dialect") {
    const auto [header, keys] = GENERATE(table<std::string, std::string>({
        {"", "positionkey 1\n0 0 0 1\n"},
        {"", "positionkey 1\n0 5 0 1\n"},
        {mdledit, "positionkey 1\n0 5 0 1\n"},
        {"compress_quaternions 0\n", "positionkey 1\n0 5 0 1\n"},
        {"# mdlops ver: 0.5 from KOTOR binary source\n", "positionkey 1\n0 0 0 1\n"},
        {"# mdlops ver: 0.6.1\n", "controller8key\n0 0 0 1\nendlist\n"},
    }));
    WarningLog log;
    const Loaded model{
        compiled(text_of(node("dummy a", "position 5 0 0\n"), node("dummy a", keys), header), {.load = log.options()})};
    CHECK(values_of(model.track("a"), 0) == Floats{0, 0, 1});
    CHECK(model.track("a").controller_keys[0].base_field == 16);
    CHECK(log.has("text-position-keys") == (header.empty() && keys.find('5') != std::string::npos));
}

TEST_CASE("Bezier handles keep their values, and the caller can say what keys mean") {
    const std::string text = text_of(node("dummy a", "position 5 0 0\n"),
                                     node("dummy a", "positionbezierkey 1\n0 6 0 0 1 1 1 2 2 2\n"), mdledit);
    CHECK(values_of(Loaded{compiled(text)}.track("a"), 0) == Floats{1, 0, 0, 1, 1, 1, 2, 2, 2});
    CHECK(values_of(Loaded{compiled(text, {.position_keys = PositionKeys::offsets})}.track("a"), 0)[0] == 6);
}

TEST_CASE("Orientation keys are thinned, and packed as the dialect says") {
    const std::string track =
        node("dummy a", "orientationkey 5\n0 0 0 0 0\n1 0 0 1 0\n2 0 0 0 1\n3 0 0 0 0\n4 0 0 2 1.5707963\n");
    const Loaded plain{compiled(text_of(node("dummy a"), track, mdledit))};
    CHECK_THAT(values_of(plain.track("a"), 0),
               Catch::Matchers::Approx(Floats{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0.7071068f, 0.7071068f}));
    const Loaded packed{compiled(text_of(node("dummy a"), track))};
    CHECK(std::bit_cast<std::uint32_t>(values_of(packed.track("a"), 0)[2]) == (1023U | 1023U << 11 | 872U << 22));
    const Loaded sensitive{compiled(text_of(node("dummy a"), track, "secondaryclassification sensitive\n"))};
    CHECK(sensitive.track("a").controller_keys[0].kind() == ValueKind::quaternion);
}

TEST_CASE("An animation is pruned to its root, its events are sorted, and its dummies take their nodes' kinds") {
    const std::string nodes = node("dummy a") + node("light b", "", "a") + node("dummy c", "", "a") + node("dummy d");
    const std::string tracks = node("dummy a") + node("dummy b", "radius 3\n", "a") + node("dummy c", "", "a") +
                               node("dummy d", "scale 2\n") +
                               "animroot a\nevent 0.9 late\neventlist\n0.1 early\nendlist\n";
    const Loaded model{compiled(text_of(nodes, tracks))};
    CHECK(model.outline(*model.animation().geometry.root) == "m:0 a:1 b:2");
    CHECK(model.track("b").controller_keys[0].id == controller::light_radius);
    CHECK(model.animation().events[0].name.get() == "early");
}

TEST_CASE("Corners are smoothed by group and by area, and equal ones are merged") {
    const MeshDesc smooth = parsed(text_of(node("trimesh a", fold(3, 6)))).nodes[1].mesh;
    CHECK(smooth.positions.size() == 4);
    CHECK(close(smooth.normals[0], glm::normalize(glm::vec3{0, 2, 1})));
    CHECK(smooth.triangles[1].material == 7);
    CHECK(parsed(text_of(node("trimesh a", fold(1, 2)))).nodes[1].mesh.positions.size() == 6);
    CHECK(parsed(text_of(node("trimesh a", fold(0, 0)))).nodes[1].mesh.positions.size() == 6);

    const std::string split =
        node("trimesh a", replaced(replaced(fold(1, 1), "verts 4", "verts 6"), "faces 2", "1 0 0\n0 0 0\nfaces 2"));
    const std::string apart = replaced(split, "1 0 3 1", "4 5 3 1");
    CHECK(parsed(text_of(apart)).nodes[1].mesh.positions.size() == 6);
    CHECK(parsed(text_of(apart, "", mdledit)).nodes[1].mesh.positions.size() == 4);
}

TEST_CASE("Only a trimesh drops a collapsed face") {
    const std::string body = replaced(fold(1, 1), "1 0 3 1", "1 1 3 1");
    CHECK(parsed(text_of(node("trimesh a", body))).nodes[1].mesh.triangles.size() == 1);
    CHECK(parsed(text_of(node("aabb a", body))).nodes[1].mesh.triangles.size() == 2);
}

TEST_CASE("In a model with a skin, meshes that meet share their normals") {
    const std::string triangle = "verts 3\n0 0 0\n1 0 0\n0 1 0\nfaces 1\n0 1 2 1 0 0 0 0\n";
    const ModelDesc model =
        parsed(text_of(node("skin a", triangle + "weights 3\nroot 1\nm 1\nm 1\n") +
                       node("trimesh b", "position 0.0005 0 0\norientation 1 0 0 1.5707963\n" + triangle)));
    CHECK(close(model.nodes[1].mesh.normals[0], glm::normalize(glm::vec3{0, -1, 1})));
    CHECK(close(model.nodes[1].mesh.normals[2], {0, 0, 1}));
}

TEST_CASE("Lightmaps are named and indexed in each dialect's way") {
    const std::string second = "tverts1 3\n5 5\n6 5\n5 6\n";
    const auto mesh = [](const std::string& body, const std::string& header = {}) {
        return parsed(text_of(node("trimesh a", body), "", header)).nodes[1].mesh;
    };
    const MeshDesc engine =
        mesh("texture0 wall\ntexture1 abcdefghijklmnopqrs\nlightmapped 1\n" + fold(0, 0) + uvs + second);
    CHECK(engine.texture + " " + engine.lightmap == "wall abcdefghijklmnop");
    CHECK(engine.lightmap_uvs[1] == glm::vec2{6, 5});
    CHECK(mesh(fold(0, 0) + second + "texindices1 2\n2 2 2\n0 0 0\n").lightmap_uvs[1] == glm::vec2{5, 6});
    const MeshDesc mdlops = mesh(
        "texture1 junk\nverts 3\n0 0 0\n1 0 0\n0 1 0\nfaces 1\n0 1 2 1 0 0 0 2 1 0 9\n" + second, "# MDLOps 1.0\n");
    CHECK(mdlops.lightmap.empty());
    CHECK(mdlops.lightmap_uvs[0] == glm::vec2{5, 6});
    CHECK(mdlops.triangles[0].material == 9);
}

TEST_CASE("Tangents are made on request, or for a texture whose TXI names a bump map") {
    MemoryFiles files;
    files.add("wall.tga", std::string_view{"\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0abc", 21});
    const std::string text = text_of(node("trimesh a", "bitmap Wall\n" + fold(0, 0) + uvs));
    CHECK(parsed(text, {.files = &files}).nodes[1].mesh.tangent_basis.empty());
    files.add("wall.txi", "bumpmaptexture bumps\n");
    CHECK(close(parsed(text, {.files = &files}).nodes[1].mesh.tangent_basis.at(0).along_v, {0, 1, 0}));
    CHECK(parsed(replaced(text, "bitmap Wall", "tangentspace 1")).nodes[1].mesh.tangent_basis.size() == 6);
}

TEST_CASE("A box tree is kept as written, wherever its first row is") {
    const std::string gap = GENERATE(" ", "\n");
    const Loaded model{compiled(text_of(node(
        "aabb a", fold(1, 1) + "aabb" + gap + "0 0 0 1 1 2 -1\n0 0 0 1 0 2 1\n0 0 0 1 1 0 0\nroomlinks 1\n3 4\n")))};
    const AabbBox& root = *model.image.aabb_tree(model.mesh("a"));
    CHECK(root.left->face == 1);
    CHECK(root.split_plane == 32);
    CHECK(model.mesh("a").render == 0);
}

TEST_CASE("A saber's verts are put in order by their colours or by their shape") {
    const MeshDesc blade = blade_mesh();
    const bool painted = GENERATE(true, false);
    const auto shuffled = [](std::uint32_t place) { return place * 7 % 16; };  // Its own inverse.
    std::string verts = "verts 16\n", colours = "colors 16\n", faces = "faces 12\n";
    for (std::uint32_t vert = 0; vert < 16; ++vert) {
        const std::uint32_t place = shuffled(vert);
        const std::string paint = std::to_string(place % 8 * 3922) + "e-6";
        verts += std::to_string(std::lround(blade.positions[place].x * 10)) + "e-1 0 " +
                 std::to_string(std::lround(blade.positions[place].z * 10)) + "e-1\n";
        colours += place < 8 ? "0 0 " + paint + "\n" : paint + " 0 0\n";
    }
    for (const TriangleDesc& triangle : blade.triangles) {
        for (const std::uint32_t place : triangle.vertices)
            faces += std::to_string(shuffled(place)) + " ";
        faces += "1 0 0 0 0\n";
    }
    const NodeDesc saber = parsed(text_of(node("trimesh 2081__a", verts + faces + (painted ? colours : "")))).nodes[1];
    CHECK(saber.name == "a");
    CHECK(saber.type == NodeType::saber);
    for (std::size_t place = 0; place < 16; ++place)
        CHECK(close(saber.mesh.positions.at(place), blade.positions[painted ? place ^ 8 : place]));
}

TEST_CASE("Lights, emitters and references keep their fields") {
    const Loaded model{compiled(text_of(
        node("light l", "flare 1\nisdynamic 0\ntexturenames 1\nstar\nflaresizes 1\n2\ncolor 1 0 0\n") +
        node("emitter e", "update fountain\nrender Linked\nrandom 3\nbounce 1\nsplat 0\nxgrid 4\nBirthRate 9\n") +
        node("reference r", "refModel lamp\nreattachable 1\n")))};
    const LightNode& light = *as_light(model.node("l"));
    CHECK(std::tuple{light.generate_flare.get(), light.dynamic_type.get(), light.priority.get()} ==
          std::tuple{1, 0, 5});
    CHECK(std::string{light.flare_textures[0].get()} == "star");
    const EmitterNode& emitter = *as_emitter(model.node("e"));
    CHECK(emitter.update.get() == "Fountain");
    CHECK(emitter.flags == 0x1030U);
    CHECK(values_of(emitter.node, 0) == Floats{9});
    CHECK(as_reference(model.node("r"))->model.get() == "lamp");
}

TEST_CASE("A door's walkmesh is dropped, and its names kept") {
    const Loaded model{
        compiled(text_of(node("dummy m_DWK") + node("trimesh wg", fold(1, 1), "m_DWK") + node("dummy a")))};
    CHECK(model.outline() == "m:0 a:1");
    CHECK(model.node("a").name_index == 3);
}

TEST_CASE("Text is numbered along its chain of supermodels as it loads") {
    MemoryFiles files;
    add_model(files, model_of("top", {{"spare"}, {"arm"}}));
    files.add("middle.mdl", text_of(node("dummy arm") + node("dummy leg"), "", "setsupermodel m Top\n"));
    files.add("m.mdl", text_of(node("dummy leg") + node("dummy arm"), "", "setsupermodel m middle\n"));
    const Arena arena = must(Arena::create());
    WarningLog log;
    const auto load = [&](Limits limits = {}) {
        return Image::load(arena, must(ModelFiles::find(files, "m")), {limits, log.handler()});
    };
    const auto numbers = [&] {
        const Image image = must(load());
        CHECK(image.from_text());
        return std::vector<int>{image.root().children[0]->number, image.root().children[1]->number};
    };
    CHECK(numbers() == std::vector{3, 2});
    CHECK(refusal(load({.chain_depth = 1})).code == ErrorCode::limit_exceeded);
    files.add("top.mdl", text_of("", "", "setsupermodel m m\n"));
    CHECK(refusal(load()).code == ErrorCode::cycle);
    files.add("middle.mdl", "not a model");
    CHECK(numbers() == std::vector{1, 2});
    CHECK(log.has("text-bad-supermodel"));
    files.remove("middle.mdl");
    CHECK(numbers() == std::vector{1, 2});
    CHECK(log.has("missing-supermodel"));
}
