// The structure of a text model: its header, geometry and animations.
#include "odyssey/text/slips.hpp"
#include "odyssey/writer/tree.hpp"
#include "text/scan.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::text {
namespace {

using writer::Tree;

constexpr std::string_view tool_names[] = {"mdledit", "mdlops", "kotormax", "nwmax", "blender"};
constexpr std::string_view tool_keywords[] = {"classification_unk1",
                                              "compress_quaternions",
                                              "headlink",
                                              "tangentspace",
                                              "inv_count",
                                              "bitmap2",
                                              "layoutposition",
                                              "eventlist"};
constexpr std::string_view block_keywords[] = {"node", "endmodelgeom", "newanim", "doneanim", "donemodel"};

constexpr std::pair<std::string_view, std::uint16_t> classifications[] = {
    {"effect", class_flag::effect},
    {"effects", class_flag::effect},
    {"track", class_flag::effect},
    {"forcedistortion", class_flag::force_distortion},
    {"tile", class_flag::force_distortion},
    {"character", class_flag::character},
    {"door", class_flag::door},
    {"lightsaber", class_flag::lightsaber},
    {"item", class_flag::item},
    {"placeable", class_flag::item},
    {"ambient", class_flag::ambient},
    {"flyer", class_flag::ambient},
    {"heatdistortion", class_flag::heat_distortion},
    // What exporters write for a model of no class.
    {"other", 0},
    {"unknown", 0},
    {"none", 0},
    {"null", 0},
    {"gui", 0},
};

bool is_one_of(const Reader& in, std::span<const std::string_view> keywords) {
    return std::find(keywords.begin(), keywords.end(), in.keyword()) != keywords.end();
}

NodeType kind_named(std::string_view word) {
    for (const NodeType type :
         {NodeType::light, NodeType::emitter, NodeType::camera, NodeType::reference, NodeType::trimesh, NodeType::skin,
          NodeType::anim_mesh, NodeType::dangly, NodeType::aabb, NodeType::saber}) {
        if (same_name(word, to_string(type))) return type;
    }
    return NodeType::dummy;
}

/// MDLOps writes a saber as a trimesh with its type, in decimal, before its name.
constexpr std::string_view saber_prefix = "2081__";

std::string_view plain_name(std::string_view name) {
    return name.starts_with(saber_prefix) ? name.substr(saber_prefix.size()) : name;
}

bool heads_walkmesh(std::string_view name) {
    const std::string_view ending = name.substr(name.size() - std::min<std::size_t>(name.size(), 4));
    return same_name(ending, "_dwk") || same_name(ending, "_pwk");
}

/// `position` and `orientation` are controllers that also fill the node's header. Returns the position as typed.
glm::dvec3 take_controllers(NodeDesc& node, std::vector<TextKeys>& controllers) {
    glm::dvec3 rest{0};
    for (TextKeys& read : controllers) {
        const ControllerDesc& keys = node.controllers.emplace_back(restore_keys(read, false));
        const std::vector<float>& value = keys.values;
        if (keys.absolute && read.name == "position") {
            node.position = {value[0], value[1], value[2]};
            rest = read.positions.empty() ? glm::dvec3{node.position} : read.positions[0];
        }
        if (keys.absolute && read.name == "orientation")
            node.orientation = {value[3], glm::vec3{value[0], value[1], value[2]}};
    }
    return rest;
}

class Parser {
public:
    Parser(Reader& in, int depth_limit) : in_(in), geometry_(depth_limit), depth_limit_(depth_limit) {}

    Document parse(std::string_view text) {
        while (next() && !in_.is("donemodel")) {
            if (in_.is("newmodel") && model().name.empty())
                read_opening(text.substr(0, static_cast<std::size_t>(in_.word(0).data() - text.data())));
            else if (in_.is("node"))
                read_node();
            else if (in_.is("newanim"))
                read_animation();
            else if (in_.is("beginmodelgeom") || in_.is("endmodelgeom"))
                section_ = in_.is("beginmodelgeom") ? Section::geometry : Section::animations;
            else
                read_model_field();
        }
        if (model().name.empty()) throw Error{ErrorCode::unsupported, {}, "not a model: it has no newmodel line"};
        if (!in_.is("donemodel") && (section_ == Section::geometry || model().nodes.empty()))
            in_.fail(0, "the text is cut short: expected endmodelgeom");
        if (!in_.is("donemodel"))
            in_.warn(detail::Rule::text_unclosed, "there is no donemodel, so the text may be cut short");
        if (model().nodes.empty()) in_.fail(0, "the model has no node");
        finish_header();
        repeated_names_.report(in_);
        check_ending();
        if (in_.is_decompiled()) restore_model(document_, depth_limit_);
        return std::move(document_);
    }

private:
    enum class Section { opening, geometry, animations };

    ModelDesc& model() { return document_.model; }

    bool next() {
        const bool more = in_.next();
        if (is_one_of(in_, tool_keywords)) document_.dialect.tools = true;
        check_spelling(in_);
        return more;
    }

    void check_ending() {
        constexpr std::string_view dos_end_of_file = "\x1A";
        while (in_.next()) {
            if (in_.is("donemodel") || in_.is(dos_end_of_file)) continue;
            return in_.warn(detail::Rule::text_after_end,
                            "this line and all below it follow donemodel, and are not read");
        }
    }

    /// Moves to the next line of a block. Returns false at its end, or where a line of `outer` implies that.
    bool next_inside(std::string_view end, std::span<const std::string_view> outer) {
        if (!next()) in_.fail(0, fmt::format("the text is cut short: expected {}", end));
        if (in_.is(end)) return false;
        if (!is_one_of(in_, outer)) return true;
        in_.warn(detail::Rule::text_unclosed, fmt::format("{} is missing before this line", end));
        in_.put_back();
        return false;
    }

    /// `above` is the text before `newmodel`. Tools name themselves in its first line, but people add notes over that.
    void read_opening(std::string_view above) {
        model().name = in_.last_name(1, "the model's name");
        std::string letters = fold_case(above);
        std::erase_if(letters, [](unsigned char letter) { return letter <= ' ' || letter > '~'; });
        const auto mention = [&](std::string_view word) { return letters.find(word) != std::string::npos; };
        document_.dialect.tools |= std::any_of(std::begin(tool_names), std::end(tool_names), mention);
        document_.dialect.mdlops = mention("mdlops");
        document_.dialect.offset_keys = mention("mdlopsver:0.5");
    }

    void read_model_field() {
        if (read_model_mark(in_, model(), document_.marks) || read_room_line(in_, model().room)) return;
        if (!model().name.empty()) check_placing(in_);
        if (in_.is("setsupermodel"))
            model().supermodel =
                same_name(in_.word(2), "null") ? "" : in_.last_name(2, "the model's name and then the supermodel's");
        if (in_.is("secondaryclassification") && same_name(in_.word(1), "sensitive"))
            model().class_flags |= class_flag::unpacked_quaternions;
        if (in_.is("classification_unk1")) model().class_flags |= static_cast<std::uint16_t>(in_.integer(1) * 256);
        bool flag = false;
        if (in_.field("ignorefog", flag)) model().affected_by_fog = !flag;
        if (in_.field("headlink", flag) && flag) model().animation_root = "neck_g";
        in_.field("smodelanimationrootname", model().animation_root);
        if (in_.is("headlink") || in_.is("smodelanimationrootname")) animation_root_line_ = in_.line();
        if (in_.field("classification", classification_)) check_classification();
        in_.field("setanimationscale", model().animation_scale);
        in_.field("compress_quaternions", document_.compress_quaternions);
        in_.field("bmin", model().box_min);
        in_.field("bmax", model().box_max);
        in_.field("radius", model().radius);
    }

    void check_classification() {
        const std::string given = fold_case(classification_);
        std::string_view nearest;
        for (const auto& [word, flags] : classifications) {
            if (word == given) return;
            if (mdlrt::text::one_slip_apart(given, word)) nearest = word;
        }
        if (given.empty()) return;
        const std::string advice =
            nearest.empty() ? "the usual ones are character, door, effect, item, lightsaber, placeable and other"
                            : fmt::format("is it '{}'?", nearest);
        in_.warn(detail::Rule::text_misspelt,
                 fmt::format("{} is not a classification, and is ignored; {}", in_quotes(classification_), advice));
    }

    void finish_header() {
        for (const auto& [word, flags] : classifications) {
            if (same_name(word, classification_)) model().class_flags |= flags;
        }
        if (const auto& stored = document_.marks.class_flags; stored && stored->print == fingerprint(classification_))
            model().class_flags |= stored->value;
        if (in_.is_decompiled()) document_.dialect = {.tools = true};
        if (same_name(classification_, "placeable") && !document_.dialect.tools)
            model().class_flags |= class_flag::placeable;
        const int root = geometry_.find(model().animation_root);
        if (!model().animation_root.empty() && (root == Tree::none || kept_[root] == Tree::none)) {
            in_.warn(detail::Rule::text_animation_root,
                     "no node is called " + in_quotes(model().animation_root) + ", so animations apply from the root",
                     animation_root_line_);
            model().animation_root.clear();
        }
    }

    /// The name on a `parent` line, or nothing for NULL.
    std::string_view read_parent(const Tree& tree) {
        const std::string_view name = plain_name(in_.last_name(1, "the parent's name"));
        if (same_name(name, "null")) return {};
        if (tree.find(name) == Tree::none)
            in_.fail(1, fmt::format("no node called {} comes before this one; a parent must", in_quotes(name)));
        return name;
    }

    void read_node() {
        if (model().name.empty())
            in_.fail(0, "a node comes before any newmodel line; this may be a walkmesh, which is not a model");
        const std::string_view name = plain_name(in_.last_name(2, "the node's kind and name"));
        if (section_ == Section::animations) {
            in_.warn(detail::Rule::text_misplaced,
                     in_quotes(name) + " follows endmodelgeom outside any animation, and joins the geometry");
        }
        NodeDesc node{
            .name = std::string{name}, .type = kind_named(in_.word(1)), .rest_controllers = false, .line = in_.line()};
        if (in_.word(2).starts_with(saber_prefix)) node.type = NodeType::saber;
        node.mesh.render = node.mesh.shadow = node.type != NodeType::aabb;
        node.mesh.lightmapped = false;
        node.emitter.update = node.emitter.render = node.emitter.blend = "";
        check_node_kind(in_, node.type);
        const bool kind_is_known = node.type != NodeType::dummy || same_name(in_.word(1), "dummy");
        TextMesh mesh;
        NodeMarks marks;
        std::vector<TextKeys> controllers;
        while (next_inside("endnode", block_keywords)) {
            if (in_.is("parent")) {
                node.parent = read_parent(geometry_);
                repeated_names_.use(node.parent, in_.line());
            } else if (in_.is("verts") && in_.word(1) != "0" && kind_is_known && !is_mesh(node.type)) {
                in_.warn(detail::Rule::text_node_kind, fmt::format("{} is a {}, not a mesh, so its verts are ignored",
                                                                   in_quotes(name), to_string(node.type)));
            } else if (node.type == NodeType::aabb && read_room_line(in_, model().room)) {
                continue;
            } else if (in_.is_mark()) {
                if (!read_key_mark(in_, controllers)) read_node_mark(in_, node, marks);
            } else if (!read_node_field(in_, node, mesh)) {
                read_controller(in_, node.type, controllers);
            }
        }
        if (node.type == NodeType::emitter &&
            marks.modes != fingerprint(node.emitter.update, node.emitter.render, node.emitter.blend))
            correct_modes(node.emitter);
        drop_foreign(in_, node, controllers);
        rests_.push_back(take_controllers(node, controllers));
        repeated_names_.declare(name, node.line);
        const int index =
            writer::within("node", name, node.line, [&] { return geometry_.add_under(name, node.parent); });
        const int parent = geometry_[index].parent;
        child_by_name_.try_emplace({parent, fold_case(name)}, index);
        model().names.emplace_back(name);
        const bool dropped = index != 0 && ((heads_walkmesh(name) && !marks.number) || kept_[parent] == Tree::none);
        kept_.push_back(dropped ? Tree::none : static_cast<int>(model().nodes.size()));
        if (dropped) return;
        if (index != 0 && node.parent.empty())
            in_.warn(detail::Rule::text_no_parent, in_quotes(name) + " has no parent, and is put under the root",
                     node.line);
        model().nodes.push_back(std::move(node));
        document_.meshes.push_back(std::move(mesh));
        if (!in_.is_decompiled()) return;
        document_.node_marks.resize(model().nodes.size());
        document_.node_marks.back() = std::move(marks);
    }

    const NodeDesc* node_at(int index) {
        return index == Tree::none || kept_[index] == Tree::none ? nullptr : &model().nodes[kept_[index]];
    }

    void read_animation() {
        AnimationDesc& animation = model().animations.emplace_back();
        animation.name = in_.name(1, "the animation's name");
        if (in_.word_count() > 3 && same_name(in_.word(in_.word_count() - 1), model().name))
            in_.last_name(1, "the animation's name");
        animation.line = in_.line();
        animation.prune = true;
        const auto read_event = [&](std::size_t first) {
            animation.events.push_back({in_.number(first), std::string{in_.last_name(first + 1, "the event's name")}});
        };
        Tree tree{depth_limit_};
        std::vector<int> partners;
        std::optional<Print> event_times;
        while (next_inside("doneanim", std::span{block_keywords}.subspan(2))) {
            if (in_.is("#@clip")) {
                animation.node_count = static_cast<std::int32_t>(in_.integer(1));
                event_times = in_.hex(2);
                animation.prune = false;
            }
            if (in_.is("animlength"))
                animation.length = in_.number(2);
            else if (in_.is("event"))
                read_event(1);
            else if (in_.is("eventlist"))
                in_.rows([&] { read_event(0); });
            else if (in_.is("node"))
                read_track(animation, tree, partners);
            else if (!in_.field("length", animation.length) && !in_.field("transtime", animation.transition) &&
                     !in_.field("animroot", animation.root_name))
                check_placing(in_);
        }
        std::vector<float> times;
        for (const EventDesc& event : animation.events)
            times.push_back(event.time);
        animation.sort_events = event_times != fingerprint(times);
    }

    /// `partners` has, for each node of `tree`, the geometry node that it will bind to.
    void read_track(AnimationDesc& animation, Tree& tree, std::vector<int>& partners) {
        const std::string_view name = plain_name(in_.last_name(2, "the node's kind and name"));
        TrackDesc track{.node = std::string{name}, .parent = "", .line = in_.line()};
        NodeType kind = kind_named(in_.word(1));
        if (const NodeDesc* namesake = node_at(geometry_.find(name)); kind == NodeType::dummy && namesake != nullptr)
            kind = namesake->type;
        std::vector<TextKeys> controllers;
        TextFrames frames;
        while (next_inside("endnode", block_keywords)) {
            if (in_.is("parent")) track.parent = read_parent(tree);
            if (in_.is("#@number")) {
                const NumberMark mark = read_number_mark(in_);
                if (mark.name == fingerprint(name) && mark.model == document_.marks.model) track.number = mark.number;
            }
            if (read_key_mark(in_, controllers) || in_.is_mark() || read_frames(in_, frames)) continue;
            if (in_.is_decompiled()) in_.field("sampleperiod", track.frames.sample_period);
            // Where the kind is not known to have it, the keyword still says which controller is meant.
            for (const NodeType guess : {kind, NodeType::trimesh, NodeType::light, NodeType::emitter}) {
                if (read_controller(in_, guess, controllers) || !in_.keyword().ends_with("key")) break;
            }
        }
        const int index = writer::within("node", name, track.line, [&] { return tree.add_under(name, *track.parent); });
        const auto found =
            child_by_name_.find({index == 0 ? Tree::none : partners[tree[index].parent], fold_case(name)});
        partners.push_back(found != child_by_name_.end() ? found->second : geometry_.find(name));
        if (index == 0 && geometry_.size() > 0) partners[0] = 0;
        const NodeDesc* const partner = node_at(partners.back());
        if (partner != nullptr) drop_foreign(in_, *partner, controllers);
        if (partner != nullptr && partner->type == NodeType::anim_mesh) {
            const std::size_t verts = document_.meshes[kept_[partners.back()]].verts.size();
            writer::within("node", name, track.line, [&] { take_frames(track.frames, frames, verts); });
        }
        for (TextKeys& read : controllers) {
            if (partner != nullptr && read.name == "position" && !read.keys.absolute && read.keys.base_field != -1) {
                document_.position_tracks.push_back({model().animations.size() - 1, animation.tracks.size(),
                                                     track.controllers.size(), rests_[partners.back()],
                                                     std::move(read.positions), std::move(read.marks)});
            }
            track.controllers.push_back(restore_keys(read, document_.compress_quaternions));
        }
        animation.tracks.push_back(std::move(track));
    }

    Reader& in_;
    Document document_;
    Tree geometry_;
    std::vector<int> kept_;  ///< Each node's place in the model, or none for those of a door's or placeable's walkmesh.
    std::vector<glm::dvec3> rests_;  ///< Each node's position, as typed.
    std::map<std::pair<int, std::string>, int> child_by_name_;
    RepeatedNames repeated_names_;
    Section section_ = Section::opening;
    std::string classification_;
    int animation_root_line_ = 0;
    int depth_limit_;
};

}  // namespace

Document parse(Reader& in, std::string_view text, int depth_limit) {
    return Parser{in, depth_limit}.parse(text);
}

}  // namespace mdlrt::odyssey::text
