#include "text/scan.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace mdlrt::text {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";

void skip_blanks(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
}

std::string_view take_until(std::string_view& text, std::string_view stops) {
    const std::string_view taken = text.substr(0, text.find_first_of(stops));
    text.remove_prefix(taken.size());
    return taken;
}

}  // namespace

std::string read(const Resource& file, const Limits& limits) {
    const std::vector<std::byte> bytes = detail::take(file.read_all(limits.file_bytes));
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string_view trimmed(std::string_view text) noexcept {
    skip_blanks(text);
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::optional<float> take_number(std::string_view& text) noexcept {
    std::string_view digits = text;
    skip_blanks(digits);
    if (digits.starts_with('+')) digits.remove_prefix(1);
    double value = 0;  // So that a number too small for a float is 0, and not a failure.
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (fault != std::errc{} || !(std::abs(value) <= std::numeric_limits<float>::max())) return {};
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return static_cast<float>(value);
}

std::optional<float> number(std::string_view word) noexcept {
    const std::optional<float> value = take_number(word);
    return word.empty() ? value : std::nullopt;
}

Lines::Lines(std::string_view text) : rest_(text.substr(0, text.find('\0'))) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error{ErrorCode::unsupported, {}, "the text is UTF-16, which the game cannot read; save it as UTF-8"};
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

bool Lines::next() {
    while (!rest_.empty()) {
        current_ = take_until(rest_, "\r\n");
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
        if (line_ < std::numeric_limits<int>::max()) ++line_;

        std::string_view unread = trimmed(current_);
        if (unread.empty() || unread.starts_with('#')) continue;
        for (std::string_view& each : words_) {
            each = take_until(unread, blanks);
            skip_blanks(unread);
        }
        return true;
    }
    return false;
}

Error Lines::error(std::size_t index, std::string message) const {
    const std::string_view culprit = word(index);
    const std::size_t column = culprit.empty() ? current_.size() : culprit.data() - current_.data();
    return {.code = ErrorCode::syntax,
            .message = std::move(message),
            .line = line_,
            .column = static_cast<int>(column + 1)};
}

}  // namespace mdlrt::text
