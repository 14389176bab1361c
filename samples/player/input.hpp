// Turns the mouse and the keys into changes of the viewer.
#pragma once

#include "player/panels/panels.hpp"

namespace mdlrt::player {

enum class Request { none, screenshot, screenshot_with_panels, quit };

/// Handles all waiting events, and the keys that have been held for `seconds`.
Request read_input(Viewer& viewer, Panels& panels, const Window& window, float seconds);

/// A name in the working directory that no file has yet.
std::string free_screenshot_name();

}  // namespace mdlrt::player
