/// Names as both engines treat them: bytes, compared without ASCII case, whatever the locale.
/// These functions keep no state and are safe from any thread.
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace mdlrt {

[[nodiscard]] constexpr char fold_case(char letter) noexcept {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

[[nodiscard]] std::string fold_case(std::string_view name);

[[nodiscard]] constexpr bool same_name(std::string_view a, std::string_view b) noexcept {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return fold_case(x) == fold_case(y); });
}

/// The one spelling of a resource name: lower case, single forward slashes, none leading, `.` and `..` resolved.
/// Empty if the name climbs out of its root.
[[nodiscard]] std::optional<std::string> normalise_name(std::string_view name);

/// `text` as valid UTF-8 that is safe for a terminal: control codes, characters that reorder text, such as
/// U+202E, and stray bytes become `\xNN`.
[[nodiscard]] std::string printable(std::string_view text);

/// Paths cross the API as UTF-8 on every platform.
[[nodiscard]] std::string path_to_utf8(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path path_from_utf8(std::string_view text);

}  // namespace mdlrt
