#include "support/results.hpp"

#include <mdlrt/loader/arena.hpp>
#include <mdlrt/loader/fields.hpp>

#include "support/catch.hpp"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define POISONED
#endif
#endif

using namespace mdlrt;
using test::must;

namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

std::uint64_t address_of(const Block& block) {
    return reinterpret_cast<std::uintptr_t>(block.data());
}

}  // namespace

TEST_CASE("A slot holds an address in either placement") {
    const Placement wanted = GENERATE(Placement::low, Placement::windowed);
    const Arena arena = must(Arena::create({16 * mebibyte, wanted}));
    const Block slots = must(arena.allocate(16));
    const Block target = must(arena.allocate(16));

    auto& slot = *reinterpret_cast<Ptr32<std::byte>*>(slots.data() + 1);
    slot.set(target.data());
    CHECK(slot.get() == target.data());
    CHECK((slot.word == address_of(target)) == (arena.placement() == Placement::low));
    CHECK(arena.placement() == (sizeof(void*) == 8 ? wanted : Placement::low));
    CHECK(address_of(slots) % (std::uint64_t{1} << 32) != 0);
    slot.set(nullptr);
    CHECK(slot.get() == nullptr);
}

TEST_CASE("Arenas fall back to a window once the low ranges are taken") {
    if (sizeof(void*) == 4) return;
    std::vector<Arena> arenas;
    arenas.reserve(5);
    for (int count = 0; count < 5; ++count)
        arenas.push_back(must(Arena::create()));
    CHECK(arenas.back().placement() == Placement::windowed);
}

TEST_CASE("A full arena refuses, and works again once freed blocks merge") {
    const Arena arena = must(Arena::create({4 * mebibyte}));
    std::vector<Block> blocks;
    blocks.reserve(3);
    for (int count = 0; count < 3; ++count)
        blocks.push_back(must(arena.allocate(mebibyte)));

    const Error full = test::refusal(arena.allocate(2 * mebibyte));
    CHECK(full.code == ErrorCode::out_of_memory);
    CHECK_THAT(full.message, Catch::Contains("arena is full"));
    CHECK_FALSE(arena.allocate(SIZE_MAX));

    blocks[0] = {};
    blocks[2] = {};
    blocks[1] = {};
    CHECK(arena.bytes_in_use() == 0);
    CHECK(arena.allocate(4 * mebibyte - 1024));
}

TEST_CASE("A block outlives its arena's handle, and trimming spares it") {
    Block kept;
    {
        const Arena arena = must(Arena::create({8 * mebibyte}));
        Block freed = must(arena.allocate(mebibyte + 100));
        kept = must(arena.allocate(mebibyte));
        std::fill_n(kept.data(), kept.size(), std::byte{7});
        freed = {};
        arena.trim();
    }
    CHECK(std::count(kept.data(), kept.data() + kept.size(), std::byte{7}) == std::ptrdiff_t{mebibyte});
}

TEST_CASE("An impossible capacity is refused") {
    CHECK(test::refusal(Arena::create({0})).code == ErrorCode::invalid_argument);
    CHECK(test::refusal(Arena::create({SIZE_MAX})).code == ErrorCode::invalid_argument);
}

#ifdef POISONED
TEST_CASE("The bytes after a block, and a freed block, are poisoned") {
    const Arena arena = must(Arena::create({mebibyte}));
    Block first = must(arena.allocate(64));
    const Block second = must(arena.allocate(13));
    const std::byte* const stale = first.data();
    CHECK(__asan_address_is_poisoned(stale + 63) == 0);
    CHECK(__asan_address_is_poisoned(stale + 64) == 1);
    CHECK(__asan_address_is_poisoned(second.data() + 13) == 1);

    first = {};
    const Block third = must(arena.allocate(64));
    CHECK(__asan_address_is_poisoned(stale) == 1);
}
#endif
