#include "cli/check/rules.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cassert>

namespace mdlrt::cli {

bool names_rule(std::string_view pattern, std::string_view rule) {
    if (!pattern.ends_with('*')) return same_name(pattern, rule);
    pattern.remove_suffix(1);
    return same_name(pattern, rule.substr(0, pattern.size()));
}

std::string rule_pattern_fault(const std::string& pattern) {
    constexpr std::size_t letters_compared = 4, most_offered = 6;
    std::vector<std::string_view> alike;
    const std::string typed = fold_case(pattern);
    const std::string ending = typed.substr(typed.size() - std::min(typed.size(), letters_compared));
    for (const RuleDescription& rule : all_rules()) {
        if (names_rule(pattern, rule.name)) return {};
        if (rule.name.find(typed) != std::string_view::npos ||
            (rule.name.front() == typed[0] && rule.name.ends_with(ending)))
            alike.push_back(rule.name);
    }
    alike.resize(std::min(alike.size(), most_offered));
    const std::string offer = alike.empty() ? "" : fmt::format(" (did you mean {}?)", fmt::join(alike, ", "));
    return fmt::format("no rule is called '{}'{}; --explain '*' lists them all", pattern, offer);
}

void explain_rules(std::span<const std::string> patterns) {
    const char* gap = "";
    for (const RuleDescription& rule : all_rules()) {
        const auto names = [&](const std::string& pattern) { return names_rule(pattern, rule.name); };
        if (std::none_of(patterns.begin(), patterns.end(), names)) continue;
        fmt::print("{}{} ({})\n  meaning: {}.\n  effect:  {}.\n  remedy:  {}.\n", gap, rule.name,
                   to_string(rule.severity), rule.meaning, rule.effect, rule.remedy);
        gap = "\n";
    }
}

Finding finding_of(const Warning& warning) {
    const detail::RuleInfo* const rule = detail::find_rule(warning.rule);
    assert(rule != nullptr);
    return {static_cast<Severity>(rule->severity),
            warning.rule,
            warning.file,
            warning.message,
            warning.node,
            std::string{rule->effect},
            std::string{rule->remedy}};
}

}  // namespace mdlrt::cli
