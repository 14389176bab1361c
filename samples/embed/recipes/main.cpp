// Runs every recipe. Usage: embed_recipes SAMPLES GAME, where GAME is the folder `game` beside this file.
#include "recipes.hpp"

#include <mdlrt/loader/resources.hpp>

int main(int argc, char** argv) {
    if (argc != 3) return std::fputs("usage: embed_recipes SAMPLES GAME\n", stderr), 2;
    mdlrt::Resources files;
    must(files.mount(argv[1]));
    must(files.mount(argv[2]));
    const mdlrt::Library library{files};

    play_clips(library);
    skip_unseen(library);
    attach_model(library);
    read_parts(library);
    build_creature(library, files);
    show_area(library, files);
}
