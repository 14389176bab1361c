// The structure of decompiled text: its header, geometry and animations, and the nodes that are not meshes.
#include "convert/odyssey_decompile.hpp"

#include "convert/odyssey_room.hpp"
#include "convert/odyssey_text.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::convert {
namespace {

using namespace odyssey;

/// A word for each bit of the class flags' low byte, and of an emitter's flags, from the lowest up.
constexpr std::string_view class_words[] = {"effect",     "tile",      "character", "door",
                                            "lightsaber", "placeable", "flyer",     "heatdistortion"};
constexpr std::string_view emitter_flag_words[] = {
    "p2p",        "p2p_sel",       "affectedByWind", "m_isTinted",   "bounce",        "random",       "inherit",
    "inheritvel", "inherit_local", "splat",          "inherit_part", "depth_texture", "emitterflag13"};

glm::vec4 orientation_of(const Node& node) {
    return {node.orientation.x.get(), node.orientation.y.get(), node.orientation.z.get(), node.orientation.w.get()};
}

/// Packed orientation controllers, less those that are not.
std::int64_t packing_votes(const Node& track) {
    std::int64_t votes = 0;
    for (const ControllerKey& key : track.controller_keys) {
        if (key.id == controller::orientation) votes += key.kind() == ValueKind::packed_quaternion ? 1 : -1;
    }
    for (const Ptr32<Node>& child : track.children)
        votes += child ? packing_votes(*child) : 0;
    return votes;
}

void write_light(TextOut& out, Words& words, const LightNode& light) {
    out.line("lightpriority", light.priority);
    out.line("ambientonly", light.ambient_only != 0);
    out.line("ndynamictype", light.dynamic_type);
    out.line("affectdynamic", light.affects_dynamic != 0);
    out.line("shadow", light.shadow != 0);
    out.line("flare", light.generate_flare != 0);
    out.line("fadinglight", light.fading != 0);
    out.line("flareradius", light.flare_radius);
    std::vector<std::string> textures;
    for (const Ptr32<char>& texture : light.flare_textures) {
        const std::string_view name = texture.get();
        // At the start of a row these two would end the list.
        textures.push_back(same_name(name, "endlist") || same_name(name, "endnode") ? words.invent(name)
                                                                                    : words.of(name));
    }
    out.list("texturenames", textures);
    out.list("flaresizes", light.flare_sizes);
    out.list("flarepositions", light.flare_positions);
    out.list("flarecolorshifts", light.flare_colour_shifts);
}

void write_emitter(TextOut& out, Words& words, const EmitterNode& emitter) {
    const auto name = [&](std::string_view keyword, std::string_view value) {
        std::string word = value.empty() ? "" : words.of(value);
        if (!word.empty()) out.line(keyword, word);
        return word;
    };
    out.line("deadspace", emitter.dead_space);
    out.line("blastRadius", emitter.blast_radius);
    out.line("blastLength", emitter.blast_length);
    out.line("numBranches", emitter.branch_count);
    out.line("controlptsmoothing", emitter.control_point_smoothing);
    out.line("xgrid", emitter.grid_x);
    out.line("ygrid", emitter.grid_y);
    out.line("spawntype", emitter.spawn_type);
    const std::array modes{name("update", emitter.update.get()), name("render", emitter.render.get()),
                           name("blend", emitter.blend.get())};
    out.line("#@modes", print_of(modes[0], modes[1], modes[2]));
    name("texture", emitter.texture.get());
    name("chunkName", emitter.chunk_model.get());
    out.line("twosidedtex", emitter.two_sided != 0);
    out.line("loop", emitter.loop != 0);
    out.line("renderorder", emitter.render_order);
    out.line("m_bFrameBlending", emitter.frame_blending != 0);
    name("m_sDepthTextureName", emitter.depth_texture.get());
    constexpr std::size_t named = std::size(emitter_flag_words);
    for (std::size_t bit = 0; bit < named; ++bit)
        out.line(emitter_flag_words[bit], emitter.flags >> bit & 1);
    if (emitter.flags >> named != 0) out.line("#@emitter_flags", Hex{emitter.flags >> named << named});
}

class Decompiler {
public:
    Decompiler(const Image& image, const RoomDesc& room, const LoadOptions& options)
        : image_(image), header_(image.header()), room_(room), room_node_(room_node(image)), out_(options) {
        list_nodes(image.root(), 0);
        name_nodes();
        name_ = words_.of(header_.geometry.name.get());
        model_print_ = print_of(name_, nodes_.back().place, static_cast<std::uint32_t>(nodes_.size()));
        std::int64_t votes = 0;
        for (const Ptr32<Animation>& animation : header_.animations)
            votes += packing_votes(*animation->geometry.root);
        packed_ = votes > 0;
        headers_only_ = std::all_of(nodes_.begin(), nodes_.end(),
                                    [](const NamedNode& each) { return each.node->controller_keys.empty(); }) &&
                        std::any_of(nodes_.begin(), nodes_.end(),
                                    [](const NamedNode& each) { return !has_rest_header(*each.node); });
    }

    std::string write() {
        write_header();
        for (std::size_t index = 0; index < nodes_.size(); ++index)
            write_node(index);
        out_.line("endmodelgeom", name_);
        for (const Ptr32<Animation>& animation : header_.animations)
            write_animation(*animation);
        out_.line();
        write_name_table();
        words_.write_spellings(out_);
        write_stored_walkmesh();
        out_.line("donemodel", name_);
        return out_.release();
    }

private:
    static constexpr std::size_t none = SIZE_MAX;

    static bool has_rest_header(const Node& node) {
        return node.position.get() == glm::vec3{0} && orientation_of(node) == glm::vec4{0, 0, 0, 1};
    }

    void list_nodes(const Node& node, std::size_t parent) {
        const std::size_t index = nodes_.size();
        const std::uint32_t above = index == 0 ? 0 : nodes_[parent].place;
        nodes_.push_back({&node, parent, {}, fingerprint(above, node.position.get(), orientation_of(node))});
        for (const Ptr32<Node>& child : node.children)
            list_nodes(*child, index);
    }

    /// Each node gets a word of its own, and so does each entry of the name table that no node uses.
    void name_nodes() {
        entry_words_.resize(header_.names.size());
        std::vector<bool> used(entry_words_.size());
        for (NamedNode& each : nodes_) {
            each.word = words_.claim(image_.name(*each.node)).value_or("");
            used[each.node->name_index] = true;
        }
        for (std::size_t entry = 0; entry < used.size(); ++entry) {
            if (!used[entry]) entry_words_[entry] = words_.claim(header_.names[entry].get()).value_or("");
        }
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            NamedNode& each = nodes_[index];
            const std::string_view name = image_.name(*each.node);
            if (each.word.empty()) each.word = words_.invent(name);
            if (entry_words_[each.node->name_index].empty()) entry_words_[each.node->name_index] = each.word;
            by_word_.emplace(each.word, index);
            if (index != 0) children_.emplace(std::pair{each.parent, fold_case(name)}, index);
        }
        for (std::size_t entry = 0; entry < used.size(); ++entry) {
            if (entry_words_[entry].empty()) entry_words_[entry] = words_.invent(header_.names[entry].get());
        }
    }

    void write_header() {
        out_.line("# Decompiled by mdlrt. Edit any plain line, and compile it again with mdlrt compile.");
        out_.line("# Lines with an @ sign hold exact data. Leave them: what an edit outdates is rebuilt.");
        out_.line("#@decompiled 1", image_.game() == Game::k1 ? "k1" : "k2", model_print_);
        out_.line("newmodel", name_);
        const std::string_view supermodel = image_.supermodel_name();
        out_.line("setsupermodel", name_, supermodel.empty() ? "NULL" : words_.of(supermodel));
        out_.line("#@inherited", print_of(fold_case(supermodel)), header_.geometry.node_count - std::ssize(nodes_));
        const auto low_byte = static_cast<std::uint8_t>(header_.class_flags);
        const std::string_view classification = low_byte == 0 ? "other" : class_words[std::countr_zero(low_byte)];
        out_.line("classification", classification);
        if (std::popcount(low_byte) > 1) out_.line("#@class", print_of(classification), low_byte);
        out_.line("classification_unk1", header_.class_flags >> 8);
        out_.line("ignorefog", header_.affected_by_fog == 0);
        out_.line("setanimationscale", header_.animation_scale);
        out_.line("compress_quaternions", packed_);
        const auto is_top = [&](const NamedNode& each) { return each.node == header_.animation_root.get(); };
        const auto top = std::find_if(nodes_.begin(), nodes_.end(), is_top);
        const bool is_head = top != nodes_.end() && same_name(top->word, "neck_g");
        out_.line("headlink", is_head);
        if (top == nodes_.end()) out_.line("#@no_animation_root");
        if (headers_only_) out_.line("#@headers_only");
        out_.line();
        out_.open("beginmodelgeom", name_);
        out_.line("bmin", header_.box_min);
        out_.line("bmax", header_.box_max);
        out_.line("radius", header_.radius);
        const auto emits = [](const NamedNode& each) { return each.node->type == NodeType::emitter; };
        constexpr float emitters_radius = 40;  // What a compiler would raise it to.
        if (header_.radius < emitters_radius && std::any_of(nodes_.begin(), nodes_.end(), emits))
            out_.line("#@keep_radius");
        if (top != nodes_.end() && top != nodes_.begin() && !is_head) out_.line("sModelAnimationRootName", top->word);
        if (!room_.walkmesh.empty()) out_.line("layoutposition", room_.layout_position);
        out_.close();
    }

    void write_node(std::size_t index) {
        const NamedNode& named = nodes_[index];
        const Node& node = *named.node;
        const bool is_trigger = node.type == NodeType::trigger;
        out_.open("node", to_string(is_trigger ? NodeType::dummy : node.type.get()), named.word);
        out_.line("parent", index == 0 ? "NULL" : nodes_[named.parent].word);
        out_.line("#@number", node.number, print_of(named.word), model_print_);
        if (is_trigger) out_.line("#@trigger");
        write_child_order(node);

        const TypedTransform typed = headers_only_ ? write_header_as_keys(out_, node) : write_keys(out_, node, {&node});
        rests_.push_back(typed.position);
        const glm::vec3 position{typed.position};
        if (!same_bits(position, node.position.get()))
            out_.line("#@header_position", print_of(position), node.position);
        if (!same_bits(typed.orientation, orientation_of(node)))
            out_.line("#@header_orientation", print_of(typed.orientation), orientation_of(node));

        if (const LightNode* const light = as_light(node)) write_light(out_, words_, *light);
        if (const EmitterNode* const emitter = as_emitter(node)) write_emitter(out_, words_, *emitter);
        if (const ReferenceNode* const reference = as_reference(node)) {
            if (!reference->model.get().empty()) out_.line("refModel", words_.of(reference->model.get()));
            out_.line("reattachable", reference->reattachable != 0);
        }
        if (const MeshNode* const mesh = as_mesh(node)) {
            write_material(out_, words_, image_, *mesh);
            if (mesh == room_node_) write_room_links();
            write_geometry(out_, image_, nodes_, index);
        }
        out_.close("endnode");
    }

    /// A compiler sorts siblings by their hints. These are already in the order that they should keep.
    void write_child_order(const Node& node) {
        std::vector<std::int32_t> hints;
        for (const Ptr32<Node>& child : node.children) {
            const MeshNode* const mesh = as_mesh(*child);
            if (mesh != nullptr && mesh->transparency_hint > 0) hints.push_back(mesh->transparency_hint);
        }
        if (!hints.empty()) out_.line("#@child_order", print_of(hints));
    }

    void write_room_links() {
        std::vector<std::array<std::int64_t, 2>> rows;
        for (const RoomLink& link : room_.links)
            rows.push_back({link.edge, link.room});
        out_.list("roomlinks", rows);
        for (const RoomEdge& edge : room_.edges)
            out_.line("#@edge", edge.edge, edge.vertices, edge.ends);
    }

    void write_stored_walkmesh() {
        constexpr std::size_t to_a_line = 48;
        if (!room_.walkmesh.empty()) out_.line("#@walkmesh", Hex{room_.walkmesh_fingerprint});
        for (std::size_t at = 0; at < room_.walkmesh.size(); at += to_a_line) {
            std::string digits;
            for (const std::byte byte :
                 std::span{room_.walkmesh}.subspan(at, std::min(to_a_line, room_.walkmesh.size() - at)))
                digits += fmt::format("{:02x}", std::to_integer<unsigned>(byte));
            out_.line("#@wok", digits);
        }
    }

    void write_animation(const Animation& animation) {
        const std::string name = words_.of(animation.geometry.name.get());
        out_.line();
        out_.open("newanim", name, name_);
        out_.line("length", animation.length);
        out_.line("transtime", animation.transition);
        if (!animation.root_name.get().empty()) out_.line("animroot", words_.of(animation.root_name.get()));
        std::vector<float> times;
        for (const Event& event : animation.events) {
            out_.line("event", event.time, words_.of(event.name.get()));
            times.push_back(event.time);
        }
        out_.line("#@clip", animation.geometry.node_count, print_of(times));
        track_words_.clear();
        const Node& top = *animation.geometry.root;
        write_track(top, "NULL", 0,
                    same_name(image_.name(top), image_.name(image_.root())) ? nodes_[0].word
                                                                            : entry_words_[top.name_index]);
        out_.close("doneanim", name, name_);
    }

    /// The child of the geometry node `parent` that has the track's name and, for choice, its number.
    std::size_t namesake(const Node& track, std::size_t parent) const {
        constexpr int most_tried = 64;  // Keeps the work linear.
        std::size_t found = none;
        auto [child, end] = children_.equal_range({parent, fold_case(image_.name(track))});
        for (int tried = 0; child != end && tried < most_tried; ++child, ++tried) {
            if (track_words_.contains(nodes_[child->second].word)) continue;
            if (found == none || nodes_[child->second].node->number == track.number) found = child->second;
            if (nodes_[found].node->number == track.number) break;
        }
        return found;
    }

    /// `partner` is the geometry node whose number the compiler will give the track, if any.
    void write_track(const Node& track, std::string_view parent, std::size_t partner, std::string word) {
        if (!track_words_.insert(word).second) word = words_.invent(image_.name(track));
        const auto named = by_word_.find(word);
        const std::size_t driven = partner != none || named == by_word_.end() ? partner : named->second;
        const Node* const node = driven != none ? nodes_[driven].node : nullptr;
        out_.open("node dummy", word);
        out_.line("parent", parent);
        if (partner == none || node->number != track.number)
            out_.line("#@number", track.number, print_of(word), model_print_);
        write_keys(out_, track, {node, true, packed_, driven != none ? rests_[driven] : glm::dvec3{0}});
        if (track.type == NodeType::anim_mesh && node != nullptr && node->type == NodeType::anim_mesh &&
            as_mesh(track)->vertex_count == as_mesh(*node)->vertex_count)
            write_frames(out_, *image_.fields<AnimMeshFields>(*as_mesh(track)), as_mesh(track)->vertex_count);
        out_.close("endnode");
        for (const Ptr32<Node>& child : track.children) {
            if (!child) continue;
            const std::size_t next = partner != none ? namesake(*child, partner) : none;
            write_track(*child, word, next, next != none ? nodes_[next].word : entry_words_[child->name_index]);
        }
    }

    /// Only if it is not the nodes' names in their order.
    void write_name_table() {
        const auto is_word_of = [](const std::string& word, const NamedNode& each) { return word == each.word; };
        if (std::equal(entry_words_.begin(), entry_words_.end(), nodes_.begin(), nodes_.end(), is_word_of)) return;
        for (const std::string& word : entry_words_)
            out_.line(by_word_.contains(word) ? "#@name" : "#@spare_name", word);
    }

    const Image& image_;
    const ModelHeader& header_;
    const RoomDesc& room_;
    const MeshNode* room_node_;
    TextOut out_;
    Words words_;
    std::string name_;
    Hex model_print_{};
    bool packed_ = false, headers_only_ = false;
    std::vector<NamedNode> nodes_;
    std::vector<glm::dvec3> rests_;  ///< Each node's position, as typed.
    std::vector<std::string> entry_words_;
    std::map<std::string, std::size_t> by_word_;
    std::multimap<std::pair<std::size_t, std::string>, std::size_t> children_;
    std::set<std::string> track_words_;  ///< Of the animation being written.
};

}  // namespace

std::string decompile(const Image& image, const RoomDesc& room, const LoadOptions& options) {
    return Decompiler{image, room, options}.write();
}

}  // namespace mdlrt::convert
