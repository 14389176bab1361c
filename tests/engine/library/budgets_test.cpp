#include "support/odyssey_fixtures.hpp"
#include "support/results.hpp"
#include "support/texture_files.hpp"

#include <mdlrt/engine/odyssey/area.hpp>

#include "support/catch.hpp"

#include <fmt/format.h>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

struct Budgeted {
    /// A text model of one node below its root.
    void add(const std::string& name, std::string_view node, std::string_view supermodel = "NULL") {
        files.add(name + ".mdl",
                  fmt::format("#MDLedit\nnewmodel {0}\nsetsupermodel {0} {2}\nbeginmodelgeom {0}\n"
                              "node dummy {0}\nparent NULL\nendnode\n{1}endmodelgeom {0}\ndonemodel {0}\n",
                              name, node, supermodel));
    }
    void add_painted(const std::string& name, const std::string& texture, std::string_view supermodel = "NULL") {
        odyssey::ModelDesc model = quad_model(name);
        model.nodes.back().mesh.texture = texture;
        model.supermodel = supermodel;
        add_model(files, model);
        files.add(texture + ".tga", tga_file(3, side, side, 8, repeated(bytes_from({0, 200}), side * side / 2)));
    }
    std::ptrdiff_t warnings(std::string_view rule) const {
        return std::count_if(log.warnings.begin(), log.warnings.end(),
                             [&](const Warning& each) { return each.rule == rule; });
    }

    static constexpr int side = 256;
    static constexpr std::size_t texture_bytes = std::size_t{4} * side * side;
    MemoryFiles files;
    WarningLog log;
    Camera camera{{0, -10, 5}};
};

}  // namespace

TEST_CASE_METHOD(Budgeted, "Past its budget a library reduces textures, and then leaves them out") {
    constexpr std::size_t budget = texture_bytes * 3 / 2;
    const Library library{files, {.load = log.options(), .texture_bytes = budget}};
    std::vector<Instance> instances;
    DrawList list;
    const auto shown = [&](const std::string& name) {
        add_painted(name, name + "_skin");
        instances.emplace_back(must(library.find(name))).update(0);
        list.clear();
        instances.back().collect(camera, list);
        return list.items.at(0).material.base;
    };
    CHECK(shown("a")->width == side);
    CHECK(log.warnings.empty());
    const Texture* const lesser = shown("b");
    CHECK(lesser->width == side / 2);
    CHECK(pixel_at(*lesser, 5, 7) == Rgba{100, 100, 100, 255});
    CHECK(warnings("texture-budget") == 1);
    CHECK(shown("c")->width == side / 2);
    CHECK(shown("d") == nullptr);
    CHECK(warnings("bad-texture") == 1);
    CHECK(library.memory_use().textures == budget);

    instances.clear();
    list.clear();
    CHECK(shown("e")->width == side);
}

TEST_CASE_METHOD(Budgeted, "A library that only checks reads a shared texture or supermodel once") {
    add("base", "");
    add_painted("a", "wall", "base");
    add_painted("b", "wall", "base");
    const Library library{files, {.checks_only = true}};
    const std::size_t first = library.check(must(ModelFiles::find(files, "a"))).size();
    files.remove("wall.tga");
    files.remove("base.mdl");
    CHECK(library.check(must(ModelFiles::find(files, "b"))).size() == first);
    CHECK(library.memory_use().textures == 0);
}

TEST_CASE_METHOD(Budgeted, "An area's rooms share its particles equally") {
    add("fog", "node emitter jet\nparent fog\nupdate Fountain\nrender Normal\nbirthrate 6000\nlifeExp 9\nsizeStart "
               "1\nendnode\n");
    add("bare", "");
    const Library library{files, {log.options()}};
    const std::size_t budget = GENERATE(90, 9000);
    odyssey::Area area =
        must(odyssey::Area::load(library, {{{"fog"}, {"bare"}, {"fog"}, {"fog"}}}, {}, {.particles = budget}));
    for (int frame = 0; frame < 3; ++frame)
        area.update(1.0F / 60);
    DrawList list;
    area.rooms().back().collect(camera, list);
    CHECK(list.stream.size() / 6 == (budget == 90 ? 30 : 300));
    CHECK(warnings("area-budget") == (budget == 90 ? 1 : 0));
}

TEST_CASE_METHOD(Budgeted, "An area bounds the instances that its rooms nest") {
    const auto references = [](std::string_view from, std::string_view to) {
        std::string nodes;
        for (int node = 0; node < 31; ++node)
            nodes += fmt::format("node reference r{}\nparent {}\nrefModel {}\nendnode\n", node, from, to);
        return nodes;
    };
    add("room", references("room", "bush"));
    add("bush", references("bush", "leaf"));
    add_painted("leaf", "null");
    const Library library{files, {log.options()}};
    odyssey::Area area = must(odyssey::Area::load(library, {std::vector<odyssey::AreaLayout::Placement>(7, {"room"})}));
    DrawList list;
    area.rooms().back().collect(camera, list);
    CHECK(list.items.empty());
    area.rooms().front().collect(camera, list);
    CHECK(list.items.size() == 31 * 31);
    CHECK(warnings("area-budget") == 1);
}
