#include "source/animation/binder.hpp"

#include "library/file_cache.hpp"
#include "source/animation/key_cursor.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>

#include <fmt/format.h>

namespace mdlrt::source::runtime {
namespace {

constexpr std::size_t most_locks = 64;
constexpr std::size_t most_cells = 1024;
/// An animation is checked once, but each layer that plays it can walk all of it in a frame.
constexpr std::uint64_t most_tree_work = 1 << 24;
constexpr float heaviest_bone = 1e3F;

/// Real lists have weights above 1, which exaggerate. A bone that the sequence's file lacks has none.
BoneValues weights_of(const Merged<Sequence>& sequence, std::size_t model_bones) {
    BoneValues weights(padded(model_bones), 1.0F);
    std::fill_n(weights.begin(), model_bones, 0.0F);
    const auto stored = sequence.group->file->header().weights(*sequence.record);
    const std::vector<int>& bones = sequence.group->bones;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (bones[bone] != none)
            weights[bones[bone]] = stored.empty() ? 1.0F : bounded(stored[bone], 0.0F, heaviest_bone);
    }
    return weights;
}

bool is_identity(const LocalPose& pose, std::size_t bones) noexcept {
    for (std::size_t bone = 0; bone < bones; ++bone) {
        if (pose.position(bone) != glm::vec3{0.0F} || pose.rotation(bone) != no_rotation) return false;
    }
    return true;
}

/// Whether trying again might succeed.
bool may_pass(const Error& error) noexcept {
    return error.code == ErrorCode::not_found || error.code == ErrorCode::io || error.code == ErrorCode::out_of_memory;
}

}  // namespace

std::vector<Marker> markers_of(const Sequence& sequence) {
    std::vector<Marker> markers;
    // The compiler gives NaN to the events of a single frame.
    for (const Event& event : sequence.events())
        markers.push_back({bounded(event.cycle, 0.0F, 1.0F), &event});
    std::sort(markers.begin(), markers.end(), [](const Marker& a, const Marker& b) {
        return std::tie(a.cycle, a.record) < std::tie(b.cycle, b.record);
    });
    return markers;
}

const BoundClip& Binder::bind(std::size_t clip) {
    const std::lock_guard lock{mutex_};
    std::vector<std::size_t> path;
    return bind(clip, path);
}

void Binder::refuse(ErrorCode code, std::size_t clip, std::string_view why) const {
    const Merged<Sequence>& sequence = model_.sequences[clip];
    const StudioFile& file = *sequence.group->file;
    throw Error{code, file.origin(), fmt::format("'{}' {}", sequence->name(), why), "sequence",
                file.image().file_offset(sequence.record)};
}

const BoundClip& Binder::bind(std::size_t clip, std::vector<std::size_t>& path) {
    if (const auto found = sequences_.find(clip); found != sequences_.end()) return found->second;
    if (std::find(path.begin(), path.end(), clip) != path.end())
        refuse(ErrorCode::cycle, clip, "is among its own autolayers");

    const Merged<Sequence>& record = model_.sequences[clip];
    BoundClip sequence{clip, record, record->flags, BlendGrid{model_, record}};
    bind_grid(sequence);
    sequence.weights = weights_of(record, model_.file().header().bones.size());
    sequence.replaces_all =
        (sequence.flags & (clip_flag::delta | clip_flag::world)) == 0 &&
        std::count(sequence.weights.begin(), sequence.weights.end(), 1.0F) == std::ssize(sequence.weights);
    sequence.cycle_parameter = Group::lookup(record.group->parameters, record->cycle_parameter);

    if (record->ik_locks.size() > most_locks)
        refuse(ErrorCode::limit_exceeded, clip, fmt::format("is past the limit of {} IK locks", most_locks));
    for (const IkLock& stored : record->ik_locks()) {
        if (const std::optional<FootLock> lock = model_.resolve(stored)) sequence.locks.push_back(*lock);
    }
    bind_layers(sequence, path);
    sequence.is_timeless = sequence.layers.empty() && sequence.tree_rules == 0 &&
                           std::count(sequence.stills.begin(), sequence.stills.end(), nullptr) == 0;
    sequence.markers = markers_of(*record.record);
    return sequences_.emplace(clip, std::move(sequence)).first->second;
}

void Binder::bind_grid(BoundClip& sequence) {
    if (sequence.grid.size() > most_cells) {
        refuse(ErrorCode::limit_exceeded, sequence.clip,
               fmt::format("is past the limit of {} blended animations", most_cells));
    }
    for (std::size_t place = 0; place < sequence.grid.size(); ++place) {
        const BoundAnimation& bound = animation(sequence.grid.animation(place));
        sequence.animations.push_back(&bound);
        sequence.stills.push_back(bound.is_still() ? &still(bound, *sequence.record.group) : nullptr);
        sequence.has_self_rules |= std::any_of(bound.rules.begin(), bound.rules.end(),
                                               [](const BoundRule& rule) { return rule.type == IkRuleType::self; });
        sequence.tree_rules = std::max(sequence.tree_rules, bound.rules.size());
        sequence.tree_work = std::max(sequence.tree_work, bound.work);
    }
}

/// Null if the layer's .ani is missing.
const BoundClip* Binder::bind_layer(std::size_t clip, std::vector<std::size_t>& path) {
    try {
        return &bind(clip, path);
    } catch (const Error& error) {
        if (error.code != ErrorCode::not_found) throw;
        const Merged<Sequence>& parent = model_.sequences[path.back()];
        detail::warn(
            cache_.options().on_warning, detail::Rule::missing_ani, parent.group->file->origin(),
            fmt::format("its autolayer '{}' is left out: {}", model_.sequences[clip]->name(), to_string(error)),
            parent->name());
        return nullptr;
    }
}

void Binder::bind_layers(BoundClip& sequence, std::vector<std::size_t>& path) {
    const auto too_many = [&] {
        refuse(ErrorCode::limit_exceeded, path.front(),
               fmt::format("is past the limit of {} autolayers, nested {} deep", most_layers, most_layer_depth));
    };
    path.push_back(sequence.clip);
    if (path.size() > most_layer_depth) too_many();
    for (const AutoLayer& record : sequence.record->layers()) {
        const BoundClip* const bound = bind_layer(sequence.record.group->sequences[record.sequence], path);
        if (bound == nullptr) {
            if (++sequence.tree_size > most_layers) too_many();
            continue;
        }
        const BoundClip& layer = *bound;
        const std::size_t own_pose = record.flags & layer_flag::local ? 1 : 0;
        sequence.layers.push_back({&layer, record.flags, Ramp::of(record.envelope),
                                   Group::lookup(layer.record.group->parameters, record.parameter)});
        sequence.tree_size += layer.tree_size;
        sequence.tree_depth = std::max(sequence.tree_depth, layer.tree_depth + 1);
        sequence.tree_local_depth = std::max(sequence.tree_local_depth, layer.tree_local_depth + own_pose);
        sequence.tree_rules += layer.tree_rules;
        if (sequence.tree_size > most_layers || sequence.tree_depth > most_layer_depth) too_many();
        if ((sequence.tree_work += layer.tree_work) > most_tree_work)
            refuse(ErrorCode::limit_exceeded, path.front(), "has autolayers that together pass the work limit");
    }
    path.pop_back();
}

const BoundAnimation& Binder::animation(std::size_t index) {
    auto found = animations_.find(index);
    if (found == animations_.end()) {
        const Merged<Animation>& record = model_.animations[index];
        const StudioFile& file = *record.group->file;
        auto bound = detail::guarded(file.origin(), [&]() -> Result<BoundAnimation> {
            // Fails at once while the .ani is still missing, rather than after walking the sections again.
            if (postponed_.contains(index) && !file.block_file().empty()) std::ignore = file.storage(cache_, 1);
            return bind_animation(cache_, model_, record, work_[record.group]);
        });
        if (!bound && may_pass(bound.error())) {
            if (bound.error().code == ErrorCode::not_found) postponed_.insert(index);
            throw Error{std::move(bound.error())};
        }
        found = animations_.emplace(index, std::move(bound)).first;
    }
    if (!found->second) throw Error{found->second.error()};
    return *found->second;
}

const Still& Binder::still(const BoundAnimation& animation, const Group& player) {
    if (const auto found = stills_.find({&animation, &player}); found != stills_.end()) return found->second;
    Still still{player.rest};
    KeyCursor cursor{std::array{&animation}, player.rest, {}};
    still.pose = cursor.sample(animation, 0.0F, still.pose);
    still.is_identity = is_identity(still.pose, model_.file().header().bones.size());
    return stills_.emplace(std::pair{&animation, &player}, std::move(still)).first->second;
}

std::size_t Binder::bytes() const noexcept {
    const std::lock_guard lock{mutex_};
    std::size_t bytes = 0;
    for (const auto& [clip, bound] : sequences_)
        bytes += sizeof bound +
                 bytes_of(bound.animations, bound.stills, bound.weights, bound.layers, bound.locks, bound.markers);
    for (const auto& [index, bound] : animations_)
        bytes += sizeof bound + (bound ? bytes_of(bound->pieces, bound->rules, bound->reparentings) : 0);
    for (const auto& [key, still] : stills_)
        bytes += sizeof still + still.pose.groups() * LocalPose::group_size * sizeof(float);
    for (const auto& group : model_.groups)
        bytes += group->file->block_bytes();
    return bytes;
}

}  // namespace mdlrt::source::runtime
