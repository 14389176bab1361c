// The shape and numbering of a geometry or animation tree. Nodes are known by the order in which they were added.
#pragma once

#include <mdlrt/loader/odyssey/writer.hpp>

#include <map>

namespace mdlrt::odyssey::writer {

class Tree {
public:
    static constexpr int none = -1;

    struct Link {
        std::string_view name;  ///< Borrowed from the description.
        int parent = none;
        int depth = 1;
        std::int64_t number = 0;
        std::vector<int> children;
        std::string_view spelling = name;  ///< What the file will call it, and other models know it by.
        bool matched = false;              ///< It has a namesake's number.
    };

    explicit Tree(int depth_limit) : depth_limit_(depth_limit) {}

    int add(std::string_view name, int parent);
    /// Adds a child of the node called `parent`, or of the root if that is empty. The first node is the root.
    int add_under(std::string_view name, std::string_view parent);
    /// The first node of that name, depth first, or `none`.
    [[nodiscard]] int find(std::string_view name) const;
    /// To be called once children have been reordered, for `find` to follow the new order.
    void reindex();
    [[nodiscard]] std::vector<int> depth_first() const;

    [[nodiscard]] int size() const { return static_cast<int>(links_.size()); }
    Link& operator[](int node) { return links_[node]; }
    const Link& operator[](int node) const { return links_[node]; }

private:
    [[nodiscard]] bool precedes(int later, int earlier) const;

    std::vector<Link> links_;
    std::map<std::string, int> first_by_name_;
    int depth_limit_;
};

/// Gives nodes the numbers of their namesakes in another tree, under matching parents. Borrows that tree.
class NumberMatcher {
public:
    explicit NumberMatcher(const Numbering& other);
    void renumber(Tree& tree) const;
    [[nodiscard]] std::int64_t highest() const { return highest_; }

private:
    void match(Tree& tree, int node, int partner, std::int64_t& fresh) const;

    const Numbering& other_;
    std::map<std::pair<int, std::string>, int> child_by_name_;
    std::int64_t highest_ = 0;
};

/// The geometry tree, with its siblings sorted and its nodes numbered. Node `i` is `model.nodes[i]`.
Tree geometry_tree(const ModelDesc& model, const Numbering& supermodel, int depth_limit);

/// For other models to match.
Numbering numbering_of(const ModelDesc& model, const Tree& geometry, const Numbering& supermodel);
/// For the model's own tracks to match. They know its nodes by the description's names, not by their spellings.
Numbering numbering_for_tracks(const Tree& geometry);

struct AnimationTree {
    Tree tree;
    std::vector<const TrackDesc*> tracks;  ///< For each node; null where it has no controllers to write.
};

AnimationTree animation_tree(const AnimationDesc& animation, const Tree& geometry, const NumberMatcher& matcher,
                             int depth_limit);

/// Adds to an error where it arose, unless an inner part has said so.
void locate(Error& error, std::string_view kind, std::string_view name, int line);

template <class Work>
auto within(std::string_view kind, std::string_view name, int line, Work&& work) {
    try {
        return work();
    } catch (Error& error) {
        locate(error, kind, name, line);
        throw;
    }
}

}  // namespace mdlrt::odyssey::writer
