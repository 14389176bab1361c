// KotOR's cutscenes. A camera model has a clip for each shot. For each actor there is a stunt model, whose clips of the
// same names are played by whatever body the game puts in that part.
#pragma once

#include <mdlrt/engine/instance.hpp>

namespace mdlrt::player {

using samples::need;

/// The node that a camera model looks through.
inline constexpr std::string_view camera_hook = "camerahook";
/// The node that carries an actor about the area.
inline constexpr std::string_view stunt_root = "cutscenedummy";

[[nodiscard]] bool is_camera_model(const Model& model);
[[nodiscard]] bool is_stunt_model(const Model& model);
/// What a camera model or a stunt model is, and how to see it. Empty for any other.
[[nodiscard]] std::string cutscene_advice(const Model& model);

/// A body that plays a stunt model's clips.
class Performer {
public:
    /// Throws unless both are KotOR's.
    Performer(Instance played_by, ModelRef stunt);

    /// Goes to where `shot` has got to in a step of that length. A performer with no clip of that name leaves.
    void follow(const std::optional<Playback>& shot, float seconds, const Environment& environment);
    [[nodiscard]] bool in_shot() const { return in_shot_; }

    Instance body;

private:
    ModelRef stunt_;
    bool in_shot_ = false;
};

}  // namespace mdlrt::player
