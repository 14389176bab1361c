// What is drawn where, and in which order: first from lists made by hand, then from models.
#include "support/odyssey_fixtures.hpp"
#include "support/pixels/picture.hpp"
#include "support/results.hpp"

#include <mdlrt/engine/library.hpp>
#include <mdlrt/engine/odyssey/model.hpp>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

Matrix34 shift(float x, float y, float z = 0.0F) {
    return to_matrix({.position = {x, y, z}});
}

odyssey::ModelDesc coloured_quad(std::string name, const glm::vec3& colour, float width = 1.0F) {
    odyssey::ModelDesc model = quad_model(std::move(name));
    model.nodes[1].mesh.diffuse = colour;
    for (glm::vec3& position : model.nodes[1].mesh.positions)
        position.x *= width;
    return model;
}

struct ModelPicture : Picture {
    MemoryFiles files;
    Library library{files};

    Instance make(const odyssey::ModelDesc& model) {
        add_model(files, model);
        return Instance{must(library.find(model.name))};
    }
};

}  // namespace

TEST_CASE_METHOD(Picture, "Counter-clockwise is the front") {
    Material& material = add_square().material;
    CHECK(shoot_centre() == white);
    camera.position.z = -10.0F;
    camera.look_at({0.5F, 0.5F, 0.0F});
    CHECK(shoot_centre() == black);
    material.two_sided = true;
    CHECK(shoot_centre() == white);
    material.wireframe = true;
    shoot();
    CHECK(at(0.5F, 0.25F) == black);
}

TEST_CASE_METHOD(Picture, "Bones are blended, unused ones ignored, and a wild slot means the last") {
    list.palettes = {shift(9, 9), shift(0, 0), shift(1, 0), shift(9, 9)};
    DrawItem& square = add_square();
    square.palette = {1, 2};
    square.transform = shift(0.0F, 0.5F);
    if (GENERATE(false, true)) {
        square.layout.bone_format = BoneFormat::three_bytes;
        square.layout.bones.offset += 16;
    }
    shoot();
    CHECK(at(0.55F, 0.55F) == white);
    CHECK(at(0.45F, 0.55F) == black);
    CHECK(at(0.55F, 0.45F) == black);
}

TEST_CASE_METHOD(Picture, "A stream replaces a mesh's vertices, or stands alone") {
    list.stream.resize(1);
    for (const glm::vec2 corner : {glm::vec2{0, 0}, {0.5F, 0}, {0.5F, 1}, {0, 1}})
        list.stream.push_back({.position = {corner, 0.0F}, .colour = {0, 1, 0, 1}});
    DrawItem& square = add_square();
    square.stream = {1, 4};
    shoot();
    CHECK(at(0.1F, 0.8F) == green);
    CHECK(at(0.75F, 0.5F) == black);

    square = {.stream = {1, 3}, .material = square.material};
    CHECK(shoot().triangles == 1);
    CHECK(at(0.4F, 0.2F) == green);
    CHECK(at(0.1F, 0.8F) == black);
}

TEST_CASE_METHOD(Picture, "Depth and passes decide what is on top") {
    add_square().material.colour = {1, 0, 0, 1};
    add_square().material.colour = {0, 1, 0, 1};
    DrawItem& upper = list.items[0];
    DrawItem& lower = list.items[1];
    upper.transform = shift(0, 0, 1);
    CHECK(shoot_centre() == red);
    upper.material.depth_write = false;
    CHECK(shoot_centre() == green);
    upper.pass = Pass::particles;
    CHECK(shoot_centre() == red);

    upper.material.depth_write = true;
    lower.pass = Pass::flares;
    lower.material.depth_test = false;
    CHECK(shoot_centre() == green);
}

TEST_CASE_METHOD(Picture, "Every item of a long list is drawn with its own palette and colour") {
    list.palettes = {shift(5, 5), shift(0, 0)};
    add_square().palette = {0, 1};
    list.items.resize(2500, DrawItem{list.items[0]});
    list.items.back().palette = {1, 1};
    list.items.back().material.colour = {0, 0, 1, 1};
    const DrawStats stats = shoot();
    CHECK(stats.triangles == 5000);
    CHECK(at(0.5F, 0.5F) == blue);
}

TEST_CASE_METHOD(Picture, "An item that leaves its arrays is skipped") {
    DrawItem& square = add_square();
    square.*GENERATE(&DrawItem::indices, &DrawItem::stream, &DrawItem::palette, &DrawItem::lights) = {0xFFFFFFFE, 6};
    CHECK(shoot().draw_calls == 0);
}

TEST_CASE_METHOD(ModelPicture, "A TGA lies on a model the way up that it was painted") {
    // Two by two, the bottom row first, as blue, green, red.
    const std::array<std::uint8_t, 30> tga{0, 0,  2, 0, 0, 0,   0, 0,   0, 0,   0, 0, 2,   0,   2,
                                           0, 24, 0, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255};
    const auto bytes = std::as_bytes(std::span{tga});
    files.add("paint.tga", Bytes{bytes.begin(), bytes.end()});
    files.add("paint.txi", "filter 0\n");
    Instance quad = make(quad_model("quad", "paint"));
    shoot(quad);
    CHECK(at(0.25F, 0.25F) == red);
    CHECK(at(0.75F, 0.25F) == green);
    CHECK(at(0.25F, 0.75F) == blue);
}

TEST_CASE_METHOD(ModelPicture, "A skin follows its bones") {
    Instance limb = make(two_bone_model("limb"));
    camera.position = {0.5F, 1.0F, 20.0F};
    shoot(limb);
    CHECK_FALSE(at(0.5F, 0.85F) == black);

    // Bent, the upper half points at the camera.
    must(limb.play("bend", {.loop = false, .start = 1.0F, .transition = false}));
    shoot(limb);
    CHECK(at(0.5F, 0.85F) == black);
    CHECK_FALSE(at(0.5F, 0.2F) == black);
}

TEST_CASE_METHOD(ModelPicture, "Distance switches the level of detail") {
    add_model(files, coloured_quad("thing_x", {0, 1, 0}));
    add_model(files, coloured_quad("thing_z", {0, 0, 1}));
    Instance thing = make(coloured_quad("thing", {1, 0, 0}));
    for (const auto& step : {std::pair{3.0F, red}, {9.0F, green}, {40.0F, blue}, {3.0F, red}}) {
        camera.position.z = step.first;
        shoot(thing);
        CHECK(at(0.5F, 0.5F) == step.second);
    }
}

TEST_CASE_METHOD(ModelPicture, "A model at the address of one just released is not mistaken for it") {
    const auto address = [](const Instance& instance) {
        return instance.model()->as<odyssey::Model>()->image().content().data();
    };
    const std::byte* first_address = nullptr;
    {
        Instance wide = make(coloured_quad("first", {1, 0, 0}));
        first_address = address(wide);
        CHECK(shoot(wide).uploads >= 1);
        CHECK(shoot(wide).uploads == 0);
        CHECK(at(0.75F, 0.5F) == red);
        list.clear();
    }
    Instance narrow = make(coloured_quad("other", {1, 0, 0}, 0.5F));
#ifndef MDLRT_SANITIZED  // A poisoned arena delays reuse.
    REQUIRE(address(narrow) == first_address);
#endif
    CAPTURE(first_address);
    CHECK(shoot(narrow).geometries == 1);
    CHECK(at(0.25F, 0.5F) == red);
    CHECK(at(0.75F, 0.5F) == black);
}
