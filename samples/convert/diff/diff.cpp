#include "convert/diff/findings.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::diff {
namespace {

std::string value_text(const glm::vec4& value, int width) {
    std::string text;
    for (int index = 0; index < width; ++index)
        text += fmt::format("{}{}", index == 0 ? "" : " ", value[index]);
    return text;
}

/// Two long texts are shown from shortly before they part.
std::string text_pair(std::string_view a, std::string_view b) {
    constexpr std::size_t longest = 60, lead = 20;
    const auto parting =
        static_cast<std::size_t>(std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
    const std::size_t start = std::max(a.size(), b.size()) > longest && parting > lead ? parting - lead : 0;
    const auto shown = [&](std::string_view text) {
        if (text.empty()) return std::string{"none"};
        return fmt::format("{}{}{}", start > 0 ? "..." : "", text.substr(start, longest),
                           text.size() > start + longest ? "..." : "");
    };
    return fmt::format("{} in A, {} in B", shown(a), shown(b));
}

/// The detail and the amount, if they differ.
std::optional<std::pair<std::string, double>> contrast(const Fact& a, const Fact& b, const Findings& findings) {
    if (!same_name(a.text, b.text)) return {{text_pair(a.text, b.text), 0.0}};
    const std::vector<glm::vec4>&from = a.values.list, &to = b.values.list;
    if (from.size() != to.size())
        return {{fmt::format("{} count {} in A, {} in B", a.element, from.size(), to.size()), 0.0}};

    const Measure measure = a.values.measure;
    std::size_t worst = 0;
    double most = 0.0;
    for (std::size_t index = 0; index < from.size(); ++index) {
        if (const double apart = gap(measure, from[index], to[index]); apart > most) most = apart, worst = index;
    }
    if (most <= findings.tolerance(measure)) return std::nullopt;
    std::string detail = from.size() > 1 ? fmt::format("{} {}: ", a.element, worst) : "";
    detail += measure == Measure::rotation ? "turned by " + gap_text(measure, most)
                                           : fmt::format("{} in A, {} in B", value_text(from[worst], a.values.width),
                                                         value_text(to[worst], b.values.width));
    return {{detail, most}};
}

void compare_facts(const Part& a, const Part& b, bool same_shape, Findings& findings) {
    // Of two facts with one name the later counts, as it does of two controllers with one id.
    std::map<std::pair<std::string_view, std::string>, std::array<const Fact*, 2>> pairs;
    for (const Fact& fact : a.facts)
        pairs[{fact.name, fold_case(fact.key)}][0] = &fact;
    for (const Fact& fact : b.facts)
        pairs[{fact.name, fold_case(fact.key)}][1] = &fact;

    std::map<std::string_view, Place> worst;  // One place for each name, whatever its keys.
    for (const Fact& fact : a.facts) {
        const auto [own, other] = pairs[{fact.name, fold_case(fact.key)}];
        if (own != &fact || (fact.derived && !same_shape)) continue;
        if (other == nullptr) {
            if (!fact.needs_both) findings.add(fact.topic, Change::removed, fact.name, a);
        } else if (const auto found = contrast(fact, *other, findings)) {
            const auto [entry, is_new] = worst.try_emplace(fact.name);
            if (!is_new && found->second <= entry->second.amount) continue;
            entry->second.detail = (fact.key.empty() ? "" : fact.key + ", ") + found->first;
            entry->second.amount = found->second;
        }
    }
    for (const Fact& fact : a.facts) {
        if (auto entry = worst.extract(fact.name))
            findings.add(fact.topic, Change::changed, fact.name, a, entry.mapped().detail, entry.mapped().amount);
    }
    for (const Fact& fact : b.facts) {
        const auto [other, own] = pairs[{fact.name, fold_case(fact.key)}];
        if (own == &fact && other == nullptr && !fact.needs_both) findings.add(fact.topic, Change::added, fact.name, b);
    }
}

void list_unpaired(const Description& own, const Description& other, Change change, const LoadOptions& options,
                   Findings& findings) {
    for (const Part& part : own.parts()) {
        const auto is_paired = [&](const std::string& key) { return other.find(key) != nullptr; };
        if (is_paired(part.key) || !std::all_of(part.within.begin(), part.within.end(), is_paired)) continue;
        if (part.needs_both) {
            detail::warn(options.on_warning, detail::Rule::missing_companion, {},
                         fmt::format("only {} has a {} beside it, so that is not compared",
                                     change == Change::removed ? "A" : "B", part.name));
        } else {
            findings.add(part.topic, change, {}, part);
        }
    }
}

}  // namespace

std::vector<Difference> compare(const Model& a, const Model& b, const Tolerances& tolerances,
                                const LoadOptions& options) {
    if (a.format() != b.format()) {
        throw Error{ErrorCode::mismatch, std::string{b.name()},
                    fmt::format("its format is {}, and that of {} is {}", to_string(b.format()), a.name(),
                                to_string(a.format()))};
    }
    const auto describe = a.format() == Format::odyssey ? describe_odyssey : describe_source;
    Description first{a.name()}, second{b.name()};
    describe(a, first);
    describe(b, second);

    Findings findings{tolerances};
    list_unpaired(first, second, Change::removed, options, findings);
    list_unpaired(second, first, Change::added, options, findings);
    for (const Part& part : first.parts()) {
        if (const Part* const other = second.find(part.key))
            compare_facts(part, *other, compare_triangles(part, *other, findings), findings);
    }
    compare_motion(a, b, findings);
    return std::move(findings).sorted();
}

}  // namespace mdlrt::diff
