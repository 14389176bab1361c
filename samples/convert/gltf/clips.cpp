#include "convert/gltf/clips.hpp"

#include "cli/commands.hpp"
#include "convert/gltf/motion.hpp"

#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/loader/names.hpp>

namespace mdlrt::gltf {
namespace {

constexpr float frame_rate = 30.0F;
/// A clip so long that it would have more frames than this is baked at a lower rate.
constexpr float most_frames = 1 << 16;
/// Of an alpha or a colour: less than a step of eight bits.
constexpr float value_tolerance = 2e-3F;

/// By `Property`: glTF's paths, and then the names in `extras`.
constexpr const char* property_names[]{"translation", "rotation",     "scale",        "alpha",
                                       "emissive",    "light_colour", "light_radius", "light_multiplier"};

const char* name_of(Property property) {
    return property_names[static_cast<std::size_t>(property)];
}

struct Keys {
    std::vector<float> times;
    std::vector<float> values;  ///< Flat.
};

Keys keys_of(const Curve& curve, std::span<const float> times, std::size_t width) {
    Keys keys;
    glm::vec4 last{0.0F};
    for (const std::size_t index : curve.needed_keys(times)) {
        const glm::vec4& value = curve.values[index];
        last = curve.rotation && glm::dot(last, value) < 0.0F ? -value : value;
        keys.times.push_back(times[index]);
        keys.values.insert(keys.values.end(), &last.x, &last.x + width);
    }
    return keys;
}

void add_channel(Document& document, int node, Property property, const Keys& keys, tinygltf::Animation& animation) {
    document.spend_on_record();
    tinygltf::AnimationSampler sampler;
    sampler.input = document.add_accessor(keys.times, {.bounded = true});
    sampler.output = document.add_accessor(
        keys.values, {property == Property::orientation ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3});
    tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
    channel.sampler = append(animation.samplers, std::move(sampler));
    channel.target_node = node;
    channel.target_path = name_of(property);
}

/// A channel that stays at rest is dropped. But an animation needs one, and lasts only until its last key, so the
/// first that is kept is made to reach the clip's end.
void add_channels(Document& document, const Rig& rig, Motion motion, tinygltf::Animation& animation) {
    const auto rests = [&](const Motion::Channel& channel) {
        return channel.curve.stays_at(part_of(rig.nodes()[channel.node].rest, channel.property));
    };
    std::erase_if(motion.channels, rests);
    if (motion.channels.empty()) {
        const std::vector still(motion.times.size(), part_of(rig.nodes().front().rest, Property::position));
        motion.channels.push_back({0, Property::position, {.values = still}});
    }
    for (const Motion::Channel& channel : motion.channels) {
        Keys keys = keys_of(channel.curve, motion.times, channel.curve.rotation ? 4 : 3);
        if (&channel == &motion.channels.front() && keys.times.back() < motion.times.back()) {
            const std::vector<float> only = keys.values;
            keys.times.push_back(motion.times.back());
            keys.values.insert(keys.values.end(), only.begin(), only.end());
        }
        add_channel(document, rig.nodes()[channel.node].index, channel.property, keys, animation);
    }
}

Json describe_keys(Document& document, const Curve& curve, std::span<const float> times, std::size_t width) {
    const Keys keys = keys_of(curve, times, width);
    document.spend((keys.times.size() + keys.values.size()) * sizeof(tinygltf::Value));
    return {{"times", keys.times}, {"values", keys.values}};
}

Json describe_root_motion(Document& document, const Model& model, const BakedClip& baked) {
    if (baked.root_motion.empty()) return {};
    Curve moves{false, position_tolerance * size_of(model)}, turns{true, turn_tolerance};
    for (const Transform& place : baked.root_motion) {
        moves.values.push_back(part_of(place, Property::position));
        turns.values.push_back(part_of(place, Property::orientation));
    }
    return {{"translation", describe_keys(document, moves, baked.times, 3)},
            {"rotation", describe_keys(document, turns, baked.times, 4)}};
}

Json describe_tracks(Document& document, const Rig& rig, const BakedClip& baked) {
    Json tracks = Json::array();
    for (const BakedTrack& track : baked.tracks) {
        if (track.property <= Property::scale) continue;
        if (track.property >= Property::vertex_positions) {
            document.leave_out("the moving vertices and UVs of animated meshes", rig.model().nodes()[track.node].name);
            continue;
        }
        Curve curve{false, value_tolerance};
        for (std::size_t key = 0; key < baked.times.size(); ++key)
            curve.values.push_back(key_of(track, key));
        document.spend_on_record();
        Json& described = tracks.emplace_back(describe_keys(document, curve, baked.times, track.width));
        described["node"] = rig.nodes()[track.node].index;
        described["property"] = name_of(track.property);
    }
    return tracks;
}

Json describe_clip(Document& document, const Rig& rig, std::size_t clip, const BakedClip& baked) {
    const Model& model = rig.model();
    Json extras{{"owner", model.clips()[clip].owner},
                {"loops", model.clips()[clip].loops},
                {"duration", baked.times.back()},
                {"root_motion", describe_root_motion(document, model, baked)},
                {"tracks", describe_tracks(document, rig, baked)}};
    for (const Event& event : baked.events) {
        document.spend_on_record();
        document.spend(event.name.size() + event.options.size());
        Json& described = extras["events"].emplace_back(Json{{"time", event.time}, {"name", event.name}});
        if (event.number != 0) described["number"] = event.number;
        if (!event.options.empty()) described["options"] = event.options;
    }
    if (const auto* const keyed = model.as<odyssey::Model>())
        extras["fade_in"] = keyed->animation(clip).transition.get();
    if (const auto* const studio = model.as<source::Model>()) {
        const source::Sequence& sequence = *studio->sequence(clip);
        extras["fade_in"] = sequence.fade_in.get();
        extras["fade_out"] = sequence.fade_out.get();
        extras["delta"] = (sequence.flags & source::clip_flag::delta) != 0;
        if (!sequence.activity().empty()) extras["activity"] = sequence.activity();
    }
    return extras;
}

}  // namespace

bool fits(std::string_view pattern, std::string_view name) {
    // `reached[n]` is whether the pattern so far fits the name's first n bytes.
    std::vector<bool> reached(name.size() + 1);
    reached[0] = true;
    for (const char sign : pattern) {
        if (sign == '*') {
            std::fill(std::find(reached.begin(), reached.end(), true), reached.end(), true);
            continue;
        }
        for (std::size_t end = name.size(); end > 0; --end)
            reached[end] = reached[end - 1] && (sign == '?' || fold_case(sign) == fold_case(name[end - 1]));
        reached[0] = false;
    }
    return reached.back();
}

Clips::Clips(const Model& model, const Options& options) : model_(model) {
    for (std::size_t clip = 0; clip < model.clips().size() && !options.no_clips; ++clip) {
        const ClipInfo& info = model.clips()[clip];
        const auto fitted = [&](const std::string& pattern) { return fits(pattern, info.name); };
        if (!options.clips.empty() && std::none_of(options.clips.begin(), options.clips.end(), fitted)) continue;
        const std::size_t winner = model.find_clip(info.name).value_or(clip);
        if (winner == clip && !info.name.empty() && !model.nodes().empty())
            chosen_.push_back(clip);
        else if (model.clips()[winner].owner == info.owner)  // Overriding an inherited clip is no loss.
            hidden_.push_back(clip);
    }
    const auto* const studio = model.as<source::Model>();
    if (studio == nullptr) return;
    for (const source::ParameterInfo& parameter : studio->parameters()) {
        parameters_.push_back(parameter.initial);
        for (const auto& [name, value] : options.parameters) {
            if (!same_name(name, parameter.name)) continue;
            parameters_.back() = value;
            settings_.push_back({parameter.name, value});
        }
    }
}

float Clips::duration(std::size_t clip) const {
    const auto* const studio = model_.as<source::Model>();
    return studio != nullptr ? studio->clip_motion(clip, parameters_).duration : model_.clips()[clip].duration;
}

Result<BakedClip> Clips::bake(std::size_t clip) const {
    const float seconds = duration(clip);
    return bake_clip(model_, clip,
                     {seconds * frame_rate > most_frames ? most_frames / seconds : frame_rate, parameters_});
}

double Clips::node_frames() const {
    double frames = 0.0;
    for (const std::size_t clip : chosen_)
        frames += 1.0F + std::min(most_frames, duration(clip) * frame_rate);
    return frames * static_cast<double>(model_.nodes().size());
}

std::vector<ScaleRange> Clips::scales(std::span<const Transform> rest) const {
    std::vector<ScaleRange> ranges;
    for (const Transform& node : rest)
        ranges.push_back({node.scale, node.scale});
    if (model_.format() != Format::odyssey) return ranges;  // Source has no scale.
    for (const std::size_t clip : chosen_) {
        for (const BakedTrack& track : bake(clip).value_or(BakedClip{}).tracks) {
            if (track.property != Property::scale) continue;
            const auto [least, most] = std::minmax_element(track.values.begin(), track.values.end());
            ScaleRange& range = ranges[track.node];
            range = {std::min(range.least, *least), std::max(range.most, *most)};
        }
    }
    return ranges;
}

void Clips::hold(std::string_view clip, std::span<Transform> locals) const {
    cli::need(samples::require_clip(model_, clip));
    const BakedClip baked = cli::need(bake(model_.find_clip(clip).value()));
    apply_key(baked, baked.times.size() - 1, locals);
}

void Clips::add(Document& document, const Rig& rig, std::string_view prefix, Shared& animations) const {
    for (const std::size_t clip : hidden_)
        document.leave_out("clips that cannot be played by name", model_.clips()[clip].name);
    const auto* const studio = model_.as<source::Model>();
    for (const std::size_t clip : chosen_) {
        const std::string_view name = model_.clips()[clip].name;
        BakedClip baked;
        Motion motion;
        try {
            baked = cli::need(bake(clip));
            const auto sampler = cli::need(studio != nullptr ? studio->bind(name, settings_) : model_.bind(name));
            motion = sample_motion(rig, clip, baked, *sampler);
        } catch (const Error& error) {
            document.leave_out("clips (" + to_string(error) + ")", name);
            continue;
        }
        const auto [known, fresh] = animations.try_emplace(fold_case(name));
        if (fresh) {
            tinygltf::Animation animation;
            animation.name = as_text(std::string{prefix}.append(name));
            animation.extras = as_value(describe_clip(document, rig, clip, baked));
            known->second = append(document.file.animations, std::move(animation));
        }
        add_channels(document, rig, std::move(motion), document.file.animations[known->second]);
    }
}

}  // namespace mdlrt::gltf
