#include "convert/gltf/subject.hpp"

#include <mdlrt/engine/odyssey/appearance.hpp>
#include <mdlrt/engine/odyssey/area.hpp>
#include <mdlrt/engine/source/model.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>

#include <fmt/format.h>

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
    gltf::Scene scene;
    scene.pieces.push_back({.model = body, .texture = creature.texture, .environment_map = creature.environment_map});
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

/// A choice that means nothing for any of one scene's models is a slip.
void check_choices(const gltf::Scene& scene, const gltf::Options& options, const std::string& source) {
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
        if (!met) throw Error{ErrorCode::not_found, source, complaint + " (see mdlrt info)"};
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

}  // namespace

gltf::Scene load_subject(Session& session, const ExportArguments& arguments, const std::string& source) {
    gltf::Scene scene;
    if (!arguments.creature.empty())
        scene = creature_scene(session, arguments);
    else if (fold_case(source).ends_with(".lyt"))
        scene = area_scene(session, source);
    else
        scene.pieces.push_back({need(session.open(source, {.supermodel = arguments.target.supermodel}))});
    scene.name = source;
    for (const ExportArguments::Attachment& attachment : arguments.attachments)
        scene.pieces.push_back(attachment_piece(session, attachment));
    check_choices(scene, arguments.options, source);
    return scene;
}

}  // namespace mdlrt::cli
