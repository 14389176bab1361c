#include "loading.hpp"

#include "support/catch.hpp"
#include <rapidcheck.h>

using namespace mdlrt;
using namespace mdlrt::source;
using namespace mdlrt::test;
using convert::write_source;

namespace {

int between(int low, int high) {
    return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}

convert::SourceModel any_model() {
    auto model = one_square();
    model.version = between(44, 49);
    model.fixups = between(0, 1) == 1;
    model.long_vtx = between(0, 1) == 1;
    model.corners_per_group = 3 * between(1, 40);
    model.lods.resize(between(1, 4));
    model.body_parts.resize(between(1, 2));
    float x = 0;
    for (auto& part : model.body_parts) {
        part.models.resize(between(1, 2));
        for (auto& choice : part.models) {
            choice.meshes.resize(between(0, 3));
            for (auto& mesh : choice.meshes)
                mesh = squares(between(1, 12), ++x, between(0, 1));
        }
    }
    return model;
}

}  // namespace

TEST_CASE("What the Source writer writes, the loader reads back") {
    CHECK(rc::check([] {
        const auto model = any_model();
        const int root = between(0, static_cast<int>(model.lods.size()) - 1);
        const Image image = loaded(model, {.root_lod = root});
        RC_ASSERT(image.header().root_lod == root);
        for (std::size_t part = 0; part < model.body_parts.size(); ++part) {
            const auto& choices = model.body_parts[part].models;
            for (std::size_t number = 0; number < choices.size(); ++number) {
                for (int lod = root; lod < image.lod_count(); ++lod)
                    RC_ASSERT((corners_of(image, part, number, lod) == corners_of(choices[number], lod)));
            }
        }
        // The fixture keeps each vertex's y in its tangent too.
        for (std::size_t vertex = 0; vertex < image.vertices().size(); ++vertex)
            RC_ASSERT(image.tangents()[vertex].get().w == image.vertices()[vertex].position.get().y);
    }));
}

TEST_CASE("The vector scans find one bad number wherever it lies") {
    CHECK(rc::check([] {
        auto model = one_square();
        model.body_parts[0].models[0].meshes = {squares(between(1, 40))};
        auto files = write_source(model);
        const auto& group =
            header_of<vtx::Header>(files.vtx).body_parts()[0].models()[0].lods()[0].meshes()[0].groups(0)[0];
        const int vertices = group.vertices.count, vertex = between(0, vertices - 1);
        const auto too_large = static_cast<std::uint16_t>(between(0, 1) == 0 ? vertices : between(vertices, 65535));
        switch (between(0, 2)) {
        case 0: edit(group.indices()[between(0, group.indices.count - 1)]) = too_large; break;
        case 1: edit(group.vertices()[vertex]).mesh_vertex = too_large; break;
        default: edit(header_of<vvd::Header>(files.vvd).vertices()[vertex]).bones[0] = static_cast<U8>(between(2, 255));
        }
        RC_ASSERT(refusal(load(files)).code == ErrorCode::bad_index);
    }));
}

TEST_CASE("Every prefix of a Source file is refused") {
    const auto whole = write_source(every_source_record());
    for (const auto file : {&convert::SourceFiles::mdl, &convert::SourceFiles::vvd, &convert::SourceFiles::vtx}) {
        auto files = whole;
        std::size_t accepted = 0;
        for (Bytes& bytes = files.*file; bytes.size() > 1;) {
            bytes.pop_back();
            // Keep the length true, or it alone would give every cut away.
            if (&bytes == &files.mdl && bytes.size() >= sizeof(Header))
                header_of<Header>(bytes).length = static_cast<std::int32_t>(bytes.size());
            accepted += load(files) ? 1 : 0;
        }
        CHECK(accepted == 0);
    }
}
