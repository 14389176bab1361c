// The rules about one node's controllers: their ids, the width of their rows, and the order of their times.
#include "odyssey/check/report.hpp"
#include "odyssey/model/controllers.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace mdlrt::odyssey::runtime {
namespace {

using KeyWords = std::span<const U32>;

constexpr std::size_t quaternion_words = 4;
/// A value and its two handles.
constexpr std::size_t bezier_parts = 3;

float float_in(const U32& word) {
    return std::bit_cast<float>(word.get());
}

/// Packed rotations, read as floats, are mostly vast or minute.
bool is_ordinary_float(const U32& word) {
    constexpr float least = 1e-15F, most = 1e7F;
    const float size = std::abs(float_in(word));
    return size == 0 || (size > least && size < most);
}

bool holds_unit_quaternions(KeyWords words, std::size_t rows) {
    constexpr float slack = 0.01F;
    if (words.size() < rows * quaternion_words) return false;
    for (std::size_t row = 0; row < rows; ++row) {
        float square = 0;
        for (const U32& word : words.subspan(row * quaternion_words, quaternion_words))
            square += float_in(word) * float_in(word);
        if (!(std::abs(square - 1) < slack)) return false;
    }
    return true;
}

bool holds_bezier_rows(KeyWords words, std::size_t rows, std::size_t width) {
    const std::size_t needed = rows * width * bezier_parts;
    // A little more may be left over from an edit. Far more means that the rows were cut short.
    if (rows < 2 || words.size() < needed || words.size() > needed + rows * quaternion_words) return false;
    const KeyWords all = words.first(needed), unread = all.subspan(rows * width);
    return std::all_of(all.begin(), all.end(), is_ordinary_float) &&
           std::any_of(unread.begin(), unread.end(), [](const U32& word) { return word != 0; });
}

/// Compilers lay controllers end to end, so the words up to the next one show how the rows were written. Too few is
/// always a fault. Hex editors leave spare words, so too many is one only if they read well as wider rows.
std::string_view row_fault(const Node& keyed, std::size_t index, detail::Budget& budget) {
    const ControllerKey& key = keyed.controller_keys[index];
    const bool last = index + 1 == keyed.controller_keys.size();
    const std::size_t size = keyed.controller_data.size();
    const std::size_t end = last ? size : std::min<std::size_t>(size, keyed.controller_keys[index + 1].first_time);
    if (key.rows == 0 || end <= key.first_value) return {};
    const KeyWords words = keyed.controller_data.span().subspan(key.first_value, end - key.first_value);
    const std::size_t rows = key.rows, width = key.words_per_row();
    if (words.size() == rows * width) return {};
    if (words.size() < rows * width) {
        return key.bezier() ? "is read as bezier rows, which run into the next controller's; clear its bezier bit"
                            : "is read as wider rows than were written, which run into the next controller's";
    }
    budget.spend(words.size());
    if (key.kind() == ValueKind::packed_quaternion && holds_unit_quaternions(words, rows))
        return "is read as packed rotations, but was written as four floats a row";
    const bool could_be_bezier = width_of(key) != quaternion_words && !key.bezier();
    if (could_be_bezier && holds_bezier_rows(words, rows, width))
        return "is read as plain rows, but seems to be written with handles; set its bezier bit";
    return {};
}

void check_key_order(Inspection& inspection, const Node& keyed, const ControllerKey& key, std::string_view node,
                     const std::string& what) {
    if (inspection.model.image().from_text() || key.rows < 2) return;  // The parser says so, with the line.
    inspection.budget.spend(key.rows);
    const KeyWords times = keyed.controller_data.span().subspan(key.first_time, key.rows);
    const auto back = std::adjacent_find(times.begin(), times.end(),
                                         [](const U32& a, const U32& b) { return float_in(b) < float_in(a); });
    if (back == times.end()) return;
    inspection.report.add(
        Rule::key_order, node,
        fmt::format("{} has a key at {:.4g} s after one at {:.4g} s", what, float_in(back[1]), float_in(back[0])));
}

}  // namespace

void check_keys(Inspection& inspection, const Node& keyed, const Node& driven, std::string_view clip) {
    constexpr std::size_t steps_per_controller = 4;  // Each may make a message.
    inspection.budget.spend(steps_per_controller * keyed.controller_keys.size());
    Report& report = inspection.report;
    const std::string_view node = short_name(inspection.model.image(), driven.name_index);
    const std::string where = clip.empty() ? "" : fmt::format(" in '{}'", clip);
    for (std::size_t index = 0; index < keyed.controller_keys.size(); ++index) {
        const ControllerKey& key = keyed.controller_keys[index];
        const ControllerInfo* const info = find_controller(driven.type, key.id);
        if (info == nullptr) {
            report.add(
                Rule::foreign_controller, node,
                fmt::format("controller {}{} is not one of this {} node's, so the game may crash as it writes there",
                            key.id.get(), where, to_string(driven.type)));
            continue;
        }
        const std::string what = std::string{info->keyword} + where;
        if (width_of(key) != info->width) {
            report.add(Rule::key_width, node,
                       fmt::format("{} has values of width {} (column byte {:#04x}), and needs {}", what, width_of(key),
                                   key.columns, info->width));
        } else {
            const std::string_view fault = row_fault(keyed, index, inspection.budget);
            if (!fault.empty()) report.add(Rule::key_rows, node, fmt::format("{} {}", what, fault));
            check_key_order(inspection, keyed, key, node, what);
        }
        const EmitterNode* const emitter = as_emitter(driven);
        if (emitter != nullptr && key.id == controller::detonate && emitter->update.get() != "Explosion") {
            report.add(Rule::detonate_ignored, node,
                       fmt::format("controller 502 ({}) is on a '{}' emitter, not an Explosion, and may crash the game",
                                   what, emitter->update.get()));
        }
    }
}

}  // namespace mdlrt::odyssey::runtime
