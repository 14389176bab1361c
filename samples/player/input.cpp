#include "player/input.hpp"

#include <mdlrt/loader/names.hpp>

#include <SDL.h>
#include <fmt/format.h>
#include <glm/trigonometric.hpp>

namespace mdlrt::player {
namespace {

void step_surface(SurfaceView& surface) {
    const auto* const now = std::find_if(surface_names.data(), &surface_names.back(),
                                         [&](const auto& each) { return each.second == surface; });
    surface = (now == &surface_names.back() ? surface_names.data() : now + 1)->second;
}

Request press(Viewer& viewer, Panels& panels, const SDL_Keysym& key) {
    switch (key.sym) {
    case SDLK_ESCAPE: return Request::quit;
    case SDLK_F12: return (key.mod & KMOD_SHIFT) != 0 ? Request::screenshot_with_panels : Request::screenshot;
    case SDLK_RIGHT:
    case SDLK_DOWN: viewer.step_clip(1); break;
    case SDLK_LEFT:
    case SDLK_UP: viewer.step_clip(-1); break;
    case SDLK_SPACE: viewer.toggle_pause(); break;
    case SDLK_PERIOD: viewer.step_frame(1); break;
    case SDLK_COMMA: viewer.step_frame(-1); break;
    case SDLK_f: viewer.reframe(); break;
    case SDLK_p: viewer.view.first_person = !viewer.view.first_person; break;
    case SDLK_v: step_surface(viewer.options.look.surface); break;
    case SDLK_l: viewer.step_lod(); break;
    case SDLK_r: viewer.reload(); break;
    case SDLK_TAB: panels.visible = !panels.visible; break;
    default: break;
    }
    return Request::none;
}

void drag(Viewer& viewer, const SDL_MouseMotionEvent& motion, const Window& window) {
    int height = 1;
    SDL_GetWindowSize(window.handle(), nullptr, &height);
    const glm::vec2 fraction = glm::vec2{motion.xrel, motion.yrel} / static_cast<float>(std::max(height, 1));
    View& view = viewer.view;
    constexpr float radians_a_window = 4.0F;
    if ((motion.state & SDL_BUTTON_LMASK) != 0) {
        if ((SDL_GetModState() & KMOD_CTRL) != 0)
            viewer.turn_light(glm::degrees(radians_a_window) * glm::vec2{fraction.x, -fraction.y});
        else
            view.turn(radians_a_window * fraction);
    }
    if ((motion.state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK)) != 0) view.pan(fraction);
}

void fly(View& view, float seconds) {
    const Uint8* const held = SDL_GetKeyboardState(nullptr);
    const glm::vec3 way{held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A], held[SDL_SCANCODE_E] - held[SDL_SCANCODE_Q],
                        held[SDL_SCANCODE_S] - held[SDL_SCANCODE_W]};
    view.move(way * std::min(seconds, 0.25F) * ((SDL_GetModState() & KMOD_SHIFT) != 0 ? 5.0F : 1.0F));
}

/// The panels see only the state at each frame. On a slow one they would miss a key that went down and up again, or
/// the hovering before a click.
bool needs_own_frame(const SDL_Event& event) {
    if (event.type != SDL_MOUSEMOTION)
        return (event.type == SDL_KEYDOWN && event.key.repeat == 0) || event.type == SDL_MOUSEBUTTONDOWN ||
               event.type == SDL_MOUSEBUTTONUP;
    SDL_Event next;
    return SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) == 1 && next.type != SDL_MOUSEMOTION;
}

void update_title(const Viewer& viewer, const Window& window) {
    const Setup& setup = viewer.options.setup;
    const std::string name = path_to_utf8(path_from_utf8(setup.lead()).filename());
    const std::string title =
        printable(fmt::format("{}: {}{} - mdlrt-player", name, setup.clip.empty() ? "at rest" : setup.clip,
                              viewer.paused ? " (paused)" : ""));
    if (title != SDL_GetWindowTitle(window.handle())) SDL_SetWindowTitle(window.handle(), title.c_str());
}

}  // namespace

Request read_input(Viewer& viewer, Panels& panels, const Window& window, float seconds) {
    Request request = Request::none;
    SDL_PumpEvents();
    for (SDL_Event event{}; request == Request::none && !needs_own_frame(event);) {
        if (SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) != 1) break;
        if (panels.take(event)) continue;
        switch (event.type) {
        case SDL_QUIT: request = Request::quit; break;
        case SDL_KEYDOWN: request = press(viewer, panels, event.key.keysym); break;
        case SDL_MOUSEMOTION: drag(viewer, event.motion, window); break;
        case SDL_MOUSEWHEEL: viewer.view.zoom(event.wheel.preciseY); break;
        case SDL_DROPFILE:
            viewer.drop(event.drop.file);
            SDL_free(event.drop.file);
            break;
        default: break;
        }
    }
    if (!panels.typing()) fly(viewer.view, seconds);
    update_title(viewer, window);
    return request;
}

std::string free_screenshot_name() {
    std::error_code unreadable;
    for (int number = 1;; ++number) {
        std::string name = fmt::format("mdlrt-{:03}.png", number);
        if (!std::filesystem::exists(name, unreadable)) return name;
    }
}

}  // namespace mdlrt::player
