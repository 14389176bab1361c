#include "text/scan.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace mdlrt::text {
namespace {

template <class Test>
std::string_view take_until(std::string_view& text, Test stops) {
    const auto length = static_cast<std::size_t>(std::find_if(text.begin(), text.end(), stops) - text.begin());
    const std::string_view taken = text.substr(0, length);
    text.remove_prefix(length);
    return taken;
}

void skip_blanks(std::string_view& text) {
    take_until(text, [](char letter) { return !is_blank(letter); });
}

/// Takes a number of at most this size off the front of `text`, after any blanks. One too small for a double is 0.
std::optional<double> take_up_to(std::string_view& text, double largest) noexcept {
    std::string_view digits = text;
    skip_blanks(digits);
    if (digits.starts_with('+')) digits.remove_prefix(1);
    double value = 0;
    const auto parsed = fast_float::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (parsed.ec == std::errc::invalid_argument || !(std::abs(value) <= largest)) return {};
    text.remove_prefix(static_cast<std::size_t>(parsed.ptr - text.data()));
    return value;
}

}  // namespace

std::string read(const Resource& file, const Limits& limits) {
    const std::vector<std::byte> bytes = detail::take(file.read_all(limits.file_bytes));
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string_view trimmed(std::string_view text) noexcept {
    skip_blanks(text);
    while (!text.empty() && is_blank(text.back()))
        text.remove_suffix(1);
    return text;
}

std::optional<float> take_number(std::string_view& text) noexcept {
    const std::optional<double> value = take_up_to(text, std::numeric_limits<float>::max());
    return value ? std::optional{static_cast<float>(*value)} : std::nullopt;
}

std::optional<double> precise_number(std::string_view word) noexcept {
    const std::optional<double> value = take_up_to(word, std::numeric_limits<double>::max());
    return word.empty() ? value : std::nullopt;
}

std::optional<float> number(std::string_view word) noexcept {
    const std::optional<float> value = take_number(word);
    return word.empty() ? value : std::nullopt;
}

bool one_slip_apart(std::string_view a, std::string_view b) noexcept {
    for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1))
        a.remove_prefix(1);
    for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1))
        a.remove_suffix(1);
    return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

Lines::Lines(std::string_view text, std::string_view kept) : rest_(text.substr(0, text.find('\0'))), kept_(kept) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error{ErrorCode::unsupported, {}, "the text is UTF-16, which the game cannot read; save it as UTF-8"};
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

bool Lines::next() {
    while (!rest_.empty()) {
        current_ = take_until(rest_, [](char letter) { return letter == '\r' || letter == '\n'; });
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
        if (line_ < std::numeric_limits<int>::max()) ++line_;

        std::string_view unread = trimmed(current_);
        if (unread.empty() || (unread.starts_with('#') && (kept_.empty() || !unread.starts_with(kept_)))) continue;
        for (std::string_view& each : words_) {
            each = take_until(unread, [](char letter) { return is_blank(letter); });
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
