// Checks of the files that are not models. Each is read as a load would read it, and what it names is looked for.
#pragma once

#include "library/findings.hpp"

#include <mdlrt/loader/options.hpp>

#include <set>

namespace mdlrt::detail {

/// One check in progress. Borrows its files.
struct FileCheck {
    /// Lists a file that this one names, under the first of `extensions` with which it is found.
    void need(const char* kind, const std::string& name, std::initializer_list<const char*> extensions);

    const Resource& file;
    const ResourceProvider& others;
    std::vector<Finding>& findings;
    LoadOptions options;  ///< Its warnings become findings.
    std::vector<Dependency> dependencies;
    std::set<std::string> named;
};

struct CheckedKind {
    std::string_view extension;
    void (*read)(FileCheck& check);  ///< Throws if the file is refused.
    Rule if_refused;
};

/// Null if no format checks a file of this name. See formats.cpp, where the formats are registered.
const CheckedKind* checked_kind_of(std::string_view name) noexcept;

}  // namespace mdlrt::detail
