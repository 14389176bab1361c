#include "support/results.hpp"
#include "support/texture_files.hpp"

#include <mdlrt/loader/source/material.hpp>

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::source;
using namespace mdlrt::test;

namespace {

Result<TextureRef> load(const VtfSpec& spec) {
    return load_texture(MemoryResource{"a.vtf", vtf_file(spec)});
}

Bytes counting(int count) {
    Bytes bytes;
    for (int value = 0; value < count; ++value)
        bytes.push_back(static_cast<std::byte>(value));
    return bytes;
}

Vmt material(std::string_view text, const LoadOptions& options = {}) {
    return must(load_vmt(MemoryResource{"a.vmt", bytes_of(text)}, MemoryFiles{}, options));
}

constexpr int grey_format = 5;

}  // namespace

TEST_CASE("Each VTF pixel format gives its channels") {
    struct Case {
        int format;
        Bytes stored;
        Rgba expected;
    };
    const Bytes four = bytes_from({1, 2, 3, 4});
    const Bytes floats =
        joined({little_endian(0x3F000000, 4), little_endian(0x7FC00000, 4), little_endian(0x7F800000, 4), Bytes(4)});
    const Bytes ramps = bytes_from({0, 50, 2, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 0});
    const Case cases[]{{0, four, {1, 2, 3, 4}},
                       {1, four, {4, 3, 2, 1}},
                       {2, four, {1, 2, 3, 255}},
                       {3, four, {3, 2, 1, 255}},
                       {4, little_endian(0x041F, 2), {255, 130, 0, 255}},
                       {5, four, {1, 1, 1, 255}},
                       {6, four, {1, 1, 1, 2}},
                       {8, four, {0, 0, 0, 1}},
                       {9, bytes_from({0, 0, 255}), {0, 0, 0, 0}},
                       {10, bytes_from({0, 0, 255}), {255, 0, 0, 255}},
                       {11, four, {4, 1, 2, 3}},
                       {12, four, {3, 2, 1, 4}},
                       {16, four, {3, 2, 1, 255}},
                       {17, little_endian(0x041F, 2), {0, 130, 255, 255}},
                       {18, little_endian(0x7C00, 2), {255, 0, 0, 255}},
                       {19, little_endian(0x4321, 2), {51, 34, 17, 68}},
                       {21, little_endian(0x03E0, 2), {0, 255, 0, 0}},
                       {22, four, {1, 2, 0, 255}},
                       {23, four, {1, 2, 3, 4}},
                       {24, little_endian(0x3C00'4400'BC00'3400, 8), {64, 0, 255, 255}},
                       {25, little_endian(0xFFFF'0000'8080'0101, 8), {1, 128, 0, 255}},
                       {26, four, {1, 2, 3, 4}},
                       {27, floats, {128, 0, 0, 255}},
                       {28, floats, {128, 0, 255, 255}},
                       {29, floats, {128, 0, 255, 0}},
                       {37, ramps, {10, 9, 0, 255}},
                       {38, ramps, {10, 0, 0, 255}}};
    for (const Case& each : cases) {
        CAPTURE(each.format);
        CHECK(pixel_at(*must(load({.format = each.format, .image = each.stored})), 0, 0) == each.expected);
    }
    CHECK(pixel_at(*must(load({.minor_version = 5, .format = 34, .image = ramps})), 0, 0) == Rgba{10, 9, 0, 255});
    CHECK(must(load({.format = 20, .image = Bytes(8)}))->format == PixelFormat::bc1);
    CHECK(must(load({.format = 14, .image = ramps}))->format == PixelFormat::bc2);
    CHECK(must(load({.format = 15, .image = ramps}))->pixels == ramps);
}

TEST_CASE("Every VTF version stores its smallest level first, and frames within a level") {
    const TextureRef texture = must(load({.minor_version = GENERATE(range(0, 6)),
                                          .width = 2,
                                          .height = 2,
                                          .format = grey_format,
                                          .levels = 2,
                                          .frames = 2,
                                          .flags = 0x105,
                                          .image = counting(10),
                                          .trailer = Bytes(40)}));
    CHECK(pixel_at(*texture, 0, 0, 1, 0, 1)[0] == 1);
    CHECK(pixel_at(*texture, 0, 0, 0, 0, 0)[0] == 2);
    CHECK(pixel_at(*texture, 1, 1, 1, 0, 0)[0] == 9);
    CHECK((texture->clamp_u && !texture->clamp_v && !texture->smooth && !texture->mipmap && !texture->bottom_up));
}

TEST_CASE("A later VTF with no resources has its image after its thumbnail") {
    constexpr std::size_t resource_count_at = 68;
    Bytes file = vtf_file({.minor_version = 4, .image = bytes_from({200, 100, 50, 7})});
    file[resource_count_at] = std::byte{0};
    const TextureRef texture = must(load_texture(MemoryResource{"a.vtf", file}));
    CHECK(pixel_at(*texture, 0, 0) == Rgba{200, 100, 50, 7});
    CHECK_FALSE(texture->has_alpha);
}

TEST_CASE("A cube map's sphere map is skipped, and a resource after the image is not mistaken for one") {
    const int stored_faces = GENERATE(6, 7);
    const TextureRef cube = must(load({.minor_version = 4,
                                       .format = grey_format,
                                       .frames = 2,
                                       .flags = 0x4000,
                                       .image = counting(2 * stored_faces),
                                       .trailer = Bytes(40)}));
    CHECK(cube->faces == 6);
    CHECK(pixel_at(*cube, 0, 0, 1, 2)[0] == stored_faces + 2);
}

TEST_CASE("A volume gives its first slice") {
    const TextureRef slice = must(load({.format = grey_format, .levels = 3, .depth = 4, .image = counting(7)}));
    CHECK((slice->levels == 1 && pixel_at(*slice, 0, 0)[0] == 3));
}

TEST_CASE("A VTF that cannot be read is refused by name") {
    CHECK_THAT(refusal(load({.format = 7})).message, Catch::Contains("P8"));
    CHECK_THAT(refusal(load({.minor_version = 5, .format = 70})).message, Catch::Contains("BC7"));
    CHECK_THAT(refusal(load({.minor_version = 6})).message, Catch::Contains("7.6"));
    CHECK_THAT(refusal(load_texture(MemoryResource{"a.vtf", bytes_of("VTFX")})).message, Catch::Contains("console"));
    CHECK(refusal(load({.width = 16385})).code == ErrorCode::limit_exceeded);
    CHECK(refusal(load({.width = 16384, .height = 16384, .levels = 255, .frames = 65535, .depth = 65535})).code ==
          ErrorCode::truncated);
}

TEST_CASE("A material's values are read as people write them") {
    const Vmt vmt = material(R"(// A note
        "SDK_VertexLitGeneric" {
            $BaseTexture " \Models\\Alyx/../Eye.VTF "
            $envmap env_cubemap   $detail ""
            $alpha .5f   $alpha 1   $nocull "1 // yes"   $additive no
            $color "{255 51 0]"   $color2 [1 .5 2]   $envmaptint .25   $selfillumtint "[1, 0.5]"   $phongtint "[nan]"
            $basetexturetransform "center .5 .5 scale 2 2 rotate 90 translate 1 0"
            Proxies { Sine { $alpha 9 } } })");
    CHECK(vmt.shader == "vertexlitgeneric");
    CHECK(vmt.texture("$basetexture") == "materials/models/eye.vtf");
    CHECK((vmt.texture("$envmap").empty() && vmt.has("$envmap") && vmt.texture("$detail").empty()));
    CHECK((vmt.number("$alpha") == 0.5F && vmt.number("$absent", 3) == 3));
    CHECK((vmt.flag("$nocull") && !vmt.flag("$additive")));
    CHECK(vmt.vector("$color") == glm::vec3{1, 0.2F, 0});
    CHECK(vmt.vector("$color2") == glm::vec3{1, 0.5F, 2});
    CHECK(vmt.vector("$envmaptint") == glm::vec3{0.25F});
    CHECK(vmt.vector("$selfillumtint") == glm::vec3{1, 0.5F, 0});
    CHECK(vmt.vector("$phongtint") == glm::vec3{0});
    const glm::vec3 moved = vmt.uv_transform("$basetexturetransform") * glm::vec3{1, 0.5F, 1};
    CHECK((moved.x == Approx(1.5) && moved.y == Approx(1.5)));
    CHECK(vmt.uv_transform("$absent") == glm::mat3{1});
}

TEST_CASE("Conditions are decided as on a modern PC, and override plain keys") {
    const Vmt vmt = material(R"(Teeth {
        $a 1  $b 1  $c 1  $d 1  $e 1  $f 1
        ">=DX90" { $a 2 }   "<dx90" { $b 2 }   Teeth_DX9 { $c 2 }   Teeth_HDR_DX9 { $d 2 }   Teeth_DX8 { $d 3 }
        "!360?$e" 2   "GPU<2?$f" 2 })");
    const decltype(Vmt::parameters) expected{{"$a", "2"}, {"$b", "1"}, {"$c", "2"},
                                             {"$d", "1"}, {"$e", "2"}, {"$f", "1"}};
    CHECK(vmt.parameters == expected);
}

TEST_CASE("Patches nest, and a material comes from the first folder that has it") {
    MemoryFiles files;
    files.add("materials/base.vmt", "UnlitGeneric { $a 1 $b 1 }");
    files.add("materials/skin.vmt", R"(patch { include "Materials\Base.vmt" insert { $b 2 $c 2 } })");
    files.add("materials/two/skin.vmt", "Patch { include materials/skin.vmt replace { $c 3 $d 3 } }");
    const std::string_view folders[]{"one\\", "..\\..\\", "\\Two\\"};
    const Vmt vmt = must(find_vmt(files, folders, "Skin"));
    const decltype(Vmt::parameters) expected{{"$a", "1"}, {"$b", "2"}, {"$c", "3"}};
    CHECK((vmt.shader == "unlitgeneric" && vmt.parameters == expected && vmt.origin == "materials/two/skin.vmt"));
    CHECK(must(find_vmt(files, folders, "base")).origin == "materials/base.vmt");
    CHECK_THAT(refusal(find_vmt(files, folders, "absent")).message, Catch::Contains("materials/one/absent.vmt"));
}

TEST_CASE("A broken material is a warning, and keeps what it can") {
    WarningLog log;
    MemoryFiles files;
    files.add("materials/loop.vmt", "patch { include materials/loop.vmt insert { $a 1 } }");
    CHECK(must(find_vmt(files, {}, "loop", log.options())).flag("$a"));
    CHECK(log.has("material-patch"));
    CHECK(material("", log.options()).shader.empty());
    CHECK(log.has("empty-material"));
    CHECK(material("Eyes { $iris blue").texture("$iris") == "materials/blue.vtf");
}

TEST_CASE("Every value of a narrow channel becomes the nearest byte") {
    constexpr int rgb565_format = 4;
    Bytes stored;
    for (int value = 0; value < 64; ++value)
        stored = joined({stored, little_endian(value << 5 | value % 32, 2)});
    const TextureRef texture = must(load({.width = 64, .format = rgb565_format, .image = stored}));
    for (int value = 0; value < 64; ++value)
        REQUIRE(pixel_at(*texture, value, 0) == Rgba{(value % 32 * 255 + 15) / 31, (value * 255 + 31) / 63, 0, 255});
}
