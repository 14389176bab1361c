// write_seeds OUT [FOLDER...]: writes each fuzz target's first inputs to OUT/TARGET, from the tests' fixtures and
// from the small files under the folders.
#include "convert/odyssey_decompile.hpp"
#include "support/archives.hpp"
#include "support/character.hpp"
#include "support/collision.hpp"
#include "support/exercise.hpp"
#include "support/odyssey_fixtures.hpp"
#include "support/source_shapes.hpp"
#include "support/texture_files.hpp"

#include <mdlrt/loader/format.hpp>
#include <mdlrt/loader/names.hpp>

#include <fstream>

using namespace mdlrt;
using namespace mdlrt::test;
namespace fs = std::filesystem;

namespace {

constexpr std::size_t largest_seed = 65536;

class Seeds {
public:
    explicit Seeds(fs::path root) : root_(std::move(root)) {}

    void add(const char* target, const std::vector<Bytes>& files) {
        Bytes input;
        for (const Bytes& file : files)
            input = &file == files.data() ? file : joined({input, bytes_of(file_separator), file});
        if (input.size() > largest_seed) return;
        fs::create_directories(root_ / target);
        std::ofstream{root_ / target / ("seed-" + std::to_string(++count_)), std::ios::binary}.write(
            reinterpret_cast<const char*>(input.data()), std::ssize(input));
    }

private:
    fs::path root_;
    int count_ = 0;
};

void add_decompiled(Seeds& seeds, const Bytes& mdl, const Bytes& mdx) {
    static const Arena arena = Arena::create().value();
    const Result<odyssey::Image> image = odyssey::Image::load(arena, "seed", mdl, mdx);
    if (image) seeds.add("odyssey_text", {bytes_of(convert::decompile(*image))});
}

void add_models(Seeds& seeds) {
    for (const odyssey::Game game : {odyssey::Game::k1, odyssey::Game::k2}) {
        const odyssey::WrittenModel all = written(every_type_model("a", game));
        add_decompiled(seeds, all.mdl, all.mdx);
        seeds.add("odyssey_binary", {all.mdl, all.mdx});
    }
    odyssey::ModelDesc heir = two_bone_model("a");
    heir.supermodel = "b";
    heir.animations.clear();
    const odyssey::WrittenModel base = written(two_bone_model("b"));
    const odyssey::WrittenModel body = written(heir, base.numbering);
    seeds.add("odyssey_binary", {body.mdl, body.mdx, base.mdl, base.mdx});

    for (convert::SourceModel model : {one_square(), every_source_record()}) {
        model.name = "b.mdl";
        model.includes.clear();
        const Bytes included = convert::write_source(model).mdl;
        model.name = "a.mdl";
        for (const bool with_include : {false, true}) {
            if (with_include) {
                model.includes = {"models/b.mdl"};
                for (convert::SequenceDesc& sequence : model.sequences)
                    sequence.name += "_own";
            }
            const convert::SourceFiles files = convert::write_source(model);
            seeds.add("source", {files.mdl, files.vvd, files.vtx, files.ani, with_include ? included : Bytes{}});
        }
    }
}

void add_saved_states(Seeds& seeds) {
    for (const Format format : {Format::odyssey, Format::source}) {
        Character scene{format};
        Bytes bytes;
        caught_in_action(scene).save(bytes);
        seeds.add("saved_state", {bytes});
    }
}

void add_collision(Seeds& seeds) {
    convert::PhysicsDesc ragdoll = small_ragdoll();
    ragdoll.other_blocks = "collisionrules { selfcollisions 1 collisionpair 0,1 } break { model a }";
    seeds.add("phy", {convert::write_phy(ragdoll)});
    convert::WalkmeshDesc mesh = small_room();
    for (const bool is_room : {true, false}) {
        mesh.is_room = is_room;
        seeds.add("walkmesh", {convert::write_walkmesh(mesh)});
    }
}

void add_archives(Seeds& seeds) {
    const ArchivedFiles files{{"a.mdl", "first"}, {"b.mdl", "second", 0, 2}};
    seeds.add("erf", {make_erf(files)});
    seeds.add("rim", {make_rim(files)});
    seeds.add("bif", {make_bif(files)});
    seeds.add("key", {make_key({{"data\\a.bif", files}})});
    seeds.add("install",
              {bytes_of(R"(a { installdir garrysmod name "b\"c" 0 { path d\e } 4000 { garrysmod { vpk f dir cfg } }
        FileSystem { SteamAppId 4000 SearchPaths { game |appid_4000|garrysmod/* game+mod g.vpk } } })")});
    seeds.add("gma", {make_gma(files)});
    for (const int version : {1, 2})
        seeds.add("vpk", {make_vpk(files, version)});
}

void add_textures(Seeds& seeds) {
    seeds.add("tpc", {tpc_file(0, 2, 2, 4, 2, Bytes(20))});
    seeds.add("tpc", {tpc_file(8, 4, 24, 2, 1, Bytes(48), "cube 1")});
    seeds.add("tpc", {tpc_file(48, 8, 4, 2, 1, Bytes(48), "proceduretype cycle\nnumx 2\nnumy 1\nfps 9")});
    seeds.add("tga", {tga_file(2, 2, 2, 32, Bytes(16))});
    seeds.add("tga", {tga_file(10, 2, 2, 24, bytes_from({0x83, 1, 2, 3}))});
    seeds.add("dds", {bioware_dds_file(4, 4, 3, Bytes(24))});
    seeds.add("dds", {microsoft_dds_file(4, 4, "DXT5", Bytes(16))});
    for (const int format : {0, 13, 17, 24, 34})
        seeds.add("vtf", {vtf_file({format % 6, 4, 4, format, 1, 1, 1, 0, Bytes(128)})});
}

void add_text(Seeds& seeds) {
    seeds.add("txi", {bytes_of("proceduretype cycle\nnumx 1\nnumy 6\nfps 8\nblending additive\nclamp 3\ndecal 1\n")});
    seeds.add("txi", {bytes_of("isbumpmap 1\nbumpmapscaling 2\ncube 1\nfilerange 6\nenvmaptexture b\n")});
    seeds.add("area_and_lip", {bytes_of("beginlayout\nroomcount 1\na 0 1 2\ntrackcount 0\nobstaclecount 0\n"
                                        "doorhookcount 1\na d 0 0 0 0 1 0 0 0\ndonelayout\n")});
    seeds.add("area_and_lip", {bytes_of("a 1\n  b\nb 0\n")});
    seeds.add("area_and_lip", {joined({bytes_of("LIP V1.0"), Bytes(4), little_endian(2, 4), Bytes(10)})});
    seeds.add("2da",
              {bytes_of("2DA V2.0\nDEFAULT: 0\nlabel modeltype modela normalhead head\n0 \"a b\" B c 0x0 ****\n")});
    seeds.add("2da", {joined({bytes_of("2DA V2.b\nlabel\trace\t"), Bytes(1), little_endian(1, 4), bytes_of("0\t"),
                              Bytes(6), bytes_of("a"), Bytes(1)})});
    seeds.add("key_values", {bytes_of("#base b\n#include \"a\"\nroot { key \"value\" [$WIN32] // note\n in { } }")});
    seeds.add("vmt", {bytes_of("patch { include b insert { $color \"{1 2 3}\" } replace { $basetexture c } }")});
    seeds.add("vmt",
              {bytes_of("VertexLitGeneric { $basetexture t $bumpmap t $phong 1 $envmap t $v \"[1 2]\" Proxies { "
                        "Sine { sineMax $v[1] resultVar $n } Divide { srcVar1 $v srcVar2 $n resultVar $color } "
                        "BurnLevel { resultVar $phongboost } TextureScroll { textureScrollVar $v } "
                        "TextureTransform { scaleVar $n translateVar $v resultVar $basetexturetransform } "
                        "AnimatedTexture { animatedTextureVar $bumpmap animatedTextureFrameNumVar $frame } } }")});
    seeds.add("vmt", {bytes_of("Eyes { \">=dx90\" { ldr?$alpha .5 } $t \"center 0 0 scale 1 1 rotate 9\" }")});
}

Bytes small_file(const Result<ResourcePtr>& file) {
    return file ? (*file)->read_all(largest_seed).value_or(Bytes{}) : Bytes{};
}

void add_real_model(Seeds& seeds, const ModelFiles& files, const Bytes& mdl) {
    const auto beside = [&](const char* extension) { return small_file(files.companion(extension)); };
    const Signature signature = identify(files.mdl()).value_or(Signature{});
    if (signature.text) return seeds.add("odyssey_text", {mdl});
    if (signature.format == Format::odyssey) {
        add_decompiled(seeds, mdl, beside(".mdx"));
        return seeds.add("odyssey_binary", {mdl, beside(".mdx")});
    }
    const Bytes triangles = beside(".dx90.vtx");
    seeds.add("source", {mdl, beside(".vvd"), triangles.empty() ? beside(".vtx") : triangles, beside(".ani")});
}

void add_real_file(Seeds& seeds, const fs::path& path) {
    static const std::map<std::string, const char*> targets{
        {".tpc", "tpc"},          {".tga", "tga"},          {".dds", "dds"},          {".vtf", "vtf"},
        {".txi", "txi"},          {".vmt", "vmt"},          {".erf", "erf"},          {".mod", "erf"},
        {".rim", "rim"},          {".bif", "bif"},          {".vpk", "vpk"},          {".gma", "gma"},
        {".lyt", "area_and_lip"}, {".vis", "area_and_lip"}, {".lip", "area_and_lip"}, {".txt", "key_values"},
        {".phy", "phy"},          {".wok", "walkmesh"},     {".pwk", "walkmesh"},     {".dwk", "walkmesh"},
        {".2da", "2da"}};
    const Bytes bytes = small_file(open_file(path));
    if (bytes.empty()) return;
    const std::string extension = fold_case(path_to_utf8(path.extension()));
    if (extension == ".mdl" || extension == ".ascii") add_real_model(seeds, ModelFiles::at(path).value(), bytes);
    if (targets.contains(extension)) seeds.add(targets.at(extension), {bytes});
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    Seeds seeds{argv[1]};
    add_models(seeds);
    add_saved_states(seeds);
    add_collision(seeds);
    add_archives(seeds);
    add_textures(seeds);
    add_text(seeds);
    for (const char* folder : std::span{argv + 2, argv + argc}) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator{folder})
            add_real_file(seeds, entry.path());
    }
}
