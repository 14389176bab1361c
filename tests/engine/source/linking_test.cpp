// Included models, .ani blocks, and what binding refuses.
#include "support/catch.hpp"
#include "support/source_clips.hpp"

#include <utility>

using namespace mdlrt;
using namespace mdlrt::test;
using namespace mdlrt::source;

namespace {

SourceModel including(std::string name, std::vector<std::string> includes) {
    SourceModel model = arm(std::move(name));
    model.includes = std::move(includes);
    return model;
}

template <class Record>
Record& edit(Bytes& file, std::size_t offset) {
    return *reinterpret_cast<Record*>(file.data() + offset);
}

Animation& first_animation(Bytes& mdl) {
    return edit<Animation>(mdl, edit<Header>(mdl, 0).animations.offset);
}

}  // namespace

TEST_CASE("Includes merge depth first, and the first sequence of a name wins") {
    SourceModel outer = including("outer.mdl", {"Models\\Inner.MDL"}), inner = arm("inner.mdl"), last = arm("last.mdl");
    add_clip(outer, still("a", {1, 0, 0}));
    add_clip(inner, still("A", {2, 0, 0}));
    add_clip(inner, still("b", {3, 0, 0}));
    add_clip(last, still("b", {4, 0, 0}));
    add_clip(last, still("c", {5, 0, 0}));
    const Scene scene{{including("top.mdl", {"models/outer.mdl", "models/last.mdl"}), outer, inner, last}};

    const ModelRef model = scene.model();
    CHECK(model->chain() == std::vector<std::string_view>{"models/top", "models/outer", "models/inner", "models/last"});
    REQUIRE(model->clips().size() == 3);
    CHECK(model->clips()[1].owner == "models/inner");
    CHECK(scene.pose("a")[0].position == roughly(1, 0, 0));
    CHECK(scene.pose("B")[0].position == roughly(3, 0, 0));
    CHECK(scene.pose("c")[0].position == roughly(5, 0, 0));
}

TEST_CASE("An include fills a forward declaration, which keeps its number") {
    SourceModel top = including("top.mdl", {"models/clips.mdl"}), clips = arm("clips.mdl");
    top.sequences = {{"unfilled", {}, clip_flag::forward_declaration}, {"wave", {}, clip_flag::forward_declaration}};
    add_clip(top, still("idle", {0, 0, 0})).layers = {{1}};
    add_clip(clips, still("other", {1, 0, 0}));
    add_clip(clips, still("wave", {7, 0, 0}));
    const Scene scene{{top, clips}};

    CHECK(scene.model()->find_clip("wave") == 1U);
    CHECK(scene.pose("idle")[0].position == roughly(7, 0, 0));
    CHECK(scene.log.warnings.empty());
    CHECK(scene.pose("unfilled")[2].position == roughly(20, 0, 0));
    CHECK(scene.log.has("empty-sequence"));
}

TEST_CASE("Included bones, animations, parameters and attachments match by name") {
    SourceModel top = including("top.mdl", {"models/clips.mdl"});
    top.parameters = {{"other"}, {"lean", -1, 1}};
    top.animations = {still("shared", {0, 0, 9})};
    SourceModel clips{.name = "clips.mdl", .bones = {{"tail"}, {"ROOT"}, {"Hand", 1, {0, 3, 0}}}};
    clips.parameters = {{"Lean", 0, 4}};
    clips.attachments = {{"lost", 0}, {"grip", 2}};
    clips.animations = {still("shared", {0, 0, 1}, 0, 1), still("own", {0, 0, 5}, 0, 1)};
    clips.sequences = {{.name = "lean", .animations = {0, 1}, .across = {2, 0, 0, 4}}};
    const Scene scene{{top, clips}};

    const ModelRef loaded = scene.model();
    const auto& model = *loaded->as<source::Model>();
    REQUIRE(model.parameters().size() == 2);
    CHECK(model.parameters()[1].start == -1);
    CHECK(model.parameters()[1].end == 4);
    REQUIRE(model.attachments().size() == 1);
    CHECK(model.attachments()[0].bone == 2);
    CHECK(model.image().header().pose_parameters()[1].end == 1.0F);

    // The first corner plays the top file's animation. The elbow, which the include lacks, keeps the model's rest
    // position, and the hand takes the include's.
    const auto pose = scene.pose("lean", 0, {{"lean", 1}});
    CHECK(pose[0].position == roughly(0, 0, 8));
    CHECK(pose[2].position == roughly(10, 3, 8));
}

TEST_CASE("Two models share one copy of an include") {
    SourceModel clips = arm("clips.mdl");
    add_clip(clips, still("a", {1, 0, 0}));
    const Scene scene{{including("one.mdl", {"models/clips.mdl"}), including("two.mdl", {"models/clips.mdl"}), clips}};
    {
        const ModelRef one = scene.model(), two = must(scene.library.find("models/two"));
        CHECK(one->as<source::Model>()->sequence(0) == two->as<source::Model>()->sequence(0));
    }
    CHECK(scene.library.arena()->bytes_in_use() == 0);
}

TEST_CASE("A cycle of includes is cut, and a missing one is skipped") {
    SourceModel other = including("other.mdl", {"models/top.mdl", "models/absent.mdl"});
    add_clip(other, still("a", {1, 0, 0}));
    const Scene scene{{including("top.mdl", {"models/other.mdl"}), other}};
    const ModelRef model = scene.model();
    CHECK(model->chain().size() == 2);
    CHECK(scene.log.has("include-cycle"));
    CHECK(scene.log.has("missing-include"));
    CHECK(model->dependencies().back().name == "models/absent.mdl");
    CHECK(model->dependencies().back().origin.empty());
}

TEST_CASE("Includes past the depth limit are refused") {
    std::vector<SourceModel> models;
    for (int level = 0; level < 35; ++level)
        models.push_back(including(std::to_string(level) + ".mdl", {"models/" + std::to_string(level + 1) + ".mdl"}));
    const Scene scene{models};
    CHECK(refusal(scene.library.find("models/0")).code == ErrorCode::limit_exceeded);
    CHECK(scene.library.find("models/3"));
}

TEST_CASE("A clip whose .ani is missing names the file, and plays once it is there") {
    SourceModel model = arm();
    add_clip(model, still("near", {1, 0, 0}));
    add_clip(model, slide("far", {10, 0, 0}));
    model.animations[1].block = 1;
    Scene scene{model};
    const Bytes ani = scene.files["models/fixture.ani"];
    scene.files.remove("models/fixture.ani");

    Instance instance = scene.instance("near");
    const Error error = refusal(instance.play("far"));
    CHECK(error.code == ErrorCode::not_found);
    CHECK_THAT(to_string(error), Catch::Contains("fixture.ani"));
    CHECK(instance.playback()->clip == "near");

    scene.files.add("models/fixture.ani", ani);
    must(instance.play("far", {.transition = false}));
    const int opens = scene.files.opens();
    instance.update(0.5F);
    CHECK(instance.pose()[0].position == roughly(5, 0, 0));
    CHECK(scene.files.opens() == opens);
}

TEST_CASE("A clip plays without an autolayer whose .ani is missing") {
    SourceModel model = arm();
    add_clip(model, still("base", {1, 0, 0})).layers = {{1}, {2}};
    add_clip(model, slide("far", {10, 0, 0}), clip_flag::delta);
    add_clip(model, still("near", {0, 0, 2}), clip_flag::delta);
    model.animations[1].block = 1;
    Scene scene{model};
    scene.files.remove("models/fixture.ani");

    CHECK(scene.pose("base", 0.5F)[0].position == roughly(1, 0, 2));
    CHECK(scene.log.has("missing-ani"));
    CHECK(refusal(scene.model()->bind("far")).code == ErrorCode::not_found);
}

TEST_CASE("Binding refuses packed data that leaves the file") {
    SourceModel model = arm();
    add_clip(model, slide("walk", {10, 0, 0}));
    Scene scene{model};
    Bytes& mdl = scene.files["models/fixture.mdl"];
    Animation& animation = first_animation(mdl);
    const std::size_t chain = edit<Header>(mdl, 0).animations.offset + animation.data.offset;
    ErrorCode expected = ErrorCode::out_of_bounds;

    SECTION("the data") {
        animation.data.offset = 1 << 20;
    }
    SECTION("the next bone") {
        edit<BoneTracks>(mdl, chain).next = 32000;
    }
    SECTION("a track") {
        edit<I16>(mdl, chain + sizeof(BoneTracks)) = 32000;
    }
    SECTION("bones out of order") {
        edit<BoneTracks>(mdl, chain).next = 4;
        edit<BoneTracks>(mdl, chain + 4).bone = 0;
        edit<BoneTracks>(mdl, chain).flags = 0;
        expected = ErrorCode::malformed;
    }
    SECTION("a block that the file lacks") {
        animation.data.block = 3;
        expected = ErrorCode::bad_index;
    }
    CHECK(refusal(scene.model()->bind("walk")).code == expected);
    const auto findings = scene.library.check(must(ModelFiles::find(scene.files, scene.under_test)));
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].rule == "bad-sequence");
}

TEST_CASE("Autolayers that loop or multiply are refused") {
    SourceModel model = arm();
    for (int level = 0; level < 10; ++level)
        add_clip(model, still("tree" + std::to_string(level), {})).layers.assign(level < 9 ? 2 : 0, {level + 1});
    add_clip(model, still("loop", {})).layers = {{10}};
    const Scene scene{model};
    CHECK(refusal(scene.model()->bind("tree0")).code == ErrorCode::limit_exceeded);
    CHECK(scene.model()->bind("tree2"));
    CHECK(refusal(scene.model()->bind("loop")).code == ErrorCode::cycle);
}

TEST_CASE("Autolayers may not multiply the work of a long animation") {
    SourceModel model = arm();
    add_clip(model, slide("long", {10, 0, 0}, 30000));
    model.animations[0].section_frames = 1;
    add_clip(model, still("twice", {})).layers.assign(2, {0});
    add_clip(model, still("often", {})).layers.assign(250, {0});
    const Scene scene{model};
    CHECK(scene.model()->bind("twice"));
    CHECK_THAT(refusal(scene.model()->bind("often")).message, Catch::Contains("work limit"));
}

TEST_CASE("Unknown sequences and parameters are errors") {
    const Scene scene{arm()};
    const ModelRef model = scene.model();
    CHECK(refusal(model->bind("walk")).code == ErrorCode::not_found);
    CHECK(refusal(model->as<source::Model>()->bind("", Settings{{"lean", 1}})).code == ErrorCode::not_found);
    std::vector<Transform> too_short(2);
    CHECK_FALSE(must(model->bind(""))->sample(0, too_short));
}

TEST_CASE("Whatever byte is damaged, a model is refused or poses finitely") {
    Scene scene{every_source_record()};
    Bytes& mdl = scene.files["models/fixture.mdl"];
    int played = 0;
    for (std::size_t at = 0; at < mdl.size(); at += 3) {
        const std::byte kept = std::exchange(mdl[at], at % 2 == 0 ? std::byte{0xFF} : std::byte{0x7F});
        if (const Result<ModelRef> model = scene.library.find(scene.under_test)) {
            Instance instance{*model};
            for (const ClipInfo& clip : (*model)->clips())
                played += instance.play(clip.name).has_value(), instance.update(0.05F);
            for (const Transform& bone : instance.pose()) {
                if (!std::isfinite(bone.position.x + bone.orientation.w)) FAIL("byte " << at);
            }
        }
        mdl[at] = kept;
    }
    CHECK(played > 1000);
}
