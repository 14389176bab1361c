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

struct Token {
    enum Kind { end, word, open, close, condition } kind = end;
    std::string_view text;
    std::size_t at = 0;
};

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
        KeyValues entry{std::string{key.text}};
        bool wanted = read_condition();
        const Token value = advance();
        if (value.kind == Token::open && depth < max_depth) {
            read_block(entry, depth + 1);
        } else if (value.kind == Token::open) {
            warn(value, fmt::format("blocks are nested more than {} deep, and the rest is ignored", max_depth));
            next_ = {Token::end, {}, at_ = text_.size()};
        } else if (value.kind == Token::word) {
            entry.value = value.text;
            wanted = read_condition() && wanted;
        } else {
            warn(key, "this key has no value");
            return false;
        }
        if (wanted) block.children.push_back(std::move(entry));
        return true;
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

    void warn(const Token& where, std::string_view message) {
        if (!on_warning_ || warnings_ == max_warnings) return;
        ++warnings_;
        const std::string_view before = text_.substr(0, where.at);
        const auto line = std::count(before.begin(), before.end(), '\n') + 1;
        const std::size_t column = where.at - (before.rfind('\n') + 1) + 1;
        detail::warn(on_warning_, detail::Rule::keyvalues_syntax, file_,
                     fmt::format("line {}, column {}: {}", line, column, message));
    }

    std::string_view text_;
    std::string_view file_;
    const WarningHandler& on_warning_;
    std::size_t at_ = 0;
    Token next_;
    detail::Budget entries_{max_entries};
    int warnings_ = 0;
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
        if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
        KeyValues roots;
        Parser{text.substr(0, text.find('\0')), file, on_warning}.read_block(roots, 0);
        return roots;
    });
}

}  // namespace mdlrt::source
