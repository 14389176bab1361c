// From KeyValues text to a tree, by recursive descent with one token of look-ahead. The games read broken text as far
// as they can, so a fault is a warning and the parser goes on from the next token.
#include <mdlrt/loader/source/key_values.hpp>

#include <mdlrt/internal/budget.hpp>
#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include "text/scan.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <utility>

namespace mdlrt::source {
namespace {

constexpr int max_depth = 100;
constexpr int max_entries = 1 << 18;
constexpr int max_warnings = 8;  // Some real materials are binary rubbish.
constexpr auto npos = std::string_view::npos;

std::string from_utf16(std::string_view bytes, std::string_view file, const WarningHandler& on_warning) {
    std::u16string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2)
        units += static_cast<char16_t>(std::uint8_t(bytes[at]) | std::uint8_t(bytes[at + 1]) << 8);
    try {
        std::string converted;
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(converted));
        return converted;
    } catch (const utf8::exception&) {
        detail::warn(on_warning, detail::Rule::keyvalues_syntax, file, "is marked as UTF-16, but is not");
        return {};
    }
}

bool term_holds(std::string_view term) {
    const std::size_t name = std::min(term.find_first_not_of(" \t!"), term.size());
    const bool negated = term.substr(0, name).find('!') != npos;
    term = text::trimmed(term.substr(name));
    return (same_name(term, "$WIN32") || same_name(term, "$WINDOWS")) != negated;
}

/// Terms joined by `&&` and `||`, of which `&&` binds tighter.
bool condition_holds(std::string_view terms) {
    bool all = true;
    for (;;) {
        const std::size_t end = terms.find_first_of("&|");
        all = all && term_holds(terms.substr(0, end));
        if (end == npos || (terms[end] == '|' && all)) return all;
        if (terms[end] == '|') all = true;
        terms.remove_prefix(std::min(terms.find_first_not_of("&|", end), terms.size()));
    }
}

/// Whether numbers are written as `0,5`. Commas that part every number from the next, as in `[1,1,0]`, are separators.
bool has_decimal_comma(std::string_view value) {
    const auto is_digit = [&](std::size_t at) { return at < value.size() && value[at] >= '0' && value[at] <= '9'; };
    value = text::trimmed(value);
    const bool is_transform = same_name(value.substr(0, value.find(' ')), "center");
    if (!is_transform && value.find_first_not_of("0123456789+-.,[]{} \t") != npos) return false;
    bool joins_digits = false, blank_separates = false;
    for (std::size_t at = 0; at < value.size(); ++at) {
        joins_digits = joins_digits || (value[at] == ',' && is_digit(at + 1));
        blank_separates = blank_separates || (is_digit(at) && value.substr(at + 1).starts_with(' ') &&
                                              value.find_first_not_of(" ]}", at + 1) != npos);
    }
    const bool is_vector = value.starts_with('[') || value.starts_with('{');
    return joins_digits && (!is_vector || blank_separates || std::count(value.begin(), value.end(), ',') != 2);
}

/// Whether a value would be numbers, as `O.5` would, if each letter O were a zero.
bool has_letter_for_zero(std::string_view value) {
    return value.find_first_not_of("Oo0123456789+-.[]{} \t") == npos && value.find_first_of("Oo") != npos &&
           value.find_first_of(".[{") != npos;
}

/// What word processors and web pages put in place of plain marks and spaces, in UTF-8 and in Windows-1252.
std::string_view typographic_slip(std::string_view word) {
    constexpr std::string_view utf8_quotes[]{"\xE2\x80\x9C", "\xE2\x80\x9D", "\xE2\x80\x9E"};
    constexpr std::string_view opening_quotes[]{"\xE2\x80\x98", "\xC2\xAB", "\x91", "\x93", "\x84", "'"};
    const auto holds = [&](std::string_view mark) { return word.find(mark) != npos; };
    const auto opens = [&](std::string_view mark) { return word.starts_with(mark); };
    if (std::any_of(std::begin(utf8_quotes), std::end(utf8_quotes), holds) ||
        std::any_of(std::begin(opening_quotes), std::end(opening_quotes), opens))
        return "a curly or single quotation mark is read as part of the word; only \" quotes";
    if (opens("\xC2\xA0") || opens("\xA0") || word.ends_with("\xC2\xA0"))
        return "a no-break space is read as part of a word; use a plain space";
    return {};
}

struct Token {
    enum Kind { end, word, open, close, condition } kind = end;
    std::string_view text;
    std::size_t at = 0;
};

/// A material's parameter, perhaps after a condition, as in `ldr?$alpha`.
bool is_parameter(std::string_view key) {
    return key.find('$') != npos;
}

class Parser {
public:
    Parser(std::string_view text, std::string_view file, const WarningHandler& on_warning)
        : text_(text), file_(file), on_warning_(on_warning) {
        advance();
    }

    void read_block(KeyValues& block, int depth) {
        block.is_block = true;
        for (;;) {
            const Token key = advance();
            if (key.kind == Token::end) {
                if (depth > 0) warn(key, "the text ends inside a block");
                return;
            }
            const bool closes = key.kind == Token::close || (key.kind == Token::word && key.text.empty());
            if (closes && depth > 0) {
                if (key.kind == Token::word) warn(key, "an empty key closes its block");
                return;
            }
            if (closes || key.kind != Token::word)
                warn(key, "a key was expected");
            else if (!read_entry(block, key, depth) && depth > 0)
                return;
        }
    }

private:
    /// False if the block closed where the value should have been.
    bool read_entry(KeyValues& block, const Token& key, int depth) {
        if (!entries_.try_spend(1))
            throw Error{ErrorCode::limit_exceeded, {}, fmt::format("past the limit of {} entries", max_entries)};
        if (parameter_end_ != npos && next_.kind != Token::open && !on_other_lines(parameter_end_, key.at) &&
            key.text.find_first_of("$%") == npos)
            warn(key, "this follows a value, and is read as a key; a value with spaces needs quotation marks");
        parameter_end_ = npos;
        if (key.text.starts_with("/*")) warn(key, "only // begins a comment, so this is read as a key");
        KeyValues entry{std::string{key.text}};
        bool wanted = read_condition();
        const Token value = advance();
        if (value.kind == Token::open && depth < max_depth) {
            const bool was_in_proxies = std::exchange(in_proxies_, in_proxies_ || same_name(key.text, "proxies"));
            read_block(entry, depth + 1);
            in_proxies_ = was_in_proxies;
        } else if (value.kind == Token::open) {
            warn(value, fmt::format("blocks are nested more than {} deep, and the rest is ignored", max_depth));
            next_ = {Token::end, {}, at_ = text_.size()};
        } else if (value.kind == Token::word) {
            entry.value = value.text;
            if (on_warning_ && (in_proxies_ || is_parameter(key.text))) check_material_value(key, value);
            wanted = read_condition() && wanted;
        } else {
            warn(key, "this key has no value");
            return false;
        }
        if (wanted) block.children.push_back(std::move(entry));
        return true;
    }

    void check_material_value(const Token& key, const Token& value) {
        if (has_decimal_comma(value.text)) {
            warn(value, fmt::format("{} has a decimal comma, and the game stops reading the number there", key.text),
                 detail::Rule::vmt_value);
        } else if (has_letter_for_zero(value.text)) {
            warn(value,
                 fmt::format("{} has the letter O for a zero, and the game stops reading the number there", key.text),
                 detail::Rule::vmt_value);
        }
        if (in_proxies_) return;
        if (value.text.starts_with('$') && on_other_lines(key.at, value.at))
            warn(key, "this key has no value, so it takes the next key for one");
        else if (value.text.find_first_of("\r\n") != npos)
            warn(value, "this quotation mark is not closed on its line");
        else
            parameter_end_ = value.at;
    }

    bool on_other_lines(std::size_t first, std::size_t second) const {
        return text_.substr(first, second - first).find_first_of("\r\n") != npos;
    }

    bool read_condition() { return next_.kind != Token::condition || condition_holds(advance().text); }

    /// Returns the pending token, and scans the one after it.
    Token advance() {
        const Token current = next_;
        for (;;) {
            skip_until([](char letter) { return !text::is_blank(letter); });
            if (!text_.substr(at_).starts_with("//")) break;
            skip_until([](char letter) { return letter == '\r' || letter == '\n'; });
        }
        next_ = scan(text_.substr(at_));
        // Such marks come by the dozen, so one warning does for all.
        if (on_warning_ && !told_of_typography_) {
            const std::string_view slip = typographic_slip(next_.text);
            told_of_typography_ = !slip.empty();
            if (told_of_typography_) warn(next_, slip);
        }
        return current;
    }

    template <class Test>
    void skip_until(Test stops) {
        while (at_ < text_.size() && !stops(text_[at_]))
            ++at_;
    }

    Token scan(std::string_view rest) {
        if (rest.empty()) return token(Token::end, {}, 0);
        if (rest[0] == '{' || rest[0] == '}') return token(rest[0] == '{' ? Token::open : Token::close, {}, 1);
        if (rest[0] == '"') {
            const std::size_t quote = std::min(rest.find('"', 1), rest.size());
            if (quote == rest.size()) warn({Token::word, {}, at_}, "this quotation mark is never closed");
            return token(Token::word, rest.substr(1, quote - 1), std::min(quote + 1, rest.size()));
        }
        if (rest[0] == '[') {
            const std::size_t end = rest.find_first_of("[]\"{}\r\n", 1);
            if (end != npos && rest[end] == ']') {
                const std::string_view inside = rest.substr(1, end - 1);
                // Brackets round numbers are a vector, and round anything else a condition.
                if (text::trimmed(inside).find_first_of("0123456789+-.") == 0)
                    return token(Token::word, rest.substr(0, end + 1), end + 1);
                return token(Token::condition, inside, end + 1);
            }
        }
        const std::size_t start = at_;
        skip_until(
            [](char letter) { return text::is_blank(letter) || letter == '"' || letter == '{' || letter == '}'; });
        return {Token::word, text_.substr(start, at_ - start), start};
    }

    Token token(Token::Kind kind, std::string_view text, std::size_t length) {
        at_ += length;
        return {kind, text, at_ - length};
    }

    void warn(const Token& where, std::string_view message, detail::Rule rule = detail::Rule::keyvalues_syntax) {
        if (!on_warning_ || warnings_ == max_warnings) return;
        ++warnings_;
        const std::string_view before = text_.substr(0, where.at);
        const char line_end = text_.find('\n') != npos ? '\n' : '\r';
        const auto line = std::count(before.begin(), before.end(), line_end) + 1;
        const std::size_t column = where.at - (before.rfind(line_end) + 1) + 1;
        detail::warn(on_warning_, rule, file_, fmt::format("line {}, column {}: {}", line, column, message));
    }

    std::string_view text_;
    std::string_view file_;
    const WarningHandler& on_warning_;
    std::size_t at_ = 0;
    Token next_;
    detail::Budget entries_{max_entries};
    int warnings_ = 0;
    std::size_t parameter_end_ = npos;  ///< Where the last entry's value is, if that was a material's parameter.
    bool in_proxies_ = false;
    bool told_of_typography_ = false;
};

}  // namespace

const KeyValues* KeyValues::find(std::string_view child_key) const noexcept {
    for (const KeyValues& child : children)
        if (same_name(child.key, child_key)) return &child;
    return nullptr;
}

std::string_view KeyValues::text(std::string_view child_key, std::string_view fallback) const noexcept {
    const KeyValues* child = find(child_key);
    return child != nullptr && !child->is_block ? std::string_view{child->value} : fallback;
}

Result<KeyValues> parse_key_values(std::string_view text, std::string_view file, const WarningHandler& on_warning) {
    return detail::guarded(file, [&]() -> Result<KeyValues> {
        std::string converted;
        if (text.starts_with("\xFF\xFE")) text = converted = from_utf16(text.substr(2), file, on_warning);
        if (text.starts_with("\xFE\xFF")) {
            detail::warn(on_warning, detail::Rule::keyvalues_syntax, file,
                         "is big-endian UTF-16, which the game cannot read; save it as UTF-8");
        }
        if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
        KeyValues roots;
        Parser{text.substr(0, text.find('\0')), file, on_warning}.read_block(roots, 0);
        return roots;
    });
}

}  // namespace mdlrt::source
