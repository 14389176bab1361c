#include "player/window.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/result.hpp>

#include <SDL.h>
#include <glad/gl.h>

namespace mdlrt::player {
namespace {

[[noreturn]] void refuse(const std::string& what) {
    throw Error{ErrorCode::unsupported, "SDL", what + ": " + SDL_GetError()};
}

/// On a scaled display even the usual size can be too large, and Windows would put the title bar off the screen.
glm::ivec2 fit_to_desktop(glm::ivec2 size) {
    constexpr int most_percent = 90;  // The rest is for the window's frame.
    SDL_Rect desktop;
    if (SDL_GetDisplayUsableBounds(0, &desktop) != 0) return size;
    return {std::min(size.x, desktop.w * most_percent / 100), std::min(size.y, desktop.h * most_percent / 100)};
}

SDL_Window* open_window(glm::ivec2 size, bool visible) {
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (visible && (driver == "offscreen" || driver == "dummy"))
        throw Error{ErrorCode::unsupported, "SDL", "there is no display; --screenshot OUT.png works without one"};
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    if (visible) size = fit_to_desktop(size);
    const Uint32 kind = visible ? SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI : SDL_WINDOW_HIDDEN;
    SDL_Window* const window = SDL_CreateWindow("mdlrt-player", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x,
                                                size.y, SDL_WINDOW_OPENGL | kind);
    if (window == nullptr) refuse("cannot open a window with OpenGL 3.3, which the graphics driver must provide");
    return window;
}

}  // namespace

Window::Video::Video(bool visible) {
    if (!visible) {
        // Nothing polls for events then, so Ctrl+C must end the program in the usual way.
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
#ifdef __linux__
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,offscreen");
#endif
    }
    // Otherwise Windows stretches the window on a scaled display. A hidden one keeps the size that it is given.
    SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, visible ? "1" : "0");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) refuse("cannot start video");
}

Window::Video::~Video() {
    SDL_Quit();
}

Window::Window(glm::ivec2 size, bool visible)
    : video_(visible), window_(open_window(size, visible), SDL_DestroyWindow),
      context_(SDL_GL_CreateContext(window_.get()), SDL_GL_DeleteContext) {
    const auto load = [](const char* name) { return reinterpret_cast<GLADapiproc>(SDL_GL_GetProcAddress(name)); };
    if (!context_ || gladLoadGL(load) == 0) refuse("cannot start OpenGL 3.3");
    SDL_GL_SetSwapInterval(1);
}

glm::ivec2 Window::pixels() const {
    glm::ivec2 size{1};
    SDL_GL_GetDrawableSize(window_.get(), &size.x, &size.y);
    return {std::max(size.x, 1), std::max(size.y, 1)};
}

std::filesystem::path sample_model() {
    const std::unique_ptr<char, void (*)(void*)> folder{SDL_GetBasePath(), SDL_free};
    return (path_from_utf8(folder ? folder.get() : "") / "../share/mdlrt/samples/warden.mdl").lexically_normal();
}

}  // namespace mdlrt::player
