// A host with its own window, context and glad, which lets mdlrt draw in it.
// Usage: embed_gl_host GAME MODEL CLIP [FRAMES]
#include "must.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/library.hpp>
#include <mdlrt/loader/resources.hpp>
#include <mdlrt/render/renderer.hpp>

#include <SDL.h>
#include <glad/gl.h>

#include <cstdio>

using namespace mdlrt;

void show(SDL_Window* window, const char* game, const char* model, const char* clip, long frames) {
    Resources files;
    must(files.mount(game));  // An install, a folder or an archive.
    const Library library{files};
    Instance instance{must(library.find(model))};
    must(instance.play(clip));

    Renderer renderer = must(Renderer::create(SDL_GL_GetProcAddress));  // Draws in the current GL context.
    Camera camera;
    camera.frame(instance.model()->bounds(), instance.model()->forward());
    DrawList list;
    DrawStats stats;
    for (long frame = 0; frame != frames && !SDL_QuitRequested(); ++frame) {
        instance.update(1.0F / 60.0F);
        list.clear();
        instance.collect(camera, list);

        glClearColor(0.2F, 0.2F, 0.25F, 1.0F);  // The host's own GL, through the host's own glad.
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        stats = must(renderer.draw(camera, list));
        SDL_GL_SwapWindow(window);
    }
    std::printf("drew %zu triangles in %zu calls\n", stats.triangles, stats.draw_calls);
}

int main(int argc, char** argv) {
    if (argc < 4) return std::fputs("usage: embed_gl_host GAME MODEL CLIP [FRAMES]\n", stderr), 2;
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window* window = SDL_CreateWindow("host", 100, 100, Camera{}.width, Camera{}.height, SDL_WINDOW_OPENGL);
    SDL_GLContext context = SDL_GL_CreateContext(window);
    if (context == nullptr) return std::fprintf(stderr, "%s\n", SDL_GetError()), 1;
    gladLoadGL([](const char* name) { return reinterpret_cast<GLADapiproc>(SDL_GL_GetProcAddress(name)); });
    SDL_GL_SetSwapInterval(1);

    show(window, argv[1], argv[2], argv[3], argc > 4 ? std::strtol(argv[4], nullptr, 10) : -1);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
    return 0;
}
