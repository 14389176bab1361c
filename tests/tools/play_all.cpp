// play_all FOLDER: plays each clip of every model under a folder for two simulated seconds, demanding finite output.
// Then it holds each model's parts and a few baked clips to what is posed and drawn.
#include "support/exercise.hpp"
#include "support/skinner.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/resources.hpp>

#include <fmt/format.h>

using namespace mdlrt;

int main(int argc, char** argv) {
    Resources files;
    if (argc != 2 || !files.mount(argv[1])) {
        fmt::print(stderr, "usage: play_all FOLDER\n");
        return 2;
    }
    const Library library{files};
    const auto listed = files.list("*.mdl");
    std::size_t passed = 0, failed = 0, clips = 0, corners = 0;
    for (const ListedResource& file : listed.value()) {
        try {
            const Result<ModelRef> model = library.find(file.name);
            if (!model) throw std::runtime_error{to_string(model.error())};
            clips += test::exercise(*model, {SIZE_MAX, 20, 0.1F, true, 120});
            corners += test::compare_parts(*model);
            ++passed;
        } catch (const std::exception& broken) {
            fmt::print("FAIL {}: {}\n", printable(file.name), broken.what());
            ++failed;
        }
    }
    fmt::print("{} clips played\n{} drawn corners matched their parts\nmodels: {} passed, {} failed\n", clips, corners,
               passed, failed);
    return failed == 0 && passed > 0 ? 0 : 1;
}
