#include "support/results.hpp"
#include "support/texture_files.hpp"

#include <mdlrt/loader/odyssey/area.hpp>
#include <mdlrt/loader/odyssey/lip.hpp>

#include "support/catch.hpp"

#include <bit>

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;

namespace {

Result<AreaLayout> layout_of(std::string_view text, const LoadOptions& options = {}) {
    return load_lyt(MemoryResource{"a.lyt", bytes_of(text)}, options);
}

Bytes float_bytes(float value) {
    return little_endian(std::bit_cast<std::uint32_t>(value), 4);
}

}  // namespace

TEST_CASE("A layout reads the same with any line ends, mark or letter case") {
    const std::string end = GENERATE("\n", "\r\n", "\r", " \n\n");
    std::string text = "\xEF\xBB\xBF";
    for (const char* line : {"#MAXLAYOUT ASCII", "filedependancy a.max", "BeginLayout", "  RoomCount 2",
                             "\tHall_A 1 -2.5 1e-003", "**** 0 0 0", "trackcount 1", "track 4 5 6", "obstaclecount 0",
                             "doorhookcount 1", "Hall_A Door_01 0 7 8 9 0.6 0 0 0.8", "donelayout", "anything"})
        text += line + end;
    WarningLog log;
    const AreaLayout layout = must(layout_of(text, log.options()));
    REQUIRE((layout.rooms.size() == 2 && layout.tracks.size() == 1 && layout.door_hooks.size() == 1));
    CHECK((layout.rooms[0].model == "hall_a" && layout.rooms[1].model.empty()));
    CHECK(layout.rooms[0].position == glm::vec3{1, -2.5F, 0.001F});
    CHECK((layout.door_hooks[0].name == "door_01" && layout.door_hooks[0].position.x == 7 &&
           layout.door_hooks[0].orientation.w == 0.6F));
    CHECK(log.warnings.empty());
}

TEST_CASE("A layout's wrong count or bad door is a warning, and a bad room an error that says where") {
    WarningLog log;
    const std::string_view text = "beginlayout\nroomcount 1\na 0 0 0\nb 0 0 0\ndoorhookcount 1\na door\ndonelayout";
    CHECK(must(layout_of(text, log.options())).rooms.size() == 2);
    CHECK((log.has("layout-count") && log.has("layout-row")));

    const Error comma = refusal(layout_of("beginlayout\r\nroomcount 1\r\n  a 0 1,5 0\r\ndonelayout"));
    CHECK((comma.code == ErrorCode::syntax && comma.file == "a.lyt" && comma.line == 3 && comma.column == 7));
    CHECK(refusal(layout_of("beginlayout\nroomcount 1\na 0 nan 0")).code == ErrorCode::syntax);
    CHECK(refusal(layout_of("beginlayout\nroomcount 2000000000\na 0 0 0")).code == ErrorCode::truncated);
    CHECK_THAT(refusal(layout_of("")).message, Catch::Contains("beginlayout"));
}

TEST_CASE("In a visibility list any line with a number is a heading") {
    const AreaVisibility visibility = must(load_vis(MemoryResource{"a.vis", bytes_of("A 5\n  B\n  C\nB 0\n  a\n")}));
    REQUIRE(visibility.rooms.size() == 2);
    CHECK(visibility.rooms[0].sees == std::vector<std::string>{"b", "c"});
    CHECK((visibility.rooms[1].name == "b" && visibility.rooms[1].sees.size() == 1));
    CHECK(refusal(load_vis(MemoryResource{"a.vis", bytes_of("\nA\n")})).line == 2);
}

TEST_CASE("A lip track comes back in order, without its impossible keys") {
    const auto key = [](float time, int shape) { return joined({float_bytes(time), bytes_from({shape})}); };
    Bytes file = joined(
        {bytes_of("LIP V1.0"), float_bytes(2), little_endian(4, 4), key(1, 15), key(0, 3), key(1.5F, 16), key(-1, 0)});
    WarningLog log;
    const LipTrack track = must(load_lip(MemoryResource{"a.lip", file}, log.options()));
    REQUIRE(track.keys.size() == 2);
    CHECK((track.length == 2 && track.keys[0].shape == 3 && track.keys[1].time == 1 && log.has("lip-key")));
    file.pop_back();
    CHECK(refusal(load_lip(MemoryResource{"a.lip", file})).field == "header.key_count");
    CHECK(refusal(load_lip(MemoryResource{"a.lip", {}})).code == ErrorCode::unsupported);
}
