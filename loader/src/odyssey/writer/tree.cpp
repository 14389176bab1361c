#include "odyssey/writer/tree.hpp"

#include "odyssey/writer/exact.hpp"
#include "odyssey/writer/output.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <cassert>

namespace mdlrt::odyssey::writer {
namespace {

constexpr int most_nodes = 32767;

std::int64_t first_number(const Numbering& supermodel) {
    return supermodel.nodes.empty() ? 0 : std::int64_t{supermodel.node_count} + 1;
}

/// If any sibling has a transparency hint: nodes that are not meshes, then hinted meshes by hint, then other meshes.
void sort_by_transparency(std::vector<int>& siblings, const ModelDesc& model) {
    const auto hint = [&](int node) {
        return is_mesh(model.nodes[node].type) ? std::max(model.nodes[node].mesh.transparency_hint, 0) : 0;
    };
    if (std::none_of(siblings.begin(), siblings.end(), hint)) return;
    const auto rank = [&](int node) {
        return std::pair{is_mesh(model.nodes[node].type) && hint(node) == 0, hint(node)};
    };
    std::stable_sort(siblings.begin(), siblings.end(), [&](int a, int b) { return rank(a) < rank(b); });
}

/// The animation's counterpart of a geometry node, added with its ancestors if it is missing.
int mirror(int node, const Tree& geometry, Tree& tree, std::map<int, int>& mirrors) {
    if (node == 0) return tree.size() == 0 ? tree.add(geometry[0].name, Tree::none) : 0;
    if (const auto found = mirrors.find(node); found != mirrors.end()) return found->second;
    const int parent = mirror(geometry[node].parent, geometry, tree, mirrors);
    return mirrors[node] = tree.add(geometry[node].name, parent);
}

/// Returns whether anything is left of the subtree.
bool drop_idle_branches(AnimationTree& animation, int node) {
    std::vector<int>& children = animation.tree[node].children;
    std::erase_if(children, [&](int child) { return !drop_idle_branches(animation, child); });
    const TrackDesc* track = animation.tracks[node];
    return !children.empty() || (track != nullptr && !(track->controllers.empty() && track->frames.positions.empty() &&
                                                       track->frames.uvs.empty()));
}

void prune(AnimationTree& animation, std::string_view root_name) {
    Tree& tree = animation.tree;
    const int top = tree.find(root_name);
    if (top == Tree::none) return;
    for (int node = top; node != 0; node = tree[node].parent) {
        tree[tree[node].parent].children = {node};
        animation.tracks[tree[node].parent] = nullptr;
    }
    drop_idle_branches(animation, 0);
}

std::vector<Numbering::Entry> entries_of(const Tree& geometry, std::string_view Tree::Link::*name) {
    std::vector<Numbering::Entry> entries;
    std::vector<int> place(geometry.size());
    for (const int node : geometry.depth_first()) {
        const Tree::Link& link = geometry[node];
        place[node] = static_cast<int>(entries.size());
        entries.push_back({std::string{link.*name}, node == 0 ? Tree::none : place[link.parent],
                           static_cast<std::int16_t>(link.number)});
    }
    return entries;
}

/// Gives the nodes that were added to a decompiled model numbers that neither it nor its supermodels use. The header's
/// count covers the supermodels' even when they are not at hand.
void number_added_nodes(Tree& tree, const ModelDesc& model, std::int64_t inherited, std::int64_t highest) {
    std::int64_t counted = inherited < most_nodes - tree.size() ? inherited : 0;
    for (const NodeDesc& node : model.nodes) {
        counted += node.number ? 1 : 0;
        highest = std::max<std::int64_t>(highest, node.number.value_or(0));
    }
    std::int64_t fresh = std::max(counted, highest + 1);
    for (int node = 0; node < tree.size(); ++node) {
        if (!model.nodes[node].number && !tree[node].matched) tree[node].number = fresh++;
    }
}

}  // namespace

int Tree::add(std::string_view name, int parent) {
    const int node = size();
    assert(parent == none || (parent >= 0 && parent < node));
    const int depth = parent == none ? 1 : links_[parent].depth + 1;
    if (node == most_nodes) refuse(fmt::format("a tree holds at most {} nodes", most_nodes), ErrorCode::limit_exceeded);
    if (depth > depth_limit_)
        refuse(fmt::format("the tree passes the limit tree_depth ({})", depth_limit_), ErrorCode::limit_exceeded);
    links_.push_back({name, parent, depth, node, {}});
    if (parent != none) links_[parent].children.push_back(node);
    const auto [entry, is_first] = first_by_name_.try_emplace(fold_case(name), node);
    if (!is_first && precedes(node, entry->second)) entry->second = node;
    return node;
}

int Tree::add_under(std::string_view name, std::string_view parent) {
    if (parent.empty()) return add(name, links_.empty() ? none : 0);
    const int found = find(parent);
    if (found == none) refuse(fmt::format("its parent '{}' is not an earlier node", parent));
    return add(name, found);
}

int Tree::find(std::string_view name) const {
    const auto found = first_by_name_.find(fold_case(name));
    return found == first_by_name_.end() ? none : found->second;
}

// Both climb to the children of their common ancestor, and siblings are numbered in order.
bool Tree::precedes(int later, int earlier) const {
    while (links_[later].depth > links_[earlier].depth)
        later = links_[later].parent;
    while (links_[earlier].depth > links_[later].depth)
        earlier = links_[earlier].parent;
    while (links_[later].parent != links_[earlier].parent) {
        later = links_[later].parent;
        earlier = links_[earlier].parent;
    }
    return later < earlier;
}

void Tree::reindex() {
    first_by_name_.clear();
    for (const int node : depth_first())
        first_by_name_.try_emplace(fold_case(links_[node].name), node);
}

std::vector<int> Tree::depth_first() const {
    std::vector<int> order, pending{0};
    while (!pending.empty()) {
        const int node = pending.back();
        pending.pop_back();
        order.push_back(node);
        pending.insert(pending.end(), links_[node].children.rbegin(), links_[node].children.rend());
    }
    return order;
}

Numbering numbering_of(const ModelDesc& model, const Tree& geometry, const Numbering& supermodel) {
    const std::int64_t inherited = exact_of(model).inherited_count.value_or(first_number(supermodel));
    return {entries_of(geometry, &Tree::Link::spelling), static_cast<std::int32_t>(inherited + geometry.size())};
}

Numbering numbering_for_tracks(const Tree& geometry) {
    return {entries_of(geometry, &Tree::Link::name)};
}

NumberMatcher::NumberMatcher(const Numbering& other) : other_(other) {
    for (int i = 0; i < static_cast<int>(other.nodes.size()); ++i) {
        const Numbering::Entry& entry = other.nodes[i];
        child_by_name_.try_emplace({entry.parent, fold_case(entry.name)}, i);
        highest_ = std::max<std::int64_t>(highest_, entry.number);
    }
}

void NumberMatcher::renumber(Tree& tree) const {
    std::int64_t fresh = highest_ + 1;
    if (!other_.nodes.empty()) match(tree, 0, 0, fresh);
}

void NumberMatcher::match(Tree& tree, int node, int partner, std::int64_t& fresh) const {
    tree[node].number = other_.nodes[partner].number;
    tree[node].matched = true;
    for (const int child : tree[node].children) {
        const auto found = child_by_name_.find({partner, fold_case(tree[child].spelling)});
        if (found != child_by_name_.end())
            match(tree, child, found->second, fresh);
        else
            tree[child].number = fresh++;  // The nodes below it keep the numbers that they were counted with.
    }
}

Tree geometry_tree(const ModelDesc& model, const Numbering& supermodel, int depth_limit) {
    if (model.nodes.empty()) refuse("a model needs at least one node");
    Tree tree{depth_limit};
    for (const NodeDesc& node : model.nodes) {
        const int added = within("node", node.name, node.line, [&] { return tree.add_under(node.name, node.parent); });
        tree[added].number += first_number(supermodel);
        tree[added].spelling = exact_of(model).spelled(node.name);
    }
    for (int node = 0; node < tree.size(); ++node) {
        if (!exact_of(model.nodes[node]).keeps_child_order) sort_by_transparency(tree[node].children, model);
    }
    tree.reindex();
    const NumberMatcher matcher{supermodel};
    matcher.renumber(tree);
    if (const auto inherited = exact_of(model).inherited_count)
        number_added_nodes(tree, model, *inherited, matcher.highest());
    for (int node = 0; node < tree.size(); ++node) {
        if (const auto number = model.nodes[node].number) tree[node].number = *number;
    }
    return tree;
}

AnimationTree animation_tree(const AnimationDesc& animation, const Tree& geometry, const NumberMatcher& matcher,
                             int depth_limit) {
    AnimationTree result{Tree{depth_limit}, {}};
    Tree& tree = result.tree;
    std::map<int, int> mirrors;
    for (const TrackDesc& track : animation.tracks) {
        within("node", track.node, track.line, [&] {
            const int namesake = geometry.find(track.node);
            if (!track.parent && namesake == Tree::none) refuse("it has no parent, and no geometry node has its name");
            const int node =
                track.parent ? tree.add_under(track.node, *track.parent) : mirror(namesake, geometry, tree, mirrors);
            if (namesake != Tree::none) mirrors.try_emplace(namesake, node);
            result.tracks.resize(tree.size());
            if (result.tracks[node] != nullptr) refuse("it has two tracks");
            result.tracks[node] = &track;
        });
    }
    mirror(0, geometry, tree, mirrors);
    result.tracks.resize(tree.size());
    if (animation.prune) prune(result, animation.root_name);
    matcher.renumber(tree);
    for (int node = 0; node < tree.size(); ++node) {
        const TrackDesc* track = result.tracks[node];
        if (track != nullptr && track->number) tree[node].number = *track->number;
    }
    return result;
}

void locate(Error& error, std::string_view kind, std::string_view name, int line) {
    constexpr std::size_t longest_shown = 64;
    error.message = fmt::format("{} '{}': {}", kind, name.substr(0, longest_shown), error.message);
    if (error.line != 0 || line == 0) return;
    error.line = line;
    error.column = 1;
}

}  // namespace mdlrt::odyssey::writer
