/// What `Library::check` takes and reports. Plain values that own their text.
#pragma once

#include <string>

namespace mdlrt {

enum class Severity {
    note,     ///< Harmless, but perhaps not meant.
    warning,  ///< The game loads it, and it looks or plays wrong.
    error,    ///< The game would crash on it or fail to load it.
};

/// "note", "warning" or "error".
[[nodiscard]] std::string_view to_string(Severity severity) noexcept;

struct Finding {
    Severity severity = Severity::warning;
    std::string rule;
    std::string file;
    std::string message;
    std::string node;  ///< The node, bone or clip concerned, if any.
};

struct CheckOptions {
    int kotor_version = 0;  ///< Of the install that the model is meant for: 1, 2, or 0 if unknown.
};

}  // namespace mdlrt
