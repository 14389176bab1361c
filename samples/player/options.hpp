// The player's command line.
#pragma once

#include "common/session.hpp"

#include <mdlrt/render/renderer.hpp>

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

/// A body that begins with this is a row of appearance.2da, and not a model.
inline constexpr std::string_view creature_prefix = "creature:";

/// One part in a cutscene.
struct Stunt {
    std::string model, body;
};

/// What chooses a creature's body and textures, beside its row.
struct Outfit {
    std::string armour;  ///< A body's letter, or a row of baseitems.2da. Empty for none.
    int variation = 1;
    int alignment = 50;
};

/// What to load and how to pose it. The panels keep this up to date, so that a reload comes back as it was.
struct Setup {
    std::string model;  ///< In a cutscene, its area or room, if it has one.
    std::string supermodel;
    std::string clip;
    bool rest = false;  ///< With no `clip`, stay at rest rather than choose one.
    std::optional<bool> loop;
    std::optional<float> time;
    std::vector<std::string> overlays;
    std::vector<Attachment> attachments;
    std::vector<Setting> parameters, flexes;
    std::optional<int> lod, body, skin;
    int crowd = 1;
    std::string creature;  ///< A row's number or label. It then decides `model`.
    Outfit outfit;
    std::string texture, environment_map, lip;
    std::string camera_model;
    std::vector<Stunt> stunts;
    bool in_hands = false;  ///< It opens in the first person, so a Source model idles as a view model does.

    [[nodiscard]] bool is_cutscene() const { return !camera_model.empty() || !stunts.empty(); }
    /// The model whose clips are listed and played.
    [[nodiscard]] const std::string& lead() const {
        return !camera_model.empty() ? camera_model : !stunts.empty() ? stunts.front().model : model;
    }
    /// Every name here that may be a file's path. Some may be empty.
    [[nodiscard]] std::vector<std::string> files() const;
};

/// A point is "X,Y,Z" or the name of a node.
struct Framing {
    std::optional<float> distance;
    float yaw = 25.0F;  ///< Degrees from the model's front.
    float pitch = 10.0F;
    std::string look_at;
    std::string camera;
    std::string gaze;          ///< A point, a node, or "camera".
    std::optional<float> fov;  ///< Vertical, in degrees.
    bool first_person = false;
};

/// How the scene is lit and coloured.
struct Look {
    std::optional<bool> ground, shadows;  ///< Unless the user chose, a window has them and a picture does not.
    std::optional<glm::vec2> light;       ///< Yaw and pitch, as in `Framing`. When empty, it follows the camera.
    float brightness = 1.0F;
    bool marks_missing = true;
    SurfaceView surface = SurfaceView::shaded;
};

inline constexpr float narrowest_fov = 5.0F, widest_fov = 140.0F, brightest_light = 3.0F;
inline constexpr int last_variation = 99, lightest_alignment = 100;

inline constexpr std::array<std::pair<const char*, SurfaceView>, 4> surface_names{{
    {"shaded", SurfaceView::shaded},
    {"uv", SurfaceView::uv},
    {"normal-map", SurfaceView::normal_map},
    {"weights", SurfaceView::bone_weights},
}};

/// The tabs of the left panel and then of the right.
inline constexpr std::array tab_names{"Clips",     "Models", "Creatures", "Games", "Model",
                                      "Materials", "Layers", "Nodes",     "View",  "Check"};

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

inline constexpr std::array<std::pair<const char*, const char*>, 16> key_help{{
    {"Drag", "Orbit; in an area, look"},
    {"Right drag", "Pan"},
    {"Ctrl drag", "Move the sun"},
    {"Wheel", "Zoom"},
    {"W A S D Q E", "Move; faster with Shift"},
    {"Arrows", "Previous or next clip"},
    {"Space", "Pause"},
    {", .", "Step back or forward"},
    {"F", "Frame the model"},
    {"P", "First person, or back"},
    {"V", "Next surface view"},
    {"L", "Next level of detail"},
    {"R", "Reload"},
    {"Tab", "Hide the panels"},
    {"F12", "Screenshot; Shift keeps the panels"},
    {"Esc", "Quit"},
}};

struct Options {
    samples::GameOptions game;
    Setup setup;
    bool shows_sample = false;  ///< For want of a model. Its folder is searched last, lest it hide a game's files.
    Framing framing;
    Look look;
    Guides guides;
    std::vector<std::string> tabs;  ///< Of `tab_names`, to bring to the front.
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
