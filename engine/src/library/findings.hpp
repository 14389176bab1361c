// Rules and warnings as the findings of a check.
#pragma once

#include <mdlrt/engine/check.hpp>
#include <mdlrt/engine/model.hpp>
#include <mdlrt/internal/rules.hpp>

#include <vector>

namespace mdlrt::detail {

/// With the rule's own severity.
Finding make_finding(Rule rule, std::string message, std::string_view node = {});
Finding make_finding(const Warning& warning);

/// Adds a warning, unless it is of a missing file: those are reported from the dependencies, with the places searched.
void add_finding(const Warning& warning, std::vector<Finding>& findings);

/// Of a file that is refused. The message names the error's file only if that is not `file`.
Finding refusal_finding(Rule rule, Error error, std::string_view file);

/// Tells the host of each dependency, and adds a finding for each that is not in `provider`.
void report_dependencies(std::span<const Dependency> dependencies, const ResourceProvider& provider,
                         const CheckOptions& options, std::vector<Finding>& findings);

/// Makes `file` the file of each finding that has none.
void name_file(std::vector<Finding>& findings, std::string_view file);

}  // namespace mdlrt::detail
