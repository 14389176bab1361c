#include "support/archives.hpp"
#include "support/results.hpp"

#include <mdlrt/loader/names.hpp>

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using Names = std::vector<std::string>;

namespace {

/// Every place in these installs holds a copy of one file, so the order of its copies is the search order.
const ArchivedFiles probe = {{"a.mdl", "packed"}};

struct Install {
    ScratchFolder folder;
    Resources files;
    WarningLog log;

    Result<MountId> mount(std::string_view path = "", std::string module = "") {
        return files.mount(folder.path() / path, {.module = std::move(module), .on_warning = log.handler()});
    }
    Names order() const { return origins_of(files, "a.mdl", folder.path()); }

    void write_key(const std::string& root = "") const {
        folder.write(root + "Chitin.KEY", make_key({{"data\\models.bif", probe}}));
        folder.write(root + "Data/Models.bif", make_bif(probe));
    }

    void write_kotor(const std::string& voices) const {
        write_key();
        folder.write(voices + "/hello.wav", "");
        folder.write("OVERRIDE/A.MDL", "loose");
        folder.write("OVERRIDE/sub/b.mdl", "one down");
        folder.write("OVERRIDE/sub/a.mdl", "hidden by the top level");
        folder.write("OVERRIDE/sub/deeper/c.mdl", "two down");
        for (const char* name : {"Modules/M01.rim", "Modules/m01_s.RIM", "Modules/m02.rim", "rims/global.rim"})
            folder.write(name, make_rim(probe));
        for (const char* name :
             {"Patch.erf", "OVERRIDE/textures.erf", "Modules/m01_dlg.erf", "lips/localization.mod", "lips/m01_loc.mod",
              "TexturePacks/swpc_tex_gui.erf", "TexturePacks/swpc_tex_tpb.erf", "TexturePacks/swpc_tex_tpc.erf"})
            folder.write(name, make_erf(probe));
    }

    void write_gameinfo(const std::string& game, const std::string& paths, const std::string& title = "Test") const {
        folder.write(game + "/GameInfo.txt", "\xEF\xBB\xBF\"GameInfo\"\r\n{\r\n game \"" + title +
                                                 "\" FileSystem { SteamAppId 220 SearchPaths {\r\n" + paths +
                                                 "\r\n}}}");
    }
    void write_loose(const Names& folders) const {
        for (const std::string& name : folders)
            folder.write(name + "/a.mdl", "loose");
    }
    void write_vpks(const Names& names) const {
        for (const std::string& name : names)
            folder.write(name, make_vpk(probe));
    }
};

}  // namespace

TEST_CASE_METHOD(Install, "KotOR 1 is searched in the engine's order") {
    write_kotor("StreamWaves");
    must(mount("", "M01"));
    CHECK(files.kotor_version() == 1);
    CHECK(order() == Names{"override", "patch.erf", "override/textures.erf", "modules/m01.rim", "modules/m01_s.rim",
                           "rims/global.rim", "lips/localization.mod", "lips/m01_loc.mod",
                           "texturepacks/swpc_tex_gui.erf", "texturepacks/swpc_tex_tpb.erf", "data/models.bif"});
    CHECK(text_of(files, "a.mdl") == "loose");
    CHECK_FALSE(files.open("b.mdl"));

    const std::vector<ResourceCopy> copies = must(files.list("a.mdl")).at(0).copies;
    CHECK(copies.front().place == Place::folder);
    CHECK(copies[1].place == Place::archive);
    CHECK(copies[3].place == Place::rim);
    CHECK(copies.back().place == Place::key);
}

TEST_CASE_METHOD(Install, "KotOR 2 is searched in the engine's order") {
    write_kotor("StreamVoice");
    must(mount("", "m01"));
    CHECK(files.kotor_version() == 2);
    CHECK(order() == Names{"override", "patch.erf", "modules/m01.rim", "modules/m01_s.rim", "modules/m01_dlg.erf",
                           "lips/localization.mod", "lips/m01_loc.mod", "texturepacks/swpc_tex_gui.erf",
                           "texturepacks/swpc_tex_tpb.erf", "data/models.bif"});
    CHECK(text_of(files, "a.mdl") == "loose");
    CHECK(text_of(files, "b.mdl") == "one down");
    CHECK_FALSE(files.open("c.mdl"));
}

TEST_CASE_METHOD(Install, "only the module asked for is mounted, and its MOD replaces its RIMs") {
    write_key();
    folder.write("modules/danm13.rim", make_rim(probe));
    folder.write("modules/danm13_dlg.erf", make_erf(probe));
    folder.write("modules/danm13.mod", make_erf(probe, "MOD V1.0"));
    const MountId plain = must(mount());
    CHECK(order() == Names{"data/models.bif"});
    files.unmount(plain);
    must(mount("", "DANM13.mod"));
    CHECK(order() == Names{"modules/danm13.mod", "data/models.bif"});
    CHECK(refusal(mount("", "danm14")).message == "has no module danm14; similar: danm13");
    CHECK(refusal(mount("", "../modules/danm13")).code == ErrorCode::not_found);
}

TEST_CASE_METHOD(Install, "a module may come from a mod mounted ahead of the game") {
    write_key("game/");
    folder.write("mod/modules/new01.mod", make_erf(probe, "MOD V1.0"));
    CHECK(refusal(mount("game", "new01")).code == ErrorCode::not_found);
    must(mount("mod", "new01"));
    must(mount("game", "new01"));
    CHECK(order() == Names{"mod/modules/new01.mod", "game/data/models.bif"});
}

TEST_CASE_METHOD(Install, "each edition's layout is found") {
    const auto [root, given, version] = GENERATE(table<std::string, std::string, int>({
        {"", "", 0},
        {"steamassets/", "", 2},
        {"Knights of the Old Republic.app/Contents/Assets/", "", 1},
        {"KOTOR2.app/Contents/GameData/", "", 2},
        {"KOTOR2.app/Contents/GameData/", "KOTOR2.app", 2},
    }));
    write_key(root);
    must(mount(given));
    CHECK(text_of(files, "a.mdl") == "packed");
    CHECK(files.kotor_version() == version);

    folder.write(root + "override/a.mdl", "new");
    files.refresh();
    CHECK(text_of(files, "a.mdl") == "new");
}

TEST_CASE_METHOD(Install, "Override knows a file by its resref and type") {
    folder.write("Override/text.mdl.ascii", "text");
    folder.write("Override/kept.mdl", "kept");
    folder.write("Override/kept.mdl.bak", "backup");
    folder.write("Override/a_name_that_is_too_long.tga", "cut");
    folder.write("Override/notes.docx", "skipped");
    if (GENERATE(true, false)) write_key();  // A mod may be laid out like an install.
    must(mount());
    CHECK(text_of(files, "text.mdl") == "text");
    CHECK(text_of(files, "kept.mdl") == "kept");
    CHECK(text_of(files, "a_name_that_is_t.tga") == "cut");
    CHECK(text_of(files, "a_name_that_is_too_long.tga") == "cut");
    CHECK_FALSE(files.open("notes.docx"));
}

TEST_CASE_METHOD(Install, "a damaged pack is left out, but a damaged key or module is refused") {
    write_key();
    folder.write("patch.erf", "ERF V1.0");
    folder.write("modules/m01.mod", "MOD V1.0");
    must(mount());
    CHECK(log.has("damaged-archive"));
    CHECK(order() == Names{"data/models.bif"});
    CHECK(refusal(mount("", "m01")).file.ends_with("m01.mod"));
    folder.write("Chitin.KEY", "KEY V1  ");
    CHECK(refusal(mount()).file.ends_with("Chitin.KEY"));
}

TEST_CASE_METHOD(Install, "a Source game is searched in the order of its gameinfo.txt") {
    write_gameinfo("Ep2", "game+mod ep2/custom/*\n"
                          "game_lv hl2/violence.vpk\n"
                          "mod+GAME |GameInfo_Path|ep2_pak.vpk // resolves to its _dir\n"
                          "game |all_source_engine_paths|HL2\\hl2_misc.vpk\n"
                          "game console [$X360]\n"
                          "platform platform\n"
                          "game absent/nothing.vpk\n"
                          "game+game_write |gameinfo_path|.\n"
                          "game |gameinfo_path|../episodic/\n"
                          "game \"" +
                              path_to_utf8(folder.path() / "far away") +
                              "\"\n"
                              "game ep2 game hl2");
    write_loose(
        {"Ep2", "Ep2/Custom/B_folder", "Ep2/Custom/.hidden", "console", "platform", "episodic", "far away", "hl2"});
    write_vpks({"Ep2/Custom/a.vpk", "Ep2/Custom/c_dir.vpk", "Ep2/ep2_pak_dir.vpk", "hl2/hl2_misc_dir.vpk",
                "hl2/violence.vpk"});
    folder.write("Ep2/Custom/c_000.vpk", "a part");
    folder.write("Ep2/Custom/readme.txt", "not an archive");

    must(mount(GENERATE("Ep2", "Ep2/", "Ep2/GameInfo.txt", "")));
    CHECK(order() == Names{"ep2/custom/a.vpk", "ep2/custom/b_folder", "ep2/custom/c_dir.vpk", "ep2/ep2_pak_dir.vpk",
                           "hl2/hl2_misc_dir.vpk", "ep2", "episodic", "far away", "hl2"});
    CHECK(log.warnings.empty());
    CHECK(files.kotor_version() == 0);
}

TEST_CASE_METHOD(Install, "later games mount add-ons, downloadable content and pak01 without listing them") {
    write_gameinfo("l4d", "Game |gameinfo_path|.");
    write_loose({"l4d", "l4d_dlc1", "l4d/addons/mine"});
    write_vpks({"l4d/pak01_dir.vpk", "l4d_dlc2/pak01_dir.vpk"});
    folder.write("l4d/addons/theirs.gma", make_gma(probe));
    folder.write("l4d/addons/broken.vpk", "rubbish");
    must(mount("l4d"));
    CHECK(order() == Names{"l4d/addons/mine", "l4d/addons/theirs.gma", "l4d_dlc2/pak01_dir.vpk", "l4d_dlc1",
                           "l4d/pak01_dir.vpk", "l4d"});
    CHECK(log.has("damaged-archive"));
}

TEST_CASE_METHOD(Install, "a mod finds the Steam apps that it names") {
    write_gameinfo("steamapps/sourcemods/mod", "game |appid_440|tf game hl2 game |appid_1|lost");
    folder.write("steamapps/appmanifest_220.acf", R"(AppState { installdir "Half-Life 2" })");
    folder.write("steamapps/libraryfolders.vdf",
                 "libraryfolders { 0 { path \"" + path_to_utf8(folder.path() / "disk") + "\" } }");
    folder.write("disk/steamapps/appmanifest_440.acf", "AppState { installdir tf2 }");
    write_loose({"steamapps/common/Half-Life 2/hl2", "disk/steamapps/common/tf2/tf"});
    must(mount("steamapps/sourcemods/mod"));
    CHECK(order() == Names{"disk/steamapps/common/tf2/tf", "steamapps/common/half-life 2/hl2"});
    CHECK(log.has("missing-steam-app"));
}

TEST_CASE_METHOD(Install, "a folder of several games starts with the one it is named after") {
    write_gameinfo("Half-Life 2/ep2", "game ep2 game hl2", "Half-Life 2: Episode Two");
    write_gameinfo("Half-Life 2/hl2", "game hl2", "HALF-LIFE 2");
    write_loose({"Half-Life 2/ep2", "Half-Life 2/hl2"});
    must(mount("Half-Life 2"));
    CHECK(order() == Names{"half-life 2/hl2", "half-life 2/ep2"});
    CHECK(log.has("several-games"));
}

TEST_CASE_METHOD(Install, "a gameinfo.txt that leads nowhere leaves its own folder") {
    write_gameinfo("renamed", "game original");
    write_loose({"renamed"});
    const bool loose_only = GENERATE(false, true);
    must(files.mount(folder.path() / "renamed", {.on_warning = log.handler(), .loose_only = loose_only}));
    CHECK(order() == Names{"renamed"});
    CHECK(log.has("no-search-paths") == !loose_only);
}

TEST_CASE_METHOD(Install, "what Override holds is fixed by the first search, though the mount looks into it") {
    write_kotor("StreamWaves");
    const bool old_folder = GENERATE(false, true);
    std::error_code unsupported;
    if (old_folder) {
        const auto yesterday = std::filesystem::file_time_type::clock::now() - std::chrono::hours{24};
        std::filesystem::last_write_time(folder.path() / "OVERRIDE", yesterday, unsupported);
    }
    must(mount());
    const bool added_early = GENERATE(false, true);
    if (added_early) folder.write("OVERRIDE/early.mdl", "early");
    CHECK(text_of(files, "a.mdl") == "loose");
    CHECK(files.open("early.mdl").has_value() == added_early);

    folder.write("OVERRIDE/late.mdl", "late");
    CHECK_FALSE(files.open("late.mdl"));
    files.refresh();
    CHECK(text_of(files, "late.mdl") == "late");
}
