// What the keys and panels do, with no window.
#include "player/viewer.hpp"
#include "support/odyssey_fixtures.hpp"

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::player;

namespace {

Scene load_plainly(samples::Session& session, const Setup& setup) {
    Scene scene;
    Instance& actor = scene.actors.emplace_back(or_throw(session.open(setup.model)));
    if (!setup.clip.empty()) or_throw(actor.play(setup.clip, {.transition = false}));
    return scene;
}

struct Workshop {
    test::ScratchFolder folder;

    /// Writes a quad with those clips, and returns its path.
    std::string compile(const std::string& name, std::initializer_list<const char*> clips) const {
        odyssey::ModelDesc model = test::quad_model("thing");
        for (const char* const clip : clips)
            model.animations.push_back(test::slide_clip(clip, "quad", {1, 0, 0}));
        const odyssey::WrittenModel files = test::written(model);
        folder.write(name + ".mdx", files.mdx);
        return folder.write(name + ".mdl", files.mdl).string();
    }
};

Options showing(std::string model) {
    return {.setup = {.model = std::move(model)}};
}

/// Long enough for the viewer to notice a change and see it settle.
void wait(Viewer& viewer) {
    for (int look = 0; look < 2; ++look)
        viewer.tick(1.0F);
}

}  // namespace

TEST_CASE_METHOD(Workshop, "Stepping passes through every clip and the rest pose") {
    Viewer viewer{showing(compile("thing", {"run", "idle"})), load_plainly};
    CHECK(viewer.options.setup.clip == "idle");
    for (const char* const expected : {"", "run", "idle", ""}) {
        viewer.step_clip(1);
        CHECK(viewer.options.setup.clip == expected);
    }
    viewer.step_clip(-1);
    CHECK(viewer.scene.actor()->playback()->clip == "idle");
}

TEST_CASE_METHOD(Workshop, "Scrubbing pauses, and speed scales time") {
    Viewer viewer{showing(compile("thing", {"idle"})), load_plainly};
    viewer.speed = 2.0F;
    CHECK(viewer.tick(0.1F) == Approx(0.2F));
    viewer.scrub(0.5F);
    viewer.scene.update(viewer.tick(0.1F));
    CHECK(viewer.scene.actor()->playback()->time == Approx(0.5F));

    viewer.set_loop(false);
    viewer.scene.fast_forward(0.75F);
    CHECK(viewer.scene.actor()->playback()->finished);
    viewer.toggle_pause();
    CHECK_FALSE(viewer.paused);
    CHECK(viewer.scene.actor()->playback()->time == 0.0F);
}

TEST_CASE_METHOD(Workshop, "A changed file is reloaded, and a broken one leaves the last good model on show") {
    Viewer viewer{showing(compile("thing", {"idle"})), load_plainly};
    viewer.scrub(0.25F);
    wait(viewer);
    CHECK(viewer.loads == 1);

    compile("thing", {"idle", "run"});
    wait(viewer);
    CHECK(viewer.scene.actor()->model()->clips().size() == 2);
    CHECK(viewer.scene.actor()->playback()->time == Approx(0.25F));

    folder.write("thing.mdl", "IDST");
    wait(viewer);
    CHECK(viewer.error);
    CHECK(viewer.scene.actor()->model()->clips().size() == 2);

    compile("thing", {"run"});
    wait(viewer);
    CHECK_FALSE(viewer.error);
    CHECK(viewer.options.setup.clip.empty());
}

TEST_CASE_METHOD(Workshop, "A model that starts broken appears once it is mended") {
    Viewer viewer{showing(folder.write("thing.mdl", "IDST").string()), load_plainly};
    CHECK(viewer.error);
    CHECK(viewer.scene.actor() == nullptr);
    compile("thing", {});
    wait(viewer);
    CHECK(viewer.scene.actor() != nullptr);
}

TEST_CASE_METHOD(Workshop, "A dropped folder is mounted, and a dropped model opened") {
    Viewer viewer{showing(compile("home/first", {})), load_plainly};
    compile("game/second", {});
    viewer.open("second");
    CHECK(viewer.error->code == ErrorCode::not_found);
    CHECK(viewer.scene.actor()->model()->name() == "first");

    viewer.drop((folder.path() / "game").string());
    viewer.open("second");
    CHECK(viewer.scene.actor()->model()->name() == "second");

    viewer.drop(compile("elsewhere/third", {}));
    CHECK(viewer.scene.actor()->model()->name() == "third");

    viewer.drop(folder.write("notes.txt", "not a game").string());
    CHECK(viewer.error);
    CHECK(viewer.options.game.games.size() == 1);
    CHECK(viewer.scene.actor()->model()->name() == "third");
}

TEST_CASE("An attachment's clip follows the last colon that is not part of a path") {
    const auto [text, model, clip] = GENERATE(table<const char*, std::string, std::string>({
        {"rhand=saber:powered", "saber", "powered"},
        {R"(rhand=C:\mods\saber.mdl)", R"(C:\mods\saber.mdl)", ""},
        {"rhand=C:/mods/saber.mdl:off", "C:/mods/saber.mdl", "off"},
    }));
    const std::array arguments{"mdlrt-player", "--attach", text, "body"};
    const Setup setup = std::get<Options>(parse_options(arguments.size(), arguments.data())).setup;
    CHECK(setup.model == "body");
    CHECK(setup.attachments.at(0).model == model);
    CHECK(setup.attachments.at(0).clip == clip);
}
