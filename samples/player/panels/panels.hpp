// The Dear ImGui panels around the picture. Nothing outside this folder knows of ImGui.
#pragma once

#include "player/canvas.hpp"
#include "player/viewer.hpp"
#include "player/window.hpp"

union SDL_Event;

namespace mdlrt::player {

class Panels {
public:
    /// A `scale` of 0 follows the window's size.
    Panels(const Window& window, int scale);
    Panels(const Panels&) = delete;
    Panels& operator=(const Panels&) = delete;
    ~Panels();

    /// True if the event was meant for a panel.
    bool take(const SDL_Event& event);
    [[nodiscard]] bool typing() const;
    /// Runs the panels, which may change the viewer. Returns the room that they leave for the picture.
    Rectangle lay_out(Viewer& viewer);
    /// Draws what was laid out, into the bound framebuffer.
    void draw() const;

    bool visible = true;

private:
    struct Tabs;
    void follow_scale();

    const Window& window_;
    int chosen_scale_;
    int font_size_ = 0;
    float density_ = 0.0F;  ///< Pixels to one of the window's units.
    glm::vec2 pointer_{-1.0F};
    bool dragging_picture_ = false;
    Rectangle picture_;
    std::unique_ptr<Tabs> tabs_;
};

}  // namespace mdlrt::player
