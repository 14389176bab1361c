// What every load promises of any provider: it goes by the names that it asks for, and a miss throws nothing.
#include "support/archives.hpp"
#include "support/odyssey_fixtures.hpp"
#include "support/results.hpp"
#include "support/source_shapes.hpp"
#include "support/texture_files.hpp"

#include <mdlrt/loader/odyssey/area.hpp>
#include <mdlrt/loader/odyssey/image.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>
#include <mdlrt/loader/source/image.hpp>
#include <mdlrt/loader/source/key_values.hpp>
#include <mdlrt/loader/source/material.hpp>

#include "support/allocations.hpp"
#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

/// Gives all its files one origin, which says nothing true of any.
class Pak final : public ResourceProvider {
public:
    explicit Pak(std::string origin) : origin_(std::move(origin)) {}

    Result<ResourcePtr> open(std::string_view name) const override {
        if (!files.open(name)) return fail(ErrorCode::not_found, {}, {});
        return std::make_unique<MemoryResource>(origin_, files[name]);
    }

    mutable MemoryFiles files;

private:
    std::string origin_;
};

std::string text_model(const std::string& name, const std::string& supermodel) {
    return "newmodel " + name + "\nsetsupermodel " + name + " " + supermodel + "\nbeginmodelgeom " + name +
           "\nnode dummy " + name + "\nparent NULL\nendnode\nendmodelgeom " + name + "\ndonemodel " + name + "\n";
}

Arena small_arena() {
    return must(Arena::create({.capacity = 1 << 20}));
}

}  // namespace

TEST_CASE("Nothing is decided by the spelling of an origin") {
    const std::string origin = GENERATE("pak0#36", "", "other.tpc", "other.dx90.vtx");
    CAPTURE(origin);
    Pak pak{origin};
    WarningLog log;

    SECTION("a texture of each kind, by its whole name") {
        pak.files.add("a.vtf", vtf_file({.width = 2, .image = Bytes(8)}));
        pak.files.add("a.tga", tga_file(3, 3, 1, 8, Bytes(3)));
        pak.files.add("a.dds", bioware_dds_file(4, 4, 3, Bytes(8)));
        pak.files.add("a.tpc", tpc_file(0, 5, 1, 1, 1, Bytes(5)));
        int width = 2;
        for (const char* name : {"A.VTF", "./a.tga", "a.dds", "a.tpc"}) {
            const TextureRef texture = must(load_texture(pak, name));
            CHECK(texture->width == width++);
            CHECK(texture->origin == origin);
        }
        const Error miss = refusal(load_texture(pak, "b.vtf"));
        CHECK((miss.code == ErrorCode::not_found && miss.file == "b.vtf"));
    }
    SECTION("an Odyssey texture, its TXI and its series") {
        pak.files.add("wall.txi", "filerange 2\nclamp 3");
        pak.files.add("wall0.tga", tga_file(3, 1, 1, 8, bytes_from({7})));
        pak.files.add("wall1.tpc", tpc_file(0, 1, 1, 1, 1, bytes_from({9})));
        const TextureRef wall = must(odyssey::find_texture(pak, "wall", log.options())).texture;
        CHECK((wall->frames == 2 && wall->clamp_u));
        CHECK(pixel_at(*wall, 0, 0, 1)[0] == 9);
    }
    SECTION("a patch, and KeyValues that include their neighbours") {
        pak.files.add("materials/props/a.vmt", "patch { include materials/b.vmt insert { $alpha .5 } }");
        pak.files.add("materials/b.vmt", "UnlitGeneric { $basetexture c }");
        const std::string_view folders[]{"Props\\"};
        const source::Vmt vmt = must(source::find_vmt(pak, folders, "A", log.options()));
        CHECK((vmt.texture("$basetexture") == "materials/c.vtf" && vmt.number("$alpha") == 0.5F));

        pak.files.add("cfg/a.txt", "#base b.txt root { own 1 }");
        pak.files.add("cfg/b.txt", "root { inherited 2 }");
        CHECK(must(source::load_key_values(pak, "cfg/a.txt", log.options())).children.at(0).text("inherited") == "2");
    }
    SECTION("an Odyssey model with its MDX, and text with a supermodel") {
        add_model(pak.files, quad_model("base"));
        pak.files.add("heir.mdl", text_model("heir", "base"));
        const auto load = [&](const char* name) {
            return must(odyssey::Image::load(small_arena(), must(ModelFiles::find(pak, name)), log.options()));
        };
        CHECK(load("base").node_total() == 2);
        CHECK(load("heir").header().geometry.node_count == 4);
    }
    SECTION("a layout") {
        pak.files.add("m01.lyt", "beginlayout\nroomcount 1\nhall 1 2 3\ndonelayout");
        CHECK(must(odyssey::load_lyt(*must(pak.open("m01.lyt")), log.options())).rooms.size() == 1);
    }
    SECTION("a Source model, whose stale .dx90.vtx is noticed") {
        add_source(pak.files, one_square());
        const ModelFiles model = must(ModelFiles::find(pak, "models/fixture"));
        CHECK(must(source::Image::load(small_arena(), model, log.options())).has_geometry());

        pak.files.add("models/fixture.sw.vtx", pak.files["models/fixture.dx90.vtx"]);
        pak.files["models/fixture.dx90.vtx"][offsetof(source::vtx::Header, checksum)] ^= std::byte{1};
        WarningLog stale;
        CHECK(must(source::Image::load(small_arena(), model, stale.options())).has_geometry());
        CHECK(stale.has("vtx-checksum"));
    }
    CHECK(log.warnings.empty());
}

#ifdef MDLRT_COUNTS_THROWS

TEST_CASE("An absent file throws nothing, even inside the loader") {
    const ScratchFolder folder;
    MemoryFiles made;
    add_model(made, quad_model("no_mdx"));
    add_source(made, one_square());
    folder.write("kotor/chitin.key", make_key({{"data\\lost.bif", {{"in_bif.mdl", "x"}}}}));
    folder.write("kotor/Override/no_mdx.mdl", made["no_mdx.mdl"]);
    folder.write("kotor/Override/orphan.mdl", text_model("orphan", "absent"));
    folder.write("kotor/Override/series.txi", "filerange 2");
    folder.write("pak_dir.vpk", make_vpk({{"models/in_part.mdl", "x", 3}}));
    folder.write("loose/materials/patch.vmt", "patch { include materials/absent.vmt }");
    folder.write("loose/base.txt", "#base absent.txt root {}");
    folder.write("loose/damaged.vtf", "not a texture");
    const auto bare = folder.write("loose/bare.mdl", made["models/fixture.mdl"]);
    const auto removed = folder.write("loose/removed.mdl", "x");
    const Arena arena = small_arena();
    const auto misses = [](const auto& result) { return !result && result.error().code == ErrorCode::not_found; };
    WarningLog log;
    Resources files;
    const std::size_t earlier_throws = throw_count();

    for (const char* place : {"kotor", "pak_dir.vpk", "loose"})
        must(files.mount(folder.path() / place));
    must(files.open("removed.mdl"));
    std::filesystem::remove(removed);
    CHECK(misses(files.mount(folder.path() / "absent")));
    CHECK(misses(open_file(removed)));
    CHECK(misses(ModelFiles::at(removed)));
    for (const char* name : {"absent", "../absent", "in_bif", "models/in_part", "removed"})
        CHECK(misses(ModelFiles::find(files, name)));
    CHECK(!must(files.list("in_bif")).at(0).copies.at(0).fault.empty());

    CHECK(misses(odyssey::Image::load(arena, must(ModelFiles::find(files, "no_mdx")))));
    must(odyssey::Image::load(arena, must(ModelFiles::find(files, "orphan")), log.options()));
    for (const ModelFiles& model : {must(ModelFiles::at(bare)), must(ModelFiles::find(files, "bare"))}) {
        must(source::Image::load(arena, model, log.options()));
        CHECK(misses(source::find_vtx(model)));
    }

    for (const char* name : {"absent", "NULL", "series"})
        CHECK(misses(odyssey::find_texture(files, name)));
    CHECK(misses(load_texture(files, "absent.vtf")));
    CHECK(misses(source::find_vmt(files, {}, "absent")));
    CHECK(misses(source::load_key_values(files, "absent.txt")));
    must(source::find_vmt(files, {}, "patch", log.options()));
    must(source::load_key_values(files, "base.txt", log.options()));
    for (const char* rule : {"missing-supermodel", "missing-geometry", "material-patch", "keyvalues-include"})
        CHECK(log.has(rule));
    CHECK(throw_count() == earlier_throws);

    CHECK_FALSE(load_texture(files, "damaged.vtf"));
    CHECK(throw_count() > earlier_throws);
}

#endif
