// Lays a model out: its header, geometry tree, animations and names.
#include "odyssey/node_size.hpp"
#include "odyssey/writer/records.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <cmath>

namespace mdlrt::odyssey {
namespace writer {
namespace {

struct Stamps {
    std::uint32_t model, model_parser, animation;
};

constexpr Stamps stamps_of(Game game) {
    return game == Game::k1 ? Stamps{stamp::k1, 4216096, 4273392} : Stamps{stamp::k2, 4216320, 4284816};
}

class NameTable {
public:
    explicit NameTable(const ModelDesc& model) {
        std::multimap<std::string_view, std::uint16_t> free;
        for (const std::string& name : model.names)
            free.emplace(name, add(name));
        for (const NodeDesc& node : model.nodes) {
            const auto entry = free.lower_bound(node.name);
            const bool listed = entry != free.end() && entry->first == node.name;
            of_nodes_.push_back(listed ? entry->second : add(node.name));
            if (listed) free.erase(entry);
        }
    }

    [[nodiscard]] std::uint16_t of_node(int node) const { return of_nodes_[node]; }
    std::uint16_t of_track(std::string_view name) {
        const auto found = last_by_name_.find(fold_case(name));
        return found != last_by_name_.end() ? found->second : add(name);
    }
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

private:
    std::uint16_t add(std::string_view name) {
        if (names_.size() > 0x7FFF) refuse("a model holds at most 32768 names", ErrorCode::limit_exceeded);
        names_.emplace_back(name);
        return last_by_name_[fold_case(name)] = static_cast<std::uint16_t>(names_.size() - 1);
    }

    std::vector<std::string> names_;
    std::vector<std::uint16_t> of_nodes_;
    std::map<std::string, std::uint16_t> last_by_name_;
};

class ModelWriter {
public:
    ModelWriter(const ModelDesc& model, const Numbering& supermodel, const Limits& limits)
        : context_{model,
                   limits,
                   geometry_tree(model, supermodel, limits.tree_depth),
                   {},
                   {},
                   Output{limits.file_bytes},
                   Output{limits.file_bytes}},
          names_(model), numbering_(numbering_of(model, context_.geometry, supermodel)),
          node_offsets_(model.nodes.size()) {
        context_.depth_first = context_.geometry.depth_first();
        context_.poses = bind_poses(model, context_.geometry);
    }

    WrittenModel write() {
        const ModelDesc& model = context_.model;
        Output& content = context_.content;
        content.reserve(sizeof(ModelHeader));
        ModelHeader header{};
        describe(header);
        header.geometry.root.word = write_geometry_node(0, 0);
        const int animation_root = model.animation_root.empty() ? 0 : context_.geometry.find(model.animation_root);
        if (animation_root == Tree::none)
            refuse(fmt::format("the animation root '{}' is not a node of the model", model.animation_root));
        if (exact_of(model).has_animation_root || animation_root != 0)
            header.animation_root.word = node_offsets_[animation_root];

        const Numbering for_tracks = numbering_for_tracks(context_.geometry);
        const NumberMatcher matcher{for_tracks};
        std::vector<std::uint32_t> animations;
        for (const AnimationDesc& animation : model.animations) {
            animations.push_back(within("animation", animation.name, animation.line,
                                        [&] { return write_animation(animation, matcher); }));
        }
        content.fill(header.animations, animations);
        std::vector<std::string> names;
        for (const std::string& name : names_.names())
            names.emplace_back(exact_of(model).spelled(name));
        content.fill_texts(header.names, names);
        header.vertex_data_size = context_.vertex_data.size();
        content.put(0, header);

        const auto wrapper = std::bit_cast<std::array<std::byte, sizeof(FileHeader)>>(
            std::array<std::uint32_t, 3>{0, content.size(), context_.vertex_data.size()});
        WrittenModel written{content.release(), context_.vertex_data.release(), numbering_, model.game};
        written.mdl.insert(written.mdl.begin(), wrapper.begin(), wrapper.end());
        return written;
    }

private:
    void describe(ModelHeader& header) const {
        const ModelDesc& model = context_.model;
        header.geometry.function_addresses[0] = stamps_of(model.game).model;
        header.geometry.function_addresses[1] = stamps_of(model.game).model_parser;
        context_.set_text(header.geometry.name, "model name", model.name);
        header.geometry.node_count = numbering_.node_count;
        header.geometry.kind = GeometryHeader::model_kind;
        header.class_flags = model.class_flags;
        header.affected_by_fog = model.affected_by_fog;
        header.box_min = model.box_min;
        header.box_max = model.box_max;
        const bool emits = std::any_of(model.nodes.begin(), model.nodes.end(),
                                       [](const NodeDesc& node) { return node.type == NodeType::emitter; });
        header.radius = emits && !exact_of(model).keeps_radius ? std::max(model.radius, 40.0f) : model.radius;
        header.animation_scale = model.animation_scale;
        context_.set_text(header.supermodel_name, "supermodel name",
                          model.supermodel.empty() ? "NULL" : model.supermodel);
    }

    static void describe(Node& record, NodeType type, const Tree::Link& link, std::uint32_t parent) {
        if (link.number < -0x8000 || link.number > 0x7FFF)
            refuse(fmt::format("its number would be {}, which 16 bits cannot hold", link.number),
                   ErrorCode::limit_exceeded);
        record.type = type;
        record.number = static_cast<std::int16_t>(link.number);
        record.parent.word = parent;
        record.orientation.w = 1;
    }

    std::uint32_t write_geometry_node(int index, std::uint32_t parent) {
        const NodeDesc& node = context_.model.nodes[index];
        Output& content = context_.content;
        Node record{};
        const std::uint32_t offset = within("node", node.name, node.line, [&] {
            const std::size_t size = node_size(node.type, context_.model.game);
            if (size == 0) refuse("its type is not one of the twelve");
            const std::uint32_t at = content.reserve(size);
            describe(record, node.type, context_.geometry[index], parent);
            if (is_mesh(node.type)) write_mesh(context_, at, index, node.mesh.frames);
            if (node.type == NodeType::light) write_light(content, at, node.light);
            if (node.type == NodeType::emitter) write_emitter(context_, at, node.emitter);
            if (node.type == NodeType::reference) write_reference(context_, at, node.reference);
            write_controllers(content, record, with_rest_controllers(node), false);
            return at;
        });
        record.name_index = names_.of_node(index);
        record.position = node.position;
        record.orientation.set(node.orientation);
        std::vector<std::uint32_t> children;
        for (const int child : context_.geometry[index].children)
            children.push_back(write_geometry_node(child, offset));
        content.fill(record.children, children);
        content.put(offset, record);
        return node_offsets_[index] = offset;
    }

    /// Frames travel in a copy of their mesh; every other track is a dummy.
    std::uint32_t begin_track(Node& record, const Tree::Link& link, const TrackDesc& track, std::uint32_t parent) {
        const bool has_frames = !track.frames.positions.empty() || !track.frames.uvs.empty();
        describe(record, has_frames ? NodeType::anim_mesh : NodeType::dummy, link, parent);
        const std::uint32_t offset = context_.content.reserve(node_size(record.type, context_.model.game));
        if (has_frames) {
            const int mesh = context_.geometry.find(link.name);
            if (mesh == Tree::none || context_.model.nodes[mesh].type != NodeType::anim_mesh)
                refuse("it has frames, but no animated mesh has its name");
            write_mesh(context_, offset, mesh, track.frames);
        }
        write_controllers(context_.content, record, track.controllers, true);
        return offset;
    }

    std::uint32_t write_track(const AnimationTree& animation, int index, std::uint32_t parent, std::uint32_t owner) {
        const Tree::Link& link = animation.tree[index];
        const TrackDesc bare;
        const TrackDesc& track = animation.tracks[index] != nullptr ? *animation.tracks[index] : bare;
        Node record{};
        const std::uint32_t offset =
            within("node", link.name, track.line, [&] { return begin_track(record, link, track, parent); });
        record.name_index = names_.of_track(link.name);
        record.owner.word = owner;
        std::vector<std::uint32_t> children;
        for (const int child : link.children)
            children.push_back(write_track(animation, child, offset, owner));
        context_.content.fill(record.children, children);
        context_.content.put(offset, record);
        return offset;
    }

    [[nodiscard]] std::vector<Event> events_of(const AnimationDesc& animation) const {
        std::vector<Event> events;
        for (const EventDesc& event : animation.events) {
            if (animation.sort_events && std::isnan(event.time))
                refuse(fmt::format("the time of its event '{}' is not a number", event.name));
            events.emplace_back().time = event.time;
            context_.set_text(events.back().name, "event name", event.name);
        }
        if (animation.sort_events)
            std::stable_sort(events.begin(), events.end(),
                             [](const Event& a, const Event& b) { return a.time < b.time; });
        return events;
    }

    std::uint32_t write_animation(const AnimationDesc& animation, const NumberMatcher& matcher) {
        const AnimationTree tree = animation_tree(animation, context_.geometry, matcher, context_.limits.tree_depth);
        const std::uint32_t offset = context_.content.reserve(sizeof(Animation));
        Animation record{};
        record.geometry.function_addresses[0] = stamps_of(context_.model.game).animation;
        context_.set_text(record.geometry.name, "name", animation.name);
        record.geometry.node_count = animation.node_count.value_or(tree.tree.size());
        record.geometry.kind = GeometryHeader::animation_kind;
        record.length = animation.length;
        record.transition = animation.transition;
        context_.set_text(record.root_name, "root name", animation.root_name);
        context_.content.fill(record.events, events_of(animation));
        record.geometry.root.word = write_track(tree, 0, 0, offset);
        context_.content.put(offset, record);
        return offset;
    }

    Context context_;
    NameTable names_;
    Numbering numbering_;
    std::vector<std::uint32_t> node_offsets_;
};

}  // namespace
}  // namespace writer

Result<WrittenModel> write_model(const ModelDesc& model, const Numbering& supermodel, const Limits& limits) {
    return detail::guarded(model.name, [&]() -> Result<WrittenModel> {
        return writer::ModelWriter{model, supermodel, limits}.write();
    });
}

}  // namespace mdlrt::odyssey
