// mdlrt export: a model, a creature or an area as one glTF file, or every model of a folder or a game as one each.
#include "cli/commands.hpp"

#ifdef MDLRT_HAS_TINYGLTF

#include "common/model_paths.hpp"
#include "common/output.hpp"
#include "common/progress.hpp"
#include "common/words.hpp"

#include <mdlrt/engine/odyssey/appearance.hpp>
#include <mdlrt/engine/odyssey/area.hpp>
#include <mdlrt/engine/source/model.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>

#include <fmt/format.h>

#include <map>

namespace mdlrt::cli {
namespace {

using gltf::Piece;

Piece attachment_piece(Session& session, const ExportArguments::Attachment& attachment) {
    // The last colon begins a clip's name, unless it is part of a path.
    const std::string& text = attachment.model_and_clip;
    const std::size_t colon = samples::is_file(text) ? std::string::npos : text.rfind(':');
    const std::string model = text.substr(0, colon), clip = colon == std::string::npos ? "" : text.substr(colon + 1);
    if (samples::is_file(model)) {
        for (const std::filesystem::path& folder : samples::home_folders(path_from_utf8(model)))
            need(session.files().mount(folder, {.loose_only = true}));
    }
    return {need(session.open(model)), Piece::Role::attachment, attachment.hook, clip};
}

gltf::Scene creature_scene(Session& session, const ExportArguments& arguments) {
    const odyssey::Tables tables = need(odyssey::load_tables(session.provider(), session.load_options()));
    const int version = session.files().kotor_version();
    const odyssey::Game game = version == 0 ? game_of(tables) : version == 1 ? odyssey::Game::k1 : odyssey::Game::k2;
    const std::string& armour = arguments.armour;
    const bool is_letter = armour.size() == 1 && fold_case(armour[0]) >= 'a' && fold_case(armour[0]) <= 'z';
    const odyssey::CreatureOptions outfit{is_letter ? armour[0]
                                                    : armour_letter(tables, need(tables.base_items.find_row(armour))),
                                          arguments.variation, arguments.alignment};
    const auto exists = [&](std::string_view name) {
        return odyssey::find_texture(session.provider(), name).has_value();
    };
    const odyssey::Creature creature =
        need(resolve_creature(tables, game, need(tables.appearance.find_row(arguments.creature)), outfit, exists));

    const ModelRef body = need(session.library().find(creature.body));
    gltf::Scene scene{{{.model = body, .texture = creature.texture, .environment_map = creature.environment_map}}};
    if (!creature.head_row) return scene;
    const Result<ModelRef> head = session.library().find(creature.head);
    if (head && body->find_node("headhook")) {
        scene.pieces.push_back(
            {*head, Piece::Role::attachment, "headhook", {}, creature.head_texture, creature.environment_map});
    } else {
        scene.absent.push_back(creature.head.empty() ? fmt::format("head {}", *creature.head_row) : creature.head);
    }
    return scene;
}

gltf::Scene area_scene(Session& session, const std::string& layout) {
    const bool is_path = samples::is_file(layout);
    const ResourcePtr file = need(is_path ? open_file(path_from_utf8(layout)) : session.provider().open(layout));
    gltf::Scene scene{.layout = need(odyssey::load_lyt(*file, session.load_options()))};
    if (scene.layout.rooms.size() > odyssey::Area::most_rooms) {
        throw Error{ErrorCode::limit_exceeded, layout,
                    fmt::format("past the limit of {} rooms", odyssey::Area::most_rooms)};
    }
    const std::string stem = path_to_utf8(path_from_utf8(layout).stem());
    if (const Result<ResourcePtr> list = session.provider().open(stem + ".vis")) {
        const Result<odyssey::AreaVisibility> visibility = odyssey::load_vis(**list, session.load_options());
        if (!visibility) fmt::print(stderr, "warning: {}\n", to_string(visibility.error()));
        scene.visibility = visibility.value_or(odyssey::AreaVisibility{});
    }
    for (const auto& [name, position] : scene.layout.rooms) {
        if (name.empty()) continue;
        const Result<ModelRef> room = session.library().find(name);
        if (room && (*room)->format() == Format::odyssey)
            scene.pieces.push_back({.model = *room, .role = Piece::Role::room, .position = position});
        else
            scene.absent.push_back(name);
    }
    if (scene.pieces.empty()) throw Error{ErrorCode::not_found, layout, "none of the layout's rooms could be loaded"};
    return scene;
}

/// A choice that means nothing for any of one scene's models is a slip. In bulk, it is meant for some other model.
void check_choices(const gltf::Scene& scene, const gltf::Options& options) {
    std::set<std::string> parameters, flexes;
    std::vector<std::string_view> clips;
    std::int64_t bodies = 1, skins = 1, levels = 1;
    for (const Piece& piece : scene.pieces) {
        levels = std::max<std::int64_t>(levels, piece.model.lod_count());
        for (const ClipInfo& clip : piece.model->clips())
            clips.push_back(clip.name);
        const auto* const studio = piece.model->as<source::Model>();
        if (studio == nullptr) continue;
        const source::Header& header = studio->image().header();
        for (const source::ParameterInfo& parameter : studio->parameters())
            parameters.insert(fold_case(parameter.name));
        for (const source::FlexController& controller : header.flex_controllers())
            flexes.insert(fold_case(controller.name()));
        for (const source::BodyPart& part : header.body_parts())
            bodies = std::max(bodies, std::int64_t{std::max(part.base.get(), 1)} * part.model_count);
        skins = std::max<std::int64_t>(skins, header.skin_count);
    }

    const auto require = [&](bool met, const std::string& complaint) {
        if (!met) throw Error{ErrorCode::not_found, {}, complaint + " (see mdlrt info)"};
    };
    for (const std::string& pattern : options.clips) {
        require(
            std::any_of(clips.begin(), clips.end(), [&](std::string_view clip) { return gltf::fits(pattern, clip); }),
            fmt::format("no clip fits '{}'", pattern));
    }
    for (const auto& [name, value] : options.parameters)
        require(parameters.contains(fold_case(name)), fmt::format("no pose parameter is called '{}'", name));
    for (const auto& [name, value] : options.flexes)
        require(flexes.contains(fold_case(name)), fmt::format("no flex controller is called '{}'", name));
    require(options.lod < levels, fmt::format("the last level of detail is {}", levels - 1));
    require(options.body < bodies, fmt::format("the last body is {}", bodies - 1));
    require(options.skin < skins, fmt::format("the last skin is {}", skins - 1));
}

void print_left_out(std::string_view source, const gltf::Exported& exported) {
    for (const std::string& line : exported.left_out)
        fmt::print(stderr, "{}\n", printable(fmt::format("note: {}: left out {}", source, line)));
}

/// Runs `work`, and names `source` in an error that names no file.
template <class Work>
auto blaming(const std::string& source, Work work) {
    try {
        return work();
    } catch (Error& error) {
        if (error.file.empty()) error.file = source;
        throw;
    }
}

int export_one(const ExportArguments& arguments, const std::string& source, const std::string& target) {
    const bool is_creature = !arguments.creature.empty();
    const auto session = need(Session::start(arguments.target.game, is_creature ? "" : source));
    const samples::Output output{path_from_utf8(target), samples::FileKind::gltf, arguments.force};
    need(check_output(output, session->inputs()));

    gltf::Scene scene = is_creature ? creature_scene(*session, arguments)
                        : fold_case(source).ends_with(".lyt")
                            ? area_scene(*session, source)
                            : gltf::Scene{{{need(session->open(source, {.supermodel = arguments.target.supermodel}))}}};
    for (const ExportArguments::Attachment& attachment : arguments.attachments)
        scene.pieces.push_back(attachment_piece(*session, attachment));
    const gltf::Exported exported = blaming(source, [&] {
        check_choices(scene, arguments.options);
        return export_scene(session->library(), scene, arguments.options,
                            fold_case(target).ends_with(".gltf") ? gltf::Container::text : gltf::Container::binary);
    });
    need(write_output(output, std::as_bytes(std::span{exported.bytes}), session->inputs()));
    print_left_out(source, exported);
    return 0;
}

/// Gives each model a path of its own below the output folder, even where letter case is ignored.
class OutputNames {
public:
    /// `model` has forward slashes. Whatever an archive calls it, the result cannot lead out of a folder.
    std::filesystem::path next(const std::string& model) {
        std::string stem = printable(model.substr(0, fold_case(model).rfind(".mdl")));
        for (std::size_t at = 0; at < stem.size(); ++at) {
            const bool begins_part = at == 0 || stem[at - 1] == '/';
            if (std::string_view{begins_part ? R"(\:*?"<>|./)" : R"(\:*?"<>|)"}.find(stem[at]) != std::string::npos)
                stem[at] = '_';
        }
        int& copies = copies_[fold_case(stem)];
        std::string name = stem;
        while (!taken_.insert(fold_case(name)).second)
            name = fmt::format("{}~{}", stem, ++copies + 1);
        return path_from_utf8(name + ".glb");
    }

private:
    std::set<std::string> taken_;
    std::map<std::string, int> copies_;
};

/// Exports models one after another, mounting again only when a file has other home folders than the last.
class BulkExport {
public:
    /// With no `folder`, the models are the mounted games'.
    BulkExport(const ExportArguments& arguments, std::string folder, const std::string& target)
        : arguments_(arguments), folder_(std::move(folder)), target_(path_from_utf8(target)) {
        mount_for({});
    }

    int run() {
        const std::vector<std::string> models =
            folder_.empty() ? need(samples::mounted_models(session_->files())) : samples::expand_folders({&folder_, 1});
        if (models.empty())
            throw Error{ErrorCode::not_found, folder_, "there is no model there; give a game with --game"};
        std::filesystem::create_directories(target_);

        std::size_t failed = 0;
        progress_.emplace("Exporting", models.size());
        for (const std::string& model : models) {
            progress_->step(model);
            try {
                blaming(model, [&] { write(model); });
            } catch (const Error& error) {
                report(error, failed);
            } catch (const std::exception& exception) {
                report({ErrorCode::io, model, exception.what()}, failed);
            }
        }
        progress_.reset();
        fmt::print(stderr, "exported {} of {}\n", models.size() - failed, samples::counted(models.size(), "model"));
        return failed > 0 ? 1 : 0;
    }

private:
    void mount_for(std::string_view model) {
        std::vector<std::filesystem::path> homes;
        if (samples::is_file(model)) homes = samples::home_folders(path_from_utf8(model));
        if (session_ && homes == homes_) return;
        session_ = need(Session::start(arguments_.target.game, model, [this](const Warning& warning) {
            if (progress_) progress_->clear();
            fmt::print(stderr, "warning: {}\n", to_string(warning));
        }));
        homes_ = std::move(homes);
    }

    void write(const std::string& model) {
        const bool by_name = folder_.empty();
        std::string name = by_name ? model : model.substr(folder_.size());
        if (!by_name) {
            std::replace(name.begin(), name.end(), static_cast<char>(std::filesystem::path::preferred_separator), '/');
            name.erase(0, name.find_first_not_of('/'));
            mount_for(model);
        }
        const samples::Output output{target_ / names_.next(name), samples::FileKind::gltf, arguments_.force};
        // Holding the last model keeps its supermodels loaded, which the next is likely to share.
        last_ = need(by_name ? session_->library().find(model) : session_->open(model));
        const gltf::Exported exported =
            export_scene(session_->library(), {{{*last_}}}, arguments_.options, gltf::Container::binary);

        // No input is a glTF file, and searching a whole game's inputs for each old output would take long.
        const samples::Inputs none;
        const bool is_old_export = samples::recognise(output.path).kind == samples::FileKind::gltf;
        std::filesystem::create_directories(output.path.parent_path());
        need(write_output(output, std::as_bytes(std::span{exported.bytes}), is_old_export ? none : session_->inputs()));
        if (!exported.left_out.empty()) progress_->clear();
        print_left_out(model, exported);
    }

    void report(const Error& error, std::size_t& failed) {
        progress_->clear();
        fmt::print(stderr, "error: {}\n", to_string(error));
        ++failed;
    }

    const ExportArguments& arguments_;
    std::string folder_;
    std::filesystem::path target_;
    std::optional<samples::Progress> progress_;
    std::vector<std::filesystem::path> homes_;
    std::unique_ptr<Session> session_;
    std::optional<ModelRef> last_;
    OutputNames names_;
};

}  // namespace

int run_export(const ExportArguments& arguments) {
    // The one path of a command that has no MODEL is its output.
    const bool has_source = !arguments.output.empty();
    const std::string& source = has_source ? arguments.target.model : arguments.creature;
    const std::string& target = has_source ? arguments.output : arguments.target.model;
    std::error_code unreadable;
    const bool bulk =
        has_source ? std::filesystem::is_directory(path_from_utf8(source), unreadable) : arguments.creature.empty();
    if (!bulk) return export_one(arguments, source, target);

    const auto refuse_if = [&](bool slip, const char* complaint) {
        if (slip) throw Error{ErrorCode::invalid_argument, target, complaint};
    };
    const std::string extension = fold_case(path_to_utf8(path_from_utf8(target).extension()));
    refuse_if(extension == ".glb" || extension == ".gltf" || extension == ".mdl" || extension == ".lyt",
              "give MODEL and then OUT.glb; a folder or a whole game goes to a folder");
    refuse_if(!arguments.attachments.empty() || !arguments.target.supermodel.empty(),
              "--attach and --supermodel are for one model, not a folder or a game");
    return BulkExport{arguments, source, target}.run();
}

}  // namespace mdlrt::cli

#else

int mdlrt::cli::run_export(const ExportArguments& /*arguments*/) {
    throw Error{ErrorCode::unsupported, {}, "this mdlrt was built without TinyGLTF, which export needs"};
}

#endif
