// The player's command line.
#pragma once

#include "common/session.hpp"

#include <array>
#include <variant>

namespace mdlrt::player {

struct Attachment {
    std::string hook, model, clip;
};

struct Setting {
    std::string name;
    float value = 0.0F;
};

/// What to load and how to pose it. The panels keep this up to date, so that a reload comes back as it was.
struct Setup {
    std::string model;
    std::string supermodel;
    std::string clip;
    std::optional<bool> loop;
    std::optional<float> time;
    std::vector<std::string> overlays;
    std::vector<Attachment> attachments;
    std::vector<Setting> parameters, flexes;
    std::optional<int> lod, body, skin;
    int crowd = 1;
};

/// A point is "X,Y,Z" or the name of a node.
struct Framing {
    std::optional<float> distance;
    float yaw = 25.0F;  ///< Degrees from the model's front.
    float pitch = 10.0F;
    std::string look_at;
    std::string camera;
    std::string gaze;  ///< A point, or "camera".
};

/// What is drawn over the model.
struct Guides {
    bool grid = false, skeleton = false, wireframe = false, normals = false, bounds = false, hitboxes = false,
         aabb = false, collision = false, walkmesh = false;
};

inline constexpr std::array<std::pair<const char*, bool Guides::*>, 9> guide_names{{
    {"grid", &Guides::grid},
    {"skeleton", &Guides::skeleton},
    {"wireframe", &Guides::wireframe},
    {"normals", &Guides::normals},
    {"bounds", &Guides::bounds},
    {"hitboxes", &Guides::hitboxes},
    {"aabb", &Guides::aabb},
    {"collision", &Guides::collision},
    {"walkmesh", &Guides::walkmesh},
}};

inline constexpr std::array<std::pair<const char*, const char*>, 13> key_help{{
    {"Drag", "Orbit; in an area, look"},
    {"Right drag", "Pan"},
    {"Wheel", "Zoom"},
    {"W A S D Q E", "Move; faster with Shift"},
    {"Arrows", "Previous or next clip"},
    {"Space", "Pause"},
    {", .", "Step back or forward"},
    {"F", "Frame the model"},
    {"L", "Next level of detail"},
    {"R", "Reload"},
    {"Tab", "Hide the panels"},
    {"F12", "Screenshot; Shift keeps the panels"},
    {"Esc", "Quit"},
}};

struct Options {
    samples::GameOptions game;
    Setup setup;
    Framing framing;
    Guides guides;
    glm::ivec2 size{1280, 720};
    int samples = 4;
    int ui_scale = 0;  ///< 0 follows the window's size.
    std::string screenshot;
    bool panels = false;  ///< In the screenshot.
    bool force = false;   ///< The screenshot may replace any file but an input.
    int frames = 0;
    int threads = 0;  ///< For a crowd; 0 is one for each core.

    [[nodiscard]] bool interactive() const { return screenshot.empty() && frames == 0; }
};

/// The options or, once it has printed help or a complaint, the exit code.
std::variant<Options, int> parse_options(int argc, const char* const* argv);

/// Empty unless `text` is "X,Y,Z".
std::optional<glm::vec3> parse_point(std::string_view text);

}  // namespace mdlrt::player
