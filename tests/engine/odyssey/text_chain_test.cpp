#include "support/files.hpp"
#include "support/results.hpp"

#include <mdlrt/engine/library.hpp>
#include <mdlrt/engine/odyssey/model.hpp>

#include "support/catch.hpp"

#include <fmt/format.h>

using namespace mdlrt;
using namespace mdlrt::test;

TEST_CASE("Each model of a chain of text models is read once") {
    constexpr int length = 20;
    MemoryFiles files;
    for (int link = 0; link < length; ++link) {
        files.add(fmt::format("m{}.mdl", link),
                  fmt::format("newmodel m\nsetsupermodel m {}\nnode dummy m\nendnode\ndonemodel m\n",
                              link + 1 < length ? fmt::format("m{}", link + 1) : "NULL"));
    }
    const Library library{files};
    const ModelRef model = must(library.find("m0", {.lod_variants = false}));
    CHECK(files.opens() == length);
    CHECK(model->as<odyssey::Model>()->image().header().geometry.node_count == 2 * length - 1);
}
