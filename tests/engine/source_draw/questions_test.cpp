// What a Source model answers with no instance.
#include "support/catch.hpp"
#include "support/source_clips.hpp"

#include "support/allocations.hpp"

#include <limits>

using namespace mdlrt;
using namespace mdlrt::test;

TEST_CASE("A model tells a clip's duration, travel and ground speed at any pose parameters") {
    // From 10 units in a second to 40 in half of one.
    SourceModel desc = arm();
    desc.parameters = {{"unused", 0, 1}, {"pace", 0, 4}};
    desc.animations = {slide("slow", {}), slide("fast", {})};
    desc.animations[0].movements = {{.end_frame = 10, .start_speed = 10, .end_speed = 10, .position = {10, 0, 0}}};
    desc.animations[1].movements = {{.end_frame = 10, .start_speed = 40, .end_speed = 40, .position = {40, 0, 0}}};
    desc.animations[1].fps = 2 * desc.animations[0].fps;
    desc.animations[0].block = desc.animations[1].block = 1;
    desc.sequences = {
        {.name = "go", .animations = {0, 1}, .flags = source::clip_flag::looping, .across = {2, 1, 0, 4}}};
    const Scene scene{desc};
    const ModelRef handle = scene.model();
    const source::Model& model = *handle->as<source::Model>();
    const auto at_pace = [&](float pace, float from = 0, float to = 1) {
        return model.clip_motion(0, std::array{0.0F, pace}, from, to);
    };

    const int opens = scene.files.opens();
    source::ClipMotion fast;
    CHECK(allocations_in([&] { fast = at_pace(4); }) == 0);
    CHECK(scene.files.opens() == opens);
    CHECK(fast.duration == Approx(0.5));
    CHECK(fast.travel.position == roughly(40, 0, 0));
    CHECK(fast.ground_speed == Approx(80));
    CHECK(at_pace(99).ground_speed == Approx(80));
    CHECK(at_pace(0, 0.5F, 2.75F).travel.position == roughly(22.5F, 0, 0));
    CHECK(at_pace(0, 0.5F, 0.25F).travel.position == roughly(-2.5F, 0, 0));
    CHECK(at_pace(0, 0.5F, 0.25F).ground_speed == Approx(10));

    // The initial value is the middle of the range.
    CHECK(model.clip_motion(0).ground_speed == Approx(37.5));
    CHECK(model.clip_motion(0, std::array{1.0F}).duration == model.clips()[0].duration);
    CHECK(at_pace(std::numeric_limits<float>::quiet_NaN()).ground_speed == Approx(37.5));
    CHECK(model.clip_motion(1).duration == 0);
}

TEST_CASE("A model chooses an activity's sequence by a seed, or else the heaviest") {
    SourceModel desc = arm();
    for (const int weight : {1, -3, 3, 1}) {
        convert::SequenceDesc& sequence = add_clip(desc, still("idle" + std::to_string(desc.sequences.size()), {}));
        sequence.activity = "ACT_IDLE";
        sequence.activity_weight = weight;
    }
    desc.sequences[3].activity_modifiers = {"hurt"};
    const Scene scene{desc};
    const ModelRef handle = scene.model();
    const source::Model& model = *handle->as<source::Model>();
    const std::string_view hurt[] = {"tired", "HURT"};

    CHECK(model.choose_clip("act_idle") == 1U);
    CHECK(model.choose_clip("ACT_IDLE", hurt) == 3U);
    CHECK(model.choose_clip("ACT_IDLE", hurt, 7) == 3U);
    CHECK_FALSE(model.choose_clip("ACT_FLY"));
    CHECK_FALSE(model.choose_clip("ACT_FLY", {}, 7));

    std::array<int, 4> drawn{};
    for (std::uint64_t seed = 0; seed < 800; ++seed)
        ++drawn.at(model.choose_clip("ACT_IDLE", {}, seed).value());
    for (std::size_t clip = 0; clip < drawn.size(); ++clip)
        CHECK(drawn[clip] == Approx(100 * std::abs(desc.sequences[clip].activity_weight)).margin(45));
}
