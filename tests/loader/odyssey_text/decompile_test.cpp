#include "convert/odyssey_room.hpp"
#include "texts.hpp"

#include <mdlrt/loader/odyssey/walkmesh.hpp>

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;

namespace {

std::string decompiled(const ModelDesc& model, const Numbering& supermodel = {}) {
    return Loaded{written(model, supermodel)}.text();
}

/// Changes the first `from` after `place`.
std::string edited(std::string text, std::string_view from, std::string_view to, std::string_view place = {}) {
    const std::size_t at = text.find(from, text.find(place));
    REQUIRE(at != std::string::npos);
    return text.replace(at, from.size(), to);
}

std::string node_block(const std::string& text, std::string_view opening) {
    const std::size_t start = text.find(opening);
    return text.substr(start, text.find("endnode\n", start) + 8 - start);
}

/// Two triangles that share no point, with normals that no compiler would derive.
ModelDesc islands(NodeType type) {
    ModelDesc model = model_of("m", {node_of(type, "a")});
    MeshDesc& mesh = model.nodes[1].mesh;
    mesh.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {5, 0, 0}, {6, 0, 0}, {5, 1, 0}};
    mesh.uvs = {{0, 0}, {1, 0}, {0, 1}, {0, 0}, {2, 0}, {0, 2}};
    mesh.normals.assign(6, {0.6f, 0, 0.8f});
    mesh.tangent_basis.assign(6, {{7, 7, 7}, {8, 8, 8}, {9, 9, 9}});
    mesh.triangles = {{{0, 1, 2}, 4}, {{3, 4, 5}, 7}};
    mesh.bounds = BoundsDesc{{-9, -9, -9}, {9, 9, 9}, {1, 1, 1}, 50};
    mesh.texture = "wood";
    return model;
}

}  // namespace

TEST_CASE("Every kind of node survives decompiling, however the text is saved") {
    const WrittenModel original = written(every_type_model("m", GENERATE(Game::k1, Game::k2)));
    const std::string text = Loaded{original}.text();
    for (const std::string& saved :
         {text, "\xEF\xBB\xBF# mine\r\n" + replaced(replaced(text, "\n", " \r\n\r\n"), "  ", "\t")}) {
        WarningLog log;
        const WrittenModel again = compiled(saved, {.load = log.options()});
        CHECK((again.mdl == original.mdl && again.mdx == original.mdx));
        CHECK(log.warnings.empty());
    }
    CHECK(compiled(text, {.game = Game::k1, .force_game = true}).game == Game::k1);
    // To another reader the marks are comments.
    CHECK(Loaded{compiled(replaced(text, "#@", "# "))}.outline() == Loaded{original}.outline());
}

TEST_CASE("A name that fills its field comes back, though no other may be as long") {
    const std::string longest(31, 'n'), full = longest + 'n';
    ModelDesc desc = islands(NodeType::trimesh);
    desc.name = desc.nodes[1].mesh.texture = longest;
    desc.animations = {{.name = longest, .events = {{0, longest}}}};
    WrittenModel original = written(desc);
    const std::string bytes =
        replaced({reinterpret_cast<const char*>(original.mdl.data()), original.mdl.size()}, longest + '\0', full);
    std::memcpy(original.mdl.data(), bytes.data(), bytes.size());

    const std::string text = Loaded{original}.text();
    CHECK_THAT(text, Catch::Contains("bitmap " + full));
    CHECK((compiled(text).mdl == original.mdl));
    CHECK(!compile_text("m", edited(text, "bitmap n", "bitmap x")));
}

TEST_CASE("A moved vertex outdates what depends on it, and nothing else") {
    const Loaded model{compiled(edited(decompiled(islands(NodeType::aabb)), "    5 1 0\n", "    5 0 20\n"))};
    const MeshNode& mesh = model.mesh("a");
    const Rows rows = model.image.rows(mesh);
    REQUIRE(mesh.vertex_count == 6);
    CHECK(rows.positions[5] == glm::vec3{5, 0, 20});
    CHECK(model.image.tail(mesh).positions.get()[5].get() == glm::vec3{5, 0, 20});
    CHECK((rows.normals[0] == glm::vec3{0.6f, 0, 0.8f} && rows.along_v[0] == glm::vec3{7}));
    CHECK((close(rows.normals[3], {0, -1, 0}) && close(rows.along_v[3], {0, 0, 1})));
    CHECK(close(mesh.faces[1].normal, {0, -1, 0}));
    CHECK((mesh.box_min.get() == glm::vec3{0} && mesh.box_max.get() == glm::vec3{6, 1, 20}));
    CHECK(model.image.tail(mesh).surface_area == 10.5f);
    CHECK(model.image.aabb_tree(mesh)->max.get().z == 20);
}

TEST_CASE("Other edits to a mesh leave its normals alone") {
    const std::string text = decompiled(islands(NodeType::trimesh));
    const Loaded renamed{compiled(edited(edited(text, "bitmap wood", "bitmap oak"), "bmax 9 9 9", "bmax 8 8 8"))};
    CHECK(renamed.mesh("a").texture.get() == "oak");
    CHECK((renamed.mesh("a").box_max.get() == glm::vec3{8} && renamed.mesh("a").sphere_radius == 50));

    const Loaded remapped{compiled(edited(text, "    0 2\n", "    0 -2\n"))};
    const Rows rows = remapped.image.rows(remapped.mesh("a"));
    CHECK((rows.normals[3] == glm::vec3{0.6f, 0, 0.8f} && rows.along_v[0] == glm::vec3{7}));
    CHECK(close(rows.along_v[3], {0, 1, 0}));

    const Loaded cut{compiled(edited(text, "faces 2\n    0 1 2 1 0 1 2 4\n", "faces 1\n"))};
    CHECK((cut.mesh("a").faces.size() == 1 && cut.mesh("a").faces[0].material == 7));
    CHECK(cut.image.rows(cut.mesh("a")).normals[4] == glm::vec3{0.6f, 0, 0.8f});
}

TEST_CASE("A vertex of a saber's outline takes all its copies with it") {
    ModelDesc desc = model_of("m", {node_of(NodeType::saber, "a")});
    const std::string text = decompiled(desc);
    desc.nodes[1].mesh.positions[3].z = 2;
    const Loaded model{compiled(edited(text, "    0 0 1\n", "    0 0 2\n"))}, wanted{written(desc)};
    for (std::size_t vertex = 0; vertex < 176; ++vertex)
        CHECK(model.image.rows(model.mesh("a")).positions[vertex] ==
              wanted.image.rows(wanted.mesh("a")).positions[vertex]);
}

TEST_CASE("A changed key is as typed, and the others stay exact") {
    const ControllerDesc turns{controller::orientation, {0, 1}, {0, 0, 0.6f, 0.8001f, 0, 0.6f, 0, 0.8001f}};
    ModelDesc desc = model_of(
        "m", {{.name = "a", .position = {100, 0, 0}}},
        {{.name = "clip", .tracks = {{"a", {turns, position_keys({{0, {1e-20f, 0, 0}}, {1, {1e-20f, 1, 0}}})}}}}});
    const std::string text = edited(decompiled(desc), "1 100 1 0", "1 101 1 0");
    const Loaded model{compiled(edited(text, "      1 0 1 0 1.2", "      1 1 0 0 0 # 1.2"))};
    CHECK(values_of(model.track("a"), 0) == std::vector<float>{0, 0, 0.6f, 0.8001f, 0, 0, 0, 1});
    CHECK(values_of(model.track("a"), 1) == std::vector<float>{1e-20f, 0, 0, 1, 1, 0});
}

TEST_CASE("Nodes keep their numbers without the supermodel, and added ones get numbers that it does not use") {
    MemoryFiles files;
    const Numbering top = add_model(files, model_of("top", {{"spare"}, {"leg"}, {"arm"}}));
    add_model(files, model_of("other", {{"arm"}}));
    ModelDesc desc = model_of("m", {{"arm"}, {"hat"}});
    desc.supermodel = "top";
    const std::string text = decompiled(desc, top), arm = node_block(text, "node dummy arm");
    const auto outline = [](const std::string& of, const TextOptions& options = {}) {
        return Loaded{compiled(of, options)}.outline();
    };
    CHECK(outline(text) == "m:0 arm:3 hat:4");
    CHECK(outline(edited(text, arm, "")) == "m:0 hat:4");
    CHECK(outline(edited(text, "dummy hat", "dummy cap")) == "m:0 arm:3 cap:4");
    const std::string copied = edited(text, arm, edited(arm, "dummy arm", "dummy leg") + arm);
    CHECK(outline(copied) == "m:0 leg:8 arm:3 hat:4");
    CHECK(outline(copied, {.files = &files}) == "m:0 leg:2 arm:3 hat:4");
    CHECK(outline(edited(text, "m top", "m other"), {.files = &files}) == "m:0 arm:1 hat:2");
}

TEST_CASE("A skin keeps its inverse binds until a bone moves") {
    WrittenModel original = written(two_bone_model("m"));
    {
        const Loaded model{original};
        const glm::vec3 odd{3, 3, 3};
        for (const Vec3& translation : model.image.fields<SkinFields>(model.mesh("skin"))->bind_translations)
            std::memcpy(&original.mdl[model.image.file_offset(&translation)], &odd, sizeof odd);
    }
    const std::string text = edited(Loaded{original}.text(), "position 0 1 0", "position 0 2 0", "dummy upper");
    const Loaded model{compiled(edited(text, "node dummy lower", node("dummy added") + "node dummy lower"))};
    const SkinFields& skin = *model.image.fields<SkinFields>(model.mesh("skin"));
    CHECK((skin.bone_map[1] == -1 && skin.bone_map[2] == 0 && skin.bone_map[3] == 1));
    CHECK(skin.bind_translations[2].get() == glm::vec3{3});
    CHECK(skin.bind_translations[3].get() == glm::vec3{0, -2, 0});
}

TEST_CASE("Nodes that share a name stay apart") {
    WrittenModel original =
        written(model_of("m", {{"claw"}, {"clay"}, {"tip", "clay"}}, {slide_clip("clip", "tip", {1, 0, 0})}));
    const Bytes clay = bytes_of("clay");
    *(std::search(original.mdl.begin(), original.mdl.end(), clay.begin(), clay.end()) + 3) = std::byte{'w'};
    const std::string text = Loaded{original}.text();
    CHECK_THAT(text, Catch::Contains("parent claw_2"));
    CHECK((compiled(text).mdl == original.mdl));
}

TEST_CASE("Renaming a model throughout its text changes nothing else") {
    const auto named = [](const std::string& name) {
        ModelDesc desc = two_bone_model(name);
        desc.animations[0].root_name = name;
        desc.animations[0].tracks.push_back({"skin"});
        return desc;
    };
    CHECK((compiled(replaced(decompiled(named("old")), "old", "new")).mdl == written(named("new")).mdl));
}

TEST_CASE("Only what was decompiled as dangerous is written so") {
    ModelDesc desc = model_of("m", {node_of(NodeType::emitter, "vent")});
    desc.nodes[1].controllers = {emitter_value("detonate", {0})};
    const auto has_detonate = [](const std::string& text) {
        return parsed(text).nodes[1].controllers.back().id == controller::detonate;
    };
    CHECK(has_detonate(decompiled(desc)));
    desc.nodes[1].emitter.update = "Explosion";
    CHECK(!has_detonate(edited(decompiled(desc), "Explosion", "fountain")));
}

TEST_CASE("A room's link follows its edge through an edit") {
    // A square of two faces, after one that cannot be walked on. The link is on the side where y is 1.
    const std::string floor = "position 1 0 0\nlayoutposition 50 60 0\nverts 5\n0 0 0\n2 0 0\n2 1 0\n0 1 0\n0 -3 0\n"
                              "faces 3\n0 4 1 1 0 0 0 7\n0 1 2 1 0 0 0 4\n0 2 3 1 0 0 0 4\nroomlinks 1\n4 9\n";
    const auto wok_of = [](const std::string& text, WarningLog& log) {
        return convert::room_walkmesh(Loaded{compiled(text)}.image, parsed(text).room, log.options());
    };
    WarningLog log;
    const Loaded room{compiled(text_of(node("aabb a", floor)))};
    Bytes wok = wok_of(text_of(node("aabb a", floor)), log);
    wok.push_back(std::byte{1});  // Which no rebuilt file would have.
    const std::string text =
        convert::decompile(room.image, convert::describe_room(room.image, MemoryResource{"wok", wok}));
    CHECK((wok_of(text, log) == wok));

    const auto linked = [&](const std::string& from) {
        const Bytes bytes = wok_of(from, log);
        const Walkmesh mesh = must(Walkmesh::load(room.arena, MemoryResource{"wok", bytes}));
        std::vector<glm::vec4> starts;
        for (const OpenEdge& open : mesh.open_edges()) {
            if (open.room >= 0) starts.emplace_back(mesh.vertices()[mesh.corners()[open.edge]], open.room);
        }
        return starts;
    };
    using Starts = std::vector<glm::vec4>;
    CHECK(linked(edited(text, " 0 0 0 7\n", " 0 0 0 4\n")) == Starts{{53, 61, 0, 9}});
    CHECK(linked(edited(text, "    2 1 0\n", "    3 2 0\n")) == Starts{{54, 62, 0, 9}});
    CHECK(linked(edited(text, "    4 9\n", "    4 5\n")) == Starts{{53, 61, 0, 5}});
    CHECK(log.warnings.empty());
    CHECK(linked(replaced(text, " 0 0 0 4\n", " 0 0 0 7\n")).empty());
    CHECK(log.has("room-walkmesh"));
}
