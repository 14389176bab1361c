// mdlrt-player: runs the window, or takes a picture, or times frames. What a host does with mdlrt is in loading.cpp and
// frame_runner.cpp.
#include "common/console.hpp"
#include "common/output.hpp"
#include "player/canvas.hpp"
#include "player/frame_runner.hpp"
#include "player/input.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/render/renderer.hpp>

#include <SDL.h>
#include <fmt/format.h>
#include <glad/gl.h>

#include <utility>

namespace mdlrt::player {
namespace {

/// One for each core, unless the user chose, and never more than there are actors.
std::size_t thread_count(const Options& options) {
    const int cores = static_cast<int>(std::thread::hardware_concurrency());
    return std::clamp(options.threads != 0 ? options.threads : cores, 1, options.setup.crowd);
}

samples::Output screenshot_output(const Options& options) {
    return {path_from_utf8(options.screenshot), samples::FileKind::png, options.force};
}

/// Before anything is loaded, the only inputs known are those on the command line.
void check_screenshot(const Options& options) {
    samples::Inputs named;
    for (const std::string& name : options.setup.files())
        if (samples::is_file(name)) named.add(name);
    for (const std::string& game : options.game.games)
        named.add(game);
    need(check_output(screenshot_output(options), named));
}

class Player {
public:
    explicit Player(const Options& options)
        : viewer_(options), window_(options.size, options.interactive()), canvas_(options.samples),
          renderer_(need(Renderer::create(SDL_GL_GetProcAddress))), runner_(thread_count(options)) {}

    void run_window() {
        Panels panels{window_, viewer_.options.ui_scale};
        viewer_.options.guides.grid = true;
        Look& look = viewer_.options.look;
        look.ground = look.ground.value_or(true);
        look.shadows = look.shadows.value_or(true);
        for (Stopwatch clock;;) {
            const float seconds = viewer_.times.total = clock.lap();
            const Request request = read_input(viewer_, panels, window_, seconds);
            if (request == Request::quit) return;
            Panels* const shown = request == Request::screenshot ? nullptr : &panels;
            const Rectangle viewport = lay_out(window_.pixels(), shown);  // Before the tick, since a panel may pause.
            draw(viewer_.tick(seconds), window_.pixels(), viewport, shown);
            if (request != Request::none) {
                save_while_running();
                continue;
            }
            canvas_.copy_to_window();
            SDL_GL_SwapWindow(window_.handle());
        }
    }

    void time_frames() {
        std::vector<FrameTimes> frames;
        for (int frame = 0; frame <= viewer_.options.frames; ++frame) {
            Stopwatch stopwatch;
            draw(frame == 0 ? 0.0F : 1.0F / 60.0F, viewer_.options.size, {.size = viewer_.options.size}, nullptr);
            glFinish();
            viewer_.times.total = stopwatch.lap();
            frames.push_back(viewer_.times);
        }
        print_times(frames.front(), {frames.begin() + 1, frames.end()}, viewer_.scene.actors.size(), runner_.threads());
    }

    void take_screenshot() {
        const Options& options = viewer_.options;
        std::optional<Panels> panels;
        if (options.panels) panels.emplace(window_, options.ui_scale);
        // Panels take their sizes from earlier frames, and a gaze needs the camera of one.
        const int rehearsals = panels ? 3 : options.framing.gaze.empty() ? 0 : 1;
        Panels* const shown = panels ? &*panels : nullptr;
        for (int frame = 0; frame <= rehearsals; ++frame)
            draw(0.0F, options.size, lay_out(options.size, shown), shown);
        if (viewer_.nothing_casts) fmt::print(stderr, "note: {}\n", why_no_shadows);
        save(screenshot_output(options));
    }

private:
    Rectangle lay_out(glm::ivec2 pixels, Panels* panels) {
        return panels != nullptr ? panels->lay_out(viewer_) : Rectangle{.size = pixels};
    }

    void draw(float seconds, glm::ivec2 pixels, const Rectangle& viewport, const Panels* panels) {
        canvas_.begin(pixels, viewport, viewer_.background);
        runner_.run(viewer_, seconds, viewport.size, renderer_);
        canvas_.resolve();
        if (panels != nullptr) panels->draw();
    }

    void save(const samples::Output& output) { need(write_output(output, canvas_.png(), viewer_.session->inputs())); }

    void save_while_running() {
        try {
            const std::string name = free_screenshot_name();
            save({name, samples::FileKind::png});
            fmt::print(stderr, "saved {}\n", printable(name));
        } catch (const Error& error) {
            viewer_.error = error;
        }
    }

    Viewer viewer_;
    Window window_;
    Canvas canvas_;
    Renderer renderer_;
    FrameRunner runner_;
};

bool is_mountable(const std::filesystem::path& path) {
    std::error_code unreadable;
    return std::filesystem::is_directory(path, unreadable) ||
           samples::recognise(path).kind == samples::FileKind::game_archive;
}

void run(Options options) {
    // A folder or an archive that is dropped on the program's icon arrives in the place of a model.
    const bool was_dropped = options.game.games.empty() && is_mountable(path_from_utf8(options.setup.model));
    if (was_dropped) options.game.games.push_back(std::exchange(options.setup.model, {}));
    options.setup.model = model_of_companion(options.setup.model);
    if (options.setup.lead().empty() && options.setup.creature.empty()) {
        if (was_dropped && !options.interactive() && !options.panels)
            throw Error{ErrorCode::invalid_argument, options.game.games.front(),
                        "this is a folder or an archive; name one of its models, and give this as --game"};
        options.setup.model = path_to_utf8(sample_model());
        options.shows_sample = true;
        if (options.setup.clip.empty() && !options.setup.rest) options.setup.clip = "walk";
        // What the user will want next is a game, or a model of the game given.
        if (options.tabs.empty()) options.tabs.emplace_back(options.game.games.empty() ? "Games" : "Models");
    }
    if (!options.screenshot.empty()) check_screenshot(options);
    Player player{options};
    if (options.interactive()) player.run_window();
    if (options.frames != 0) player.time_frames();
    if (!options.screenshot.empty()) player.take_screenshot();
}

}  // namespace
}  // namespace mdlrt::player

int main(int argc, char** argv) {
    const bool has_console = mdlrt::samples::open_console();
    bool is_watched = true;  // A script that wants a picture must not be left waiting on a message box.
    std::string failure;
    try {
        auto parsed = mdlrt::player::parse_options(argc, argv);
        if (const int* const exit_code = std::get_if<int>(&parsed)) return *exit_code;
        is_watched = std::get<0>(parsed).interactive();
        mdlrt::player::run(std::get<0>(std::move(parsed)));
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return 0;
        fmt::print(stderr, "error: standard output could not be written\n");
    } catch (const mdlrt::Error& error) {
        failure = to_string(error);
    } catch (const std::exception& exception) {
        failure = mdlrt::printable(exception.what());
    }
    fmt::print(stderr, "error: {}\n", failure);
    if (is_watched && !has_console)
        SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, "mdlrt-player cannot go on", failure.c_str(), nullptr);
    return 1;
}
