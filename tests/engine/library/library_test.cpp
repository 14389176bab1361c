#include "support/odyssey_fixtures.hpp"
#include "support/results.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/library.hpp>
#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/engine/odyssey/model.hpp>

#include "support/catch.hpp"

using namespace mdlrt;
using Catch::Contains;
using test::must;
using test::refusal;

namespace {

struct Game {
    Game() {
        add("base");
        add("body", "base");
    }

    void add(const std::string& name, const std::string& supermodel = {}) {
        odyssey::ModelDesc model = test::two_bone_model(name);
        model.supermodel = supermodel;
        test::add_model(files, model);
    }
    void check_empty() const {
        CHECK(library->model_count() == 0);
        CHECK(library->arena()->bytes_in_use() == 0);
    }

    test::MemoryFiles files;
    test::WarningLog log;
    std::unique_ptr<Library> library = std::make_unique<Library>(files, LibraryOptions{log.options(), {1 << 22}});
};

const odyssey::ModelHeader& header_of(const ModelRef& model) {
    return model->as<odyssey::Model>()->image().header();
}

}  // namespace

TEST_CASE_METHOD(Game, "A model is loaded once, counted in its blob, and freed with its last handle") {
    {
        const ModelRef base = must(library->find("base"));
        CHECK(header_of(base).reference_count == 1);
        {
            const ModelRef body = must(library->find("BODY.mdl"));
            const ModelRef again = must(library->find("body"));
            CHECK(&*body == &*again);
            CHECK(header_of(body).reference_count == 2);
            CHECK(header_of(body).supermodel.get() == &header_of(base));
            CHECK(header_of(base).reference_count == 2);
            CHECK(library->model_count() == 2);
        }
        CHECK(header_of(base).reference_count == 1);
        CHECK(library->model_count() == 1);
    }
    check_empty();
}

TEST_CASE_METHOD(Game, "A model answers to the name asked for, not to its header's") {
    files.add("alias.mdl", files["base.mdl"]);
    files.add("alias.mdx", files["base.mdx"]);
    const ModelRef alias = must(library->find("alias"));
    CHECK(alias->name() == "alias");
    CHECK(&*must(library->find("base")) != &*alias);
}

TEST_CASE_METHOD(Game, "A refusal of a chain or a companion leaves the arena and the registry as they were") {
    SECTION("a cycle") {
        add("base", "body");
        const Error error = refusal(library->find("body"));
        CHECK(error.code == ErrorCode::cycle);
        CHECK_THAT(error.message, Contains("body > base > body"));
    }
    SECTION("a chain that is too long, though most of it is resident") {
        for (int link = 0; link < 40; ++link)
            add("link" + std::to_string(link), "link" + std::to_string(link + 1));
        const ModelRef upper_part = must(library->find("link20"));
        CHECK_THAT(refusal(library->find("link0")).message, Contains("chain_depth"));
    }
    SECTION("a missing MDX") {
        files.remove("body.mdx");
        CHECK(refusal(library->find("body")).file == "body.mdx");
    }
    check_empty();
}

TEST_CASE_METHOD(Game, "A supermodel that lacks its MDX is damaged, not missing") {
    files.remove("base.mdx");
    CHECK(must(library->find("body"))->chain().size() == 1);
    CHECK(log.has("bad-supermodel"));
    CHECK_FALSE(log.has("missing-supermodel"));
}

TEST_CASE_METHOD(Game, "Variants belong to the handle, may inherit from the base, and are not recursive") {
    add("body_z", "body");
    add("body_z_x");
    files.add("body_x.mdl", test::Bytes(20));
    {
        const ModelRef body = must(library->find("body"));
        CHECK(body.lod_count() == 3);
        CHECK(body.variant(1) == nullptr);
        CHECK(log.has("bad-lod-variant"));
        CHECK(body.variant(2)->chain() == std::vector<std::string_view>{"body_z", "body", "base"});
        CHECK(library->model_count() == 3);
        CHECK(must(library->find("body", {.lod_variants = false})).lod_count() == 1);
    }
    check_empty();
}

TEST_CASE_METHOD(Game, "Trying another supermodel leaves the shared model alone") {
    add("other");
    const ModelRef shared = must(library->find("body"));
    const ModelRef trial = must(library->find("body", {.supermodel = "other"}));
    CHECK(trial->chain().back() == "other");
    CHECK(shared->chain().back() == "base");
    CHECK(&*must(library->find("body")) == &*shared);
    CHECK(must(library->find("body", {.supermodel = "NULL"}))->chain().size() == 1);
}

TEST_CASE_METHOD(Game, "An attachment follows its hook, and can be taken back") {
    Instance body{must(library->find("body"))};
    Instance prop{must(library->find("base"))};
    const Error unknown = refusal(body.attach("nowhere", std::move(prop)));
    CHECK(unknown.code == ErrorCode::not_found);
    // NOLINTNEXTLINE(bugprone-use-after-move): a refused attachment stays with the caller.
    const Instance* const attached = must(body.attach("UPPER", std::move(prop)));

    body.set_transform({{5, 0, 0}, 2});
    body.update(0);
    CHECK(attached->transform().position == glm::vec3{5, 2, 0});
    CHECK(attached->transform().scale == 1);

    DrawList list;
    body.set_alpha(0.5F);
    body.collect({}, list);
    REQUIRE(list.items.size() == 2);
    CHECK(list.items[1].material.colour.a == 0.5F);

    const std::optional<Instance> back = body.detach(attached);
    CHECK(back->model()->name() == "base");
    CHECK_FALSE(body.detach(&body));
}

TEST_CASE_METHOD(Game, "An instance cannot be hung on what it carries") {
    Instance body{must(library->find("body"))};
    Instance* const prop = must(body.attach("upper", Instance{must(library->find("base"))}));
    const Error error = refusal(prop->attach("upper", std::move(body)));
    CHECK(error.code == ErrorCode::invalid_argument);
}

TEST_CASE_METHOD(Game, "A head that joins a clip midway ends with it") {
    test::add_model(files, test::model_of("torso", {test::node_of(odyssey::NodeType::dummy, "headhook")},
                                          {test::slide_clip("bend", "headhook", {1, 0, 0})}));
    Instance body{must(library->find("torso"))};
    must(body.play("bend", {.loop = false}));
    body.update(0.5F);
    const Instance* const head = must(body.attach("headhook", Instance{must(library->find("base"))}));
    body.update(0.6F);
    CHECK(head->playback()->finished);
    CHECK(head->playback()->time == Approx(1.0F));
}

TEST_CASE_METHOD(Game, "Events outlast a play that answers them, though their model has been let go") {
    test::add_model(files, test::quad_model("statue"));
    Instance statue{must(library->find("statue"))};
    must(statue.as<odyssey::Controls>()->set_add_in(must(library->find("base"))));
    must(statue.play("bend", {.loop = false, .overlay = true}));
    test::add_model(files, test::model_of("next", {}, {test::slide_clip("wave", "next", {1, 0, 0})}));
    must(statue.as<odyssey::Controls>()->set_add_in(must(library->find("next"))));

    statue.update(5.0F);
    const std::span<const Event> events = statue.events();
    const std::size_t resident = library->arena()->bytes_in_use();
    must(statue.play("wave"));
    CHECK(library->arena()->bytes_in_use() == resident);
    CHECK(events.back().clip == "bend");
}

TEST_CASE_METHOD(Game, "Emitters that name one damaged chunk model read it once") {
    files["base.mdl"].resize(500);
    const auto opens_for = [&](int emitters) {
        odyssey::ModelDesc model = test::model_of("burst");
        for (int index = 0; index < emitters; ++index) {
            model.nodes.push_back(test::node_of(odyssey::NodeType::emitter, "emitter" + std::to_string(index)));
            model.nodes.back().emitter.chunk_model = "base";
        }
        test::add_model(files, model);
        library->forget_all();
        const int before = files.opens();
        const Instance instance{must(library->find("burst"))};
        return files.opens() - before;
    };
    CHECK(opens_for(20) == opens_for(1));
}

TEST_CASE("A camera frames a box, and culls what is out of view") {
    const Bounds box{{-1, -1, 0}, {1, 1, 2}};
    Camera camera;
    camera.frame(box, {0, 1, 0});
    const glm::vec4 top = camera.projection() * camera.view() * glm::vec4{0, 0, 2, 1};
    CHECK(top.x == Approx(0).margin(1e-5));
    CHECK(top.y / top.w > 0.3F);
    CHECK(top.y / top.w < 1.0F);
    CHECK(camera.sees(box));
    CHECK_FALSE(camera.sees(Transform{{0, 50, 0}} * box));
    CHECK_FALSE(camera.sees(Transform{{50, 0, 0}} * box));
}

TEST_CASE("A draw list sorts by pass, and translucent items from far to near") {
    DrawList list;
    list.items = {{.pass = Pass::flares}, {.pass = Pass::translucent, .distance = 1},
                  {.distance = 1},        {.pass = Pass::translucent, .distance = 9},
                  {.distance = 9},        {.pass = Pass::rooms}};
    std::vector<std::uint32_t> order;
    list.sort_into(order);
    CHECK(order == std::vector<std::uint32_t>{5, 2, 4, 3, 1, 0});
}
