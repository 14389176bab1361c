// Where a loaded model came from, for the files that are read only when they are asked for. Borrows all its parts.
#pragma once

#include <mdlrt/loader/provider.hpp>

namespace mdlrt::detail {

struct ModelPlace {
    const ResourceProvider* provider = nullptr;  ///< Null if the model was opened by path, which is then `origin`.
    std::string_view name;
    std::string_view origin;

    /// The name with an ending such as ".phy".
    [[nodiscard]] std::string with(std::string_view ending) const { return std::string{name}.append(ending); }
};

}  // namespace mdlrt::detail
