// Numbers in text, whatever the locale.
#pragma once

#include <optional>
#include <string_view>

namespace mdlrt::text {

/// Takes the finite number that `text` begins with, after any blanks, off its front.
std::optional<float> take_number(std::string_view& text) noexcept;
/// The finite number that is all of `word`.
std::optional<float> number(std::string_view word) noexcept;
/// The same, with room for every digit of a 32-bit integer.
std::optional<double> precise_number(std::string_view word) noexcept;

}  // namespace mdlrt::text
