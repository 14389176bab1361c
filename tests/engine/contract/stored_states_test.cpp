// States that were saved by a release, which every later one must open whole. Never change the stored bytes: a new
// version of the format adds a file of its own, which `test_engine "[.print]"` prints.
#include "support/catch.hpp"
#include "support/character.hpp"
#include "support/director.hpp"

#include <fmt/format.h>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

/// Of `caught_in_action`, in hexadecimal, by version and then by format.
constexpr std::string_view stored_states[][2] = {
#include "stored_states_1.inc"
};

Bytes from_hexadecimal(std::string_view digits) {
    Bytes bytes;
    for (; !digits.empty(); digits.remove_prefix(2))
        bytes.push_back(static_cast<std::byte>(std::stoi(std::string{digits.substr(0, 2)}, nullptr, 16)));
    return bytes;
}

}  // namespace

TEST_CASE("A state that any release saved is restored whole") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    const std::size_t version = GENERATE(range(std::size_t{0}, std::size(stored_states)));
    Character scene{format};
    Instance restored = scene.fully_dressed(), replayed = caught_in_action(scene);
    must(restored.restore(from_hexadecimal(stored_states[version][static_cast<int>(format)])));
    CHECK(restored.transform().position == Near{{3, 2, 0}});
    CHECK(restored.clock() == Approx(0.56));
    CHECK(restored.playback()->clip == "walk");
    CHECK(restored.layer(5)->cycle == Approx(0.16));

    // Fades, the queue, springs, particles and the attachments all show in what is drawn from here on.
    for (int frame = 0; frame < 70; ++frame) {
        for (Instance* const instance : {&restored, &replayed})
            instance->update(tick, {.trace = hit_slope});
        REQUIRE(events_of(restored) == events_of(replayed));
        const Camera camera{.position = {0, 0, 5}};
        const DrawList found = drawn(restored, camera), expected = drawn(replayed, camera);
        REQUIRE(found.items.size() == expected.items.size());
        REQUIRE(found.items[0].material.colour == expected.items[0].material.colour);
        for (std::size_t item = 0; item < found.items.size(); ++item)
            REQUIRE(vertices_of(found, item).back().position ==
                    Near{vertices_of(expected, item).back().position, 0.01F});
    }
    CHECK(restored.playback()->clip == "crouch");
}

TEST_CASE("The states of the present version", "[.print]") {
    constexpr std::size_t bytes_in_line = 56;
    fmt::print("{{\n");
    for (const Format format : {Format::odyssey, Format::source}) {
        Character scene{format};
        Bytes bytes;
        caught_in_action(scene).save(bytes);
        fmt::print("    // {}", to_string(format));
        for (std::size_t at = 0; at < bytes.size(); ++at)
            fmt::print("{}{:02x}",
                       at == 0                   ? "\n    \""
                       : at % bytes_in_line == 0 ? "\"\n    \""
                                                 : "",
                       static_cast<int>(bytes[at]));
        fmt::print("\",\n");
    }
    fmt::print("}},\n");
}
