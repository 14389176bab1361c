// What is on show.
#pragma once

#include "player/errors.hpp"
#include "player/options.hpp"

#include <mdlrt/engine/odyssey/area.hpp>

namespace mdlrt::player {

struct Scene {
    std::vector<Instance> actors;  ///< The model, then the rest of its crowd.
    std::optional<odyssey::Area> area;
    std::optional<odyssey::Walkmesh> walkmesh;  ///< One that was opened by itself.

    /// Null if no model is on show.
    [[nodiscard]] Instance* actor() { return actors.empty() ? nullptr : &actors.front(); }
    [[nodiscard]] const Instance* actor() const { return actors.empty() ? nullptr : &actors.front(); }
    [[nodiscard]] Bounds bounds() const;

    void update(float seconds);
    /// Stands the actors in a square, each at another point of its clip.
    void spread_out();
};

[[nodiscard]] bool is_layout(std::string_view name);
/// Whether it names something that the player shows, but that is not a model.
[[nodiscard]] inline bool is_scenery(std::string_view name) {
    return is_layout(name) || samples::is_walkmesh(name);
}
/// By path or name: a walkmesh, or a .lyt and the .vis of the same name if there is one. Throws if that fails.
Scene load_scenery(samples::Session& session, const Setup& setup);

/// Applies --param, --flex, --body and --skin. Throws if the model lacks what they name.
void apply_source_settings(Instance& actor, const Setup& setup);

/// The clip that a model is likely to stand about in, or an empty name.
std::string_view idle_clip(const Model& model);

}  // namespace mdlrt::player
