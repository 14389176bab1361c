// Rules and warnings as the findings of a check. `Library::check` names the file of any finding that names none.
#pragma once

#include <mdlrt/engine/check.hpp>
#include <mdlrt/internal/rules.hpp>

#include <vector>

namespace mdlrt::detail {

/// With the rule's own severity.
Finding make_finding(Rule rule, std::string message, std::string_view node = {});

/// Adds a warning, unless it is of a missing file: those are reported from the dependencies, with the places searched.
void add_finding(const Warning& warning, std::vector<Finding>& findings);

}  // namespace mdlrt::detail
