#include "library/findings.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cassert>

namespace mdlrt {
namespace {

static_assert(static_cast<Severity>(detail::RuleInfo::note) == Severity::note &&
              static_cast<Severity>(detail::RuleInfo::warning) == Severity::warning &&
              static_cast<Severity>(detail::RuleInfo::error) == Severity::error);

constexpr auto rule_descriptions = [] {
    std::array<RuleDescription, std::size(detail::rules)> all;
    for (std::size_t index = 0; index < all.size(); ++index) {
        const detail::RuleInfo& rule = detail::rules[index];
        all[index] = {rule.name, static_cast<Severity>(rule.severity), rule.meaning, rule.effect, rule.remedy};
    }
    return all;
}();

/// As "; searched a, b and 3 more". Empty if there are no places.
std::string list_places(std::string_view verb, std::span<const std::string> places) {
    constexpr std::size_t most_named = 8;
    if (places.empty()) return {};
    const std::string list =
        fmt::format("; {} {}", verb, fmt::join(places.first(std::min(places.size(), most_named)), ", "));
    return places.size() > most_named ? fmt::format("{} and {} more", list, places.size() - most_named) : list;
}

Finding::Subject subject_of(detail::Rule rule) {
    using detail::Rule;
    if (!detail::info(rule).missing_kind.empty()) return Finding::Subject::missing_file;
    const bool damaged = rule == Rule::bad_texture || rule == Rule::bad_material || rule == Rule::bad_supermodel;
    return damaged ? Finding::Subject::damaged_file : Finding::Subject::itself;
}

detail::Rule rule_for_missing(const Dependency& needed) {
    const auto is_of_kind = [&](const detail::RuleInfo& rule) { return rule.missing_kind == needed.kind; };
    const auto* const found = std::find_if(std::begin(detail::rules), std::end(detail::rules), is_of_kind);
    assert(found != std::end(detail::rules));
    return found->rule;
}

}  // namespace

std::string_view to_string(Severity severity) noexcept {
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

std::span<const RuleDescription> all_rules() noexcept {
    return rule_descriptions;
}

Finding detail::make_finding(Rule rule, std::string message, std::string_view node) {
    const RuleInfo& known = info(rule);
    return {.severity = static_cast<Severity>(known.severity),
            .rule = std::string{known.name},
            .message = std::move(message),
            .node = std::string{node},
            .effect = std::string{known.effect},
            .remedy = std::string{known.remedy},
            .subject = subject_of(rule)};
}

Finding detail::make_finding(const Warning& warning) {
    const RuleInfo* const known = find_rule(warning.rule);
    assert(known != nullptr);
    Finding finding = make_finding(known->rule, warning.message, warning.node);
    finding.file = warning.file;
    return finding;
}

void detail::add_finding(const Warning& warning, std::vector<Finding>& findings) {
    Finding finding = make_finding(warning);
    if (finding.subject != Finding::Subject::missing_file) findings.push_back(std::move(finding));
}

Finding detail::refusal_finding(Rule rule, Error error, std::string_view file) {
    if (error.file == file) error.file.clear();
    const bool lacks_companion = error.code == ErrorCode::not_found && fold_case(error.file).ends_with(".mdx");
    // A place in text is written straight after its file's name, as ":3:14".
    const bool begins_with_line = error.file.empty() && error.line != 0;
    const std::string message = to_string(error);
    Finding finding = make_finding(rule, begins_with_line ? "line " + message.substr(1) : message);
    finding.subject = Finding::Subject::itself;
    if (lacks_companion)
        finding.remedy = "Ship the `.mdx` that was compiled with this `.mdl`, beside it and under the same name";
    return finding;
}

void detail::report_dependencies(std::span<const Dependency> dependencies, const ResourceProvider& provider,
                                 const CheckOptions& options, std::vector<Finding>& findings) {
    std::optional<std::string> places;
    for (const Dependency& needed : dependencies) {
        if (options.on_dependency) options.on_dependency(needed);
        if (!needed.origin.empty()) continue;
        if (!places) places = list_places("searched", provider.places());
        std::string noun = needed.kind;
        std::replace(noun.begin(), noun.end(), '-', ' ');
        std::string message =
            fmt::format("{} '{}' is missing{}{}", noun, needed.name, list_places("tried", needed.tried), *places);
        findings.push_back(make_finding(rule_for_missing(needed), std::move(message), needed.node));
        // Models in different folders often have materials of one name.
        findings.back().missing = needed.tried.empty() ? needed.name : needed.tried.front();
    }
}

void detail::name_file(std::vector<Finding>& findings, std::string_view file) {
    for (Finding& finding : findings) {
        if (finding.file.empty()) finding.file = file;
    }
}

}  // namespace mdlrt
