// Lines and words of the small text formats. Views borrow from the text.
#pragma once

#include <mdlrt/internal/numbers.hpp>
#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>

#include <array>

namespace mdlrt::text {

/// The whole file. Faults are thrown.
std::string read(const Resource& file, const Limits& limits);

/// A space, a tab, or the end of a line or page.
constexpr bool is_blank(char letter) noexcept {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

std::string_view trimmed(std::string_view text) noexcept;

/// Whether at most one letter is added, lost or changed, or two neighbours are swapped.
bool one_slip_apart(std::string_view a, std::string_view b) noexcept;

/// Walks the lines that are neither blank nor `#` comments, up to any NUL.
class Lines {
public:
    /// Throws if the text is UTF-16, which the games cannot read. Comments that begin with `kept` count as lines.
    explicit Lines(std::string_view text, std::string_view kept = {});

    bool next();
    /// Empty past the last word. No format needs more than the first few.
    std::string_view word(std::size_t index) const { return index < words_.size() ? words_[index] : ""; }
    /// All of this line, without its end.
    std::string_view whole() const { return current_; }
    int line() const { return line_; }
    /// An error that points at a word of this line, or just past the line's end.
    Error error(std::size_t index, std::string message) const;

private:
    std::string_view rest_;
    std::string_view kept_;
    std::string_view current_;
    std::array<std::string_view, 12> words_;
    int line_ = 0;
};

}  // namespace mdlrt::text
