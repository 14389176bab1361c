#include "library/formats.hpp"

#include "odyssey/support.hpp"
#include "source/support.hpp"

#include <vector>

namespace mdlrt::detail {

const FormatSupport* support_for(Format format) noexcept {
    static const std::vector<FormatSupport> formats = {
        odyssey::runtime::format_support(),
        {Format::source, source::runtime::load_model, {}, &source::runtime::part_readers},
    };
    for (const FormatSupport& support : formats) {
        if (support.format == format) return &support;
    }
    return nullptr;
}

}  // namespace mdlrt::detail
