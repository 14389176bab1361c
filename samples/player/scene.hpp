// What is on show.
#pragma once

#include "common/need.hpp"
#include "player/cutscene.hpp"

#include <mdlrt/engine/odyssey/area.hpp>

namespace mdlrt::player {

using samples::need;

struct Scene {
    std::vector<Instance> actors;  ///< The model, then the rest of its crowd.
    std::optional<odyssey::Area> area;
    std::optional<odyssey::Walkmesh> walkmesh;  ///< One that was opened by itself.
    /// The one actor is then the camera model, or else the first stunt model. It keeps the time, and is not drawn.
    bool is_cutscene = false;
    std::vector<Performer> cast;
    std::optional<AmbientCube> ambient_cube;
    std::vector<const Model*> models;  ///< Of all that is drawn, attachments and rooms too. Some may repeat.

    /// Null if no model is on show.
    [[nodiscard]] Instance* actor() { return actors.empty() ? nullptr : &actors.front(); }
    [[nodiscard]] const Instance* actor() const { return actors.empty() ? nullptr : &actors.front(); }
    [[nodiscard]] bool is_source() const { return actor() != nullptr && actor()->model()->format() == Format::source; }
    /// Of all that is there, drawn or not.
    [[nodiscard]] Bounds bounds() const;
    /// Of the first actor and all the `models`, each once.
    [[nodiscard]] std::vector<Dependency> dependencies() const;
    /// What the first actor or the cast would draw from close by, for a look at the textures that they wear.
    [[nodiscard]] DrawList close_up();
    [[nodiscard]] Environment environment() const;

    void update(float seconds);
    /// Leaves out the copies that make the first actor a crowd.
    void update_all_but_crowd(float seconds);
    /// Stands the actors in a square, each at another point of its clip.
    void spread_out();
};

}  // namespace mdlrt::player
