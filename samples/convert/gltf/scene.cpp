// Puts the pieces of a scene under one root. All nodes come first and the clips last, since a piece that hangs on
// another may give that one a follower to key.
#include "cli/commands.hpp"
#include "convert/gltf/clips.hpp"
#include "convert/gltf/fittings.hpp"
#include "convert/gltf/meshes.hpp"

#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <deque>

namespace mdlrt::gltf {
namespace {

/// Reference nodes can multiply without end, so they add models only up to this many in the scene.
constexpr std::size_t most_models = 4096;
/// Each clip's frames times its model's nodes. It bounds the time that long clips take, however few their keys.
constexpr double most_node_frames = 1 << 27;

/// A piece that is in the file.
struct Figure {
    Piece piece;
    const Figure* carrier = nullptr;
    std::optional<Clips> clips;
    std::optional<Rig> rig;
    Fittings fittings;
    Figure* leader = nullptr;  ///< Whose animations it is in: its own, or for a head its body's.
    std::string prefix;
    Clips::Shared animations;
};

class SceneWriter {
public:
    SceneWriter(const Library& library, const Options& options) : library_(library), options_(options) {}

    Exported write(const Scene& scene, Container container) {
        root_ = document_.add_node("mdlrt_root", -1, change_of_axes(*scene.pieces.front().model));
        document_.file.defaultScene = 0;
        document_.file.scenes.emplace_back().nodes = {root_};
        for (const std::string& model : scene.absent)
            document_.leave_out("models that could not be loaded", model);
        for (const Piece& piece : scene.pieces)
            add(piece);
        // The list grows on the way.
        for (std::size_t index = 0; index < figures_.size(); ++index)  // NOLINT(modernize-loop-convert)
            add_references(figures_[index]);
        add_area(scene);
        for (Figure& figure : figures_)
            figure.clips->add(document_, *figure.rig, figure.leader->prefix, figure.leader->animations);
        return document_.finish(container);
    }

private:
    void add(const Piece& piece) {
        if (piece.role != Piece::Role::attachment) return place(piece, nullptr, root_);
        for (Figure& carrier : figures_) {
            if (const std::optional<int> hook = find_hook(carrier, piece)) return place(piece, &carrier, *hook);
        }
        throw Error{ErrorCode::not_found, {}, fmt::format("no node or attachment is called '{}'", piece.hook)};
    }

    static bool merges(const Figure* carrier, const Piece& piece) {
        return carrier != nullptr && same_name(piece.hook, "merge") && piece.model->format() == Format::source &&
               carrier->piece.model->format() == Format::source;
    }

    static std::optional<int> find_hook(Figure& carrier, const Piece& piece) {
        const Model& model = *carrier.piece.model;
        if (merges(&carrier, piece)) return carrier.rig->holder();
        const auto attachment = carrier.fittings.hooks.find(fold_case(piece.hook));
        if (attachment != carrier.fittings.hooks.end()) return attachment->second;
        if (model.format() == Format::odyssey && same_name(piece.hook, "root")) return carrier.rig->hook(0);
        const std::optional<std::size_t> node = model.find_node(piece.hook);
        return node ? std::optional{carrier.rig->hook(*node)} : std::nullopt;
    }

    /// Odyssey's coarser levels are models of their own.
    ModelRef level_of(const ModelRef& model) const {
        for (int level = std::min(options_.lod, model.lod_count() - 1); level > 0; --level) {
            const Model* const variant = model.variant(level);
            if (variant != nullptr && variant != &*model) return cli::need(library_.find(variant->name()));
        }
        return model;
    }

    const Look& look_of(const Piece& piece) {
        return looks_.try_emplace({&*piece.model, piece.texture, piece.environment_map}, document_, piece, options_)
            .first->second;
    }

    void place(const Piece& given, Figure* carrier, int parent) {
        Figure& figure = figures_.emplace_back(Figure{given, carrier});
        Piece& piece = figure.piece;
        piece.model = level_of(piece.model);
        const Model& model = *piece.model;
        const bool main = piece.role == Piece::Role::main, merged = merges(carrier, piece);
        const bool head = carrier != nullptr && carrier->piece.model->format() == Format::odyssey &&
                          same_name(piece.hook, "headhook");
        figure.leader = head ? carrier->leader : &figure;

        int holder = parent;
        if (!main) {
            std::string label{model.name().substr(model.name().find_last_of("/\\") + 1)};
            if (const int mention = ++mentions_[label]; mention > 1) label += fmt::format("#{}", mention);
            holder = document_.add_node(label + "_model", parent, {piece.position});
            figure.prefix = label + '/';
        }

        Options choices = options_;
        choices.no_clips = choices.no_clips || merged || !piece.held_clip.empty();
        const Clips& clips = figure.clips.emplace(model, choices);
        if (node_frames_ += clips.node_frames(); node_frames_ > most_node_frames)
            throw Error{
                ErrorCode::limit_exceeded, {}, "past the limit on the length of all clips; choose fewer with --anim"};
        std::vector<Transform> rest = cli::need(local_rest_pose(model));
        if (!piece.held_clip.empty()) clips.hold(piece.held_clip, rest);
        Rig& rig =
            figure.rig.emplace(document_, model, holder, rest, clips.scales(rest), merged ? &*carrier->rig : nullptr);
        const Look& look = look_of(piece);
        add_meshes(document_, materials_, rig, look, options_);
        figure.fittings = add_fittings(document_, rig, look.instance);
        document_.file.nodes[holder].extras = as_value(std::exchange(figure.fittings.extras, {}));
    }

    void add_references(Figure& figure) {
        const auto* const model = figure.piece.model->as<odyssey::Model>();
        for (std::size_t node = 0; model != nullptr && node < model->nodes().size(); ++node) {
            const odyssey::ReferenceNode* const reference = as_reference(model->node(node));
            const std::string_view name = reference != nullptr ? odyssey::unless_null(reference->model.get()) : "";
            if (name.empty()) continue;
            int depth = 0;
            const Figure* outer = &figure;
            for (; outer != nullptr && !same_name(outer->piece.model->name(), name); outer = outer->carrier)
                ++depth;
            if (outer != nullptr || depth > Limits{}.chain_depth || figures_.size() >= most_models)
                document_.leave_out("references that lead in a circle, or past the limit on models", name);
            else if (const Result<ModelRef> found = library_.find(name); found && (*found)->as<odyssey::Model>())
                place({*found, Piece::Role::reference}, &figure, figure.rig->hook(node));
            else
                document_.leave_out("models that could not be loaded", name);
        }
    }

    void add_area(const Scene& scene) {
        const auto mark = [&](std::string_view name, const Transform& place, const Json& extras) {
            const int node = document_.add_node(name, root_, relative_to({}, place, {}));
            document_.file.nodes[node].extras = as_value(extras);
        };
        for (const odyssey::AreaLayout::DoorHook& door : scene.layout.door_hooks)
            mark(door.name, {door.position, 1.0F, door.orientation}, {{"type", "door_hook"}, {"room", door.room}});
        for (const auto& [type, placements] :
             {std::pair{"track", &scene.layout.tracks}, std::pair{"obstacle", &scene.layout.obstacles}}) {
            for (const odyssey::AreaLayout::Placement& placement : *placements) {
                mark(placement.model, {placement.position}, {{"type", type}});
                document_.leave_out("the models of a minigame", placement.model);
            }
        }
        Json visibility = Json::array();
        for (const odyssey::AreaVisibility::Room& room : scene.visibility.rooms) {
            document_.spend((1 + room.sees.size()) * sizeof(tinygltf::Value));
            visibility.push_back({{"room", room.name}, {"sees", room.sees}});
        }
        document_.file.scenes.front().extras = as_value({{"visibility", std::move(visibility)}});
    }

    const Library& library_;
    const Options& options_;
    Document document_;
    Materials materials_{document_};
    int root_ = 0;
    double node_frames_ = 0.0;
    std::deque<Figure> figures_;
    std::map<std::tuple<const Model*, std::string, std::string>, Look> looks_;
    std::map<std::string, int> mentions_;
};

}  // namespace

Exported export_scene(const Library& library, const Scene& scene, const Options& options, Container container) {
    try {
        return SceneWriter{library, options}.write(scene, container);
    } catch (Error& error) {
        if (error.file.empty()) error.file = scene.name;
        throw;
    }
}

}  // namespace mdlrt::gltf
