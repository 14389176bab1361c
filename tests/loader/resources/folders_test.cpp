#include "support/archives.hpp"
#include "support/results.hpp"

#include <mdlrt/loader/names.hpp>

#include "support/catch.hpp"

#include <thread>

using namespace mdlrt;
using namespace mdlrt::test;
using Names = std::vector<std::string>;

namespace {

struct Mounted {
    ScratchFolder folder;
    Resources files;

    Names listed(std::string_view pattern) const {
        Names names;
        for (const ListedResource& each : must(files.list(pattern)))
            names.push_back(each.name);
        return names;
    }
};

}  // namespace

TEST_CASE_METHOD(Mounted, "loose files are found in any spelling") {
    folder.write("Sp\xC3\xA4ter/Models/Alyx.MDL", "alyx");
    folder.write("Sp\xC3\xA4ter/models/eli.mdl", "eli");
    folder.write("Sp\xC3\xA4ter/Caf\xC3\xA9.mdl.ascii", "text");
    must(files.mount(folder.path() / path_from_utf8("Sp\xC3\xA4ter")));
    CHECK(text_of(files, "models/alyx.mdl") == "alyx");
    CHECK(text_of(files, "\\MODELS\\\\x/..\\./Eli.mdl") == "eli");
    CHECK(text_of(files, "caf\xC3\xA9.mdl") == "text");
    CHECK(refusal(files.open("models")).code == ErrorCode::not_found);
    CHECK(refusal(files.open("")).code == ErrorCode::not_found);
}

TEST_CASE_METHOD(Mounted, "no name reaches a file outside the mounts") {
    const std::string absolute = path_to_utf8(folder.write("secret.txt", "secret"));
    folder.write("game/models/a.mdl", "a");
    must(files.mount(folder.path() / "game"));
    for (const std::string& name : Names{"../secret.txt", "models/../../secret.txt", "..\\secret.txt", absolute,
                                         "../game/models/a.mdl", std::string{"models/a.mdl\0x", 14}})
        CHECK(refusal(files.open(name)).code == ErrorCode::not_found);
}

TEST_CASE_METHOD(Mounted, "the first mount wins until it is unmounted") {
    const MountId first = must(files.mount(folder.write("one/a.mdl", "one").parent_path()));
    must(files.mount(folder.write("two/a.mdl", "two").parent_path()));
    CHECK(text_of(files, "a.mdl") == "one");
    CHECK(origins_of(files, "a.mdl", folder.path()) == Names{"one", "two"});
    CHECK(files.unmount(first));
    CHECK_FALSE(files.unmount(first));
    CHECK(text_of(files, "a.mdl") == "two");
    CHECK(files.places() == Names{path_to_utf8(folder.path() / "two")});
}

TEST_CASE_METHOD(Mounted, "a refresh notices new files, and a removed one lets the next copy answer") {
    const auto removed = folder.write("one/a.mdl", "one");
    must(files.mount(removed.parent_path()));
    must(files.mount(folder.write("two/a.mdl", "two").parent_path()));
    CHECK(text_of(files, "a.mdl") == "one");
    std::filesystem::remove(removed);
    CHECK(text_of(files, "a.mdl") == "two");

    folder.write("one/new/b.mdl", "b");
    CHECK_FALSE(files.open("new/b.mdl"));
    files.refresh();
    CHECK(text_of(files, "new/b.mdl") == "b");
}

TEST_CASE_METHOD(Mounted, "a pattern is a wildcard or a part of a name") {
    for (const char* name : {"models/Alyx.mdl", "models/alyx.vvd", "models/props/can.mdl"})
        folder.write(name, "x");
    must(files.mount(folder.path()));
    CHECK(listed("").size() == 3);
    CHECK(listed("*.MDL") == Names{"models/alyx.mdl", "models/props/can.mdl"});
    CHECK(listed("s\\ALYX") == Names{"models/alyx.mdl", "models/alyx.vvd"});
    CHECK(listed("*/c?n.*") == Names{"models/props/can.mdl"});
    CHECK(listed("alyx*").empty());
}

TEST_CASE_METHOD(Mounted, "near names are suggested, nearest first") {
    for (const char* name :
         {"n_darthmalak.mdl", "n_darthmalak.mdx", "n_darthmalak02.mdl", "c_hutt.mdl", "models/alyx.mdl"})
        folder.write(name, "x");
    must(files.mount(folder.path()));
    CHECK(files.suggest("N_DarthMalek") == Names{"n_darthmalak.mdl", "n_darthmalak02.mdl"});
    CHECK(files.suggest("malak") == Names{"n_darthmalak.mdl", "n_darthmalak02.mdl"});
    CHECK(files.suggest("alyx.mdl") == Names{"models/alyx.mdl"});
    CHECK(files.suggest("n_darthmalek.mdx") == Names{"n_darthmalak.mdx"});
    CHECK(files.suggest("unlike_anything").empty());
}

#ifndef _WIN32
TEST_CASE_METHOD(Mounted, "links are followed, and a loop of them is listed once") {
    folder.write("store/a.mdl", "a");
    folder.write("game/b.mdl", "b");
    std::filesystem::create_directory_symlink("../store", folder.path() / "game/models");
    std::filesystem::create_directory_symlink(".", folder.path() / "game/loop");
    std::filesystem::create_symlink("nowhere", folder.path() / "game/broken.mdl");
    must(files.mount(folder.path() / "game"));
    CHECK(listed("") == Names{"b.mdl", "models/a.mdl"});
}
#endif

TEST_CASE_METHOD(Mounted, "threads open files while another mounts and refreshes") {
    const auto archive = folder.write("a.vpk", make_vpk({{"packed.mdl", "packed"}}));
    folder.write("models/loose.mdl", "loose");
    must(files.mount(folder.path()));
    must(files.mount(archive));
    std::atomic<int> right{0};
    const auto read = [&] {
        for (int round = 0; round < 100; ++round)
            right += text_of(files, "packed.mdl") == "packed" && text_of(files, "models/loose.mdl") == "loose";
    };
    std::thread one{read};
    std::thread two{read};
    for (int round = 0; round < 50; ++round) {
        files.unmount(must(files.mount(archive)));
        files.refresh();
    }
    one.join();
    two.join();
    CHECK(right == 200);
}
