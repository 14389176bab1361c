#include "odyssey/check/report.hpp"

#include "library/findings.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {

void Report::add(Rule rule, std::string_view node, std::string message) {
    add(rule, detail::make_finding(rule, std::move(message), node));
}

void Report::add_note(Rule rule, std::string_view node, std::string message) {
    Finding finding = detail::make_finding(rule, std::move(message), node);
    finding.severity = Severity::note;
    add(rule, std::move(finding));
}

void Report::add(Rule rule, Finding finding) {
    const auto group =
        std::find_if(groups_.begin(), groups_.end(), [&](const Group& each) { return each.rule == rule; });
    if (group == groups_.end())
        groups_.push_back({rule, std::move(finding), {}});
    else if (finding.severity > group->first.severity)
        *group = {rule, std::move(finding), {}};
    else if (finding.severity == group->first.severity && finding.node != group->first.node)
        group->other_nodes.insert(std::move(finding.node));
}

void Report::append_to(std::vector<Finding>& findings) const {
    constexpr std::size_t most_named = 3;
    for (const Group& group : groups_) {
        std::string& message = findings.emplace_back(group.first).message;
        std::size_t named = 0;
        for (auto node = group.other_nodes.begin(); node != group.other_nodes.end() && named < most_named; ++node)
            message += (named++ == 0 ? "; likewise " : ", ") + *node;
        if (group.other_nodes.size() > named) message += fmt::format(" and {} more", group.other_nodes.size() - named);
    }
}

std::string_view short_name(const Image& image, std::size_t index) {
    constexpr std::size_t longest = 64;
    const char* const text = index < image.header().names.size() ? image.header().names[index].get() : "";
    std::size_t length = 0;
    while (length < longest && text[length] != '\0')
        ++length;
    return {text, length};
}

bool names_walkmesh(std::string_view name) {
    const std::string parts = fold_case(name) + '_';
    return parts.find("_dwk_") != std::string::npos || parts.find("_pwk_") != std::string::npos ||
           parts.ends_with("_wg_");
}

void for_each_track(const Node& root, detail::Budget& budget, const std::function<void(const Node&)>& visit) {
    budget.spend(1 + root.children.size());
    visit(root);
    for (const Ptr32<Node>& child : root.children) {
        if (child) for_each_track(*child, budget, visit);
    }
}

}  // namespace mdlrt::odyssey::runtime
