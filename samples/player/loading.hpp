// Makes a scene from what the user asked for. The calls that load or change something throw an `Error` if they fail.
#pragma once

#include "player/options.hpp"
#include "player/scene.hpp"

namespace mdlrt::player {

/// Writes into `setup` what it chose: a creature's body as the model, and the clip to open in. Source's is its first
/// sequence, as in the game. A KotOR model opens at rest unless it `idles`, or is a creature or a cutscene.
Scene load_scene(samples::Session& session, Setup& setup, bool idles);

/// For the path of a .mdx, .phy, .vvd, .vtx or .ani, the .mdl beside it. Anything else comes back as it is.
std::string model_of_companion(const std::string& path);

[[nodiscard]] bool is_layout(std::string_view name);
/// Whether it names something that the player shows, but that is not a model.
[[nodiscard]] inline bool is_scenery(std::string_view name) {
    return is_layout(name) || samples::is_walkmesh(name);
}

/// Applies --param, --flex, --body and --skin.
void apply_source_settings(Instance& actor, const Setup& setup);

}  // namespace mdlrt::player
