#include "cli/check/report.hpp"
#include "cli/check/rules.hpp"
#include "common/words.hpp"

namespace mdlrt::cli {
namespace {

bool is_wanted(const CheckArguments& arguments, const Finding& finding) {
    const auto names = [&](const std::string& pattern) { return names_rule(pattern, finding.rule); };
    return (arguments.only.empty() || std::any_of(arguments.only.begin(), arguments.only.end(), names)) &&
           std::none_of(arguments.ignore.begin(), arguments.ignore.end(), names);
}

bool is_of_missing_file(const Finding& finding) {
    return finding.subject == Finding::Subject::missing_file;
}

/// Missing files come last of their severity, since they are often many and seldom the mod's fault.
bool is_shown_before(const Finding& a, const Finding& b) {
    const auto rank = [](const Finding& each) {
        return std::tuple{-static_cast<int>(each.severity), is_of_missing_file(each), std::string_view{each.rule}};
    };
    return rank(a) < rank(b);
}

}  // namespace

int run_check(const CheckArguments& arguments) {
    if (!arguments.explain.empty()) {
        explain_rules(arguments.explain);
        return 0;
    }
    CheckReport report{check_paths(arguments)};
    std::vector<Finding>& findings = report.outcome.findings;
    if (report.outcome.models + report.outcome.other_files + findings.size() == 0) {
        const std::size_t skipped = report.outcome.skipped.size();
        throw Error{ErrorCode::not_found,
                    {},
                    "there is no model to check there, nor any other file that a check reads" +
                        (skipped == 0 ? "" : "; skipped " + samples::counted(skipped, "file"))};
    }

    report.ignored = std::erase_if(findings, [&](const Finding& each) { return !is_wanted(arguments, each); });
    std::stable_sort(findings.begin(), findings.end(), is_shown_before);
    if (arguments.game.games.empty() && std::any_of(findings.begin(), findings.end(), is_of_missing_file))
        report.remarks.emplace_back("No game is mounted, so its stock files cannot be found: give it with --game.");

    (arguments.json ? print_check_json : print_check_text)(report);
    const bool fails = arguments.fail_on && !findings.empty() && findings.front().severity >= *arguments.fail_on;
    return fails ? 1 : 0;
}

}  // namespace mdlrt::cli
