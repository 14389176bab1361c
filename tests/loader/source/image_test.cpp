#include "loading.hpp"

#include "support/allocations.hpp"

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::source;
using namespace mdlrt::test;
using convert::write_source;

namespace {

Result<Image> load_by_name(const MemoryFiles& files, WarningLog& log, Parts parts = Parts::all) {
    return Image::load(must(Arena::create()), must(ModelFiles::find(files, "models/fixture")), log.options(), parts);
}

const vtx::StripGroup& first_group(Bytes& file) {
    return header_of<vtx::Header>(file).body_parts()[0].models()[0].lods()[0].meshes()[0].groups(0)[0];
}

}  // namespace

TEST_CASE("Every table of a Source model can be read in place") {
    const Image image = loaded(every_source_record());
    const Header& header = image.header();
    CHECK(header.name() == "fixture.mdl");
    CHECK(header.surface_property() == "default");
    CHECK(header.key_values() == "mdlkeyvalue { prop_data { base Wooden } }");
    CHECK(header.bones()[1].name() == "head");
    CHECK(header.bones()[1].pose_to_bone.get()[3] == glm::vec3{0, 0, -10});
    CHECK(header.bones()[3].procedural<AxisInterpBone>()->axis == 2);
    CHECK(header.bones()[3].procedural<JiggleBone>() == nullptr);
    CHECK(header.bones()[4].procedural<QuatInterpBone>()->triggers().size() == 2);
    CHECK(header.bones()[6].procedural<JiggleBone>()->boing()->amplitude == 0.25F);
    CHECK(header.bones()[7].procedural<TwistBone>()->targets()[0].bone == 7);
    CHECK(header.hitbox_sets()[0].hitboxes()[0].name() == "skull");
    CHECK(header.attachments()[0].name() == "eyes");
    CHECK(header.animations()[1].sections().size() == 4);
    CHECK(header.sequences()[0].events()[0].options.get() == "left");
    CHECK(header.sequences()[0].activity_modifiers()[0].name() == "calm");
    CHECK(header.sequences()[1].animations()[1] == 2);
    CHECK(header.sequences()[1].pose_keys(0)[1] == 1.0F);
    CHECK(header.sequences()[1].pose_keys(1).size() == 1);
    CHECK(header.weights(header.sequences()[1]).size() == 8);
    CHECK(header.node_name(1) == "sit");
    CHECK(header.transitions()[1] == 2);
    CHECK(header.material_folder(0) == "models\\Props\\");
    CHECK(header.skin(1)[0] == 1);
    CHECK(header.flex_drivers()[0].controls()[0].max == 8.0F);
    CHECK(header.body_parts()[1].models()[0].meshes()[0].flexes()[1].deltas()[0].vertex == 7);
    CHECK(header.index_file->replacement_lists()[1].replacements()[0].name() == "far");
    CHECK(header.vertex_file->fixups().empty());
}

TEST_CASE("A long name comes from the second header, which is optional") {
    auto model = one_square();
    model.name = std::string(90, 'n') + ".mdl";
    CHECK(loaded(model).header().name() == model.name);
    model.second_header = false;
    CHECK(loaded(model).header().name() == std::string(63, 'n'));
}

TEST_CASE("A load takes no heap, and little more of the arena than its files") {
    const auto files = write_source(every_source_record());
    const std::size_t resident = must(load(files)).resident_bytes();
    CHECK(resident <= files.mdl.size() + files.vvd.size() + files.vtx.size() + 512);
    CHECK(allocations_in([&] { must(load(files)); }) == 0);
}

TEST_CASE("The run-time slots hold addresses in either placement, whatever the file had in them") {
    auto files = write_source(one_square());
    header_of<Header>(files.mdl).index_file.word = 0xDEADBEEF;
    const Arena arena = must(Arena::create({1 << 20, GENERATE(Placement::low, Placement::windowed)}));
    const Image image = must(Image::load(arena, "fixture", files.mdl, files.vvd, files.vtx));
    CHECK(image.header().vertex_file->id.get() == "IDSV");
    CHECK(image.header().index_file->version == 7);
    CHECK_FALSE(must(Image::load(arena, "fixture", files.mdl, {}, {})).has_geometry());
}

TEST_CASE("A root LOD drops vertices and finer triangles") {
    auto model = every_source_record();
    const Image whole = loaded(model), coarse = loaded(model, {.root_lod = 1});
    CHECK(whole.vertices().size() == 18);
    CHECK(coarse.vertices().size() == 14);
    CHECK(coarse.lod_meshes(1, 0, 0).empty());
    CHECK(corners_of(coarse, 1, 0, 1) == corners_of(whole, 1, 0, 1));

    SECTION("never the shadow LOD") {
        CHECK(loaded(model, {.root_lod = 7}).header().root_lod == 1);
    }
    SECTION("nor one that the model forbids") {
        model.allowed_root_lods = 1;
        CHECK(loaded(model, {.root_lod = 1}).header().root_lod == 0);
    }
    SECTION("nor when the meshes' counts for it are missing") {
        auto files = write_source(model);
        edit(header_of<Header>(files.mdl).body_parts()[0].models()[0].meshes()[0]).lod_vertex_counts[1] = 0;
        WarningLog log;
        CHECK(must(load(files, {.on_warning = log.handler(), .root_lod = 1})).vertices().size() == 18);
        CHECK(log.has("root-lod-ignored"));
    }
}

TEST_CASE("The size of a strip group is found even when the strips do not follow the groups") {
    auto model = one_square();
    model.body_parts[0].models[0].meshes = {squares(4)};
    model.corners_per_group = 6;
    model.version = GENERATE(48, 49);
    model.long_vtx = GENERATE(false, true);
    auto files = write_source(model);
    const auto* strip = reinterpret_cast<const std::byte*>(&first_group(files.vtx).strips(0)[0]);
    const Bytes moved(strip, strip + sizeof(vtx::Strip) + vtx::long_form_bytes);
    const auto distance = files.vtx.data() + files.vtx.size() - strip;
    files.vtx.insert(files.vtx.end(), moved.begin(), moved.end());
    auto& link = edit(first_group(files.vtx)).strips;
    link.offset = link.offset + static_cast<std::int32_t>(distance);
    CHECK(corners_of(must(load(files)), 0, 0, 0) == corners_of(model.body_parts[0].models[0], 0));
}

TEST_CASE("Strips and quads become triangles") {
    auto model = one_square();
    auto& mesh = model.body_parts[0].models[0].meshes[0];
    mesh.strip_flags = 2;
    model.long_vtx = GENERATE(false, true);
    mesh.lods = {model.long_vtx ? std::vector<std::uint16_t>{0, 1, 3, 2} : std::vector<std::uint16_t>{0, 1, 2, 3, 3}};
    const Image image = loaded(model);
    std::vector<std::uint32_t> corners;
    image.append_triangles(image.lod_meshes(0, 0, 0)[0], corners);
    using Corners = std::vector<std::uint32_t>;
    CHECK(corners == (model.long_vtx ? Corners{0, 1, 3, 0, 3, 2} : Corners{0, 1, 2, 2, 1, 3}));
}

TEST_CASE("Older versions are converted, and keep their number") {
    auto model = every_source_record();
    model.version = GENERATE(44, 45, 46, 47, 48, 49);
    auto files = write_source(model);
    edit(header_of<Header>(files.mdl).animations()[0]).zero_frames_offset = 8;
    WarningLog log;
    const Image image = must(load(files, log.options()));
    const auto animations = image.header().animations();
    CHECK(image.header().version == model.version);
    CHECK((animations[1].frame_count == 1 && animations[1].data.block == -1) == (model.version < 46));
    CHECK(log.has("obsolete-sections") == (model.version < 46));
    CHECK((animations[0].zero_frames_offset == 0) == (model.version < 48));
    CHECK((animations[2].flags == 0) == (model.version < 49));
}

TEST_CASE("What published models do is accepted") {
    auto files = write_source(every_source_record());
    Header& header = header_of<Header>(files.mdl);
    header.flex_sliders.offset = -12345;
    edit(header.hitbox_sets()[0].hitboxes()[0]).name.offset = header.length - 1;
    edit(header.sequences()[0].animations()[0]) = 999;
    edit(header.animations()[1]).data.offset = -77;
    edit(header.body_parts()[1].models()[0].meshes()[0].flexes()[0].deltas()[0]).vertex = 60000;
    edit(header_of<vvd::Header>(files.vvd).vertices()[0]).bones[2] = 255;
    header_of<vvd::Header>(files.vvd).tangents.offset = 0;
    files.mdl.resize(files.mdl.size() + 3);

    const Image image = must(load(files));
    CHECK(image.header().hitbox_sets()[0].hitboxes()[0].name().empty());
    CHECK(image.tangents().empty());
}

TEST_CASE("Companions are chosen by their checksums") {
    MemoryFiles files;
    WarningLog log;
    add_source(files, one_square());
    const Bytes good = files["models/fixture.dx90.vtx"];
    Bytes stale = good;
    header_of<vtx::Header>(stale).checksum = 1;

    SECTION("a stale one beside a good .dx90.vtx is not noticed") {
        files.add("models/fixture.sw.vtx", stale);
        CHECK(must(load_by_name(files, log)).has_geometry());
        CHECK(log.warnings.empty());
    }
    SECTION("each other name is tried") {
        files.add("models/fixture.dx90.vtx", stale);
        CHECK(refusal(load_by_name(files, log)).code == ErrorCode::mismatch);
        files.add(GENERATE("models/fixture.vtx", "models/fixture.dx80.vtx", "models/fixture.sw.vtx"), good);
        CHECK(must(load_by_name(files, log)).has_geometry());
        CHECK(log.has("vtx-checksum"));
    }
    SECTION("a file of another kind is not called stale") {
        const std::string kind = GENERATE(".vvd", ".vtx");
        files.add(kind == ".vtx" ? "models/fixture.dx90.vtx" : "models/fixture.vvd",
                  "version https://git-lfs" + std::string(100, ' '));
        CHECK_THAT(refusal(load_by_name(files, log)).message,
                   Catch::StartsWith("not a " + kind) && Catch::Contains("LFS"));
    }
    SECTION("a stale .phy is a warning") {
        files.add("models/fixture.phy", Bytes(16));
        must(load_by_name(files, log));
        CHECK(log.has("phy-checksum"));
    }
    SECTION("without one, the model is a skeleton") {
        files.remove(GENERATE("models/fixture.vvd", "models/fixture.dx90.vtx"));
        const Image image = must(load_by_name(files, log));
        CHECK(image.lod_count() == 0);
        CHECK(image.vertices(image.header().body_parts()[0].models()[0]).empty());
        CHECK(log.has("missing-geometry"));
    }
    SECTION("an include opens none") {
        CHECK_FALSE(must(load_by_name(files, log, Parts::mdl_only)).has_geometry());
        CHECK(files.opens() == 1);
    }
}

TEST_CASE("An animation block is read alone") {
    const auto files = write_source(every_source_record());
    const Image image = must(load(files));
    const Arena arena = must(Arena::create());
    const auto block = [&](std::span<const std::byte> ani, int index) {
        return image.load_block(arena, MemoryResource{"fixture.ani", ani}, index);
    };
    const Block first = must(block(files.ani, 1));
    CHECK(Bytes(first.data(), first.data() + first.size()) ==
          Bytes(files.ani.begin() + sizeof(Header), files.ani.end()));
    CHECK(refusal(block(files.ani, 0)).code == ErrorCode::bad_index);
    CHECK(refusal(block(files.ani, 2)).code == ErrorCode::bad_index);
    CHECK(refusal(block(files.mdl, 1)).code == ErrorCode::unsupported);
    CHECK(refusal(block(std::span{files.ani}.first(420), 1)).file == "fixture.ani");
}
