// The session holds a `Resources`, which finds files, and a `Library`, which makes them into models. A model is shared
// and read-only, and all that moves belongs to an instance of it.
#include "player/loading.hpp"

#include "common/model_paths.hpp"
#include "player/creatures.hpp"

#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/engine/source/controls.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

using samples::Session;

ResourcePtr open_path_or_name(const Session& session, const std::string& name) {
    return need(samples::is_file(name) ? open_file(path_from_utf8(name)) : session.provider().open(name));
}

std::string stem_of(const std::string& path) {
    return path_to_utf8(path_from_utf8(path).stem());
}

std::string with_extension(const std::string& name, const char* extension) {
    return samples::is_file(name) || fold_case(name).ends_with(extension) ? name : name + extension;
}

std::string_view idle_clip(const Model& model) {
    for (const std::string_view name : {"idle", "pause1", "cpause1", "travel01", "default", "impact"}) {
        if (const auto clip = model.find_clip(name)) return model.clips()[*clip].name;
    }
    return {};
}

/// A game never shows a view model's first sequence, which is often a reference pose round the camera.
std::size_t view_model_idle(const source::Model& model) {
    return model.choose_clip("ACT_VM_IDLE").value_or(model.find_clip("idle").value_or(0));
}

/// Empty, with a warning, if it cannot be played: nobody asked for it, so that is no reason to refuse the model.
std::string_view first_clip(const Session& session, const Model& model, std::size_t clip = 0) {
    if (model.clips().empty()) return {};
    const std::string_view name = model.clips()[clip].name;
    const auto bound = model.bind(name);
    if (bound) return name;
    session.load_options().on_warning(
        {.file = std::string{model.name()},
         .message = fmt::format("shown at rest, since its first clip, '{}', cannot play: {}", name,
                                to_string(bound.error()))});
    return {};
}

void play_named(Instance& instance, std::string_view clip, const PlayOptions& options) {
    if (clip.empty()) return;
    // Left to itself, `play` falls back on another clip as the game does. A person who typed a name wants to know.
    need(samples::require_clip(*instance.model(), clip));
    need(instance.play(clip, options));
}

/// A head, a weapon or a hat is an instance too. A mask's hook is on the head, so attachments can hold others.
/// Returns the actor and all that it now carries.
std::vector<Instance*> add_attachments(Session& session, Instance& actor, const Setup& setup) {
    std::vector<Instance*> holders{&actor};
    if (Instance* const head = actor.attached("headhook")) holders.push_back(head);
    for (const Attachment& attachment : setup.attachments) {
        Instance child{need(session.open(attachment.model))};
        const bool opens = attachment.clip.empty() && !setup.rest && child.model()->format() == Format::source;
        play_named(child, opens ? first_clip(session, *child.model()) : attachment.clip, {.transition = false});
        const auto holder = std::find_if(holders.begin(), holders.end(),
                                         [&](const Instance* each) { return each->hook(attachment.hook); });
        Instance& parent = holder != holders.end() ? **holder : actor;
        holders.push_back(need(parent.attach(attachment.hook, std::move(child))));
    }
    return holders;
}

void note_models(std::span<Instance* const> instances, Scene& scene) {
    for (const Instance* const each : instances)
        scene.models.push_back(&*each->model());
}

TextureRef load_vtf(Session& session, const std::string& name) {
    if (name.empty()) return nullptr;
    const bool whole = samples::is_file(name) || normalise_name(name).value_or("").starts_with("materials/");
    const std::string file = with_extension(whole ? name : "materials/" + name, ".vtf");
    return need(load_texture(*open_path_or_name(session, file), session.load_options()));
}

/// KotOR's textures go by bare name, so that their TXI is found too. The viewer has mounted the folder of a path.
std::string odyssey_texture_name(const std::string& given) {
    const std::string extension = fold_case(path_to_utf8(path_from_utf8(given).extension()));
    return extension == ".tga" || extension == ".tpc" || extension == ".dds" ? stem_of(given) : given;
}

/// The pixels of a file that was given by its path, if its name would find another. Otherwise null.
TextureRef load_if_outranked(const Session& session, const std::string& given) {
    if (!samples::is_file(given)) return nullptr;
    const Result<odyssey::FoundTexture> winner = odyssey::find_texture(session.provider(), stem_of(given));
    std::error_code in_an_archive;
    if (!winner ||
        std::filesystem::equivalent(path_from_utf8(winner->texture->origin), path_from_utf8(given), in_an_archive))
        return nullptr;
    return need(load_texture(*open_path_or_name(session, given), session.load_options()));
}

/// --texture, --envmap and --lip, read once for a whole crowd.
class Dresser {
public:
    Dresser(Session& session, const Setup& setup, const Model& model) : setup_(setup) {
        const bool is_source = model.format() == Format::source;
        const auto load = [&](const std::string& name) {
            return is_source ? load_vtf(session, name) : load_if_outranked(session, name);
        };
        texture_ = load(setup.texture);
        environment_map_ = load(setup.environment_map);
        if (setup.lip.empty()) return;
        if (is_source) throw Error{ErrorCode::invalid_argument, std::string{model.name()}, "--lip is for KotOR models"};
        const ResourcePtr file = open_path_or_name(session, with_extension(setup.lip, ".lip"));
        speech_ = need(odyssey::load_lip(*file, session.load_options()));
    }

    void dress(Instance& actor) const {
        actor.set_texture(texture_);
        give_environment_map(actor);
        if (Instance* const head = actor.attached("headhook")) give_environment_map(*head);
        auto* const controls = actor.as<odyssey::Controls>();
        if (controls == nullptr) return;
        if (!setup_.texture.empty()) need(controls->replace_texture(odyssey_texture_name(setup_.texture)));
        if (speech_) need(controls->speak(*speech_));
    }

private:
    void give_environment_map(Instance& part) const {
        part.set_environment_map(environment_map_);
        if (auto* const controls = part.as<odyssey::Controls>(); controls != nullptr && !setup_.environment_map.empty())
            need(controls->replace_environment_map(odyssey_texture_name(setup_.environment_map)));
    }

    const Setup& setup_;
    TextureRef texture_, environment_map_;
    std::optional<odyssey::LipTrack> speech_;
};

void start_clips(Instance& actor, const Setup& setup, std::optional<bool> loop) {
    play_named(actor, setup.clip, {.loop = loop, .transition = false});
    for (const std::string& clip : setup.overlays)
        play_named(actor, clip, {.transition = false, .overlay = true});
}

Scene load_actors(Session& session, Setup& setup, bool idles) {
    Scene scene;
    if (setup.creature.empty()) {
        const ModelRef model = need(session.open(setup.model, {.supermodel = setup.supermodel}));
        for (int seed = 1; seed <= setup.crowd; ++seed)
            scene.actors.emplace_back(model, InstanceOptions{.seed = static_cast<std::uint64_t>(seed)});
    } else {
        const Creatures creatures{session};
        for (int seed = 1; seed <= setup.crowd; ++seed)
            scene.actors.push_back(creatures.make(setup.creature, setup.outfit, seed));
        setup.model = scene.actor()->model()->name();
    }

    const Model& model = *scene.actor()->model();
    if (setup.clip.empty() && !setup.rest) {
        if (const auto* const studio = model.as<source::Model>())
            setup.clip = first_clip(session, model, setup.in_hands ? view_model_idle(*studio) : 0);
        else if (idles || !setup.creature.empty())
            setup.clip = idle_clip(model);
    }
    const Dresser dresser{session, setup, model};
    for (Instance& actor : scene.actors) {
        actor.force_lod(setup.lod);
        apply_source_settings(actor, setup);
        const std::vector<Instance*> parts = add_attachments(session, actor, setup);
        if (scene.models.empty()) note_models(parts, scene);
        start_clips(actor, setup, setup.loop);
        dresser.dress(actor);
    }
    scene.spread_out();
    return scene;
}

/// A .lyt and the .vis of the same name if there is one, or else one room by itself.
void add_area(Session& session, const std::string& name, Scene& scene) {
    const LoadOptions& options = session.load_options();
    odyssey::AreaLayout layout;
    odyssey::AreaVisibility visibility;
    if (is_layout(name)) {
        layout = need(odyssey::load_lyt(*open_path_or_name(session, name), options));
        if (const Result<ResourcePtr> file = session.provider().open(stem_of(name) + ".vis"))
            visibility = need(odyssey::load_vis(**file, options));
    } else {
        layout.rooms.push_back({std::string{need(session.open(name))->name()}});
    }
    scene.area = need(odyssey::Area::load(session.library(), layout, visibility, {.on_warning = options.on_warning}));
    for (const Instance& room : scene.area->rooms())
        scene.models.push_back(&*room.model());
}

Instance make_body(Session& session, const std::string& body, const Outfit& outfit, std::uint64_t seed) {
    if (body.starts_with(creature_prefix))
        return Creatures{session}.make(body.substr(creature_prefix.size()), outfit, seed);
    return Instance{need(session.open(body)), {.seed = seed}};
}

Scene load_cutscene(Session& session, Setup& setup) {
    if (setup.crowd != 1 || !setup.creature.empty())
        throw Error{ErrorCode::invalid_argument, setup.lead(), "--crowd and --creature do not go with a cutscene"};
    Scene scene{.is_cutscene = true};
    if (!setup.model.empty() && !is_layout(setup.model)) {
        // MODEL may be one of the cutscene's own files, and not its set.
        const ModelRef model = need(session.open(setup.model));
        if (is_camera_model(*model) && setup.camera_model.empty()) setup.camera_model = setup.model;
        if (is_camera_model(*model) || is_stunt_model(*model)) setup.model.clear();
    }
    if (!setup.model.empty()) add_area(session, setup.model, scene);

    Instance& lead = scene.actors.emplace_back(need(session.open(setup.lead())));
    if (!setup.camera_model.empty() && !is_camera_model(*lead.model()))
        throw Error{ErrorCode::invalid_argument, setup.camera_model,
                    "not a camera model, which has clips, a node called 'camerahook' and no mesh"};
    for (const Stunt& stunt : setup.stunts) {
        Instance body = make_body(session, stunt.body, setup.outfit, scene.cast.size() + 1);
        body.force_lod(setup.lod);
        const Setup own = scene.cast.empty() ? setup : Setup{};  // The flags that dress a model go to the first body.
        note_models(add_attachments(session, body, own), scene);
        Dresser{session, own, *body.model()}.dress(body);
        scene.cast.emplace_back(std::move(body), need(session.open(stunt.model)));
    }
    if (setup.clip.empty() && !setup.rest) setup.clip = first_clip(session, *lead.model());
    start_clips(lead, setup, setup.loop.value_or(false));
    return scene;
}

}  // namespace

Scene load_scene(Session& session, Setup& setup, bool idles) {
    if (setup.is_cutscene()) return load_cutscene(session, setup);
    if (!is_scenery(setup.model)) return load_actors(session, setup, idles);
    if (!setup.clip.empty() || !setup.overlays.empty() || !setup.attachments.empty() || setup.crowd != 1 ||
        !setup.texture.empty() || !setup.environment_map.empty() || !setup.lip.empty())
        throw Error{ErrorCode::invalid_argument, setup.model,
                    "--anim, --overlay, --attach, --crowd, --texture, --envmap and --lip need a model"};
    Scene scene;
    if (is_layout(setup.model))
        add_area(session, setup.model, scene);
    else
        scene.walkmesh = need(session.open_walkmesh(setup.model));
    return scene;
}

std::string model_of_companion(const std::string& path) {
    const std::optional<std::string> stem = samples::companion_stem(path);
    if (!stem || !samples::is_file(path)) return path;
    for (const char* const extension : {".mdl", ".MDL"})
        if (samples::is_file(*stem + extension)) return *stem + extension;
    throw Error{ErrorCode::not_found, path, "this is only a part of a model, and its .mdl is not beside it"};
}

bool is_layout(std::string_view name) {
    return fold_case(name).ends_with(".lyt");
}

void apply_source_settings(Instance& actor, const Setup& setup) {
    const std::string name{actor.model()->name()};
    auto* const controls = actor.as<source::Controls>();
    if (controls == nullptr) {
        if (setup.parameters.empty() && setup.flexes.empty() && !setup.body && !setup.skin) return;
        throw Error{ErrorCode::invalid_argument, name, "--param, --flex, --body and --skin are for Source models"};
    }
    for (const Setting& parameter : setup.parameters)
        need(controls->set_parameter(parameter.name, parameter.value));
    for (const Setting& flex : setup.flexes)
        need(controls->set_flex(flex.name, flex.value));

    const int families = std::max(1, actor.model()->as<source::Model>()->image().header().skin_count.get());
    if (setup.skin >= families)
        throw Error{ErrorCode::not_found, name,
                    fmt::format("has no skin {}; its last is {}", *setup.skin, families - 1)};
    controls->set_body(setup.body.value_or(0));
    controls->set_skin(setup.skin.value_or(0));
}

}  // namespace mdlrt::player
