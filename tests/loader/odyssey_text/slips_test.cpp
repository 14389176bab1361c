#include "texts.hpp"

#include "support/catch.hpp"

#include <fmt/format.h>

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;

TEST_CASE("A slip that the game's compiler passes over is one warning, with its line") {
    const auto skin = [](const std::string& last) {
        return text_of(node("skin a", fold(1, 1) + "weights 4\nm 1\nm 0.5 a 0.49\nm 1\n" + last + "\n"));
    };
    const std::string pair = node("dummy a") + node("dummy b") + node("dummy A", "", "b");
    const auto [text, rule, start] = GENERATE_COPY(table<std::string, std::string, std::string>({
        {skin("m 0.4"), "weight-sum", "line 20: "},
        {skin("m 0"), "weight-sum", "line 20: "},
        {skin("m 1.5 a -0.5"), "weight-sum", "line 20: "},
        {text_of(node("dummy a", "scalekey\n0 1\n0.8 1\n0.4 1\n1 1\nendlist\n")), "key-order", "line 11: "},
        {text_of(node("trimesh a", fold(1, 1) + "bitmap2 lm\nlightmapped 1\n")), "lightmap-uvs", "line 6: "},
        {text_of(pair + node("dummy c", "", "a")), "text-repeated-name",
         "line 12: the node on line 6 is also called 'a', so the parent on line 16"},
        {text_of(node("trimseh a", fold(1, 1))), "text-node-kind", "line 6: "},
        {text_of(node("dummy a", fold(1, 1))), "text-node-kind", "line 8: "},
        {text_of("") + "\nnewanim late m\ndoneanim late m\n", "text-after-end", "line 9: "},
        {text_of(node("dummy Arm L")), "text-extra-words", "line 6: "},
        {text_of(node("trimesh a", "bitmap old wood\n")), "text-extra-words", "line 8: "},
        {text_of("", "event 1 snd hit\n"), "text-extra-words", "line 11: "},
        {replaced(text_of("", "\n"), "newanim clip", "newanim my clip"), "text-extra-words", "line 7: "},
        {replaced(text_of(""), "beginmodelgeom", "classification Charcter\nbeginmodelgeom"), "text-misspelt",
         "line 2: "},
        {replaced(text_of(""), "beginmodelgeom", "classification weapon\nbeginmodelgeom"), "text-misspelt",
         "line 2: 'weapon' is not"},
        {text_of(node("dummy a", "postion 1 2 3\n")), "text-misspelt", "line 8: 'postion' is not"},
        {text_of("", node("dummy a", "orientatoinkey 1\n0 0 0 1 1\n")), "text-misspelt", "line 13: "},
        {text_of(node("dummy a") + "position 1 2 3\n"), "text-misplaced", "line 9: "},
        {text_of("", "scalekey 0\n"), "text-misplaced", "line 11: "},
        {replaced(text_of(""), "donemodel", node("dummy a") + "donemodel"), "text-misplaced", "line 7: "},
    }));
    CAPTURE(text);
    WarningLog log;
    compiled(text, {.load = log.options()});
    REQUIRE(log.warnings.size() == 1);
    CHECK(log.warnings[0].rule == rule);
    CHECK_THAT(log.warnings[0].message, Catch::StartsWith(start));
}

TEST_CASE("What exporters really write is not a slip") {
    const std::string extras =
        "wirecolor 1 1 1\nspecular 0 0 0\nshininess 1\ncenter 0 0 0\ntilefade 0\ninheritcolor 0\n"
        "inv_count 98\naverage 0 0 0\nlensflares 0\ninherit_vel 0\ntexture2 NULL\nalpha 1\n";
    WarningLog log;
    compiled(text_of(node("dummy a", extras + "verts 0\n") + node("trimesh b", extras) + node("patch c"),
                     node("whatever a"), "filedependancy my scene.max\nclassification Other\n") +
                 "# The end\n\x1A",
             {.load = log.options()});
    CHECK(log.warnings.empty());
}

TEST_CASE("Past ten lines of one rule, the rest are counted") {
    std::string lines;
    for (int count = 0; count < 25; ++count)
        lines += "postion 0 0 0\n";
    WarningLog log;
    compiled(text_of(node("dummy a", lines)), {.load = log.options()});
    REQUIRE(log.warnings.size() == 11);
    CHECK_THAT(log.warnings.back().message, Catch::StartsWith("line 18: the same goes for 15 more"));
}

TEST_CASE("A controller that its node lacks is not written") {
    const auto [geometry, keys, kept] = GENERATE(table<std::string, std::string, bool>({
        {node("emitter a", "update explosion\n"), "detonatekey 1\n0\n", true},
        {node("emitter a", "update Fountain\n"), "detonate 0\n", false},
        {node("emitter a", "update Single\n"), "controller502key 1\n0 0\n", false},
        {node("emitter a"), "controller500 1\n", false},
        {node("dummy a"), "controller132key 1\n0 1\n", false},
        {node("trimesh a"), "controller132key 1\n0 1\n", true},
    }));
    const bool animated = GENERATE(false, true);
    WarningLog log;
    const Loaded model{compiled(animated ? text_of(geometry, node("dummy a", keys))
                                         : text_of(replaced(geometry, "endnode", keys + "endnode")),
                                {.load = log.options()})};
    CHECK((animated ? model.track("a") : model.node("a")).controller_keys.size() == (kept ? 1 : 0));
    CHECK(log.has("text-dropped-controller") == !kept);
}

TEST_CASE("A track's keyword cannot drive another kind's field of the same id") {
    const Loaded model{compiled(text_of(node("emitter a"), node("dummy a", "alphakey 1\n0 1\n")))};
    CHECK(model.track("a").controller_keys.empty());
}

TEST_CASE("A rotation near a half turn is packed to a near code, and an unpacked one to its own") {
    const auto packed = [](const glm::quat& rotation) {
        const Loaded model{
            written(model_of("m", {}, {{.tracks = {{"m", {orientation_keys({{0, rotation}}, true)}}}}}))};
        return std::bit_cast<std::uint32_t>(values_of(model.track("m"), 0)[0]);
    };
    const auto unpacked = [](std::uint32_t word) {
        const glm::dvec3 vector =
            glm::dvec3{word & 2047, word >> 11 & 2047, word >> 22} / glm::dvec3{1023, 1023, 511} - 1.0;
        return glm::normalize(glm::dvec4{vector, std::sqrt(std::max(0.0, 1 - glm::dot(vector, vector)))});
    };
    for (int step = 0; step < 40; ++step) {
        const auto along = static_cast<float>(step);
        const glm::quat wanted = turn(172 + along / 5, glm::normalize(glm::vec3{1 + along / 9, -2, 3 - along / 30}));
        const std::uint32_t word = packed(wanted);
        const glm::dvec4 read = unpacked(word);
        CHECK(glm::degrees(2 * glm::distance(read, glm::dvec4{wanted.x, wanted.y, wanted.z, wanted.w})) < 0.7);
        if (read.w > 0) CHECK(packed({static_cast<float>(read.w), glm::vec3{read}}) == word);
    }
}

TEST_CASE("Choosing tangents reads a texture's TXI, and none of its pixels") {
    MemoryFiles files;
    files.add("wall.tga", "too short to decode");
    files.add("wall.txi", "bumpmaptexture bumps\n");
    std::string tpc(128, '\0');
    tpc[8] = tpc[10] = tpc[12] = tpc[13] = 1;  // One grey pixel.
    files.add("floor.tpc", tpc + "xbumpmaptexture bumps\n");
    files.add("plain.tpc", tpc + "xdecal 1\n");
    files.add("plain.txi", "bumpmaptexture bumps\n");
    for (const std::string name : {"wall", "floor", "plain"}) {
        const std::string text = text_of(node("trimesh a", fmt::format("bitmap {}\n{}{}", name, fold(0, 0), uvs)));
        CHECK(parsed(text, {.files = &files}).nodes[1].mesh.tangent_basis.empty() == (name == "plain"));
    }
}
