// Writes the sample models and their textures into the folder given.
#include "effect_textures.hpp"
#include "source_sample.hpp"
#include "warden.hpp"

#include <cstdio>

int main(int argc, char** argv) {
    using namespace mdlrt::samples;
    if (argc != 2) {
        std::fputs("usage: mdlrt_make_samples FOLDER\n", stderr);
        return 2;
    }
    try {
        const Folder folder{argv[1]};
        write_warden(folder);
        write_owl(folder);
        write_effect_textures(folder);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "mdlrt_make_samples: %s\n", error.what());
        return 1;
    }
}
