// mdlrt-player. The first half of this file is all that a host does with mdlrt: load, play, and each frame update,
// collect and draw. The second half, and the other files, are the window and the tools around that.
#include "common/output.hpp"
#include "player/canvas.hpp"
#include "player/guides.hpp"
#include "player/input.hpp"
#include "player/workers.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/render/renderer.hpp>

#include <SDL.h>
#include <fmt/format.h>
#include <glad/gl.h>

namespace mdlrt::player {
namespace {

using samples::Session;

void play(Instance& instance, const std::string& clip, const PlayOptions& options) {
    // Left to itself, `play` falls back on another clip as the game does. A person who typed a name wants to know.
    or_throw(samples::require_clip(*instance.model(), clip));
    or_throw(instance.play(clip, options));
}

/// A model is shared and read-only. All that moves belongs to an instance of it.
Instance make_actor(Session& session, const ModelRef& model, const Setup& setup, std::uint64_t seed) {
    Instance actor{model, {.seed = seed}};
    actor.force_lod(setup.lod);
    apply_source_settings(actor, setup);

    // A head, a weapon or a hat is an instance too. A mask's hook is on the head, so attachments can hold others.
    std::vector<Instance*> holders{&actor};
    for (const Attachment& attachment : setup.attachments) {
        Instance child{or_throw(session.open(attachment.model))};
        if (!attachment.clip.empty()) play(child, attachment.clip, {.transition = false});
        const auto holder = std::find_if(holders.begin(), holders.end(),
                                         [&](const Instance* each) { return each->hook(attachment.hook); });
        Instance& parent = holder != holders.end() ? **holder : actor;
        holders.push_back(or_throw(parent.attach(attachment.hook, std::move(child))));
    }

    if (!setup.clip.empty()) play(actor, setup.clip, {.loop = setup.loop, .transition = false});
    for (const std::string& clip : setup.overlays)
        play(actor, clip, {.transition = false, .overlay = true});
    return actor;
}

/// The session holds a `Resources`, which finds files, and a `Library`, which makes them into models.
Scene load_scene(Session& session, const Setup& setup) {
    if (is_scenery(setup.model)) return load_scenery(session, setup);
    Scene scene;
    const ModelRef model = or_throw(session.open(setup.model, {.supermodel = setup.supermodel}));
    for (int seed = 1; seed <= setup.crowd; ++seed)
        scene.actors.push_back(make_actor(session, model, setup, seed));
    scene.spread_out();
    return scene;
}

/// Models bring their own point lights. The ambient light, the sun and the fog are the host's.
void set_lighting(const Viewer& viewer, const Camera& camera, DrawList& list) {
    // Source sums light linearly, and needs more of it for the same look.
    const Instance* const actor = viewer.scene.actor();
    const float level =
        viewer.brightness * (actor != nullptr && actor->model()->format() == Format::source ? 1.35F : 1.0F);
    list.ambient = glm::vec3{0.42F * level};
    list.sun_colour = glm::vec3{0.8F * level};
    list.to_sun = camera.orientation * glm::vec3{-0.36F, 0.48F, 0.8F};  // From over the left shoulder.
}

/// Different instances update and collect in parallel with no lock, so each thread takes a share of the actors and
/// fills a list of its own. The lists are reused, so that a warm frame allocates nothing.
class FrameRunner {
public:
    explicit FrameRunner(std::size_t threads) : workers_(threads), shares_(threads) {
        for (const Share& each : shares_)
            lists_.push_back(&each.list);
    }

    [[nodiscard]] std::size_t threads() const { return workers_.count(); }

    /// One frame, into whatever framebuffer is bound.
    void run(Viewer& viewer, float seconds, glm::ivec2 pixels, Renderer& renderer) {
        Stopwatch stopwatch;
        // The camera may ride on the first actor, and the panels read it, so it is posed whether it is seen or not.
        if (viewer.scene.area) viewer.scene.area->update(seconds);
        if (Instance* const first = viewer.scene.actor()) first->update(seconds);
        const Camera camera = viewer.camera(pixels);
        update_crowd(viewer.scene.actors, seconds, camera);
        viewer.times.update = stopwatch.lap();

        collect(viewer, camera);
        viewer.times.collect = stopwatch.lap();

        viewer.times.drawn = or_throw(renderer.draw_lists(camera, lists_));
        viewer.times.submit = stopwatch.lap();
    }

private:
    /// Threads that write to one cache line slow each other down. This is the longest line in common use.
    static constexpr std::size_t cache_line = 128;
    struct alignas(cache_line) Share {
        std::vector<Instance*> seen;
        DrawList list;
    };

    /// An actor that is out of view keeps its time, and is neither posed nor drawn. The shares follow one another, so
    /// the picture does not depend on their number.
    void update_crowd(std::span<Instance> actors, float seconds, const Camera& camera) {
        const auto update_share = [&](std::size_t worker) {
            const auto start = [&](std::size_t share) { return actors.size() * share / threads(); };
            std::vector<Instance*>& seen = shares_[worker].seen;
            seen.clear();
            for (std::size_t index = start(worker); index < start(worker + 1); ++index) {
                Instance& actor = actors[index];
                if (index != 0) {
                    actor.advance(seconds);
                    if (!camera.sees(actor.reach())) continue;
                    actor.evaluate();
                }
                seen.push_back(&actor);
            }
        };
        workers_.run(std::cref(update_share));
    }

    void collect(Viewer& viewer, const Camera& camera) {
        Scene& scene = viewer.scene;
        workers_.run([&](std::size_t worker) {
            Share& share = shares_[worker];
            share.list.clear();
            for (Instance* const actor : share.seen)
                actor->collect(camera, share.list);
        });
        set_lighting(viewer, camera, shares_.front().list);
        if (scene.area) scene.area->collect(camera, shares_.front().list);
        for (Share& each : shares_)
            add_mesh_guides(viewer.options.guides, camera, each.list);
        add_scene_guides(viewer.options.guides, viewer.selected_node, scene, camera, shares_.back().list);
    }

    Workers workers_;
    std::vector<Share> shares_;
    std::vector<const DrawList*> lists_;
};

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
    if (samples::is_file(options.setup.model)) named.add(options.setup.model);
    for (const Attachment& attachment : options.setup.attachments)
        if (samples::is_file(attachment.model)) named.add(attachment.model);
    for (const std::string& game : options.game.games)
        named.add(game);
    or_throw(check_output(screenshot_output(options), named));
}

class Player {
public:
    explicit Player(const Options& options)
        : viewer_(options, load_scene), window_(options.size, options.interactive()), canvas_(options.samples),
          renderer_(or_throw(Renderer::create(SDL_GL_GetProcAddress))), runner_(thread_count(options)) {}

    void run_window() {
        Panels panels{window_, viewer_.options.ui_scale};
        viewer_.options.guides.grid = true;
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

    void save(const samples::Output& output) {
        or_throw(write_output(output, canvas_.png(), viewer_.session->inputs()));
    }

    void save_while_running() {
        try {
            const std::string name = free_screenshot_name();
            save({name, samples::FileKind::png});
            fmt::print(stderr, "saved {}\n", name);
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

void run(Options options) {
    if (options.setup.model.empty()) {
        options.setup.model = path_to_utf8(sample_model());
        if (options.setup.clip.empty()) options.setup.clip = "walk";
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
    try {
        auto parsed = mdlrt::player::parse_options(argc, argv);
        if (const int* const exit_code = std::get_if<int>(&parsed)) return *exit_code;
        mdlrt::player::run(std::get<0>(std::move(parsed)));
        return 0;
    } catch (const mdlrt::Error& error) {
        fmt::print(stderr, "error: {}\n", to_string(error));
    } catch (const std::exception& exception) {
        fmt::print(stderr, "error: {}\n", mdlrt::printable(exception.what()));
    }
    return 1;
}
