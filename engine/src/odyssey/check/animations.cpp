// The rules about binding and about controllers.
#include "odyssey/animation/pairing.hpp"
#include "odyssey/check/report.hpp"
#include "odyssey/model/controllers.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/controllers.hpp>

#include <fmt/format.h>

#include <map>

namespace mdlrt::odyssey::runtime {
namespace {

/// Compilers lay controllers end to end, so the words up to the next one show how wide a row was written.
void check_row_size(Report& report, const Node& keyed, std::size_t index, std::string_view node,
                    const std::string& what) {
    const ControllerKey& key = keyed.controller_keys[index];
    const bool last = index + 1 == keyed.controller_keys.size();
    const std::size_t end = last ? keyed.controller_data.size() : keyed.controller_keys[index + 1].first_time.get();
    if (key.rows == 0 || end <= key.first_value || (end - key.first_value) % key.rows != 0) return;
    const std::size_t written = (end - key.first_value) / key.rows, read = key.words_per_row();
    // A bezier row has a value and two handles, and a quaternion never has handles.
    const bool bezier_bit_wrong = width_of(key) != 4 && (written == 3 * read || read == 3 * written);
    // Spare words after a single row do no harm.
    if (written == read || (key.rows == 1 && written > read)) return;
    report.add(Rule::key_rows, node,
               fmt::format("{} is read as {} words a row but written as {}, so it plays wrong values{}", what, read,
                           written,
                           !bezier_bit_wrong ? ""
                           : key.bezier()    ? "; clear its bezier bit"
                                             : "; set its bezier bit"));
}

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
        }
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
        } else if (namesake == by_name_.end() && driven == nullptr && &owner == &model_) {
            // A supermodel's tracks for nodes that this model lacks are usual.
            inspection_.report.add(Rule::unbound_track, name,
                                   fmt::format("'{}' has keys for it, but no node binds to them", clip));
        }
    }

    Inspection& inspection_;
    const Model& model_;
    std::vector<bool> animated_;  ///< At or below the animation root.
    std::map<std::string, std::size_t> by_name_;
};

}  // namespace

void check_keys(Inspection& inspection, const Node& keyed, const Node& driven, std::string_view clip) {
    constexpr std::size_t steps_per_controller = 4;  // Each may make a message.
    inspection.budget.spend(steps_per_controller * keyed.controller_keys.size());
    const std::string_view node = short_name(inspection.model.image(), driven.name_index);
    const std::string where = clip.empty() ? "" : fmt::format(" in '{}'", clip);
    for (std::size_t index = 0; index < keyed.controller_keys.size(); ++index) {
        const ControllerKey& key = keyed.controller_keys[index];
        const ControllerInfo* const info = find_controller(driven.type, key.id);
        if (info == nullptr) {
            inspection.report.add(
                Rule::foreign_controller, node,
                fmt::format("controller {}{} means nothing to a {} node", key.id.get(), where, to_string(driven.type)));
        } else if (width_of(key) != info->width) {
            inspection.report.add(Rule::key_width, node,
                                  fmt::format("{}{} has values of {} floats (column byte {:#04x}), and needs {}",
                                              info->keyword, where, width_of(key), key.columns, info->width));
        } else {
            check_row_size(inspection.report, keyed, index, node, std::string{info->keyword} + where);
        }
        const EmitterNode* const emitter = as_emitter(driven);
        if (emitter != nullptr && key.id == controller::detonate && emitter->update.get() != "Explosion") {
            inspection.report.add(Rule::detonate_ignored, node,
                                  fmt::format("detonate{} is ignored: the emitter is a '{}', not an Explosion", where,
                                              emitter->update.get()));
        }
    }
}

void check_animations(Inspection& inspection) {
    BindingCheck binding{inspection};
    std::set<std::string> seen;  // An animation hides those of its name further along the chain.
    for (const Model* owner = &inspection.model; owner != nullptr; owner = owner->supermodel()) {
        for (const Ptr32<Animation>& animation : owner->image().header().animations) {
            if (seen.insert(fold_case(animation->geometry.name.get())).second) binding.check(*owner, *animation);
        }
    }
}

}  // namespace mdlrt::odyssey::runtime
