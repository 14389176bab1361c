#include "odyssey/pose/poser.hpp"

#include "base/fixed_step.hpp"

#include <mdlrt/loader/names.hpp>

#include <cassert>
#include <map>

namespace mdlrt::odyssey::runtime {
namespace {

/// Poses that no instance needs between calls. They are the thread's, so that a crowd does not carry a pair each.
struct PoseScratch {
    std::vector<Transform> for_mixing, for_showing;

    static PoseScratch& with_room_for(std::size_t nodes) {
        thread_local PoseScratch scratch;
        if (scratch.for_mixing.size() < nodes) {
            scratch.for_mixing.resize(nodes);
            scratch.for_showing.reserve(nodes);
        }
        return scratch;
    }
};

std::vector<std::size_t> match_names(const NodeTable& variant, const NodeTable& base) {
    std::map<std::string, std::size_t> by_name;
    for (std::size_t node = 0; node < base.infos().size(); ++node)
        by_name.emplace(fold_case(base.infos()[node].name), node);
    std::vector<std::size_t> matches{0};
    for (const NodeInfo& node : variant.infos().subspan(1)) {
        const auto found = by_name.find(fold_case(node.name));
        matches.push_back(found != by_name.end() ? found->second : SIZE_MAX);
    }
    return matches;
}

bool drives_values(const BoundClip& clip) noexcept {
    const auto of_values = [](const auto& entry) { return entry.target.property == Property::values; };
    return !clip.morphs.empty() || std::any_of(clip.others.begin(), clip.others.end(), of_values) ||
           std::any_of(clip.constants.begin(), clip.constants.end(), of_values);
}

}  // namespace

Poser::Poser(const NodeTable& nodes, const Skeleton& skeleton, const NodeTable& base, std::size_t level)
    : skeleton_(&skeleton), level_(level), lasting_{skeleton.rest.nodes}, pose_(skeleton.rest_pose) {
    if (level != 0) base_nodes_ = match_names(nodes, base);
    PoseScratch::with_room_for(pose_.size());
}

void Poser::prepare_for(const BoundClip& clip) {
    if (lasting_.values.empty() && drives_values(clip)) own_values();
}

void Poser::own_values() {
    if (!lasting_.values.empty()) return;
    shown_.values = skeleton_->rest.values;
    lasting_.values = skeleton_->rest.values;
}

float& Poser::lasting_value(std::size_t node, std::size_t slot) {
    own_values();
    assert(skeleton_->first_value[node] + slot < lasting_.values.size());
    return lasting_.values[skeleton_->first_value[node] + slot];
}

// Usually one clip plays alone. Its constants are then written once, and only the nodes that it moves are composed.
void Poser::commit(const Mixer& mixer, std::uint32_t depth) noexcept {
    const Mixer::Frame sole = depth == any_depth ? mixer.sole() : Mixer::Frame{};
    if (sole.animation != nullptr && sole.animation->number == held_clip_) {
        KeyCursor& cursor = sole.animation->cursors[level_];
        cursor.reapply(sole.time, lasting_);
        moved_clip_ = &cursor.clip();
    } else if (mixer.mix_lasting(level_, 0.0, {1.0F, depth, PoseScratch::with_room_for(pose_.size()).for_mixing},
                                 lasting_)) {
        held_clip_ = sole.animation != nullptr ? std::optional{sole.animation->number} : std::nullopt;
        moved_all_ = true;
    }
    // A poser that is not shown may outlast the clip.
    if (level_ != 0 && moved_clip_ != nullptr) moved_all_ = true;
}

void Poser::show(const Mixer& mixer, std::uint32_t depth, const Adjustments& adjustments) noexcept {
    const bool was_adjusted = adjusted_;
    adjusted_ = adjustments.tick_fraction > 0.0F || mixer.has_passing() || adjustments.look.shows() ||
                !adjustments.overrides.empty();
    if (adjusted_)
        show_adjusted(mixer, depth, adjustments);
    else if (moved_all_ || was_adjusted)
        compose(skeleton_->joints, lasting_.nodes, pose_);
    else if (moved_clip_ != nullptr)
        compose(moved_clip_->moving, lasting_.nodes, pose_);
    moved_all_ = false;
    moved_clip_ = nullptr;
}

void Poser::show_adjusted(const Mixer& mixer, std::uint32_t depth, const Adjustments& adjustments) noexcept {
    PoseScratch& scratch = PoseScratch::with_room_for(pose_.size());
    const Mixing mixing{1.0F, depth, scratch.for_mixing};
    shown_.nodes.swap(scratch.for_showing);
    shown_.nodes = lasting_.nodes;
    shown_.values = lasting_.values;

    // Between two ticks of a fade, the next tick is worked out early and the pose goes part of the way to it.
    if (const float fraction = adjustments.tick_fraction; fraction > 0.0F) {
        mixer.mix_lasting(level_, (1.0F - fraction) * detail::FixedStep::tick, mixing, shown_);
        for (std::size_t node = 0; node < pose_.size(); ++node)
            shown_.nodes[node] = mix(lasting_.nodes[node], shown_.nodes[node], fraction);
        for (std::size_t index = 0; index < shown_.values.size(); ++index)
            shown_.values[index] = lasting_.values[index] + (shown_.values[index] - lasting_.values[index]) * fraction;
    }
    mixer.mix_passing(level_, mixing, shown_);
    compose_adjusted(adjustments);
    shown_.nodes.swap(scratch.for_showing);
}

// A look and an override each need the node's parent in model space. Parents come first, so composing pauses at each
// such node, rewrites its local transform, and goes on from it.
void Poser::compose_adjusted(const Adjustments& adjustments) noexcept {
    const std::span<const Joint> joints = skeleton_->joints;  // Node n is joint n - 1.
    const bool any = adjustments.look.shows() || !adjustments.overrides.empty();
    std::size_t composed = 0;
    for (std::size_t node = 0; any && node < pose_.size(); ++node) {
        const bool looks = adjustments.look.shows() && base_node(node) == adjustments.look.node();
        const detail::NodeOverride* const held = adjustments.overrides.find(base_node(node));
        if (!looks && held == nullptr) continue;

        Transform parent;
        if (node != 0) {
            compose(joints.subspan(composed, node - 1 - composed), shown_.nodes, pose_);
            composed = node - 1;
            parent = pose_[joints[composed].parent];
        }
        Transform& local = shown_.nodes[node];
        if (looks) local.orientation = adjustments.look.turned(local, parent, adjustments.world);
        if (held != nullptr) local = held->apply(local, parent, adjustments.world);
    }
    compose(joints.subspan(composed), shown_.nodes, pose_);
}

void Poser::transfer_values(detail::StateStream& stream, LocalPose& pose) {
    const std::vector<float>& rest = skeleton_->rest.values;
    bool changed =
        !pose.values.empty() && std::memcmp(pose.values.data(), rest.data(), rest.size() * sizeof(float)) != 0;
    stream(changed);
    if (changed) {
        own_values();
        stream.array(pose.values);
    } else if (stream.restoring() && !pose.values.empty()) {
        pose.values = rest;
    }
}

// What is shown follows from the lasting pose alone unless it was adjusted, and only then is it stored too.
void Poser::transfer(detail::StateStream& stream) {
    stream.array(lasting_.nodes);
    transfer_values(stream, lasting_);
    stream(adjusted_);
    if (adjusted_) {
        stream.array(pose_);
        transfer_values(stream, shown_);
    }
    if (!stream.restoring()) return;
    if (!adjusted_) compose(skeleton_->joints, lasting_.nodes, pose_);
    held_clip_.reset();
    moved_clip_ = nullptr;
}

}  // namespace mdlrt::odyssey::runtime
