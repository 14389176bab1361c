// The table of rules, as the command line picks from it and prints it.
#pragma once

#include <mdlrt/engine/check.hpp>

namespace mdlrt::cli {

/// A pattern is a rule's name in any letter case, or the start of names and a `*`.
bool names_rule(std::string_view pattern, std::string_view rule);

/// Why `pattern` is not a valid argument, with the rules that are like it. Empty if it names a rule.
std::string rule_pattern_fault(const std::string& pattern);

/// Prints all that the table has on the rules that the patterns name.
void explain_rules(std::span<const std::string> patterns);

/// With its rule's severity, effect and remedy.
Finding finding_of(const Warning& warning);

}  // namespace mdlrt::cli
