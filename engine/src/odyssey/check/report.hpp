// What the rules share: a report that groups what they find, and one budget for their work.
#pragma once

#include "odyssey/check/check.hpp"

#include <mdlrt/internal/budget.hpp>
#include <mdlrt/internal/rules.hpp>

#include <set>

namespace mdlrt::odyssey::runtime {

using detail::Rule;

class Report {
public:
    /// A rule's first finding is told in full; of the later ones, only the nodes are named.
    void add(Rule rule, std::string_view node, std::string message);
    /// The same, where the rule's usual harm cannot follow. A later finding that is no note takes its place.
    void add_note(Rule rule, std::string_view node, std::string message);
    void append_to(std::vector<Finding>& findings) const;

private:
    struct Group {
        Rule rule;
        Finding first;
        std::set<std::string, std::less<>> other_nodes;
    };
    void add(Rule rule, Finding finding);

    std::vector<Group> groups_;
};

struct Inspection {
    const Model& model;
    const NodeTable& nodes;
    const CheckOptions& options;
    Report report;
    detail::Budget budget;
};

/// An entry of the name table, cut short: many entries can share one long string.
std::string_view short_name(const Image& image, std::size_t index);

/// Whether the name is that of a door's or placeable's walkmesh, or of a part of one. Compilers leave those nodes out
/// of the model, and keep their names and tracks.
bool names_walkmesh(std::string_view name);

/// Visits the nodes of an animation's tree.
void for_each_track(const Node& root, detail::Budget& budget, const std::function<void(const Node&)>& visit);

void check_animations(Inspection& inspection);
void check_nodes(Inspection& inspection);
void check_vertices(Inspection& inspection);
/// `keyed` has the controllers, and `driven` is the geometry node that they act on. `clip` is empty in the geometry.
void check_keys(Inspection& inspection, const Node& keyed, const Node& driven, std::string_view clip);

}  // namespace mdlrt::odyssey::runtime
