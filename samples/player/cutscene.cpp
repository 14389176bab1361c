#include "player/cutscene.hpp"

#include "common/need.hpp"

#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

/// The game finds a shot's clip by such a name: CUT001W.
bool is_shot(std::string_view clip) {
    constexpr std::string_view prefix = "cut";
    return clip.size() > prefix.size() && same_name(clip.substr(0, prefix.size()), prefix) &&
           clip[prefix.size()] >= '0' && clip[prefix.size()] <= '9';
}

}  // namespace

bool is_camera_model(const Model& model) {
    return model.format() == Format::odyssey && model.meshes().empty() && model.find_node(camera_hook) &&
           !model.clips().empty();
}

bool is_stunt_model(const Model& model) {
    // A model's own clips come before its supermodels'.
    return model.format() == Format::odyssey && model.find_node(stunt_root) && !model.clips().empty() &&
           is_shot(model.clips().front().name);
}

std::string cutscene_advice(const Model& model) {
    if (is_camera_model(model))
        return fmt::format("{0} is a cutscene's camera, with nothing to draw. To look through it, open an area with "
                           "--camera-model {0}, and add each actor with --stunt STUNT=BODY",
                           model.name());
    if (is_stunt_model(model))
        return fmt::format("{0} is a stunt model: it holds one actor's motion in a cutscene, and the game supplies the "
                           "body. To see it played, use --stunt {0}=BODY, with a model or creature:ROW as the body",
                           model.name());
    return {};
}

Performer::Performer(Instance played_by, ModelRef stunt) : body(std::move(played_by)), stunt_(std::move(stunt)) {
    auto* const controls = body.as<odyssey::Controls>();
    if (controls == nullptr)
        throw Error{ErrorCode::invalid_argument, std::string{body.model()->name()}, "--stunt needs a KotOR body"};
    samples::need(controls->set_add_in(stunt_));
}

void Performer::follow(const std::optional<Playback>& shot, float seconds, const Environment& environment) {
    in_shot_ = shot && stunt_->find_clip(shot->clip);
    if (!in_shot_) return;
    std::optional<Playback> own = body.playback();
    if (!own || !same_name(own->clip, shot->clip)) {
        in_shot_ = body.play(shot->clip, {.loop = false, .transition = false}).has_value();
        own.reset();
    }
    // A seek fires no events, so it is kept for when the two have parted, as after a cut or a lap.
    constexpr float in_step = 1e-3F;
    const float step = std::min(seconds, shot->time);
    if (!own || std::abs(own->time + step - shot->time) > in_step) body.seek(shot->time - step);
    body.update(step, environment);
}

}  // namespace mdlrt::player
