#include "loaded.hpp"

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;
using Catch::Contains;

TEST_CASE("Every type of node is written so that it loads without a warning") {
    const Game game = GENERATE(Game::k1, Game::k2);
    const Loaded model{written(every_type_model("all", game))};
    CHECK(model.log.warnings.empty());
    CHECK(model.image.game() == game);
    REQUIRE(model.image.root().children.size() == 12);
    for (const auto& child : model.image.root().children)
        CHECK(model.image.name(*child) == to_string(child->type));
    CHECK(model.image.header().radius == 40);
}

TEST_CASE("A mesh gets planes, neighbours, bounds, an area and a padding row") {
    ModelDesc desc = quad_model("m");
    for (glm::vec3& position : desc.nodes[1].mesh.positions)
        position.z = 2;
    const Loaded model{written(desc)};
    const MeshNode& mesh = model.mesh("quad");
    CHECK(close(mesh.faces[0].normal, {0, 0, 1}));
    CHECK(mesh.faces[0].distance == -2);
    const auto neighbours = [&](int face) {
        return std::vector<int>(std::begin(mesh.faces[face].neighbours), std::end(mesh.faces[face].neighbours));
    };
    CHECK(neighbours(0) == std::vector{-1, -1, 1});
    CHECK(neighbours(1) == std::vector{0, -1, -1});
    CHECK(close(mesh.box_min, {0, 0, 0}));
    CHECK(close(mesh.box_max, {1, 1, 2}));
    CHECK(close(mesh.sphere_centre, {0.5f, 0.5f, 2}));
    CHECK(model.image.tail(mesh).surface_area == 1);
    REQUIRE(model.image.vertex_data().size() == 5 * 32);
    CHECK(model.image.rows(mesh).positions[4] == glm::vec3{1e7f});
}

TEST_CASE("Tangents run along v, and along u with the game's sign") {
    const Loaded model{written(every_type_model("all"))};
    const Rows rows = model.image.rows(model.mesh("trimesh"));
    CHECK(close(rows.along_v[0], {0, 1, 0}));
    CHECK(close(rows.along_u[0], {-1, 0, 0}));
}

TEST_CASE("A skin's binds take its vertices into each node's space") {
    ModelDesc desc = two_bone_model("m");
    desc.nodes[1].orientation = turn(90);
    desc.nodes[3].position = {0, 0, 3};
    const Loaded model{written(desc)};
    const SkinFields& skin = *model.image.fields<SkinFields>(model.mesh("skin"));
    CHECK(std::vector<float>(skin.bone_map.begin(), skin.bone_map.end()) == std::vector<float>{-1, 0, 1, -1});
    // "upper" lies at (-1, 0, 0), turned a quarter; the point lies at (1, 0, 3).
    CHECK(close(skin.bind_rotations[2].get() * glm::vec3{1, 0, 0} + skin.bind_translations[2].get(), {0, -2, 3}));
    CHECK(model.image.rows(model.mesh("skin")).slots[2] == glm::vec4{0, 1, -1, -1});
}

TEST_CASE("A saber's outline becomes 176 vertices") {
    const Loaded model{written(every_type_model("all"))};
    const Rows rows = model.image.rows(model.mesh("lightsaber"));
    REQUIRE(rows.positions.size() == 176);
    CHECK(close(rows.positions[7], {0.1f, 0, 1}));
    CHECK(close(rows.positions[87], {0, 0, 1}));
    CHECK(close(rows.positions[92], {-0.1f, 0, 0}));
}

TEST_CASE("Nodes take the supermodel's numbers under matching parents only") {
    const Numbering above = written(model_of("s", {{"hip"}, {"arm"}, {"leg", "hip"}})).numbering;
    const Loaded model{written(model_of("m", {{"ARM"}, {"tail"}, {"leg", "tail"}, {"hip"}}), above)};
    // "tail" takes the next fresh number, and "leg" below it keeps its place in the count from 4 + 1.
    CHECK(model.outline() == "m:0 ARM:2 tail:4 leg:8 hip:1");
    CHECK(model.image.header().geometry.node_count == 10);
}

TEST_CASE("Numbers, name order and sibling order can all differ") {
    ModelDesc desc = model_of("m", {node_of(NodeType::trimesh, "solid"), node_of(NodeType::trimesh, "glass"), {"hook"}},
                              {slide_clip("go", "glass", {1, 0, 0})});
    desc.nodes[2].mesh.transparency_hint = 1;
    desc.nodes[2].number = 40;
    desc.names = {"spare", "hook"};
    const Loaded model{written(desc)};
    CHECK(model.outline() == "m:0 hook:3 glass:40 solid:1");
    CHECK(model.node("hook").name_index == 1);
    CHECK(model.outline(*model.animation().geometry.root) == "m:0 glass:40");
}

TEST_CASE("A shared name means the first node depth first, not the first listed") {
    const Loaded model{written(model_of("m", {{"a"}, {"twin"}, {"twin", "a"}, {"child", "twin"}}))};
    CHECK(model.outline() == "m:0 a:1 twin:3 child:4 twin:2");
}

TEST_CASE("What the format cannot hold is refused, naming the node") {
    ModelDesc desc = two_bone_model("m");
    NodeDesc& skin = desc.nodes[3];
    const auto message = [&] { return refusal(write_model(desc)).message; };
    SECTION("an index") {
        skin.mesh.triangles[0].vertices[0] = 6;
        CHECK(message() == "node 'skin': a triangle uses vertex 6 of 6");
    }
    SECTION("a bone") {
        skin.mesh.skin.bones[1] = "elbow";
        CHECK_THAT(message(), Contains("'elbow' is not a node"));
    }
    SECTION("a name") {
        skin.mesh.texture.assign(32, 'x');
        CHECK_THAT(message(), Contains("the format holds 31"));
    }
    SECTION("keys") {
        desc.animations[0].tracks[0].controllers[0].values.pop_back();
        CHECK_THAT(message(), Contains("animation 'bend': node 'upper': controller 20 has 7 values for 2 times"));
    }
    SECTION("an eighteenth bone") {
        skin.mesh.skin.bones.clear();
        for (std::uint32_t bone = 0; bone < 18; ++bone) {
            desc.nodes[3].mesh.skin.bones.push_back("b" + std::to_string(bone));
            desc.nodes[3].mesh.skin.weights[bone / 4].bones[bone % 4] = bone;
            desc.nodes[3].mesh.skin.weights[bone / 4].weights[bone % 4] = 0.25f;
            desc.nodes.push_back({"b" + std::to_string(bone)});
        }
        CHECK_THAT(message(), Contains("at most 17 bones"));
    }
    SECTION("limits") {
        CHECK_THAT(refusal(write_model(desc, {}, {.file_bytes = 600})).message, Contains("file_bytes"));
        CHECK_THAT(refusal(write_model(desc, {}, {.tree_depth = 2})).message, Contains("tree_depth"));
    }
}
