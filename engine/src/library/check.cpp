// The rules that hold for every format: the load itself, its warnings, and missing files.
#include "library/findings.hpp"
#include "library/registry.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

#include <cassert>

namespace mdlrt {
namespace {

std::string searched(const ResourceProvider& files) {
    std::string list;
    for (const std::string& place : files.places())
        list += (list.empty() ? "; searched " : ", ") + place;
    return list;
}

Finding load_failure(Error error, const std::string& file) {
    if (error.file == file) error.file.clear();
    // A place in text is written straight after its file's name, as ":3:14".
    const bool begins_with_line = error.file.empty() && error.line != 0;
    const std::string message = to_string(error);
    return detail::make_finding(detail::Rule::load, begins_with_line ? "line " + message.substr(1) : message);
}

/// Each kind of dependency has a rule that is named after it.
detail::Rule rule_for_missing(const Dependency& needed) {
    const detail::RuleInfo* const found = detail::find_rule("missing-" + needed.kind);
    assert(found != nullptr);
    return found->rule;
}

}  // namespace

Finding detail::make_finding(Rule rule, std::string message, std::string_view node) {
    static_assert(static_cast<Severity>(RuleInfo::note) == Severity::note &&
                  static_cast<Severity>(RuleInfo::warning) == Severity::warning &&
                  static_cast<Severity>(RuleInfo::error) == Severity::error);
    const RuleInfo& known = info(rule);
    return {static_cast<Severity>(known.severity), std::string{known.name}, {}, std::move(message), std::string{node}};
}

void detail::add_finding(const Warning& warning, std::vector<Finding>& findings) {
    const RuleInfo* const known = find_rule(warning.rule);
    assert(known != nullptr);
    if (known->listed_as_dependency) return;
    findings.emplace_back(make_finding(known->rule, warning.message, warning.node)).file = warning.file;
}

std::string_view to_string(Severity severity) noexcept {
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

std::vector<Finding> Library::check(const ModelFiles& files, const CheckOptions& options) const {
    const std::string file{files.mdl().origin()};
    std::vector<Finding> findings;
    LoadOptions listening = registry_->files().options();
    listening.on_warning = [&](Warning warning) {
        warning.file = file;
        detail::add_finding(warning, findings);
    };

    const Result<void> checked = detail::guarded(file, [&]() -> Result<void> {
        const detail::Loaded<std::shared_ptr<Model>> loaded = registry_->load(files, listening);
        if (!loaded) return tl::unexpected{loaded.error().error};
        const Model* const model = loaded->get();
        const std::string places = searched(registry_->files().provider());
        for (const Dependency& needed : model->check(options, findings)) {
            if (!needed.origin.empty()) continue;
            findings.push_back(detail::make_finding(
                rule_for_missing(needed), fmt::format("{} '{}' is missing{}", needed.kind, needed.name, places),
                needed.node));
        }
        return {};
    });
    if (!checked) findings.push_back(load_failure(checked.error(), file));
    for (Finding& finding : findings) {
        if (finding.file.empty()) finding.file = file;
    }
    return findings;
}

}  // namespace mdlrt
