// No fixed rate will do: keys lie at any times, cameras cut, and curves bend. So sampling begins at the times where
// the clip is likely to have corners. Each span between two samples is then probed, and halved for as long as some
// node strays from what glTF would make of the span's ends.
#include "convert/gltf/motion.hpp"

#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/loader/odyssey/controllers.hpp>

#include <glm/geometric.hpp>

#include <bit>

namespace mdlrt::gltf {
namespace {

constexpr std::size_t most_values = max_part_bytes / sizeof(glm::vec4);
constexpr std::size_t most_posed_nodes = std::size_t{1} << 28;
/// For each frame and each key. Only noise, as from absurd numbers, needs more.
constexpr std::size_t most_poses_each = 512;
/// Seconds. A jump becomes a ramp about this short.
constexpr float shortest_span = 2e-5F;
/// Besides the middle. They are uneven, so that no regular wave can hide between them.
constexpr float probe_shares[]{0.23F, 0.79F};
/// What rounding does to a sampled time or place, as a share of it.
constexpr float time_noise = 3e-7F, place_noise = 2e-6F;
constexpr float turn_noise = 1e-5F;

[[noreturn]] void refuse_clip() {
    throw Error{ErrorCode::limit_exceeded, {}, "past the limit on the samples of one clip"};
}

/// Of the keys that move nodes, with the two ends.
std::vector<float> key_times(const odyssey::Animation& animation, float duration) {
    std::vector<float> times{0.0F, duration};
    std::size_t rows = 0;
    for (std::vector<const odyssey::Node*> waiting{animation.geometry.root.get()}; !waiting.empty();) {
        const odyssey::Node* const node = waiting.back();
        waiting.pop_back();
        if (node == nullptr) continue;
        for (const auto& child : node->children)
            waiting.push_back(child.get());
        for (const odyssey::ControllerKey& key : node->controller_keys) {
            if (key.id > odyssey::controller::scale) continue;
            if ((rows += key.rows) > most_values) refuse_clip();
            const std::size_t end = std::min(std::size_t{key.first_time} + key.rows, node->controller_data.size());
            for (std::size_t word = key.first_time; word < end; ++word) {
                const auto time = std::bit_cast<float>(node->controller_data[word].get());
                if (time > 0.0F && time < duration) times.push_back(time);
            }
        }
    }
    std::sort(times.begin(), times.end());
    return times;
}

class Prober {
public:
    Prober(const Rig& rig, const BakedClip& baked, Sampler& sampler)
        : rig_(rig), sampler_(sampler), pose_(rig.nodes().size()) {
        for (const Rig::Node& node : rig.nodes())
            start_.push_back(node.rest);
        apply_key(baked, 0, start_);
        const auto add = [&](std::size_t node, Property property) {
            motion_.channels.push_back({node, property, {.rotation = property == Property::orientation}});
        };
        for (const BakedTrack& track : baked.tracks) {
            if (track.property <= Property::scale) add(track.node, track.property);
        }
        for (std::size_t follower = rig.model().nodes().size(); follower < pose_.size(); ++follower) {
            for (const Property property : {Property::position, Property::orientation, Property::scale})
                add(follower, property);
        }
    }

    Motion run(std::span<const float> times, std::size_t frames) {
        poses_left_ = std::min(most_poses_each * (times.size() + frames), most_posed_nodes / pose_.size());
        if (times.size() > most_values / std::max<std::size_t>(motion_.channels.size(), 1)) refuse_clip();
        set_tolerances(times);
        Sample last = sample(times.front());
        keep(last);
        for (const float time : times.subspan(1)) {
            Sample next = sample(time);
            fill(last, next);
            last = std::move(next);
        }
        // Values from model space have been rounded, so one that never changes is better taken from the model.
        for (auto& [node, property, curve] : motion_.channels) {
            const glm::vec4 start = part_of(start_[node], property);
            if (curve.stays_at(start)) std::fill(curve.values.begin(), curve.values.end(), start);
        }
        return std::move(motion_);
    }

private:
    struct Sample {
        float time = 0.0F;
        std::vector<glm::vec4> values;  ///< For each channel, as is the next.
        std::vector<float> weights;     ///< How much a stray shows: less while the node's parent is shrunk.
    };

    void pose_at(float time) {
        if (poses_left_-- == 0) refuse_clip();
        sampler_.sample(time, pose_);
        rig_.place_followers(pose_);
    }

    [[nodiscard]] Transform parent_of(std::size_t node) const {
        const int parent = rig_.nodes()[node].parent;
        return parent < 0 ? Transform{} : pose_[parent];
    }

    /// A turn or a scale matters more the farther away a node's descendants get, and a move the larger its parent does.
    void set_tolerances(std::span<const float> times) {
        std::vector<float> offsets(pose_.size()), levers(pose_.size());
        largest_scales_.assign(pose_.size(), std::numeric_limits<float>::min());
        float farthest = 0.0F;
        for (const float time : times) {
            pose_at(time);
            for (std::size_t node = 0; node < pose_.size(); ++node) {
                const Transform parent = parent_of(node);
                offsets[node] = std::max(offsets[node], glm::distance(pose_[node].position, parent.position));
                largest_scales_[node] = std::max(largest_scales_[node], std::abs(parent.scale));
                farthest = std::max(farthest, glm::length(pose_[node].position));
            }
        }
        for (std::size_t node = pose_.size(); node-- > 0;) {
            if (const int parent = rig_.nodes()[node].parent; parent >= 0)
                levers[parent] = std::max(levers[parent], levers[node] + offsets[node]);
        }
        const float distance = std::max(position_tolerance * size_of(rig_.model()), place_noise * farthest);
        for (auto& [node, property, curve] : motion_.channels) {
            const float turn = levers[node] * turn_tolerance > distance ? distance / levers[node] : turn_tolerance;
            curve.tolerance =
                property == Property::position ? distance / largest_scales_[node] : std::max(turn, turn_noise);
        }
    }

    Sample sample(float time) {
        pose_at(time);
        Sample taken{time};
        taken.values.reserve(motion_.channels.size());
        taken.weights.reserve(motion_.channels.size());
        std::size_t last_node = pose_.size();
        Transform parent, local;
        for (const auto& [node, property, curve] : motion_.channels) {
            if (std::exchange(last_node, node) != node) {
                parent = parent_of(node);
                local = relative_to(parent, pose_[node], start_[node]);
            }
            taken.values.push_back(part_of(local, property));
            taken.weights.push_back(curve.rotation ? 1.0F : std::abs(parent.scale) / largest_scales_[node]);
        }
        return taken;
    }

    void keep(const Sample& taken) {
        motion_.times.push_back(taken.time);
        if (motion_.times.size() * taken.values.size() > most_values) refuse_clip();
        for (std::size_t channel = 0; channel < taken.values.size(); ++channel)
            motion_.channels[channel].curve.values.push_back(taken.values[channel]);
    }

    [[nodiscard]] bool strays(const Sample& from, const Sample& to, const Sample& probe) const {
        const float span = to.time - from.time, share = (probe.time - from.time) / span;
        const float blur = time_noise * to.time / span;
        for (std::size_t channel = 0; channel < probe.values.size(); ++channel) {
            const Curve& curve = motion_.channels[channel].curve;
            const glm::vec4 &start = from.values[channel], &end = to.values[channel], &seen = probe.values[channel];
            if (start == end && start == seen) continue;
            const float stray = probe.weights[channel] * curve.distance(curve.between(start, end, share), seen);
            if (stray > curve.tolerance && stray > curve.tolerance + blur * curve.distance(start, end)) return true;
            if (curve.too_wide(start, end)) return true;
        }
        return false;
    }

    /// Keeps the samples that are needed after `from`, up to and with `to`.
    void fill(const Sample& from, const Sample& to) {
        const float span = to.time - from.time;
        if (span > std::max(shortest_span, time_noise * to.time)) {
            const Sample middle = sample(from.time + span / 2.0F);
            const auto strays_at = [&](float share) { return strays(from, to, sample(from.time + span * share)); };
            if (strays(from, to, middle) || std::any_of(std::begin(probe_shares), std::end(probe_shares), strays_at)) {
                fill(from, middle);
                return fill(middle, to);
            }
        }
        keep(to);
    }

    const Rig& rig_;
    Sampler& sampler_;
    std::vector<Transform> pose_;        ///< In model space.
    std::vector<Transform> start_;       ///< Relative to their parents, as the clip begins.
    std::vector<float> largest_scales_;  ///< Of each node's parent, in model space.
    std::size_t poses_left_ = 0;
    Motion motion_;
};

}  // namespace

glm::vec4 part_of(const Transform& transform, Property property) {
    if (property == Property::orientation) return as_vector(transform.orientation);
    return {property == Property::position ? transform.position : glm::vec3{transform.scale}, 0.0F};
}

glm::vec4 key_of(const BakedTrack& track, std::size_t key) {
    glm::vec4 value{0.0F};
    const std::size_t first = std::min(key * track.width, track.values.size() - track.width);
    std::copy_n(&track.values[first], std::min<std::size_t>(track.width, glm::vec4::length()), &value.x);
    return value;
}

void apply_key(const BakedClip& baked, std::size_t key, std::span<Transform> locals) {
    for (const BakedTrack& track : baked.tracks) {
        const glm::vec4 value = key_of(track, key);
        Transform& local = locals[track.node];
        if (track.property == Property::position) local.position = glm::vec3{value};
        if (track.property == Property::orientation) local.orientation = glm::quat{value.w, glm::vec3{value}};
        if (track.property == Property::scale) local.scale = value.x;
    }
}

float size_of(const Model& model) {
    constexpr float least_metres = 0.05F;
    return std::max(2.0F * model.bounds().radius(), least_metres / change_of_axes(model).scale);
}

Motion sample_motion(const Rig& rig, std::size_t clip, const BakedClip& baked, Sampler& sampler) {
    // Source's frames are evenly spaced, and nearly always as the baked times are.
    const auto* const keyed = rig.model().as<odyssey::Model>();
    std::vector<float> times = keyed != nullptr ? key_times(keyed->animation(clip), baked.times.back()) : baked.times;
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return Prober{rig, baked, sampler}.run(times, baked.times.size());
}

}  // namespace mdlrt::gltf
