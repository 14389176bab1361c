// Controllers as text. The dialect wants a rotation as an axis and an angle, and a position key as the sum of the rest
// position and the stored offset. Where that would not read back to the same bits, a mark after the list holds them.
#include "convert/odyssey_keys.hpp"
#include "convert/odyssey_text.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <utility>

namespace mdlrt::convert {
namespace {

using namespace odyssey;

double rounded(double value, int decimals) {
    const double scale = std::pow(10.0, decimals);
    return std::nearbyint(value * scale) / scale;
}

/// The number with the fewest decimals that leaves `offset` when `rest` is taken from it, if any is short enough to
/// read.
std::optional<double> tidy_sum(double rest, float offset) {
    constexpr int most_decimals = 13, most_exact_decimals = 22;
    for (int decimals = 0; decimals <= (rest == 0 ? most_exact_decimals : most_decimals); ++decimals) {
        const double sum = rounded(rest == 0 ? offset : rest + offset, decimals);
        if (same_bits(static_cast<float>(sum - rest), offset)) return sum;
    }
    return rest == 0 ? std::optional<double>{offset} : std::nullopt;
}

glm::vec4 axis_and_angle(const glm::dvec4& rotation) {
    constexpr int decimals = 6;
    const double sine = glm::length(glm::dvec3{rotation});
    if (!(sine > 0)) return {1, 0, 0, 0};
    const glm::dvec4 exact{glm::dvec3{rotation} / sine, 2 * std::atan2(sine, rotation.w)};
    glm::vec4 typed;
    for (int part = 0; part < 4; ++part)
        typed[part] = static_cast<float>(rounded(exact[part], decimals) + 0.0);
    return typed;
}

/// Null if the dialect has no way to write these keys.
const ControllerInfo* keyword_for(const KeyRows& rows, const Node* driven) {
    const auto finite = [](auto word) { return std::isfinite(std::bit_cast<float>(word)); };
    if (rows.times.empty() || !std::all_of(rows.times.begin(), rows.times.end(), finite)) return nullptr;
    if (!rows.packed && !std::all_of(rows.words.begin(), rows.words.end(), finite)) return nullptr;
    constexpr U8 bezier_bit = 0x10;
    const int columns = rows.key.bezier() ? rows.key.columns - bezier_bit : rows.key.columns;
    const int width = columns == static_cast<int>(ValueKind::packed_quaternion) ? 4 : columns;
    for (const NodeType guess : {NodeType::trimesh, NodeType::light, NodeType::emitter}) {
        const ControllerInfo* const info = find_controller(driven != nullptr ? driven->type.get() : guess, rows.key.id);
        if (info != nullptr && info->width == width) return info;
    }
    return nullptr;
}

void write_as_marks(TextOut& out, const KeyRows& rows) {
    out.line("#@controller", rows.key.id, rows.key.base_field, rows.key.columns);
    for (std::size_t row = 0; row < rows.times.size(); ++row) {
        out.put("#@row");
        out.put(rows.key.id);
        out.put(Hex{std::bit_cast<std::uint32_t>(rows.times[row])});
        for (const std::uint32_t word : rows.words_of(row))
            out.put(Hex{word});
        out.line();
    }
}

class KeyWriter {
public:
    KeyWriter(TextOut& out, const KeyContext& context) : out_(out), context_(context) {}

    void write(const KeyRows& rows) {
        const ControllerInfo* const info = keyword_for(rows, context_.driven);
        if (info == nullptr) return write_as_marks(out_, rows);
        const bool is_list = context_.in_animation || rows.times.size() > 1 || !same_bits(rows.times[0].get(), 0.0F) ||
                             rows.key.bezier();
        if (is_list) {
            out_.open(fmt::format("{}{}key", info->keyword, rows.key.bezier() ? "bezier" : ""));
            for (std::size_t row = 0; row < rows.times.size(); ++row) {
                out_.put(rows.times[row]);
                write_row(rows, row, nullptr);
            }
            out_.close("endlist");
        } else {
            out_.put(info->keyword);
            write_row(rows, 0, &typed_);
        }
        write_marks(rows);
    }

    [[nodiscard]] const TypedTransform& typed() const { return typed_; }

private:
    /// `header` is null unless the row also fills the node's header.
    void write_row(const KeyRows& rows, std::size_t row, TypedTransform* header) {
        std::size_t written = 0;
        if (rows.key.id == controller::orientation) {
            put_rotation(rows, row, header);
            written = rows.key.words_per_row();
        } else if (rows.key.id == controller::position) {
            put_position(rows, row, header);
            written = 3;
        }
        for (const std::uint32_t word : rows.words_of(row).subspan(written))
            out_.put(std::bit_cast<float>(word));
        out_.line();
    }

    void put_position(const KeyRows& rows, std::size_t row, TypedTransform* header) {
        constexpr int decimals_beside_a_mark = 7;
        const glm::dvec3 rest = context_.in_animation && rows.key.base_field != -1 ? context_.rest : glm::dvec3{0};
        const glm::vec3 offset{rows.value(row)};
        glm::dvec3 sum;
        for (int axis = 0; axis < 3; ++axis) {
            sum[axis] =
                tidy_sum(rest[axis], offset[axis]).value_or(rounded(rest[axis] + offset[axis], decimals_beside_a_mark));
        }
        out_.put(sum);
        const glm::vec3 read{sum - rest};
        marks_.push_back({print_of(rows.times[row].get(), read), {offset, 0}, !same_bits(read, offset)});
        if (header != nullptr) header->position = sum;
    }

    void put_rotation(const KeyRows& rows, std::size_t row, TypedTransform* header) {
        glm::dvec4 rotation;
        bool needs_mark = false;
        if (rows.packed) {
            const std::uint32_t word = rows.words[row];
            const glm::dvec3 vector =
                glm::dvec3{word & 0x7FF, word >> 11 & 0x7FF, word >> 22} / glm::dvec3{1023, 1023, 511} - 1.0;
            const double w_squared = 1 - glm::dot(vector, vector);
            rotation = {vector, std::sqrt(std::max(w_squared, 0.0))};
            // Many codes read as one half turn. Any other is the nearest code to its own angle.
            constexpr double half_turn = 1e-6;
            needs_mark = w_squared < half_turn;
        } else {
            rotation = rows.value(row);
            needs_mark = !same_bits(glm::vec4{rotation}, glm::vec4{0, 0, 0, 1});
        }
        const glm::vec4 typed = axis_and_angle(rotation);
        out_.put(typed);
        marks_.push_back({print_of(rows.times[row].get(), typed), rotation, needs_mark});
        if (header == nullptr) return;
        header->orientation = rotation;
        // The header's mark must know what was read, to the bit.
        marks_.back().needed = needs_mark || rows.packed;
    }

    void write_marks(const KeyRows& rows) {
        // Rows that look alike take their marks in order, so each needs one if any does.
        std::set<std::uint32_t> needed;
        for (const RowMark& mark : marks_) {
            if (mark.needed) needed.insert(mark.print.bits);
        }
        for (const RowMark& mark : std::exchange(marks_, {})) {
            if (!needed.contains(mark.print.bits)) continue;
            if (rows.key.id == controller::position)
                out_.line("#@key", mark.print, glm::vec3{mark.value});
            else
                out_.line("#@key", mark.print, mark.value);
        }
        if (rows.key.id == controller::orientation && rows.packed != (context_.in_animation && context_.packed))
            out_.line("#@packed", rows.key.id, rows.packed);
        int usual_base = -1;
        if (context_.in_animation && rows.key.id == controller::position) usual_base = offsetof(Node, position);
        if (context_.in_animation && rows.key.id == controller::orientation) usual_base = offsetof(Node, orientation);
        if (rows.key.base_field != usual_base) out_.line("#@base", rows.key.id, rows.key.base_field);
        const EmitterNode* const emitter = context_.driven != nullptr ? as_emitter(*context_.driven) : nullptr;
        if (rows.key.id == controller::detonate && emitter != nullptr && emitter->update.get() != "Explosion")
            out_.line("#@keep", rows.key.id);
    }

    struct RowMark {
        Hex print;
        glm::vec4 value;
        bool needed;
    };

    TextOut& out_;
    const KeyContext& context_;
    TypedTransform typed_;
    std::vector<RowMark> marks_;
};

}  // namespace

TypedTransform write_keys(TextOut& out, const Node& node, const KeyContext& context) {
    KeyWriter writer{out, context};
    for (const ControllerKey& key : node.controller_keys)
        writer.write({node, key});
    return writer.typed();
}

TypedTransform write_header_as_keys(TextOut& out, const Node& node) {
    const KeyContext context{&node};
    KeyWriter writer{out, context};
    const auto write = [&]<class Vector>(std::int32_t id, const Vector& value) {
        std::array<U32, 1 + Vector::length()> data{};  // The time, which is 0, and the value.
        for (int part = 0; part < Vector::length(); ++part)
            data[1 + part] = std::bit_cast<std::uint32_t>(value[part]);
        ControllerKey key{.columns = U8{Vector::length()}};
        key.id = id;
        key.base_field = -1;
        key.rows = 1;
        key.first_value = 1;
        const KeyRows rows{key, data};
        if (keyword_for(rows, &node) != nullptr) writer.write(rows);
    };
    const glm::quat turn = node.orientation.get();
    write(controller::position, node.position.get());
    write(controller::orientation, glm::vec4{turn.x, turn.y, turn.z, turn.w});
    return writer.typed();
}

}  // namespace mdlrt::convert
