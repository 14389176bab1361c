#include "support/odyssey_fixtures.hpp"
#include "support/results.hpp"
#include "support/texture_files.hpp"

#include <mdlrt/engine/check.hpp>
#include <mdlrt/engine/library.hpp>
#include <mdlrt/loader/odyssey/text.hpp>

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;
using Catch::Contains;

namespace {

/// The model "m", whose records can be damaged before it is checked.
struct Subject {
    explicit Subject(const ModelDesc& model) { add_model(files, model); }

    template <class T>
    T& at(std::size_t offset) {
        return *reinterpret_cast<T*>(files["m.mdl"].data() + sizeof(FileHeader) + offset);
    }
    /// Of the root's first child.
    std::size_t child_offset() { return at<U32>(at<Node>(at<ModelHeader>(0).geometry.root.word).children.first.word); }
    ControllerKey& last_key() {
        const auto& keys = at<Node>(child_offset()).controller_keys;
        return at<ControllerKey>(keys.first.word + (keys.size() - 1) * sizeof(ControllerKey));
    }
    template <class Fields>
    Fields& fields() {
        return at<Fields>(child_offset() + mesh_header_size(Game::k1));
    }

    std::vector<Finding> findings(const CheckOptions& options = {}) const {
        return Library{files}.check(must(ModelFiles::find(files, "m")), options);
    }
    /// As "warning unbound-track hand; note ...".
    std::string summary(const CheckOptions& options = {}) const {
        std::string text;
        for (const Finding& finding : findings(options)) {
            text += (text.empty() ? "" : "; ") + std::string{to_string(finding.severity)} + " " + finding.rule +
                    (finding.node.empty() ? "" : " " + finding.node);
        }
        return text;
    }

    MemoryFiles files;
};

ModelDesc one_node(NodeType type, std::vector<ControllerDesc> controllers = {}) {
    ModelDesc model = model_of("m", {node_of(type, "n")});
    model.nodes[1].controllers = std::move(controllers);
    return model;
}

ModelDesc arm_model(std::string name) {
    return model_of(std::move(name), {{"arm"}, {"hand", "arm"}}, {slide_clip("wave", "hand", {1, 0, 0})});
}

}  // namespace

TEST_CASE("What the writer and the compiler make has no findings") {
    ModelDesc every = every_type_model("m");
    every.nodes[2].light.flare_textures.clear();
    CHECK(Subject{every}.summary().empty());

    const std::string text = "newmodel m\nsetsupermodel m s\nnode dummy m\nendnode\nnode aabb floor\nparent m\n"
                             "verts 3\n0 0 0\n1 0 0\n0 1 0\nfaces 1\n0 1 2 1 0 0 0 1\nendnode\n"
                             "node dummy arm\nparent m\nendnode\nnode dummy hand\nparent arm\nendnode\ndonemodel m\n";
    Subject subject{arm_model("s")};
    subject.files.add("m.mdl", text);
    CHECK(subject.summary({2}) == "note text-model");
    const WrittenModel binary = must(compile_text("m", text, {.files = &subject.files}));
    subject.files.add("m.mdl", binary.mdl);
    subject.files.add("m.mdx", binary.mdx);
    CHECK(subject.summary({1}).empty());
}

TEST_CASE("An animation numbered 0 throughout is one finding") {
    ModelDesc model = arm_model("m");
    model.animations[0].tracks[0].number = 0;
    model.animations[0].tracks.push_back({.node = "arm", .number = 0});
    CHECK(Subject{model}.summary() == "warning numbers-all-zero wave");
}

TEST_CASE("Tracks that do not bind are told from those that would by name") {
    ModelDesc model = arm_model("m");
    SECTION("no such node") {
        model.animations[0].tracks.push_back({"tail", model.animations[0].tracks[0].controllers, "m"});
        CHECK(Subject{model}.summary() == "warning unbound-track tail");
    }
    SECTION("another number") {
        model.animations[0].tracks[0].number = 9;
        CHECK(Subject{model}.summary() == "warning binds-by-name-only hand");
        CHECK_THAT(Subject{model}.findings()[0].message, Contains("numbered 9 and the node 2"));
    }
    SECTION("a sibling with the same number") {
        model.nodes.insert(model.nodes.begin() + 2, {.name = "hook", .parent = "arm", .number = 3});
        CHECK(Subject{model}.summary().empty());
    }
    SECTION("an ancestor with another number") {
        model.animations[0].tracks.push_back({.node = "arm", .number = 9});
        CHECK_THAT(Subject{model}.findings().at(0).message, Contains("the nodes above them differ"));
    }
}

TEST_CASE("Inherited clips are checked against the model, below its animation root") {
    ModelDesc model = model_of("m", {{"hat"}, {"arm"}, {"hand", "arm"}});
    model.supermodel = "s";
    Subject subject{arm_model("s")};
    add_model(subject.files, model);
    CHECK(subject.summary() == "note node-count; warning binds-by-name-only hand");
    model.animation_root = "hat";
    add_model(subject.files, model);
    CHECK(subject.summary() == "note node-count");
    model.nodes.pop_back();
    add_model(subject.files, model, written(arm_model("s")).numbering);
    CHECK(subject.summary().empty());
}

TEST_CASE("Keys must fit their controller and their data") {
    ModelDesc wide = arm_model("m");
    wide.animations[0].tracks[0].controllers[0].id = controller::scale;
    CHECK(Subject{wide}.summary() == "warning key-width hand");
    CHECK(Subject{one_node(NodeType::dummy, {scalar_keys(controller::alpha, {{0, 1}})})}.summary() ==
          "warning foreign-controller n");

    Subject curve{one_node(NodeType::dummy, {{controller::scale, {0, 1}, {1, 0, 0, 2, 0, 0}, true}})};
    CHECK(curve.summary().empty());
    curve.last_key().columns = 0x01;
    CHECK(curve.summary() == "warning key-rows n");
    CHECK_THAT(curve.findings()[0].message, Contains("set its bezier bit"));
}

TEST_CASE("Spare words after good rows do no harm, and do not hide a wrong column byte") {
    const std::vector<float> bezier{1, 2, 3, 0, 0, 0, 1, 0, 0, 4, 5, 6, 1, 0, 0, 0, 0, 0};
    const ControllerDesc packed = orientation_keys({{0, turn(10)}, {1, turn(80)}}, true);
    ModelDesc model = one_node(NodeType::dummy, {{controller::position, {0, 1}, bezier, true}, packed});
    model.nodes[1].rest_controllers = false;
    Subject camera{model};
    camera.at<Node>(camera.child_offset()).controller_keys.sizes[0] = 1;
    CHECK(camera.summary().empty());
    camera.last_key().columns = 0x03;
    CHECK(camera.summary() == "warning key-rows n");

    model.nodes[1].controllers = {position_keys({{0, {1, 2, 3}}, {1, {4, 5, 6}}}),
                                  {controller::position, {0, 1}, bezier, true}};
    Subject plain{model};
    (&plain.last_key())[-1].columns = 0x13;
    CHECK_THAT(plain.findings().at(0).message, Contains("clear its bezier bit"));

    model.nodes[1].controllers = {orientation_keys({{0, turn(10)}, {1, turn(80)}})};
    Subject rotations{model};
    rotations.last_key().columns = 0x02;
    CHECK_THAT(rotations.findings().at(0).message, Contains("four floats a row"));
}

TEST_CASE("Slips of a text model are found in its binary form too") {
    CHECK(Subject{one_node(NodeType::dummy, {scalar_keys(controller::scale, {{0, 1}, {0.8F, 1}, {0.4F, 1}})})}
              .summary() == "warning key-order n");

    ModelDesc skinned = two_bone_model("m");
    CHECK(Subject{skinned}.summary().empty());
    skinned.nodes.back().mesh.skin.weights[1].weights = {0.4F, 0, 0, 0};
    CHECK(Subject{skinned}.summary() == "warning weight-sum skin");

    ModelDesc unlit = quad_model("m");
    unlit.nodes[1].mesh.lightmap = "lm";
    CHECK(Subject{unlit}.summary() == "warning lightmap-uvs quad; warning missing-lightmap quad");

    CHECK(Subject{model_of("m", {{"claw"}, {"claw"}})}.summary().empty());
    CHECK(Subject{model_of("m", {{"claw"}, {"tip", "claw"}, {"claw"}})}.summary() == "warning repeated-name claw");
}

TEST_CASE("An MDX of another build is told from one that was edited") {
    ModelDesc model = model_of("m");
    for (int mesh = 0; mesh < 8; ++mesh)
        model.nodes.push_back(node_of(mesh == 0 ? NodeType::aabb : NodeType::trimesh, "n" + std::to_string(mesh)));
    Subject subject{model};
    model.nodes[1].mesh.positions[0].z = 5;
    subject.files.add("m.mdx", written(model).mdx);
    CHECK(subject.summary() == "note mdx-mismatch n0");
    model.nodes[2].mesh.positions[0].z = 5;
    subject.files.add("m.mdx", written(model).mdx);
    CHECK(subject.summary() == "warning mdx-mismatch n0");
    subject.files.add("m.mdx", std::vector(written(model).mdx.size(), std::byte{0xFF}));  // Every float is a NaN.
    CHECK(subject.summary() == "warning mdx-mismatch n0");
}

TEST_CASE("A head must be linked at its neck") {
    ModelDesc head = model_of("m", {{"torso_g"}, {"neck_g", "torso_g"}, {"talkdummy", "neck_g"}});
    head.supermodel = "s";
    CHECK(Subject{head}.summary() == "warning head-link; warning missing-supermodel");
    head.animation_root = "neck_g";
    CHECK(Subject{head}.summary() == "warning missing-supermodel");
    head.animation_root.clear();
    head.nodes.push_back({"pelvis_g"});
    CHECK(Subject{head}.summary() == "warning missing-supermodel");
}

TEST_CASE("What a door's walkmesh leaves behind is no finding") {
    ModelDesc door = arm_model("m");
    door.names = {"m_DWK", "Mesh01"};
    door.animations[0].tracks.push_back({"d2_DWK_wg_closed", door.animations[0].tracks[0].controllers, "m"});
    CHECK(Subject{door}.summary().empty());
}

TEST_CASE("A tried supermodel takes the place of the file's own") {
    ModelDesc model = model_of("m", {{"arm"}, {"hand", "arm"}});
    model.supermodel = "gone";
    ModelDesc tried = arm_model("s");
    tried.nodes.push_back({"tail"});
    tried.animations.push_back(slide_clip("wag", "tail", {1, 0, 0}));
    Subject subject{model};
    add_model(subject.files, tried);
    CHECK(subject.summary({.supermodel = "s"}) == "note tried-supermodel");
    CHECK_THAT(subject.findings({.supermodel = "s"})[0].message, Catch::EndsWith("1 of 2; unbound: tail"));
    CHECK(subject.findings({.supermodel = "absent"}).at(0).missing == "absent");
}

TEST_CASE("A mesh's textures are read, and a bump map wants tangents") {
    ModelDesc model = quad_model("m", "wall");
    Subject subject{model};
    subject.files.add("wall.tga", tga_file(3, 1, 1, 8, Bytes(1)));
    subject.files.add("bumps.tga", tga_file(3, 1, 1, 8, Bytes(1)));
    subject.files.add("wall.txi", "bumpmaptexture bumps");
    CHECK(subject.summary() == "note no-tangents quad");
    model.nodes[1].mesh.tangents = true;
    add_model(subject.files, model);
    CHECK(subject.summary().empty());
    subject.files["bumps.tga"].pop_back();
    CHECK(subject.summary() == "warning bad-texture quad");
    CHECK(subject.findings()[0].subject == Finding::Subject::damaged_file);
    subject.files.add("wall.txi", "filerange 2");
    CHECK_THAT(subject.findings().at(0).message, Contains("wall0 is missing"));
}

TEST_CASE("A file that is no model is checked by itself") {
    const auto [name, text, expected] = GENERATE(table<std::string, std::string, std::string>({
        {"A.TGA", "not a picture at all", "bad-texture"},
        {"a.vtf", "", "bad-texture"},
        {"a.txi", "decal 1", ""},
        {"a.txi", "envmaptexture gone\nblending Additive", "txi-value missing-environment-map"},
        {"a.vmt", "UnlitGeneric { $basetexture here }", ""},
        {"a.vmt", "UnlitGeneric { $basetexture gone $alpha 0,5 }", "vmt-value missing-texture"},
        {"a.vmt", "VetexLitGeneric { }", "unknown-shader"},
        {"a.lyt", "beginlayout\nroomcount 3\nhere 0 0 0\ngone 0 0 0\ndonelayout", "layout-count missing-room"},
        {"a.2da", "not a table", "load"},
        {"a.vis", "room", "load"},
        {"a.pwk", "BWM V1.0", "bad-walkmesh"},
        {"a.doc", "", "load"},
    }));
    MemoryFiles others;
    others.add("here.mdl", "");
    others.add("materials/here.vtf", "");
    std::string rules;
    for (const Finding& finding : check_file(MemoryResource{name, bytes_of(text)}, others)) {
        rules += (rules.empty() ? "" : " ") + finding.rule;
        CHECK((finding.file == name && !finding.effect.empty() && !finding.remedy.empty()));
    }
    CHECK(rules == expected);
    CHECK(can_check_file(name) == (name != "a.doc"));
}

TEST_CASE("Only an Explosion detonates") {
    ModelDesc model = one_node(NodeType::emitter, {emitter_value("detonate", {1})});
    CHECK(Subject{model}.summary() == "warning detonate-ignored n");
    CHECK_THAT(Subject{model}.findings()[0].message, Contains("may crash"));
    model.nodes[1].emitter.update = "Explosion";
    CHECK(Subject{model}.summary().empty());
}

TEST_CASE("Findings of one rule are grouped") {
    ModelDesc model = model_of("m");
    model.names = {"a", "b", "c", "d", "e", "f"};
    CHECK(Subject{model}.summary() == "note unused-name a");
    CHECK_THAT(Subject{model}.findings()[0].message, Catch::EndsWith("likewise b, c, d and 2 more"));
}

TEST_CASE("The header is held against the file's name and the install") {
    Subject subject{quad_model("m")};
    CHECK(subject.summary({1}).empty());
    CHECK(subject.summary({2}) == "error wrong-game");
    CHECK(Subject{model_of("m")}.summary({2}).empty());
    subject.at<ModelHeader>(0).geometry.name.set("M");
    CHECK(subject.summary().empty());
    subject.at<ModelHeader>(0).geometry.name.set("other");
    CHECK(subject.summary() == "note name-mismatch");
    add_model(subject.files, model_of("other"));
    CHECK(subject.summary() == "warning name-mismatch");
}

TEST_CASE("Tables that the game would overrun are errors") {
    Subject skin{one_node(NodeType::skin)};
    skin.fields<SkinFields>().bone_map.sizes[0] = 1;
    CHECK(skin.summary() == "error short-bone-map n");

    Subject dangly{one_node(NodeType::dangly)};
    dangly.fields<DanglyFields>().constraints.sizes[0] = 3;
    CHECK(dangly.summary() == "error short-constraints n");

    Subject saber{one_node(NodeType::saber)};
    saber.at<MeshNode>(saber.child_offset()).vertex_count = 96;
    CHECK(saber.summary() == "error short-saber n");

    Subject walkmesh{one_node(NodeType::aabb)};
    walkmesh.fields<AabbFields>().root.word = 0;
    CHECK(walkmesh.summary() == "error no-aabb-tree n");

    Subject mesh{one_node(NodeType::trimesh)};
    mesh.at<MeshTail>(mesh.child_offset() + mesh_header_size(Game::k1) - sizeof(MeshTail)).positions.word = 0;
    CHECK(mesh.summary() == "error game-crash n");
}

TEST_CASE("A box tree must hold every face") {
    ModelDesc model = one_node(NodeType::aabb);
    const BoxDesc whole{{0, 0, 0}, {1, 1, 0}}, first{{0, 0, 0}, {1, 1, 0}, 0}, second{{0, 0, 0}, {1, 1, 0}, 1};
    model.nodes[1].mesh.boxes = {whole, first, first};
    CHECK_THAT(Subject{model}.findings().at(0).message, Contains("leaves out faces (1 of 2)"));
    model.nodes[1].mesh.boxes = {{{0, 0, 0}, {0.5f, 1, 0}}, first, second};
    CHECK(Subject{model}.summary() == "warning aabb-tree n");
}

TEST_CASE("Short flare lists and oversized meshes are warnings") {
    ModelDesc light = one_node(NodeType::light);
    light.nodes[1].light.flare_textures = {"NULL"};
    CHECK_THAT(Subject{light}.summary(), Contains("warning short-flare n"));

    ModelDesc large = one_node(NodeType::trimesh);
    large.nodes[1].mesh.uvs.clear();
    large.nodes[1].mesh.positions.resize(32768, glm::vec3{0});
    CHECK(Subject{large}.summary() == "warning too-many-vertices n");
}

TEST_CASE("Work past the budget is given up, and said to be") {
    ModelDesc model = model_of("m");
    model.nodes.resize(5000, {"n"});
    for (int clip = 0; clip < 4000; ++clip)
        model.animations.push_back({"clip" + std::to_string(clip)});
    CHECK(Subject{model}.summary() == "warning check-incomplete");
}
