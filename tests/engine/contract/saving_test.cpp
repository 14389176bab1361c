// Saving and restoring, in both formats.
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/character.hpp"
#include "support/director.hpp"

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

Bytes saved(const Instance& instance) {
    Bytes bytes;
    instance.save(bytes);
    return bytes;
}

Instance after_some_frames(Character& scene, std::uint32_t seed) {
    Instance instance = scene.fully_dressed();
    Director director{seed};
    for (int frame = 0; frame < 40; ++frame) {
        director.begin_frame(instance);
        director.end_frame(instance);
    }
    return instance;
}

}  // namespace

TEST_CASE("A restored instance goes on exactly as the saved one does, from any frame") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    Instance used = scene.fully_dressed(3);
    for (std::uint32_t seed = 1; seed <= 24; ++seed) {
        CAPTURE(seed);
        Instance original = scene.fully_dressed(seed), fresh = scene.fully_dressed(99);
        // One that has been elsewhere must be rewound as well as a fresh one is restored.
        REQUIRE(restores_exactly(original, seed % 4 < 2 ? fresh : used, seed, static_cast<int>(seed - 1) * 5, 120));
    }
}

TEST_CASE("A rewound instance can be traced at once, and has no events") {
    Character walker{GENERATE(Format::odyssey, Format::source)};
    Instance& actor = walker.actor;
    must(actor.play("walk", at_once));
    run(actor, 0.2F);
    const Bytes then = saved(actor);
    const Segment shot{{2.5F, 0.5F, 5}, {2.5F, 0.5F, -5}};
    actor.update(0.6F);
    REQUIRE_FALSE(actor.intersect(shot));
    must(actor.restore(then));
    CHECK(actor.intersect(shot));
    CHECK(actor.events().empty());
    CHECK(saved(actor) == then);
}

TEST_CASE("Saving into bytes that have the room allocates nothing") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    const Instance instance = after_some_frames(scene, 5);
    Bytes bytes = saved(instance);
    CHECK(allocations_in([&] { instance.save(bytes); }) == 0);
}

TEST_CASE("Bytes that cannot be restored get a clear error, and change nothing") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    Character scene{format};
    Bytes bytes = saved(after_some_frames(scene, 1));
    Instance instance = after_some_frames(scene, 2);
    const Bytes before = saved(instance);

    SECTION("any that is damaged, or cut short anywhere") {
        for (std::size_t at = 0; at < bytes.size(); at += 1 + at / 16) {
            Bytes damaged = bytes;
            damaged[at] ^= std::byte{0x10};
            REQUIRE_FALSE(instance.restore(damaged));
            REQUIRE_FALSE(instance.restore(std::span{bytes}.first(at)));
        }
        CHECK(refusal(instance.restore(bytes_of("something else altogether"))).code == ErrorCode::unsupported);
    }
    SECTION("of a later version") {
        bytes[4] = std::byte{200};
        reseal(bytes);
        CHECK_THAT(refusal(instance.restore(bytes)).message, Catch::Matchers::Matches(".*version 200.*"));
    }
    SECTION("of another model, of the other format, or with other attachments") {
        Character other{format == Format::odyssey ? Format::source : Format::odyssey};
        Instance undressed = scene.fully_dressed();
        REQUIRE(undressed.detach(undressed.attached(format == Format::odyssey ? "headhook" : "hand")));
        for (const Instance* const stranger : {&scene.actor, &other.actor, &undressed})
            CHECK(refusal(instance.restore(saved(*stranger))).code == ErrorCode::mismatch);
    }
    SECTION("with a true checksum over too few or too many values") {
        for (const std::size_t size : {bytes.size() / 3, bytes.size() - 9, bytes.size() + 1}) {
            Bytes forged = bytes;
            forged.resize(size);
            reseal(forged);
            CHECK_THAT(refusal(instance.restore(forged)).message,
                       Catch::Matchers::StartsWith("the saved state is damaged"));
        }
    }
    CHECK(saved(instance) == before);
}
