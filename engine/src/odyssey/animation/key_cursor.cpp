#include "odyssey/animation/key_cursor.hpp"

#include "odyssey/model/controllers.hpp"

#include <cassert>

namespace mdlrt::odyssey::runtime {
namespace {

template <class Value>
inline void blend(Value& into, const Value& value, float weight) noexcept {
    into = weight >= 1.0F ? value : into + (value - into) * weight;
}

inline void put(const Target& target, const glm::vec3& value, float weight, LocalPose& pose) noexcept {
    if (target.property == Property::position) return blend(pose.nodes[target.index].position, value, weight);
    if (target.property == Property::scale) return blend(pose.nodes[target.index].scale, value.x, weight);
    for (int index = 0; index < std::min<int>(target.width, 3); ++index)
        blend(pose.values[target.index + index], value[index], weight);
}

void put(const glm::quat& orientation, float weight, Transform& node) noexcept {
    node.orientation = weight >= 1.0F ? orientation : mix(node.orientation, orientation, weight);
}

/// The interval that holds `time`. In play it is nearly always the last one or the next, and only otherwise is it
/// sought.
inline std::uint32_t move_on(const Track& track, std::uint32_t interval, float time) noexcept {
    assert(interval <= track.last);
    const auto holds = [&] {
        return (interval == 0 || track.times[interval] < time) &&
               (interval == track.last || time <= track.times[interval + 1]);
    };
    if (!track.ordered) return find_interval(track, time);
    if (interval < track.last && track.times[interval + 1] < time) ++interval;
    return holds() ? interval : find_interval(track, time);
}

/// Frames are evenly spaced, and each vertex's lie together. Binding has not checked their values.
void apply_morph(const Morph& morph, float time, float weight, LocalPose& pose) noexcept {
    constexpr float largest = 1e12F;  // Of a usable value; NaN fails the same test.
    assert(morph.frames > 0);
    const float place = detail::bounded(time / morph.period, 0.0F, static_cast<float>(morph.frames - 1));
    const std::size_t frame = detail::index_from(place, morph.frames);
    const std::size_t next = std::min<std::size_t>(frame + 1, morph.frames - 1);
    const float done = place - static_cast<float>(frame);
    const std::size_t width = morph.target.width;
    for (std::size_t vertex = 0; vertex < morph.vertices; ++vertex) {
        const F32* const frames = morph.values + vertex * morph.frames * width;
        for (std::size_t axis = 0; axis < width; ++axis) {
            const float value = frames[frame * width + axis] * (1.0F - done) + frames[next * width + axis] * done;
            if (std::abs(value) < largest)
                blend(pose.values[morph.target.index + vertex * width + axis], value, weight);
        }
    }
}

/// A whole application samples straight into the pose. Any other goes by way of the scratch, and since tracks are in
/// order of depth, samples only the groups that it needs.
void mix_rotations(const Rotations& rotations, std::span<RotationLanes> lanes, float time, const Mixing& mixing,
                   LocalPose& pose) noexcept {
    if (mixing.whole()) return sample_rotations(rotations, lanes, time, pose.nodes.data());
    assert(mixing.scratch.size() >= pose.nodes.size());
    const auto within = [&](const Track& track) { return track.target.depth <= mixing.depth; };
    const std::span tracks{rotations.tracks.begin(),
                           std::partition_point(rotations.tracks.begin(), rotations.tracks.end(), within)};
    const std::size_t groups = (tracks.size() + TrackGroup::lanes - 1) / TrackGroup::lanes;
    sample_rotations(rotations, lanes.first(groups), time, mixing.scratch.data());
    for (const Track& track : tracks)
        put(mixing.scratch[track.target.index].orientation, mixing.weight, pose.nodes[track.target.index]);
}

}  // namespace

KeyCursor::KeyCursor(const BoundClip& clip)
    : clip_(&clip), packed_rotations_(clip.packed_rotations.groups.size()), rotations_(clip.rotations.groups.size()),
      intervals_(clip.others.size()) {}

void KeyCursor::apply(float time, const Mixing& mixing, LocalPose& pose) noexcept {
    if (!(mixing.weight > 0.0F)) return;
    for (const auto& [target, value] : clip_->constants) {
        if (target.depth > mixing.depth) break;
        if (target.property == Property::orientation)
            put(to_quat(value), mixing.weight, pose.nodes[target.index]);
        else
            put(target, value, mixing.weight, pose);
    }
    mix_rotations(clip_->packed_rotations, packed_rotations_, time, mixing, pose);
    mix_rotations(clip_->rotations, rotations_, time, mixing, pose);
    apply_others(time, mixing, pose);
}

void KeyCursor::reapply(float time, LocalPose& pose) noexcept {
    if (!packed_rotations_.empty())
        sample_rotations(clip_->packed_rotations, packed_rotations_, time, pose.nodes.data());
    if (!rotations_.empty()) sample_rotations(clip_->rotations, rotations_, time, pose.nodes.data());
    apply_others(time, {}, pose);
}

void KeyCursor::apply_others(float time, const Mixing& mixing, LocalPose& pose) noexcept {
    std::uint32_t* interval = intervals_.data();
    for (const Track& track : clip_->others) {
        if (track.target.depth > mixing.depth) break;
        *interval = move_on(track, *interval, time);
        const float done = fraction_between(track.times, *interval, time);
        glm::vec3 value = track.target.width == 3
                              ? interpolate<glm::vec3>(track.values, track.bezier, *interval, done)
                              : glm::vec3{interpolate<float>(track.values, track.bezier, *interval, done)};
        if (track.target.property == Property::position) value = track.origin + clip_->position_scale * value;
        put(track.target, value, mixing.weight, pose);
        ++interval;
    }
    for (const Morph& morph : clip_->morphs) {
        if (morph.target.depth <= mixing.depth) apply_morph(morph, time, mixing.weight, pose);
    }
}

}  // namespace mdlrt::odyssey::runtime
