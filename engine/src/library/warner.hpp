// Where the warnings about one model go.
#pragma once

#include <mdlrt/internal/rules.hpp>

namespace mdlrt::detail {

/// Borrows both its parts.
struct Warner {
    const WarningHandler& listener;
    std::string_view file;

    void operator()(Rule rule, std::string message, std::string_view node = {}) const {
        warn(listener, rule, file, std::move(message), node);
    }
};

}  // namespace mdlrt::detail
