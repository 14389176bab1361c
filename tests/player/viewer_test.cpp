// What the keys and panels do, with no window.
#include "player/viewer.hpp"
#include "support/odyssey_fixtures.hpp"

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::player;

namespace {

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

Options showing_sample(const std::string& name, std::string clip = {}, int crowd = 1) {
    return {.setup = {.model = SAMPLES "/" + name + ".mdl", .clip = std::move(clip), .crowd = crowd}};
}

/// Frames of uneven lengths, as a window has.
void run_frames(Viewer& viewer, int frames) {
    for (int frame = 0; frame < frames; ++frame)
        viewer.scene.update(viewer.tick(0.011F + 0.003F * static_cast<float>(frame % 5)));
}

/// The place of every vertex that the next frame would draw, particles and cloth included.
std::vector<glm::vec3> drawn_by(Instance& actor) {
    actor.update(0.0F);
    Camera camera;
    camera.frame(actor.model()->bounds(), actor.model()->forward());
    DrawList list;
    actor.collect(camera, list);
    std::vector<glm::vec3> places;
    for (const DrawItem& item : list.items) {
        std::vector<StreamVertex> vertices(list.skin(item, {}));
        list.skin(item, vertices);
        for (const StreamVertex& vertex : vertices)
            places.push_back(vertex.position);
    }
    return places;
}

bool draws(Viewer& viewer, const std::vector<glm::vec3>& places) {
    return drawn_by(*viewer.scene.actor()) == places;
}

float clip_time(const Viewer& viewer, std::size_t actor = 0) {
    return viewer.scene.actors.at(actor).playback().value().time;
}

}  // namespace

TEST_CASE_METHOD(Workshop, "Stepping passes through every clip and the rest pose") {
    Viewer viewer{showing(compile("thing", {"run", "idle"}))};
    CHECK(viewer.options.setup.clip == "idle");
    for (const char* const expected : {"", "run", "idle", ""}) {
        viewer.step_clip(1);
        CHECK(viewer.options.setup.clip == expected);
    }
    viewer.step_clip(-1);
    CHECK(viewer.scene.actor()->playback()->clip == "idle");
}

TEST_CASE_METHOD(Workshop, "Scrubbing pauses, and speed scales time") {
    Viewer viewer{showing(compile("thing", {"idle"}))};
    viewer.speed = 2.0F;
    viewer.scene.update(viewer.tick(0.1F));
    CHECK(clip_time(viewer) == Approx(0.2F));
    viewer.scrub(0.5F);
    viewer.scene.update(viewer.tick(0.1F));
    CHECK(viewer.scene.actor()->playback()->time == Approx(0.5F));

    viewer.set_loop(false);
    viewer.scene.update(0.75F);
    CHECK(viewer.scene.actor()->playback()->finished);
    viewer.toggle_pause();
    CHECK_FALSE(viewer.paused);
    CHECK(viewer.scene.actor()->playback()->time == 0.0F);
}

TEST_CASE("Scrubbing gives what playing gave, with cloth, particles and springs") {
    const auto [model, clip] = GENERATE(table<std::string, std::string>(
        {{"cloth", "default"}, {"sparks", "default"}, {"showcase", "default"}, {"models/owl", "hover"}}));
    CAPTURE(model);
    Viewer viewer{showing_sample(model, clip)};
    run_frames(viewer, 25);
    const float early = clip_time(viewer);
    const auto drawn_early = drawn_by(*viewer.scene.actor());
    run_frames(viewer, 8);
    const float late = clip_time(viewer);
    const auto drawn_late = drawn_by(*viewer.scene.actor());
    REQUIRE(late > early);
    REQUIRE_FALSE(draws(viewer, drawn_early));

    viewer.scrub(early);
    CHECK(draws(viewer, drawn_early));
    viewer.scrub(0.123F);
    CHECK(clip_time(viewer) == Approx(0.123F));
    viewer.scrub(late);
    CHECK(draws(viewer, drawn_late));
    CHECK_FALSE(viewer.error);
}

TEST_CASE("Stepping back rewinds particles that no clip drives, as far as their beginning") {
    Options options = showing_sample("sparks");
    options.setup.time = 0.0F;
    Viewer viewer{options};
    REQUIRE_FALSE(viewer.scene.actor()->playback());
    std::vector<std::vector<glm::vec3>> frames;
    for (int frame = 0; frame < 20; ++frame) {
        frames.push_back(drawn_by(*viewer.scene.actor()));
        viewer.step_frame(1);
    }
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
        REQUIRE_FALSE(draws(viewer, *frame));
        viewer.step_frame(-1);
        CHECK(draws(viewer, *frame));
    }
    viewer.step_frame(-1);
    CHECK(draws(viewer, frames.front()));
}

TEST_CASE_METHOD(Workshop, "Scrubbing stays in its lap, finds a finished clip, and undoes no change") {
    Viewer viewer{showing(compile("thing", {"idle"}))};
    run_frames(viewer, 150);
    const double laps = std::floor(viewer.scene.actor()->clock());
    for (const float end : {0.0F, 0.0F, 1.0F, 1.0F, 0.0F}) {
        viewer.scrub(end);
        CHECK(viewer.scene.actor()->clock() == Approx(laps + end).margin(0.002));
    }

    viewer.set_loop(false);
    viewer.toggle_pause();
    run_frames(viewer, 150);
    REQUIRE(viewer.scene.actor()->playback()->finished);
    viewer.scrub(0.75F);
    CHECK(clip_time(viewer) == Approx(0.75F));

    viewer.add_layer(0);
    viewer.scrub(0.25F);
    CHECK(clip_time(viewer) == Approx(0.25F));
    CHECK(viewer.scene.actor()->layers().size() == 2);
}

TEST_CASE_METHOD(Workshop, "A crowd of any size goes back together, and stays spread out") {
    Options options = showing(compile("thing", {"idle"}));
    options.setup.crowd = History::most_actors + 5;
    Viewer viewer{options};
    run_frames(viewer, 10);
    std::vector<float> times;
    for (std::size_t actor = 0; actor < viewer.scene.actors.size(); ++actor)
        times.push_back(clip_time(viewer, actor));
    run_frames(viewer, 40);
    viewer.scrub(times.front());
    for (std::size_t actor = 0; actor < times.size(); ++actor)
        CHECK(clip_time(viewer, actor) == Approx(times[actor]).margin(1e-4));
}

TEST_CASE("A history keeps to its budget, and still goes back") {
    Viewer viewer{showing_sample("models/owl", "hover")};
    std::vector<std::byte> state;
    viewer.scene.actor()->save(state);
    const std::size_t budget = 5 * state.size();
    History history{budget};
    for (int second = 0; second < 200; ++second) {
        history.record(viewer.scene, 1.0F);
        viewer.scene.update(1.0F);
        REQUIRE(history.bytes() <= budget);
    }
    history.step(viewer.scene, -20.0F);
    CHECK(viewer.scene.actor()->clock() == Approx(180.0));
}

TEST_CASE("Layers are added, changed and removed in every actor") {
    const auto [model, clip] = GENERATE(table<std::string, std::string>({{"warden", "walk"}, {"models/owl", "hover"}}));
    Viewer viewer{showing_sample(model, clip, 2)};
    viewer.scrub(0.2F);
    const auto plain = drawn_by(*viewer.scene.actor());
    viewer.add_layer(0);
    viewer.add_layer(1);
    CHECK(viewer.options.setup.overlays.size() == 2);
    const Instance& other = viewer.scene.actors.back();
    const Layer lower = other.layers()[1];
    Layer upper = other.layers()[2];
    CHECK_FALSE(draws(viewer, plain));

    upper.weight = 0.5F, upper.cycle = 0.25F, upper.order = -1;
    viewer.change_layer(upper);
    const Layer changed = other.layers()[1];
    CHECK(std::tuple{changed.id, changed.weight, changed.cycle} == std::tuple{upper.id, 0.5F, 0.25F});

    const float phase = clip_time(viewer, 1);
    Layer main = viewer.scene.actor()->layers()[0];
    main.weight = 0.5F;
    viewer.change_layer(main);
    CHECK(other.layers()[0].weight == 0.5F);
    CHECK(clip_time(viewer, 1) == phase);

    for (const LayerId id : {lower.id, upper.id, main.id})
        viewer.remove_layer(id);
    CHECK(other.layers().empty());
    CHECK(viewer.options.setup.overlays.empty());
    CHECK(viewer.options.setup.clip.empty());
}

TEST_CASE_METHOD(Workshop, "A changed file is reloaded, and a broken one leaves the last good model on show") {
    Viewer viewer{showing(compile("thing", {"idle"}))};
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
    Viewer viewer{showing(folder.write("thing.mdl", "IDST").string())};
    CHECK(viewer.error);
    CHECK(viewer.scene.actor() == nullptr);
    compile("thing", {});
    wait(viewer);
    CHECK(viewer.scene.actor() != nullptr);
}

TEST_CASE_METHOD(Workshop, "A dropped folder is mounted, and a dropped model opened") {
    Viewer viewer{showing(compile("home/first", {}))};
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

TEST_CASE_METHOD(Workshop, "A chosen game takes the place of the last, and the sample hides none of its files") {
    Options options = showing_sample("warden", "walk");
    options.shows_sample = true;
    Viewer viewer{options};
    compile("one/first", {});
    compile("two/cloth", {"flap"});
    for (const char* const game : {"one", "two"})
        viewer.choose_game((folder.path() / game).string());
    CHECK(viewer.options.setup.clip == "walk");
    viewer.open("first");
    CHECK(viewer.error);
    viewer.open("cloth");
    CHECK(viewer.scene.actor()->model()->find_clip("flap"));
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
