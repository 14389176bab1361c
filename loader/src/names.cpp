#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt {
namespace {

/// The length of the printable UTF-8 character that begins `text`, or 0.
std::size_t printable_length(std::string_view text) {
    const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
    const unsigned lead = byte(0);
    if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    unsigned code = lead & (0x7FU >> length);
    for (std::size_t at = 1; at < length; ++at) {
        if ((byte(at) & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte(at) & 0x3F);
    }
    constexpr unsigned least[] = {0, 0, 0xA0, 0x800, 0x10000};  // Rules out overlong forms and the C1 controls.
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

}  // namespace

std::string fold_case(std::string_view name) {
    std::string folded{name};
    for (char& letter : folded)
        letter = fold_case(letter);
    return folded;
}

std::optional<std::string> normalise_name(std::string_view name) {
    std::string normal;
    normal.reserve(name.size());
    while (!name.empty()) {
        const std::string_view part = name.substr(0, name.find_first_of("/\\"));
        name.remove_prefix(std::min(name.size(), part.size() + 1));
        if (part == "..") {
            if (normal.empty()) return std::nullopt;
            const std::size_t slash = normal.rfind('/');
            normal.resize(slash == std::string::npos ? 0 : slash);
        } else if (!part.empty() && part != ".") {
            if (!normal.empty()) normal += '/';
            for (const char letter : part)
                normal += fold_case(letter);
        }
    }
    return normal;
}

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t length = printable_length(text);
        if (length == 0)
            safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        else
            safe += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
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
