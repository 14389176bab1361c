// The whole cost is known from the clip's length and its channels, and is checked first. The clip is then sampled once
// at each time. A track keeps a single key until one differs from it, so those that never change never grow.
#include "parts/baking.hpp"

#include "base/blending.hpp"
#include "base/numbers.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <numeric>

namespace mdlrt::detail {
namespace {

using Baked = BakedTrack::Property;

/// A sequence with many layers costs far more than the size of its keys would say.
constexpr double most_bake_steps = 1 << 30;

std::uint32_t width_of(const Channel& channel) noexcept {
    switch (channel.property) {
    case Baked::position: return 3;
    case Baked::orientation: return 4;
    case Baked::scale: return 1;
    default: return channel.value_count;
    }
}

/// A whole number. A multiple of the step that is the duration but for rounding is not a key of its own.
double key_count(double duration, float rate) noexcept {
    constexpr double least_share_of_step = 0.01, float_rounding = 1e-6;
    if (duration <= 0.0) return 1.0;
    return 1.0 + std::max(1.0, std::ceil(duration * rate * (1.0 - float_rounding) - least_share_of_step));
}

void check_cost(const ClipReader& reader, std::span<const Channel> channels, double keys) {
    double key_bytes = sizeof(float) + sizeof(Transform);  // Its time, and its root motion.
    for (const Channel& channel : channels)
        key_bytes += static_cast<double>(width_of(channel)) * sizeof(float);
    const auto refuse = [&](std::string_view limit) {
        throw Error{ErrorCode::limit_exceeded,
                    {},
                    fmt::format("past the limit {}: '{}' would have {:.0f} keys", limit, reader.clip().name, keys)};
    };
    if (keys * key_bytes > static_cast<double>(max_part_bytes)) refuse("max_part_bytes");
    if (keys * static_cast<double>(reader.work()) > most_bake_steps) refuse("on the work of baking");
}

void read_key(const Channel& channel, const LocalKey& local, std::vector<float>& key) {
    if (channel.property <= Baked::scale) {
        const auto [position, scale, turn] = as_key(local.nodes[channel.node]);
        if (channel.property == Baked::position) key = {position.x, position.y, position.z};
        if (channel.property == Baked::orientation) key = {turn.x, turn.y, turn.z, turn.w};
        if (channel.property == Baked::scale) key = {scale};
        return;
    }
    key.clear();
    for (const float value : local.values.subspan(channel.first_value, channel.value_count))
        key.push_back(finite_or(value, 0.0F));
    // A curve may overshoot, and drawing clamps these two.
    if (channel.property == Baked::alpha) key[0] = bounded(key[0], 0.0F, 1.0F);
    if (channel.property == Baked::emissive)
        key = {std::max(key[0], 0.0F), std::max(key[1], 0.0F), std::max(key[2], 0.0F)};
}

/// `key` is the one after `done` others, of `total`.
void append_key(std::vector<float>& key, std::size_t done, std::size_t total, BakedTrack& track) {
    std::vector<float>& values = track.values;
    if (done != 0) {
        const auto last = values.end() - track.width;
        if (track.property == Baked::orientation && std::inner_product(key.begin(), key.end(), last, 0.0F) < 0.0F)
            std::transform(key.begin(), key.end(), key.begin(), std::negate{});
        if (values.size() == track.width && std::equal(key.begin(), key.end(), last)) return;
        values.reserve(total * track.width);
        while (values.size() < done * track.width)
            values.push_back(values[values.size() - track.width]);
    }
    values.insert(values.end(), key.begin(), key.end());
}

std::vector<Event> events_of(const ReadyClip& clip) {
    std::vector<Event> events;
    events.reserve(clip.markers.size());
    const double duration = clip.duration();
    for (const Marker& marker : clip.markers) {
        events.push_back({.clip = clip.name,
                          .name = marker.name,
                          .options = marker.options,
                          .number = marker.number,
                          .time = static_cast<float>(marker.cycle * duration),
                          .type = marker.type});
    }
    return events;
}

std::vector<Transform> root_motion_of(const ReadyClip& clip, std::span<const float> times) {
    std::vector<Transform> motion;
    motion.reserve(times.size());
    for (const float time : times)
        motion.push_back(time > 0.0F ? as_key(clip.travel(0.0, time / times.back())) : Transform{});
    const auto moved = [](const Transform& place) {
        return place.position != Transform{}.position || place.orientation != Transform{}.orientation;
    };
    if (std::none_of(motion.begin(), motion.end(), moved)) return {};
    return motion;
}

}  // namespace

Transform as_key(const Transform& transform) noexcept {
    if (!is_sound(transform)) return {};
    return {transform.position, transform.scale, glm::normalize(transform.orientation)};
}

BakedClip bake(ClipReader& reader, float rate) {
    std::vector<Channel> channels = reader.channels();
    std::sort(channels.begin(), channels.end(), [](const Channel& a, const Channel& b) {
        return std::tie(a.node, a.property) < std::tie(b.node, b.property);
    });
    const double duration = reader.clip().duration(), keys = key_count(duration, rate);
    check_cost(reader, channels, keys);

    BakedClip baked;
    baked.times.resize(static_cast<std::size_t>(keys), static_cast<float>(duration));
    for (std::size_t index = 0; index + 1 < baked.times.size(); ++index)
        baked.times[index] = static_cast<float>(static_cast<double>(index) / rate);
    baked.tracks.reserve(channels.size());
    for (const Channel& channel : channels)
        baked.tracks.push_back({channel.node, channel.property, width_of(channel)});

    std::vector<float> key;
    for (std::size_t index = 0; index < baked.times.size(); ++index) {
        const LocalKey local = reader.key(baked.times[index]);
        for (std::size_t track = 0; track < channels.size(); ++track) {
            read_key(channels[track], local, key);
            append_key(key, index, baked.times.size(), baked.tracks[track]);
        }
    }
    baked.events = events_of(reader.clip());
    baked.root_motion = root_motion_of(reader.clip(), baked.times);
    return baked;
}

}  // namespace mdlrt::detail
