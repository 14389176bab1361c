#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>
#include <utf8.h>

#include <array>

namespace mdlrt {
namespace {

/// C0, delete and C1: the codes that a terminal may act on.
constexpr bool is_control(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0);
}

/// The marks, embeddings, overrides and isolates of bidirectional text, and Unicode's own line breaks.
constexpr bool reorders_text(std::uint32_t code) {
    return code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x206F);
}

constexpr auto normal_letters = [] {
    std::array<char, 256> letters{};
    for (std::size_t code = 0; code < letters.size(); ++code)
        letters[code] = code == '\\' ? '/' : fold_case(static_cast<char>(code));
    return letters;
}();

}  // namespace

std::string fold_case(std::string_view name) {
    std::string folded{name};
    for (char& letter : folded)
        letter = fold_case(letter);
    return folded;
}

// A name never grows, so it is folded in one pass and its parts are then closed up in place, if any must be.
std::optional<std::string> normalise_name(std::string_view name) {
    std::string normal{name};
    char previous = '/';
    bool has_gap = false;
    for (char& letter : normal) {
        const char spelt = normal_letters[static_cast<unsigned char>(letter)];
        has_gap |= (previous == '/') & ((spelt == '/') | (spelt == '.'));
        letter = previous = spelt;
    }
    if (!has_gap && previous != '/') return normal;

    std::size_t kept = 0;
    for (std::string_view rest = normal; !rest.empty();) {
        const std::string_view part = rest.substr(0, rest.find('/'));
        rest.remove_prefix(std::min(rest.size(), part.size() + 1));
        if (part == "..") {
            if (kept == 0) return std::nullopt;
            const std::size_t slash = normal.rfind('/', kept - 1);
            kept = slash == std::string::npos ? 0 : slash;
        } else if (!part.empty() && part != ".") {
            if (kept != 0) normal[kept++] = '/';
            if (part.data() != &normal[kept]) std::copy(part.begin(), part.end(), &normal[kept]);
            kept += part.size();
        }
    }
    normal.resize(kept);
    return normal;
}

std::string printable(std::string_view text) {
    std::string safe;
    const auto escape = [&](char byte) { safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte)); };
    const char* const end = text.data() + text.size();
    for (const char* at = text.data(); at != end;) {
        for (const char* const stray = utf8::find_invalid(at, end); at != stray;) {
            const char* const start = at;
            if (const std::uint32_t code = utf8::unchecked::next(at); is_control(code) || reorders_text(code))
                std::for_each(start, at, escape);
            else
                safe.append(start, at);
        }
        if (at != end) escape(*at++);
    }
    return safe;
}

std::string path_to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path path_from_utf8(std::string_view text) {
    return std::u8string{text.begin(), text.end()};
}

}  // namespace mdlrt
