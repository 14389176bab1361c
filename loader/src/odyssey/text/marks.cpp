// Reads the marks of decompiled text. Whether they still hold is decided later.
#include "odyssey/text/document.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <charconv>

namespace mdlrt::odyssey::text {
namespace {

constexpr std::int64_t marks_version = 1;

std::optional<char> hex_byte(std::string_view digits) {
    unsigned char value = 0;
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
    if (digits.size() != 2 || fault != std::errc{} || end != digits.data() + 2) return {};
    return static_cast<char>(value);
}

/// "%20" is a space, and so on.
std::string unescaped(const Reader& in, std::size_t index) {
    std::string text;
    for (std::string_view rest = in.word(index); !rest.empty();) {
        const std::optional<char> letter = rest[0] == '%' ? hex_byte(rest.substr(1, 2)) : rest[0];
        if (!letter || *letter == '\0') in.fail(index, "expected two hexadecimal digits after %, other than 00");
        text.push_back(*letter);
        rest.remove_prefix(rest[0] == '%' ? 3 : 1);
    }
    if (text.size() > longest_name) in.fail(index, fmt::format("a name has at most {} characters", longest_name));
    return text;
}

glm::vec4 vec4(Reader& in, std::size_t first) {
    return {in.vec3(first), in.number(first + 3)};
}

template <class Integer>
Integer narrow(const Reader& in, std::size_t index) {
    const std::int64_t value = in.integer(index);
    if (value != static_cast<Integer>(value)) in.fail(index, "the number is out of range");
    return static_cast<Integer>(value);
}

void read_decompiled(Reader& in, ModelDesc& model, ModelMarks& marks) {
    if (in.integer(1) != marks_version) in.fail(1, "this text was decompiled by a later version of mdlrt");
    if (!same_name(in.word(2), "k1") && !same_name(in.word(2), "k2")) in.fail(2, "expected k1 or k2");
    model.game = same_name(in.word(2), "k2") ? Game::k2 : Game::k1;
    marks.model = in.hex(3);
}

bool read_blade_mark(Reader& in, std::optional<Marked<BladeMark>>& blade) {
    if (in.is("#@blade")) {
        blade = {in.hex(1)};
    } else if (blade && in.is("#@blade_vertex")) {
        blade->value.positions.push_back(in.vec3(1));
        blade->value.uvs.push_back(in.vec2(4));
    } else if (blade && in.is("#@blade_face")) {
        const auto corner = [&](std::size_t index) { return narrow<std::uint16_t>(in, index); };
        blade->value.faces.push_back({{corner(1), corner(2), corner(3)}, narrow<std::int32_t>(in, 4)});
    } else {
        return false;
    }
    return true;
}

/// Those that come once for each vertex, face or bone.
bool read_row_mark(Reader& in, MeshMarks& marks) {
    const auto neighbour = [&](std::size_t index) { return narrow<std::int16_t>(in, index); };
    const auto four = [&](std::size_t first) { return std::bit_cast<std::array<float, 4>>(vec4(in, first)); };
    if (in.is("#@normal"))
        marks.normals.push_back({in.hex(1), in.vec3(2)});
    else if (in.is("#@face"))
        marks.faces.push_back({in.hex(1), {{neighbour(2), neighbour(3), neighbour(4)}, in.vec3(5), in.number(8)}});
    else if (in.is("#@tangent"))
        marks.tangents.push_back({in.hex(1), {in.vec3(2), in.vec3(5), in.vec3(8)}});
    else if (in.is("#@copy"))
        marks.position_copy.push_back({in.hex(1), in.vec3(2)});
    else if (in.is("#@rest"))
        marks.rest_positions.push_back({in.hex(1), in.vec3(2)});
    else if (in.is("#@bind"))
        marks.binds.push_back(
            {in.hex(1), {in.name(2, "a node's name"), in.number(3), {{in.number(4), in.vec3(5)}, in.vec3(8)}}});
    else if (in.is("#@weights"))
        marks.weights.push_back({in.hex(1), {four(2), four(6)}});
    else
        return false;
    return true;
}

bool read_mesh_mark(Reader& in, MeshMarks& marks) {
    if (in.is("#@mesh")) {
        marks.whole = {in.hex(1), {in.number(2), in.number(3), in.vec3(4), narrow<std::int32_t>(in, 7)}};
    } else if (in.is("#@box")) {
        marks.box = in.hex(1);
    } else if (in.is("#@tree")) {
        marks.tree = in.hex(1);
    } else if (in.is("#@uv_sets")) {
        marks.uv_set_count = {in.hex(1), narrow<std::uint16_t>(in, 2)};
    } else if (in.is("#@no_normals")) {
        marks.rendered_without_normals = in.integer(1) != 0;
    } else if (in.is("#@blank_faces")) {
        marks.blank_faces = true;
    } else if (in.is("#@index_lists")) {
        marks.index_lists.emplace();
    } else if (marks.index_lists && in.is("#@index_list")) {
        marks.index_lists->emplace_back();
    } else if (marks.index_lists && !marks.index_lists->empty() && in.is("#@indices")) {
        for (std::size_t index = 1; index < in.word_count(); ++index)
            marks.index_lists->back().push_back(narrow<std::uint16_t>(in, index));
    } else {
        return read_row_mark(in, marks) || read_blade_mark(in, marks.blade);
    }
    return true;
}

/// The game's compiler skips a room's lines, so nothing in them is an error.
void read_room_links(Reader& in, std::vector<RoomLink>& links) {
    const auto whole = [&](std::size_t index) {
        constexpr float largest = 1 << 24;
        return static_cast<std::int32_t>(std::clamp(mdlrt::text::number(in.word(index)).value_or(-1), -1.0f, largest));
    };
    links.clear();
    while (in.next()) {
        if (!in.is_number(0)) return in.put_back();
        if (whole(0) >= 0) links.push_back({static_cast<std::uint32_t>(whole(0)), whole(1)});
    }
}

}  // namespace

bool read_model_mark(Reader& in, ModelDesc& model, ModelMarks& marks) {
    if (in.is("#@decompiled")) {
        read_decompiled(in, model, marks);
    } else if (in.is("#@spell")) {
        marks.exact.spelled_names.insert(
            marks.exact.spellings.emplace(in.name(1, "a name"), unescaped(in, 2)).first->second);
    } else if (in.is("#@inherited")) {
        marks.supermodel = in.hex(1);
        marks.exact.inherited_count = in.integer(2);
    } else if (in.is("#@class")) {
        marks.class_flags = {in.hex(1), narrow<std::uint8_t>(in, 2)};
    } else if (in.is("#@name") || in.is("#@spare_name")) {
        marks.names.push_back({in.name(1, "a name"), in.is("#@spare_name")});
    } else if (in.is("#@keep_radius")) {
        marks.exact.keeps_radius = true;
    } else if (in.is("#@no_animation_root")) {
        marks.exact.has_animation_root = false;
    } else if (in.is("#@headers_only")) {
        marks.headers_only = true;
    } else {
        return false;
    }
    return true;
}

NumberMark read_number_mark(Reader& in) {
    return {narrow<std::int16_t>(in, 1), in.hex(2), in.hex(3)};
}

bool read_node_mark(Reader& in, NodeDesc& node, NodeMarks& marks) {
    if (in.is("#@number"))
        marks.number = read_number_mark(in);
    else if (in.is("#@trigger") && node.type == NodeType::dummy)
        node.type = NodeType::trigger;
    else if (in.is("#@header_position"))
        marks.position = {in.hex(1), in.vec3(2)};
    else if (in.is("#@header_orientation"))
        marks.orientation = {in.hex(1), vec4(in, 2)};
    else if (in.is("#@child_order"))
        marks.child_order = in.hex(1);
    else if (in.is("#@modes"))
        marks.modes = in.hex(1);
    else if (in.is("#@emitter_flags"))
        node.emitter.flags |= in.hex(1);
    else
        return read_mesh_mark(in, marks.mesh);
    return true;
}

bool read_key_mark(Reader& in, std::vector<TextKeys>& controllers) {
    if (in.is("#@controller")) {
        controllers.push_back({.keys = {.id = narrow<std::int32_t>(in, 1),
                                        .base_field = narrow<std::int16_t>(in, 2),
                                        .columns = narrow<std::uint8_t>(in, 3)},
                               .line = in.line(),
                               .exact = true});
        return true;
    }
    if (controllers.empty()) return false;
    // The rest refine the controller above them. They name it, since its lines may have been deleted.
    TextKeys& last = controllers.back();
    const auto refines = [&](std::string_view mark) { return in.is(mark) && in.integer(1) == last.keys.id; };
    if (in.is("#@key")) {
        last.marks.push_back({in.hex(1), {in.vec3(2), in.word_count() > 5 ? in.number(5) : 0}});
    } else if (last.keys.columns && refines("#@row")) {
        last.keys.times.push_back(std::bit_cast<float>(in.hex(2)));
        const std::size_t words = ControllerKey{.columns = *last.keys.columns}.words_per_row();
        for (std::size_t word = 0; word < words; ++word)
            last.keys.values.push_back(std::bit_cast<float>(in.hex(3 + word)));
    } else if (refines("#@packed")) {
        last.packed = in.integer(2) != 0;
    } else if (refines("#@base")) {
        last.keys.base_field = narrow<std::int16_t>(in, 2);
    } else if (refines("#@keep")) {
        last.exact = true;
    } else {
        return false;
    }
    return true;
}

bool read_room_line(Reader& in, RoomDesc& room) {
    if (in.is("layoutposition")) {
        for (int axis = 0; axis < 3; ++axis)
            room.layout_position[axis] = mdlrt::text::number(in.word(1 + axis)).value_or(0);
    } else if (in.is("roomlinks")) {
        read_room_links(in, room.links);
    } else if (in.is("#@edge")) {
        room.edges.push_back({narrow<std::uint32_t>(in, 1),
                              {narrow<std::uint32_t>(in, 2), narrow<std::uint32_t>(in, 3)},
                              {in.vec3(4), in.vec3(7)}});
    } else if (in.is("#@walkmesh")) {
        room.walkmesh_fingerprint = in.hex(1);
    } else if (in.is("#@wok")) {
        for (std::string_view digits = in.word(1); !digits.empty(); digits.remove_prefix(2)) {
            const std::optional<char> value = hex_byte(digits.substr(0, 2));
            if (!value) in.fail(1, "expected pairs of hexadecimal digits");
            room.walkmesh.push_back(static_cast<std::byte>(*value));
        }
    } else {
        return false;
    }
    return true;
}

}  // namespace mdlrt::odyssey::text
