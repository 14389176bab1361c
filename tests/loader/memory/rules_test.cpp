#include <mdlrt/internal/rules.hpp>

#include "support/catch.hpp"

#include <filesystem>
#include <fstream>

using namespace mdlrt;

namespace {

/// The rows of the manual's tables of rules, each cut to its first three columns.
std::vector<std::string> rules_in_the_manual() {
    std::ifstream page{std::filesystem::path{__FILE__}.parent_path() / "../../../docs/check.md"};
    REQUIRE(page.is_open());
    std::vector<std::string> rows;
    bool in_table_of_rules = false;
    for (std::string line; std::getline(page, line);) {
        in_table_of_rules = line.starts_with("| Rule |") || (in_table_of_rules && line.starts_with('|'));
        if (!in_table_of_rules || !line.starts_with("| `")) continue;
        std::size_t end = 0;
        for (int column = 0; column < 3; ++column)
            end = line.find('|', end + 1);
        rows.push_back(line.substr(0, end + 1));
    }
    return rows;
}

}  // namespace

TEST_CASE("The manual lists each rule as the table has it") {
    constexpr const char* severities[]{"note", "warning", "error"};
    const std::vector<std::string> listed = rules_in_the_manual();
    for (std::size_t index = 0; index < std::min(listed.size(), std::size(detail::rules)); ++index) {
        const detail::RuleInfo& rule = detail::rules[index];
        REQUIRE(listed[index] == "| `" + std::string{rule.name} + "` | " + severities[rule.severity] + " | " +
                                     std::string{rule.meaning} + " |");
    }
    CHECK(listed.size() == std::size(detail::rules));
}

TEST_CASE("A rule is found by its exact name alone") {
    for (const detail::RuleInfo& rule : detail::rules)
        CHECK(detail::find_rule(rule.name) == &detail::info(rule.rule));
    for (const char* name : {"", "missing-", "game-crash-2", "Load"})
        CHECK(detail::find_rule(name) == nullptr);
}
