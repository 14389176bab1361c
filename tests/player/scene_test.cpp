// What the player puts on show, and how it frames and colours it.
#include "player/subject.hpp"
#include "player/viewer.hpp"
#include "program.hpp"
#include "support/odyssey_fixtures.hpp"
#include "support/source_clips.hpp"

#include <fmt/format.h>

using namespace mdlrt;
using namespace mdlrt::player;
using Catch::Contains;

namespace {

odyssey::NodeDesc panel_at(const char* name, const glm::vec3& position, const char* parent = "") {
    return {.name = name,
            .parent = parent,
            .type = odyssey::NodeType::trimesh,
            .position = position,
            .orientation = test::turn(-90, {1, 0, 0}),  // To face the front.
            .mesh = test::quad_mesh()};
}

/// A folder of models, for the program or for a viewer.
struct Mod : test::Player {
    void add(const odyssey::ModelDesc& model) const {
        const odyssey::WrittenModel files = test::written(model);
        folder.write(model.name + ".mdx", files.mdx);
        folder.write(model.name + ".mdl", files.mdl);
    }

    [[nodiscard]] Options with(Setup setup) const {
        return {.game = {.games = {folder.path().string(), SAMPLES}}, .setup = std::move(setup)};
    }

    [[nodiscard]] Bounds subject(std::vector<odyssey::NodeDesc> nodes) const {
        add(test::model_of("thing", std::move(nodes)));
        Viewer viewer{with({.model = "thing"})};
        return subject_of(viewer.scene);
    }

    /// The first shot carries "part" 10 along X, and the second is without it.
    void add_cutscene() const {
        const std::vector<odyssey::NodeDesc> rig{{.name = "cutscenedummy"}, panel_at("skin", {}, "cutscenedummy")};
        add(test::model_of("body", rig));
        add(test::model_of("part", rig, {test::slide_clip("CUT001W", "cutscenedummy", {10, 0, 0})}));
        add(test::model_of(
            "lens",
            {{.name = "camerahook",
              .position = {5.5F, 4, -0.5F},
              .orientation = test::turn(180) * test::turn(90, {1, 0, 0})}},
            {test::hold_clip("cut001w", "camerahook", {}), test::hold_clip("cut002w", "camerahook", {0, 1, 0})}));
        add(test::model_of("room", {panel_at("wall", {5, -3, 0})}));
    }

    void add_tables() const {
        folder.write("appearance.2da", "2DA V2.0\n\nlabel race modeltype modela texa texaevil modelb normalhead\n"
                                       "0 Bird absent F **** **** **** **** ****\n"
                                       "1 Keeper **** B warden warden dark robe 0\n");
        folder.write("heads.2da", "2DA V2.0\n\nhead\n0 face\n");
        folder.write("baseitems.2da", "2DA V2.0\n\nlabel bodyvar\n0 Robe B\n");
        std::filesystem::copy(SAMPLES "/banner.tga", folder.path() / "dark01.tga");
        add(test::quad_model("face"));
        add(test::model_of("robe", {panel_at("cloth", {}), {.name = "headhook"}}));
    }
};

}  // namespace

TEST_CASE_METHOD(Mod, "A Source model opens in its first sequence, and stays at rest once asked to") {
    CHECK(shoot("models/owl --time 1") == shoot("models/owl --anim idle --time 1"));
    CHECK_FALSE(shoot("models/owl --time 1") == shoot("models/owl --rest --time 1"));

    Viewer viewer{with({.model = "models/owl"})};
    CHECK(viewer.scene.actor()->playback().value().clip == "idle");
    viewer.play({});
    viewer.reload();
    CHECK_FALSE(viewer.scene.actor()->playback());
}

TEST_CASE_METHOD(Mod, "In the first person, a view model opens in its idle") {
    test::SourceModel gun = test::arm("gun.mdl");
    test::add_clip(gun, test::still("ref", {}));
    test::add_clip(gun, test::still("ready", {9, 0, 0})).activity = "ACT_VM_IDLE";
    convert::write_source(gun).for_each(
        "models/gun", [&](const std::string& name, const test::Bytes& bytes) { folder.write(name, bytes); });
    Options options = with({.model = "models/gun"});
    CHECK(Viewer{options}.options.setup.clip == "ref");
    options.framing.first_person = true;
    CHECK(Viewer{options}.options.setup.clip == "ready");
}

TEST_CASE_METHOD(Mod,
                 "env_cubemap reflects the player's sky, and a missing texture is marked unless grey is asked for") {
    std::filesystem::copy(SAMPLES "/models", folder.path() / "models");
    const auto owl_with_bark = [&](const char* parameters, const char* flags = "") {
        folder.write("materials/models/owl/bark.vmt", fmt::format("VertexLitGeneric {{ {} }}", parameters));
        return shoot(fmt::format("models/owl.mdl {}", flags));
    };
    const test::Screenshot sound = owl_with_bark("$basetexture models/owl/bark");
    CHECK(sound.share_of_magenta() == 0.0);
    CHECK_FALSE(owl_with_bark("$basetexture models/owl/bark $envmap env_cubemap") == sound);
    CHECK(owl_with_bark("$basetexture absent").share_of_magenta() > 0.002);
    CHECK(owl_with_bark("$basetexture absent", "--missing grey").share_of_magenta() == 0.0);

    add(test::quad_model("plain"));
    add(test::quad_model("bare", "absent"));
    CHECK(shoot("plain.mdl --pitch 80").share_of_magenta() == 0.0);
    CHECK(shoot("bare.mdl --pitch 80").share_of_magenta() > 0.05);
    CHECK(shoot("bare.mdl --pitch 80 --missing grey").share_of_magenta() == 0.0);
    CHECK(shoot("bare.mdl --pitch 80 --texture banner").share_of_magenta() == 0.0);
}

TEST_CASE_METHOD(Mod, "Framing leaves out what is not drawn or is parked, and nothing else") {
    const float alone = subject({panel_at("base", {})}).radius();
    odyssey::NodeDesc faded = panel_at("other", {0, 0, 2}), hidden = faded, shrunk = faded,
                      large = panel_at("other", {0, 0, -60});
    faded.mesh.alpha = 0, hidden.mesh.render = false, shrunk.scale = 0, large.scale = 2;
    for (const odyssey::NodeDesc& other : {faded, hidden, shrunk, large, panel_at("other", {30, 0, 0})}) {
        const Bounds framed = subject({other, panel_at("base", {})});
        CHECK(framed.radius() == Approx(alone));
        CHECK(glm::length(framed.centre()) < 1.0F);
    }
    CHECK(subject({panel_at("left", {}), panel_at("right", {3, 0, 0})}).max.x == Approx(4));
    CHECK(subject({panel_at("a", {9, 0, 0}), panel_at("b", {-9, 0, 0}), panel_at("c", {0, 9, 0}),
                   panel_at("d", {0, -9, 0})})
              .radius() > 9);

    // One skin, of which a clip parks the far end.
    odyssey::ModelDesc strip = test::two_bone_model("strip");
    odyssey::MeshDesc& skin = strip.nodes.back().mesh;
    skin.triangles = {{{0, 1, 2}}, {{3, 5, 4}}};
    skin.skin.weights[2] = skin.skin.weights[0], skin.skin.weights[3] = skin.skin.weights[4];
    strip.animations = {test::hold_clip("park", "upper", {0, 0, -40})};
    add(strip);
    Viewer viewer{with({.model = "strip", .clip = "park"})};
    CHECK(subject_of(viewer.scene).radius() == Approx(alone));
}

TEST_CASE_METHOD(Mod, "A sign that faces away is seen from behind, unless a side is chosen") {
    odyssey::NodeDesc sign = panel_at("sign", {});
    sign.orientation = test::turn(90, {1, 0, 0});
    add(test::model_of("sign", {sign}));
    CHECK(shoot("sign.mdl").covered() > 0.2);
    CHECK(shoot("sign.mdl --yaw 0").covered() == 0.0);

    add(test::model_of("pair", {sign, panel_at("other", {2, 0, 0})}));
    CHECK(shoot("pair.mdl") == shoot("pair.mdl --yaw 25.00001"));
}

TEST_CASE_METHOD(Mod, "The empty picture of an effect says how to see it") {
    add(test::model_of("bolt", {{.name = "zap", .type = odyssey::NodeType::emitter}},
                       {test::hold_clip("default", "zap", {}), test::hold_clip("travel01", "zap", {})}));
    CHECK(shoot("bolt.mdl").covered() == 0.0);
    CHECK_THAT(output, Contains("only particles") && Contains("--anim travel01"));
}

TEST_CASE_METHOD(Mod, "A creature is built from loose tables, by number or label") {
    add_tables();
    Viewer viewer{with({.creature = "keeper"})};
    CHECK(viewer.scene.actor()->model()->name() == "warden");
    CHECK(viewer.scene.actor()->attached("headhook") != nullptr);
    CHECK(viewer.options.setup.clip == "idle");
    viewer.open_creature(0);
    CHECK_THAT(to_string(viewer.error.value()), Contains("absent") && Contains("row 0"));

    const test::Screenshot plain = shoot("--game . --creature 1"), robed = shoot("--game . --creature 1 --armour b");
    CHECK_FALSE(robed == plain);
    CHECK(shoot("--game . --creature Keeper --armour robe") == robed);
    CHECK_FALSE(shoot("--game . --creature 1 --alignment 0") == plain);
}

TEST_CASE_METHOD(Mod, "A texture that is given by its path wins over a game's of the same name") {
    std::filesystem::copy(SAMPLES "/banner.tga", folder.path() / "metal.tga");
    CHECK(shoot("warden --texture metal.tga") == shoot("warden --texture banner"));
}

TEST_CASE_METHOD(Mod, "Both games' models cast on the ground, and have each surface view") {
    const std::string model = GENERATE("warden", "models/owl");
    const test::Screenshot plain = shoot(model + " --ground --light 90,40 --pitch 40"),
                           shadowed = shoot(model + " --ground --light 90,40 --pitch 40 --shadows");
    int darker_ground = 0;
    for (std::size_t at = 0; at < plain.pixels.size(); ++at) {
        const bool is_ground = plain.pixels[at] == plain.pixels[plain.pixels.size() - plain.width * 5 / 2];
        darker_ground += is_ground && shadowed.pixels[at][1] + 20 < plain.pixels[at][1] ? 1 : 0;
    }
    CHECK(darker_ground > 50);

    std::vector<test::Screenshot> seen;
    for (const auto& surface : surface_names) {
        seen.push_back(shoot(model + " --view " + surface.first));
        CHECK(std::count(seen.begin(), seen.end(), seen.back()) == 1);
    }
    CHECK_FALSE(shoot(model + " --view weights --show skeleton") == seen.back());
}

TEST_CASE_METHOD(Mod, "The weights' colours name the node that each slot of a palette follows") {
    const std::string name = GENERATE("warden", "models/owl");
    Viewer viewer{with({.model = name, .clip = name == "warden" ? "walk" : "hover"})};
    Instance& actor = *viewer.scene.actor();
    const std::size_t moved =
        name == "warden" ? *actor.model()->find_node("rfoot_g") : actor.model()->nodes().size() - 1;
    const DrawList before = viewer.scene.close_up();
    actor.override_node(moved, {.position = {0, 0, 5}}, {.additive = true});
    actor.update(0.0F);
    const DrawList after = viewer.scene.close_up();
    int red = 0;
    for (const DrawItem& item : after.items) {
        for (std::uint32_t slot = 0; slot < item.palette.count; ++slot) {
            const auto place = [&](const DrawList& list) {
                return list.palettes.at(item.palette.first + slot) * glm::vec3{0.0F};
            };
            const bool marked = viewer.bone_colours.of(item, static_cast<int>(slot), &*actor.model(), moved).r > 0.5F;
            if (marked) CHECK(glm::distance(place(before), place(after)) > 1.0F);
            red += marked ? 1 : 0;
        }
    }
    CHECK(red > 0);
}

TEST_CASE_METHOD(Mod, "The check follows a supermodel that is tried") {
    odyssey::ModelDesc model = test::quad_model("thing");
    model.supermodel = "absent";
    add(model);
    const auto rules = [&](const char* supermodel) {
        const Viewer viewer{with({.model = "thing", .supermodel = supermodel})};
        std::string all;
        for (const Finding& finding : viewer.check())
            all += finding.rule + ' ';
        for (const Warning& warning : viewer.warnings)
            all += warning.rule + ' ';
        return all;
    };
    CHECK_THAT(rules(""), Contains("missing-supermodel"));
    CHECK_THAT(rules("s_warden"), Contains("tried-supermodel") && !Contains("missing-supermodel"));
}

TEST_CASE_METHOD(Mod, "A .lip moves the mouth") {
    odyssey::ModelDesc head = test::model_of("head", {panel_at("skull", {}), panel_at("jaw", {0, 0, -1})},
                                             {test::slide_clip("talk", "jaw", {1, 0, 0})});
    add(head);
    using namespace std::string_view_literals;  // Two seconds, and one key: shape 15 from the start.
    folder.write("line.lip", "LIP V1.0\0\0\0\x40\1\0\0\0\0\0\0\0\x0F"sv);
    CHECK_FALSE(shoot("head.mdl --time 0.5 --lip line") == shoot("head.mdl --time 0.5"));
}

TEST_CASE_METHOD(Mod, "A cutscene's bodies keep time with its camera, from shot to shot and when scrubbed") {
    add_cutscene();
    Viewer viewer{with({.model = "room", .camera_model = "lens", .stunts = {{"part", "body"}, {"part", "body"}}})};
    const auto place = [&](std::size_t performer) {
        return viewer.scene.cast.at(performer).body.hook("cutscenedummy")->position.x;
    };
    const auto play_on = [&](int tenths) {
        for (int frame = 0; frame < tenths; ++frame)
            viewer.scene.update(viewer.tick(0.1F));
    };
    play_on(5);
    CHECK(place(0) == Approx(5).margin(0.01));
    viewer.scrub(0.2F);
    CHECK(place(1) == Approx(2).margin(0.01));
    CHECK(viewer.camera({4, 3}).position.y == Approx(4));

    viewer.toggle_pause();
    play_on(12);
    CHECK(viewer.options.setup.clip == "cut002w");
    CHECK(viewer.camera({4, 3}).position.y == Approx(5));
    CHECK_FALSE(viewer.scene.cast[0].in_shot());
    play_on(10);
    CHECK(viewer.scene.cast[0].in_shot());
    CHECK(place(0) == Approx(10 * viewer.scene.actor()->playback()->time).margin(0.01));
}

TEST_CASE_METHOD(Mod, "A cutscene is seen through its camera, and its parts say what they are") {
    add_cutscene();
    const double body = shoot("lens.mdl --stunt part=body --time 0.5").covered();
    CHECK(body > 0.02);
    CHECK(shoot("lens.mdl --stunt part=body --time 0.5 --fov 30").covered() > 2 * body);
    CHECK(shoot("lens.mdl --stunt part=body --anim cut002w").covered() == 0.0);
    CHECK(shoot("room.mdl --camera-model lens --anim cut002w").covered() > 0.0);
    CHECK(shoot("--game . --stunt part=body --time 0.9").covered() > 0.2);
    CHECK(output.empty());

    shoot("lens.mdl");
    CHECK_THAT(output, Contains("camera") && Contains("--camera-model lens"));
    shoot("part.mdl");
    CHECK_THAT(output, Contains("stunt model") && Contains("--stunt part=BODY"));
}

TEST_CASE_METHOD(Mod, "A missing file is counted once, and called what it is") {
    odyssey::NodeDesc wall = panel_at("wall", {});
    wall.mesh.texture = "lost";
    wall.mesh.lightmap = "unbaked";
    add(test::model_of("thing", {wall}));
    Viewer viewer{with({.model = "thing"})};
    REQUIRE(viewer.warnings.size() == 2);
    CHECK(viewer.warnings[1].message == "lightmap 'unbaked' is missing");
    CHECK(viewer.count_faults() == "2 missing files");
    viewer.warnings.push_back({"unknown-clip"});
    CHECK(viewer.count_faults() == "2 missing files and 1 warning");
}

TEST_CASE_METHOD(Mod, "Another build's MDX gets a warning") {
    odyssey::ModelDesc model = test::model_of("thing", {panel_at("wall", {})});
    add(model);
    CHECK(Viewer{with({.model = "thing"})}.warnings.empty());
    model.nodes.back().mesh.positions[0].z = 5;
    folder.write("thing.mdx", test::written(model).mdx);
    const Viewer stale{with({.model = "thing"})};
    REQUIRE(stale.warnings.size() == 1);
    CHECK(stale.warnings[0].rule == "mdx-mismatch");
}

TEST_CASE_METHOD(Mod, "A model's other files open it") {
    CHECK(shoot(SAMPLES "/models/owl.phy") == shoot("models/owl"));
    folder.write("lost.mdx", "");
    CHECK(run("lost.mdx --screenshot out.png") == 1);
    CHECK_THAT(output, Contains("part of a model"));
}

TEST_CASE_METHOD(Mod, "Each panel can be brought to the front") {
    add_tables();
    const char* const flags = "--game . --creature 1 --size 800x200 --panels";
    const test::Screenshot first = shoot(flags);
    // The status line gives a time, which varies.
    const auto sides = [](test::Screenshot picture) {
        for (int row = 0; row < picture.height; ++row)
            std::fill_n(picture.pixels.begin() + row * picture.width + 240, 280, picture.pixels[0]);
        return picture;
    };
    CHECK(sides(shoot(fmt::format("{} --tab clips --tab model", flags))) == sides(first));
    for (const char* const tab : {"creatures", "materials", "view", "check"})
        CHECK_FALSE(sides(shoot(fmt::format("{} --tab {}", flags, tab))) == sides(first));
}
