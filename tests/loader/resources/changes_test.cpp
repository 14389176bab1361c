// Mounts at scale, and files that change under them.
#include "support/archives.hpp"
#include "support/results.hpp"

#include <mdlrt/loader/games.hpp>
#include <mdlrt/loader/names.hpp>

#include "support/catch.hpp"

#include <thread>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

struct Changing {
    ScratchFolder folder;
    Resources files;

    /// Its text, or why there is none.
    std::string outcome(std::string_view name) const {
        try {
            return text_of(files, name);
        } catch (const std::runtime_error& error) {
            return error.what();
        }
    }
    bool has_changed(std::string_view name) const { return outcome(name).find("has changed") != std::string::npos; }
    void write_game() const {
        folder.write("gameinfo.txt", "GameInfo { FileSystem { SearchPaths { game |gameinfo_path|. } } }");
    }
};

/// Of one size, with the same names in the other order.
ArchivedFiles door_and_wall(bool is_new, std::uint16_t part = 0x7FFF) {
    if (is_new) return {{"wall.mdl", "WALL", part}, {"door.mdl", "DOOR", part}};
    return {{"door.mdl", "door", part}, {"wall.mdl", "wall", part}};
}

}  // namespace

TEST_CASE_METHOD(Changing,
                 "an archive that is replaced never gives another entry's bytes, and a refresh reads it anew") {
    const std::string name = GENERATE("x.mod", "x.gma", "x_dir.vpk", "chitin.key");
    const bool by_renaming = GENERATE(false, true), was_read = GENERATE(false, true);
    CAPTURE(name, by_renaming, was_read);
    const auto put = [&](const std::string& file, const Bytes& bytes) {
        const auto written = folder.write(by_renaming ? "spare" : file, bytes);
        if (by_renaming) std::filesystem::rename(written, folder.path() / file);
    };
    const auto write = [&](bool is_new) {
        const ArchivedFiles entries = door_and_wall(is_new), in_part = door_and_wall(is_new, 0);
        if (name == "x.mod") put(name, make_erf(entries, "MOD V1.0"));
        if (name == "x.gma") put(name, make_gma(entries));
        if (name == "x_dir.vpk") put(name, make_vpk(in_part)), put("x_000.vpk", make_vpk_part(in_part, 0));
        if (name == "chitin.key") put(name, make_key({{"x.bif", entries}})), put("x.bif", make_bif(entries));
    };
    write(false);
    must(files.mount(folder.path() / name));
    if (was_read) CHECK(outcome("door.mdl") == "door");
    write(true);
    CHECK((outcome("door.mdl") == "door" || has_changed("door.mdl")));
    files.refresh();
    CHECK(outcome("door.mdl") == "DOOR");
    CHECK(outcome("wall.mdl") == "WALL");
}

TEST_CASE_METHOD(Changing, "a refresh notices new add-ons, and waits for one that is half written") {
    write_game();
    must(files.mount(folder.path()));
    folder.write("addons/a.gma", "GMAD");
    files.refresh();
    CHECK_FALSE(files.open("door.mdl"));
    folder.write("addons/a.gma", make_gma(door_and_wall(false)));
    files.refresh();
    CHECK(outcome("door.mdl") == "door");
}

TEST_CASE_METHOD(Changing, "many add-ons keep their order, and few of them are open at once") {
    constexpr int first = 100, last = 160;
    write_game();
    for (int number = first; number < last; ++number) {
        const std::string text = std::to_string(number);
        folder.write("addons/" + text + ".gma", make_gma({{text + ".mdl", text}, {"all.mdl", text}, {"_.mdl", text}}));
    }
    folder.write("addons/0/_.mdl", "loose and first");
    folder.write("all.mdl", "loose and last");
    const auto descriptors = [] {
        std::error_code no_such_list;
        return std::distance(std::filesystem::directory_iterator{"/proc/self/fd", no_such_list}, {});
    };
    const auto before = descriptors();
    const MountId id = must(files.mount(folder.path()));
    const ResourcePtr held = must(files.open("101.mdl"));

    std::atomic<int> right{0};
    const auto read = [&] {
        for (int number = first; number < last; ++number)
            right += outcome(std::to_string(number) + ".mdl") == std::to_string(number) ? 1 : 0;
    };
    std::thread other{read};
    read();
    other.join();
    CHECK(right == 2 * (last - first));
    CHECK(outcome("all.mdl") == "100");
    CHECK(outcome("_.mdl") == "loose and first");
    CHECK_FALSE(files.open("models/late.mdl"));
    CHECK(descriptors() - before <= static_cast<int>(Resources::most_open_archives) + 1);
    folder.write("addons/0/Models/late.mdl.ascii", "text");
    files.refresh();
    CHECK(outcome("models/late.mdl") == "text");
    CHECK(outcome("models/late.mdl.ascii") == "text");
    files.unmount(id);
    CHECK(descriptors() - before <= 1);
    CHECK(must(held->read_all(3)) == bytes_of("101"));
}

TEST_CASE_METHOD(Changing, "a model's folder is listed again only when it has changed") {
    const ModelFiles model = must(ModelFiles::at(folder.write("a.mdl", "mdl")));
    const auto long_ago = std::filesystem::last_write_time(folder.path()) - std::chrono::hours{1};
    std::error_code unsupported;
    std::filesystem::last_write_time(folder.path(), long_ago, unsupported);
    CHECK_FALSE(model.companion(".phy"));
    folder.write("A.PHY", "phy");
    if (!unsupported && !std::filesystem::exists(folder.path() / "a.phy")) {
        // With the folder's time set back, only a second listing could find the file.
        std::filesystem::last_write_time(folder.path(), long_ago);
        CHECK_FALSE(model.companion(".phy"));
        folder.write("other", "");
    }
    CHECK(model.companion(".phy"));
}

TEST_CASE_METHOD(Changing, "a companion that a mod lacks is the game's, by the name that the game would use") {
    folder.write("game/a.mdx", "game");
    folder.write("game/models/npc/b.vvd", "game");
    folder.write("game/b.phy", "another model's");
    must(files.mount(folder.path() / "game"));
    const ModelFiles kotor = must(ModelFiles::at(folder.write("mod/models/A.mdl", ""), files));
    CHECK(must(kotor.companion(".mdx"))->size() == 4);
    folder.write("mod/models/a.MDX", "its own");
    CHECK(must(kotor.companion(".mdx"))->size() == 7);

    const ModelFiles source = must(ModelFiles::at(folder.write("mod/Models/NPC/b.mdl", ""), files));
    CHECK(source.companion(".vvd"));
    CHECK(refusal(source.companion(".phy")).file.find("NPC") != std::string::npos);

    folder.write("other/sorted/a.mdl", "");
    must(files.mount(folder.path() / "other"));
    CHECK(must(ModelFiles::find(files, "sorted/a")).companion(".mdx"));
}

TEST_CASE_METHOD(Changing, "a folder's KotOR files are found by bare name at any depth, the shallowest first") {
    for (const char* name : {"a/b/wood.tga", "z/Wood.TGA", "z/top.tga", "top.tga", ".git/hidden.tga", "z/skin.vmt"})
        folder.write(name, name);
    folder.write("kit/parts/crate.mdl.ascii", "newmodel crate");
    folder.write("models/alyx.mdl", std::string{"IDST0"} + std::string(64, '\0'));
    if (GENERATE(false, true)) folder.write("Override/readme.txt", "");
    const bool loose_only = GENERATE(false, true);
    must(files.mount(folder.path(), {.loose_only = loose_only}));
    CHECK(outcome("top.tga") == "top.tga");
    CHECK((outcome("wood.tga") == "z/Wood.TGA") == !loose_only);
    CHECK(files.open("crate.mdl").has_value() == !loose_only);
    for (const char* name : {"hidden.tga", "skin.vmt", "alyx.mdl"})
        CHECK_FALSE(files.open(name));
    CHECK(must(files.list("wood")).size() == 2);
}

TEST_CASE_METHOD(Changing, "the ._NAME files of macOS are passed over") {
    folder.write("._a.mdl", "attributes");
    folder.write("._b.gma", "attributes");
    folder.write("b.gma", make_gma({{"models/._b.mdl", "attributes"}, {"models/b.mdl", "b"}}));
    WarningLog log;
    must(files.mount(folder.path(), {.on_warning = log.handler()}));
    CHECK(log.warnings.empty());
    CHECK(must(files.list("*.mdl")).size() == 1);
    CHECK(outcome("models/b.mdl") == "b");
}

TEST_CASE_METHOD(Changing, "a host finds the games of the Steam that it names") {
    folder.write("steamapps/appmanifest_32370.acf", "AppState { name KotOR installdir swkotor }");
    folder.write("steamapps/common/swkotor/chitin.key", "");
    CHECK(must(find_games({folder.path()})).size() == 1);
    const InstalledGame game = must(find_game("KOTOR", {folder.path()}));
    CHECK(game.steam_app == 32370);
    CHECK(game.path.filename() == "swkotor");
    CHECK(refusal(find_game("kotor2", {folder.path()})).code == ErrorCode::not_found);
}
