#include "source/animation/sequence_player.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <cassert>
#include <utility>

namespace mdlrt::source::runtime {
namespace {

/// Three corners of a cell, numbered x + 2y, and their weights.
struct Triangle {
    int corners[3];
    float weights[3];
};

/// The diagonal alternates from cell to cell.
Triangle triangle_in(const Cell& cell) noexcept {
    const float a = cell.fraction[0], b = cell.fraction[1];
    if ((cell.index[0] ^ cell.index[1]) % 2 == 0)
        return a > b ? Triangle{{0, 1, 3}, {1 - a, a - b, b}} : Triangle{{3, 2, 0}, {a, b - a, 1 - b}};
    return a + b > 1 ? Triangle{{1, 3, 2}, {1 - b, a + b - 1, 1 - a}} : Triangle{{2, 0, 1}, {b, 1 - a - b, a}};
}

/// Hangs bones on other parents for a part of the animation, as a magazine passes from a gun to a hand.
void reparent(const Skeleton& skeleton, const BoundAnimation& animation, float cycle, LocalPose& pose) noexcept {
    for (const Reparenting& change : animation.reparentings) {
        const bool always = change.ramp.tail - change.ramp.peak >= 1.0F;
        const float at = always ? cycle : change.ramp.unwrap(cycle);
        const float weight = always ? 1.0F : smooth(change.ramp.at(at));
        if (weight <= 0.0F) continue;
        const Transform held = change.transforms.at(at * static_cast<float>(animation.frames - 1) - change.first_frame);
        const Transform before = pose.get(change.bone);
        skeleton.place(pose, change.bone, skeleton.in_model(pose, change.new_parent) * held);
        pose.set(change.bone, blend(before, pose.get(change.bone), weight));
    }
}

/// A blend in model space, and a local layer, read even the bones that have no weight, as parents.
void rest_unweighted(const Skeleton& skeleton, std::span<const float> weights, LocalPose& layer) noexcept {
    for (std::size_t bone = 0; bone < skeleton.size(); ++bone) {
        if (weights[bone] <= 0.0F) layer.set(bone, skeleton.rest().get(bone));
    }
}

/// Blends rotations in model space.
void merge_in_model_space(const Skeleton& skeleton, const LocalPose& layer, float weight,
                          std::span<const float> weights, LocalPose& pose) noexcept {
    struct Rotations {
        glm::quat below, layer, blended;
    };
    Rotations in_model[max_bones];
    for (std::size_t bone = 0; bone < skeleton.size(); ++bone) {
        const int parent = skeleton.parents()[bone];
        const Rotations above = parent == none ? Rotations{no_rotation, no_rotation, no_rotation} : in_model[parent];
        const float w = weight * weights[bone];
        Rotations& own = in_model[bone];
        own.below = above.below * pose.rotation(bone);
        own.layer = above.layer * layer.rotation(bone);

        if (w == 1.0F && parent != none && weight * weights[parent] == 1.0F) {
            pose.set(bone, layer.get(bone));
        } else if (w > 0.0F) {
            pose.set_rotation(bone, unit(glm::conjugate(above.blended) * slerp(own.below, own.layer, w)));
            if (parent != none) pose.set_position(bone, pose.position(bone) * (1 - w) + layer.position(bone) * w);
        }
        own.blended = above.blended * pose.rotation(bone);
    }
}

/// Most sequences are just one animation of the whole skeleton.
bool is_plain(const BoundClip& sequence) noexcept {
    if (!sequence.replaces_all || sequence.animations.size() != 1) return false;
    const BoundAnimation& animation = *sequence.animations.front();
    return sequence.layers.empty() && sequence.locks.empty() &&
           (sequence.flags & (clip_flag::realtime | clip_flag::cycle_pose)) == 0 &&
           (animation.flags & clip_flag::all_zeros) == 0;
}

}  // namespace

MixContext::MixContext(const VirtualModel& merged, const Skeleton& bones) : model(merged), skeleton(bones) {
    parameters.reserve(model.parameters.size());
    for (const ParameterInfo& parameter : model.parameters)
        parameters.push_back(parameter.initial);
}

void MixContext::prepare(const BoundClip& sequence) {
    if (scratch.size() <= sequence.tree_local_depth) scratch.resize(sequence.tree_local_depth + 1, skeleton.rest());
}

void MixContext::set_parameter(std::string_view name, float value) {
    const auto found = std::find_if(model.parameters.begin(), model.parameters.end(),
                                    [&](const ParameterInfo& parameter) { return same_name(parameter.name, name); });
    if (found == model.parameters.end())
        throw Error{ErrorCode::not_found, {}, fmt::format("no pose parameter is called '{}'", name)};
    if (std::isnan(value))
        throw Error{ErrorCode::invalid_argument, {}, fmt::format("the value of '{}' is not a number", name)};
    parameters[found - model.parameters.begin()] = admit(*found, value);
}

SequencePlayer::SequencePlayer(const BoundClip& sequence, MixContext& context)
    : sequence_(&sequence), is_plain_(is_plain(sequence)),
      adds_((sequence.flags & (clip_flag::delta | clip_flag::world | clip_flag::local)) == clip_flag::delta),
      locks_(context.skeleton, context.model.limbs, sequence.locks, FootLocks::Owner::sequence) {
    context.prepare(sequence);
    const auto moving = static_cast<std::size_t>(std::count(sequence.stills.begin(), sequence.stills.end(), nullptr));
    const bool is_a_line = sequence.record->grid_size[0] == 1 || sequence.record->grid_size[1] == 1;
    const std::size_t cursors = std::min(moving, is_a_line ? 2 : most_corners);
    cursors_.reserve(cursors);
    while (cursors_.size() < cursors)
        cursors_.emplace_back(sequence.animations, sequence.record.group->rest, sequence.weights);
    layers_.reserve(sequence.layers.size());
    for (const BoundAutolayer& layer : sequence.layers)
        layers_.emplace_back(*layer.sequence, context).is_layer_ = true;
}

void SequencePlayer::start(MixContext& context, float cycle, LocalPose& pose) noexcept {
    if (is_plain_ && (context.ik == nullptr || sequence_->tree_rules == 0)) {
        pose = sample(context, 0, bounded(cycle, 0.0F, 1.0F), pose);
    } else {
        pose = context.skeleton.rest();
        accumulate(context, cycle, 1.0F, pose);
    }
}

void SequencePlayer::accumulate(MixContext& context, Share share, std::size_t depth, LocalPose& pose) noexcept {
    const BoundClip& sequence = *sequence_;
    share.weight = bounded(share.weight, 0.0F, 1.0F);
    const bool locks = context.ik != nullptr && !sequence.locks.empty();
    if (locks) locks_.record(pose);

    if (!sequence.grid.empty()) {
        const Cell cell = sequence.grid.locate(context.parameters);
        const float cycle = own_cycle(context, cell, share.cycle);
        if (share.weight > 0.0F) accumulate_own(context, cell, cycle, share, depth, pose);
        // Even at no weight, a release or an unlatch rule lets a latch go.
        if (context.ik != nullptr && sequence.tree_rules != 0) context.ik->add({&sequence, cell, cycle, share.weight});
    }
    if (!layers_.empty()) accumulate_layers(context, false, share, depth, pose);
    if (locks) locks_.restore(pose);
}

/// The sequence's own pose, with its local layers.
void SequencePlayer::accumulate_own(MixContext& context, const Cell& cell, float cycle, Share share, std::size_t depth,
                                    LocalPose& pose) noexcept {
    const BoundClip& sequence = *sequence_;
    assert(depth < context.scratch.size());
    const bool in_place = sequence.replaces_all && share.weight == 1.0F;
    LocalPose& room = in_place ? pose : context.scratch[depth];
    const LocalPose* own = blend_cell(context, cell, cycle, room);
    if (own == nullptr) return;
    if (in_place || sequence.flags & (clip_flag::world | clip_flag::local)) {
        room = *std::exchange(own, &room);
        if (!sequence.replaces_all) rest_unweighted(context.skeleton, sequence.weights, room);
        if (sequence.flags & clip_flag::local) accumulate_layers(context, true, {share.cycle, 1.0F}, depth + 1, room);
    }
    if (!in_place) merge_in(context, *own, share.weight, pose);
}

float SequencePlayer::own_cycle(const MixContext& context, const Cell& cell, float given) const noexcept {
    const BoundClip& sequence = *sequence_;
    if (sequence.flags & clip_flag::realtime) return fraction_of(context.clock * sequence.grid.rate(cell));
    if (sequence.flags & clip_flag::cycle_pose) {
        if (sequence.cycle_parameter == none) return 0.0F;
        const ParameterInfo& parameter = context.model.parameters[sequence.cycle_parameter];
        return remap(context.parameters[sequence.cycle_parameter], parameter.start, parameter.end);
    }
    // Whoever plays a sequence decides whether it loops, but a layer decides for itself.
    return is_layer_ && sequence.flags & clip_flag::looping ? fraction_of(given) : bounded(given, 0.0F, 1.0F);
}

void SequencePlayer::merge_in(const MixContext& context, const LocalPose& own, float weight,
                              LocalPose& pose) const noexcept {
    const std::uint32_t flags = sequence_->flags;
    if (flags & clip_flag::world) return merge_in_model_space(context.skeleton, own, weight, sequence_->weights, pose);
    const Merge delta = flags & clip_flag::post ? Merge::delta_after : Merge::delta_before;
    merge(flags & clip_flag::delta ? delta : Merge::replace, own, weight, sequence_->weights,
          context.skeleton.keep_signs(), pose);
}

std::optional<SequencePlayer::Share> SequencePlayer::share_of(const BoundAutolayer& layer, const MixContext& context,
                                                              Share parent) noexcept {
    const Ramp& ramp = layer.ramp;
    if (ramp.start == ramp.end) return parent;
    const bool by_parameter = (layer.flags & (layer_flag::pose | layer_flag::local)) == layer_flag::pose;
    const float x = !by_parameter ? parent.cycle : layer.parameter != none ? context.parameters[layer.parameter] : 0.0F;
    if (!ramp.covers(x)) return std::nullopt;

    const float level = layer.flags & layer_flag::spline ? smooth(ramp.at(x)) : ramp.at(x);
    Share share{by_parameter ? parent.cycle : remap(x, ramp.start, ramp.end), level * parent.weight};
    if (layer.flags & layer_flag::cross_fade && x > ramp.tail)
        share.weight /= std::max(1.0F - parent.weight + share.weight, std::numeric_limits<float>::min());
    else if (layer.flags & layer_flag::no_blend)
        share.weight = level;
    return share;
}

void SequencePlayer::accumulate_layers(MixContext& context, bool local, Share parent, std::size_t depth,
                                       LocalPose& pose) noexcept {
    for (std::size_t index = 0; index < layers_.size(); ++index) {
        const BoundAutolayer& layer = sequence_->layers[index];
        if (((layer.flags & layer_flag::local) != 0) != local) continue;
        if (const std::optional<Share> share = share_of(layer, context, parent))
            layers_[index].accumulate(context, *share, depth, pose);
    }
}

bool SequencePlayer::is_empty(const Cell& cell, int corner) const noexcept {
    return (sequence_->animation_at(cell, corner).flags & clip_flag::all_zeros) != 0;
}

/// The one that already has the animation, or else the one that was used longest ago, and so not in this blend.
KeyCursor& SequencePlayer::cursor_for(const BoundAnimation& animation) noexcept {
    assert(!cursors_.empty());
    std::size_t rank = 0;
    while (rank + 1 < cursors_.size() && cursors_[recent_[rank]].animation() != &animation)
        ++rank;
    for (; rank > 0; --rank)
        std::swap(recent_[rank], recent_[rank - 1]);
    return cursors_[recent_.front()];
}

/// Gives a pose that lasts until the blend is done, which may be `room`.
const LocalPose& SequencePlayer::sample(const MixContext& context, std::size_t place, float cycle,
                                        LocalPose& room) noexcept {
    if (const Still* const still = sequence_->stills[place]) return still->pose;
    const BoundAnimation& animation = *sequence_->animations[place];
    const LocalPose& sampled = cursor_for(animation).sample(animation, cycle, room);
    if (animation.reparentings.empty()) return sampled;
    room = sampled;
    reparent(context.skeleton, animation, cycle, room);
    return room;
}

/// Gives a pose that may be `room`; or null, writing nothing, if the sequence changes no bone here.
const LocalPose* SequencePlayer::blend_cell(MixContext& context, const Cell& cell, float cycle,
                                            LocalPose& room) noexcept {
    LocalPose& other = context.scratch.front();
    const auto place = [&](int corner) { return sequence_->grid.place(cell, corner); };
    const auto start_from = [&](int corner) { return &sample(context, place(corner), cycle, room); };
    const auto mix_in = [&](const LocalPose* so_far, int corner, float t) -> const LocalPose* {
        mix(*so_far, sample(context, place(corner), cycle, other), t, context.skeleton.keep_signs(), room);
        return &room;
    };
    const float a = cell.fraction[0], b = cell.fraction[1];
    const bool across = a >= negligible && a <= 1 - negligible, down = b >= negligible && b <= 1 - negligible;
    const int first = (a > 1 - negligible ? 1 : 0) + (b > 1 - negligible ? 2 : 0);

    if (across && down) {
        const auto [corners, weights] = triangle_in(cell);
        const LocalPose* const apex = start_from(corners[0]);
        if (weights[1] < negligible) return mix_in(apex, corners[2], weights[2] / (weights[0] + weights[2]));
        return mix_in(mix_in(apex, corners[1], weights[1] / (weights[0] + weights[1])), corners[2], weights[2]);
    }
    if (b < negligible && across && (is_empty(cell, 0) || is_empty(cell, 1))) {
        const bool first_is_empty = is_empty(cell, 0);
        other.reset();
        mix(*start_from(first_is_empty ? 1 : 0), other, first_is_empty ? 1 - a : a, {}, room);
        return &room;
    }
    if (across) return mix_in(start_from(first), first + 1, a);
    if (down) return mix_in(start_from(first), first + 2, b);
    const Still* const still = sequence_->stills[place(first)];
    if ((b < negligible && is_empty(cell, first)) || (adds_ && still != nullptr && still->is_identity)) return nullptr;
    return start_from(first);
}

}  // namespace mdlrt::source::runtime
