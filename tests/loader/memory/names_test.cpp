#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/result.hpp>

#include "support/catch.hpp"

using namespace mdlrt;

TEST_CASE("A name has one spelling, and cannot climb out of its root") {
    CHECK(normalise_name("/Models\\\\Props/./old/../Cake.MDL") == "models/props/cake.mdl");
    CHECK(normalise_name("a/../b") == "b");
    CHECK(normalise_name("./a//bb/ccc/../../.d/") == "a/.d");
    CHECK(normalise_name("a/..") == "");
    CHECK_FALSE(normalise_name("a/../../b"));
}

TEST_CASE("Text from a file cannot steer a terminal") {
    CHECK(printable("modèle 模型") == "modèle 模型");
    CHECK(printable("a\x1b[2J\n\x7f") == "a\\x1b[2J\\x0a\\x7f");
    for (const int last : {0x8E, 0x8F, 0xA8, 0xAA, 0xAE})  // U+200E to U+202E
        CHECK(printable(std::string{"\xE2\x80"} + static_cast<char>(last)).starts_with("\\xe2\\x80\\x"));
    CHECK(printable("\xD8\x9C") == "\\xd8\\x9c");
    CHECK(printable("\xC2\x9B") == "\\xc2\\x9b");
    CHECK(printable("\xFF\xE0\x80\x80\xED\xA0\x80\xE2") == "\\xff\\xe0\\x80\\x80\\xed\\xa0\\x80\\xe2");
}

TEST_CASE("An error reads as file, place and cause") {
    CHECK(to_string(Error{ErrorCode::overlap, "a.mdl", "why", "node.children", 0x1A38}) ==
          "a.mdl: node.children at 0x1a38: why");
    CHECK(to_string(Error{ErrorCode::syntax, "a.mdl", "wh\ay", {}, {}, 3, 7}) == "a.mdl:3:7: wh\\x07y");
    CHECK(to_string(Warning{"rule", "a.mdl", "why", "head"}) == "a.mdl: head: why");
}
