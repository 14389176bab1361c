#include "support/catch.hpp"
#include "support/collision.hpp"
#include "support/files.hpp"
#include "support/results.hpp"

#include <mdlrt/loader/fields.hpp>
#include <mdlrt/loader/odyssey/walkmesh.hpp>

namespace mdlrt::test {
namespace {

using odyssey::Walkmesh;
using odyssey::WalkmeshBox;

struct WalkmeshFile {
    /// Where the header keeps each table's offset. Its count is the word before, or the faces'.
    enum Slot { vertices = 76, corners = 84, tree = 104, neighbours = 116, open_edges = 124, perimeters = 132 };

    Arena arena = must(Arena::create());
    Bytes bytes = convert::write_walkmesh(small_room());
    WarningLog log;

    U32& word(std::size_t offset) { return *reinterpret_cast<U32*>(&bytes.at(offset)); }
    U32& box_word(std::size_t box, std::size_t field) { return word(word(tree) + box * sizeof(WalkmeshBox) + field); }
    Result<Walkmesh> load() { return Walkmesh::load(arena, MemoryResource{"a.wok", bytes}, log.options()); }
};

template <class T>
std::vector<T> listed(std::span<const T> entries) {
    return {entries.begin(), entries.end()};
}

}  // namespace

TEST_CASE_METHOD(WalkmeshFile, "A room's walkmesh has its faces, neighbours and outline", "[walkmesh]") {
    const Walkmesh mesh = must(load());
    CHECK(log.warnings.empty());
    CHECK(mesh.is_room());
    CHECK(listed(mesh.vertices()) == small_room().vertices);
    CHECK(listed(mesh.surfaces()) == std::vector<std::uint32_t>{stone, stone, grass, grass, no_walk, no_walk});
    CHECK(listed(mesh.corners().first(6)) == std::vector<std::uint32_t>{0, 1, 4, 0, 4, 3});
    CHECK(mesh.walkable_faces() == 4);
    CHECK(listed(mesh.neighbours()) == std::vector<std::int32_t>{-1, 11, 3, 2, -1, -1, -1, -1, 9, 8, -1, 1});
    std::vector<std::pair<int, int>> outline;
    for (const odyssey::OpenEdge& open : mesh.open_edges())
        outline.emplace_back(open.edge, open.room);
    CHECK(outline == std::vector<std::pair<int, int>>{{0, -1}, {6, -1}, {7, -1}, {10, -1}, {4, -1}, {5, 7}});
    CHECK(listed(mesh.perimeters()) == std::vector<std::uint32_t>{6});
    REQUIRE(mesh.tree().size() == 11);
    CHECK(mesh.tree()[0].max == glm::vec3{4, 2, 3});
}

TEST_CASE_METHOD(WalkmeshFile, "A placeable's walkmesh has use points and may be empty", "[walkmesh]") {
    bytes = convert::write_walkmesh({.is_room = false, .position = {1, 2, 3}, .use_points = {{{0, -1, 0}, {0, 2, 0}}}});
    word(vertices) = 0xFFFFFFFF;  // The offset of nothing means nothing.
    const Walkmesh mesh = must(load());
    CHECK(!mesh.is_room());
    CHECK(mesh.position() == glm::vec3{1, 2, 3});
    CHECK(mesh.use_points()[1] == glm::vec3{0, 2, 0});
    CHECK(mesh.vertices().empty());
    CHECK(mesh.tree().empty());
}

TEST_CASE_METHOD(WalkmeshFile, "A walkmesh's table at an odd offset is aligned once loaded", "[walkmesh]") {
    const auto first = bytes.begin() + word(vertices);
    const Bytes table{first, first + 8 * sizeof(glm::vec3)};
    word(vertices) = static_cast<std::uint32_t>(bytes.size() + 1);
    bytes.emplace_back();
    bytes.insert(bytes.end(), table.begin(), table.end());
    const Walkmesh mesh = must(load());
    CHECK(reinterpret_cast<std::uintptr_t>(mesh.vertices().data()) % alignof(glm::vec3) == 0);
    CHECK(listed(mesh.vertices()) == small_room().vertices);
}

TEST_CASE_METHOD(WalkmeshFile, "A damaged walkmesh is refused by field and offset", "[walkmesh]") {
    const auto refused = [&](std::size_t offset, std::uint32_t value, ErrorCode code, const char* field) {
        CAPTURE(field);
        const std::uint32_t before = word(offset);
        word(offset) = value;
        const Error error = refusal(load());
        word(offset) = before;
        CHECK(error.code == code);
        CHECK(error.field == field);
        CHECK(error.offset == offset);
        CHECK(error.file == "a.wok");
        CHECK(arena.bytes_in_use() == 0);
    };
    constexpr std::uint32_t not_a_number = 0x7FC00000;
    refused(0, 0, ErrorCode::unsupported, "header.signature");
    refused(60, not_a_number, ErrorCode::malformed, "header.position");
    refused(vertices, 0xFFFFFFF0, ErrorCode::out_of_bounds, "vertices");
    refused(neighbours - 4, 7, ErrorCode::bad_index, "header.neighbours");
    refused(word(vertices) + 12, not_a_number, ErrorCode::malformed, "vertices");
    refused(word(corners) + 4, 8, ErrorCode::bad_index, "corners");
    refused(word(neighbours), 18, ErrorCode::bad_index, "neighbours");
    refused(word(open_edges), 18, ErrorCode::bad_index, "open_edges");
    refused(word(perimeters), 7, ErrorCode::bad_index, "perimeters");

    while (!bytes.empty()) {
        bytes.pop_back();
        REQUIRE(!load());
    }
}

TEST_CASE_METHOD(WalkmeshFile, "A walkmesh loads without a tree that is damaged", "[walkmesh]") {
    LoadOptions options = log.options();
    SECTION("children that are shared") {
        box_word(0, offsetof(WalkmeshBox, right)) = box_word(0, offsetof(WalkmeshBox, left));
    }
    SECTION("a cycle") {
        box_word(1, offsetof(WalkmeshBox, left)) = 0;
    }
    SECTION("a child that does not exist") {
        box_word(1, offsetof(WalkmeshBox, right)) = 11;
    }
    SECTION("a face that does not exist") {
        box_word(10, offsetof(WalkmeshBox, face)) = 6;
    }
    SECTION("too many levels") {
        options.limits.tree_depth = 3;
    }
    const Walkmesh mesh = must(Walkmesh::load(arena, MemoryResource{"a.wok", bytes}, options));
    CHECK(log.has("walkmesh-tree"));
    CHECK(mesh.tree().empty());
    CHECK(mesh.surfaces().size() == 6);
}

}  // namespace mdlrt::test
