// The one place that knows which formats have files to check.
#include "odyssey/check/files.hpp"
#include "source/check/files.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::detail {

const CheckedKind* checked_kind_of(std::string_view name) noexcept {
    const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
    for (const std::span<const CheckedKind> kinds :
         {odyssey::runtime::checked_kinds(), source::runtime::checked_kinds()}) {
        for (const CheckedKind& kind : kinds) {
            if (same_name(kind.extension, extension)) return &kind;
        }
    }
    return nullptr;
}

}  // namespace mdlrt::detail
