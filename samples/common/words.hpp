// Wording that the programs share.
#pragma once

#include <string>
#include <string_view>

namespace mdlrt::samples {

/// "1 clip" or "2 clips". Give the plural if it is not the noun and an "s".
inline std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {}) {
    const std::string number = std::to_string(count) + ' ';
    if (count == 1) return number + std::string{noun};
    return number + (plural.empty() ? std::string{noun} + 's' : std::string{plural});
}

}  // namespace mdlrt::samples
