// `mdlrt pose --live`: runs a Source instance as a game would, frame by frame, and reports the last frame.
#include "cli/pose.hpp"

#include <mdlrt/engine/source/controls.hpp>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

namespace mdlrt::cli {
namespace {

constexpr glm::vec3 world_up{0.0F, 0.0F, 1.0F};

Json describe_place(const Transform& transform) {
    return {{"position", json_of(transform.position)}, {"orientation", json_of(transform.orientation)}};
}

/// Only a segment that comes from above hits it.
Environment world_of(const GroundPlane& ground) {
    return {.trace = [ground](const Segment& segment) -> std::optional<Hit> {
        const auto clearance = [&](const glm::vec3& point) { return point.z - ground.height - ground.slope * point.x; };
        const float before = clearance(segment.start), after = clearance(segment.end);
        if (!(before >= 0.0F && after < 0.0F)) return std::nullopt;
        const float fraction = before / (before - after);
        return Hit{fraction, glm::mix(segment.start, segment.end, fraction),
                   glm::normalize(glm::vec3{-ground.slope, 0.0F, 1.0F})};
    }};
}

class Game {
public:
    Game(const ModelRef& model, const PoseArguments& arguments)
        : arguments_(arguments), live_(arguments.live), instance_(model),
          world_(live_.ground ? world_of(*live_.ground) : Environment{}) {
        controls().set_stages({.autoplay = live_.autoplay.has_value(), .ik = live_.ik, .jiggle = live_.jiggle});
        for (const auto& [name, value] : arguments.parameters)
            need(controls().set_parameter(name, value));
        for (const auto& [name, value] : arguments.flexes)
            need(controls().set_flex(name, value));
        for (const auto& [input, value] : live_.controllers) {
            if (!controls().set_bone_controller(input, value))
                throw Error{ErrorCode::not_found, arguments.target.model,
                            fmt::format("no bone controller has the input {}", input)};
        }
        for (const SequenceChange& change : live_.changes)
            need(samples::require_clip(*model, change.clip));

        if (!arguments.clip.empty())
            need(instance_.play(arguments.clip, {.start = arguments.time, .transition = false}));
        for (const HeldLayer& layer : live_.layers)
            hold(layer);
        instance_.set_clock(live_.autoplay.value_or(arguments.time));
    }

    /// Step 0 has no length.
    void run_step(unsigned step) {
        if (step == live_.restore_at) save_and_restore();
        for (const SequenceChange& change : live_.changes) {
            if (change.step == step) need(instance_.play(change.clip, {.restart = true}));
        }
        instance_.advance(step == 0 ? 0.0F : live_.step_seconds);
        note_events(step);
        motion_ = motion_ * controls().root_motion();
        instance_.set_transform(live_.follow ? motion_ : moved_for(static_cast<float>(step) * live_.step_seconds));
        instance_.evaluate(world_);
    }

    LiveFrame report() {
        Json keys;
        if (const std::optional<Layer> main = main_layer()) {
            keys["playback"] = {
                {"cycle", main->cycle}, {"duration", main->duration}, {"ground_speed", controls().ground_speed()}};
        }
        keys["motion"] = describe_place(motion_);
        keys["events"] = events_;
        keys["attachments"] = describe_attachments();
        if (!arguments_.flexes.empty()) keys["flex_weights"] = controls().flex_weights();
        keys["hits"] = Json::array();
        for (const Segment& ray : live_.rays)
            keys["hits"].push_back(describe_hit(ray));
        return {{instance_.pose().begin(), instance_.pose().end()}, std::move(keys)};
    }

private:
    source::Controls& controls() { return *instance_.as<source::Controls>(); }

    void hold(const HeldLayer& held) {
        const Model& model = *instance_.model();
        need(samples::require_clip(model, held.clip));
        const std::size_t clip = model.find_clip(held.clip).value();
        need(instance_.set_layer({.clip = clip,
                                  .cycle = held.cycle,
                                  .weight = held.weight,
                                  .speed = 0.0F,
                                  .ending = model.clips()[clip].loops ? Layer::Ending::loop : Layer::Ending::hold}));
    }

    void save_and_restore() {
        std::vector<std::byte> bytes;
        instance_.save(bytes);
        Instance restored{instance_.model()};
        need(restored.restore(bytes));
        instance_ = std::move(restored);
    }

    std::optional<Layer> main_layer() const {
        for (const Layer& layer : instance_.layers()) {
            if (layer.role == Layer::Role::main_layer) return layer;
        }
        return std::nullopt;
    }

    Transform moved_for(float seconds) const {
        return {.position = live_.velocity * seconds,
                .orientation = glm::angleAxis(glm::radians(live_.turn_rate * seconds), world_up)};
    }

    void note_events(unsigned step) {
        const std::optional<Layer> main = main_layer();
        for (const Event& event : instance_.events()) {
            if (event.kind != Event::Kind::marker || !main || event.layer != main->id) continue;
            events_.push_back(
                {{"step", step}, {"name", event.name}, {"number", event.number}, {"options", event.options}});
        }
    }

    /// `Instance::hook` goes by name, and names may repeat.
    Json describe_attachments() const {
        Json attachments = Json::array();
        for (const source::AttachmentInfo& attachment : instance_.model()->as<source::Model>()->attachments()) {
            Transform place = instance_.transform() * instance_.pose()[attachment.bone] * attachment.local;
            if (attachment.world_aligned) place = {.position = place.position};
            attachments.emplace_back(Json{{"name", attachment.name}}).update(describe_place(place));
        }
        return attachments;
    }

    Json describe_hit(const Segment& ray) const {
        const std::optional<Hit> hit = instance_.intersect(ray);
        if (!hit) return nullptr;
        return {{"hitbox", hit->element},
                {"bone", hit->node},
                {"group", hit->surface},
                {"fraction", hit->fraction},
                {"normal", json_of(hit->normal)}};
    }

    const PoseArguments& arguments_;
    const LiveArguments& live_;
    Instance instance_;
    Environment world_;
    Transform motion_;
    Json events_ = Json::array();
};

}  // namespace

LiveFrame run_live(const ModelRef& model, const PoseArguments& arguments) {
    const LiveArguments& live = arguments.live;
    const auto is_late = [&](const SequenceChange& change) { return change.step > live.steps; };
    if (live.restore_at > live.steps || std::any_of(live.changes.begin(), live.changes.end(), is_late))
        fmt::print(stderr, "warning: a --then or --restore-at comes after the last of the --steps, and does nothing\n");

    Game game{model, arguments};
    game.run_step(0);
    for (unsigned done = 0; done < live.steps; ++done)
        game.run_step(done + 1);
    return game.report();
}

}  // namespace mdlrt::cli
