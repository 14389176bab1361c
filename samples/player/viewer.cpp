#include "player/viewer.hpp"

#include "common/words.hpp"
#include "player/stage.hpp"

#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

constexpr float seconds_between_looks = 0.3F;

bool is_showable(const std::string& path) {
    const std::string name = fold_case(path);
    return samples::is_file(path) && (name.ends_with(".mdl") || name.ends_with(".ascii") || is_scenery(name));
}

/// A creature is the same in other armour, and a cutscene with another body.
bool have_same_subject(const Setup& a, const Setup& b) {
    if (!a.creature.empty() || !b.creature.empty()) return a.creature == b.creature;
    return a.model == b.model && a.lead() == b.lead() && a.is_cutscene() == b.is_cutscene();
}

/// Why the picture of a model that has only emitters is empty. Empty if it is not.
std::string effect_advice(Scene& scene) {
    const auto* const model = scene.actor()->model()->as<odyssey::Model>();
    if (model == nullptr || !model->meshes().empty()) return {};
    bool emits = false;
    for (std::size_t node = 0; node < model->nodes().size(); ++node)
        emits |= odyssey::as_emitter(model->node(node)) != nullptr;
    if (!emits || !scene.close_up().items.empty()) return {};
    return fmt::format("{} has only particles, and none is alive at this moment. Try {}--time 0.5", model->name(),
                       model->clips().empty() ? "" : fmt::format("--anim {} ", model->clips().back().name));
}

}  // namespace

template <class Work>
bool Viewer::attempt(Work&& work) {
    try {
        work();
        error.reset();
    } catch (const Error& thrown) {
        fmt::print(stderr, "error: {}\n", to_string(thrown));
        error = thrown;
    }
    return !error;
}

template <class Change>
void Viewer::change_actors(Change&& change) {
    history_.forget();
    attempt([&] { std::for_each(scene.actors.begin(), scene.actors.end(), change); });
}

template <class Move>
void Viewer::move_in_time(Move&& move) {
    paused = true;
    // An error from a reload stays on show, since the file is still broken.
    const std::optional<Error> earlier = error;
    if (attempt(move)) error = earlier;
    force_lod(options.setup.lod);  // A saved state holds the level that was forced then.
}

Viewer::Viewer(Options chosen)
    : options(std::move(chosen)), paused(options.setup.time.has_value()),
      home_(options.shows_sample ? "" : options.setup.model) {
    session = start_session(options.game, home_);
    const Setup setup = options.setup;
    mount_beside(setup.model);
    if (options.interactive() && !is_scenery(setup.model) && session->locate(setup.model) &&
        !session->open(setup.model, {.supermodel = setup.supermodel})) {
        rebuild(setup);
        return;
    }
    show(setup);
}

std::shared_ptr<samples::Session> Viewer::start_session(samples::GameOptions game, const std::string& model) {
    game.supply_texture = supply_sky;
    return need(samples::Session::start(game, model, [this](const Warning& warning) {
        fmt::print(stderr, "warning: {}\n", to_string(warning));
        warnings.push_back(warning);
    }));
}

/// A file that is given by its path has its textures or its TXI there too.
void Viewer::mount_beside(const std::string& model) {
    if (model == home_ || !samples::is_file(model)) return;
    session->inputs().add(model);
    for (const std::filesystem::path& folder : samples::home_folders(path_from_utf8(model))) {
        if (!side_folders_.insert(folder).second) continue;
        need(session->files().mount(folder, {.loose_only = true}));
        session->library().forget_misses();
    }
}

void Viewer::show(Setup setup) {
    for (const std::string& name : setup.files())
        mount_beside(name);
    const bool same_subject = have_same_subject(setup, options.setup);
    setup.in_hands = loads == 0 && options.framing.first_person;
    Stopwatch stopwatch;
    Scene loaded = load_scene(*session, setup, options.interactive() && !setup.time);
    load_seconds = stopwatch.lap();
    History history;
    history.fast_forward(loaded, setup.time.value_or(0.0F));

    if (setup.lead() != options.setup.lead()) selected_node.reset();
    if (!same_subject) reframe();
    if ((loads == 0 || !same_subject) && !setup.camera_model.empty() && options.framing.camera.empty())
        options.framing.camera = camera_hook;

    scene = std::move(loaded);
    history_ = std::move(history);
    options.setup = std::move(setup);
    ++loads;
    bone_colours = {};
    const bool alone = scene.actor() != nullptr && !scene.is_cutscene;
    const std::string earlier = std::exchange(advice, alone ? cutscene_advice(*scene.actor()->model()) : "");
    if (alone && advice.empty() && !options.interactive()) advice = effect_advice(scene);
    if (!advice.empty() && advice != earlier) fmt::print(stderr, "note: {}\n", printable(advice));
    warn_of_stale_mdx();
    dependencies.clear();
    if (!options.interactive() && !options.panels) return;

    dependencies = scene.dependencies();
    watch_scene();
}

/// Loading does not compare the two files, yet a model in shreds needs a word on why.
void Viewer::warn_of_stale_mdx() const {
    if (scene.actor() == nullptr || scene.is_source()) return;
    const Result<ModelFiles> files = session->locate(options.setup.lead());
    if (!files || !files->companion(".mdx")) return;
    for (const Finding& each : check()) {
        if (is_of(each, detail::Rule::mdx_mismatch) && each.severity == Severity::warning)
            session->load_options().on_warning({each.rule, each.file, each.message, each.node});
    }
}

std::string Viewer::count_faults() const {
    const auto is_missing = [](const Dependency& file) { return file.origin.empty(); };
    const auto missing = std::count_if(dependencies.begin(), dependencies.end(), is_missing);
    if (missing == 0) return warnings.empty() ? "" : samples::counted(warnings.size(), "warning");
    // A load warns of the files that it misses, and those are counted already.
    const auto others = std::count_if(warnings.begin(), warnings.end(), [](const Warning& warning) {
        const detail::RuleInfo* const rule = detail::find_rule(warning.rule);
        return rule == nullptr || rule->missing_kind.empty();
    });
    return samples::counted(missing, "missing file") +
           (others == 0 ? "" : " and " + samples::counted(others, "warning"));
}

void Viewer::watch_scene() {
    watcher_.clear();
    for (const std::string& name : options.setup.files())
        watch_sources(name);
    if (!options.setup.creature.empty()) {
        for (const char* const table : {"appearance.2da", "heads.2da"})
            if (const Result<ResourcePtr> file = session->provider().open(table))
                watcher_.add(path_from_utf8((*file)->origin()));
    }
    for (const Dependency& dependency : dependencies)
        watcher_.add(path_from_utf8(dependency.origin));
    // A texture that replaces the model's own is no dependency of it.
    const DrawList worn = scene.close_up();
    for (const DrawItem& item : worn.items) {
        for (const Texture* const texture : {item.material.base, item.material.environment})
            if (texture != nullptr) watcher_.add(path_from_utf8(texture->origin));
    }
}

void Viewer::watch_sources(const std::string& model) {
    if (model.empty()) return;
    if (is_scenery(model)) return watcher_.add(path_from_utf8(model));
    const Result<ModelFiles> files = session->locate(model);
    if (!files) return;
    const std::filesystem::path path = path_from_utf8(files->mdl().origin());
    watcher_.add(path);
    for (const char* const extension : {".mdx", ".vvd", ".dx90.vtx", ".vtx"}) {
        const Result<ResourcePtr> companion = files->companion(extension);
        watcher_.add(companion ? path_from_utf8((*companion)->origin())
                               : std::filesystem::path{path}.replace_extension(extension));
    }
}

void Viewer::rebuild(Setup setup) {
    unfinished_.reset();
    if (attempt([&] { show(setup); })) return;
    watch_sources(setup.model);
    if (setup.model != options.setup.model || loads == 0) unfinished_ = std::move(setup);
}

void Viewer::start_over(Setup setup) {
    warnings.clear();
    session->forget_warnings();
    rebuild(std::move(setup));
    if (!error) paused = false;
}

void Viewer::open(const std::string& model) {
    start_over({.model = model});
}

void Viewer::open_creature(std::size_t row) {
    start_over({.creature = std::to_string(row), .outfit = options.setup.outfit});
}

void Viewer::drop(const std::string& dropped) {
    std::string path;
    if (!attempt([&] { path = model_of_companion(dropped); })) return;
    if (!is_showable(path)) return mount(path, path);
    if (!attempt([&] { session = start_session(options.game, path); })) return;
    side_folders_.clear();
    home_ = path;
    open(path);
}

void Viewer::choose_game(const std::string& game) {
    mount(game, chosen_game_);
    if (!options.game.games.empty() && options.game.games.front() == game) chosen_game_ = game;
}

void Viewer::mount(const std::string& game, const std::string& replaced) {
    samples::GameOptions all = options.game;
    std::erase(all.games, game);
    std::erase(all.games, replaced);
    all.games.insert(all.games.begin(), game);
    if (!attempt([&] { session = start_session(all, home_); })) return;
    options.game = std::move(all);
    options.tabs.emplace_back("Models");
    side_folders_.clear();
    reload();
}

void Viewer::reload() {
    warnings.clear();
    session->forget_warnings();
    session->files().refresh();
    session->library().forget_all();

    Setup setup = unfinished_.value_or(options.setup);
    attempt([&] { mount_beside(setup.lead()); });
    // The edit may have taken away the clips that were playing.
    if (const Result<ModelRef> model = session->open(setup.lead(), {.supermodel = setup.supermodel})) {
        if (!(*model)->find_clip(setup.clip)) setup.clip.clear();
        std::erase_if(setup.overlays, [&](const std::string& clip) { return !(*model)->find_clip(clip); });
    }
    const auto playback = scene.actor() != nullptr && !unfinished_ ? scene.actor()->playback() : std::nullopt;
    if (playback) setup.time = std::min(playback->time, 60.0F);
    rebuild(std::move(setup));
}

void Viewer::play(std::string_view clip) {
    const std::string name{clip};
    // A shot cuts to the next when it is over.
    const PlayOptions how = scene.is_cutscene ? PlayOptions{.loop = false, .transition = false, .restart = true}
                                              : PlayOptions{.transition = !paused, .restart = true};
    change_actors([&](Instance& actor) {
        if (name.empty())
            actor.stop({}, !paused);
        else
            need(actor.play(name, how));
    });
    if (!error) {
        if (name.empty()) options.setup.overlays.clear();
        options.setup.loop.reset();
        options.setup.time.reset();
    }
    // Remembered even if it failed, so that stepping can pass a damaged clip.
    options.setup.clip = name;
    options.setup.rest = name.empty();
    cut_ = scene.is_cutscene;
    scene.spread_out();
}

void Viewer::toggle_overlay(std::string_view clip) {
    std::vector<std::string>& overlays = options.setup.overlays;
    if (std::erase_if(overlays, [&](const std::string& each) { return same_name(each, clip); }) != 0)
        return change_actors([&](Instance& actor) { actor.stop(clip, !paused); });
    change_actors([&](Instance& actor) { need(actor.play(clip, {.transition = !paused, .overlay = true})); });
    if (!error) overlays.emplace_back(clip);
}

// Every actor has had the same calls, so a layer has the same id in each.
void Viewer::add_layer(std::size_t clip) {
    if (scene.actor() == nullptr) return;
    const std::span<const Layer> layers = scene.actor()->layers();
    const Layer added{.clip = clip, .order = layers.empty() ? 0 : layers.back().order};
    change_actors([&](Instance& actor) { need(actor.set_layer(added)); });
    if (!error) options.setup.overlays.emplace_back(scene.actor()->model()->clips()[clip].name);
}

void Viewer::change_layer(const Layer& changed) {
    const std::optional<Layer> before = scene.actor() != nullptr ? scene.actor()->layer(changed.id) : std::nullopt;
    if (!before) return;
    change_actors([&](Instance& actor) {
        std::optional<Layer> own = actor.layer(changed.id);
        if (!own) return;
        own->weight = changed.weight;
        own->order = changed.order;
        own->cycle += changed.cycle - before->cycle;
        need(actor.set_layer(*own));
    });
}

void Viewer::remove_layer(LayerId id) {
    const std::optional<Layer> layer = scene.actor() != nullptr ? scene.actor()->layer(id) : std::nullopt;
    if (!layer) return;
    change_actors([&](Instance& actor) { actor.remove_layer(id, !paused); });

    Setup& setup = options.setup;
    const std::string_view name = scene.actor()->model()->clips()[layer->clip].name;
    const auto listed = std::find_if(setup.overlays.begin(), setup.overlays.end(),
                                     [&](const std::string& each) { return same_name(each, name); });
    if (layer->role == Layer::Role::main_layer) {
        setup.clip.clear();
        setup.rest = true;
    }
    if (layer->role == Layer::Role::overlay && listed != setup.overlays.end()) setup.overlays.erase(listed);
}

void Viewer::set_loop(bool loop) {
    options.setup.loop = loop;
    change_actors([&](Instance& actor) {
        const std::optional<Playback> playback = actor.playback();
        if (!playback) return;
        const float start = playback->finished ? 0.0F : playback->time;
        need(actor.play(playback->clip, {.loop = loop, .start = start, .transition = false, .restart = true}));
    });
}

void Viewer::apply_settings() {
    change_actors([&](Instance& actor) { apply_source_settings(actor, options.setup); });
}

void Viewer::step_clip(int direction) {
    if (scene.actor() == nullptr) return;
    const Model& model = *scene.actor()->model();
    const std::span<const ClipInfo> clips = model.clips();
    const std::size_t rest = clips.size();
    std::size_t index = model.find_clip(options.setup.clip).value_or(rest);
    // A clip that an earlier one of its name hides cannot be played.
    do {
        index = (index + (direction > 0 ? 1 : rest)) % (rest + 1);
    } while (index == rest ? scene.is_cutscene && rest != 0 : model.find_clip(clips[index].name) != index);
    play(index == rest ? std::string_view{} : clips[index].name);
}

void Viewer::toggle_pause() {
    const std::optional<Playback> playback = scene.actor() != nullptr ? scene.actor()->playback() : std::nullopt;
    const bool over = playback && playback->finished;
    paused = !paused && !over;
    if (over) set_loop(false);
}

void Viewer::scrub(float seconds) {
    move_in_time([&] { history_.scrub(scene, seconds); });
}

void Viewer::step_frame(int direction) {
    constexpr float frame = 1.0F / 30.0F;
    move_in_time([&] { history_.step(scene, direction > 0 ? frame : -frame); });
}

void Viewer::force_lod(std::optional<int> level) {
    options.setup.lod = level;
    for (Instance& actor : scene.actors)
        actor.force_lod(level);
    for (Performer& each : scene.cast)
        each.body.force_lod(level);
}

void Viewer::step_lod() {
    if (scene.actor() == nullptr) return;
    const int next = options.setup.lod.value_or(-1) + 1;
    force_lod(next < scene.actor()->model().lod_count() ? std::optional{next} : std::nullopt);
}

void Viewer::reframe() {
    options.framing = {.gaze = view.gaze == "camera" ? "camera" : "", .fov = view.fov};
    framed_ = false;
}

void Viewer::turn_light(glm::vec2 degrees) {
    const glm::vec2 angles = light_angles(options.look, view, last_camera) + degrees;
    options.look.light = {std::remainder(angles.x, 360.0F), std::clamp(angles.y, -90.0F, 90.0F)};
}

std::vector<Finding> Viewer::check() const {
    const Result<ModelFiles> files = session->locate(options.setup.lead());
    if (!files || is_scenery(options.setup.lead())) return {};
    return session->library().check(
        *files, {.kotor_version = session->files().kotor_version(), .supermodel = options.setup.supermodel});
}

float Viewer::tick(float seconds) {
    since_look_ += seconds;
    if (since_look_ >= seconds_between_looks) {
        since_look_ = 0.0F;
        if (watcher_.changed()) reload();
    }
    if (const auto shot = scene.is_cutscene && !paused ? scene.actor()->playback() : std::nullopt;
        shot && shot->finished)
        step_clip(1);
    view.aim_gaze(scene, paused);
    // A stall, as for a load, should not throw the animation forwards.
    const float step = paused ? 0.0F : speed * std::min(seconds, 0.25F);
    history_.record(scene, step);
    return step;
}

Camera Viewer::camera(glm::ivec2 pixels) {
    if (loads != 0 && !std::exchange(framed_, true)) {
        view.frame(scene, options.framing, pixels);
        view.aim_gaze(scene, true);
    }
    if (std::exchange(cut_, false)) view.follow_cast(scene);
    last_camera = view.camera(scene, pixels);
    return last_camera;
}

}  // namespace mdlrt::player
