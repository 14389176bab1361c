#include "support/results.hpp"
#include "support/texture_files.hpp"

#include <mdlrt/loader/odyssey/texture.hpp>

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;

namespace {

Result<TextureRef> load(std::string_view name, const Bytes& bytes, const LoadOptions& options = {}) {
    return load_texture(MemoryResource{name, bytes}, options);
}

Bytes filled(std::size_t size, int value) {
    return Bytes(size, static_cast<std::byte>(value));
}

int first_byte(const Texture& texture, int frame, int face, int level) {
    return std::to_integer<int>(texture.surface(frame, face, level).bytes.front());
}

/// A grey TGA whose pixels count up from 0.
Bytes counting_tga(int width, int height) {
    Bytes pixels;
    for (int value = 0; value < width * height; ++value)
        pixels.push_back(static_cast<std::byte>(value));
    return tga_file(3, width, height, 8, pixels);
}

FoundTexture with_txi(const Bytes& tga, std::string_view txi, const LoadOptions& options = {}) {
    MemoryFiles files;
    files.add("wall.tga", tga);
    files.add("wall.txi", txi);
    return must(find_texture(files, "Wall", options));
}

/// One TPC and one TGA, each in a place of its own.
struct TwoPlaces final : ResourceProvider {
    struct File final : Resource {
        std::string name;
        Bytes bytes;
        Place where = Place::key;

        std::uint64_t size() const noexcept override { return bytes.size(); }
        Result<void> read(std::uint64_t offset, std::span<std::byte> into) const override {
            return MemoryResource{name, bytes}.read(offset, into);
        }
        std::string_view origin() const noexcept override { return name; }
        Place place() const noexcept override { return where; }
    };
    Place tpc = Place::key;
    Place tga = Place::key;

    Result<ResourcePtr> open(std::string_view name) const override {
        if (name != "a.tpc" && name != "a.tga") return fail(ErrorCode::not_found, {}, {});
        auto file = std::make_unique<File>();
        file->name = name;
        file->bytes = name == "a.tpc" ? tpc_file(0, 1, 1, 1, 1, Bytes(1)) : counting_tga(1, 1);
        file->where = name == "a.tpc" ? tpc : tga;
        return file;
    }
};

}  // namespace

TEST_CASE("An uncompressed TPC is widened to RGBA") {
    const Bytes stored = bytes_from({1, 2, 3, 4});
    CHECK(pixel_at(*must(load("a.tpc", tpc_file(0, 1, 1, 1, 1, stored))), 0, 0) == Rgba{1, 1, 1, 255});
    CHECK(pixel_at(*must(load("a.tpc", tpc_file(0, 1, 1, 2, 1, stored))), 0, 0) == Rgba{1, 2, 3, 255});
    CHECK(pixel_at(*must(load("A.TPC", tpc_file(0, 1, 1, 4, 1, stored))), 0, 0) == Rgba{1, 2, 3, 4});
    CHECK(refusal(load("a.tpc", tpc_file(0, 1, 1, 8, 1, stored))).field == "header.encoding");
}

TEST_CASE("An Xbox TPC is BGRA in Morton order") {
    Bytes stored;
    for (int index = 0; index < 8; ++index)
        stored = joined({stored, bytes_from({index, 0, 9, 255})});
    const TextureRef texture = must(load("a.tpc", tpc_file(0, 4, 2, 12, 1, stored)));
    CHECK(pixel_at(*texture, 0, 1) == Rgba{9, 0, 2, 255});
    CHECK(pixel_at(*texture, 2, 0) == Rgba{9, 0, 4, 255});
    CHECK(pixel_at(*texture, 3, 1) == Rgba{9, 0, 7, 255});
}

TEST_CASE("A TPC's text follows its levels, however its writer ended a chain that is not square") {
    const bool held_at_one = GENERATE(false, true);
    const Bytes levels = joined({filled(16, 1), filled(8, 2), filled(held_at_one ? 16 : 0, 3)});
    const TextureRef texture = must(load("a.tpc", tpc_file(16, 8, 2, 2, 4, levels, "clamp 1\r\nfilter 0")));
    CHECK(texture->format == PixelFormat::bc1);
    CHECK(texture->levels == (held_at_one ? 4 : 2));
    CHECK(first_byte(*texture, 0, 0, 1) == 2);
    CHECK((texture->clamp_u && !texture->clamp_v && !texture->smooth && texture->bottom_up));
}

TEST_CASE("A TPC cube map keeps its faces as stored, each with its chain") {
    Bytes stored;
    for (int face = 0; face < 6; ++face)
        stored = joined({stored, filled(16, face), filled(32, 10 + face)});
    const TextureRef cube = must(load("a.tpc", tpc_file(16, 4, 24, 4, 3, stored, "cube 1")));
    CHECK((cube->faces == 6 && cube->height == 4 && cube->levels == 3));
    CHECK(first_byte(*cube, 0, 1, 0) == 1);
    CHECK(first_byte(*cube, 0, 5, 2) == 15);
    CHECK(must(load("a.tpc", tpc_file(96, 4, 24, 4, 1, Bytes(96))))->faces == 1);
}

TEST_CASE("A TPC flipbook holds frames with full chains, whether its TXI is inside or beside it") {
    const std::string_view txi = "proceduretype cycle\nnumx 2\nnumy 1\nfps 15";
    const Bytes frames = joined({filled(24, 1), filled(24, 2)});
    const bool inside = GENERATE(true, false);
    MemoryFiles files;
    files.add("a.tpc", tpc_file(48, 8, 4, 2, 1, frames, inside ? txi : ""));
    files.add("a.txi", inside ? "fps 3" : txi);
    const FoundTexture found = must(find_texture(files, "a"));
    CHECK((found.texture->frames == 2 && found.texture->width == 4 && found.texture->levels == 3));
    CHECK(first_byte(*found.texture, 1, 0, 0) == 2);
    CHECK(found.txi.fps == 15);
}

TEST_CASE("A TGA's first row is its bottom, whichever corner it is stored from") {
    const Bytes stored = bytes_from({1, 2, 3, 4});
    CHECK(pixel_at(*must(load("a.tga", tga_file(3, 2, 2, 8, stored, 0x00))), 0, 0)[0] == 1);
    CHECK(pixel_at(*must(load("a.tga", tga_file(3, 2, 2, 8, stored, 0x10))), 0, 0)[0] == 2);
    CHECK(pixel_at(*must(load("a.tga", tga_file(3, 2, 2, 8, stored, 0x20))), 0, 0)[0] == 3);
    const Bytes run = bytes_from({0x83, 30, 20, 10, 40});
    CHECK(pixel_at(*must(load("a.tga", tga_file(10, 2, 2, 32, run))), 1, 1) == Rgba{10, 20, 30, 40});
}

TEST_CASE("A TGA of any depth and width gives the same pixels, plain or in packets") {
    const int bits = GENERATE(8, 24, 32);
    const int width = GENERATE(1, 4, 5, 7, 11, 40000);
    const auto expected = [&](int x) {
        const int low = x % 251;
        return bits == 8 ? Rgba{low, low, low, 255} : Rgba{low + 2, low + 1, low, bits == 32 ? low + 3 : 255};
    };
    Bytes plain, packets;
    for (int x = 0; x < width; ++x) {
        constexpr int per_packet = 9;  // The last may promise more than the picture holds.
        if (x % per_packet == 0) packets.push_back(std::byte{per_packet - 1});
        for (int channel = 0; channel < bits / 8; ++channel) {
            plain.push_back(static_cast<std::byte>(x % 251 + channel));
            packets.push_back(plain.back());
        }
    }
    const LoadOptions wide{.limits = {.texture_side = width}};
    const int type = bits == 8 ? 3 : 2;
    const TextureRef texture = must(load("a.tga", tga_file(type, width, 1, bits, plain), wide));
    int wrong = 0;
    for (int x = 0; x < width; ++x)
        wrong += pixel_at(*texture, x, 0) != expected(x);
    CHECK(wrong == 0);
    CHECK((must(load("a.tga", tga_file(type + 8, width, 1, bits, packets), wide))->pixels == texture->pixels));
}

TEST_CASE("A TGA of 16 bits is grey with alpha, or opaque colour") {
    const Bytes stored = bytes_from({0x03, 0x7C});
    CHECK(pixel_at(*must(load("a.tga", tga_file(3, 1, 1, 16, stored))), 0, 0) == Rgba{3, 3, 3, 0x7C});
    CHECK(pixel_at(*must(load("a.tga", tga_file(2, 1, 1, 16, stored))), 0, 0) == Rgba{255, 0, 24, 255});
    CHECK(refusal(load("a.tga", tga_file(2, 1, 1, 12, stored))).field == "header.pixel_bits");
}

TEST_CASE("A TGA's palette begins at its first index") {
    const auto with_palette = [](int type, int bits, const Bytes& pixels) {
        const Bytes header = bytes_from({0, 1, type, 5, 0, 2, 0, 24, 0, 0, 0, 0, 3, 0, 1, 0, bits, 0});
        return must(load("a.tga", joined({header, bytes_from({1, 2, 3, 4, 5, 6}), pixels})))->pixels;
    };
    const Bytes expected = bytes_from({3, 2, 1, 255, 6, 5, 4, 255, 3, 2, 1, 255});
    CHECK(with_palette(1, 8, bytes_from({5, 6, 7})) == expected);
    CHECK(with_palette(9, 16, bytes_from({0x80, 5, 0, 1, 6, 0, 6, 1})) == expected);
    CHECK(with_palette(2, 24, bytes_from({1, 2, 3, 4, 5, 6, 1, 2, 3})) == expected);
    CHECK(refusal(load("a.tga", tga_file(1, 1, 1, 8, Bytes(1)))).code == ErrorCode::unsupported);
}

TEST_CASE("Any surface can be had as RGBA") {
    const Bytes red = bytes_from({0x00, 0xF8, 0, 0, 0, 0, 0, 0}), blue = bytes_from({0x1F, 0, 0, 0, 0, 0, 0, 0});
    Texture texture = *must(load("a.dds", bioware_dds_file(5, 2, 3, joined({red, red, blue}))));
    CHECK(texture.rgba(0, 0, 0) == repeated(bytes_from({255, 0, 0, 255}), 10));
    CHECK(texture.rgba(0, 0, 1) == repeated(bytes_from({0, 0, 255, 255}), 2));
    texture.pixels.pop_back();
    CHECK(texture.rgba(0, 0, 1).empty());

    const TextureRef plain = must(load("a.tga", counting_tga(2, 2)));
    CHECK(plain->rgba(0, 0, 0) == plain->pixels);
}

TEST_CASE("A BioWare DDS gives as many levels as it holds") {
    const TextureRef texture = must(load("a.dds", bioware_dds_file(8, 8, 4, joined({filled(64, 1), filled(20, 2)}))));
    CHECK((texture->format == PixelFormat::bc3 && texture->levels == 2 && texture->bottom_up));
    CHECK(first_byte(*texture, 0, 0, 1) == 2);
}

TEST_CASE("A Microsoft DDS is decoded and turned over") {
    const Bytes red_to_blue = bytes_from({0x00, 0xF8, 0x1F, 0x00, 0x00, 0x55, 0xAA, 0xFF});
    const TextureRef dxt1 = must(load("a.dds", microsoft_dds_file(3, 4, "DXT1", red_to_blue)));
    CHECK(pixel_at(*dxt1, 2, 3) == Rgba{255, 0, 0, 255});
    CHECK(pixel_at(*dxt1, 0, 1) == Rgba{170, 0, 85, 255});

    const Bytes blue_to_red = bytes_from({0x1F, 0x00, 0x00, 0xF8, 0xFF, 0, 0, 0});
    CHECK(pixel_at(*must(load("a.dds", microsoft_dds_file(1, 1, "DXT1", blue_to_red))), 0, 0) == Rgba{0, 0, 0, 0});
    const Bytes dxt3 = joined({little_endian(2, 8), blue_to_red});
    CHECK(pixel_at(*must(load("a.dds", microsoft_dds_file(1, 1, "DXT3", dxt3))), 0, 0) == Rgba{170, 0, 85, 34});
    const Bytes dxt5 = joined({bytes_from({70, 0, 2, 0, 0, 0, 0, 0}), red_to_blue});
    CHECK(pixel_at(*must(load("a.dds", microsoft_dds_file(1, 1, "DXT5", dxt5))), 0, 0) == Rgba{255, 0, 0, 60});
    CHECK_THAT(refusal(load("a.dds", microsoft_dds_file(1, 1, "DX10", dxt5))).message, Catch::Contains("DX10"));
}

TEST_CASE("Every prefix of a picture is refused as truncated") {
    const std::pair<const char*, Bytes> files[]{
        {"a.tpc", tpc_file(32, 8, 8, 2, 2, Bytes(40))},
        {"a.tga", counting_tga(16, 16)},
        {"a.tga", tga_file(11, 16, 16, 8, repeated(bytes_from({0x81, 7}), 128))},
        {"a.dds", bioware_dds_file(4, 4, 3, Bytes(8))},
        {"a.vtf", vtf_file({.minor_version = 4, .width = 2, .height = 2, .image = Bytes(16)})}};
    for (const auto& [name, whole] : files) {
        must(load(name, whole));
        for (auto end = whole.begin(); end != whole.end(); ++end) {
            const Error error = refusal(load(name, Bytes(whole.begin(), end)));
            REQUIRE((error.code == ErrorCode::truncated && error.file == name && error.offset));
        }
    }
}

TEST_CASE("Limits are refused by name, also for a file that only grows when decoded") {
    const Bytes runs = tga_file(11, 128, 128, 8, repeated(bytes_from({0xFF, 7}), 128));
    CHECK_THAT(refusal(load("a.tga", runs, {.limits = {.texture_side = 127}})).message,
               Catch::Contains("texture_side"));
    CHECK_THAT(refusal(load("a.tga", runs, {.limits = {.file_bytes = 65535}})).message, Catch::Contains("file_bytes"));
    CHECK(refusal(load("a.tpc", tpc_file(0, 0, 4, 4, 1, {}))).code == ErrorCode::malformed);
    CHECK(refusal(load("a.png", runs)).code == ErrorCode::unsupported);
}

TEST_CASE("A TPC wins unless the TGA lies in a higher place") {
    TwoPlaces files;
    files.tpc = Place::rim;
    files.tga = GENERATE(Place::key, Place::archive, Place::rim, Place::folder);
    CHECK(must(find_texture(files, "A")).texture->origin == (files.tga == Place::folder ? "a.tga" : "a.tpc"));
    CHECK(refusal(find_texture(files, "b")).code == ErrorCode::not_found);
    CHECK_FALSE(names_texture("NULL"));
}

TEST_CASE("A TXI cuts a TGA into frames or faces") {
    const TextureRef book = with_txi(counting_tga(4, 2), "proceduretype cycle\nnumx 2\nnumy 2").texture;
    CHECK((book->frames == 4 && book->width == 2 && book->height == 1));
    CHECK(pixel_at(*book, 1, 0, 1)[0] == 3);
    CHECK(pixel_at(*book, 0, 0, 2)[0] == 4);

    // The +X face is drawn second, and its top left corner looks along +Y and +Z, where s = t = 0.
    const TextureRef cube = with_txi(counting_tga(2, 12), "cube 1").texture;
    CHECK((cube->faces == 6 && cube->frames == 1));
    CHECK(pixel_at(*cube, 0, 0, 0, 0)[0] == 6);
    CHECK(pixel_at(*cube, 0, 0, 0, 1)[0] == 1);
    CHECK(pixel_at(*cube, 0, 0, 0, 2)[0] == 8);

    WarningLog log;
    CHECK(with_txi(counting_tga(2, 2), "proceduretype cycle\nnumx 1e30", log.options()).texture->frames == 1);
    CHECK(log.has("txi-misfit"));
}

TEST_CASE("A height map becomes normals that lean away from the rise") {
    const Bytes rising = bytes_from({0, 51, 102});
    const std::string_view txi = "isbumpmap 1\nbumpmapscaling 5";
    CHECK(pixel_at(*with_txi(tga_file(3, 3, 1, 8, rising), txi).texture, 1, 0) == Rgba{37, 128, 218, 255});
    CHECK(pixel_at(*with_txi(tga_file(3, 1, 3, 8, rising), txi).texture, 0, 1) == Rgba{128, 37, 218, 255});
    const Bytes converted = tga_file(2, 1, 1, 24, bytes_from({250, 140, 100}));
    CHECK(pixel_at(*with_txi(converted, txi).texture, 0, 0) == Rgba{100, 140, 250, 255});
}

TEST_CASE("A file range gathers numbered pictures, and a generated texture needs none") {
    MemoryFiles files;
    files.add("fire.txi", "filerange 3");
    files.add("fire0.tga", tga_file(3, 1, 1, 8, bytes_from({5})));
    files.add("fire01.tga", tga_file(3, 1, 1, 8, bytes_from({6})));
    WarningLog log;
    const TextureRef fire = must(find_texture(files, "fire", log.options())).texture;
    CHECK((fire->frames == 2 && pixel_at(*fire, 0, 0, 1)[0] == 6 && log.has("missing-texture")));
    files.add("fire2.tga", counting_tga(2, 2));
    CHECK(refusal(find_texture(files, "fire")).code == ErrorCode::mismatch);

    files.add("pond.txi", "proceduretype water\nisbumpmap 1");
    CHECK(pixel_at(*must(find_texture(files, "pond")).texture, 0, 0) == Rgba{128, 128, 255, 255});
}

TEST_CASE("A TXI is read as the game reads it") {
    const Txi txi = must(parse_txi("\xEF\xBB\xBF"
                                   "BLENDING additive\r\n\r\n# a note\r\n\tdecal true\rdecal 2\n"
                                   "channelscale 2\n0.2\n0.3\nEnvMapTexture CM_Bare\nbumpyshinytexture other\n"
                                   "wateralpha .25\nwateralpha 0.5f\nspecularcolor 1 0 2\nmipmap 0"));
    CHECK(txi.blending == Txi::Blending::additive);
    CHECK((txi.decal && !txi.mipmap && !txi.bumpy_shiny));
    CHECK(txi.environment_map == "cm_bare");
    CHECK(txi.water_alpha == 0.5F);
    CHECK(txi.specular_colour == glm::vec3{1, 0, 2});
    CHECK(must(parse_txi("bumpyshinytexture a")).bumpy_shiny);
}

TEST_CASE("A TXI value that the game would skip is a warning") {
    WarningLog log;
    const Txi txi = must(parse_txi("fps 9\nblending Additive\nwateralpha 0,5\nwateralpha nan", "a.txi", log.handler()));
    CHECK((txi.fps == 1 && txi.blending == Txi::Blending::normal && txi.water_alpha == 1));
    REQUIRE(log.warnings.size() == 4);
    CHECK_THAT(log.warnings[1].message, Catch::Contains("line 2") && Catch::Contains("lower case"));
    must(parse_txi("envmaptextuer a\nblending=additive\nislightmap 1\ndecal 1", "a.txi", log.handler()));
    REQUIRE(log.warnings.size() == 6);
    CHECK_THAT(log.warnings[4].message, Catch::Contains("the keyword is envmaptexture"));
    with_txi(counting_tga(1, 1), "\xFF\xFE", log.options());
    CHECK(log.has("unreadable-txi"));
}
