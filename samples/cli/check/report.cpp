#include "cli/check/report.hpp"

#include "cli/json.hpp"
#include "common/words.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace mdlrt::cli {
namespace {

using samples::counted;

/// One finding, or all those that are about the same missing or damaged file.
struct Entry {
    const Finding* first;
    std::vector<std::string_view> files;
};

/// The entries of one rule at one severity.
struct Section {
    std::vector<Entry> entries;

    const Finding& first() const { return *entries.front().first; }
};

std::vector<Section> sections_of(std::span<const Finding> findings, bool group_needed_files) {
    std::vector<Section> sections;
    std::map<std::string, std::size_t> by_needed_file;
    for (const Finding& finding : findings) {
        if (sections.empty() || finding.rule != sections.back().first().rule ||
            finding.severity != sections.back().first().severity) {
            sections.emplace_back();
            by_needed_file.clear();
        }
        std::vector<Entry>& entries = sections.back().entries;
        std::size_t index = entries.size();
        if (group_needed_files && finding.subject != Finding::Subject::itself) {
            // The message of a damaged file gives its place and its fault, and is the same for all that need it.
            const std::string key = finding.missing.empty() ? finding.message : fold_case(finding.missing);
            index = by_needed_file.try_emplace(key, index).first->second;
        }
        if (index == entries.size()) entries.push_back({&finding, {}});
        std::vector<std::string_view>& files = entries[index].files;
        if (files.empty() || files.back() != finding.file) files.emplace_back(finding.file);
    }
    return sections;
}

std::size_t count_entries(std::span<const Section> sections, Severity severity) {
    std::size_t count = 0;
    for (const Section& section : sections)
        count += section.first().severity == severity ? section.entries.size() : 0;
    return count;
}

void print_entry(const Entry& entry, const CheckOutcome& outcome) {
    const Finding& finding = *entry.first;
    std::string needed_by;
    if (entry.files.size() > 1) {
        const auto is_model = [&](std::string_view file) { return outcome.model_files.contains(std::string{file}); };
        const bool all_models = std::all_of(entry.files.begin(), entry.files.end(), is_model);
        needed_by = "; needed by " + counted(entry.files.size(), all_models ? "model" : "file");
    }
    const std::string node = finding.node.empty() ? "" : finding.node + ": ";
    fmt::print("{}\n", printable(fmt::format("{}: {}: {}{}{} [{}]", to_string(finding.severity), finding.file, node,
                                             finding.message, needed_by, finding.rule)));
}

/// A few findings have a remedy of their own, and are printed apart from the rest of their rule's.
void print_section(const Section& section, const CheckOutcome& outcome) {
    std::map<std::string_view, std::vector<const Entry*>> by_remedy;
    for (const Entry& entry : section.entries)
        by_remedy[entry.first->remedy].push_back(&entry);
    for (const auto& [remedy, entries] : by_remedy) {
        for (const Entry* const entry : entries)
            print_entry(*entry, outcome);
        fmt::print("    effect: {}.\n    remedy: {}.\n", entries.front()->first->effect, remedy);
    }
}

void print_skipped(std::span<const samples::Skipped> skipped) {
    constexpr std::size_t most_named = 3;
    std::map<std::string_view, std::vector<std::string_view>> by_reason;
    for (const samples::Skipped& each : skipped)
        by_reason[each.reason].emplace_back(each.file);
    for (const auto& [reason, files] : by_reason) {
        const auto named = std::span{files}.first(std::min(files.size(), most_named));
        const std::string rest =
            files.size() > most_named ? fmt::format(" and {} more", files.size() - most_named) : "";
        fmt::print(stderr, "{}\n",
                   printable(fmt::format("skipped {} ({}): {}{}", files.size(), reason, fmt::join(named, ", "), rest)));
    }
}

Json describe_finding(const Finding& finding) {
    return {{"severity", to_string(finding.severity)},
            {"rule", finding.rule},
            {"file", finding.file},
            {"node", finding.node},
            {"message", finding.message},
            {"effect", finding.effect},
            {"remedy", finding.remedy},
            {"missing", finding.missing}};
}

}  // namespace

void print_check_text(const CheckReport& report) {
    const CheckOutcome& outcome = report.outcome;
    const std::vector<Section> sections = sections_of(outcome.findings, true);
    for (const Section& section : sections)
        print_section(section, outcome);
    std::fflush(stdout);  // `main` looks for a failure.

    if (!sections.empty()) std::fputs("\n", stderr);
    for (const Section& section : sections) {
        fmt::print(stderr, "{:>6}  {} ({})\n", section.entries.size(), section.first().rule,
                   to_string(section.first().severity));
    }
    if (report.ignored != 0) fmt::print(stderr, "left out {}, as asked\n", counted(report.ignored, "finding"));
    print_skipped(outcome.skipped);
    for (const std::string& remark : report.remarks)
        fmt::print(stderr, "{}\n", remark);
    fmt::print(stderr, "models: {}, errors: {}, warnings: {}, notes: {}, other files: {}\n", outcome.models,
               count_entries(sections, Severity::error), count_entries(sections, Severity::warning),
               count_entries(sections, Severity::note), outcome.other_files);
}

void print_check_json(const CheckReport& report) {
    const CheckOutcome& outcome = report.outcome;
    Json findings = Json::array(), rules = Json::array(), missing = Json::array(), skipped = Json::array();
    for (const Finding& finding : outcome.findings)
        findings.push_back(describe_finding(finding));
    const std::vector<Section> sections = sections_of(outcome.findings, false);
    for (const Section& section : sections) {
        rules.push_back({{"rule", section.first().rule},
                         {"severity", to_string(section.first().severity)},
                         {"count", section.entries.size()}});
    }
    for (const Section& section : sections_of(outcome.findings, true)) {
        for (const auto& [first, files] : section.entries) {
            if (!first->missing.empty())
                missing.push_back({{"name", first->missing}, {"rule", first->rule}, {"by", files}});
        }
    }
    for (const samples::Skipped& each : outcome.skipped)
        skipped.push_back({{"file", each.file}, {"reason", each.reason}});
    print_json({{"models", outcome.models},
                {"errors", count_entries(sections, Severity::error)},
                {"warnings", count_entries(sections, Severity::warning)},
                {"notes", count_entries(sections, Severity::note)},
                {"findings", std::move(findings)},
                {"other_files", outcome.other_files},
                {"ignored", report.ignored},
                {"rules", std::move(rules)},
                {"missing", std::move(missing)},
                {"skipped", std::move(skipped)},
                {"remarks", report.remarks}});
}

}  // namespace mdlrt::cli
