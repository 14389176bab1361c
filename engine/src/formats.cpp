#include "formats.hpp"

#include <vector>

namespace mdlrt::detail {

const FormatSupport* support_for(Format format) noexcept {
    static const std::vector<FormatSupport> formats = {
        // Odyssey's row goes here.

        // Source's row goes here.
    };
    for (const FormatSupport& support : formats) {
        if (support.format == format) return &support;
    }
    return nullptr;
}

}  // namespace mdlrt::detail
