// The player as a user runs it: flags, pictures and exit codes.
#include "program.hpp"
#include "support/collision.hpp"

#include <fmt/format.h>

#include <fstream>

using Catch::Contains;
using mdlrt::test::Player;
using mdlrt::test::Screenshot;

TEST_CASE_METHOD(Player, "With no model, the sample walks in the middle of the picture") {
    const Screenshot picture = shoot("");
    CHECK(output.empty());
    CHECK(picture.width == 120);
    CHECK(picture.height == 90);
    CHECK(picture.covered() > 0.04);
    CHECK(picture.pixels[35 * 120 + 60] != picture.pixels[0]);
    CHECK(picture == shoot("WARDEN --anim Walk --time 0"));
    CHECK(shoot("--distance 12").covered() < 0.25 * picture.covered());
}

TEST_CASE_METHOD(Player, "A picture of a folder is refused, unless it is of the panels that list its models") {
    mounts_samples = false;
    CHECK(run(". --screenshot out.png") == 1);
    CHECK_THAT(output, Contains("name one of its models"));
    CHECK_FALSE(std::filesystem::exists(folder.path() / "out.png"));
    CHECK(shoot(". --panels").width == 120);
}

TEST_CASE_METHOD(Player, "Each flag changes the picture") {
    const Screenshot plain = shoot("warden");
    for (const char* const flags :
         {"--anim walk --time 0.3", "--lod 2", "--yaw -90", "--pitch 60", "--look-at 0,0,1.6", "--camera warden",
          "--crowd 4", "--attach rhand=warden:walk", "--overlay walk --time 0.3", "--show skeleton,bounds",
          "--show wireframe", "--show normals", "--samples 4", "--ground", "--light 90,10", "--brightness 2",
          "--fov 90", "--texture banner", "--first-person"}) {
        CAPTURE(flags);
        CHECK_FALSE(shoot(fmt::format("warden {}", flags)) == plain);
    }
}

TEST_CASE_METHOD(Player, "Each of Source's flags changes the picture") {
    const Screenshot plain = shoot("models/owl --anim idle");
    for (const char* const flags : {"--skin 1", "--body 1", "--param head_yaw=45", "--flex blink=1", "--gaze 40,-40,10",
                                    "--show hitboxes", "--show collision", "--texture models/owl/bark"}) {
        CAPTURE(flags);
        CHECK_FALSE(shoot(fmt::format("models/owl --anim idle {}", flags)) == plain);
    }
}

TEST_CASE_METHOD(Player, "Panels are in a picture only if asked for") {
    CHECK(shoot("--size 640x360 --panels").pixels.at(350 * 640) != shoot("--size 640x360").pixels.at(350 * 640));
}

TEST_CASE_METHOD(Player, "A walkmesh is shown by itself, and over its model or area if asked for") {
    mdlrt::convert::WalkmeshDesc room = mdlrt::test::small_room();
    folder.write("warden.wok", write_walkmesh(room));
    const Screenshot linked = shoot("warden.wok --pitch 50");
    CHECK(linked.covered() > 0.1);
    room.room_links.clear();
    folder.write("closed.wok", write_walkmesh(room));
    CHECK_FALSE(shoot("closed.wok --pitch 50") == linked);

    folder.write("yard.lyt", "beginlayout\nroomcount 1\nwarden 0 0 0\ndonelayout\n");
    CHECK_FALSE(shoot("yard.lyt --show walkmesh") == shoot("yard.lyt"));
    CHECK_FALSE(shoot("warden --game . --show walkmesh") == shoot("warden --game ."));
    folder.write("cut.wok", "BWM V1.0");
    CHECK(run("cut.wok --screenshot out.png") == 1);
}

TEST_CASE_METHOD(Player, "A layout places its rooms") {
    folder.write("yard.lyt", "beginlayout\r\nroomcount 2\r\nwarden 0 0 0\r\nabsent 4 0 0\r\ndonelayout\r\n");
    CHECK(shoot("yard.lyt").covered() > 0.02);
    CHECK_THAT(output, Contains("absent"));
}

TEST_CASE_METHOD(Player, "A crowd is timed, and its draw calls do not follow its size") {
    const char* const model = GENERATE("warden --anim walk", "cloth", "models/owl --anim idle");
    const auto calls_and_triangles = [&](int crowd) {
        REQUIRE(run(fmt::format("{} --size 64x64 --lod 0 --crowd {} --frames 3", model, crowd)) == 0);
        const std::string_view between = " draw calls and ";
        return std::pair{std::stoi(output.substr(output.find('\n') + 1)),
                         std::stoi(output.substr(output.find(between) + between.size()))};
    };
    const auto [calls, triangles] = calls_and_triangles(1);
    const auto [crowd_calls, crowd_triangles] = calls_and_triangles(20);
    CHECK(crowd_calls <= 2 * calls);  // A mesh may be flexed in some copies and at rest in others.
    CHECK(crowd_triangles == 20 * triangles);
    CHECK_THAT(output, Contains("3 frames") && Contains("update") && Contains("submit") && Contains("total"));
}

TEST_CASE_METHOD(Player, "Of a crowd, only those near the view are drawn") {
    const auto triangles = [&](const char* view) {
        REQUIRE(run(fmt::format("warden --anim walk --size 64x64 --lod 0 --crowd 100 --frames 1 {}", view)) == 0);
        const std::string_view before = " draw calls and ";
        return std::stoi(output.substr(output.find(before) + before.size()));
    };
    CHECK(2 * triangles("--look-at 0,0,1 --distance 3 --pitch 80") < triangles(""));
    CHECK_THAT(output, Contains("100 instances, 1 frame,"));
}

TEST_CASE_METHOD(Player, "A crowd looks the same on any number of threads") {
    const char* const crowd = GENERATE("warden --anim walk --show normals", "models/owl --anim idle", "sparks");
    const Screenshot alone = shoot(fmt::format("{} --time 0.5 --crowd 7 --threads 1", crowd));
    CHECK(alone.covered() > 0.0);
    CHECK(shoot(fmt::format("{} --time 0.5 --crowd 7 --threads 3", crowd)) == alone);
}

TEST_CASE_METHOD(Player, "A refusal exits with 1, names its cause and writes no picture") {
    folder.write("broken.mdl", "IDST");
    const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
        {"wardne", "did you mean warden"},
        {"broken.mdl", "broken.mdl"},
        {"warden --anim sprint", "sprint"},
        {"warden --overlay wave", "wave"},
        {"warden --anim walk --supermodel NULL", "walk"},
        {"warden --attach tail=warden", "tail"},
        {"warden --attach rhand=warden:spin", "spin"},
        {"warden --camera lens", "lens"},
        {"warden --look-at 1,2", "1,2"},
        {"warden --skin 1", "Source"},
        {"models/owl --skin 9", "no skin 9"},
        {"models/owl --param wingspan=1", "wingspan"},
        {"models/owl --flex frown=1", "frown"},
        {"warden --texture plaid", "plaid"},
        {"warden --envmap sky", "sky"},
        {"warden --lip hello", "hello.lip"},
        {"models/owl --envmap sky", "materials/sky.vtf"},
        {"models/owl --lip hello", "KotOR"},
        {"--creature 0", "appearance.2da"},
        {"--camera-model warden", "not a camera"},
        {"--stunt warden=models/owl", "KotOR body"},
        {"warden --game nowhere", "nowhere"},
        {"missing.lyt", "missing.lyt"},
        {"warden --screenshot no/such/folder.png", "no/such/folder.png"},
    }));
    CHECK(run("--size 32x32 --screenshot out.png " + arguments) == 1);
    CHECK_THAT(output, Contains("error: ") && Contains(cause));
    CHECK_FALSE(std::filesystem::exists(folder.path() / "out.png"));
}

TEST_CASE_METHOD(Player, "A screenshot replaces a model only by force, and never a file that it was made from") {
    namespace fs = std::filesystem;
    fs::copy(SAMPLES, folder.path());
    for (const char* const arguments :
         {"--screenshot cloth.mdl", "warden.mdl --screenshot warden.mdx",
          "warden.mdl --screenshot ./warden.mdl --force",
          "warden --attach rhand=cloth.mdl --force --screenshot cloth.mdl",
          "warden.mdl --force --screenshot warden_z.mdl", "paving.mdl --force --screenshot flagstones.tga"}) {
        CHECK(run(fmt::format("--size 32x32 {}", arguments)) == 1);
        CHECK_THAT(output, Contains("not written"));
    }
    for (const fs::directory_entry& file : fs::directory_iterator{folder.path()})
        CHECK(file.file_size() == fs::file_size(SAMPLES / file.path().filename()));

    CHECK(run("--size 32x32 --screenshot cloth.mdl --force") == 0);
    CHECK(run("--size 32x32 --screenshot cloth.mdl") == 0);  // It is a picture by now.
    std::string signature;
    std::ifstream{folder.path() / "cloth.mdl"} >> signature;
    CHECK(signature == "\x89PNG");
}

TEST_CASE_METHOD(Player, "With no display, it points to --screenshot") {
    CHECK(run("warden") == 1);
    CHECK_THAT(output, Contains("--screenshot"));
}

TEST_CASE_METHOD(Player, "Bad usage exits with 2 and names the flag") {
    const std::string arguments =
        GENERATE("--size 640", "--size 0x10", "--size 99999x10", "--time -1", "--time nan", "--time 1e30", "--time 0,5",
                 "--lod 1.5", "--distance 0", "--param speed", "--flex smile=much", "--attach rhand", "--attach =sword",
                 "--show bones", "--crowd 0", "--frames 0", "--threads 0", "--panels", "--unknown",
                 "--rest --anim walk", "--creature 1 warden", "--armour b", "--alignment 101", "--stunt part",
                 "--light 10", "--light 0,100", "--fov 180", "--view albedo", "--missing pink", "--tab tools");
    CHECK(run(arguments) == 2);
    CHECK_THAT(output, Contains(arguments.substr(0, arguments.find(' '))));
}

TEST_CASE_METHOD(Player, "Help is a success") {
    CHECK(run("--help") == 0);
    CHECK_THAT(output, Contains("--screenshot") && Contains("Space"));
}
