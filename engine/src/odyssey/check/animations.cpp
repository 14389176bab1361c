// The rules about which tracks bind to which nodes.
#include "odyssey/animation/pairing.hpp"
#include "odyssey/check/report.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <map>

namespace mdlrt::odyssey::runtime {
namespace {

bool all_numbered_zero(const std::vector<const Node*>& tracks) {
    return tracks.size() > 1 &&
           std::all_of(tracks.begin(), tracks.end(), [](const Node* track) { return track->number == 0; });
}

/// Pairs each animation with the model as the game would, and then looks for tracks whose names say that their author
/// meant them for some other node.
class BindingCheck {
public:
    explicit BindingCheck(Inspection& inspection) : inspection_(inspection), model_(inspection.model) {
        const Node* const animation_root = model_.image().header().animation_root.get();
        for (std::size_t index = 0; index < model_.nodes().size(); ++index) {
            const Node& node = model_.node(index);
            const int parent = model_.nodes()[index].parent;
            animated_.push_back(&node == animation_root ||
                                (parent < 0 ? animation_root == nullptr : animated_[parent]));
            by_name_.try_emplace(fold_case(short_name(model_.image(), node.name_index)), index);
        }
    }

    void check(const Model& owner, const Animation& animation) {
        detail::Budget& budget = inspection_.budget;
        std::vector<const Node*> tracks;
        for_each_track(*animation.geometry.root, budget, [&](const Node& track) { tracks.push_back(&track); });
        const std::string_view clip = animation.geometry.name.get();
        const bool own = &owner == &model_;
        if (all_numbered_zero(tracks)) {
            // The cause is told once, for the model that holds the animation, and not for each track that it breaks.
            if (own)
                inspection_.report.add(Rule::numbers_all_zero, clip,
                                       "every node of this animation is numbered 0, so none binds and the model stays "
                                       "in its rest pose (a T-pose)");
            return;
        }

        budget.spend(model_.nodes().size());
        const std::vector<Partner> partners = pair_trees(inspection_.nodes, animation, budget);
        std::map<const Node*, std::size_t> driven;
        for (std::size_t index = 0; index < partners.size(); ++index) {
            if (partners[index].node == nullptr) continue;
            // Siblings that share a number all follow one track. Its namesake among them is the one that counts.
            const auto [entry, is_first] = driven.try_emplace(partners[index].node, index);
            if (!is_first && named_alike(owner, *entry->first, model_.node(index))) entry->second = index;
            if (own) check_keys(inspection_, *partners[index].node, model_.node(index), clip);
        }
        for (const Node* track : tracks) {
            if (track->controller_keys.empty()) continue;
            const auto found = driven.find(track);
            check_track(owner, clip, *track, found == driven.end() ? nullptr : &model_.node(found->second));
            if (!own) inherited_[fold_case(short_name(owner.image(), track->name_index))] |= found != driven.end();
        }
    }

    /// Which of the inherited tracks bind, in any clip.
    std::string describe_inherited() const {
        constexpr std::size_t most_named = 12;
        std::size_t unbound = 0;
        std::string names;
        for (const auto& [name, binds] : inherited_) {
            if (!binds && unbound++ < most_named) names += (names.empty() ? "; unbound: " : ", ") + name;
        }
        if (unbound > most_named) names += fmt::format(" and {} more", unbound - most_named);
        return fmt::format("inherited tracks that bind: {} of {}{}", inherited_.size() - unbound, inherited_.size(),
                           names);
    }

private:
    bool named_alike(const Model& owner, const Node& track, const Node& node) const {
        return same_name(short_name(owner.image(), track.name_index), short_name(model_.image(), node.name_index));
    }

    void check_track(const Model& owner, std::string_view clip, const Node& track, const Node* driven) {
        const std::string_view name = short_name(owner.image(), track.name_index);
        if (driven != nullptr && named_alike(owner, track, *driven)) return;
        const auto namesake = by_name_.find(fold_case(name));
        if (namesake != by_name_.end() && animated_[namesake->second]) {
            const std::int16_t number = model_.node(namesake->second).number;
            const std::string cause =
                number == track.number && number != -1
                    ? "the nodes above them differ"
                    : fmt::format("it is numbered {} and the node {}", track.number.get(), number);
            inspection_.report.add(Rule::binds_by_name_only, name,
                                   fmt::format("'{}' of {} has a track of this name, but the game binds by number down "
                                               "both trees, and {}",
                                               clip, owner.name(), cause));
        } else if (namesake == by_name_.end() && driven == nullptr && &owner == &model_ && !names_walkmesh(name)) {
            // A supermodel's tracks for nodes that this model lacks are usual.
            inspection_.report.add(Rule::unbound_track, name,
                                   fmt::format("'{}' has keys for it, but no node binds to them", clip));
        }
    }

    Inspection& inspection_;
    const Model& model_;
    std::vector<bool> animated_;  ///< At or below the animation root.
    std::map<std::string, std::size_t> by_name_;
    std::map<std::string, bool> inherited_;  ///< For each name of a supermodel's track, whether it binds.
};

}  // namespace

void check_animations(Inspection& inspection) {
    BindingCheck binding{inspection};
    std::set<std::string> seen;  // An animation hides those of its name further along the chain.
    for (const Model* owner = &inspection.model; owner != nullptr; owner = owner->supermodel()) {
        for (const Ptr32<Animation>& animation : owner->image().header().animations) {
            if (seen.insert(fold_case(animation->geometry.name.get())).second) binding.check(*owner, *animation);
        }
    }
    if (!inspection.options.supermodel.empty() && inspection.model.supermodel() != nullptr) {
        inspection.report.add(
            Rule::tried_supermodel, {},
            fmt::format("with supermodel '{}', {}", inspection.options.supermodel, binding.describe_inherited()));
    }
}

}  // namespace mdlrt::odyssey::runtime
