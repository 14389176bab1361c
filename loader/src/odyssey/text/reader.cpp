#include "odyssey/text/reader.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

namespace mdlrt::odyssey::text {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::size_t most_warned = 10;

/// How C libraries print what is not a number. Exporters write these for the UVs of collapsed faces.
bool spells_non_finite(std::string_view word) {
    if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
    return word.starts_with("1.#") || same_name(word, "nan") || same_name(word, "inf") ||
           same_name(word.substr(0, 4), "nan(");
}

}  // namespace

std::string in_quotes(std::string_view word) {
    constexpr std::size_t longest = 40;
    return fmt::format("'{}{}'", word.substr(0, longest), word.size() > longest ? "..." : "");
}

std::string rows_counted(std::uint64_t count) {
    return fmt::format("{} row{}", count, count == 1 ? "" : "s");
}

Reader::Reader(std::string_view file, std::string_view text, const LoadOptions& options)
    : file_(file), options_(options), lines_(text, mark_prefix),
      has_no_break_space_(text.find(no_break_space) != std::string_view::npos) {
    // NULs may pad the end, but the lines stop at the first.
    const std::string_view read = text.substr(0, text.find('\0'));
    if (text.find_first_not_of('\0', read.size()) == std::string_view::npos) return;
    throw Error{.code = ErrorCode::syntax,
                .message = "a NUL byte: this is neither a text model nor a binary one, which would begin with a 0",
                .line = static_cast<int>(std::count(read.begin(), read.end(), '\n') + 1),
                .column = static_cast<int>(read.size() - read.rfind('\n'))};
}

bool Reader::next() {
    if (std::exchange(repeat_, false)) return true;
    word_count_ = 0;
    keyword_.clear();
    do {
        if (!lines_.next()) return false;
        decompiled_ = decompiled_ || same_name(lines_.word(0), "#@decompiled");
        if (!decompiled_ && same_name(lines_.word(0), "#@number") && !warned_.contains(detail::Rule::text_stray_marks))
            warn(detail::Rule::text_stray_marks, "the marks are ignored, since no #@decompiled line is above them; "
                                                 "node numbers, normals and the game may not be the original's");
    } while (!decompiled_ && lines_.word(0).starts_with(mark_prefix));
    word_count_ = 1;
    while (!lines_.word(word_count_).empty() && !lines_.word(word_count_).starts_with('#'))
        ++word_count_;
    for (std::size_t index = 0; has_no_break_space_ && index < word_count_; ++index) {
        if (word(index).find(no_break_space) != std::string_view::npos)
            fail(index, "a no-break space does not separate words; replace it with a plain one");
    }
    for (const char letter : word(0))
        keyword_.push_back(fold_case(letter));
    return true;
}

bool Reader::next_row() {
    while (next()) {
        if (!is_mark()) return true;
    }
    return false;
}

bool Reader::is_number(std::size_t index) const {
    const std::string_view text = word(index);
    return !text.empty() && std::string_view{"0123456789+-."}.find(text[0]) != std::string_view::npos;
}

std::string_view Reader::name(std::size_t index, std::string_view what) const {
    if (word(index).empty()) expected(index, what);
    if (word(index).size() > longest_name) fail(index, fmt::format("a name has at most {} characters", longest_name));
    return word(index);
}

std::string_view Reader::last_name(std::size_t index, std::string_view what) {
    if (word_count_ > index + 1) {
        warn(detail::Rule::text_extra_words, fmt::format("a name ends at a space, so this one is {}, without {}",
                                                         in_quotes(word(index)), in_quotes(word(index + 1))));
    }
    return name(index, what);
}

float Reader::number(std::size_t index) {
    if (const std::optional<float> value = mdlrt::text::number(word(index))) return *value;
    if (!spells_non_finite(word(index))) expected(index, "a number");
    if (decompiled_) {
        if (!is_mark()) warn(detail::Rule::text_not_finite, in_quotes(word(index)) + " is not a finite number");
        const bool infinite = fold_case(word(index)).ends_with("inf");
        return std::copysign(infinite ? std::numeric_limits<float>::infinity()
                                      : std::numeric_limits<float>::quiet_NaN(),
                             word(index).starts_with('-') ? -1.0f : 1.0f);
    }
    warn(detail::Rule::text_not_finite, in_quotes(word(index)) + " is not a finite number, and is read as 0");
    return 0;
}

std::int64_t Reader::integer(std::size_t index) const {
    const std::optional<double> value = mdlrt::text::precise_number(word(index));  // Some exporters write "1.0".
    if (!value || *value != std::floor(*value)) expected(index, "a whole number");
    if (std::abs(*value) > std::numeric_limits<std::uint32_t>::max()) expected(index, "a number that fits 32 bits");
    return static_cast<std::int64_t>(*value);
}

std::uint32_t Reader::hex(std::size_t index) const {
    const std::string_view digits = word(index);
    std::uint32_t value = 0;
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
    if (fault != std::errc{} || end != digits.data() + digits.size()) expected(index, "up to 8 hexadecimal digits");
    return value;
}

glm::dvec3 Reader::precise_vec3(std::size_t index) const {
    const auto at = [&](std::size_t axis) { return mdlrt::text::precise_number(word(index + axis)).value_or(0); };
    return {at(0), at(1), at(2)};
}

void Reader::read(bool& target) const {
    const std::optional<float> value = mdlrt::text::number(word(1));
    if (!value && !same_name(word(1), "true") && !same_name(word(1), "false")) expected(1, "0, 1, true or false");
    target = value ? *value != 0 : same_name(word(1), "true");
}

void Reader::read(std::int16_t& target) const {
    const std::int64_t value = integer(1);
    if (value < -0x8000 || value > 0xFFFF) expected(1, "a number that fits 16 bits");
    target = static_cast<std::int16_t>(value);
}

void Reader::read(std::int32_t& target) const {
    bool truth = false;
    if (!is_number(1)) read(truth);
    target = is_number(1) ? static_cast<std::int32_t>(integer(1)) : truth;
}

void Reader::rows(const std::function<void()>& read_row) {
    const bool counted = is_number(1);
    const std::int64_t count = counted ? integer(1) : 0;
    if (count < 0) expected(1, "a count of rows");
    const std::string_view list = word(0);
    const int opened = line();
    for (std::int64_t row = 0; !counted || row < count; ++row) {
        if (next_row() && !is("endlist") && !is("endnode")) {
            read_row();
        } else if (counted) {
            fail(0, fmt::format("{} on line {} has {} of its {}", in_quotes(list), opened, row, rows_counted(count)));
        } else {
            if (word_count_ == 0) fail(0, fmt::format("the text ends inside {} of line {}", in_quotes(list), opened));
            if (is("endnode")) put_back();
            return;
        }
    }
    if (!next()) return;
    if (is_number(0))
        warn(detail::Rule::text_extra_rows,
             fmt::format("{} counts {}; any more are ignored", in_quotes(list), rows_counted(count)));
    put_back();
}

void Reader::fail(std::size_t index, std::string message) const {
    constexpr std::size_t past_the_line = -1;
    throw lines_.error(index < word_count_ ? index : past_the_line, std::move(message));
}

void Reader::expected(std::size_t index, std::string_view what) const {
    const std::string_view found = word(index);
    if (found.empty()) fail(index, fmt::format("expected {}, but the line ends", what));
    const bool comma = is_number(index) && found.find(',') != std::string_view::npos;
    fail(index, fmt::format("expected {}, not {}{}", what, in_quotes(found),
                            comma ? "; write a decimal point in place of a comma, and spaces between numbers" : ""));
}

void Reader::warn(detail::Rule rule, std::string_view message, int line) {
    if (line == 0) line = this->line();
    Tally& tally = warned_[rule];
    if (std::exchange(tally.latest, line) == line) return;
    if (++tally.lines <= most_warned)
        detail::warn(options_.on_warning, rule, file_, fmt::format("line {}: {}", line, message));
    else if (tally.first_held == 0)
        tally.first_held = line;
}

void Reader::warn_of_the_rest() {
    for (const auto& [rule, tally] : warned_) {
        if (tally.lines <= most_warned) continue;
        detail::warn(options_.on_warning, rule, file_,
                     fmt::format("line {}: the same goes for {} more, from this line on", tally.first_held,
                                 tally.lines - most_warned));
    }
}

}  // namespace mdlrt::odyssey::text
