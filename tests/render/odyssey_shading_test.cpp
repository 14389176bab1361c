// What KotOR's bump maps and reflections come to, from a model's files to its pixels.
#include "support/pixels/picture.hpp"
#include "support/scene.hpp"
#include "support/texture_files.hpp"

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

/// A square whose texture is a red of 100 with an alpha of 0.4, over blue, in a world whose reflection is green.
struct KotorSquare : Picture {
    KotorSquare() {
        background = {0.0F, 0.0F, 1.0F};
        list.sun_colour = glm::vec3{1.0F};
        add("base", {100, 0, 0, 102});
        add("flat", {128, 128, 255, 255}, "isbumpmap 2\nspecularcolor 0 0.5 0");
        add("tilted", {191, 128, 238, 255}, "isbumpmap 2\nspecularcolor 0 1 0");  // By 30 degrees.
        add("sky", {0, 200, 0, 204}, "cube 1", 6);
        add("ball", {0, 200, 0, 255});
    }

    void add(const std::string& name, const Texel& texel, std::string_view txi = {}, int height = 1) {
        const Bytes pixel = bytes_from({texel[2], texel[1], texel[0], texel[3]});
        scene.files.add(name + ".tga", tga_file(2, 1, height, 32, repeated(pixel, height), 8));
        scene.files.add(name + ".txi", txi);
    }

    Rgb with_txi(std::string_view txi, std::string_view own_map = {}) {
        scene.files.add("base.txi", txi);
        scene.library.forget_all();
        odyssey::ModelDesc model = quad_model("square", "base");
        model.nodes[1].mesh.tangents = true;
        model.nodes[1].mesh.diffuse = glm::vec3{1.0F};
        Instance square{scene.make(model)};
        must(square.as<odyssey::Controls>()->replace_environment_map(own_map));
        list.clear();
        square.collect(camera, list);
        return shoot_centre();
    }

    Scene scene;
};

}  // namespace

TEST_CASE_METHOD(KotorSquare, "Under a bump map, a texture's alpha masks the highlight and is not opacity") {
    CHECK(with_txi("") == Rgb{40, 0, 153});
    CHECK(with_txi("bumpmaptexture flat") == Rgb{100, 76, 0});
    CHECK(with_txi("bumpmaptexture tilted") == Rgb{87, 49, 0});  // cos 30 x 100, and cos^8 30 x 0.6.
    CHECK(with_txi("bumpmaptexture flat\nenvmaptexture ball") == Rgb{100, 76, 0});
    CHECK(with_txi("bumpmaptexture absent") == Rgb{100, 0, 0});
}

TEST_CASE_METHOD(KotorSquare, "With a cube map, a bump map bends only the reflection") {
    CHECK(with_txi("bumpmaptexture tilted\nenvmaptexture sky") == Rgb{100, 120, 0});
    CHECK(with_txi("bumpmaptexture tilted\nbumpyshinytexture sky\nblending additive") == Rgb{100, 120, 0});
}

TEST_CASE_METHOD(KotorSquare, "Water is its reflection alone, as opaque as its two alphas make it") {
    CHECK(with_txi("bumpmaptexture flat\nbumpyshinytexture sky\nwateralpha 0.5") == Rgb{0, 80, 153});
}

TEST_CASE_METHOD(KotorSquare, "An instance's environment map applies whatever the blending") {
    CHECK(with_txi("", "ball") == Rgb{100, 120, 0});
    CHECK(with_txi("blending additive", "ball") == Rgb{100, 120, 255});
    CHECK(with_txi("blending punchthrough", "ball") == Rgb{100, 120, 0});
}
